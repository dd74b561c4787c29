// Package pipeline models a CPU trace: one row per op, each a series of stages.
//
// A [Builder] takes events from a parser and seals rows into chunks of three
// blobs: extents (enough to draw from afar), geometry and text. A [Trace] reads
// them back on demand and keeps only an index, so its size hardly depends on the file's.
//
// Chunks never change. An event for a row that is sealed already goes into a
// patch, which the Trace replays over the chunk with the very methods that the
// Builder uses. Reopening the chunk instead would cost a thousand rows of work
// per late event, and waiting for every op to finish would let one that never
// does hold back the whole file.
//
// A [RunBuilder] serves logs whose ops come whole but out of order, and in ticks.
// The Trace sorts and converts them, so its readers see rows and cycles all the same.
package pipeline

// MaxTime bounds times in both directions, so that differences never overflow.
const MaxTime = 1 << 61

// A Fate is how an op ended.
type Fate uint8

// The fates.
const (
	Unfinished Fate = iota
	Retired
	Flushed
)

func (f Fate) String() string { return [...]string{"unfinished", "retired", "flushed"}[f] }

type stageState uint8

const (
	stageClosed stageState = iota
	stageOpen
	stageCut // ended by its op's finish; an end event may still move that
)

// A StageID identifies a stage name within a lane.
type StageID struct {
	Kind int32  // index into [Names.Kinds]
	Lane uint16 // index into [Names.Lanes]
}

// A Stage covers [Start, End).
type Stage struct {
	Start, End int64
	Kind       int32
	Lane       uint16
	state      stageState
}

// A Dependency is kept by its consumer.
type Dependency struct {
	Row  int   // the producer's, or [NoRow]
	ID   int64 // the producer's
	Type int64
	At   int64 // when it was logged
}

// NoRow stands for an op that the trace does not hold.
const NoRow = -1

// An Op is one row.
type Op struct {
	ID, SimID, RetireID int64
	Born, Done          int64   // Done is valid unless the op is unfinished
	Stages              []Stage // in the order in which they were started
	Deps                []Dependency
	Row                 int
	Line                int64 // of the log, where the op is created
	Thread              int32 // index into [Names.Threads]
	Fate                Fate

	open   []int32   // the stages that an end event can reach, one per lane at most
	draft  *draft    // nil once sealed
	byLane [][]int32 // see [Op.Visit]
}

// Sealed reports whether a pointer that a [Builder] gave out has gone stale.
func (op *Op) Sealed() bool { return op.draft == nil }

// Running reports whether s was still going on when the trace ended.
func (op *Op) Running(s Stage) bool { return s.state == stageOpen && op.Fate == Unfinished }

// Start is a short cut to [Builder.Start] for an op that is not sealed.
func (op *Op) Start(id StageID, t int64) {
	next := int32(len(op.Stages))
	op.Stages = append(op.Stages, Stage{t, t, id.Kind, id.Lane, stageOpen})
	for i, at := range op.open {
		if s := &op.Stages[at]; s.Lane == id.Lane {
			if s.state == stageOpen {
				s.End = max(t, s.Start)
			}
			s.state = stageClosed
			op.open[i] = next
			return
		}
	}
	op.open = append(op.open, next)
}

// End is a short cut to [Builder.End] for an op that is not sealed.
func (op *Op) End(kind int32, t int64) bool {
	for i, at := range op.open {
		if s := &op.Stages[at]; s.Kind == kind {
			s.End, s.state = max(t, s.Start), stageClosed
			last := len(op.open) - 1
			op.open[i] = op.open[last]
			op.open = op.open[:last]
			return true
		}
	}
	return false
}

func (op *Op) finish(fate Fate, retireID, t int64) {
	op.Fate, op.RetireID, op.Done = fate, retireID, max(t, op.Born)
	for _, at := range op.open {
		s := &op.Stages[at]
		s.End, s.state = max(t, s.Start), stageCut
	}
}

// An Extent is what is left of an op when its stages are too small to see.
type Extent struct {
	Start, End int64
	Done       int64 // as [Op.Done], but End if unfinished
	Fate       Fate
	Running    bool // the op goes on to the end of the trace, wherever that is
}

// Extent returns the time that the op and its stages cover. An unfinished op
// whose stages have all ended stops with the last of them.
func (op *Op) Extent() Extent {
	e := Extent{Start: op.Born, End: op.Born, Fate: op.Fate}
	for i := range op.Stages {
		s := &op.Stages[i]
		e.Start, e.End = min(e.Start, s.Start), max(e.End, s.End)
	}
	if op.Fate == Unfinished {
		e.Done, e.Running = e.End, len(op.open) > 0 || len(op.Stages) == 0
	} else {
		e.Done, e.End = op.Done, max(e.End, op.Done)
	}
	return e
}
