// Package timing models how long a PIM program takes on an architecture, and
// why. It follows the rules of the simulator pimsim-nn, with no fitted constants.
//
// Every time in those rules is the latest of some earlier times, so the model
// needs no clock: it works each core forward for as long as the times it needs
// are known. Only what is shared goes through a queue in time order: global
// memory, the counters, and local memory once instructions overlap. Whichever
// time won is recorded, which gives the stalls and the critical path.
//
// All exported times are in ns.
package timing

import (
	"sort"

	"stagelight/model"
	"stagelight/model/pim"
)

// A Cause is what time was spent on, or what it was lost to.
type Cause uint8

// The causes.
const (
	None Cause = iota

	// Work.
	MatrixWork
	VectorWork
	LocalWork   // lldi, lmv
	GlobalWork  // ld, st
	NetworkWork // send, recv, sync, wait
	Dispatch    // scalar instructions and pipeline cycles

	// Waits between the issue of an instruction and its end.
	Peer
	Port
	GlobalMemory
	Counter
	LocalMemory
	ArrayGroup

	// Holds before its issue, while earlier instructions are in flight.
	ROB
	Hazard
	BusyUnit

	NumCauses
)

func (c Cause) String() string {
	return [NumCauses]string{
		"none", "matrix work", "vector work", "local copy or fill", "global load or store", "network transfer",
		"scalars and pipeline", "peer", "own port", "global memory queue", "counter", "local memory queue",
		"busy array group", "full ROB", "data hazard", "busy unit",
	}[c]
}

// Work returns the kind of work that op does.
func Work(op pim.Op) Cause {
	switch unit := op.Unit(); {
	case unit == pim.MatrixUnit:
		return MatrixWork
	case unit == pim.VectorUnit:
		return VectorWork
	case unit != pim.TransferUnit:
		return Dispatch
	case op == pim.Ld || op == pim.St:
		return GlobalWork
	case op == pim.Lldi || op == pim.Lmv:
		return LocalWork
	}
	return NetworkWork
}

// A Step is the execution of an instruction that is not scalar. From Issue to
// End it works, except during its [Track.WaitsOf].
type Step struct {
	Issue, End, Commit float64
	// Peer is the other end of a send or recv, the wait that used up a sync, or
	// the last sync that a wait needed. It is [pim.NoRef] where there is none.
	Peer pim.Ref
	PC   int32
	Op   pim.Op
	// Blocked is set if it never ends. Its End and Commit are then [Run.End].
	Blocked bool

	held      Cause // what set the time of issue, if not the issue before
	heldBy    int32 // the step behind that cause
	firstWait int32
}

// A Wait is a time in which an instruction could not go on.
type Wait struct {
	Start, End float64
	// By is the instruction that ended the wait; [pim.NoRef] if none ever does.
	By    pim.Ref
	Step  int32 // index in [Track.Steps]
	Cause Cause
}

// A Track is what one core did.
type Track struct {
	Core *pim.Core
	// Steps is in program order, which is also the order of issue. With a ROB
	// of one slot they do not overlap. It stops short if the core is blocked.
	Steps []Step
	Waits []Wait // by step, then by time
	// Finish is the last commit of the steps that end.
	Finish float64

	period  float64
	overlap bool
}

// WaitsOf returns the waits of step i, in time order.
func (t *Track) WaitsOf(i int) []Wait {
	if i+1 == len(t.Steps) {
		return t.Waits[t.Steps[i].firstWait:]
	}
	return t.Waits[t.Steps[i].firstWait:t.Steps[i+1].firstWait]
}

// Hold returns the time by which the issue of step i was put off. There is none
// with a ROB of one slot, where following the previous instruction is no delay.
func (t *Track) Hold(i int) (Wait, bool) {
	step := &t.Steps[i]
	if step.held == None || !t.overlap {
		return Wait{}, false
	}
	previous := &t.Steps[i-1]
	ready := previous.Issue + float64(step.PC-previous.PC)*t.period
	return Wait{ready, step.Issue, t.Ref(int(step.heldBy)), int32(i), step.held}, true
}

// Ref names the instruction of step i.
func (t *Track) Ref(i int) pim.Ref { return pim.Ref{Core: t.Core.ID, PC: t.Steps[i].PC} }

// Find returns the index of the first step at or after pc, which may be
// len(Steps), and whether that step is at pc.
func (t *Track) Find(pc int32) (int, bool) {
	i := sort.Search(len(t.Steps), func(i int) bool { return t.Steps[i].PC >= pc })
	return i, i < len(t.Steps) && t.Steps[i].PC == pc
}

// A Run is a program timed on an architecture.
type Run struct {
	Program *pim.Program
	Arch    pim.Arch
	Tracks  []Track // one for each of Program.Cores
	// End is the latency, or on a deadlock the time by which all has stopped.
	End      float64
	Deadlock *Deadlock // nil if every core finishes
	// Traffic has an entry for each pair of cores that the program connects, by sender, then receiver.
	Traffic []Traffic

	// Findings lists up to [MaxFindings] of each kind, by core and instruction.
	Findings     []Finding
	FindingCount int // listed or not
	// Notices state what was assumed, and so how the times are to be read.
	Notices []string
}

// Track returns the track of a core by its id, or nil.
func (r *Run) Track(id int32) *Track {
	if i := r.Program.Index(id); i >= 0 {
		return &r.Tracks[i]
	}
	return nil
}

// Report adds the findings and notices to a document's report.
func (r *Run) Report(report *model.Report) {
	for _, f := range r.Findings {
		report.Warn(r.Track(f.At.Core).Core.File, 0, "%v: %s", f.At, f.Text)
	}
	report.Count += r.FindingCount - len(r.Findings)
	report.Notices = append(report.Notices, r.Notices...)
}

// A Summary is the value behind `stats --json`.
type Summary struct {
	model.Head
	Cores        int `json:"cores"` // with code
	Instructions int `json:"instructions"`
	// Transfers counts the send instructions of the program, reached or not.
	Transfers     int      `json:"transfers"`
	TransferBytes int64    `json:"transfer_bytes"`
	Latency       *float64 `json:"latency_ns"` // nil on a deadlock
	// Deadlock lists the blocked instructions that cause it, by core.
	Deadlock *[]pim.Ref `json:"deadlock"`
}

// Summary sums up the run.
func (r *Run) Summary(head model.Head) Summary {
	s := Summary{Head: head, Cores: len(r.Program.Used()), Instructions: r.Program.Instructions()}
	for _, t := range r.Traffic {
		if t.First.Core == t.From {
			s.Transfers += t.Transfers
			s.TransferBytes += t.Bytes
		}
	}
	if r.Deadlock != nil {
		s.Deadlock = new(r.Deadlock.Causes())
	} else {
		s.Latency = new(r.End)
	}
	return s
}
