package cutlass

import (
	"fmt"
	"slices"

	"stagelight/model/cutlass"
)

// tileLoop returns the loop over tiles that an event is in, or nil.
func (e *event) tileLoop() *loop {
	for l := e.loop; l != nil; l = l.outer {
		if l.overTiles() {
			return l
		}
	}
	return nil
}

func (l *loop) within(outer *loop) bool {
	for l != nil && l != outer {
		l = l.outer
	}
	return l != nil
}

// Evidence of a lag, the weakest first.
const (
	trailing = 1 + iota // the loop over tiles keeps a state apart for releasing
	counted             // the steps between the two states
	drained             // the number of slots that are left to release after the loop
)

// findLags works out how far each ring's releases trail its waits.
func (b *builder) findLags() {
	evidence, apart := make([]int, len(b.Rings)), make([]bool, len(b.Rings))
	offer := func(ring, strength, lag int, source string) {
		if r := &b.Rings[ring]; strength > evidence[ring] || strength == evidence[ring] && lag > r.Lag {
			evidence[ring], r.Lag, r.LagSource = strength, lag, source
		}
	}
	for ring := range b.Rings {
		b.Rings[ring].Lag = truth(slices.Contains(b.Rings[ring].Types, "PipelineTmaAsync"))
	}
	for _, e := range b.events {
		tiles, released := e.tileLoop(), e.stateVariable
		if e.kind != cutlass.Release || e.wrapped || tiles == nil || released.same == nil {
			continue
		}
		for _, ring := range e.rings {
			waits := b.nearest(e, ring, cutlass.Wait)
			if waits == nil {
				continue
			}
			waited := waits[0].stateVariable
			lag, known := max(waited.steps-released.steps, 0), released.origin == waited.origin
			if released.same != waited.same && !released.same.loop.within(tiles) {
				apart[ring] = true
				offer(ring, trailing, 1, "")
				known = known && lag <= 1 && (waited.firstLoop == nil || waited.firstLoop.within(tiles))
			}
			if known && lag == 0 {
				offer(ring, counted, 0, fmt.Sprintf("line %d releases the slot that line %d waited for", e.at.Line, waits[0].at.Line))
			} else if known {
				offer(ring, counted, lag, fmt.Sprintf("line %d releases a slot %d behind the one that line %d waited for", e.at.Line, lag, waits[0].at.Line))
			}
		}
	}
	for _, e := range b.events {
		if e.kind == cutlass.Release && e.loop != nil && e.loop.trips >= 0 && !e.loop.blocks && e.tileLoop() == nil {
			for _, ring := range e.rings {
				if apart[ring] {
					offer(ring, drained, e.loop.trips, fmt.Sprintf("line %d releases the slots that are left after the loop, and %s is %d", e.at.Line, e.loop.bound, e.loop.trips))
				}
			}
		}
	}
}
