package pipeline

import "stagelight/model/wire"

// This file is the layout of a chunk's extents and geometry. Numbers are stored
// as differences from their neighbours, so they are short and repeat.

func encodeExtents(w wire.Writer, ops []Op) wire.Writer {
	w.Len(len(ops))
	var before int64
	for i := range ops {
		e := ops[i].Extent()
		flags := int(e.Fate)
		if e.Running {
			flags |= 4
		}
		w.Len(flags)
		w.Int(e.Start - before)
		w.Uint(uint64(e.End - e.Start))
		w.Uint(uint64(e.End - e.Done))
		before = e.Start
	}
	return w
}

func decodeExtents(r wire.Reader) []Extent {
	extents := make([]Extent, r.Len())
	var start int64
	for i := range extents {
		flags := r.Len()
		start += r.Int()
		end := start + int64(r.Uint())
		extents[i] = Extent{start, end, end - int64(r.Uint()), Fate(flags & 3), flags&4 != 0}
	}
	return extents
}

func encodeIDs(w wire.Writer, ops []Op) wire.Writer {
	var before int64
	for i := range ops {
		w.Int(ops[i].ID - before)
		before = ops[i].ID
	}
	return w
}

// decodeKeys pairs ids with the extents of the same ops, which start at their birth.
func decodeKeys(r wire.Reader, extents []Extent) []key {
	keys := make([]key, len(extents))
	var id int64
	for i := range keys {
		id += r.Int()
		keys[i] = key{id, extents[i].Start}
	}
	return keys
}

func encodeOps(w wire.Writer, ops []Op) wire.Writer {
	stages := 0
	for i := range ops {
		stages += len(ops[i].Stages)
	}
	w.Len(len(ops))
	w.Len(stages)
	before := &Op{}
	for i := range ops {
		op := &ops[i]
		w.Int(op.ID - before.ID)
		w.Int(op.SimID - before.SimID)
		w.Int(op.RetireID - before.RetireID)
		w.Int(op.Born - before.Born)
		w.Uint(uint64(op.Done - op.Born))
		w.Len(int(op.Thread)<<2 | int(op.Fate))
		w.Len(len(op.Stages))
		w = encodeStages(w, op.Stages, op.Born)
		w.Len(len(op.Deps))
		for _, dep := range op.Deps {
			w.Int(int64(op.Row - dep.Row))
			w.Int(op.ID - dep.ID)
			w.Int(dep.Type)
			w.Int(dep.At - op.Born)
		}
		before = op
	}
	return w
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

func decodeOps(r wire.Reader, first int, kinds []Kind) []Op {
	ops := make([]Op, r.Len())
	stages := make([]Stage, r.Len())
	var deps []Dependency
	before := &Op{}
	for i := range ops {
		op := &ops[i]
		op.Row = first + i
		op.ID = before.ID + r.Int()
		op.SimID = before.SimID + r.Int()
		op.RetireID = before.RetireID + r.Int()
		op.Born = before.Born + r.Int()
		op.Done = op.Born + int64(r.Uint())
		flags := r.Len()
		op.Thread, op.Fate = int32(flags>>2), Fate(flags&3)

		n := r.Len()
		op.Stages, stages = stages[:n:n], stages[n:]
		end := op.Born
		for j := range op.Stages {
			kind := r.Len()
			start := end + r.Int()
			end = start + int64(r.Uint())
			op.Stages[j] = Stage{start, end, int32(kind >> 2), kinds[kind>>2].Lane, stageState(kind & 3)}
			if stageState(kind&3) != stageClosed {
				op.open = append(op.open, int32(j))
			}
		}

		from := len(deps)
		for range r.Len() {
			deps = append(deps, Dependency{op.Row - int(r.Int()), op.ID - r.Int(), r.Int(), op.Born + r.Int()})
		}
		op.Deps = deps[from:len(deps):len(deps)]
		before = op
	}
	return ops
}
