// Package pipeview draws a CPU trace: one row per op, one box per stage.
package pipeview

import (
	"math"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// The size of a cycle at 100%.
const (
	cycleWidth = 32
	rowHeight  = 24
)

// Row heights in pixels below which details are left out.
const (
	arrowRow = 7
	stageRow = 1
)

// A View is a [viewer.View] of a trace.
type View struct {
	trace    *pipeline.Trace
	epoch    int64
	palette  palette
	bands    []pipeline.Bin // see [View.fold]
	overview overview
}

// New returns a view of a trace that has its first rows, or never will.
func New(trace *pipeline.Trace) *View { return &View{trace: trace, epoch: trace.Start} }

// Bounds implements [viewer.View].
func (v *View) Bounds() viewer.Bounds {
	t := v.trace
	return viewer.Bounds{
		Epoch: v.epoch, Start: v.time(t.Start), End: v.time(max(t.End, t.Start+1)), Rows: float64(t.Rows()),
		Unit: "cycle", UnitWidth: cycleWidth, RowHeight: rowHeight, LabelShare: 1,
	}
}

// time converts a cycle for the camera.
func (v *View) time(cycle int64) float64 { return float64(cycle - v.epoch) }

// cycle returns the cycle in which a camera's time lies.
func (v *View) cycle(time float64) int64 {
	return v.epoch + int64(math.Floor(min(max(time, -2*pipeline.MaxTime), 2*pipeline.MaxTime)))
}

// RowStart implements [viewer.Diagonal].
func (v *View) RowStart(row int) float64 { return v.time(v.trace.Extent(row).Start) }

// RowAt implements [viewer.Diagonal].
func (v *View) RowAt(time float64) int { return v.trace.RowAt(v.cycle(time)) }

// Locate implements [viewer.View].
func (v *View) Locate(place panel.Place) (viewer.Window, bool) {
	e := v.trace.Extent(place.Row)
	if place.Item != panel.WholeRow {
		op := v.trace.Op(place.Row)
		e.Start, e.End = op.Stages[place.Item].Start, v.trace.StageEnd(op, op.Stages[place.Item])
	}
	return viewer.Window{Start: v.time(e.Start), End: v.time(e.End), FirstRow: float64(place.Row), Rows: 1}, true
}

// Draw implements [viewer.View].
func (v *View) Draw(f *viewer.Frame) {
	height := f.Camera.Y.Scale
	if f.Selection != nil {
		y := f.Y(float64(f.Selection.Row))
		all := scene.Rect{Y0: f.Plot.Y0, X1: f.Plot.X1, Y1: f.Plot.Y1}
		f.Scene.Layer(all).Fill(scene.Rect{Y0: y, X1: all.X1, Y1: y + max(height, 2)}, f.Theme.Selected)
	}
	if height >= viewer.ReadableRow {
		v.drawLabels(f)
	} else {
		v.drawLongest(f, v.fold(f))
	}
	if height >= stageRow {
		v.drawStages(f)
	} else {
		v.drawBands(f, v.bands)
	}
	if height >= arrowRow {
		v.drawArrows(f)
	}
}

// Pick implements [viewer.View].
func (v *View) Pick(f *viewer.Frame, x, y float64) (panel.Place, bool) {
	const slack = 3 // pixels by which the pointer may miss
	place := panel.Place{Row: int(math.Floor(min(max(f.Row(y), -1), pipeline.MaxRows))), Item: panel.WholeRow}
	if place.Row < 0 || place.Row >= v.trace.Rows() {
		return place, false
	}
	if f.Camera.Y.Scale < stageRow {
		place.Row = int(v.sum(f, y-slack, y+slack).LongestRow)
	}
	if x < f.Plot.X0 {
		return place, true
	}
	if f.Camera.Y.Scale >= stageRow {
		if stages := v.stagesAt(f, v.trace.Op(place.Row), x); len(stages) > 0 {
			place.Item = stages[0]
			return place, true
		}
		e := v.trace.Extent(place.Row)
		return place, x >= f.X(v.time(e.Start))-slack && x <= f.X(v.time(e.End))+slack
	}
	near := v.sum(f, y-slack, y+slack)
	return place, x >= f.X(v.time(near.Start))-slack && (near.Running || x <= f.X(v.time(near.End))+slack)
}

// stagesAt returns the stages of an op at a position: those without length, which
// are drawn on top, and then the others.
func (v *View) stagesAt(f *viewer.Frame, op *pipeline.Op, x float64) []int {
	var marks, boxes []int
	op.Visit(v.cycle(f.Time(x-markWidth)), v.cycle(f.Time(x+markWidth)), 0, func(i int) {
		s := op.Stages[i]
		x0, x1 := f.X(v.time(s.Start)), f.X(v.time(v.trace.StageEnd(op, s)))
		if x0 == x1 && math.Abs(x-x0) <= markWidth {
			marks = append(marks, i)
		} else if x >= x0 && x < x1 {
			boxes = append(boxes, i)
		}
	})
	return append(marks, boxes...)
}
