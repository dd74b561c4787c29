package viewer

import (
	"errors"
	"math"
	"time"

	"stagelight/model/panel"
	"stagelight/viewer/camera"
	"stagelight/viewer/scene"
)

const glideTime = 130 * time.Millisecond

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
	sheet  bool // it draws a figure, which has no overview and no scroll bar

	// The camera glides from one position to the next. Moves apply to the target,
	// so that quick repeats add up.
	shown, from, target camera.Camera
	departed            time.Time
	rowHeight           float64       // at 100%
	whole               camera.Axis   // X when all of time is on screen
	opened              camera.Camera // of a picture, before any move
	gliding             bool

	selection *panel.Place
	marks     []float64
	measures  measures
	pointers  []pointer
	drag      dragKind
	toggled   bool // the last click folded a part of a picture, so a double click is not meant to zoom
}

// New returns a viewer at the start of a view.
func New(view View, screen *Screen) *Viewer {
	v := &Viewer{view: view, screen: screen}
	v.jump(v.home())
	v.whole, v.opened, v.rowHeight = v.target.X, v.target, v.limits().Y.Natural
	return v
}

// View returns what the viewer shows.
func (v *Viewer) View() View { return v.view }

// Replace shows a new version of the view from the same position, or whole if it was whole.
func (v *Viewer) Replace(view View) {
	if heir, ok := view.(Heir); ok {
		heir.Inherit(v.view)
	}
	before := v.view.Bounds()
	if v.view = view; v.isPicture() {
		if view.Bounds() != before {
			v.jump(v.home())
		}
	} else if !view.Bounds().Tracks {
		v.jump(v.home())
		v.rowHeight = v.target.Y.Scale
	}
	v.refit()
	v.jump(v.limits().Pan(v.target, 0, 0))
}

// Follow takes over from another viewer of the same document: its marks, and its
// selection or, if both have a diagonal, its position.
func (v *Viewer) Follow(other *Viewer, now time.Time) {
	v.selection, v.marks = other.selection, other.marks
	own, ok := v.view.(Diagonal)
	if start, has := other.rowStart(other.target.Y.Origin); ok && has {
		v.refit()
		shift := float64(other.view.Bounds().Epoch - v.view.Bounds().Epoch)
		c := other.target
		c.X.Origin, c.Y.Origin = c.X.Origin+shift, float64(own.RowAt(start+shift))
		v.jump(c)
		if first, _ := v.rowStart(c.Y.Origin); first > c.X.Unit(v.limits().X.Pixels/2) {
			v.jump(v.atRow(c.Y.Origin))
		}
	}
	if v.selection != nil {
		v.Reveal(*v.selection, now)
	}
}

// Colors returns the colours that the user can choose for the view.
func (v *Viewer) Colors() []panel.Field {
	if colored, ok := v.view.(Colored); ok {
		return colored.Colors(v.frame())
	}
	return nil
}

// refit follows changes that the camera did not make. Rows keep their zoom when
// their natural height changes, and tracks that were shown whole stay so.
func (v *Viewer) refit() {
	l := v.limits()
	if l.Locked {
		v.refitPicture(l)
		return
	}
	if l.Y.Natural != v.rowHeight {
		v.jump(camera.Camera{X: v.target.X, Y: camera.NewAxis(v.target.Y.Origin, v.target.Y.Scale*l.Y.Natural/v.rowHeight)})
		v.rowHeight = l.Y.Natural
	}
	if l.Y.Fixed && v.whole != l.Fit().X {
		if v.target.X == v.whole {
			v.jump(camera.Camera{X: l.Fit().X, Y: v.target.Y})
		}
		v.whole = l.Fit().X
	}
}

func (v *Viewer) home() camera.Camera {
	l := v.limits()
	if l.Locked {
		return opening(l)
	}
	if l.Y.Fixed {
		return l.Fit()
	}
	return camera.Camera{X: l.X.Home(l.X.Natural), Y: l.Y.Home(l.Y.Natural)}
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

// Window returns what is on screen once the camera has come to rest, in the document's own times.
func (v *Viewer) Window() Window {
	v.refit()
	plot, c, epoch := v.frame().Plot, v.target, float64(v.view.Bounds().Epoch)
	return Window{epoch + c.X.Origin, epoch + c.X.Unit(plot.Width()), c.Y.Origin, plot.Height() / c.Y.Scale}
}

// SetWindow shows exactly w.
func (v *Viewer) SetWindow(w Window) error {
	const smallest, largest = 1e-6, 1 << 63
	if min((w.End-w.Start)/v.view.Bounds().step(), w.Rows) < smallest || max(-w.Start, w.End, math.Abs(w.FirstRow), w.Rows) > largest {
		return errors.New("a view needs end above start and rows above 0, all within 64-bit range")
	}
	plot, now, c := v.frame().Plot, v.Window(), v.target
	if w.Start != now.Start || w.End != now.End {
		c.X = camera.NewAxis(w.Start-float64(v.view.Bounds().Epoch), plot.Width()/(w.End-w.Start))
	}
	if w.FirstRow != now.FirstRow || w.Rows != now.Rows {
		c.Y = camera.NewAxis(w.FirstRow, plot.Height()/w.Rows)
	}
	if l := v.limits(); l.Locked {
		// One zoom must serve both axes: that of the one that was given, or else that which shows all of w.
		zoomX, zoomY := c.X.Scale/l.X.Natural, c.Y.Scale/l.Y.Natural
		zoom := min(zoomX, zoomY)
		if c.X.Scale == v.target.X.Scale {
			zoom = zoomY
		} else if c.Y.Scale == v.target.Y.Scale {
			zoom = zoomX
		}
		c = camera.Camera{X: camera.NewAxis(c.X.Origin, zoom*l.X.Natural), Y: camera.NewAxis(c.Y.Origin, zoom*l.Y.Natural)}
	}
	v.jump(c)
	return nil
}

// Selection returns what is selected, or nil.
func (v *Viewer) Selection() *panel.Place { return v.selection }

// Select changes the selection and leaves the camera where it is.
func (v *Viewer) Select(place *panel.Place) { v.selection = place }

// Mark shows times, in the document's own numbers, on the overview.
func (v *Viewer) Mark(times []float64) { v.marks = times }

// Details describes the selection. It returns nil if there is none, or if only the document can say.
func (v *Viewer) Details() *panel.Panel {
	if describer, ok := v.view.(Describer); ok && v.selection != nil {
		return new(describer.Details(v.frame(), *v.selection))
	}
	return nil
}

// Reveal selects a place and brings it on screen at a size that can be read.
func (v *Viewer) Reveal(place panel.Place, now time.Time) {
	v.selection = &place
	if picture, ok := v.view.(Picture); ok {
		v.revealInPicture(picture, place, now)
		return
	}
	w, found := v.view.Locate(place)
	if !found {
		return
	}
	l, c := v.limits(), v.target
	if c.X = c.X.Restored(); c.Y.Scale < l.Y.Natural/2 {
		c = v.home()
	}
	if top := c.Y.Pixel(w.FirstRow); top < 0 || c.Y.Pixel(w.FirstRow+w.Rows) > l.Y.Pixels {
		visible := l.Y.Pixels / c.Y.Scale
		c.Y.Origin = max(min(w.FirstRow-visible/3, l.Y.Max-visible), 0)
	}
	// Tracks have no natural scale of time, so the place sets one.
	if width := (w.End - w.Start) * c.X.Scale; l.Y.Fixed && (width < 12 || width > l.X.Pixels) {
		scale := min(l.X.Pixels/6/max(w.End-w.Start, 4*v.view.Bounds().near()), l.X.Largest)
		c.X = camera.NewAxis((w.Start+w.End-l.X.Pixels/scale)/2, scale)
	} else if _, diagonal := v.view.(Diagonal); diagonal && width > l.X.Pixels && width < 64*l.X.Pixels {
		c.X = c.X.Squeezed(0.8 * l.X.Pixels / width)
	}
	c.X = l.X.Show(c.X, w.Start, w.End)
	v.glide(c, now)
}

// GoTo brings a time, in the document's own numbers, to the middle of the screen.
func (v *Viewer) GoTo(time float64, now time.Time) {
	b := v.view.Bounds()
	v.glide(v.centredOn(min(max(time-float64(b.Epoch), b.Start), b.End)), now)
}
