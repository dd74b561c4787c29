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
	e.lit.Places = append(e.lit.Places, *s.exactPlace(id))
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
	e := explanation{Panel: panel.Panel{Title: s.cellName(id) + " on " + s.rankOf(id)}, place: s.exactPlace(id)}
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
	if !s.Ran(id) && s.cycle != nil {
		e.lit = timeline.Highlight{} // the cycle stays in sight
	} else {
		e.light(s, id)
	}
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
		if int(s.Blocks[id].Rank) == rank {
			row.Cells[2] = amount(s.Ends[id])
		}
		if row.Place = s.place(id); id == cause {
			row.Bar, cause = 1, schedule.None
			e.light(s, id)
		}
	}
	if first > s.First[rank] {
		before := first - 1
		for before > s.First[rank] && s.Ends[before] == s.Ends[before-1] && !s.Blocks[before].Kind.Computes() {
			before-- // a marker holds nothing up
		}
		if cause == first-1 {
			cause = before
		}
		add("its turn", before)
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
