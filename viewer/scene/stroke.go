package scene

import "math"

// Line adds a stroke. Its ends may lie any distance outside the clip.
func (l *Layer) Line(x0, y0, x1, y1, width float64, c Color) {
	x0, y0, x1, y1, width = x0*l.scale, y0*l.scale, x1*l.scale, y1*l.scale, width*l.scale
	dx, dy := x1-x0, y1-y0
	from, to := inside(0, 1, x0, dx, l.x0, l.x1)
	if from, to = inside(from, to, y0, dy, l.y0, l.y1); from < to && (dx != 0 || dy != 0) {
		l.Lines = append(l.Lines, Line{
			float32(x0 + from*dx), float32(y0 + from*dy), float32(x0 + to*dx), float32(y0 + to*dy), float32(width), c,
		})
	}
}

// inside narrows [from, to] to the t for which start + t*delta lies in [low, high].
func inside(from, to, start, delta, low, high float64) (float64, float64) {
	if delta == 0 {
		if start < low || start > high {
			return 1, 0
		}
		return from, to
	}
	a, b := (low-start)/delta, (high-start)/delta
	return max(from, min(a, b)), min(to, max(a, b))
}

// Triangle adds a small triangle, if it lies within the clip.
func (l *Layer) Triangle(x0, y0, x1, y1, x2, y2 float64, c Color) {
	s := l.scale
	if min(x0, x1, x2)*s < l.x0 || max(x0, x1, x2)*s > l.x1 || min(y0, y1, y2)*s < l.y0 || max(y0, y1, y2)*s > l.y1 {
		return
	}
	l.Triangles = append(l.Triangles, Triangle{
		[3]float32{float32(x0 * s), float32(x1 * s), float32(x2 * s)},
		[3]float32{float32(y0 * s), float32(y1 * s), float32(y2 * s)},
		c,
	})
}

// Arrow adds a stroke with a head of the given length at its second end.
func (l *Layer) Arrow(x0, y0, x1, y1, width, head float64, c Color) {
	length := math.Sqrt((x1-x0)*(x1-x0) + (y1-y0)*(y1-y0))
	if length == 0 {
		return
	}
	head = min(head, length)
	dx, dy := (x1-x0)/length*head, (y1-y0)/length*head
	l.Line(x0, y0, x1-dx*0.9, y1-dy*0.9, width, c)
	const spread = 0.4
	l.Triangle(x1, y1, x1-dx-dy*spread, y1-dy+dx*spread, x1-dx+dy*spread, y1-dy-dx*spread, c)
}
