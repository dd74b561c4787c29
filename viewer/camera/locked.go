package camera

// The moves of a camera whose axes keep one zoom, which is a scale over the natural one.

// Zooms returns the zoom at which each range just fits.
func (l Limits) Zooms() (x, y float64) { return l.X.fit() / l.X.Natural, l.Y.fit() / l.Y.Natural }

// centre returns the axis with the range in the middle or, if that is too long, at its start.
func (r Range) centre(scale float64) Axis {
	return NewAxis(min(r.Home(scale).Origin, (r.Min+r.Max-r.Pixels/scale)/2), scale)
}

// Centred returns the camera at a zoom, on the middle of what fits and the start of what does not.
func (l Limits) Centred(zoom float64) Camera {
	return Camera{l.X.centre(zoom * l.X.Natural), l.Y.centre(zoom * l.Y.Natural)}
}

// fill leaves no empty space on one side while some of the range is hidden on the other.
func (r Range) fill(a Axis) Axis {
	a.Origin = max(min(a.Origin, r.Max+(r.Margin-r.Pixels)/a.Scale), r.centre(a.Scale).Origin)
	return a
}

// Bring moves the axis only if [from, to] is not in view: to its middle, or to its start if it is too long.
func (r Range) Bring(a Axis, from, to float64) Axis {
	if a.Pixel(from) >= 0 && a.Pixel(to) <= r.Pixels {
		return a
	}
	a.Origin = min((from+to-r.Pixels/a.Scale)/2, from-r.Margin/a.Scale)
	return r.fill(a)
}

func (l Limits) zoomLocked(c Camera, factor, x, y float64) Camera {
	fitX, fitY := l.Zooms()
	now := c.X.Scale / l.X.Natural
	zoom := min(max(now*factor, min(fitX, fitY, 1, now)), max(l.X.Largest/l.X.Natural, now))
	about := func(r Range, a Axis, pixel float64) Axis {
		a = NewAxis(a.Unit(pixel)-pixel/(zoom*r.Natural), zoom*r.Natural)
		if factor < 1 {
			return r.fill(a)
		}
		return r.Keep(a)
	}
	return Camera{about(l.X, c.X, x), about(l.Y, c.Y, y)}
}
