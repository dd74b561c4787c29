package analysis

// Every cycle in which a thread retires less than it could is blamed on the next
// op that it retires. Blaming the stage which that op is in at the time would be
// wrong: an op that was fetched late still has the whole pipeline to cross, and
// the back end would pay for it. So the op's stages are read backwards, and each
// takes the blame only for the time beyond its usual length. What is left, the op
// lost before it was fetched.

import (
	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

// longestRedirect is how many cycles after a flush a core may take to fetch again.
const longestRedirect = 8

// A category is a part of the top-down breakdown.
type category int

const (
	retiring category = iota
	squashed
	frontEnd
	backEnd
	categories
)

// A loss is the retirement slots lost for one reason: all those of some cycles,
// less the ones that were used. The number of slots in a cycle is known only at the end.
type loss struct {
	cycles, used int64
	worst        peak
}

// A thread is the state of one in-order stream of ops.
type thread struct {
	started  bool
	cycle    int64 // of its latest retirement
	together int64 // ops retired in that cycle
	born     int64 // of the latest op retired

	before   *site // of the latest op that was not flushed
	row      int   // that op's
	flushing bool  // ops have been flushed since
	flushRow int   // the first of them
	flushLen int64
	flushEnd int64 // the cycle in which the last of them went
}

// A ledger accounts for the cycles [from, to), taking ops in the order of their rows.
type ledger struct {
	trace    *pipeline.Trace
	scanner  *pipeline.OpScanner
	shape    shape
	from, to int64
	sites    *siteTable
	threads  []thread
	nextRow  int
	lastDone int64
	credited []int32 // by kind: the last row, plus one, that was allowed its usual length

	ops       [3]int64 // by fate
	firstOp   [3]peak
	flushes   int64
	longest   peak   // of the flushes
	inOrder   int64  // ops retired
	losses    []loss // indexed by reason-refilling
	lastCycle peak   // of any retirement
	gaps      ranking
}

// wholeLedger returns a ledger for all the cycles of a trace.
func wholeLedger(trace *pipeline.Trace, roles map[int32]Role) *ledger {
	return &ledger{
		trace: trace, scanner: trace.ScanOps(false), shape: guessShape(trace, roles), sites: newSiteTable(trace),
		from: trace.Start, to: max(trace.End, trace.Start+1), lastDone: trace.Start,
		threads: make([]thread, len(trace.Threads)), credited: make([]int32, len(trace.Kinds)),
		losses: make([]loss, len(trace.Kinds)-int(refilling)),
	}
}

func (l *ledger) covers(cycle int64) bool { return cycle >= l.from && cycle < l.to }

// add takes the next op.
func (l *ledger) add(op *pipeline.Op) {
	if op.Row != l.nextRow {
		clear(l.threads) // what went on in the rows skipped is not known
	}
	l.nextRow, l.lastDone = op.Row+1, max(l.lastDone, op.Done)
	s, t, cycle := l.sites.of(op), &l.threads[op.Thread], finishCycle(l.trace, op.Done)
	if op.Fate == pipeline.Unfinished {
		cycle = max(min(op.Born, l.trace.End-1), l.trace.Start)
	}
	counted := l.covers(cycle)
	if counted {
		l.ops[op.Fate]++
		s.ops[op.Fate]++
		l.firstOp[op.Fate].offer(0, op.Row, panel.WholeRow)
		s.first.offer(0, op.Row, panel.WholeRow)
	}
	switch op.Fate {
	case pipeline.Flushed:
		l.flush(op, t, cycle)
	case pipeline.Retired:
		if counted {
			s.latency += float64(op.Done - op.Born)
			s.slowest.offer(op.Done-op.Born, op.Row, panel.WholeRow)
			l.lastCycle.offer(cycle, op.Row, panel.WholeRow)
		}
		l.retire(op, s, t, cycle)
		fallthrough
	case pipeline.Unfinished:
		t.before, t.row, t.flushing = s, op.Row, false
	}
}

func (l *ledger) flush(op *pipeline.Op, t *thread, cycle int64) {
	starts := !t.flushing
	if starts {
		t.flushing, t.flushRow, t.flushLen, t.flushEnd = true, op.Row, 0, cycle
	}
	if t.flushEnd = max(t.flushEnd, cycle); !l.covers(cycle) {
		return
	}
	t.flushLen++
	l.longest.offer(t.flushLen, t.flushRow, panel.WholeRow)
	if starts {
		l.flushes++
	}
	if cause := t.before; cause != nil {
		cause.flushedOps++
		cause.first.offer(0, t.row, panel.WholeRow)
		if starts {
			cause.flushes, cause.lastFlush = cause.flushes+1, t.row
		}
	}
}

func (l *ledger) retire(op *pipeline.Op, s *site, t *thread, cycle int64) {
	if !t.started || op.Born < t.born && cycle < t.cycle { // the latter: the clock was set back
		t.started, t.cycle, t.together = true, min(op.Born, cycle), 0
	}
	if t.born = op.Born; cycle < t.cycle {
		return
	}
	if cycle > t.cycle {
		if cycle > l.from && t.cycle < l.to {
			l.blame(op, s, t, cycle)
		}
		t.cycle, t.together = cycle, 0
	}
	if t.together++; l.covers(cycle) {
		l.inOrder++
		l.shape.width = max(l.shape.width, int(t.together))
	}
}

// blame shares out the cycles from a thread's previous retirement up to op's.
func (l *ledger) blame(op *pipeline.Op, s *site, t *thread, cycle int64) {
	var chief cost
	chiefItem, idle, start := panel.WholeRow, int64(0), cycle
	lose := func(why reason, cycles int64, stage int) {
		from, to := max(cycle-cycles, l.from), min(cycle, l.to)
		if cycle -= cycles; from >= to {
			return
		}
		lost, culprit, row, item := &l.losses[why-refilling], s, op.Row, stage
		if why == refilling && t.before != nil {
			culprit, row, item = t.before, t.row, panel.WholeRow
		}
		lost.cycles += to - from
		lost.worst.offer(to-from, row, item)
		if from == t.cycle && t.together > 0 {
			lost.used += t.together
			from++
		}
		// That a thread's first op must fill the pipeline is no fault of its instruction.
		if empty := to - from; empty > 0 && (why != fetchedLate || t.together > 0) {
			culprit.charge(why, empty, row, item)
			start = from
			if idle += empty; empty > chief.cycles {
				chief, chiefItem = cost{why, empty}, stage
			}
		}
	}

	end, stamp := op.Done, int32(op.Row)+1
	for i := len(op.Stages) - 1; i >= 0 && cycle > t.cycle; i-- {
		stage := &op.Stages[i]
		if l.shape.roles[stage.Kind] == Ignored || stage.Start >= end {
			continue
		}
		extra := end - stage.Start
		if end = stage.Start; l.credited[stage.Kind] != stamp {
			l.credited[stage.Kind] = stamp
			extra -= l.shape.usual[stage.Kind]
		}
		switch extra = min(extra, cycle-t.cycle); {
		case extra <= 0:
		case t.flushing && l.shape.marks[stage.Kind] == renames: // rename waits for its map to be restored
			lose(refilling, extra, i)
		default:
			lose(reason(stage.Kind), extra, i)
		}
	}
	late := cycle - t.cycle
	if t.flushing { // long after the flush, what keeps an op from being fetched is a cache miss
		late = min(max(op.Born-max(t.flushEnd, t.cycle)-longestRedirect, 0), late)
	}
	lose(fetchedLate, late, panel.WholeRow)
	lose(refilling, cycle-t.cycle, panel.WholeRow)
	if idle > 0 && l.gaps.admits(idle) {
		l.gaps.insert(notable{idle, start, panel.Place{Row: op.Row, Item: chiefItem}, op.ID, chief.reason, string(l.sites.label)})
	}
}

func (l *ledger) categoryOf(why reason) category {
	switch {
	case why == refilling:
		return squashed
	case why == fetchedLate || l.shape.roles[why] == FrontEnd:
		return frontEnd
	}
	return backEnd
}

func (l *ledger) slotsLost(why reason) float64 {
	lost := &l.losses[why-refilling]
	return float64(lost.cycles)*float64(l.shape.width) - float64(lost.used)
}
