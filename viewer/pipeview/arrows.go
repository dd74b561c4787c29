package pipeview

import (
	"stagelight/model/pipeline"
	"stagelight/viewer"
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
			if s := f.Selection; s != nil && (s.Row == row || s.Row == dep.Row) {
				width, ink = 2, f.Theme.Accent
			}
			// The ends keep clear of the names in the middle of the boxes.
			x0, y0 := f.X(v.time(leaves)+0.85), f.Y(float64(dep.Row)+0.7)
			x1, y1 := f.X(v.time(v.consumes(consumer, dep.At))+0.15), f.Y(float64(row)+0.35)
			if l.Arrow(x0, y0, x1, y1, width, head, ink); len(l.Lines) >= most {
				return
			}
		}
	}
}

// lastExecution returns an op's last stage with an X in its name, or nil.
func (v *View) lastExecution(op *pipeline.Op, closed bool) *pipeline.Stage {
	for i := len(op.Stages) - 1; i >= max(len(op.Stages)-reach, 0); i-- {
		if s := &op.Stages[i]; v.trace.Kinds[s.Kind].Executes() && (!closed || !op.Running(*s)) {
			return s
		}
	}
	return nil
}

// produces returns the cycle from which an arrow leaves an op.
func (v *View) produces(op *pipeline.Op, logged int64) int64 {
	if s := v.lastExecution(op, true); s != nil {
		return max(s.End-1, s.Start)
	}
	return v.within(op, logged)
}

// consumes returns the cycle at which an arrow reaches an op.
func (v *View) consumes(op *pipeline.Op, logged int64) int64 {
	if s := v.lastExecution(op, false); s != nil {
		return s.Start
	}
	return v.within(op, logged)
}

// within returns the cycle of an op's life that is nearest to the given one.
func (v *View) within(op *pipeline.Op, cycle int64) int64 {
	e := v.trace.Extent(op.Row)
	return max(min(cycle, e.End-1), e.Start)
}
