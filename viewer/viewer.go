package viewer

import (
	"errors"
	"math"
	"time"

	"stagelight/model/panel"
	"stagelight/viewer/camera"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

const (
	overviewHeight = 46
	rulerHeight    = 24
	glideTime      = 130 * time.Millisecond
)

// A Screen is the surface that viewers take turns on.
type Screen struct {
	Settings
	Width, Height int     // device pixels
	Scale         float64 // device pixels per CSS pixel
	Scene         scene.Scene
}

// A Viewer is a [View] and the user's position in it.
type Viewer struct {
	view   View
	screen *Screen

	// The camera glides from one position to the next. Moves apply to the target,
	// so that quick repeats add up.
	shown, from, target camera.Camera
	departed            time.Time
	gliding             bool

	selection *panel.Place
	pointers  []pointer
	drag      dragKind
}

// New returns a viewer at the start of a view.
func New(view View, screen *Screen) *Viewer {
	v := &Viewer{view: view, screen: screen}
	v.jump(v.home())
	return v
}

// View returns what the viewer shows.
func (v *Viewer) View() View { return v.view }

func (v *Viewer) home() camera.Camera {
	l := v.limits()
	return camera.Camera{X: l.X.Home(l.X.Natural), Y: l.Y.Home(l.Y.Natural)}
}

// layout holds the parts of the screen.
type layout struct{ legend, overview, caption, ruler, labels, plot scene.Rect }

func (v *Viewer) layout() layout {
	s := v.screen
	width, height := max(float64(s.Width)/s.Scale, 64), max(float64(s.Height)/s.Scale, 96)
	split := min(max(s.LabelWidth, 0), width*0.6)
	band := func(y0, y1 float64) (left, right scene.Rect) {
		return scene.Rect{Y0: y0, X1: split, Y1: y1}, scene.Rect{X0: split, Y0: y0, X1: width, Y1: y1}
	}
	var l layout
	l.legend, l.overview = band(0, overviewHeight)
	l.caption, l.ruler = band(overviewHeight, overviewHeight+rulerHeight)
	l.labels, l.plot = band(overviewHeight+rulerHeight, height)
	return l
}

func (v *Viewer) limits() camera.Limits {
	b, plot := v.view.Bounds(), v.layout().plot
	return camera.Limits{
		X: camera.Range{Min: b.Start, Max: b.End, Natural: b.UnitWidth, Largest: plot.Width(), Margin: Padding, Pixels: plot.Width()},
		Y: camera.Range{Max: b.Rows, Natural: b.RowHeight, Largest: 2 * b.RowHeight, Pixels: plot.Height()},
	}
}

func (v *Viewer) frame() *Frame {
	l := v.layout()
	f := &Frame{Scene: &v.screen.Scene, Theme: theme.Light, Camera: v.shown, Plot: l.plot, Labels: l.labels, Selection: v.selection}
	if v.screen.Dark {
		f.Theme = theme.Dark
	}
	return f
}

func (v *Viewer) jump(c camera.Camera) { v.shown, v.target, v.gliding = c, c, false }

func (v *Viewer) glide(c camera.Camera, now time.Time) {
	if v.screen.ReducedMotion {
		v.jump(c)
	} else if c != v.target {
		// Starting a frame early makes the very next frame move.
		v.from, v.target, v.departed, v.gliding = v.shown, c, now.Add(-time.Second/60), true
	}
}

// Draw builds the screen's scene as it is at the given time, and reports whether
// the view is still moving.
func (v *Viewer) Draw(now time.Time) (moving bool) {
	if left := 1 - float64(now.Sub(v.departed))/float64(glideTime); v.gliding && left > 0 {
		v.shown = camera.Between(v.from, v.target, 1-left*left)
	} else {
		v.jump(v.target)
	}
	f, l, bounds := v.frame(), v.layout(), v.view.Bounds()
	f.Scene.Reset(v.screen.Width, v.screen.Height, v.screen.Scale)
	back := f.Scene.Layer(scene.Rect{X1: l.plot.X1, Y1: l.plot.Y1})
	back.Fill(scene.Rect{X1: l.plot.X1, Y1: l.plot.Y0}, f.Theme.Pane)
	back.Fill(l.labels, f.Theme.Pane)
	back.Fill(l.plot, f.Theme.Background)
	drawRuler(f, l, bounds)
	v.view.Draw(f)
	v.drawOverview(f, l, bounds)

	borders := f.Scene.Layer(scene.Rect{X1: l.plot.X1, Y1: l.plot.Y1})
	borders.Fill(scene.Rect{X0: l.plot.X0 - 1, X1: l.plot.X0, Y1: l.plot.Y1}, f.Theme.Border)
	for _, y := range [...]float64{l.ruler.Y0, l.plot.Y0} {
		borders.Fill(scene.Rect{Y0: y - 1, X1: l.plot.X1, Y1: y}, f.Theme.Border)
	}
	return v.gliding
}

// drawOverview adds the view's picture of itself, and marks the part on screen.
func (v *Viewer) drawOverview(f *Frame, l layout, b Bounds) {
	v.view.DrawOverview(f, scene.Rect{X0: l.overview.X0, Y0: l.overview.Y0 + 4, X1: l.overview.X1, Y1: l.overview.Y1 - 1}, l.legend)
	x := func(time float64) float64 {
		return l.overview.X0 + l.overview.Width()*min(max((time-b.Start)/(b.End-b.Start), 0), 1)
	}
	const narrowest = 5
	window := l.overview
	window.X0 = min(x(f.Time(l.plot.X0)), window.X1-narrowest)
	window.X1 = max(x(f.Time(l.plot.X1)), window.X0+narrowest)
	window.Y1--
	layer := f.Scene.Layer(l.overview)
	layer.Fill(window, f.Theme.Text.Fade(0.08))
	layer.Outline(window, 1, f.Theme.Text.Fade(0.8))
}

// Window returns what is on screen once the camera has come to rest, in the document's own times.
func (v *Viewer) Window() Window {
	plot, c, epoch := v.layout().plot, v.target, float64(v.view.Bounds().Epoch)
	return Window{epoch + c.X.Origin, epoch + c.X.Unit(plot.Width()), c.Y.Origin, plot.Height() / c.Y.Scale}
}

// SetWindow shows exactly w.
func (v *Viewer) SetWindow(w Window) error {
	const smallest, largest = 1e-6, 1 << 63
	if min(w.End-w.Start, w.Rows) < smallest || max(-w.Start, w.End, math.Abs(w.FirstRow), w.Rows) > largest {
		return errors.New("a view needs end above start and rows above 0, all within 64-bit range")
	}
	plot, now, c := v.layout().plot, v.Window(), v.target
	if w.Start != now.Start || w.End != now.End {
		c.X = camera.NewAxis(w.Start-float64(v.view.Bounds().Epoch), plot.Width()/(w.End-w.Start))
	}
	if w.FirstRow != now.FirstRow || w.Rows != now.Rows {
		c.Y = camera.NewAxis(w.FirstRow, plot.Height()/w.Rows)
	}
	v.jump(c)
	return nil
}

// Details describes the selection. It returns nil if there is none.
func (v *Viewer) Details() *panel.Panel {
	if v.selection == nil {
		return nil
	}
	return new(v.view.Details(v.frame(), *v.selection))
}

// Reveal selects a place and brings it on screen at a size that can be read.
func (v *Viewer) Reveal(place panel.Place, now time.Time) {
	v.selection = &place
	l, c, w := v.limits(), v.target, v.view.Locate(place)
	if c.Y.Scale < l.Y.Natural/2 {
		c = v.home()
	}
	if top := c.Y.Pixel(w.FirstRow); top < 0 || c.Y.Pixel(w.FirstRow+w.Rows) > l.Y.Pixels {
		c.Y.Origin = max(w.FirstRow-l.Y.Pixels/3/c.Y.Scale, 0)
	}
	c.X = l.X.Show(c.X, w.Start, w.End)
	v.glide(c, now)
}
