package pipeview

import (
	"math"
	"slices"

	"stagelight/model/pipeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// reach is how many rows off screen are looked at for the far ends of arrows.
const reach = 1024

func (v *View) drawArrows(f *viewer.Frame) {
	const most = 4000 // more would be a solid block of ink
	l := f.Scene.Layer(f.Plot)
	head := min(max(f.Camera.Y.Scale*0.3, 4), 9)
	first, last := f.VisibleRows(v.trace.Rows())
	for row := first; row < min(last+reach, v.trace.Rows()) && first < last; row++ {
		consumer := v.trace.Op(row)
		for _, dep := range consumer.Deps {
			if dep.Row == pipeline.NoRow || dep.Row >= v.trace.Rows() || row >= last && (dep.Row < first || dep.Row >= last) {
				continue
			}
			leaves := dep.At
			if dep.Row >= first-reach && dep.Row < last+reach {
				leaves = v.produces(v.trace.Op(dep.Row), dep.At)
			}
			width, ink := 1.0, f.Theme.Text.Fade(0.5)
			if s := f.Selection; s != nil && v.inChain(s.Row, row, dep.Row) {
				width, ink = 2, f.Theme.Accent
			} else if s != nil {
				ink = f.Theme.Text.Fade(0.2)
			}
			if len(l.Lines) >= most {
				return
			}
			if v.settings.Arrows == viewer.ArrowsCurved {
				x := func(row int) float64 { return f.X(v.RowStart(min(max(row, first-reach), last+reach))) }
				drawCurve(l, x(dep.Row), f.Y(float64(dep.Row)+0.5), x(row), f.Y(float64(row)+0.5), width, head, ink)
				continue
			}
			// The ends keep clear of the names in the middle of the boxes.
			x0, y0 := f.X(v.time(leaves)+0.85), f.Y(float64(dep.Row)+0.7)
			x1, y1 := f.X(v.time(v.consumes(consumer, dep.At))+0.15), f.Y(float64(row)+0.35)
			if x1 < x0 && x0-x1 < f.Camera.X.Scale { // within one cycle
				x1 = x0
			}
			l.Arrow(x0, y0, x1, y1, width, head, ink)
		}
	}
}

// inChain reports whether an arrow touches the selected row, or is a step of the chain that held it up.
func (v *View) inChain(selected, consumer, producer int) bool {
	critical := v.chainOf(selected).Critical
	step := slices.Index(critical, int32(producer))
	return selected == consumer || selected == producer || step > 0 && int(critical[step-1]) == consumer
}

// drawCurve adds an arrow that bows out to the left of both its ends.
func drawCurve(l *scene.Layer, x0, y0, x1, y1, width, head float64, ink scene.Color) {
	const steps = 10
	bow, x, y := min(x0, x1)-min(12+3*math.Sqrt(math.Abs(y1-y0)), 120), x0, y0
	for i := 1; i < steps; i++ {
		t := float64(i) / steps
		u := 1 - t
		nextX, nextY := u*u*u*x0+3*u*t*bow+t*t*t*x1, y0+(y1-y0)*t*t*(3-2*t)
		l.Line(x, y, nextX, nextY, width, ink)
		x, y = nextX, nextY
	}
	l.Arrow(x, y, x1, y1, width, head, ink)
}

// produces returns the cycle from which an arrow leaves an op.
func (v *View) produces(op *pipeline.Op, logged int64) int64 {
	if s := v.trace.LastExecution(op, true); s != nil {
		return max(s.End-1, s.Start)
	}
	return v.within(op, logged)
}

// consumes returns the cycle at which an arrow reaches an op.
func (v *View) consumes(op *pipeline.Op, logged int64) int64 {
	if s := v.trace.LastExecution(op, false); s != nil {
		return s.Start
	}
	return v.within(op, logged)
}

// within returns the cycle of an op's life that is nearest to the given one.
func (v *View) within(op *pipeline.Op, cycle int64) int64 {
	e := v.trace.Extent(op.Row)
	return max(min(cycle, e.End-1), e.Start)
}
