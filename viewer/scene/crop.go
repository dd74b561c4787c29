package scene

import (
	"math"
	"slices"
)

// Crop makes an area the whole scene, and drops what lies outside it. Nothing can be added afterwards.
func (s *Scene) Crop(area Rect) {
	pixel := func(v float64) float32 { return float32(math.Round(v * s.Scale)) }
	x, y := pixel(area.X0), pixel(area.Y0)
	width, height := pixel(area.X1)-x, pixel(area.Y1)-y
	cut := func(b *Box) {
		b.X0, b.Y0, b.X1, b.Y1 = max(b.X0-x, 0), max(b.Y0-y, 0), min(b.X1-x, width), min(b.Y1-y, height)
	}
	empty := func(b Box) bool { return b.X0 >= b.X1 || b.Y0 >= b.Y1 }
	for _, l := range s.Layers {
		cut(&l.Clip)
		for i := range l.Boxes {
			cut(&l.Boxes[i])
		}
		for i := range l.Texts {
			t := &l.Texts[i]
			t.X, t.Y = t.X-x, t.Y-y
		}
		for i := range l.Lines {
			line := &l.Lines[i]
			line.X0, line.Y0, line.X1, line.Y1 = line.X0-x, line.Y0-y, line.X1-x, line.Y1-y
		}
		for i := range l.Triangles {
			for corner := range l.Triangles[i].X {
				l.Triangles[i].X[corner] -= x
				l.Triangles[i].Y[corner] -= y
			}
		}
		l.Boxes = slices.DeleteFunc(l.Boxes, empty)
		l.Texts = slices.DeleteFunc(l.Texts, func(t Text) bool { return t.Y < 0 || t.Y > height || t.X >= width })
	}
	s.Layers = slices.DeleteFunc(s.Layers, func(l *Layer) bool { return empty(l.Clip) })
	s.Width, s.Height = int(width), int(height)
}
