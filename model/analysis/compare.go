package analysis

import (
	"cmp"
	"slices"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

const (
	curveColumns = 2048
	// stretchOps is how many matched ops are judged together. Op by op, a stall that
	// merely moves to a neighbour would show as both a regression and a gain.
	stretchOps = 32
)

// A Point is how far B lags behind A at one matched op.
type Point struct {
	Time int64 // when the op retires in A
	Lag  int64 // the cycles that B took to get there, less those that A took
	Row  int32 // in A
}

// A Comparison sets a run B against a run A of the same program.
type Comparison struct {
	Alignment
	// Curve has the least and the greatest lag of each of a few thousand stretches of A's time, in order.
	Curve []Point
	Panel panel.Panel // "Compare"; its places are rows of A
}

// A comparer gathers the differences of two streams as they are aligned.
type comparer struct {
	Alignment
	a, b *stream

	matched     int64
	unmatched   [2]int64
	divergences int32
	firstSplit  [2]int // the rows at which the streams first differ, or [pipeline.NoRow]
	firstLag    Point
	last        Point
	columns     [][2]Point // the least and greatest lag; Row is -1 where there is none

	stretchLag         int64 // at the start of the stretch
	rise, fall         peak  // its largest steps
	regressions, gains ranking
}

// Compare aligns two traces on the instructions that they retire. Of several
// threads it follows the one that comes first in A.
func Compare(a, b *pipeline.Trace, progress Progress) (*Comparison, error) {
	var thread string
	if a.Rows() > 0 {
		thread = a.Threads[a.Op(0).Thread]
	}
	c := &comparer{
		Alignment: Alignment{RowsA: a.Rows(), RowsB: b.Rows()}, a: newStream(a, thread), b: newStream(b, thread),
		columns: slices.Repeat([][2]Point{{{Row: -1}}}, curveColumns),
	}
	for reported := -1; ; {
		if read := c.a.nextRow + c.b.nextRow; read != reported {
			if err := progress.report(read, a.Rows()+b.Rows()); err != nil {
				return nil, err
			}
			reported = read
		}
		opA, opB := c.a.at(0), c.b.at(0)
		switch {
		case opA == nil && opB == nil:
			c.endStretch()
			return &Comparison{c.Alignment, c.curve(), c.panel()}, nil
		case opA != nil && opB != nil && opA.hash == opB.hash:
			c.match(opA, opB)
		default:
			c.diverge()
		}
	}
}

func (c *comparer) diverge() {
	streams := [2]*stream{c.a, c.b}
	c.divergences++
	for side, skip := range rejoin(streams, c.divergences) {
		s := streams[side]
		if c.divergences == 1 {
			c.firstSplit[side] = pipeline.NoRow
			if op := s.at(0); op != nil {
				c.firstSplit[side] = int(op.row)
			}
		}
		s.head += skip
		c.unmatched[side] += int64(skip)
	}
}

func (c *comparer) match(opA, opB *retirement) {
	a := c.a.trace
	p := Point{opA.done, (opB.done - c.b.trace.Start) - (opA.done - a.Start), opA.row}
	c.pair(opA.row, opB.row)
	c.a.head++
	c.b.head++
	if c.firstLag.Lag == 0 {
		c.firstLag = p
	}

	column := &c.columns[min(int(float64(p.Time-a.Start)/float64(a.End-a.Start+1)*curveColumns), curveColumns-1)]
	switch {
	case column[0].Row < 0:
		*column = [2]Point{p, p}
	case p.Lag < column[0].Lag:
		column[0] = p
	case p.Lag > column[1].Lag:
		column[1] = p
	}

	c.rise.offer(p.Lag-c.last.Lag, int(p.Row), panel.WholeRow)
	c.fall.offer(c.last.Lag-p.Lag, int(p.Row), panel.WholeRow)
	c.last = p
	if c.matched++; c.matched%stretchOps == 0 {
		c.endStretch()
	}
}

func (c *comparer) endStretch() {
	change, list, step := c.last.Lag-c.stretchLag, &c.regressions, c.rise
	if change < 0 {
		change, list, step = -change, &c.gains, c.fall
	}
	if change > 0 && list.admits(change) {
		list.insert(notable{cycles: change, place: step.place})
	}
	c.stretchLag, c.rise, c.fall = c.last.Lag, peak{}, peak{}
}

func (c *comparer) curve() (points []Point) {
	for _, column := range c.columns {
		if column[0].Row >= 0 {
			points = append(points, column[:]...)
		}
	}
	if c.matched > 0 {
		points = append(points, c.last)
	}
	slices.SortFunc(points, func(p, q Point) int { return cmp.Or(cmp.Compare(p.Time, q.Time), cmp.Compare(p.Row, q.Row)) })
	return slices.Compact(points)
}
