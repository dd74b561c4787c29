package timing

import (
	"stagelight/model/causal"
	"stagelight/model/pim"
)

// A Spent says which instruction a stretch of time went to, and on what.
type Spent struct {
	pim.Ref
	Cause Cause
}

// A Segment is a stretch of time that one instruction accounts for.
type Segment = causal.Segment[Spent]

// A Share is the time that went to one cause, with its longest segment as an example.
type Share = causal.Share[Cause, Spent]

// A Path is the chain of work that sets the latency.
//
// No instruction waits on the path: the time of a wait goes to the work that was
// waited for. If that work was holding a port or a memory, its cause is that
// queue. The time from the end of one step to the issue of the next goes to the
// later one, as [Dispatch].
type Path struct {
	Segments []Segment // they touch, from 0 to the latency
	ByCause  []Share   // largest first, as is ByCore
	ByCore   []causal.Share[int32, Spent]
}

// CriticalPath walks the run back from its last commit. It is empty on a deadlock.
func (r *Run) CriticalPath() Path {
	last, found := r.lastCommit()
	if !found || r.Deadlock != nil {
		return Path{}
	}
	w := walker{run: r}
	segments := causal.CriticalPath(last, r.End, w.before)
	return Path{
		Segments: segments,
		ByCause:  causal.Shares(segments, func(s Spent) Cause { return s.Cause }),
		ByCore:   causal.Shares(segments, func(s Spent) int32 { return s.Core }),
	}
}

func (r *Run) lastCommit() (Spent, bool) {
	for i := range r.Tracks {
		t := &r.Tracks[i]
		for step := len(t.Steps) - 1; step >= 0 && t.Finish == r.End; step-- {
			if t.Steps[step].Commit == r.End {
				return t.working(step), true
			}
		}
	}
	return Spent{}, false
}

func (t *Track) working(step int) Spent { return Spent{t.Ref(step), Work(t.Steps[step].Op)} }

// A walker remembers the step it is at, since most moves stay on one core.
type walker struct {
	run   *Run
	track *Track
	step  int
}

func (w *walker) moveTo(ref pim.Ref) {
	if w.track == nil || w.track.Ref(w.step) != ref {
		w.track = w.run.Track(ref.Core)
		w.step, _ = w.track.Find(ref.PC)
	}
}

// before finds what let an instruction be where it was at a time.
func (w *walker) before(node Spent, at float64) (start float64, prev Spent, more bool) {
	w.moveTo(node.Ref)
	t, step := w.track, &w.track.Steps[w.step]
	if node.Cause != Dispatch {
		waits := t.WaitsOf(w.step)
		for i := len(waits) - 1; i >= 0; i-- {
			// A wait that rounding has left with no length could lead round in a circle.
			if wait := &waits[i]; wait.End <= at && wait.Start < at {
				w.moveTo(wait.By)
				prev = w.track.working(w.step)
				if wait.Cause == Port || wait.Cause == GlobalMemory || wait.Cause == LocalMemory {
					prev.Cause = wait.Cause
				}
				return wait.End, prev, true
			}
		}
		return step.Issue, Spent{node.Ref, Dispatch}, true
	}
	switch {
	case w.step == 0:
		return 0, Spent{}, false
	case step.held == None:
		w.step--
		start = t.Steps[w.step].Issue
	default:
		w.step = int(step.heldBy)
		start = t.Steps[w.step].End
	}
	return start, t.working(w.step), true
}
