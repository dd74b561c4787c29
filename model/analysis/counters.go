package analysis

import (
	"math/bits"

	"stagelight/model/pipeline"
)

// NoStage asks [Counters] for no occupancy, which spares it reading any stages.
const NoStage int32 = -1

// Series holds a value of each counter for each column of a range of cycles.
type Series struct {
	// Column i covers the cycles [Edges[i], Edges[i+1]). Widths differ by one at most.
	Edges     []int64
	IPC       []float64
	InFlight  []float64 // the mean number of ops between fetch and their end
	Occupancy []float64 // the mean number of ops in the chosen stage
}

// Counters divides the cycles [from, to) into columns, but none narrower than a
// cycle, and measures each exactly. The stage is an index into
// [pipeline.Names.Kinds], or [NoStage].
func Counters(trace *pipeline.Trace, stage int32, from, to int64, columns int, progress Progress) (Series, error) {
	return new(Meter).Counters(trace, stage, from, to, columns, progress)
}

// A Meter computes counters again and again, as for every frame. Ops that never
// end touch all later ranges, so it remembers their number instead of reading
// their rows each time. The zero value is ready.
type Meter struct {
	subject meterSubject
	stuck   map[[2]int32]stuckOps // by a bin's first row and size
}

// A meterSubject changes when what a Meter remembers goes out of date.
type meterSubject struct {
	trace          *pipeline.Trace
	stage          int32
	rows, revision int
}

// stuckOps counts the ops that go on to the end of the trace, and those of them in the chosen stage.
type stuckOps struct{ all, inStage int64 }

// Counters is as the function of that name.
func (m *Meter) Counters(trace *pipeline.Trace, stage int32, from, to int64, columns int, progress Progress) (Series, error) {
	if to <= from || columns <= 0 {
		return Series{}, nil
	}
	if subject := (meterSubject{trace, stage, trace.Rows(), trace.Revision()}); subject != m.subject {
		m.subject, m.stuck = subject, map[[2]int32]stuckOps{}
	}
	g := newGrid(from, to, int(min(int64(columns), to-from)))
	retired, inFlight, occupancy := g.newTotal(), g.newTotal(), g.newTotal()

	var spans []rowSpan
	eachLeaf(trace, func(b pipeline.Bin) bool {
		if b.End < from && b.Running {
			stuck := m.stuckIn(b)
			inFlight.add(from, trace.End, stuck.all)
			occupancy.add(from, trace.End, stuck.inStage)
		}
		return b.Start <= to && b.End >= from
	}, func(b pipeline.Bin) { spans = extend(spans, int(b.Row), int(b.Row+b.Rows)) })

	var scanned []pipeline.Op // the rest of the chunk, in a long pass
	add := func(row int) {
		e := trace.Extent(row)
		if e.Start > to || e.End < from { // an op of no length at the time to retires just before it
			return
		}
		if cycle := finishCycle(trace, e.Done); e.Fate == pipeline.Retired {
			retired.add(cycle, cycle+1, 1)
		}
		if e.Fate == pipeline.Unfinished {
			e.Done = e.End
		}
		if inFlight.add(e.Start, e.Done, 1); stage == NoStage {
			return
		}
		var op *pipeline.Op
		if scanned != nil {
			op = &scanned[row-scanned[0].Row]
		} else {
			op = trace.Op(row)
		}
		for i := range op.Stages {
			if s := &op.Stages[i]; s.Kind == stage {
				occupancy.add(s.Start, trace.StageEnd(op, *s), 1)
			}
		}
	}
	const mostCached = 1 << 14 // rows; a frame has fewer, and finds them decoded
	scanner, rows := trace.ScanOps(false), 0
	err := eachChunk(trace, spans, progress, func(first, end int) {
		if rows += end - first; rows > mostCached && stage != NoStage {
			scanned = scanner.From(first)
		}
		for row := first; row < end; row++ {
			add(row)
		}
	})
	if err != nil {
		return Series{}, err
	}
	return Series{g.edges, retired.means(), inFlight.means(), occupancy.means()}, nil
}

func (m *Meter) stuckIn(b pipeline.Bin) stuckOps {
	trace, key := m.subject.trace, [2]int32{b.Row, b.Rows}
	sum, known := m.stuck[key]
	if known || !b.Running {
		return sum
	}
	if !children(trace, b, func(child pipeline.Bin) {
		part := m.stuckIn(child)
		sum = stuckOps{sum.all + part.all, sum.inStage + part.inStage}
	}) {
		sum = m.countStuck(int(b.Row), int(b.Row+b.Rows))
	}
	m.stuck[key] = sum
	return sum
}

func (m *Meter) countStuck(first, end int) (sum stuckOps) {
	trace, stage := m.subject.trace, m.subject.stage
	for row := first; row < end; row++ {
		if !trace.Extent(row).Running {
			continue
		}
		if sum.all++; stage == NoStage {
			continue
		}
		op := trace.Op(row)
		for _, s := range op.Stages {
			if s.Kind == stage && op.Running(s) {
				sum.inStage++
			}
		}
	}
	return sum
}

// A grid divides time into columns.
type grid struct {
	edges []int64
	scale float64 // columns per cycle
}

func newGrid(from, to int64, columns int) *grid {
	g := &grid{make([]int64, columns+1), float64(columns) / float64(to-from)}
	for i := range g.edges {
		high, low := bits.Mul64(uint64(to-from), uint64(i))
		offset, _ := bits.Div64(high, low, uint64(columns))
		g.edges[i] = from + int64(offset)
	}
	return g
}

// column returns the column that holds a cycle of the grid.
func (g *grid) column(cycle int64) int {
	i := min(int(float64(cycle-g.edges[0])*g.scale), len(g.edges)-2)
	for g.edges[i] > cycle {
		i--
	}
	for g.edges[i+1] <= cycle {
		i++
	}
	return i
}

// A total sums intervals over a grid, each in constant time however long it is.
type total struct {
	*grid
	partial []float64 // cycles in the columns where intervals start and end
	steps   []int64   // changes in the number that cover whole columns
}

func (g *grid) newTotal() *total {
	return &total{g, make([]float64, len(g.edges)-1), make([]int64, len(g.edges))}
}

// add counts the cycles [start, end) n times.
func (t *total) add(start, end, n int64) {
	if start, end = max(start, t.edges[0]), min(end, t.edges[len(t.edges)-1]); start >= end {
		return
	}
	first, weight := t.column(start), float64(n)
	if end <= t.edges[first+1] {
		t.partial[first] += weight * float64(end-start)
		return
	}
	last := t.column(end - 1)
	t.partial[first] += weight * float64(t.edges[first+1]-start)
	t.partial[last] += weight * float64(end-t.edges[last])
	t.steps[first+1] += n
	t.steps[last] -= n
}

// means uses the total up.
func (t *total) means() []float64 {
	var covering int64
	for i, cycles := range t.partial {
		covering += t.steps[i]
		t.partial[i] = float64(covering) + cycles/float64(t.edges[i+1]-t.edges[i])
	}
	return t.partial
}
