package pipeview

import (
	"strconv"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// markWidth is half the width of the diamond that stands for no time at all.
const markWidth = 4

// stagePainter holds what is the same for all boxes of a frame.
type stagePainter struct {
	*View
	f           *viewer.Frame
	main, above *scene.Layer
	font, small scene.Font
	gap         float64 // between boxes
	pitch       float64 // between split lanes
	lettered    bool

	op     *pipeline.Op
	y0, y1 float64
}

func (v *View) drawStages(f *viewer.Frame, d detail) {
	height := f.Camera.Y.Scale / v.strips()
	p := stagePainter{View: v, f: f, main: f.Scene.Layer(f.Plot), above: f.Scene.Layer(f.Plot), lettered: d.text, pitch: height}
	size := min(max(min(height*0.55, f.Camera.X.Scale*0.6), 8), 18)
	p.font, p.small = p.main.Font(size), p.main.Font(max(size*0.85, 8))
	inset := 0.0
	if d.borders {
		inset = max(height/24, p.main.Pixel()/2)
		p.gap = 1
	}
	from, to, step := v.cycle(f.Time(f.Plot.X0)), v.cycle(f.Time(f.Plot.X1)), int64(1/f.Camera.X.Scale)
	first, last := f.VisibleRows(v.trace.Rows())
	drawStage := p.drawStage
	for row := first; row < last; row++ {
		e := v.trace.Extent(row)
		if e.End < from || e.Start > to {
			p.drawSignpost(f.Y(float64(row))+height/2, e.Start > to)
			continue
		}
		p.op, p.y0, p.y1 = v.trace.Op(row), f.Y(float64(row))+inset, f.Y(float64(row))+height-inset
		p.drawLife(e)
		p.op.Visit(from, to, step, drawStage)
	}
	if s := f.Selection; s != nil && s.Row >= first && s.Row < last {
		w, _ := v.Locate(*s)
		box := scene.Rect{X0: f.X(w.Start) - 1, Y0: f.Y(w.FirstRow) - 1, X1: f.X(w.End) + 1, Y1: f.Y(w.FirstRow+1) + 1}
		if s.Item == panel.WholeRow || w.Start < w.End {
			f.Scene.Layer(f.Plot).Outline(box, 2, f.Theme.Accent)
		}
	}
}

// drawSignpost points to an op that is out of sight, so that its row does not look empty.
func (p *stagePainter) drawSignpost(y float64, later bool) {
	tip, back := p.f.Plot.X0+5, 5.0
	if later {
		tip, back = p.f.Plot.X1-12, -5
	}
	if p.lettered && p.palette.tint.A == 0 {
		p.above.Triangle(tip, y, tip+back, y-3.5, tip+back, y+3.5, p.f.Theme.Neutral)
	}
}

// drawLife adds what belongs to the op as a whole: a thread through the gaps
// between its stages, and the sign of its fate.
func (p *stagePainter) drawLife(e pipeline.Extent) {
	f, y := p.f, (p.y0+p.y1)/2
	x0, x1 := f.X(p.time(e.Start)), f.X(p.time(e.End))
	if len(p.op.Stages) == 0 && e.Start == e.End {
		p.drawMark(scene.Rect{X0: x0, Y0: p.y0, Y1: p.y1}, f.Theme.Neutral)
	} else if p.gap > 0 && p.palette.tint.A == 0 || len(p.op.Stages) == 0 {
		p.main.Fill(scene.Rect{X0: x0, Y0: y - 0.5, X1: x1 - p.gap, Y1: y + 0.5}, f.Theme.Neutral.Mix(f.Theme.Background, 0.4))
	}
	if !p.lettered {
		return
	}
	x1 += markWidth + 2
	switch {
	case e.Fate == pipeline.Flushed:
		p.above.Text(x1, x1+99, y, scene.Left, p.font, f.Theme.Bad, "×")
	case e.Running:
		x := min(x1, f.Plot.X1-12)
		p.above.Triangle(x+8, y, x, y-4, x, y+4, f.Theme.Warn)
	case e.Fate == pipeline.Unfinished:
		p.above.Text(x1, x1+99, y, scene.Left, p.font, f.Theme.Warn, "?")
	}
}

func (p *stagePainter) drawStage(index int) {
	f, s := p.f, p.op.Stages[index]
	paint := p.palette.of(s.Kind, p.op)
	end := p.trace.StageEnd(p.op, s)
	box := scene.Rect{X0: f.X(p.time(s.Start)), Y0: p.y0, X1: f.X(p.time(end)) - p.gap, Y1: p.y1}
	if p.settings.SplitLanes {
		down := p.pitch * min(float64(s.Lane), mostSplitLanes-1)
		box.Y0, box.Y1 = box.Y0+down, box.Y1+down
	}
	switch {
	case end == s.Start:
		p.drawMark(box, paint.head)
	case s.Lane > 0 && !p.settings.SplitLanes:
		// Further lanes are strips along the bottom, so the first shows through.
		const most = 3
		strips := min(len(p.trace.Lanes)-1, most)
		height := box.Height() * (0.12 + 0.12*float64(strips)) / float64(strips)
		box.Y1 -= height * float64(int(s.Lane-1)%most)
		box.Y0 = box.Y1 - height
		p.above.Fill(box, paint.head.Mix(f.Theme.Dim, 0.35))
	case p.lettered && f.Camera.X.Scale >= 2*p.small.Width+2:
		p.drawCells(box, s, end, paint)
	case p.op.Running(s):
		p.main.Fill(box, paint.tail.Mix(f.Theme.Background, 0.4))
	default:
		p.main.Fill(box, paint.head)
		if p.lettered {
			p.main.Text(max(box.X0, f.Plot.X0)+1, box.X1, (box.Y0+box.Y1)/2, scene.Left, p.font, paint.ink, p.trace.StageName(s.Kind))
		}
	}
}

// drawCells adds a stage cycle by cycle: its name, then 1, 2, 3... A long name
// takes the cycles that it needs, and stays in view while the stage does.
func (p *stagePainter) drawCells(box scene.Rect, s pipeline.Stage, end int64, paint *paint) {
	f, name, y := p.f, p.trace.StageName(s.Kind), (box.Y0+box.Y1)/2
	cell := f.Camera.X.Scale
	named := int64((float64(scene.Cells(name))*p.font.Width+1)/cell) + 1
	first := min(max(s.Start, p.cycle(f.Time(f.Plot.X0+min(cell/2, 24)))), max(end-named, s.Start))
	counted := min(first+named, end)

	head, tail := box, box
	head.X1 = min(f.X(p.time(min(s.Start+named, end))), box.X1)
	p.main.Fill(head, paint.head)
	if tail.X0 = head.X1; tail.X0 < tail.X1 {
		if p.op.Running(s) {
			p.main.Fill(tail, paint.tail.Mix(f.Theme.Background, 0.4))
		} else {
			p.main.Fill(tail, paint.tail)
		}
	}
	ink := paint.ink
	if first > s.Start {
		ink = paint.count
	}
	p.main.Text(max(f.X(p.time(first)), f.Plot.X0), min(f.X(p.time(counted))-p.gap, f.Plot.X1), y, scene.Centre, p.font, ink, name)

	last := min(end-1, p.cycle(f.Time(f.Plot.X1)))
	room := float64(len(strconv.FormatInt(last-s.Start, 10)))*p.small.Width + 3
	stride := viewer.RoundStep((1.5*room - p.small.Width) / cell)
	for n := (counted - s.Start + stride - 1) / stride * stride; s.Start+n <= last; n += stride {
		x := f.X(p.time(s.Start+n)) + cell/2
		p.main.Text(x-room/2, x+room/2, y, scene.Centre, p.small, paint.count, strconv.FormatInt(n, 10))
	}
}

// drawMark adds the diamond that stands for something of no length.
func (p *stagePainter) drawMark(box scene.Rect, c scene.Color) {
	x, y := box.X0, (box.Y0+box.Y1)/2
	if p.gap == 0 {
		p.above.Fill(scene.Rect{X0: x - 0.5, Y0: box.Y0, X1: x + 0.5, Y1: box.Y1}, c)
		return
	}
	width, height := min(markWidth, p.f.Camera.X.Scale/3), box.Height()*0.4
	for _, c := range [...]scene.Color{p.f.Theme.Text, c} {
		p.above.Triangle(x, y-height, x-width, y, x+width, y, c)
		p.above.Triangle(x, y+height, x-width, y, x+width, y, c)
		width, height = width*0.68, height*0.68
	}
}
