package viewer

import (
	"math"
	"time"

	"stagelight/model/panel"
	"stagelight/viewer/camera"
)

// A Picture is a [View] in which X is not time and Y is not a list. It has no
// ruler and no overview, and both axes keep one zoom.
type Picture interface {
	// BandHeight returns the height of the legend on a screen of some width.
	BandHeight(width float64) float64
	// Toggle acts on a click, and reports whether that folded or unfolded something.
	Toggle(f *Frame, e Event) bool
	// Unfold opens whatever hides a place.
	Unfold(place panel.Place)
}

// An Heir is a [View] that keeps what the user did to the one that it replaces.
type Heir interface {
	Inherit(old View)
}

const (
	pictureMargin = 14
	// A picture opens at a multiple of zoomGrain, where characters are whole pixels wide.
	zoomGrain                               = 1.0 / 7
	smallestLegible, leastOpening, mostOpen = 5 * zoomGrain, 6 * zoomGrain, 9 * zoomGrain
)

func (v *Viewer) isPicture() bool {
	_, ok := v.view.(Picture)
	return ok
}

// lock makes limits those of a picture.
func lock(l camera.Limits) camera.Limits {
	const largest = 3
	l.X.Margin, l.Y.Margin, l.Locked = pictureMargin, pictureMargin, true
	l.X.Largest, l.Y.Largest = largest*l.X.Natural, largest*l.Y.Natural
	return l
}

// opening shows all of a picture if it can then be read with ease, and else its top, as wide as the screen.
func opening(l camera.Limits) camera.Camera {
	x, y := l.Zooms()
	zoom := min(x, y, mostOpen)
	if zoom < leastOpening {
		if zoom = min(x, 1); x < smallestLegible {
			zoom = leastOpening
		}
	}
	return l.Centred(math.Floor(zoom/zoomGrain+1e-9) * zoomGrain)
}

// refitPicture keeps a picture that the user has not moved in the middle of a screen that changes size.
func (v *Viewer) refitPicture(l camera.Limits) {
	if home := opening(l); home != v.opened {
		if v.target == v.opened {
			v.jump(home)
		}
		v.opened = home
	}
}

// toggle passes a click to a picture. What was clicked stays under the pointer.
func (v *Viewer) toggle(e Event) bool {
	picture, ok := v.view.(Picture)
	if !ok {
		return false
	}
	f := v.frame()
	place, _ := v.view.Pick(f, e.X, e.Y)
	before, _ := v.view.Locate(place)
	if !picture.Toggle(f, e) {
		return false
	}
	after, _ := v.view.Locate(place)
	c := v.target
	c.X.Origin, c.Y.Origin = c.X.Origin+after.Start-before.Start, c.Y.Origin+after.FirstRow-before.FirstRow
	v.jump(c)
	v.opened = opening(v.limits())
	return true
}

func (v *Viewer) revealInPicture(picture Picture, place panel.Place, now time.Time) {
	picture.Unfold(place)
	v.refit()
	w, found := v.view.Locate(place)
	if !found {
		return
	}
	l, c := v.limits(), v.target
	if c.X.Scale < (smallestLegible-1e-9)*l.X.Natural {
		c = opening(l)
	}
	c.X, c.Y = l.X.Bring(c.X, w.Start, w.End), l.Y.Bring(c.Y, w.FirstRow, w.FirstRow+w.Rows)
	v.glide(c, now)
}
