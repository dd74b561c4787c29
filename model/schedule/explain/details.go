package explain

import (
	"errors"
	"fmt"
	"sort"
	"strconv"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
	"stagelight/model/timeline"
)

// mostListed bounds the lists of blocks in the details. All of them are lit in the picture.
const mostListed = 200

// find returns the sheet and the rank of a place, or nil, and whether it lies on the rank's memory.
func (d *Document) find(place panel.Place) (s *sheet, rank int, memory bool) {
	if place.Row < 0 || place.Row/keysPerSheet > len(d.others) {
		return nil, 0, false
	}
	s, rank = d.own, place.Row%schedule.MaxRanks
	if n := place.Row / keysPerSheet; n > 0 {
		s = d.others[n-1]
	}
	if rank >= s.Ranks() {
		return nil, 0, false
	}
	return s, rank, place.Row%keysPerSheet >= schedule.MaxRanks
}

func (d *Document) details(place *panel.Place, sink model.Sink) (model.Answer, error) {
	if place == nil {
		return model.Answer{}, errors.New("nothing is selected")
	}
	s, rank, memory := d.find(*place)
	var e explanation
	switch {
	case s == nil || !memory && place.Item >= len(s.Line(rank)):
		e.Title, e.Blocks = "Gone", []panel.Block{panel.Text("", "The schedule no longer has what was selected.")}
		e.place = &panel.Place{Row: place.Row, Item: place.Item}
	case memory:
		e = s.explainMemory(rank, *place)
	case place.Item == timeline.Gap:
		e = s.explainGap(rank, *place)
	default:
		e = s.explainBlock(s.First[rank] + schedule.ID(max(place.Item, 0)))
	}
	if s != nil && s != d.own {
		e.Title = s.name + ": " + e.Title
	}
	e.lit.While = place
	e.lit.Publish(sink)
	return model.Answer{Place: e.place, Panels: []panel.Panel{e.Panel}}, nil
}

// An explanation is the details of a place, and what they light up.
type explanation struct {
	panel.Panel
	place *panel.Place
	lit   timeline.Highlight
}

func (e *explanation) add(blocks ...panel.Block) { e.Blocks = append(e.Blocks, blocks...) }

func (e *explanation) light(s *sheet, id schedule.ID) {
	e.lit.Places = append(e.lit.Places, *s.place(id))
}

// join adds an arrow from the end of one block to the start of another.
func (e *explanation) join(s *sheet, from, to schedule.ID) {
	flow := timeline.Flow{From: s.middle(from), To: s.middle(to)}
	flow.From.Time, flow.To.Time = s.rights[from], s.lefts[to]
	e.lit.Flows = append(e.lit.Flows, flow)
}

func (s *sheet) explainBlock(id schedule.ID) explanation {
	first, end := s.Cell(id)
	b := s.Blocks[first]
	e := explanation{Panel: panel.Panel{Title: s.cellName(id) + " on " + s.rankOf(id)}, place: s.place(id)}
	facts := panel.Facts("")
	for _, part := range s.Blocks[first:end] {
		what := fmt.Sprintf("model slice %d", part.Stage)
		if s.Design.Method == schedule.Written {
			what = fmt.Sprintf("stage %d", part.Stage)
		}
		if part.Kind.HasMicro() {
			what = fmt.Sprintf("micro-batch %d, %s", part.Micro, what)
		}
		facts.Add(capital(longNames[part.Kind]), what)
	}
	if b.Phase != schedule.NoPhase {
		facts.Add("Phase", b.Phase.String())
	}
	if s.Ran(id) {
		facts.Add("Runs", amount(s.Starts[id])+" to "+amount(s.Ends[id]))
		facts.Add("Takes", amount(s.Duration(first)))
	}
	if s.Failure == "" && s.Ends[id] > s.Starts[id] {
		facts.Add("Critical path", map[bool]string{true: "on it", false: "not on the one shown"}[s.isCritical(first, end)])
	}
	e.add(facts)
	switch {
	case s.Failure == schedule.Invalid:
		for _, f := range s.faultsOf(first, end) {
			e.add(panel.Text("Fault", faultText(f)))
		}
	case s.Ran(id):
		e.add(s.waits(first, end, &e))
	default:
		e.add(s.whyStuck(int(b.Rank)))
	}
	for part := first; part < end && b.Kind.HasMicro(); part++ {
		e.add(s.journey(part, &e))
	}
	e.light(s, id)
	return e
}

func (s *sheet) isCritical(first, end schedule.ID) bool {
	path := s.criticalPath()
	i := sort.Search(len(path), func(i int) bool { return path[i].End > s.Starts[first] })
	return i < len(path) && path[i].Node >= first && path[i].Node < end
}

// waits lists all that a cell had to wait for, and singles out what came last.
func (s *sheet) waits(first, end schedule.ID, e *explanation) panel.Block {
	rank, cause := int(s.Blocks[first].Rank), s.Cause(first)
	table := panel.Table("What it waited for", "For", "Block", "#Until")
	add := func(what string, id schedule.ID) {
		row := table.Add(what, s.describe(id), amount(s.Delivers(id)))
		if id == first-1 {
			row.Cells[2] = amount(s.Ends[id])
		}
		if row.Place = s.place(id); id == cause {
			row.Bar, cause = 1, schedule.None
			e.light(s, id)
		}
	}
	if first > s.First[rank] {
		add("its turn", first-1)
	}
	for part := first; part < end; part++ {
		switch need := s.Needs(part); {
		case need == schedule.None || need >= first && need < end:
		case s.Reading != schedule.Blocking || s.Blocks[part].Kind.Computes():
			add("its data", need)
		case need > s.First[s.Blocks[need].Rank]:
			add("its partner's turn", need-1)
		}
	}
	if idle := s.Starts[first] - s.FreeAt(rank, first); idle > 0 {
		table.Text = capital(s.rankName(rank)) + " was idle for " + amount(idle) + " before it."
	} else if table.Rows == nil {
		return panel.Text(table.Title, "Nothing: it starts the step.")
	}
	return table
}

func (s *sheet) whyStuck(rank int) panel.Block {
	table := panel.Table("It never runs")
	for _, list := range [...][]schedule.Wait{s.cycle, s.victims} {
		for _, w := range list {
			if int(s.Blocks[w.Blocked].Rank) == rank {
				table.Add(capital(s.rankName(rank)) + " stops at " + s.blockName(w.Blocked) + ", which " + s.why(w)).Place = s.place(w.Awaited)
			}
		}
	}
	return table
}

// journey lists and lights the whole path of a block's micro-batch.
func (s *sheet) journey(of schedule.ID, e *explanation) panel.Block {
	micro := s.Blocks[of].Micro
	table := panel.Table("The path of micro-batch "+strconv.Itoa(int(micro)), "Block", "#Start", "#Data waited")
	for _, id := range s.microBlocks(micro) {
		if e.light(s, id); !s.Blocks[id].Kind.Computes() {
			continue
		}
		producer := s.Producer(id)
		if producer != schedule.None {
			e.join(s, producer, id)
		}
		if len(table.Rows) == mostListed {
			table.Text = "The first " + panel.Int(mostListed) + " blocks."
			continue
		}
		row := table.Add(s.describe(id), "–", "–")
		if s.Ran(id) {
			if row.Cells[1] = amount(s.Starts[id]); producer != schedule.None {
				row.Cells[2] = amount(max(s.Starts[id]-s.Ends[producer], 0))
			}
		}
		if row.Place = s.place(id); id == of {
			row.Bar = 1
		}
	}
	return table
}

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
		e.add(panel.Text("", "It has no more blocks."))
		return e
	case next >= s.Cursors[rank] && s.Failure != "":
		e.add(s.whyStuck(rank))
		return e
	}
	from, last := s.FreeAt(rank, next), schedule.None
	until, reason := s.End, ""
	if finished {
		last = s.Last()
		reason = "It has run all its blocks. The step ends with " + s.describe(last) + "."
	} else {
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
