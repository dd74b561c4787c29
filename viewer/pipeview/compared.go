package pipeview

import (
	"cmp"
	"math"

	"stagelight/model/analysis"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// Compared is a view of a trace A with another, B, over it or beside it. The
// camera is A's. B follows, so that the op at the top of the screen is the same in both.
type Compared struct {
	*View
	b          *View
	comparison *analysis.Comparison
}

// NewCompared returns a view of two traces.
func NewCompared(a, b *pipeline.Trace, comparison *analysis.Comparison, settings *viewer.Settings) *Compared {
	return &Compared{New(a, settings), New(b, settings), comparison}
}

// Bounds implements [viewer.View].
func (v *Compared) Bounds() viewer.Bounds {
	b := v.View.Bounds()
	b.OwnRuler = true
	return b
}

// frames returns the frames in which A and B are drawn.
func (v *Compared) frames(f *viewer.Frame) (a, b *viewer.Frame) {
	a, b = new(*f), new(*f)
	if f.Settings.Compare == viewer.CompareSideBySide {
		middle := math.Floor((f.Plot.X0 + f.Plot.X1) / 2)
		a.Plot.X1, a.Ruler.X1, b.Plot.X0, b.Ruler.X0 = middle-1, middle-1, middle+1, middle+1
	}
	if b.Selection = nil; v.trace.Rows() == 0 || v.b.trace.Rows() == 0 {
		return a, b
	}
	anchor := int(min(max(f.Camera.Y.Origin+1e-6, 0), float64(v.trace.Rows()-1)))
	partner := v.comparison.ToB(anchor)
	b.Camera.X.Origin += v.b.RowStart(partner) - v.RowStart(anchor)
	b.Camera.Y.Origin += float64(partner - anchor)
	if f.Selection != nil && f.Settings.Compare == viewer.CompareSideBySide {
		b.Selection = &panel.Place{Row: v.comparison.ToB(f.Selection.Row), Item: panel.WholeRow}
	}
	return a, b
}

// Draw implements [viewer.View].
func (v *Compared) Draw(f *viewer.Frame) {
	const ghost = 0.2
	a, b := v.frames(f)
	blue, orange, grey := f.Theme.Category(0), f.Theme.Bad.Mix(f.Theme.Warn, 0.4), f.Theme.Neutral.Fade(ghost)
	a.DrawRuler(v.Bounds())
	switch f.Settings.Compare {
	case viewer.CompareSideBySide:
		other := v.b.Bounds()
		other.Unit = ""
		b.DrawRuler(other)
		v.drawMargin(a)
		v.drawPlot(a, scene.Color{})
		v.b.drawSelection(b, b.Plot)
		v.b.drawPlot(b, scene.Color{})
		f.Scene.Layer(scene.Rect{X1: f.Plot.X1, Y1: f.Plot.Y1}).Fill(scene.Rect{X0: a.Plot.X1, Y0: f.Ruler.Y0, X1: b.Plot.X0, Y1: f.Plot.Y1}, f.Theme.Dim)
	case viewer.CompareOnlyA:
		v.drawMargin(a)
		v.b.drawPlot(b, grey)
		v.drawPlot(a, scene.Color{})
	case viewer.CompareOnlyB:
		v.b.drawMargin(b)
		v.drawPlot(a, grey)
		v.b.drawPlot(b, scene.Color{})
	default:
		v.drawMargin(a)
		v.drawPlot(a, blue)
		v.b.drawPlot(b, orange.Fade(min(max(cmp.Or(f.Settings.CompareOpacity, 50), 1), 100)/100))
	}
}

// side returns the trace that a point belongs to.
func (v *Compared) side(f *viewer.Frame, x float64) (*View, *viewer.Frame) {
	a, b := v.frames(f)
	if f.Settings.Compare == viewer.CompareOnlyB || f.Settings.Compare == viewer.CompareSideBySide && x >= b.Plot.X0 {
		return v.b, b
	}
	return v.View, a
}

// Pick implements [viewer.View]. An op of B stands for its partner in A.
func (v *Compared) Pick(f *viewer.Frame, x, y float64) (panel.Place, bool) {
	view, frame := v.side(f, x)
	place, found := view.Pick(frame, x, y)
	if found && view == v.b {
		place = panel.Place{Row: v.comparison.ToA(place.Row), Item: panel.WholeRow}
	}
	return place, found && place.Row != pipeline.NoRow
}

// Tooltip implements [viewer.View].
func (v *Compared) Tooltip(f *viewer.Frame, _ panel.Place, x, y float64) panel.Panel {
	view, frame := v.side(f, x)
	place, _ := view.Pick(frame, x, y)
	tip := view.Tooltip(frame, place, x, y)
	if view == v.b {
		tip.Title = "B: " + tip.Title
	}
	return tip
}

// DrawOverview implements [viewer.View]: how far B lags behind A, along A's time.
func (v *Compared) DrawOverview(f *viewer.Frame, strip scene.Rect) {
	var least, most int64
	for _, p := range v.comparison.Curve {
		least, most = min(least, p.Lag), max(most, p.Lag)
	}
	l, bounds := f.Scene.Layer(strip), v.Bounds()
	x := func(cycle int64) float64 {
		return strip.X0 + strip.Width()*(v.time(cycle)-bounds.Start)/(bounds.End-bounds.Start)
	}
	y := func(lag int64) float64 {
		return strip.Y1 - 1 - (strip.Height()-2)*float64(lag-least)/float64(max(most-least, 1))
	}
	from := strip.X0
	for _, p := range v.comparison.Curve {
		if p.Lag > 0 {
			l.Fill(scene.Rect{X0: from, Y0: y(p.Lag), X1: x(p.Time), Y1: y(0)}, f.Theme.Bad)
		} else if p.Lag < 0 {
			l.Fill(scene.Rect{X0: from, Y0: y(0), X1: x(p.Time), Y1: y(p.Lag)}, f.Theme.Good)
		}
		from = x(p.Time)
	}
	l.Fill(scene.Rect{X0: strip.X0, Y0: y(0), X1: strip.X1, Y1: y(0) + 1}, f.Theme.Dim)
	f.Legend(viewer.LegendEntry{Color: f.Theme.Bad, Text: "B behind A, up to " + panel.Count(most, "cycle")},
		viewer.LegendEntry{Color: f.Theme.Good, Text: "B ahead, up to " + panel.Count(-least, "cycle")})
}
