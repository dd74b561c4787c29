package pipeline

import (
	"sort"

	"stagelight/model/wire"
)

// maxPatchBytes is how much may gather in patches before they are published.
// Each patch makes the reader decode its chunk again, so they are kept few.
const maxPatchBytes = 4 << 20

// The events in a patch.
const (
	lateStart = iota
	lateEnd
	lateFinish
	lateDepend
	lateText
)

// A rowState is all that the Builder keeps of a sealed row: whether it is
// unfinished, and the kind (plus one) of its open stage.
type rowState uint16

const (
	stateUnfinished rowState = 1 << 15
	stateCrowded    rowState = 1<<15 - 1 // the open stages are in [lateRows.crowded]
)

type sealedChunk struct {
	first, rows int
	states      []rowState // nil while all are zero
	patch       wire.Writer
	reshaped    bool // the patch may move extents
}

// lateRows takes the events for sealed rows.
type lateRows struct {
	chunks  []sealedChunk
	crowded map[int][]int32 // by row
	patched []int           // the chunks with a pending patch
	bytes   int

	op      Op  // the stand-in
	opChunk int // and its chunk
}

func (l *lateRows) remember(d *draft) {
	l.chunks = append(l.chunks, sealedChunk{first: d.first, rows: len(d.ops)})
	c := &l.chunks[len(l.chunks)-1]
	for i := range d.ops {
		if op := &d.ops[i]; op.Fate == Unfinished || len(op.open) > 0 {
			l.save(c, op)
		}
	}
}

func (l *lateRows) save(c *sealedChunk, op *Op) {
	var state rowState
	switch {
	case len(op.open) == 0:
	case len(op.open) == 1 && op.Stages[op.open[0]].Kind+1 < int32(stateCrowded):
		state = rowState(op.Stages[op.open[0]].Kind + 1)
	default:
		state = stateCrowded
		kinds := l.crowded[op.Row][:0]
		for _, at := range op.open {
			kinds = append(kinds, op.Stages[at].Kind)
		}
		l.crowded[op.Row] = kinds
	}
	if op.Fate == Unfinished {
		state |= stateUnfinished
	}
	if c.states == nil {
		c.states = make([]rowState, c.rows)
	}
	c.states[op.Row-c.first] = state
}

// standIn rebuilds enough of a sealed op for events to be checked against it.
func (l *lateRows) standIn(row int, kinds []Kind) *Op {
	l.opChunk = sort.Search(len(l.chunks), func(i int) bool { return l.chunks[i].first > row }) - 1
	op := &l.op
	op.Row, op.Fate, op.Stages, op.open = row, Retired, op.Stages[:0], op.open[:0]
	c := &l.chunks[l.opChunk]
	if c.states == nil {
		return op
	}
	state := c.states[row-c.first]
	if state&stateUnfinished != 0 {
		op.Fate = Unfinished
	}
	reopen := func(kind int32) { op.Start(StageID{kind, kinds[kind].Lane}, 0) }
	if state &^= stateUnfinished; state == stateCrowded {
		for _, kind := range l.crowded[row] {
			reopen(kind)
		}
	} else if state != 0 {
		reopen(int32(state) - 1)
	}
	return op
}

// patch logs an event that has been applied to the stand-in op.
func (b *Builder) patch(op *Op, event int, args ...int64) {
	c := b.beginPatch(op, event)
	for _, arg := range args {
		c.patch.Int(arg)
	}
	if event != lateDepend {
		c.reshaped = true
		b.late.save(c, op)
	}
	b.endPatch(len(args) * 3)
}

func (b *Builder) patchText(op *Op, kind TextKind, text []byte) {
	c := b.beginPatch(op, lateText)
	c.patch.Len(int(kind))
	c.patch.Bytes(text)
	b.endPatch(len(text))
}

func (b *Builder) beginPatch(op *Op, event int) *sealedChunk {
	c := &b.late.chunks[b.late.opChunk]
	if len(c.patch) == 0 {
		b.late.patched = append(b.late.patched, b.late.opChunk)
	}
	c.patch.Len(event)
	c.patch.Len(op.Row - c.first)
	return c
}

func (b *Builder) endPatch(size int) {
	if b.late.bytes += size + 3; b.late.bytes > maxPatchBytes {
		b.flushPatches()
	}
}

func (b *Builder) flushPatches() {
	for _, index := range b.late.patched {
		c := &b.late.chunks[index]
		b.record.Len(tagPatch)
		b.record.Len(index)
		b.record.Bool(c.reshaped)
		b.store(c.patch)
		b.publish()
		c.patch, c.reshaped = nil, false
	}
	b.late.patched, b.late.bytes = b.late.patched[:0], 0
}

// replay applies a patch to decoded ops and returns its text, encoded like a chunk's.
func replay(patch wire.Reader, ops []Op, kinds []Kind, text wire.Writer) wire.Writer {
	for patch.More() {
		event, index := patch.Len(), patch.Len()
		op := &ops[index]
		switch event {
		case lateStart:
			kind := int32(patch.Int())
			op.Start(StageID{kind, kinds[kind].Lane}, patch.Int())
		case lateEnd:
			op.End(int32(patch.Int()), patch.Int())
		case lateFinish:
			op.finish(Fate(patch.Int()), patch.Int(), patch.Int())
		case lateDepend:
			op.Deps = append(op.Deps, Dependency{int(patch.Int()), patch.Int(), patch.Int(), patch.Int()})
		case lateText:
			text = appendPiece(text, index, TextKind(patch.Len()), len(op.Stages), patch.Bytes())
		}
	}
	return text
}
