package pipeview

import (
	"strconv"

	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// overview caches the rates behind the strip, which change only while a trace loads.
type overview struct {
	key              [4]int64
	retired, flushed []float64
	peak, peakIPC    float64
}

// DrawOverview implements [viewer.View]: ops retired per cycle, with those flushed on top.
func (v *View) DrawOverview(f *viewer.Frame, strip, legend scene.Rect) {
	const columnWidth = 2
	t, o := v.trace, &v.overview
	end := max(t.End, t.Start+1)
	columns := int(max(min(int64(strip.Width()/columnWidth), end-t.Start), 1))
	if key := [...]int64{t.Start, end, t.Activity.Ops(), int64(columns)}; key != o.key {
		*o = overview{key: key}
		o.retired, o.flushed = t.Activity.Rates(t.Start, end, columns)
		for i, retired := range o.retired {
			o.peak, o.peakIPC = max(o.peak, retired+o.flushed[i]), max(o.peakIPC, retired)
		}
	}
	l, width := f.Scene.Layer(strip), strip.Width()/float64(columns)
	for i, retired := range o.retired {
		bar := scene.Rect{X0: strip.X0 + float64(i)*width, X1: strip.X0 + float64(i+1)*width, Y0: strip.Y1, Y1: strip.Y1}
		if retired > 0 {
			bar.Y0 -= strip.Height() * retired / o.peak
			l.Fill(bar, f.Theme.Good.Mix(f.Theme.Pane, 0.2))
		}
		if o.flushed[i] > 0 {
			bar.Y0, bar.Y1 = bar.Y0-strip.Height()*o.flushed[i]/o.peak, bar.Y0
			l.Fill(bar, f.Theme.Bad.Mix(f.Theme.Pane, 0.2))
		}
	}
	f.Legend(legend,
		viewer.LegendEntry{Color: f.Theme.Bad, Text: "flushed"},
		viewer.LegendEntry{Color: f.Theme.Good, Text: "IPC, up to " + strconv.FormatFloat(o.peakIPC, 'f', 2, 64)})
}
