package timing

import (
	"cmp"
	"math/bits"
	"slices"

	"stagelight/model/pim"
	"stagelight/model/pim/internal/queue"
)

// Options choose between the sensible reading of a program and pimsim-nn's.
type Options struct {
	// ZeroWidths makes elements 0 bits wide until a core's first setbw, as
	// pimsim-nn does. By default they have the widths of the program's first setbw.
	ZeroWidths bool
}

// Simulate times a program. It refuses nothing: what is wrong with the program
// is in the findings and the deadlock of the result. It does not change program,
// whose sizes must not be negative.
func Simulate(program *pim.Program, arch pim.Arch, options Options) *Run {
	run := &Run{Program: program, Arch: arch, Tracks: make([]Track, len(program.Cores))}
	s := &simulator{
		run:      run,
		costs:    newCosts(&run.Arch),
		findings: findings{run: run},
		slots:    int32(arch.ROBSize),
		cores:    make([]core, len(program.Cores)),
		counters: map[counterID]*counter{},
		groups:   map[groupID]int32{},
	}
	s.start(survey(run, &s.findings, options))
	for {
		for len(s.woken) > 0 {
			c := &s.cores[s.woken[len(s.woken)-1]]
			s.woken = s.woken[:len(s.woken)-1]
			s.dispatch(c)
		}
		if len(s.events) == 0 {
			break
		}
		s.handle(s.events.Pop())
	}
	s.finish()
	return run
}

type simulator struct {
	costs
	findings
	run      *Run
	slots    int32 // of each ROB
	cores    []core
	events   queue.Queue
	woken    []int32 // cores that may be able to issue again
	global   resource
	counters map[counterID]*counter
	groups   map[groupID]int32 // the last step to use each array group
}

type groupID struct{ core, group int32 }

// noStep is the index of a step that does not exist.
const noStep = -1

// A core is the state of one core. Its Track is written as it goes.
type core struct {
	*Track
	index     int32
	pc        int32 // the next instruction to look at
	registers [pim.NumRegisters]int32
	widths    widths

	jobs   []job // the steps in flight, by the low bits of their index
	oldest int32 // no step before this one can hold up an issue
	// freed counts the steps whose ROB slots have been reused, and lastFreed is the last of them to commit.
	freed, lastFreed int32
	unitAfter        [pim.NumUnits]int32 // the step that must end before each unit takes another
	matrixCommit     float64
	holding          int32 // the mvmul that waits for its array group
	parked           int32 // the send, recv or wait that waits for another core
	receiving        int32 // the step of its peer that the current send has met

	local, port resource
	// A network is a map, and too slow to ask for each message. Times are ns per flit.
	toMemory, toPeer float64
	peer             int32
}

func (c *core) job(step int32) *job { return &c.jobs[int(step)&(len(c.jobs)-1)] }

func (c *core) instr(step int32) *pim.Instr { return &c.Core.Code[c.Steps[step].PC] }

// ended reports whether the times of a step are known. Nothing commits at 0.
func (c *core) ended(step int32) bool { return c.Steps[step].Commit != 0 }

// start readies the cores, given the number of steps of each and their initial widths.
func (s *simulator) start(steps []int, inBits, outBits int32) {
	for i := range s.cores {
		s.run.Tracks[i] = Track{
			Core:    &s.run.Program.Cores[i],
			Steps:   make([]Step, 0, steps[i]),
			period:  s.period / psPerNS,
			overlap: s.slots > 1,
		}
		inFlight := max(min(int(s.slots), steps[i]), 1)
		s.cores[i] = core{
			Track:     &s.run.Tracks[i],
			index:     int32(i),
			widths:    s.widths(inBits, outBits),
			jobs:      make([]job, 1<<bits.Len(uint(inFlight-1))),
			unitAfter: [pim.NumUnits]int32{noStep, noStep, noStep, noStep, noStep},
			holding:   noStep,
			parked:    noStep,
			toMemory:  s.arch.MemoryLinkTime(s.run.Program.Cores[i].ID),
			toPeer:    s.arch.LinkTime(s.run.Program.Cores[i].ID, 0),
		}
		s.woken = append(s.woken, int32(len(s.cores)-1-i))
	}
}

// An event's ID holds a core, one of its steps, and this bit if the event is the
// arrival of that step's sync. Equal times are thus taken in order of core.
const arrivalBit = 1

func (s *simulator) post(time float64, c *core, step int32, flags uint64) {
	s.events.Push(queue.Item{Time: time, ID: uint64(c.index)<<32 | uint64(step)<<1 | flags})
}

func (s *simulator) handle(event queue.Item) {
	c, step := &s.cores[event.ID>>32], int32(uint32(event.ID)>>1)
	if event.ID&arrivalBit != 0 {
		s.signal(c, step, event.Time)
		return
	}
	c.job(step).due = true
	s.resume(c, step)
}

// finish closes what is still blocked and turns the times into ns.
func (s *simulator) finish() {
	run := s.run
	for i := range s.cores {
		c := &s.cores[i]
		run.End = max(run.End, c.Finish)
		if c.parked != noStep {
			run.End = max(run.End, c.job(c.parked).time+s.period)
		}
	}
	run.Deadlock = s.deadlock()
	for i := range s.cores {
		c := &s.cores[i]
		if c.parked != noStep {
			step, cause := &c.Steps[c.parked], Peer
			if step.Op == pim.Wait {
				cause = Counter
			}
			step.Blocked, step.End, step.Commit = true, run.End, run.End
			c.wait(c.parked, run.End, cause, pim.NoRef)
		}
		c.seal()
	}
	run.End /= psPerNS
	slices.SortStableFunc(run.Findings, func(a, b Finding) int { return compareRefs(a.At, b.At) })
}

func compareRefs(a, b pim.Ref) int {
	return cmp.Or(cmp.Compare(a.Core, b.Core), cmp.Compare(a.PC, b.PC))
}

// seal ties the waits to their steps and turns the times into ns.
func (t *Track) seal() {
	if t.overlap {
		slices.SortFunc(t.Waits, func(a, b Wait) int {
			return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Start, b.Start))
		})
	}
	next := 0
	for i := range t.Steps {
		step := &t.Steps[i]
		step.Issue, step.End, step.Commit = step.Issue/psPerNS, step.End/psPerNS, step.Commit/psPerNS
		step.firstWait = int32(next)
		for ; next < len(t.Waits) && t.Waits[next].Step == int32(i); next++ {
			t.Waits[next].Start /= psPerNS
			t.Waits[next].End /= psPerNS
		}
	}
	t.Finish /= psPerNS
}
