package timeline

import (
	"cmp"
	"slices"

	"stagelight/model"
	"stagelight/model/wire"
)

// Buckets is the number of steps of the counters that sum up groups.
const Buckets = 2048

// A Builder takes groups, their tracks and the tracks' spans, in that order. It
// holds the spans of one track at a time.
type Builder struct {
	sink   model.Sink
	header Header
	styles []Style
	known  map[Style]int32
	looks  []Look // by style
	groups []Group
	flows  []Flow

	busy   []float64 // the current group's working time, by bucket
	track  *Track
	lanes  [][]Span
	free   []float64 // when each lane of the track is
	marks  []Span
	stream wire.Writer
}

// NewBuilder returns a Builder that seals into sink.
func NewBuilder(sink model.Sink, header Header) *Builder {
	header.End = max(header.End, header.Resolution)
	return &Builder{sink: sink, header: header, known: map[Style]int32{}, busy: make([]float64, Buckets)}
}

// Style returns the number of a style.
func (b *Builder) Style(name string, class int) int32 {
	style := Style{name, class}
	n, ok := b.known[style]
	if !ok {
		n = int32(len(b.styles))
		b.known[style], b.styles, b.looks = n, append(b.styles, style), append(b.looks, b.header.Classes[class].Look)
	}
	return n
}

// Group starts a group.
func (b *Builder) Group(name string) {
	b.closeGroup()
	b.groups = append(b.groups, Group{Name: name})
}

// Track starts a track in the current group.
func (b *Builder) Track(name string, key int32) {
	b.closeTrack()
	g := &b.groups[len(b.groups)-1]
	g.Tracks = append(g.Tracks, Track{Name: name, Key: key})
	b.track = &g.Tracks[len(g.Tracks)-1]
}

// Reserve returns the first lane of the current track that is free from start, and takes it until end.
func (b *Builder) Reserve(start, end float64) int {
	for lane, free := range b.free {
		if free <= start {
			b.free[lane] = end
			return lane
		}
	}
	if b.free = append(b.free, end); len(b.lanes) < len(b.free) {
		b.lanes = append(b.lanes, nil)
	}
	return len(b.free) - 1
}

// Add appends a span to a reserved lane.
func (b *Builder) Add(lane int, start, end float64, style, item int32) {
	span := Span{Start: start, End: end, Item: item, Style: style, Count: 1}
	if b.looks[style] == Working {
		span.Value = 1
		b.addBusy(start, end)
	}
	b.lanes[lane] = append(b.lanes[lane], span)
}

func (b *Builder) addBusy(start, end float64) {
	scale := Buckets / b.header.End
	start, end = start*scale, end*scale
	bucket := int(start)
	for ; bucket < Buckets && float64(bucket+1) < end; bucket++ {
		b.busy[bucket] += float64(bucket+1) - start
		start = float64(bucket + 1)
	}
	if bucket < Buckets {
		b.busy[bucket] += end - start
	}
}

// Mark underlines a time of the current track. Marks must come in order.
func (b *Builder) Mark(start, end float64) {
	if n := len(b.marks); n > 0 && b.marks[n-1].End >= start {
		b.marks[n-1].End = end
	} else {
		b.marks = append(b.marks, Span{Start: start, End: end, Value: 1, Count: 1})
	}
}

// Flow adds an arrow. One whose track is left out is not drawn.
func (b *Builder) Flow(flow Flow) { b.flows = append(b.flows, flow) }

func (b *Builder) closeTrack() {
	if b.track == nil {
		return
	}
	b.track.Lanes = make([]Lane, max(len(b.free), 1))
	for i := range b.free {
		b.track.Lanes[i], b.lanes[i] = b.seal(b.lanes[i], false), b.lanes[i][:0]
	}
	b.track.Marks = b.seal(b.marks, true)
	b.track, b.free, b.marks = nil, b.free[:0], b.marks[:0]
}

func (b *Builder) closeGroup() {
	if b.closeTrack(); len(b.groups) == 0 {
		return
	}
	steps, width := make([]Span, Buckets), b.header.End/Buckets
	for i, busy := range b.busy {
		steps[i] = Span{Start: float64(i) * width, End: float64(i+1) * width, Value: float32(busy), Count: 1}
	}
	b.groups[len(b.groups)-1].Busy = b.seal(steps, true)
	clear(b.busy)
}

// Close publishes the timeline.
func (b *Builder) Close() {
	b.closeGroup()
	// Alarming flows are few and always drawn, so they get chunks of their own.
	alarms := slices.DeleteFunc(slices.Clone(b.flows), func(f Flow) bool { return !f.Alarming })
	flows := slices.DeleteFunc(b.flows, func(f Flow) bool { return f.Alarming })
	slices.SortFunc(flows, func(x, y Flow) int { return cmp.Compare(x.From.Time, y.From.Time) })
	t := Timeline{Header: b.header, Styles: b.styles, Groups: b.groups, flows: b.storeFlows(flows), alarms: b.storeFlows(alarms)}
	b.sink.Publish(Records, t.encode())
}
