package schedule

import (
	"iter"
	"slices"
)

// A Usage is how one rank spent a run.
type Usage struct {
	Compute, Recompute, Transfer float64 // Recompute is part of Compute
	Peak                         float64 // of memory
	PeakAt                       ID      // the first block to end with that much
}

// Memory yields each block that changes a rank's memory, and the level at its end.
func (r *Run) Memory(rank int) iter.Seq2[ID, float64] {
	return func(yield func(ID, float64) bool) {
		level := r.Resting(rank)
		for id := r.First[rank]; id < r.Cursors[rank]; id++ {
			switch b := &r.Blocks[id]; b.Kind {
			case Forward:
				level += r.Costs[b.Stage].Memory
			case Backward, Weight:
				level -= r.Costs[b.Stage].Memory
			default:
				continue
			}
			if !yield(id, level) {
				return
			}
		}
	}
}

// Resting returns the memory of a rank that holds no activations.
func (r *Run) Resting(rank int) float64 {
	if r.parameters == nil {
		r.parameters = r.Design.parameterMemory()
	}
	return r.Design.Values[ConstantMemory].Float() + r.parameters[rank]
}

// Usage sums up each rank.
func (r *Run) Usage() []Usage {
	usage := make([]Usage, r.Ranks())
	for rank := range usage {
		u := Usage{PeakAt: r.First[rank]}
		for id := r.First[rank]; id < r.Cursors[rank]; id++ {
			b := &r.Blocks[id]
			if b.Kind == Backward || b.Kind == Input {
				u.Recompute += r.Costs[b.Stage].Recompute
			}
			if !b.Kind.Computes() {
				u.Transfer += r.Ends[id] - r.Starts[id]
			} else if !b.Joined {
				u.Compute += r.Ends[id] - r.Starts[id]
			}
		}
		for id, level := range r.Memory(rank) {
			if level > u.Peak {
				u.Peak, u.PeakAt = level, id
			}
		}
		usage[rank] = u
	}
	return usage
}

// Bubbles are the time that ranks spend on anything but useful work, as fractions of that work.
type Bubbles struct {
	Real      float64  `json:"real"`
	Ideal     float64  `json:"ideal"`
	Imbalance float64  `json:"imba"` // what the other parts leave
	Comm      *float64 `json:"comm,omitzero"`
	Recompute *float64 `json:"recompute,omitzero"`
}

// Estimated reports whether the parts of the bubble come from SAPP-PPB's formulas, and not from further runs.
func (r *Run) Estimated() bool { return r.Design.followsSAPP() }

// Useful returns the compute time of all ranks, less recompute.
func Useful(usage []Usage) (work float64) {
	for _, u := range usage {
		work += u.Compute - u.Recompute
	}
	return work
}

// Bubble returns the whole bubble of a run that has not failed.
func (r *Run) Bubble(usage []Usage) float64 {
	if work := Useful(usage); work > 0 {
		return (float64(r.Ranks())*r.End - work) / work
	}
	return 0
}

// Bubbles splits the bubble of a run that has not failed.
func (r *Run) Bubbles(usage []Usage) Bubbles {
	d, ranks, work, recompute := &r.Design, float64(r.Ranks()), Useful(usage), 0.0
	if work <= 0 {
		return Bubbles{} // overlapped cells can be given less time than their recompute
	}
	for _, u := range usage {
		recompute += u.Recompute
	}
	b := Bubbles{Real: r.Bubble(usage)}
	comm := 0.0
	if r.Estimated() {
		b.Ideal, b.Imbalance = (ranks-1)/float64(d.Chunks*d.Micros), 1e-10
		comm = float64(sappTransfers(d.Ranks, d.Chunks, d.Micros)) * r.latency / work
	} else {
		b.Ideal, comm = r.idealBubble(), ranks*(r.End-r.rerun(r.Costs).End)/work
	}
	if b.Imbalance += b.Real - b.Ideal; d.Transfers != Free {
		b.Comm, b.Imbalance = &comm, b.Imbalance-comm
	}
	if recompute > 1e-5*min(float64(d.Micros), work) {
		b.Recompute, b.Imbalance = new(recompute/work), b.Imbalance-recompute/work
	}
	return b
}

// rerun times the same order with free transfers and other costs.
func (r *Run) rerun(costs []Costs) *Run {
	if r.Reading == Free && slices.Equal(costs, r.Costs) {
		return r
	}
	other := newRun(r.Design, r.Plan, costs, Free)
	other.advance()
	return other
}

// idealBubble returns the bubble that the order has when all stages are alike, with no recompute and free transfers.
func (r *Run) idealBubble() float64 {
	var mean Costs
	for i, c := range r.Costs {
		c.Time[Backward], c.Time[Input] = max(c.Time[Backward]-c.Recompute, 0), max(c.Time[Input]-c.Recompute, 0)
		for kind, time := range c.Time {
			mean.Time[kind] += (time - mean.Time[kind]) / float64(i+1)
		}
		mean.Overlap += (max(c.Overlap-c.Recompute, 0) - mean.Overlap) / float64(i+1)
	}
	even := slices.Clone(r.Costs)
	for i := range even {
		even[i].Time, even[i].Overlap, even[i].Recompute = mean.Time, mean.Overlap, 0
	}
	ideal := r.rerun(even)
	return ideal.Bubble(ideal.Usage())
}

// sappTransfers is SAPP-PPB's estimate of how many transfer times the ranks lose.
func sappTransfers(p, v, m int) int {
	switch {
	case v == 1 && p == 2:
		return 4 * m
	case v == 1:
		return 4*p*m + 4*p*p - (14-2*(p%2))*p
	case p <= 5:
		return [...]int{1: 6*v*m - 2*m + 40, 8*v*m - 4*m, 18*v*m - 6*m - 6, 16*v*m + 12, 30*v*m - 10*m + 40}[p]
	case p%2 == 0:
		return 4*p*v*m + 4*p*p - 13*p
	}
	return 6*p*v*m - 2*v*p*p + 4*v*p - 2*p*m + 6*p*p - 16*p
}
