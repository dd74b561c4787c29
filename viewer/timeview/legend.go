package timeview

import (
	"slices"
	"strconv"

	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

const legendHeight = 22

func classesInUse(t *timeline.Timeline) (classes []int) {
	for class, c := range t.Classes {
		if t.Used[class] && c.Look != timeline.Varied && c.Name != "" {
			classes = append(classes, class)
		}
	}
	return classes
}

// drawLegend names the colours that the timeline uses.
func (v *View) drawLegend(f *viewer.Frame, allFlows bool) {
	l := f.Scene.Layer(f.Band)
	font, x, y := l.Font(viewer.SmallText), f.Band.X0+viewer.Padding, (f.Band.Y0+f.Band.Y1)/2-0.5
	add := func(height float64, c scene.Color, text string) {
		l.Fill(scene.Rect{X0: x, Y0: y - height/2, X1: x + 10, Y1: y + height/2}, c)
		l.Text(x+14, f.Band.X1, y, scene.Left, font, f.Theme.Dim, text)
		x += 28 + float64(scene.Cells(text))*font.Width
	}
	for _, class := range v.legend {
		switch c, color := v.t.Classes[class], v.colors(f).class(class); c.Look {
		case timeline.Waiting:
			add(5, color, c.Name)
		case timeline.Outline:
			l.Outline(scene.Rect{X0: x, Y0: y - 5, X1: x + 10, Y1: y + 5}, 2, color)
			add(0, scene.Color{}, c.Name)
		default:
			add(10, color, c.Name)
		}
	}
	if v.t.Marked != "" {
		add(2.5, f.Theme.Text, v.t.Marked)
	}
	note := v.t.Caption
	if !allFlows && note != "" {
		note += " · "
	}
	if !allFlows {
		note += "zoom in for arrows"
	}
	l.Text(x, f.Band.X1-viewer.Padding, y, scene.Right, font, f.Theme.Dim, note)
}

// DrawOverview implements [viewer.View]: the number of tracks at work.
func (v *View) DrawOverview(f *viewer.Frame, strip scene.Rect) {
	peak := slices.Max(v.t.Overview[:])
	f.Bars(strip, v.t.Overview[:], peak, f.Theme.Good.Mix(f.Theme.Pane, 0.2))
	f.Legend(viewer.LegendEntry{Color: f.Theme.Good, Text: v.t.Tracks + " at work"},
		viewer.LegendEntry{Text: "up to " + strconv.FormatFloat(peak, 'f', 1, 64)})
}
