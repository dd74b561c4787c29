package viewer

import (
	"time"

	"stagelight/viewer/camera"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

const (
	overviewHeight = 46
	rulerHeight    = 24
	scrollbarWidth = 10
	lowScreen      = 400 // below this a compact screen has no overview
	compactTrack   = 20
)

// frame lays out the screen.
func (v *Viewer) frame() *Frame {
	s, b := v.screen, v.view.Bounds()
	width, height := max(float64(s.Width)/s.Scale, 64), max(float64(s.Height)/s.Scale, 128+b.BandHeight)
	split := min(max(s.LabelWidth, 0)*b.LabelShare, width*0.45)
	f := &Frame{Scene: &s.Scene, Settings: &s.Settings, Theme: theme.Light, Camera: v.shown, Selection: v.selection}
	if s.Dark {
		f.Theme = theme.Dark
	}
	y := 0.0
	next := func(height float64) scene.Rect {
		y += height
		return scene.Rect{X0: split, Y0: y - height, X1: width, Y1: y}
	}
	if picture, ok := v.view.(Picture); ok {
		f.Overview, f.Ruler, f.Band = next(0), next(0), next(min(picture.BandHeight(width), height/2))
	} else if v.sheet || s.Compact && height < lowScreen {
		f.Overview, f.Ruler, f.Band = next(0), next(rulerHeight), next(b.BandHeight)
	} else {
		f.Overview, f.Ruler, f.Band = next(overviewHeight), next(rulerHeight), next(b.BandHeight)
	}
	f.Plot = next(height - y)
	f.Labels = f.Beside(f.Plot)
	return f
}

func (v *Viewer) limits() camera.Limits {
	b, plot := v.view.Bounds(), v.frame().Plot
	l := camera.Limits{
		X: camera.Range{Min: b.Start, Max: b.End, Natural: b.UnitWidth, Largest: plot.Width() / b.step(), Margin: Padding, Pixels: plot.Width()},
		Y: camera.Range{Max: b.Rows, Natural: b.RowHeight, Largest: 2 * b.RowHeight, Pixels: plot.Height(), Fixed: b.Tracks},
	}
	if v.isPicture() {
		return lock(l)
	}
	if b.Tracks && v.screen.Compact {
		l.Y.Natural = min(l.Y.Natural, compactTrack)
	}
	if b.Unit == "" {
		l.X.Largest = 2 * b.UnitWidth
	}
	return l
}

// drawOverview adds the view's picture of itself, the marks, and a frame round the part on screen.
func (v *Viewer) drawOverview(f *Frame, b Bounds) {
	v.view.DrawOverview(f, scene.Rect{X0: f.Overview.X0, Y0: f.Overview.Y0 + 4, X1: f.Overview.X1, Y1: f.Overview.Y1 - 1})
	x := func(time float64) float64 {
		return f.Overview.X0 + f.Overview.Width()*min(max((time-b.Start)/(b.End-b.Start), 0), 1)
	}
	layer := f.Scene.Layer(f.Overview)
	for _, time := range v.marks {
		layer.Fill(scene.Rect{X0: x(time-float64(b.Epoch)) - 1, X1: x(time-float64(b.Epoch)) + 1, Y1: 10}, f.Theme.Warn)
	}
	const narrowest = 5
	window := f.Overview
	window.X0 = min(x(f.Time(f.Plot.X0)), window.X1-narrowest)
	window.X1 = max(x(f.Time(f.Plot.X1)), window.X0+narrowest)
	if window.Y1--; window.Width() < f.Overview.Width() {
		layer.Fill(window, f.Theme.Text.Fade(0.08))
		layer.Outline(window, 1, f.Theme.Text.Fade(0.8))
	}
}

// thumb returns the handle of the scroll bar, or false if all rows are on screen.
func thumb(f *Frame, rows float64) (scene.Rect, bool) {
	const shortest = 28
	track, visible := f.Plot.Height(), f.Plot.Height()/f.Camera.Y.Scale
	length := max(track*visible/rows, shortest)
	top := f.Plot.Y0 + (track-length)*min(max(f.Camera.Y.Origin/(rows-visible), 0), 1)
	return scene.Rect{X0: f.Plot.X1 - scrollbarWidth + 3, Y0: top, X1: f.Plot.X1 - 2, Y1: top + length}, rows > visible*1.001
}

// Draw builds the screen's scene as it is at the given time, and reports whether
// the view is still moving.
func (v *Viewer) Draw(now time.Time) (moving bool) {
	v.refit()
	if left := 1 - float64(now.Sub(v.departed))/float64(glideTime); v.gliding && left > 0 {
		v.shown = camera.Between(v.from, v.target, 1-left*left)
	} else {
		v.jump(v.target)
	}
	f, bounds := v.frame(), v.view.Bounds()
	all := scene.Rect{X1: f.Plot.X1, Y1: f.Plot.Y1}
	f.Scene.Reset(v.screen.Width, v.screen.Height, v.screen.Scale)
	back := f.Scene.Layer(all)
	back.Fill(scene.Rect{X1: all.X1, Y1: f.Plot.Y0}, f.Theme.Pane)
	back.Fill(f.Labels, f.Theme.Pane)
	back.Fill(f.Plot, f.Theme.Background)
	if !bounds.OwnRuler {
		f.DrawRuler(bounds)
	}
	if v.view.Draw(f); !v.isPicture() {
		if f.Overview.Height() > 0 {
			v.drawOverview(f, bounds)
		}
		v.measures.draw(f, bounds)
	}

	front := f.Scene.Layer(all)
	if handle, scrolls := thumb(f, bounds.Rows); scrolls && !v.sheet {
		front.Fill(handle, f.Theme.Dim.Fade(0.55))
	}
	front.Fill(scene.Rect{X0: f.Plot.X0 - 1, X1: f.Plot.X0, Y1: all.Y1}, f.Theme.Border)
	for _, y := range [...]float64{f.Ruler.Y0, f.Ruler.Y1, f.Plot.Y0} {
		front.Fill(scene.Rect{Y0: y - 1, X1: all.X1, Y1: y}, f.Theme.Border)
	}
	return v.gliding
}
