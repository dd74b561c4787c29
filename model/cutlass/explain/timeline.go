package explain

import (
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

// plays reports whether an op does, on the modelled ring, what the model knows as a kind.
func (d *Document) plays(op *cutlass.Op, kind cutlass.OpKind) bool {
	alike := op.Kind == kind || kind == cutlass.MMA && op.Kind.Multiplies() || kind == cutlass.Load && op.Kind == cutlass.AsyncCopy
	return alike && kind != "" && op.On(d.modelled)
}

// standsFor returns the node of the ring's op of a kind, in the loop over tiles if there is one, or else 0.
func (d *Document) standsFor(kind cutlass.OpKind) (node int32) {
	for i := range d.k.Ops {
		op := &d.k.Ops[i]
		if !d.plays(op, kind) || op.Wrapped {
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
