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

func counts(stream []byte) (rows, stages int) {
	return int(binary.LittleEndian.Uint32(stream)), int(binary.LittleEndian.Uint32(stream[4:]))
}

// spare returns all the capacity of a stream, which has room for so many more numbers, and where they go.
func spare(w wire.Writer, numbers int) (stream []byte, at int) {
	if size := numbers * binary.MaxVarintLen64; cap(w)-len(w) < size {
		w = slices.Grow(w, size)
	}
	return w[:cap(w)], len(w)
}

// put writes a varint, and returns the offset after it. A varint may be
// longer than it needs to be, which spares ticks a loop.
func put(stream []byte, at int, v uint64) int {
	if v < 0x80 {
		stream[at] = byte(v)
		return at + 1
	}
	if v < 1<<21 {
		binary.LittleEndian.PutUint32(stream[at:at+4], uint32(spread(v)))
		return at + 3
	}
	return at + binary.PutUvarint(stream[at:], v)
}

// spread returns a varint of three bytes.
func spread(v uint64) uint64 { return v&0x7f | v<<1&0x7f00 | v<<2&0x7f_0000 | 0x8080 }

func (c *encoder) addExtent(e *Extent) {
	w, at := spare(c.extents, 4)
	if w[at] = byte(e.Fate); e.Running {
		w[at] |= 4
	}
	at = put(w, at+1, wire.Zigzag(e.Start-c.before.start))
	at = put(w, at, uint64(e.End-e.Start))
	at = put(w, at, uint64(e.End-e.Done))
	c.extents, c.before.start = w[:at], e.Start
}

// decodeExtents reuses the space of dst.
func decodeExtents(dst []Extent, stream []byte) []Extent {
	rows, _ := counts(stream)
	extents, at := slices.Grow(dst[:0], rows)[:rows], countsSize
	var start int64
	for i := range extents {
		flags, e := stream[at], &extents[i]
		var gap, length, tail uint64
		gap, length, tail, at = threeVarints(stream, at+1)
		start += wire.Unzigzag(gap)
		e.Start, e.End, e.Done, e.Fate, e.Running = start, start+int64(length), start+int64(length-tail), Fate(flags&3), flags&4 != 0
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
	before := &c.before
	w, at := spare(c.geometry, 9+3*len(op.Stages)+4*len(op.Deps))
	id, simID, retireID := wire.Zigzag(op.ID-before.id), wire.Zigzag(op.SimID-before.simID), wire.Zigzag(op.RetireID-before.retireID)
	flags, stages := uint64(op.Thread)<<2|uint64(op.Fate), uint64(len(op.Stages))
	if id|simID|retireID|flags|stages < 0x80 {
		binary.LittleEndian.PutUint64(w[at:at+8], id|simID<<8|retireID<<16|flags<<24|stages<<32)
		at += 5
	} else {
		at = putAll(w, at, id, simID, retireID, flags, stages)
	}
	at = put(w, at, wire.Zigzag(op.Line-before.line))
	at = put(w, at, wire.Zigzag(op.Born-before.born))
	at = put(w, at, uint64(op.Done-op.Born))
	at = put(w, putStages(w, at, op.Stages, op.Born), uint64(len(op.Deps)))
	for i := range op.Deps {
		dep := &op.Deps[i]
		at = putAll(w, at, wire.Zigzag(int64(op.Row-dep.Row)), wire.Zigzag(op.ID-dep.ID), wire.Zigzag(dep.Type), wire.Zigzag(dep.At-op.Born))
	}
	c.geometry = w[:at]
	before.id, before.simID, before.retireID, before.born, before.line = op.ID, op.SimID, op.RetireID, op.Born, op.Line
}

func putAll(stream []byte, at int, numbers ...uint64) int {
	for _, v := range numbers {
		at = put(stream, at, v)
	}
	return at
}

func putStages(w []byte, at int, stages []Stage, before int64) int {
	for i := range stages {
		s := &stages[i]
		kind, gap, length := uint64(s.Kind)<<2|uint64(s.state), wire.Zigzag(s.Start-before), uint64(s.End-s.Start)
		if before = s.End; kind|gap|length>>14 >= 0x80 {
			at = putAll(w, at, kind, gap, length)
			continue
		}
		// Without a branch, since lengths in ticks are 0 or long at random.
		long := (0x7f - length) >> 63
		binary.LittleEndian.PutUint64(w[at:at+8], kind|gap<<8|(spread(length)^(long-1)&0x80)<<16)
		at += 3 + 2*int(long)
	}
	return at
}

// An opSpace is the memory of decoded ops. Decoding into it again overwrites them.
type opSpace struct {
	ops    []Op
	stages []Stage
	deps   []Dependency
	open   []int32
}

// decode takes numbers straight from the bytes, with its place in a local variable.
// It may write past the end of stream.
func (space *opSpace) decode(stream []byte, first int, kinds []Kind) []Op {
	rows, stageCount := counts(stream)
	space.ops, space.stages = slices.Grow(space.ops[:0], rows), slices.Grow(space.stages[:0], stageCount)
	ops, stages, deps, open := space.ops[:rows], space.stages[:stageCount], space.deps[:0], space.open[:0]
	stream = append(stream, make([]byte, 8)...) // so that a word can be read anywhere
	at := countsSize
	var id, simID, retireID, line, born int64
	for i := range ops {
		var a, b, c, flags, n uint64
		if word := binary.LittleEndian.Uint64(stream[at:]); word&0x80_8080_8080 == 0 {
			a, b, c, flags, n, at = word&0xff, word>>8&0xff, word>>16&0xff, word>>24&0xff, word>>32&0xff, at+5
		} else {
			a, b, c, at = threeVarints(stream, at)
			flags, at = varint(stream, at)
			n, at = varint(stream, at)
		}
		id, simID, retireID = id+wire.Unzigzag(a), simID+wire.Unzigzag(b), retireID+wire.Unzigzag(c)
		a, b, c, at = threeVarints(stream, at)
		line, born = line+wire.Unzigzag(a), born+wire.Unzigzag(b)
		op := &ops[i]
		op.Row, op.ID, op.SimID, op.RetireID, op.Line, op.Born, op.Done = first+i, id, simID, retireID, line, born, born+int64(c)
		op.Thread, op.Fate = int32(flags>>2), Fate(flags&3)

		own, end, opened := stages[:n:n], born, len(open)
		for j := range own {
			// The two forms of [putStages], and then any.
			if word := binary.LittleEndian.Uint64(stream[at:]); word&0x80_8080 == 0 {
				a, b, c, at = word&0xff, word>>8&0xff, word>>16&0xff, at+3
			} else if word&0x80_8080_8080 == 0x8080_0000 {
				a, b, c, at = word&0xff, word>>8&0xff, word>>16&0x7f|word>>17&(0x7f<<7)|word>>18&(0x7f<<14), at+5
			} else {
				a, b, c, at = threeVarints(stream, at)
			}
			s := &own[j]
			s.Start = end + wire.Unzigzag(b)
			end = s.Start + int64(c)
			s.End, s.Kind, s.Lane, s.state = end, int32(a>>2), kinds[a>>2].Lane, stageState(a&3)
			if stageState(a&3) != stageClosed {
				open = append(open, int32(j))
			}
		}
		stages = stages[n:]

		from := len(deps)
		for n, at = varint(stream, at); n > 0; n-- {
			a, b, c, at = threeVarints(stream, at)
			flags, at = varint(stream, at)
			deps = append(deps, Dependency{op.Row - int(wire.Unzigzag(a)), id - wire.Unzigzag(b), wire.Unzigzag(c), born + wire.Unzigzag(flags)})
		}
		op.Stages, op.open, op.Deps = own, slices.Clip(open[opened:]), slices.Clip(deps[from:])
	}
	space.deps, space.open = deps, open
	return ops
}

// varint is [binary.Uvarint] at an offset, without its checks, so that it is inlined.
func varint(stream []byte, at int) (v uint64, next int) {
	v = uint64(stream[at])
	for shift := 7; stream[at] >= 0x80; shift += 7 {
		at++
		v = v&^(1<<(shift&63)) | uint64(stream[at])<<(shift&63)
	}
	return v, at + 1
}

func threeVarints(stream []byte, at int) (a, b, c uint64, next int) {
	a, at = varint(stream, at)
	b, at = varint(stream, at)
	c, at = varint(stream, at)
	return a, b, c, at
}
