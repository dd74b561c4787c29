package timing

import (
	"stagelight/model/causal"
	"stagelight/model/pim"
)

// Usage says how a core spent the time until it finished or, if it is blocked, until the run stopped.
// Each list of shares is sorted, largest first.
type Usage struct {
	// Stalled is the time in which an instruction waited and no other worked. Busy is the rest.
	Busy, Stalled float64
	// Stalls divides Stalled among its causes.
	Stalls []Share
	// Work is the working time of the steps by kind. With a ROB of one slot it
	// includes [Dispatch] and sums to Busy; with more, the kinds overlap.
	Work []Share
	// Delays are the waits of instructions for others of the same core, which
	// cost the core nothing that is not counted above. A ROB of one slot has none.
	Delays []Share
}

type ledger [NumCauses]Share

func (l *ledger) add(at pim.Ref, cause Cause, start, end float64) {
	if end > start {
		l[cause].Key = cause
		l[cause].Add(Segment{Node: Spent{at, cause}, Start: start, End: end})
	}
}

// Usage adds up the track.
func (t *Track) Usage() Usage {
	var stalls, work, delays ledger
	var idleFrom float64 // the latest end of the steps so far
	computing := cover{steps: t.Steps}
	for i := range t.Steps {
		step, at := &t.Steps[i], t.Ref(i)
		if hold, held := t.Hold(i); held {
			delays.add(at, hold.Cause, hold.Start, hold.End)
		}
		work.add(at, Dispatch, idleFrom, step.Issue)
		idleFrom = max(idleFrom, step.End)
		from := step.Issue
		for _, w := range t.WaitsOf(i) {
			work.add(at, Work(step.Op), from, w.Start)
			from = w.End
			if w.Cause == LocalMemory || w.Cause == ArrayGroup {
				delays.add(at, w.Cause, w.Start, w.End)
			} else {
				computing.gaps(w.Start, w.End, func(start, end float64) { stalls.add(at, w.Cause, start, end) })
			}
		}
		work.add(at, Work(step.Op), from, step.End)
		if i == len(t.Steps)-1 {
			work.add(at, Dispatch, idleFrom, t.Finish)
		}
	}
	u := Usage{Stalls: causal.Rank(stalls[:]), Work: causal.Rank(work[:]), Delays: causal.Rank(delays[:])}
	for _, share := range u.Stalls {
		u.Stalled += share.Time
	}
	u.Busy = max(idleFrom, t.Finish) - u.Stalled
	return u
}

// A cover sweeps over the times at which the matrix or vector unit is at work.
// Only the transfer unit stalls a core, and its waits come one after another.
type cover struct {
	steps []Step
	until float64
}

// gaps passes on the parts of a range that are not covered. Ranges must come in order.
func (c *cover) gaps(start, end float64, visit func(start, end float64)) {
	for ; len(c.steps) > 0 && c.steps[0].Issue < end; c.steps = c.steps[1:] {
		if step := &c.steps[0]; step.Op.Unit() != pim.TransferUnit {
			visit(max(start, c.until), step.Issue)
			c.until = max(c.until, step.End)
		}
	}
	visit(max(start, c.until), end)
}
