// Package camera converts between a document's units and pixels, and says how
// the view may move. Its types are values: every move returns a new camera.
package camera

import "math"

// An Axis maps units (time, or rows) to pixels from the plot's edge.
type Axis struct {
	Origin float64 // the unit at the edge
	Scale  float64 // pixels per unit
	// wanted is the scale before limits. Both axes zoom together, but each stops at
	// limits of its own; remembering the overshoot restores their ratio on the way back.
	wanted  float64
	squeeze float64
}

// NewAxis returns an axis.
func NewAxis(origin, scale float64) Axis { return Axis{Origin: origin, Scale: scale, wanted: scale} }

// Pixel converts from units.
func (a Axis) Pixel(unit float64) float64 { return (unit - a.Origin) * a.Scale }

// Unit converts from pixels.
func (a Axis) Unit(pixel float64) float64 { return a.Origin + pixel/a.Scale }

// Squeezed returns the axis scaled for the time being: [Axis.Restored] undoes it.
func (a Axis) Squeezed(factor float64) Axis {
	a.Scale *= factor
	a.wanted, a.squeeze = a.Scale, factor
	return a
}

// Restored returns the axis as it was before [Axis.Squeezed].
func (a Axis) Restored() Axis {
	if a.squeeze == 0 {
		return a
	}
	return NewAxis(a.Origin, a.Scale/a.squeeze)
}

// A Range is what there is to see along an axis, and the room to see it in.
type Range struct {
	Min, Max float64
	Natural  float64 // the scale at 100%
	Largest  float64 // the scale at which zooming in stops
	Fixed    bool    // the axis scrolls but does not zoom
	Margin   float64 // pixels left free before Min and after Max
	Pixels   float64
}

func (r Range) fit() float64 { return max(r.Pixels-2*r.Margin, 1) / max(r.Max-r.Min, 1e-9) }

func (r Range) smallest() float64 { return min(r.fit(), r.Natural) }

// Home returns the axis at the start of the range.
func (r Range) Home(scale float64) Axis { return NewAxis(r.Min-r.Margin/scale, scale) }

// Keep stops the axis where the last of the range would leave the view.
func (r Range) Keep(a Axis) Axis {
	visible := r.Pixels / a.Scale
	a.Origin = max(min(a.Origin, r.Max-min(0.1*visible, r.Max-r.Min)), r.Min-0.9*visible)
	return a
}

// gather gives up empty space as the view widens, until the whole range is in it.
func (r Range) gather(a Axis) Axis {
	home, share := r.Home(a.Scale).Origin, min(r.fit()/a.Scale, 1)
	a.Origin = max(min(a.Origin, home+(r.Max-r.Min)*(1-share*share)), home)
	return a
}

// reach returns the factor at which zooming stops changing the axis.
func (r Range) reach(a Axis, in bool) float64 {
	switch {
	case r.Fixed:
		return 1
	case in:
		return max(r.Largest/a.wanted, 1)
	}
	return min(r.smallest()/a.wanted, 1)
}

func (r Range) zoom(a Axis, factor, pixel float64) Axis {
	if r.Fixed {
		return a
	}
	unit := a.Unit(pixel)
	a.wanted *= factor
	a.Scale = min(max(a.wanted, min(r.smallest(), a.Scale)), max(r.Largest, a.Scale))
	if a.Origin = unit - pixel/a.Scale; factor < 1 {
		return r.gather(a)
	}
	return r.Keep(a)
}

// Show moves the axis as little as it takes to have [from, to] in view, or at least from.
func (r Range) Show(a Axis, from, to float64) Axis {
	margin := min(r.Margin*4, r.Pixels/4) / a.Scale
	a.Origin = min(max(a.Origin, to+margin-r.Pixels/a.Scale), from-margin)
	return a
}

// A Camera has time along X and rows along Y.
type Camera struct{ X, Y Axis }

// Limits are the two ranges of a view.
type Limits struct {
	X, Y   Range
	Locked bool // the axes keep the ratio of their natural scales
}

// Zoom scales both axes about a point.
func (l Limits) Zoom(c Camera, factor, x, y float64) Camera {
	if l.Locked {
		return l.zoomLocked(c, factor, x, y)
	}
	if factor > 1 {
		factor = min(factor, max(l.X.reach(c.X, true), l.Y.reach(c.Y, true)))
	} else {
		factor = max(factor, min(l.X.reach(c.X, false), l.Y.reach(c.Y, false)))
	}
	return Camera{l.X.zoom(c.X, factor, x), l.Y.zoom(c.Y, factor, y)}
}

// Stretch scales time alone.
func (l Limits) Stretch(c Camera, factor, x float64) Camera {
	c.X.wanted, l.Y.Fixed = c.X.Scale, true
	return l.Zoom(c, factor, x, l.Y.Pixels/2)
}

// Pan moves the view by pixels.
func (l Limits) Pan(c Camera, dx, dy float64) Camera {
	c.X.Origin, c.Y.Origin = c.X.Unit(dx), c.Y.Unit(dy)
	return Camera{l.X.Keep(c.X), l.Y.Keep(c.Y)}
}

// Fit shows everything.
func (l Limits) Fit() Camera {
	if x, y := l.Zooms(); l.Locked {
		return l.Centred(min(x, y, l.X.Largest/l.X.Natural))
	}
	c := Camera{l.X.Home(min(l.X.fit(), l.X.Largest)), l.Y.Home(l.Y.Natural)}
	if l.Y.Fixed {
		return c
	}
	c.Y = l.Y.Home(l.Y.smallest())
	if zoom := min(c.X.Scale/l.X.Natural, c.Y.Scale/l.Y.Natural); zoom < 1 {
		c.X.wanted, c.Y.wanted = zoom*max(l.X.Natural, c.X.Scale), zoom*l.Y.Natural
	}
	return c
}

// Between returns the camera a share of the way from a to b. Scale changes
// geometrically, and a point that is in the same place in both stays there.
func Between(a, b Camera, share float64) Camera {
	between := func(a, b Axis) Axis {
		scale, moved := a.Scale*math.Pow(b.Scale/a.Scale, share), share
		if math.Abs(b.Scale/a.Scale-1) > 1e-9 {
			moved = (1/scale - 1/a.Scale) / (1/b.Scale - 1/a.Scale)
		}
		return NewAxis(a.Origin+(b.Origin-a.Origin)*moved, scale)
	}
	return Camera{between(a.X, b.X), between(a.Y, b.Y)}
}
