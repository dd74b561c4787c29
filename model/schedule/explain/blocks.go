package explain

import (
	"errors"
	"strconv"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
	"stagelight/model/search"
	"stagelight/model/timeline"
)

// This file holds what goes through all blocks: search, ranges and exports.

// A corpus is the blocks of a sheet, as a search sees them.
type corpus struct{ *sheet }

// appendText writes a line such as "F3 chunk 1 stage 2 warmup".
func (c corpus) appendText(dst []byte, id int) []byte {
	b := &c.Blocks[id]
	dst = append(append(append(c.appendName(dst, schedule.ID(id)), ' '), rankNoun(&c.Design)...), ' ')
	if dst = strconv.AppendInt(dst, int64(b.Rank), 10); b.Phase != schedule.NoPhase {
		dst = append(append(dst, ' '), b.Phase.String()...)
	}
	return dst
}

func (c corpus) Len() int { return len(c.Blocks) }

func (c corpus) Find(m *search.Matcher, first, end int, progress model.Progress) ([]int32, error) {
	return m.Rows(first, end, c.appendText, progress)
}

// Number returns the last block of a place's cell, so that the next hit is in another.
func (c corpus) Number(place panel.Place) int32 {
	rank := min(max(place.Row, 0)%schedule.MaxRanks, c.Ranks()-1)
	_, end := c.Cell(c.First[rank] + schedule.ID(min(max(place.Item, 0), len(c.Line(rank))-1)))
	return end - 1
}

func (c corpus) Time(id int32) float64 { return c.lefts[id] }

func (c corpus) Describe(id int32) (place *panel.Place, name, text string) {
	if name = "never runs"; c.Ran(id) {
		name = "at " + amount(c.Starts[id])
	}
	return c.place(id), name, string(c.appendText(nil, int(id)))
}

// rangePanel says how each rank spent the time of a place.
func (d *Document) rangePanel(span *panel.Place) (model.Answer, error) {
	if span == nil || !(span.End > span.Start) {
		return model.Answer{}, errors.New("no range is selected")
	}
	if w := d.drawing(); !w.showsTime() {
		return model.Answer{}, errors.New("the picture shows order, not time; to sum up a range, choose timeline without equal width in Drawing")
	}
	s, length := d.own, span.End-span.Start
	table := panel.Table("Time in the range", capital(rankNoun(&d.design.Design)), "#Compute", "#Transfer", "#Idle")
	table.Sortable = true
	for rank := range s.Ranks() {
		var compute, transfer float64
		for id := s.First[rank]; id < s.Cursors[rank] && s.Starts[id] < span.End; id++ {
			within := max(min(s.Ends[id], span.End)-max(s.Starts[id], span.Start), 0)
			if b := &s.Blocks[id]; !b.Kind.Computes() {
				transfer += within
			} else if !b.Joined {
				compute += within
			}
		}
		idle := length - compute - transfer
		if idle < 1e-10*length {
			idle = 0
		}
		row := table.Add(capital(s.rankName(rank)), amount(compute), amount(transfer), amount(idle))
		row.Keys, row.Bar = []float64{float64(rank), compute, transfer, idle}, min(compute/length, 1)
	}
	facts := panel.Facts("", "From", amount(span.Start), "Length", amount(length))
	return model.Answer{Panels: []panel.Panel{{Title: "Range", Blocks: []panel.Block{facts, table}}}}, nil
}

// Annotate implements [model.Annotator]. Times are the simulated ones however the blocks are
// drawn; a block that never runs has no length, and stands at the end.
func (d *Document) Annotate(place panel.Place, event *model.Event) {
	s, rank, memory := d.find(place)
	if s == nil || memory || place.Item < 0 || place.Item >= len(s.Line(rank)) {
		return
	}
	id := s.First[rank] + schedule.ID(place.Item)
	add := func(key string, value any) { event.Attrs = append(event.Attrs, model.Attr{Key: key, Value: value}) }
	b := &s.Blocks[id]
	kind, state := b.Kind.Letters()
	event.Name, event.Start, event.End = s.cellName(id), s.Starts[id], s.Ends[id]
	add("type", kind)
	if b.Kind.HasMicro() {
		add("state", state)
		add("id", int(b.Micro))
	}
	add("chunk", int(b.Chunk))
	add("stage", rank)
	add("position", place.Item)
	add("action", b.String())
	if b.Phase != schedule.NoPhase {
		add("phase", b.Phase.String())
	}
	if b.Joined {
		add("overlaps", s.Blocks[id+1].String())
	}
	if !s.Ran(id) {
		event.Start, event.End = s.End, s.End
		add("ran", false)
	}
	if s != d.own {
		add("schedule", s.name)
	}
}

// Destination leads the exported flow of a non-blocking transfer to the block that needs the data.
// Its arrow ends where the data arrives, which may be in a gap or in any other block.
func (d *Document) Destination(end timeline.End) timeline.End {
	s, rank, _ := d.find(panel.Place{Row: int(end.Key)})
	if id := s.First[rank] + end.Item; s.Reading == schedule.NonBlocking && s.Blocks[id].Kind.Receives() {
		return s.middle(s.Host(id))
	}
	return end
}
