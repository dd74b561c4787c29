package explain

import (
	"errors"
	"fmt"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/cutlass/ring"
	"stagelight/model/diagram"
	"stagelight/model/panel"
	"stagelight/model/timeline"
)

// The keys of the tracks.
const (
	producerRow = iota
	consumerRow
	firstSlotRow
)

// A phase is a part of a tile's way. The item of a span is its tile times phases, plus its phase.
type phase int

const (
	awaitingSlot phase = iota
	issuing
	awaitingData
	working
	empty
	loading
	full
	computing
	held
	phases
)

// The classes.
const (
	classIssue = iota
	classLoading
	classFull
	classComputing
	classHeld
	classEmpty
	classSlotStall
	classDataStall
)

var classes = []timeline.Class{
	classIssue:     {Name: "issue", Hue: float64(diagram.Violet)},
	classLoading:   {Name: "loading", Hue: float64(diagram.Blue)},
	classFull:      {Name: "full", Hue: float64(diagram.Green)},
	classComputing: {Name: "computing", Hue: float64(diagram.Amber)},
	classHeld:      {Name: "held", Hue: float64(diagram.Teal)},
	classEmpty:     {Name: "empty", Look: timeline.Ghost},
	classSlotStall: {Name: "no slot", Look: timeline.Waiting},
	classDataStall: {Name: "no data", Look: timeline.Alarming},
}

var phaseLooks = [phases]struct {
	name  string
	class int
	op    cutlass.OpKind // the op that it stands for
}{
	awaitingSlot: {"stall: no empty slot for tile", classSlotStall, cutlass.Acquire},
	issuing:      {"issue of tile", classIssue, cutlass.Load},
	awaitingData: {"stall: no data for tile", classDataStall, cutlass.Wait},
	working:      {"compute of tile", classComputing, cutlass.MMA},
	empty:        {"empty before tile", classEmpty, ""},
	loading:      {"loading tile", classLoading, cutlass.Load},
	full:         {"full with tile", classFull, ""},
	computing:    {"computing tile", classComputing, cutlass.MMA},
	held:         {"held after tile", classHeld, cutlass.Release},
}

// span returns the row and the times of a phase of tile k.
func (d *Document) span(p ring.Params, k int, ph phase) (row int, start, end float64) {
	t, before, lap := d.tiles[k], ring.Tile{Acquire: -p.Issue}, ring.Tile{}
	if k > 0 {
		before = d.tiles[k-1]
	}
	if k >= p.Stages {
		lap = d.tiles[k-p.Stages]
	}
	switch ph {
	case awaitingSlot:
		return producerRow, before.Acquire + p.Issue, t.Acquire
	case issuing:
		return producerRow, t.Acquire, t.Acquire + p.Issue
	case awaitingData:
		return consumerRow, before.Done, t.Start
	case working:
		return consumerRow, t.Start, t.Done
	}
	times := [...]float64{lap.Release, t.Acquire, t.Full, t.Start, t.Done, t.Release}
	return firstSlotRow + k%p.Stages, times[ph-empty], times[ph-empty+1]
}

// standsFor returns the node of the ring's op of a kind, in the loop over tiles if there is one, or else 0.
func (d *Document) standsFor(kind cutlass.OpKind) (node int32) {
	for i := range d.k.Ops {
		op := &d.k.Ops[i]
		alike := op.Kind == kind || kind == cutlass.MMA && op.Kind.Multiplies() || kind == cutlass.Load && op.Kind == cutlass.AsyncCopy
		if !alike || op.Wrapped || !op.On(d.modelled) {
			continue
		}
		if op.Steady {
			return placeOf(opNode(i)).Node
		}
		if node == 0 {
			node = placeOf(opNode(i)).Node
		}
	}
	return node
}

func (d *Document) publishTimeline(sink model.Sink) {
	if d.modelled == noRing {
		return
	}
	p := d.params()
	d.tiles = p.Run()
	period, limit := p.Period()
	last := d.tiles[len(d.tiles)-1]
	b := timeline.NewBuilder(sink, timeline.Header{
		Unit: "cycles, modelled", Tick: min(1, p.Compute/10), End: max(last.Release, last.Acquire+p.Issue), Tracks: "rows", Classes: classes,
		Caption: "Model: " + panel.Number(period) + " per tile, set by " + limits[limit].name,
	})
	for _, look := range phaseLooks {
		b.Define(timeline.Style{Name: look.name, Class: look.class, Numbered: true, Node: d.standsFor(look.op)})
	}
	track := func(name string, key, firstTile, step int, first, last phase) {
		b.Track(name, int32(key))
		for k := firstTile; k < p.Tiles; k += step {
			for ph := first; ph <= last; ph++ {
				if _, start, end := d.span(p, k, ph); end > start {
					b.AddNumbered(0, start, end, int32(ph), int32(k)*int32(phases)+int32(ph), int32(k))
				}
			}
		}
	}
	b.Group("")
	track("Producer", producerRow, 0, 1, awaitingSlot, issuing)
	track("Consumer", consumerRow, 0, 1, awaitingData, working)
	b.Group(d.k.Rings[d.modelled].Name)
	for slot := range p.Stages {
		track("Slot "+panel.Int(slot), firstSlotRow+slot, slot, p.Stages, empty, held)
	}
	b.Close()
}

// tileAt returns the tile and the phase of a span's place.
func (d *Document) tileAt(place panel.Place) (k int, ph phase, ok bool) {
	k, ph = place.Item/int(phases), phase(place.Item%int(phases))
	return k, ph, place.Row >= 0 && place.Item >= 0 && k < len(d.tiles)
}

// Annotate implements [model.Annotator].
func (d *Document) Annotate(place panel.Place, event *model.Event) {
	if k, ph, ok := d.tileAt(place); ok {
		event.Attrs = append(event.Attrs,
			model.Attr{Key: "ring", Value: d.k.Rings[d.modelled].Name}, model.Attr{Key: "tile", Value: k}, model.Attr{Key: "slot", Value: k % d.params().Stages},
			model.Attr{Key: "state", Value: classes[phaseLooks[ph].class].Name}, model.Attr{Key: "modelled", Value: true})
	}
}

func (d *Document) spanPlace(p ring.Params, k int, ph phase) *panel.Place {
	row, start, end := d.span(p, k, ph)
	return &panel.Place{Row: row, Item: k*int(phases) + int(ph), Start: start, End: end, Node: d.standsFor(phaseLooks[ph].op)}
}

// cause says why a phase lasts as long as it does, and returns the span that it waits for, if any.
func (d *Document) cause(p ring.Params, k int, ph phase) (text string, tile int, awaited phase) {
	switch slot := k % p.Stages; ph {
	case awaitingSlot:
		if k -= p.Stages; k < 0 {
			return "On the first lap every slot is empty.", -1, 0
		}
		if d.tiles[k].Release > d.tiles[k].Done {
			return fmt.Sprintf("Slot %d still holds tile %d, which is done, but is not released until tile %d has arrived.", slot, k, k+p.Lag), k, held
		}
		return fmt.Sprintf("Slot %d still holds tile %d, until the consumer is done with it.", slot, k), k, computing
	case awaitingData:
		if k >= p.Stages && d.tiles[k].Acquire == d.tiles[k-p.Stages].Release {
			return fmt.Sprintf("Tile %d is still on its way: its load could not start until tile %d gave up slot %d.", k, k-p.Stages, slot), k, loading
		}
		return fmt.Sprintf("Tile %d is still on its way, though its load was issued as early as the producer could.", k), k, loading
	case empty:
		return "The slot is free, but the producer has earlier loads to issue.", k - 1, issuing
	case full:
		return "The data is there, but the consumer is at work on earlier tiles.", k - 1, working
	case held:
		if k+p.Lag < p.Tiles {
			return fmt.Sprintf("With a release lag of %d, the slot is kept until tile %d has arrived.", p.Lag, k+p.Lag), k + p.Lag, loading
		}
	}
	return "", -1, 0
}

// spanDetails describes a span, and returns where it is now.
func (d *Document) spanDetails(place panel.Place) (details panel.Panel, moved *panel.Place, ok bool) {
	k, ph, ok := d.tileAt(place)
	if !ok {
		return details, nil, false
	}
	p, t := d.params(), d.tiles[k]
	moved = d.spanPlace(p, k, ph)
	about := panel.Facts("", "Length", cycles(moved.End-moved.Start), "Slot", panel.Int(k%p.Stages))
	text, tile, awaited := d.cause(p, k, ph)
	if about.Text = text; tile >= 0 {
		about.Add("Waits for", phaseLooks[awaited].name+" "+panel.Int(tile)).Place = d.spanPlace(p, tile, awaited)
	}
	if n, isNode := d.nodeAt(*moved); isNode {
		row := about.Add("In the kernel", d.name(n))
		row.Place, row.Note = placeOf(n), d.sourceLine(d.where(n))
	}
	times := panel.Facts("Modelled times of the tile", "Acquired", panel.Number(t.Acquire), "Full", panel.Number(t.Full),
		"Started", panel.Number(t.Start), "Done", panel.Number(t.Done), "Released", panel.Number(t.Release))
	return panel.Panel{Title: phaseLooks[ph].name + " " + panel.Int(k), Blocks: []panel.Block{about, times}}, moved, true
}

// rangePanel sums up each phase within a range of time.
func (d *Document) rangePanel(within *panel.Place) (model.Answer, error) {
	if within == nil || len(d.tiles) == 0 {
		return model.Answer{}, errors.New("drag over the ruler of the ring model to measure a range")
	}
	p, length := d.params(), within.End-within.Start
	table := panel.Table("Modelled time from "+panel.Number(within.Start)+" to "+panel.Number(within.End), "Row", "State", "#Cycles", "#Share")
	for ph := range phases {
		sum, name, rows := 0.0, "Slots", float64(p.Stages)
		for k := range d.tiles {
			_, start, end := d.span(p, k, ph)
			sum += max(min(end, within.End)-max(start, within.Start), 0)
		}
		if ph < empty {
			name, rows = [...]string{"Producer", "Consumer"}[ph/awaitingData], 1
		}
		if row := table.Add(name, classes[phaseLooks[ph].class].Name, panel.Number(sum), panel.Percent(sum, rows*length)); sum > 0 {
			row.Bar = sum / rows / length
		}
	}
	return shows(panel.Panel{Title: "Range", Blocks: []panel.Block{table}}), nil
}
