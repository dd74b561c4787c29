package pipeview

import (
	"strconv"

	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// overview caches the rates behind the strip, which change only while a trace loads.
type overview struct {
	key               [5]int64
	retired, finished []float64
	peak, peakIPC     float64
}

// DrawOverview implements [viewer.View]: ops retired per cycle, with those flushed on top.
func (v *View) DrawOverview(f *viewer.Frame, strip scene.Rect) {
	const columnWidth = 2
	t, o := v.trace, &v.overview
	end := max(t.End, t.Start+1)
	columns := int(max(min(int64(strip.Width()/columnWidth), end-t.Start), 1))
	if key := [...]int64{t.Start, end, t.Activity.Ops(), int64(columns), int64(t.Revision())}; key != o.key {
		*o = overview{key: key}
		o.retired, o.finished = t.Activity.Rates(t.Start, end, columns)
		for i, retired := range o.retired {
			o.finished[i] += retired
			o.peak, o.peakIPC = max(o.peak, o.finished[i]), max(o.peakIPC, retired)
		}
		if o.peakIPC > 0 { // a whole window is flushed at once, which would dwarf the rest
			o.peak = min(o.peak, 1.5*o.peakIPC)
		}
	}
	f.Bars(strip, o.finished, o.peak, f.Theme.Bad.Mix(f.Theme.Pane, 0.2))
	f.Bars(strip, o.retired, o.peak, f.Theme.Good.Mix(f.Theme.Pane, 0.2))
	f.Legend(
		viewer.LegendEntry{Color: f.Theme.Bad, Text: "flushed"},
		viewer.LegendEntry{Color: f.Theme.Good, Text: "IPC, up to " + strconv.FormatFloat(o.peakIPC, 'f', 2, 64)})
}
