package timeview

import (
	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// painter holds what is the same for all rows of a frame.
type painter struct {
	*View
	f               *viewer.Frame
	colors          *palette
	plot, front     *scene.Layer
	font            scene.Font
	lit             func(*timeline.Track, *timeline.Span) bool // nil if all is
	from, to, grain float64
}

// Draw implements [viewer.View].
func (v *View) Draw(f *viewer.Frame) {
	back := f.Scene.Layer(scene.Rect{Y0: f.Plot.Y0, X1: f.Plot.X1, Y1: f.Plot.Y1})
	p := painter{
		View: v, f: f, colors: v.colors(f), plot: f.Scene.Layer(f.Plot), front: f.Scene.Layer(f.Plot),
		from: f.Time(f.Plot.X0), to: f.Time(f.Plot.X1), grain: grainPixels / f.Camera.X.Scale,
	}
	h := v.active(f)
	if h != nil && len(h.Places)+len(h.Styles) > 0 {
		p.lit = h.lit
	}
	selected := -1 // the row
	if s := f.Selection; s != nil {
		if l := v.locate(*s); l.found && l.place != *s && (p.lit == nil || h.While == nil) {
			p.lit = func(_ *timeline.Track, span *timeline.Span) bool { return v.t.Style(span.Style).Node == s.Node }
		} else if l.found && l.place == *s {
			selected = s.Row
		}
	}
	labels, headings := f.Scene.Layer(f.Labels), f.Scene.Layer(scene.Rect{Y0: f.Plot.Y0, X1: f.Plot.X1, Y1: f.Plot.Y1})
	p.font = labels.Font(min(f.Camera.Y.Scale*0.7, viewer.SmallText))
	first, last := f.VisibleRows(v.rows)
	for i := first; i < last; i++ {
		r, area := v.row(i), scene.Rect{Y0: f.Y(float64(i)), X1: f.Plot.X1, Y1: f.Y(float64(i + 1))}
		y, name, ink, indent := (area.Y0+area.Y1)/2, v.t.Groups[r.group].Name, f.Theme.Text, 22.0
		if r.track == nil {
			back.Fill(area, f.Theme.Grid)
			p.drawHeading(labels, int(r.group), area)
		} else {
			if selected == int(r.track.Key) {
				back.Fill(area, f.Theme.Selected)
			}
			if r.lane == 0 && (height(r.track) > 1 || i > 0 && v.row(i-1).lane > 0) {
				back.Fill(scene.Rect{Y0: area.Y0, X1: area.X1, Y1: area.Y0}, f.Theme.Border)
			}
			if r.track.Counter == nil {
				p.drawRow(r, area)
			} else if top := float64(i - int(r.lane)); r.lane == 0 || i == first {
				p.drawCounter(r.track.Counter, f.Y(top), f.Y(top+float64(height(r.track))))
			}
			if indent = 30; name == "" {
				indent = viewer.Padding
			}
			name, ink = r.track.Name, f.Theme.Dim
		}
		// A tall track keeps its name in sight.
		if (r.lane == 0 || i == first && r.track.Counter == nil) && f.Camera.Y.Scale >= viewer.ReadableRow {
			if r.track == nil { // a heading may run on over the plot
				headings.Text(indent, f.Plot.X1, y, scene.Left, p.font, ink, name)
			} else {
				labels.Text(indent, f.Labels.X1-4, y, scene.Left, p.font, ink, name)
			}
		}
	}
	v.drawLegend(f, p.drawFlows())
}

// drawHeading adds a group's triangle, and the counter of its work.
func (p *painter) drawHeading(labels *scene.Layer, group int, area scene.Rect) {
	f, g, y := p.f, &p.t.Groups[group], (area.Y0+area.Y1)/2
	if p.collapsed[group] {
		labels.Triangle(15, y, 10, y-3.5, 10, y+3.5, f.Theme.Dim)
	} else {
		labels.Triangle(12, y+2.5, 8.5, y-2.5, 15.5, y-2.5, f.Theme.Dim)
	}
	color := f.Theme.Good.Mix(f.Theme.Grid, 0.4)
	for steps := range p.t.Spans(g.Busy, p.from, p.to, p.grain) {
		for _, s := range steps {
			height := (area.Height() - 2) * min(s.Value/float64(len(g.Tracks)), 1)
			p.plot.Fill(scene.Rect{X0: f.X(s.Start), Y0: area.Y1 - max(height, 1), X1: f.X(s.End), Y1: area.Y1}, color)
		}
	}
}

func (p *painter) drawRow(r row, area scene.Rect) {
	inset := min(area.Height()/8, 3)
	if r.track.Nested {
		inset = 0.5
	}
	area.Y0, area.Y1 = area.Y0+inset, area.Y1-inset
	if p.drawLane(r.track, r.track.Lanes[r.lane], area, false); r.lane == 0 {
		p.drawLane(r.track, r.track.Over, area, true)
	}
	if int(r.lane) == len(r.track.Lanes)-1 {
		for marks := range p.t.Spans(r.track.Marks, p.from, p.to, p.grain) {
			for _, m := range marks {
				p.plot.Fill(scene.Rect{X0: p.f.X(m.Start), Y0: area.Y1 - 0.5, X1: p.f.X(m.End), Y1: area.Y1 + 2}, p.f.Theme.Text)
			}
		}
	}
}

// drawFlows adds the arrows and the selection's outline, and reports whether the
// arrows were few enough to draw.
func (p *painter) drawFlows() (all bool) {
	const most = 400
	f, l := p.f, p.f.Scene.Layer(p.f.Plot)
	heights := func(flow *timeline.Flow) (from, to float64, visible bool) {
		from, hasFrom := p.endY(flow.From)
		to, hasTo := p.endY(flow.To)
		return from, to, hasFrom && hasTo && max(from, to) >= f.Plot.Y0 && min(from, to) <= f.Plot.Y1
	}
	drawn := map[[5]int]bool{} // faint arrows in one place would add up to a bold one
	draw := func(flow *timeline.Flow, width float64, ink scene.Color) {
		y0, y1, visible := heights(flow)
		if x0, x1 := f.X(flow.From.Time), f.X(flow.To.Time); visible && flow.Alarming {
			l.Line(x0, y0, x1, y1, 4, f.Theme.Background) // so that it stands out from red spans
			l.Arrow(x0, y0, x1, y1, 2, 9, f.Theme.Bad)
		} else if at := [...]int{int(x0), int(y0), int(x1), int(y1), int(2 * width)}; visible && !drawn[at] {
			drawn[at] = true
			l.Arrow(x0, y0, x1, y1, width, 5+2*width, ink)
		}
	}
	flows, all := p.t.Flows(p.from, p.to, most, func(flow *timeline.Flow) bool {
		_, _, visible := heights(flow)
		within := func(time float64) bool { return time >= p.from && time <= p.to }
		return visible && (flow.Alarming || within(flow.From.Time) || within(flow.To.Time)) // one that only crosses says nothing
	})
	ink := f.Theme.Text.Fade(0.45 - 0.3*min(float64(len(flows))/200, 1))
	if p.lit != nil {
		ink = ink.Fade(0.3)
	}
	for i := range flows {
		draw(&flows[i], 1, ink)
	}
	if h := p.active(f); h != nil {
		for i := 0; i < len(h.Flows) && len(drawn) < 5*most; i++ {
			if flow := &h.Flows[i]; max(flow.From.Time, flow.To.Time) >= p.from && min(flow.From.Time, flow.To.Time) <= p.to {
				draw(flow, 1.5, f.Theme.Accent)
			}
		}
	}
	s := f.Selection
	if s == nil || p.locate(*s).place != *s {
		return all
	}
	if area, found := p.Area(f, *s); found {
		area.X0, area.X1 = area.X0-2, area.X1+2
		l.Outline(area, 2, f.Theme.Text)
	}
	selected := func(e *timeline.End) bool { return int(e.Key) == s.Row && int(e.Item) == s.Item }
	flows, _ = p.t.Flows(s.Start-p.t.Resolution, s.End+p.t.Resolution, most, func(flow *timeline.Flow) bool {
		return selected(&flow.From) || selected(&flow.To)
	})
	for i := range flows {
		draw(&flows[i], 2, f.Theme.Accent)
	}
	return all
}

// endY returns the middle of the lane in which a flow ends.
func (p *painter) endY(end timeline.End) (float64, bool) {
	index, found := p.runOf[end.Key]
	if !found {
		return 0, false
	}
	r := p.runs[index]
	if r.track != nil {
		r.first += max(min(int(end.Lane), height(r.track)-1), 0)
	}
	return p.f.Y(float64(r.first) + 0.5), true
}
