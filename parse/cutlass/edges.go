package cutlass

import (
	"slices"

	"stagelight/model/cutlass"
)

func opNode(e *event) cutlass.Node { return cutlass.Node{Index: e.op} }

func bufferNode(buffer int) cutlass.Node {
	return cutlass.Node{Kind: cutlass.BufferNode, Index: buffer}
}

func (b *builder) connect(from, to cutlass.Node, kind cutlass.EdgeKind, ring int) {
	if pair := [2]cutlass.Node{from, to}; !b.connected[pair] && from != to {
		b.connected[pair], b.Edges = true, append(b.Edges, cutlass.Edge{From: from, To: to, Kind: kind, Ring: ring})
	}
}

func (b *builder) connectAll(from []*event, to *event, kind cutlass.EdgeKind, ring int) {
	for _, e := range from {
		b.connect(opNode(e), opNode(to), kind, ring)
	}
}

func (b *builder) barrierNode(name string, ring int) cutlass.Node {
	if ring >= 0 {
		name = b.Rings[ring].Name + ".full"
	}
	index, known := b.barriers[name]
	if !known {
		index = len(b.Barriers)
		b.barriers[name], b.Barriers = index, append(b.Barriers, cutlass.Barrier{Name: name, Ring: ring})
	}
	return cutlass.Node{Kind: cutlass.BarrierNode, Index: index}
}

// ringWith returns the ring of an event that holds a buffer, or -1.
func (b *builder) ringWith(e *event, buffer int) int {
	for _, ring := range e.rings {
		if slices.Contains(b.ringsOf[buffer], ring) {
			return ring
		}
	}
	return -1
}

func (b *builder) findEdges() {
	for _, e := range b.events {
		if e.kind.Multiplies() {
			b.multiplyEdges(e)
		}
	}
	b.accumulatorEdges()
	for _, e := range b.events {
		if e.wrapped {
			continue
		}
		b.bufferEdges(e)
		for _, ring := range e.rings {
			b.ringEdges(e, ring)
		}
		if e.barrier != "" {
			b.connect(opNode(e), b.barrierNode(e.barrier, -1), cutlass.LoadToBarrier, -1)
		}
	}
	b.returnEdges()
}

func (b *builder) bufferEdges(e *event) {
	for _, tensor := range e.writes {
		kind := cutlass.WriteToBuffer
		if e.kind == cutlass.Load {
			kind = cutlass.LoadToBuffer
		}
		for _, buffer := range buffersOf(tensor) {
			b.connect(opNode(e), bufferNode(buffer), kind, b.ringWith(e, buffer))
		}
	}
	for _, tensor := range e.reads {
		for _, buffer := range buffersOf(tensor) {
			// What a ring holds reaches its readers through the wait.
			if ring := b.ringWith(e, buffer); ring < 0 {
				b.connect(bufferNode(buffer), opNode(e), cutlass.BufferToRead, -1)
			}
		}
	}
}

// multiplyEdges ties a multiply to the waits for its operands.
func (b *builder) multiplyEdges(e *event) {
	for _, operand := range e.reads {
		for _, buffer := range buffersOf(withOrigins(operand)) {
			for _, ring := range b.ringsOf[buffer] {
				if b.ringWith(e, buffer) < 0 && b.nearest(e, ring, cutlass.Wait) != nil {
					e.rings = include(e.rings, ring)
				}
			}
		}
	}
	if held := b.holds(e, cutlass.Consumer); e.rings == nil && len(held) == 1 && b.Ops[e.op].Unresolved != nil {
		e.rings = []int{held[0].ring}
	}
	for _, ring := range e.rings {
		b.connectAll(b.waitsFor(e, ring), e, cutlass.WaitToMultiply, ring)
	}
}

// accumulatorEdges ties each umma to the ring that guards its accumulator, which has no buffer: the one that
// is committed next or, where the commit is not in the input, the one that was last acquired.
func (b *builder) accumulatorEdges() {
	guardsAccumulator := func(ring int) bool { return b.Rings[ring].Buffers == nil }
	isUMMA := func(e *event) bool { return b.Ops[e.op].Kind == cutlass.UMMA }
	tie := func(multiply *event, ring int) {
		multiply.rings = include(multiply.rings, ring)
		b.connectAll(b.nearest(multiply, ring, cutlass.Acquire, cutlass.Commit), multiply, cutlass.SameSlot, ring)
	}
	committed := make([]bool, len(b.Rings))
	for _, commit := range b.events {
		if commit.kind != cutlass.Commit || len(commit.rings) != 1 || !guardsAccumulator(commit.rings[0]) {
			continue
		}
		ring := commit.rings[0]
		committed[ring] = true
		multiplies := b.before(commit, func(e *event) verdict {
			if e.kind == cutlass.Commit && slices.ContainsFunc(e.rings, guardsAccumulator) || e.kind == cutlass.Acquire && e.on(ring) {
				return stop
			}
			return verdict(truth(isUMMA(e))) * takeMore
		})
		for _, e := range multiplies {
			if last := multiplies[0]; b.Ops[e.op].Get("accum") == b.Ops[last.op].Get("accum") || e.loop == last.loop && e.loop != commit.loop {
				tie(e, ring)
			}
		}
	}
	for _, e := range b.events {
		if isUMMA(e) {
			held := b.holds(e, cutlass.Producer)
			if at := slices.IndexFunc(held, func(h hold) bool { return guardsAccumulator(h.ring) && !committed[h.ring] }); at >= 0 {
				tie(e, held[at].ring)
			}
		}
	}
}

// waitsFor returns the waits whose slot a reader uses. A release between them counts only if it need not be of an older slot.
func (b *builder) waitsFor(reader *event, ring int) []*event {
	if waits := b.nearest(reader, ring, cutlass.Wait, cutlass.Release); waits != nil && b.Rings[ring].Lag == 0 {
		return waits
	}
	return b.nearest(reader, ring, cutlass.Wait)
}

func (b *builder) ringEdges(e *event, ring int) {
	switch {
	case e.kind == cutlass.Load:
		b.connectAll(b.nearest(e, ring, cutlass.Acquire), e, cutlass.AcquireToLoad, ring)
		b.connect(opNode(e), b.barrierNode("", ring), cutlass.LoadToBarrier, ring)
	case e.kind == cutlass.Commit:
		b.closingEdges(e, ring, cutlass.Acquire)
		b.connect(opNode(e), b.barrierNode("", ring), cutlass.Signal, ring)
	case e.kind == cutlass.Release:
		b.closingEdges(e, ring, cutlass.Wait)
	case e.kind == cutlass.Wait:
		for _, buffer := range b.Rings[ring].Buffers {
			b.connect(bufferNode(buffer), opNode(e), cutlass.BufferToWait, ring)
		}
		if b.Rings[ring].Buffers == nil {
			b.connect(b.barrierNode("", ring), opNode(e), cutlass.Signal, ring)
		}
	case e.move && b.touches(e.writes, ring):
		b.connectAll(b.nearest(e, ring, cutlass.Acquire), e, cutlass.SameSlot, ring)
	case e.move:
		b.connectAll(b.waitsFor(e, ring), e, cutlass.SameSlot, ring)
	}
}

func (b *builder) touches(tensors []value, ring int) bool {
	return slices.ContainsFunc(tensors, func(tensor value) bool {
		return slices.ContainsFunc(buffersOf(tensor), func(buffer int) bool { return slices.Contains(b.ringsOf[buffer], ring) })
	})
}

// closingEdges leads to a commit or a release from the work done on its slot: from the
// last multiplies if there are any, or else from all loads and moves, or else from the op that took the slot.
func (b *builder) closingEdges(closing *event, ring int, opening cutlass.OpKind) {
	found := b.before(closing, func(e *event) verdict {
		switch {
		case !e.on(ring):
		case e.kind == opening || e.kind.Multiplies():
			return take
		case e.kind == closing.kind:
			return stop
		case (e.move || e.kind == cutlass.Load) && b.touches(e.writes, ring) == (opening == cutlass.Acquire):
			return takeMore
		}
		return pass
	})
	rank := func(e *event) int { return 2*truth(e.kind.Multiplies()) + truth(e.kind != opening) }
	best := 0
	for _, e := range found {
		best = max(best, rank(e))
	}
	for _, e := range found {
		switch {
		case rank(e) < best:
		case e.kind.Multiplies() && closing.kind == cutlass.Release:
			b.connect(opNode(e), opNode(closing), cutlass.MultiplyToRelease, ring)
		case e.kind == cutlass.Load:
			b.connect(opNode(e), opNode(closing), cutlass.LoadToCommit, ring)
		default:
			b.connect(opNode(e), opNode(closing), cutlass.SameSlot, ring)
		}
	}
}

// returnEdges leads from each release to the acquires that it frees: those of the steady state, if there is one.
func (b *builder) returnEdges() {
	acquires := make([][]*event, len(b.Rings))
	for _, steady := range []bool{true, false} {
		found := make([]bool, len(b.Rings))
		for ring := range acquires {
			found[ring] = acquires[ring] != nil
		}
		for _, e := range b.events {
			for _, ring := range e.rings {
				known := func(other *event) bool { return other.op == e.op }
				switch {
				case e.kind != cutlass.Acquire || e.wrapped || found[ring] || b.Ops[e.op].Steady != steady || slices.ContainsFunc(acquires[ring], known):
				case len(acquires[ring]) == maxCandidates:
					b.giveUp(e.fn, "a ring is acquired in more than %d places", maxCandidates)
				default:
					acquires[ring] = append(acquires[ring], e)
				}
			}
		}
	}
	for _, e := range b.events {
		if e.kind == cutlass.Release && !e.wrapped {
			for _, ring := range e.rings {
				for _, acquire := range acquires[ring] {
					b.connect(opNode(e), opNode(acquire), cutlass.ReleaseToAcquire, ring)
				}
			}
		}
	}
}
