package schedule

import "stagelight/model/causal"

// Cause returns the block whose end let one that ran start, or [None] if it started at once.
// Where several did, that is its predecessor on the rank.
func (r *Run) Cause(id ID) ID {
	first, end := r.Cell(id)
	rank, start := int(r.Blocks[id].Rank), r.Starts[id]
	if first > r.First[rank] && r.Ends[first-1] == start {
		return first - 1
	}
	if r.Reading == Blocking && r.Blocks[id].Kind.Transfers() && start > 0 {
		return r.Partner(id) - 1
	}
	for part := first; part < end && start > 0; part++ {
		if need := r.Needs(part); need != None && (need < first || need >= end) && r.Delivers(need) == start {
			return need
		}
	}
	return None
}

// A Segment is a stretch of time that a block accounts for. That of a non-blocking send is the data's journey.
type Segment = causal.Segment[ID]

// Chain returns the unbroken work that led to the end of a block that ran, back to the time since.
func (r *Run) Chain(last ID, since float64) []Segment {
	return causal.CriticalPath(last, r.Delivers(last), func(id ID, _ float64) (float64, ID, bool) {
		if r.Starts[id] <= since {
			return since, None, false
		}
		cause := r.Cause(id)
		return r.Starts[id], cause, cause != None
	})
}

// Last returns the block that ends a run which has not failed.
func (r *Run) Last() ID {
	last := None
	for rank := range r.Ranks() {
		if id := r.First[rank+1] - 1; last == None || r.Ends[id] > r.Ends[last] {
			last = id
		}
	}
	return last
}

// A Wait is a rank's next block, and the block that it cannot start without.
type Wait struct{ Blocked, Awaited ID }

// Deadlock returns one true cycle: the awaited block of each wait stands at or behind the
// blocked one of the next, round to the first. The other stuck ranks follow in rest.
func (r *Run) Deadlock() (cycle, rest []Wait) {
	waits, waitsFor := make([]Wait, r.Ranks()), make([][]int, r.Ranks())
	for rank, id := range r.Cursors {
		if id == r.First[rank+1] {
			continue
		}
		if r.Blocks[id].Kind.Computes() {
			first, end := r.Cell(id)
			id = r.unmet(first, end, r.Cursors, r.Needs)
		}
		waits[rank] = Wait{id, r.Needs(id)}
		waitsFor[rank] = []int{int(r.Blocks[waits[rank].Awaited].Rank)}
	}
	for _, rank := range causal.Deadlock(waitsFor).Cycles[0] {
		cycle, waitsFor[rank] = append(cycle, waits[rank]), nil
	}
	for rank, wait := range waits {
		if waitsFor[rank] != nil {
			rest = append(rest, wait)
		}
	}
	return cycle, rest
}
