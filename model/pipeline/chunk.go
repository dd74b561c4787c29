package pipeline

import (
	"encoding/binary"
	"slices"

	"stagelight/model/wire"
)

// This file is the layout of a chunk's extents and geometry. Numbers are stored
// as differences from their neighbours, so they are short and repeat.

// An encoder writes the extents and the geometry of a chunk, op by op. Each stream
// starts with two counts, which are known only at the end and so have a fixed width.
type encoder struct {
	extents, geometry wire.Writer
	rows, stages      int
	before            struct{ id, simID, retireID, born, start, line int64 }
}

const countsSize = 8

func (c *encoder) reset() {
	var counts [countsSize]byte
	*c = encoder{extents: append(c.extents[:0], counts[:]...), geometry: append(c.geometry[:0], counts[:]...)}
}

func (c *encoder) add(op *Op, e *Extent) {
	c.addExtent(e)
	c.addGeometry(op)
	c.rows++
	c.stages += len(op.Stages)
}

func (c *encoder) finish() {
	for _, stream := range [...]wire.Writer{c.extents, c.geometry} {
		binary.LittleEndian.PutUint32(stream, uint32(c.rows))
		binary.LittleEndian.PutUint32(stream[4:], uint32(c.stages))
	}
}

// A decoder undoes an [encoder].
type decoder struct{ wire.Numbers }

func (r *decoder) start(stream []byte) (rows, stages int) {
	r.Reset(stream[countsSize:])
	return int(binary.LittleEndian.Uint32(stream)), int(binary.LittleEndian.Uint32(stream[4:]))
}

func (c *encoder) addExtent(e *Extent) {
	w, flags := c.extents, byte(e.Fate)
	if e.Running {
		flags |= 4
	}
	w = append(w, flags)
	w.Int(e.Start - c.before.start)
	w.Uint(uint64(e.End - e.Start))
	w.Uint(uint64(e.End - e.Done))
	c.extents, c.before.start = w, e.Start
}

func (r *decoder) extents(stream []byte) []Extent {
	rows, _ := r.start(stream)
	extents := make([]Extent, rows)
	var start int64
	for i := range extents {
		flags := r.Len()
		start += r.Int()
		end := start + int64(r.Uint())
		extents[i] = Extent{start, end, end - int64(r.Uint()), Fate(flags & 3), flags&4 != 0}
	}
	return extents
}

// decodeKeys pairs ids, as differences, with the extents of the same ops, which start at their birth.
func decodeKeys(r wire.Reader, extents []Extent) []key {
	keys := make([]key, len(extents))
	var id int64
	for i := range keys {
		id += r.Int()
		keys[i] = key{id, extents[i].Start}
	}
	return keys
}

func (c *encoder) addGeometry(op *Op) {
	w, before := c.geometry, &c.before
	id, simID, retireID := wire.Zigzag(op.ID-before.id), wire.Zigzag(op.SimID-before.simID), wire.Zigzag(op.RetireID-before.retireID)
	flags, stages := uint64(op.Thread)<<2|uint64(op.Fate), uint64(len(op.Stages))
	if id|simID|retireID|flags|stages < 0x80 {
		w = append(w, byte(id), byte(simID), byte(retireID), byte(flags), byte(stages))
	} else {
		for _, n := range [...]uint64{id, simID, retireID, flags, stages} {
			w.Uint(n)
		}
	}
	w.Int(op.Line - before.line)
	w.Int(op.Born - before.born)
	w.Uint(uint64(op.Done - op.Born))
	w = encodeStages(w, op.Stages, op.Born)
	w.Len(len(op.Deps))
	for _, dep := range op.Deps {
		w.Int(int64(op.Row - dep.Row))
		w.Int(op.ID - dep.ID)
		w.Int(dep.Type)
		w.Int(dep.At - op.Born)
	}
	c.geometry = w
	before.id, before.simID, before.retireID, before.born, before.line = op.ID, op.SimID, op.RetireID, op.Born, op.Line
}

func encodeStages(w wire.Writer, stages []Stage, before int64) wire.Writer {
	for i := range stages {
		s := &stages[i]
		kind, gap, length := uint64(s.Kind)<<2|uint64(s.state), wire.Zigzag(s.Start-before), uint64(s.End-s.Start)
		if kind|gap|length < 0x80 {
			w = append(w, byte(kind), byte(gap), byte(length))
		} else if kind|gap|length>>14 < 0x80 {
			// Lengths in ticks. A varint may be longer than it needs to be, which spares a branch.
			w = append(w, byte(kind), byte(gap), byte(length)|0x80, byte(length>>7)|0x80, byte(length>>14))
		} else {
			w.Uint(kind)
			w.Uint(gap)
			w.Uint(length)
		}
		before = s.End
	}
	return w
}

// An opSpace is the memory of decoded ops. Decoding into it again overwrites them.
type opSpace struct {
	ops    []Op
	stages []Stage
	deps   []Dependency
	open   []int32
}

func (r *decoder) ops(space *opSpace, stream []byte, first int, kinds []Kind) []Op {
	rows, stageCount := r.start(stream)
	space.ops, space.stages = slices.Grow(space.ops[:0], rows), slices.Grow(space.stages[:0], stageCount)
	ops, stages, deps, open := space.ops[:rows], space.stages[:stageCount], space.deps[:0], space.open[:0]
	before := &Op{}
	for i := range ops {
		op := &ops[i]
		op.Row = first + i
		op.ID = before.ID + r.Int()
		op.SimID = before.SimID + r.Int()
		op.RetireID = before.RetireID + r.Int()
		flags, n := r.Len(), r.Len()
		op.Line = before.Line + r.Int()
		op.Born = before.Born + r.Int()
		op.Done = op.Born + int64(r.Uint())
		op.Thread, op.Fate = int32(flags>>2), Fate(flags&3)

		op.Stages, stages = stages[:n:n], stages[n:]
		end, opened := op.Born, len(open)
		for j := range op.Stages {
			kind, start := r.Len(), end+r.Int()
			end = start + int64(r.Uint())
			op.Stages[j] = Stage{start, end, int32(kind >> 2), kinds[kind>>2].Lane, stageState(kind & 3)}
			if stageState(kind&3) != stageClosed {
				open = append(open, int32(j))
			}
		}
		if op.open = nil; len(open) > opened {
			op.open = slices.Clip(open[opened:])
		}

		from := len(deps)
		for range r.Len() {
			deps = append(deps, Dependency{op.Row - int(r.Int()), op.ID - r.Int(), r.Int(), op.Born + r.Int()})
		}
		if op.Deps = nil; len(deps) > from {
			op.Deps = slices.Clip(deps[from:])
		}
		before = op
	}
	space.deps, space.open = deps, open
	return ops
}
