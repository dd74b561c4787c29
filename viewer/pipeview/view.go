// Package pipeview draws a CPU trace: one row per op, one box per stage.
package pipeview

import (
	"cmp"
	"math"
	"slices"

	"stagelight/model/analysis"
	"stagelight/model/analysis/workbench"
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

// mostSplitLanes bounds the height of a row. Further lanes share the last.
const mostSplitLanes = 8

// A View is a [viewer.View] of a trace.
type View struct {
	trace    *pipeline.Trace
	settings *viewer.Settings
	epoch    int64
	palette  palette
	bands    []pipeline.Bin // see [View.fold]
	bandsKey bandsKey
	overview overview
	counters workbench.Counters
	meter    analysis.Meter

	chain    analysis.Dependencies
	chainKey [3]int
}

// New returns a view of a trace that has its first rows, or never will.
func New(trace *pipeline.Trace, settings *viewer.Settings) *View {
	return &View{trace: trace, settings: settings, epoch: trace.Start, palette: palette{trace: trace}}
}

// Bounds implements [viewer.View].
func (v *View) Bounds() viewer.Bounds {
	t := v.trace
	b := viewer.Bounds{
		Epoch: v.epoch, Start: v.time(t.Start), End: v.time(max(t.End, t.Start+1)), Rows: float64(t.Rows()),
		Unit: "cycle", UnitWidth: cycleWidth, RowHeight: rowHeight, LabelShare: 1, BandHeight: counterHeight * float64(len(v.counterNames())),
	}
	if !v.settings.FixHeight {
		b.RowHeight *= v.strips()
	}
	return b
}

// strips returns the number of lanes that lie one under another in a row.
func (v *View) strips() float64 {
	if !v.settings.SplitLanes {
		return 1
	}
	return float64(min(max(len(v.trace.Lanes), 1), mostSplitLanes))
}

// A detail says what is drawn at a zoom.
type detail struct{ labels, text, arrows, borders, stages bool }

func (v *View) detail(f *viewer.Frame) detail {
	s, height := v.settings, f.Camera.Y.Scale
	// The floors keep a frame's cost bounded whatever the settings.
	from := func(chosen, usual, floor float64) float64 { return max(cmp.Or(chosen, usual), floor) }
	text := from(s.TextFrom, viewer.ReadableRow, 5)
	return detail{
		labels: height >= text, text: height/v.strips() >= text, arrows: height >= from(s.ArrowsFrom, 7, 1) && s.Arrows != viewer.ArrowsOff,
		borders: min(f.Camera.X.Scale, height/v.strips()) >= from(s.BordersFrom, 6, 3), stages: height >= from(s.StagesFrom, 1, 0.25),
	}
}

// chainOf returns the producers and consumers of a row.
func (v *View) chainOf(row int) *analysis.Dependencies {
	if key := [...]int{row + 1, v.trace.Revision(), min(v.trace.Rows(), row+analysis.ChainReach)}; key != v.chainKey {
		v.chain, v.chainKey = analysis.Chain(v.trace, row), key
	}
	return &v.chain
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

// RowsIn returns the rows [first, end) that a figure of a range of time shows.
func (v *View) RowsIn(from, to float64) (first, end int) {
	const mostInFlight = 2048
	if v.trace.Rows() == 0 {
		return 0, 0
	}
	first, end = v.RowAt(from), v.RowAt(to)
	for row, last := first-1, max(first-mostInFlight, 0); row >= last; row-- {
		if e := v.trace.Extent(row); !e.Running && v.time(e.End) > from {
			first = row
		}
	}
	if v.RowStart(end) < to {
		end++
	}
	return first, end
}

// Locate implements [viewer.View].
func (v *View) Locate(place panel.Place) (viewer.Window, bool) {
	if place.Row < 0 || place.Row >= v.trace.Rows() || place.Item < panel.WholeRow || place.Item >= len(v.trace.Op(place.Row).Stages) {
		return viewer.Window{}, false
	}
	e := v.trace.Extent(place.Row)
	if place.Item != panel.WholeRow {
		op := v.trace.Op(place.Row)
		e.Start, e.End = op.Stages[place.Item].Start, v.trace.StageEnd(op, op.Stages[place.Item])
	}
	return viewer.Window{Start: v.time(e.Start), End: v.time(e.End), FirstRow: float64(place.Row), Rows: 1}, true
}

// Draw implements [viewer.View].
func (v *View) Draw(f *viewer.Frame) {
	v.drawCounters(f)
	v.drawMargin(f)
	v.drawPlot(f, scene.Color{})
}

// drawSelection shades the selected row and, more faintly, those of its chain.
func (v *View) drawSelection(f *viewer.Frame, area scene.Rect) {
	if f.Selection == nil {
		return
	}
	l := f.Scene.Layer(area)
	shade := func(row int, c scene.Color) {
		y := f.Y(float64(row))
		l.Fill(scene.Rect{X0: area.X0, Y0: y, X1: area.X1, Y1: y + max(f.Camera.Y.Scale, 2)}, c)
	}
	if v.detail(f).arrows {
		chain := v.chainOf(f.Selection.Row)
		for _, row := range chain.Producers {
			shade(int(row), f.Theme.Background.Mix(f.Theme.Warn, 0.16))
		}
		for _, row := range chain.Consumers {
			shade(int(row), f.Theme.Background.Mix(f.Theme.Category(1), 0.16))
		}
	}
	shade(f.Selection.Row, f.Theme.Selected)
}

// drawMargin adds the selection's shades, and the label pane.
func (v *View) drawMargin(f *viewer.Frame) {
	v.drawSelection(f, scene.Rect{Y0: f.Plot.Y0, X1: f.Plot.X1, Y1: f.Plot.Y1})
	if v.detail(f).labels {
		v.drawLabels(f)
	} else {
		v.drawLongest(f, v.fold(f))
	}
}

// drawPlot adds the ops, in the scheme's colours unless it is given a tint.
func (v *View) drawPlot(f *viewer.Frame, tint scene.Color) {
	v.palette.prepare(f, tint)
	d := v.detail(f)
	if d.stages {
		v.drawStages(f, d)
	} else {
		v.drawBands(f, v.fold(f))
	}
	if d.arrows && tint.A == 0 {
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
	if !v.detail(f).stages {
		place.Row = int(v.sum(f, y-slack, y+slack).LongestRow)
	}
	if x < f.Plot.X0 {
		return place, true
	}
	if v.detail(f).stages {
		if stages := v.stagesAt(f, v.trace.Op(place.Row), x); len(stages) > 0 {
			strip := uint16((f.Row(y) - float64(place.Row)) * v.strips())
			inStrip := slices.IndexFunc(stages, func(i int) bool { return v.trace.Op(place.Row).Stages[i].Lane == strip })
			place.Item = stages[max(inStrip, 0)]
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
