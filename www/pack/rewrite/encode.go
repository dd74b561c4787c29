package rewrite

import (
	"encoding/binary"
	"slices"
)

// A label is an open block or loop, and the segments that a br to it leads to.
type label struct {
	first, last int
	loop        bool
}

// opaque is the label of a block that no jump targets.
var opaque = label{first: -1, last: -1}

type encoder struct {
	*function
	out    []byte
	labels []label // the innermost last
}

// encode can give the function two bodies: one in which it resumes, and one in which it starts.
func (f *function) encode(twins bool) []byte {
	e := &encoder{function: f, out: slices.Clone(f.prefix)}
	if twins {
		e.out = append(e.out, opLocalGet, pcLocal)
		e.open(opIf, opaque)
		e.region(0, len(f.segments)-1, false)
		e.end()
		for i := range f.segments {
			f.segments[i].resumable = false
		}
	}
	e.region(0, len(f.segments)-1, false)
	return append(e.out, f.suffix...)
}

func (e *encoder) open(op byte, l label) {
	e.out, e.labels = append(e.out, op, noResult), append(e.labels, l)
}

func (e *encoder) end() { e.out, e.labels = append(e.out, opEnd), e.labels[:len(e.labels)-1] }

// depth returns the operand of a br that leads to a segment, or to the loop that holds it.
func (e *encoder) depth(target int) int {
	for i, l := range slices.Backward(e.labels) {
		if l.first <= target && target <= l.last {
			return len(e.labels) - 1 - i
		}
	}
	panic("rewrite: a jump has no label")
}

// enteredFrom reports whether control can come to a segment from outside [first, last].
func (e *encoder) enteredFrom(index, first, last int) bool {
	s := &e.segments[index]
	return s.resumable || slices.ContainsFunc(s.sources, func(from int) bool { return from < first || from > last })
}

// region writes the segments [first, last]: a loop's body, or the whole function.
// Its parts are segments and inner loops; each that can be jumped to ends a block.
func (e *encoder) region(first, last int, isLoop bool) {
	var parts []label
	for at := first; at <= last; {
		part := label{first: at, last: at}
		if end := e.segments[at].loopEnd; end >= 0 && (at > first || !isLoop) {
			part.last, part.loop = end, true
		}
		parts, at = append(parts, part), part.last+1
	}
	targeted := func(part label) bool {
		for i := part.first; i <= part.last; i++ {
			if e.enteredFrom(i, part.first, part.last) {
				return true
			}
		}
		return false
	}
	for _, part := range slices.Backward(parts[1:]) {
		if targeted(part) {
			e.open(opBlock, part)
		}
	}
	e.dispatch(parts[0], last)
	for i, part := range parts {
		if i > 0 && part.loop {
			e.setPC(part.first)
		}
		if i > 0 && targeted(part) {
			e.end()
		}
		if part.loop {
			e.open(opLoop, label{first: part.first, last: part.first})
			e.region(part.first, part.last, true)
			e.end()
		} else {
			e.segment(part.first)
		}
	}
}

// dispatch sends control on from the top of a region to wherever pc points, if
// the region has a way in other than its first segment.
func (e *encoder) dispatch(head label, last int) {
	first := head.first
	var entries []int // values of pc
	for pc, target := range e.table {
		if target == first || target > first && target <= last && e.enteredFrom(target, first, last) {
			entries = append(entries, pc)
		}
	}
	if !slices.ContainsFunc(entries, func(pc int) bool { return e.table[pc] != first }) {
		return
	}
	e.open(opBlock, head)
	e.test(e.segments[first].pc)
	const testSize = 8
	if span := entries[len(entries)-1] + 1 - entries[0]; span < testSize*(len(entries)-2) {
		e.lookUp(entries, span)
	} else {
		for _, pc := range entries {
			if pc != e.segments[first].pc {
				e.test(pc)
			}
		}
	}
	e.out = append(e.out, opUnreachable) // an entry that was not foreseen must not pass in silence
	e.end()
}

// test branches if pc has a value.
func (e *encoder) test(pc int) {
	e.out = appendNumber(append(appendNumber(append(e.out, opLocalGet, pcLocal), opI32Const, pc), opI32Eq), opBrIf, e.depth(e.table[pc]))
}

// lookUp branches if pc has one of the values, which are in order.
func (e *encoder) lookUp(entries []int, span int) {
	e.open(opBlock, opaque)
	targets := make([]int, span+1)
	for _, pc := range entries {
		targets[pc-entries[0]] = e.depth(e.table[pc])
	}
	e.out = appendNumber(append(appendNumber(append(e.out, opLocalGet, pcLocal), opI32Const, entries[0]), opI32Sub), opBrTable, span)
	for _, target := range targets {
		e.out = binary.AppendUvarint(e.out, uint64(target))
	}
	e.end()
}

func (e *encoder) setPC(target int) {
	e.out = append(appendNumber(e.out, opI32Const, e.segments[target].pc), opLocalSet, pcLocal)
}

// needsPC reports whether a jump leads to the top of a loop, which may dispatch.
func (e *encoder) needsPC(from, to int) bool {
	return to <= from || e.labels[len(e.labels)-1-e.depth(to)].loop
}

func (e *encoder) segment(index int) {
	for code := e.segments[index].code; len(code) > 0; code = code[1:] {
		if starts(code, opIf, opJump, opEnd) && !e.needsPC(index, code[1].arg) {
			e.out, code = appendNumber(e.out, opBrIf, e.depth(code[1].arg)), code[2:]
			continue
		}
		switch in := code[0]; in.op {
		case opBlock, opLoop, opIf:
			e.out, e.labels = append(e.out, in.code...), append(e.labels, opaque)
		case opEnd:
			e.end()
		case opJump:
			if e.needsPC(index, in.arg) {
				e.setPC(in.arg)
			}
			e.out = appendNumber(e.out, opBr, e.depth(in.arg))
		case opUnwind:
			e.out = appendNumber(e.out, opBrIf, len(e.labels))
		default:
			e.out = append(e.out, in.code...)
		}
	}
}
