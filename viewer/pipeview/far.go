package pipeview

import (
	"cmp"
	"math"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/viewer"
	"stagelight/viewer/camera"
	"stagelight/viewer/scene"
)

// This file draws rows too small to tell apart. Each line of pixels shows the
// whole extent of its rows. Even a very slow op may be narrower than a pixel of a
// long trace, so the label pane, which has no labels to show, plots the longest op
// of each line on a scale of its own.

// A bandsKey is all that bands depend on.
type bandsKey struct {
	axis           camera.Axis
	pixels         float64
	rows, revision int
}

// fold sums the visible rows into bands a device pixel high, or one row if that is more.
func (v *View) fold(f *viewer.Frame) []pipeline.Bin {
	key := bandsKey{f.Camera.Y, f.Plot.Height() * f.Scene.Scale, v.trace.Rows(), v.trace.Revision()}
	if key == v.bandsKey {
		return v.bands
	}
	v.bandsKey = key
	first, last := f.VisibleRows(v.trace.Rows())
	perPixel := 1 / (f.Camera.Y.Scale * f.Scene.Scale)
	v.bands = v.bands[:0]
	next := math.MinInt
	for bin := range v.trace.Bins(first, last, perPixel) {
		if row := int(bin.Row); row >= next {
			// Bands are aligned with row 0, not with the screen, so they do not shimmer in a scroll.
			next = int(math.Ceil((math.Floor(float64(row)/perPixel) + 1) * perPixel))
			v.bands = append(v.bands, *bin)
		} else {
			v.bands[len(v.bands)-1].Merge(bin)
		}
	}
	return v.bands
}

// sum returns the rows between two heights on screen as one bin.
func (v *View) sum(f *viewer.Frame, y0, y1 float64) (sum pipeline.Bin) {
	for bin := range v.trace.Bins(int(f.Row(y0)), int(f.Row(y1))+1, 1/f.Camera.Y.Scale) {
		sum.Merge(bin)
	}
	return sum
}

func bandRect(f *viewer.Frame, band *pipeline.Bin, x0, x1 float64) scene.Rect {
	return scene.Rect{X0: x0, Y0: f.Y(float64(band.Row)), X1: x1, Y1: f.Y(float64(band.Row) + float64(band.Rows))}
}

func bandColor(f *viewer.Frame, band *pipeline.Bin) scene.Color {
	return f.Theme.Good.Mix(f.Theme.Bad, float64(band.Flushed)/float64(band.Rows))
}

func (v *View) drawBands(f *viewer.Frame, bands []pipeline.Bin) {
	const thinnest = 2
	l, running := f.Scene.Layer(f.Plot), f.Theme.Warn.Mix(f.Theme.Background, 0.85)
	for i := range bands {
		band := &bands[i]
		x0, x1 := f.X(v.time(band.Start)), f.X(v.time(band.End))
		if band.Running && v.palette.tint.A == 0 {
			l.Fill(bandRect(f, band, x1, f.X(v.time(v.trace.End))), running)
		}
		l.Fill(bandRect(f, band, x0, max(x1, x0+thinnest)), cmp.Or(v.palette.tint, bandColor(f, band)))
	}
}

func (v *View) drawLongest(f *viewer.Frame, bands []pipeline.Bin) {
	if len(bands) == 0 {
		return
	}
	longest := int64(1)
	for i := range bands {
		longest = max(longest, bands[i].Longest)
	}
	l, x := f.Scene.Layer(f.Labels), f.Labels.X1-1
	scale := (f.Labels.Width() - 2*viewer.Padding) / float64(longest)
	for i := range bands {
		band := &bands[i]
		l.Fill(bandRect(f, band, x-float64(band.Longest)*scale, x), bandColor(f, band).Mix(f.Theme.Pane, 0.3))
	}
	caption := f.Beside(f.Ruler)
	l = f.Scene.Layer(caption)
	l.Text(viewer.Padding, caption.X1-60, caption.Y0+11.5, scene.Left, l.Font(viewer.SmallText), f.Theme.Text,
		"longest op: "+panel.Count(longest, "cycle"))
}
