package scene

import (
	"math"
	"slices"
)

// Crop makes the scene smaller, and drops what then lies outside it. Nothing can be added afterwards.
func (s *Scene) Crop(width, height float64) {
	s.Width, s.Height = int(math.Round(width*s.Scale)), int(math.Round(height*s.Scale))
	right, bottom := float32(s.Width), float32(s.Height)
	cut := func(b *Box) { b.X1, b.Y1 = min(b.X1, right), min(b.Y1, bottom) }
	empty := func(b Box) bool { return b.X0 >= b.X1 || b.Y0 >= b.Y1 }
	for _, l := range s.Layers {
		cut(&l.Clip)
		for i := range l.Boxes {
			cut(&l.Boxes[i])
		}
		l.Boxes = slices.DeleteFunc(l.Boxes, empty)
		l.Texts = slices.DeleteFunc(l.Texts, func(t Text) bool { return t.Y < 0 || t.Y > bottom || t.X >= right })
	}
	s.Layers = slices.DeleteFunc(s.Layers, func(l *Layer) bool { return empty(l.Clip) })
}
