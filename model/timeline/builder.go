package timeline

import (
	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/wire"
)

// Over is the lane for spans that are drawn on top of those of lane 0.
const Over = -1

// A Builder takes groups, their tracks and the tracks' spans, in that order. It
// holds the spans of one track at a time.
type Builder struct {
	sink   model.Sink
	index  Timeline
	nodes  []node
	known  map[Style]int32
	roles  []role        // by style
	unseen []int32       // by style: its node, until it has a span
	firsts []panel.Place // the first span of each style that has a node
	flows  flowList
	page   wire.Writer // chunks that are not stored yet
	busy   *activity

	track       *Track
	lanes       [][]Span // those past used are empty, and kept for their space
	used        int
	free        Vacancies
	open        []container
	over, marks []Span
	steps       []Span
}

// A role is what a style counts for when spans are merged.
type role uint8

const (
	roleWork role = iota
	roleAside
	roleAlarm
)

// A container is a span that later ones may lie within.
type container struct {
	end  float64
	lane int
}

// NewBuilder returns a Builder that seals into sink.
func NewBuilder(sink model.Sink, header Header) *Builder {
	if header.End = max(header.End, header.Resolution); header.End == 0 {
		header.End = 1
	}
	return &Builder{
		sink: sink, index: Timeline{Header: header, Used: make([]bool, len(header.Classes))}, nodes: make([]node, 1),
		known: map[Style]int32{}, busy: &activity{end: header.End},
	}
}

// Style returns the number of a plain style.
func (b *Builder) Style(name string, class int) int32 {
	return b.Styled(Style{Name: name, Class: class})
}

// Styled returns the number of a style.
func (b *Builder) Styled(style Style) int32 {
	n, ok := b.known[style]
	if !ok {
		n = b.Define(style)
		b.known[style] = n
	}
	return n
}

// Define adds a style without looking for its like. Styles are numbered from 0.
func (b *Builder) Define(style Style) int32 {
	role := roleAside
	if look := b.index.Classes[style.Class].Look; look == Alarming {
		role = roleAlarm
	} else if look != Waiting && look != Ghost && style.Shape == Block {
		role = roleWork
	}
	if b.index.Used[style.Class] = true; style.Edge != 0 {
		b.index.Used[style.Edge-1] = true
	}
	b.index.styles.add(style)
	b.roles, b.unseen = append(b.roles, role), append(b.unseen, style.Node)
	return int32(len(b.roles) - 1)
}

// Group starts a group.
func (b *Builder) Group(name string) {
	b.closeGroup()
	b.index.Groups = append(b.index.Groups, Group{Name: name})
}

func (b *Builder) group() *Group { return &b.index.Groups[len(b.index.Groups)-1] }

// Collapse has the current group start out collapsed.
func (b *Builder) Collapse() { b.group().Collapsed = true }

// Track starts a track in the current group.
func (b *Builder) Track(name string, key int32) {
	b.closeTrack()
	g := b.group()
	g.Tracks = append(g.Tracks, Track{Name: name, Key: key})
	b.track = &g.Tracks[len(g.Tracks)-1]
}

// Counter starts a track that takes steps instead of spans.
func (b *Builder) Counter(name string, key int32, counter Counter) {
	b.Track(name, key)
	b.track.Counter = &counter
}

// Step sets the current counter from a time on. Steps must come in order.
func (b *Builder) Step(time, value float64) {
	c, n := b.track.Counter, len(b.steps)
	if n > 0 {
		b.steps[n-1].End = time
	}
	if n == 0 || value > c.Peak {
		c.Peak, c.PeakTime = value, time
	}
	if n == 0 || value < c.Low {
		c.Low = value
	}
	b.steps = append(b.steps, Span{Start: time, End: max(time, b.index.End), Value: value, Item: int32(n), Count: 1})
}

// Reserve returns the first lane of the current track that is free from start, and takes it until end.
func (b *Builder) Reserve(start, end float64) int { return b.free.Take(0, start, end) }

// Nest is as [Builder.Reserve], but returns a lane below every span that contains
// this one. Spans must come by start and, among equals, the longest first.
func (b *Builder) Nest(start, end float64) int {
	n, first := len(b.open), 0
	for n > 0 && !Contains(b.open[n-1].end, start, end) {
		n--
	}
	if n > 0 {
		first = b.open[n-1].lane + 1
	}
	lane := b.free.Take(first, start, end)
	b.open, b.track.Nested = append(b.open[:n], container{end, lane}), true
	return lane
}

// Contains reports whether a span that started no later, and lasts until outerEnd, contains another.
// Tracers that round starts and lengths apart let a part outlast its whole by a unit, which is forgiven where that is little.
func Contains(outerEnd, start, end float64) bool {
	return start < outerEnd && (end <= outerEnd || end-outerEnd <= 1 && (end-outerEnd)*100 < end-start)
}

// Add appends a span to a lane: one that is reserved, [Over], or any whose spans
// the caller knows to be in order.
func (b *Builder) Add(lane int, start, end float64, style, item int32) {
	b.AddNumbered(lane, start, end, style, item, 0)
}

// AddNumbered is [Builder.Add] for a numbered style.
func (b *Builder) AddNumbered(lane int, start, end float64, style, item, number int32) {
	spans, value := &b.over, 0.0
	if lane != Over {
		for len(b.lanes) <= lane {
			b.lanes = append(b.lanes, nil)
		}
		spans, b.used = &b.lanes[lane], max(b.used, lane+1)
	}
	if b.roles[style] == roleWork {
		if value = 1; lane == 0 || !b.track.Nested {
			b.busy.add(start, end)
		}
	}
	if len(*spans) == cap(*spans) {
		*spans = model.Doubled(*spans)
	}
	if *spans = append(*spans, Span{start, end, value, item, style, 1, number}); b.unseen[style] != 0 {
		first := panel.Place{Row: int(b.track.Key), Item: int(item), Start: start, End: end, Node: b.unseen[style]}
		b.firsts, b.unseen[style] = append(model.Doubled(b.firsts), first), 0
	}
}

// Mark underlines a time of the current track. Marks must come in order.
func (b *Builder) Mark(start, end float64) {
	if n := len(b.marks); n > 0 && b.marks[n-1].End >= start {
		b.marks[n-1].End = max(b.marks[n-1].End, end)
	} else {
		b.marks = append(b.marks, Span{Start: start, End: end, Value: 1, Count: 1})
	}
}

// Flow adds an arrow, at any time. One whose track is left out is not drawn.
func (b *Builder) Flow(flow Flow) { b.flows.add(flow) }

func (b *Builder) closeTrack() {
	t := b.track
	if t == nil {
		return
	}
	if t.Counter != nil {
		t.Counter.Steps = b.seal(b.steps, true)
	} else {
		t.Lanes, t.starts = make([]Lane, max(b.used, 1)), b.sealStarts()
	}
	for i := range b.used {
		t.Lanes[i], b.lanes[i] = b.seal(b.lanes[i], false), b.lanes[i][:0]
	}
	t.Over, t.Marks = b.seal(b.over, false), b.seal(b.marks, true)
	b.track, b.used, b.open, b.over, b.marks, b.steps = nil, 0, b.open[:0], b.over[:0], b.marks[:0], b.steps[:0]
	b.free.reset()
}

func (b *Builder) closeGroup() {
	if b.closeTrack(); len(b.index.Groups) > 0 {
		b.steps = b.busy.drain(b.steps, &b.index.Overview)
		b.group().Busy, b.steps = b.seal(b.steps, true), b.steps[:0]
	}
}

// Close publishes the timeline.
func (b *Builder) Close() {
	b.closeGroup()
	b.sealFlows()
	b.storePage()
	b.storeNodes()
	b.storeFirsts()
	b.sink.Publish(Records, b.index.encode())
}
