package cutlass

import (
	"fmt"
	"strings"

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

// findLags works out how far each ring's releases trail its waits. If the loop over tiles releases the
// state that it waited on, or a copy made in the loop, the steps between them say. If it
// keeps a state apart for releasing, the lag is the number of slots left to release after the loop.
func (b *builder) findLags() {
	trailing := make([]bool, len(b.Rings))
	for _, e := range b.events {
		if e.kind != cutlass.Release || e.wrapped || e.tileLoop() == nil {
			continue
		}
		for _, ring := range e.rings {
			r, waits := &b.Rings[ring], b.nearest(e, ring, cutlass.Wait)
			if waits == nil || e.stateVariable.same == nil {
				continue
			}
			released, waited := e.stateVariable, waits[0].stateVariable
			if released.same != waited.same && !released.same.loop.within(e.tileLoop()) {
				trailing[ring] = true
			} else if lag := max(waited.steps-released.steps, 0); released.origin == waited.origin && (r.LagSource == "" || lag > r.Lag) {
				r.Lag, r.LagSource = lag, fmt.Sprintf("line %d releases the slot that line %d waited for", e.at.Line, waits[0].at.Line)
				if lag > 0 {
					r.LagSource = fmt.Sprintf("line %d releases a slot %d behind the one that line %d waited for", e.at.Line, lag, waits[0].at.Line)
				}
			}
		}
	}
	for ring := range b.Rings {
		r := &b.Rings[ring]
		if trailing[ring] || r.LagSource == "" && !strings.Contains(r.Type(), "Umma") && !b.blackwell {
			r.Lag, r.LagSource = 1, ""
		}
	}
	for _, e := range b.events {
		if e.kind == cutlass.Release && e.loop != nil && e.loop.trips >= 0 && !e.loop.blocks && e.tileLoop() == nil {
			for _, ring := range e.rings {
				if r := &b.Rings[ring]; trailing[ring] {
					r.Lag, r.LagSource = e.loop.trips, fmt.Sprintf("line %d releases the last %s = %d slots after the loop", e.at.Line, e.loop.bound, e.loop.trips)
				}
			}
		}
	}
}
