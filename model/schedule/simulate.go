package schedule

import "slices"

// A Failure is why a schedule does not run to its end. The names of deadlocks are SAPP-PPB's.
type Failure string

// The failures.
const (
	ComputeDeadlock  Failure = "CausalError"     // whatever the transfers do
	TransferDeadlock Failure = "CausalCommError" // only because of them
	Invalid          Failure = "InvalidSchedule"
)

// A Run is a plan with times.
type Run struct {
	*Plan
	Design  Design
	Costs   []Costs // by stage
	Reading Reading // Free if the plan has no transfers
	Failure Failure // empty if there is none

	Starts, Ends []float64 // of the blocks that ran
	Cursors      []ID      // by rank: the first block that did not run
	End          float64

	latency    float64
	parameters []float64 // their memory by rank, once asked for
}

// Simulate runs a design that has passed [Design.Check], in linear time.
func Simulate(d Design) *Run {
	if d.Method == Written && d.Faults != nil {
		r := newRun(d, d.Order, d.costs(), d.Transfers)
		r.Failure = Invalid
		return r
	}
	var bare, full *Plan
	switch {
	case d.Transfers == Free:
	case d.Method == Written && d.Order.HasTransfers():
		full = d.Order
	case d.followsSAPP():
		bare = d.ComputeOrder()
		full = bare.withSAPPTransfers()
	default:
		bare = d.ComputeOrder()
		full = bare.withTorchTransfers()
	}
	var r *Run
	if full != nil {
		if r = newRun(d, full, d.costs(), d.Transfers); r.advance() {
			return r
		}
		r.Failure = TransferDeadlock
	}
	if bare == nil {
		bare = d.ComputeOrder()
	}
	free := newRun(d, bare, d.costs(), Free)
	if !free.advance() {
		free.Failure = ComputeDeadlock
	} else if r != nil {
		return r
	}
	return free
}

// followsSAPP reports whether SAPP-PPB could run the design, so that its results are the ones to give.
func (d *Design) followsSAPP() bool {
	return d.Method.InSAPP() && (d.Transfers == Free || d.Transfers == Blocking)
}

func newRun(d Design, p *Plan, costs []Costs, reading Reading) *Run {
	return &Run{
		Plan: p, Design: d, Costs: costs, Reading: reading, latency: d.Values[CommTime].Float(),
		Starts: make([]float64, len(p.Blocks)), Ends: make([]float64, len(p.Blocks)), Cursors: slices.Clone(p.First[:p.Ranks()]),
	}
}

// Ran reports whether a block was reached and finished.
func (r *Run) Ran(id ID) bool { return id < r.Cursors[r.Blocks[id].Rank] }

// Duration returns how long a block holds its rank, or a cell if the block is the first of one.
func (r *Run) Duration(id ID) float64 {
	switch b := &r.Blocks[id]; {
	case b.Joined && r.Costs[b.Stage].Overlap > 0:
		return r.Costs[b.Stage].Overlap
	case b.Kind.Computes():
		sum := r.Costs[b.Stage].Time[b.Kind]
		for b.Joined {
			id++
			b = &r.Blocks[id]
			sum += r.Costs[b.Stage].Time[b.Kind]
		}
		return sum
	case r.Reading == Blocking && b.Kind.Transfers(), r.Reading == Stalling && b.Kind.Receives():
		return r.latency
	}
	return 0
}

// Needs returns the block that one waits for besides its predecessor, or [None]: for a compute
// block its producer, or the send of a non-blocking transfer; for a transfer that waits, its partner.
func (r *Run) Needs(id ID) ID {
	switch b := &r.Blocks[id]; {
	case b.Kind <= Input && r.Reading == NonBlocking:
		kind, step := route(b.Kind)
		if send := r.Find(kind, int(b.Stage)-step, b.Micro); send != None {
			return send
		}
		return r.Producer(id)
	case b.Kind.Computes():
		return r.Producer(id)
	case r.Reading == Blocking && b.Kind.Transfers(), r.Reading == Stalling && b.Kind.Receives():
		return r.Partner(id)
	}
	return None
}

// Delivers returns when what needs a block can start.
func (r *Run) Delivers(id ID) float64 {
	if r.Reading == NonBlocking && r.Blocks[id].Kind.Sends() {
		return r.Ends[id] + r.latency
	}
	return r.Ends[id]
}

// FreeAt returns when a rank has finished the blocks before one.
func (r *Run) FreeAt(rank int, id ID) float64 {
	if id == r.First[rank] {
		return 0
	}
	return r.Ends[id-1]
}

// A simulation holds the ranks that may be able to go on. One that cannot
// leaves a note on the block that it waits for, so no rank is polled.
type simulation struct {
	*Run
	ready   []uint16
	isReady []bool
	waiter  []uint16 // by block: a rank plus one
}

// advance moves every rank as far as it can go, and reports whether all have finished.
func (r *Run) advance() bool {
	s := simulation{Run: r, isReady: make([]bool, r.Ranks()), waiter: make([]uint16, len(r.Blocks))}
	for rank := range r.Ranks() {
		s.wake(uint16(rank))
	}
	for len(s.ready) > 0 {
		rank := s.ready[len(s.ready)-1]
		s.ready, s.isReady[rank] = s.ready[:len(s.ready)-1], false
		s.runRank(int(rank))
	}
	for rank, cursor := range r.Cursors {
		r.End = max(r.End, r.FreeAt(rank, cursor))
	}
	return slices.Equal(r.Cursors, r.First[1:])
}

func (s *simulation) wake(rank uint16) {
	if !s.isReady[rank] {
		s.ready, s.isReady[rank] = append(s.ready, rank), true
	}
}

func (s *simulation) runRank(rank int) {
	first := s.Cursors[rank]
	for now := s.FreeAt(rank, first); first < s.First[rank+1]; {
		end, computes := first, s.Blocks[first].Kind.Computes()
		if s.Reading == Blocking && s.Blocks[first].Kind.Transfers() {
			partner := s.Partner(first)
			other := s.Blocks[partner].Rank
			if s.Cursors[other] != partner {
				return // the partner will find this half waiting
			}
			if free := s.FreeAt(int(other), partner); free > now {
				now = free
			}
			s.Starts[partner], s.Ends[partner], s.Cursors[other] = now, now+s.latency, partner+1
			s.wake(other)
			end++
		}
		for joined := end == first; joined; end++ {
			joined = s.Blocks[end].Joined
			need := s.Needs(end)
			if need == None || computes && need >= first && need < end {
				continue
			}
			if !s.Ran(need) {
				s.waiter[need] = uint16(rank + 1)
				return
			}
			if arrival := s.Delivers(need); arrival > now {
				now = arrival
			}
		}
		start := now
		now += s.Duration(first)
		for ; first < end; first++ {
			if s.Starts[first], s.Ends[first] = start, now; s.waiter[first] != 0 {
				s.wake(s.waiter[first] - 1)
			}
		}
		s.Cursors[rank] = end
	}
}
