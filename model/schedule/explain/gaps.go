package explain

import (
	"sort"

	"stagelight/model/panel"
	"stagelight/model/schedule"
)

// This file explains what is not a block: idle time and memory.

// explainGap says why a rank does nothing, by the chain of work that ended its wait.
func (s *sheet) explainGap(rank int, at panel.Place) explanation {
	first, count, time := s.First[rank], len(s.Line(rank)), (at.Start+at.End)/2
	next := first + schedule.ID(sort.Search(count, func(i int) bool { return s.lefts[int(first)+i] > time }))
	name, finished := capital(s.rankName(rank)), next == s.First[rank+1]
	e := explanation{Panel: panel.Panel{Title: name + " is idle"}, place: &at}
	switch {
	case next > first && s.rights[next-1] > time:
		e = s.explainBlock(next - 1) // a transfer that is not drawn, or an edit has closed the gap
		e.place = &at
		return e
	case s.Failure == schedule.Invalid || s.Failure != "" && s.Cursors[rank] == s.First[rank+1] && finished:
		e.add(panel.Text("", "It has nothing to run here."))
		return e
	case next >= s.Cursors[rank] && s.Failure != "":
		e.add(s.whyStuck(rank))
		return e
	}
	from, until, last := s.FreeAt(rank, next), s.End, s.Last()
	reason := "It has run all its blocks. The step ends with " + s.describe(last) + "."
	if !finished {
		until, last = s.Starts[next], s.Cause(next)
		reason = s.whyLate(next, last)
		e.light(s, next)
	}
	if until <= from || last == schedule.None {
		e.add(panel.Text("", "It is not idle here in the simulated run."))
		return e
	}
	e.add(panel.Facts("", "From", amount(from)+" to "+amount(until), "Length", amount(until-from)), panel.Text("", reason))
	s.addChain(s.Chain(last, from), &e)
	if !finished {
		e.join(s, last, next)
	}
	return e
}

func (s *sheet) whyLate(next, cause schedule.ID) string {
	if cause == schedule.None {
		return ""
	}
	text := "Its next block is " + s.cellName(next) + ", which "
	if s.Reading == schedule.Blocking && s.Blocks[next].Kind.Transfers() {
		return text + "must meet " + s.describe(s.Partner(next)) + ". That comes after " + s.cellName(cause) + ", which ends at " + amount(s.Ends[cause]) + "."
	}
	return text + "needs " + s.describe(cause) + ". Its data is there at " + amount(s.Delivers(cause)) + "."
}

func (s *sheet) addChain(chain []schedule.Segment, e *explanation) {
	table := panel.Table("The work that it waits for meanwhile", "Block", "#Start", "#Time")
	for i, segment := range chain {
		if e.light(s, segment.Node); i > 0 && s.Blocks[chain[i-1].Node].Rank != s.Blocks[segment.Node].Rank {
			e.join(s, chain[i-1].Node, segment.Node)
		}
		if i >= len(chain)-mostListed {
			table.Add(s.describe(segment.Node), amount(segment.Start), amount(segment.End-segment.Start)).Place = s.place(segment.Node)
		} else {
			table.Text = "The last " + panel.Int(mostListed) + " blocks."
		}
	}
	if len(chain) > 4 {
		e.add(s.shares("Where the wait is spent", capital(rankNoun(&s.Design)), chain, s.rankOf))
	}
	e.add(table)
}

// explainMemory lists the activations that a rank holds at a step of its counter.
func (s *sheet) explainMemory(rank int, at panel.Place) explanation {
	e := explanation{Panel: panel.Panel{Title: "Memory of " + s.rankName(rank)}, place: &at}
	level, upTo, step := s.Resting(rank), s.First[rank]-1, 0
	for id, after := range s.Memory(rank) {
		if step++; step > at.Item {
			break
		}
		level, upTo = after, id
	}
	facts := panel.Facts("", "Level", amount(level), "Parameters and constant", amount(s.Resting(rank)), "Peak", amount(s.usage[rank].Peak))
	facts.Rows[2].Place = s.place(s.usage[rank].PeakAt)
	table, held := panel.Table("", "Made by", "#Size", "#Freed at"), 0
	for id := s.First[rank]; id <= upTo; id++ {
		b := &s.Blocks[id]
		if b.Kind != schedule.Forward {
			continue
		}
		if freed := max(s.Find(schedule.Backward, int(b.Stage), b.Micro), s.Find(schedule.Weight, int(b.Stage), b.Micro)); freed > upTo {
			if held++; held <= mostListed {
				table.Add(s.blockName(id), amount(s.Costs[b.Stage].Memory), amount(s.Ends[freed])).Place = s.place(id)
			}
			e.light(s, id)
		}
	}
	if e.add(facts); held > 0 {
		table.Title = "It holds " + panel.Count(held, "activation")
		e.add(table)
	}
	return e
}
