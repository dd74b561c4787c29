package cutlass

import (
	"slices"

	"stagelight/model/cutlass"
)

// A verdict is what a search back through the events makes of one.
type verdict int

const (
	pass verdict = iota
	stop
	take     // and stop
	takeMore // and go on
)

// farthest is how many events one search looks at.
const farthest = 500

// before returns the nearest events that a judge takes, on all paths that lead to one. The nearest comes first.
func (b *builder) before(from *event, judge func(*event) verdict) (found []*event) {
	b.mark++
	queue := append(b.queue[:0], from.after...)
	for i := 0; i < len(queue) && i < farthest; i++ {
		e := queue[i]
		if e == nil || e.mark == b.mark || e.guards.contradict(from.guards) {
			continue
		}
		e.mark = b.mark
		v := pass
		if e.kind != "" && !e.wrapped {
			v = judge(e)
		}
		if v >= take {
			found = append(found, e)
		}
		if v == pass || v == takeMore {
			queue = append(queue, e.after[:min(len(e.after), farthest)]...)
		}
	}
	if b.queue = queue; len(queue) > farthest {
		b.giveUp(from.fn, "an op is more than %d steps from those that it may depend on", farthest)
	}
	return found
}

func (e *event) on(ring int) bool { return slices.Contains(e.rings, ring) }

// nearest returns the last ops of a kind on a ring before an event, unless one of the other kinds lies between.
func (b *builder) nearest(from *event, ring int, kind cutlass.OpKind, barring ...cutlass.OpKind) []*event {
	if !b.ringsWith[runOp{from.run, kind}][ring] {
		return nil
	}
	return b.before(from, func(e *event) verdict {
		switch {
		case !e.on(ring):
		case e.kind == kind:
			return take
		case slices.Contains(barring, e.kind):
			return stop
		}
		return pass
	})
}

// A hold is a slot that may have been taken and not yet given up.
type hold struct {
	ring int
	by   *event // the acquire or the wait
}

// holds returns the slots that are held at an event by one side, the latest first.
func (b *builder) holds(at *event, role string) (held []hold) {
	opening, closing := cutlass.Wait, []cutlass.OpKind{cutlass.Release}
	if role == cutlass.Producer {
		opening, closing = cutlass.Acquire, []cutlass.OpKind{cutlass.Commit, cutlass.Tail, cutlass.Load}
	}
	var seen []int
	b.before(at, func(e *event) verdict {
		for _, ring := range e.rings {
			if e.kind == opening && !slices.Contains(seen, ring) {
				seen = append(seen, ring)
			}
		}
		if len(seen) > maxCandidates {
			b.giveUp(at.fn, "an op follows waits or acquires on more than %d rings", maxCandidates)
			return stop
		}
		return verdict(truth(len(seen) == len(b.ringsWith[runOp{at.run, opening}]))) * stop
	})
	for _, ring := range seen[:min(len(seen), maxCandidates)] {
		if by := b.nearest(at, ring, opening, closing...); by != nil {
			held = append(held, hold{ring, by[0]})
		}
	}
	return held
}

// indexes reports whether a tensor is sliced by the pipeline state with which the slot was taken.
func (h hold) indexes(tensor value) bool {
	return slices.ContainsFunc(tensor, func(a atom) bool {
		return a.kind == slot && slices.ContainsFunc(h.by.state, func(state atom) bool { return state.thing == a.of })
	})
}

// tie finds the ring that each move and multiply serves. A buffer joins a ring by being
// loaded with its barrier, written while a slot is acquired, or read while one is waited for.
func (b *builder) tie() {
	b.ringsOf = make([][]int, len(b.Buffers))
	for ring := range b.Rings {
		for _, buffer := range b.Rings[ring].Buffers {
			b.ringsOf[buffer] = append(b.ringsOf[buffer], ring)
		}
	}
	b.bare = make([]bool, len(b.Buffers))
	for _, e := range b.events {
		if e.kind == cutlass.Load && e.rings == nil {
			for _, buffer := range buffersOf(e.writes[0]) {
				b.bare[buffer] = true
			}
		}
	}
	for _, e := range b.events {
		if e.kind != cutlass.Load && e.writes != nil {
			b.tieTensor(e, e.writes[0], b.holds(e, cutlass.Producer), true)
		}
	}
	for _, e := range b.events {
		if e.kind == cutlass.SmemWrite && e.rings == nil {
			for _, buffer := range buffersOf(e.writes[0]) {
				b.bare[buffer] = b.bare[buffer] || b.ringsOf[buffer] == nil
			}
		}
	}
	for _, e := range b.events {
		if e.kind == cutlass.Call {
			b.tieCall(e)
		} else if e.reads != nil {
			held := b.holds(e, cutlass.Consumer)
			for _, operand := range e.reads {
				b.tieTensor(e, operand, held, len(held) == 1)
			}
		}
	}
}

// tieTensor ties an event to the held ring that a tensor belongs to. For a buffer of no ring so far, that is the
// one whose state slices it, or else the only one with its stage count, or else, if it may be assumed, the latest.
func (b *builder) tieTensor(e *event, tensor value, held []hold, assume bool) (tied bool) {
	for _, a := range tensor.of(shared) {
		buffer := a.buffer.index
		fitting := slices.DeleteFunc(slices.Clone(held), func(h hold) bool { return !slices.Contains(b.ringsOf[buffer], h.ring) })
		if len(fitting) == 0 && b.ringsOf[buffer] == nil && e.writes == nil && a.buffer.union != nil { // another view of the same bytes
			fitting = slices.DeleteFunc(slices.Clone(held), func(h hold) bool {
				return !slices.ContainsFunc(b.Rings[h.ring].Buffers, func(other int) bool { return b.buffers[other].union == a.buffer.union })
			})
		}
		if len(fitting) == 0 && (b.ringsOf[buffer] == nil || e.writes != nil) && !b.bare[buffer] {
			at := slices.IndexFunc(held, func(h hold) bool { return h.indexes(tensor) })
			sameStages := func(h hold) bool { return a.buffer.Expr != "" && b.Rings[h.ring].Expr == a.buffer.Expr }
			if alike := slices.IndexFunc(held, sameStages); at < 0 && !tensor.has(slot) && alike >= 0 && !slices.ContainsFunc(held[alike+1:], sameStages) {
				at = alike
			}
			if at < 0 && assume && (!tensor.has(slot) || e.writes != nil) && (e.writes != nil || e.kind == cutlass.Store || a.buffer.Expr != "" || !a.buffer.Declared) {
				at = 0
			}
			if at >= 0 && at < len(held) {
				fitting = held[at : at+1]
			}
		}
		for _, h := range fitting {
			b.Rings[h.ring].Buffers, b.ringsOf[buffer] = include(b.Rings[h.ring].Buffers, buffer), include(b.ringsOf[buffer], h.ring)
			e.rings, tied = include(e.rings, h.ring), true
		}
	}
	return tied
}

// tieCall decides which of the buffers that unseen code is given it reads, and which it writes.
func (b *builder) tieCall(e *event) {
	args, consuming, producing := e.reads, b.holds(e, cutlass.Consumer), b.holds(e, cutlass.Producer)
	e.reads = nil
	for _, arg := range args {
		if b.tieTensor(e, arg, consuming, false) {
			e.reads = append(e.reads, arg)
		} else if b.tieTensor(e, arg, producing, false) {
			e.writes = append(e.writes, arg)
		}
	}
}
