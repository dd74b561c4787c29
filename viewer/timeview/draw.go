package timeview

import (
	"math"

	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// shades is the number of steps from no work to all work in the colour of merged spans.
const shades = 6

func (v *View) color(t *theme.Theme, class int) scene.Color {
	switch v.t.Classes[class].Look {
	case timeline.Waiting:
		return t.Neutral.Mix(t.Background, 0.55)
	case timeline.Alarming:
		return t.Bad
	default:
		return t.Category(class)
	}
}

// A paint is how one class of span looks.
type paint struct {
	look   timeline.Look
	shades [shades + 1]scene.Color
}

// painter holds what is the same for all rows of a frame.
type painter struct {
	*View
	f               *viewer.Frame
	plot            *scene.Layer
	font            scene.Font
	paints          []paint // by class
	from, to, grain float64
}

// Draw implements [viewer.View].
func (v *View) Draw(f *viewer.Frame) {
	back := f.Scene.Layer(scene.Rect{Y0: f.Plot.Y0, X1: f.Plot.X1, Y1: f.Plot.Y1})
	p := painter{View: v, f: f, plot: f.Scene.Layer(f.Plot), from: f.Time(f.Plot.X0), to: f.Time(f.Plot.X1), grain: grainPixels / f.Camera.X.Scale}
	labels := f.Scene.Layer(f.Labels)
	p.font = labels.Font(min(f.Camera.Y.Scale*0.7, viewer.SmallText))
	for class, c := range v.t.Classes {
		paint := paint{look: c.Look}
		for i := range paint.shades {
			paint.shades[i] = f.Theme.Neutral.Mix(f.Theme.Background, 0.7).Mix(v.color(f.Theme, class), 0.3+0.7*float64(i)/shades)
		}
		p.paints = append(p.paints, paint)
	}
	first, last := f.VisibleRows(len(v.rows))
	for i := first; i < last; i++ {
		r, area := v.rows[i], scene.Rect{Y0: f.Y(float64(i)), X1: f.Plot.X1, Y1: f.Y(float64(i + 1))}
		y, name, ink, indent := (area.Y0+area.Y1)/2, v.t.Groups[r.group].Name, f.Theme.Text, 22.0
		if r.track == nil {
			back.Fill(area, f.Theme.Grid)
			p.drawHeading(labels, r.group, area)
		} else {
			if s := f.Selection; s != nil && s.Row == int(r.track.Key) {
				back.Fill(area, f.Theme.Selected)
			}
			p.drawLane(r, area)
			name, ink, indent = r.track.Name, f.Theme.Dim, 30
		}
		if r.lane == 0 && f.Camera.Y.Scale >= viewer.ReadableRow {
			labels.Text(indent, f.Labels.X1-4, y, scene.Left, p.font, ink, name)
		}
	}
	v.drawLegend(f, v.drawFlows(f))
}

// drawHeading adds a group's triangle, and the counter of its work.
func (p *painter) drawHeading(labels *scene.Layer, group int, area scene.Rect) {
	f, g, y := p.f, &p.t.Groups[group], (area.Y0+area.Y1)/2
	if p.collapsed[group] {
		labels.Triangle(15, y, 10, y-3.5, 10, y+3.5, f.Theme.Dim)
	} else {
		labels.Triangle(12, y+2.5, 8.5, y-2.5, 15.5, y-2.5, f.Theme.Dim)
	}
	for steps := range p.t.Spans(g.Busy, p.from, p.to, p.grain) {
		for _, s := range steps {
			if s.Value > 0 {
				height := (area.Height() - 2) * min(float64(s.Value)/float64(len(g.Tracks)), 1)
				p.plot.Fill(scene.Rect{X0: f.X(s.Start), Y0: area.Y1 - max(height, 1), X1: f.X(s.End), Y1: area.Y1}, f.Theme.Good.Mix(f.Theme.Grid, 0.4))
			}
		}
	}
}

func (p *painter) drawLane(r row, area scene.Rect) {
	f, inset := p.f, min(area.Height()/8, 3)
	area.Y0, area.Y1 = area.Y0+inset, area.Y1-inset
	thin := area.Height() * 0.3
	// Neighbours that look the same become one box, and a box that adds no pixel is dropped.
	var box scene.Rect
	var fill scene.Color
	flush := func() {
		if fill.A != 0 {
			p.plot.Fill(box, fill)
		}
	}
	for spans := range p.t.Spans(r.track.Lanes[r.lane], p.from, p.to, p.grain) {
		for i := range spans {
			s := &spans[i]
			style := &p.t.Styles[s.Style]
			paint, next := &p.paints[style.Class], scene.Rect{X0: f.X(s.Start), Y0: area.Y0, X1: f.X(s.End), Y1: area.Y1}
			color, wide := paint.shades[shades], next.Width() > 2*grainPixels
			if paint.look == timeline.Waiting {
				if next.Y0, next.Y1 = next.Y0+thin, next.Y1-thin; !wide && next.X1 <= box.X1 {
					continue
				}
			} else if paint.look == timeline.Working {
				color = paint.shades[int(s.Value*shades+0.5)]
			}
			if wide && s.Count == 1 {
				next.X1--
				p.drawName(next, style.Name, paint.look)
			}
			if !wide && color == fill && next.X0 <= box.X1+0.5 {
				box.X1 = max(box.X1, next.X1)
				continue
			}
			flush()
			if paint.look == timeline.Waiting && fill.A != 0 {
				next.X0 = max(next.X0, min(box.X1, box.X0+1))
			}
			box, fill = next, color
			box.X1 = math.Max(box.X1, box.X0+p.plot.Pixel())
		}
	}
	flush()
	if r.lane == len(r.track.Lanes)-1 {
		for marks := range p.t.Spans(r.track.Marks, p.from, p.to, p.grain) {
			for _, m := range marks {
				p.plot.Fill(scene.Rect{X0: f.X(m.Start), Y0: area.Y1 - 0.5, X1: f.X(m.End), Y1: area.Y1 + 2}, f.Theme.Text)
			}
		}
	}
}

func (p *painter) drawName(box scene.Rect, name string, look timeline.Look) {
	x0, x1, ink := max(box.X0, p.f.Plot.X0)+2, min(box.X1, p.f.Plot.X1)-1, p.f.Theme.Ink
	room := 3.0
	if look == timeline.Waiting {
		ink, room = p.f.Theme.Dim, float64(len(name))+4
	}
	if x1-x0 >= room*p.font.Width && p.f.Camera.Y.Scale >= viewer.ReadableRow {
		p.plot.Text(x0, x1, (box.Y0+box.Y1)/2, scene.Centre, p.font, ink, name)
	}
}

// drawFlows adds the arrows and the selection's outline, and reports whether the
// arrows were few enough to draw.
func (v *View) drawFlows(f *viewer.Frame) (all bool) {
	const most = 200
	l := f.Scene.Layer(f.Plot)
	draw := func(flow timeline.Flow, width float64, ink scene.Color) {
		from, hasFrom := v.rowOf[flow.From.Key]
		to, hasTo := v.rowOf[flow.To.Key]
		if hasFrom && hasTo {
			l.Arrow(f.X(flow.From.Time), f.Y(float64(from)+0.5), f.X(flow.To.Time), f.Y(float64(to)+0.5), width, 5+2*width, ink)
		}
	}
	flows, all := v.t.Flows(f.Time(f.Plot.X0), f.Time(f.Plot.X1), most)
	for _, flow := range flows {
		if flow.Alarming {
			draw(flow, 2, f.Theme.Text)
		} else {
			draw(flow, 1, f.Theme.Text.Fade(0.4))
		}
	}
	s := f.Selection
	if s == nil {
		return all
	}
	if w, found := v.Locate(*s); found {
		l.Outline(scene.Rect{X0: f.X(w.Start) - 2, Y0: f.Y(w.FirstRow), X1: f.X(w.End) + 2, Y1: f.Y(w.FirstRow + w.Rows)}, 2, f.Theme.Text)
	}
	selected := func(e timeline.End) bool { return int(e.Key) == s.Row && int(e.Item) == s.Item }
	flows, _ = v.t.Flows(s.End-v.t.Resolution, s.End+v.t.Resolution, 10*most)
	for _, flow := range flows {
		if selected(flow.From) || selected(flow.To) {
			draw(flow, 2, f.Theme.Accent)
		}
	}
	return all
}
