package timeview

import (
	"slices"
	"strconv"

	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

const legendHeight = 22

// drawLegend names the colours that the timeline uses.
func (v *View) drawLegend(f *viewer.Frame, allFlows bool) {
	l := f.Scene.Layer(f.Band)
	font, x, y := l.Font(viewer.SmallText), f.Band.X0+viewer.Padding, (f.Band.Y0+f.Band.Y1)/2-0.5
	add := func(height float64, c scene.Color, text string) {
		l.Fill(scene.Rect{X0: x, Y0: y - height/2, X1: x + 10, Y1: y + height/2}, c)
		l.Text(x+14, f.Band.X1, y, scene.Left, font, f.Theme.Dim, text)
		x += 28 + float64(scene.Cells(text))*font.Width
	}
	for class, c := range v.t.Classes {
		switch {
		case !slices.ContainsFunc(v.t.Styles, func(s timeline.Style) bool { return s.Class == class }):
		case c.Look == timeline.Waiting:
			add(5, v.color(f.Theme, class), c.Name)
		default:
			add(10, v.color(f.Theme, class), c.Name)
		}
	}
	if v.t.Marked != "" {
		add(2.5, f.Theme.Text, v.t.Marked)
	}
	if !allFlows {
		l.Text(x, f.Band.X1-viewer.Padding, y, scene.Right, font, f.Theme.Dim, "zoom in for arrows")
	}
}

// DrawOverview implements [viewer.View]: the number of tracks at work.
func (v *View) DrawOverview(f *viewer.Frame, strip scene.Rect) {
	const perColumn = 4
	if v.overview == nil {
		v.overview = make([]float64, timeline.Buckets/perColumn)
		for _, g := range v.t.Groups {
			bucket := 0
			for steps := range v.t.Spans(g.Busy, -1, v.t.End+1, 0) {
				for _, s := range steps {
					v.overview[bucket/perColumn] += float64(s.Value) / perColumn
					bucket++
				}
			}
		}
	}
	peak := slices.Max(v.overview)
	f.Bars(strip, v.overview, peak, f.Theme.Good.Mix(f.Theme.Pane, 0.2))
	f.Legend(viewer.LegendEntry{Color: f.Theme.Good, Text: v.t.Tracks + " at work"},
		viewer.LegendEntry{Text: "up to " + strconv.FormatFloat(peak, 'f', 1, 64)})
}
