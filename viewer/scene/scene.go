// Package scene is the draw list that every view builds and every painter reads.
//
// Views speak in CSS pixels and float64. A scene holds device pixels and float32,
// clipped and snapped already, so painters have nothing to decide.
package scene

import "math"

// A Rect is an area in CSS pixels.
type Rect struct{ X0, Y0, X1, Y1 float64 }

// Width returns X1 - X0.
func (r Rect) Width() float64 { return r.X1 - r.X0 }

// Height returns Y1 - Y0.
func (r Rect) Height() float64 { return r.Y1 - r.Y0 }

// Contains reports whether a point is inside.
func (r Rect) Contains(x, y float64) bool { return x >= r.X0 && x < r.X1 && y >= r.Y0 && y < r.Y1 }

// A Box is a filled rectangle of whole device pixels.
type Box struct {
	X0, Y0, X1, Y1 float32
	Color          Color
}

// A Line is a smooth stroke.
type Line struct {
	X0, Y0, X1, Y1, Width float32
	Color                 Color
}

// A Triangle is filled.
type Triangle struct {
	X, Y  [3]float32
	Color Color
}

// A Layer is painted in this order: boxes, texts, lines, triangles. Only texts can reach past its clip.
type Layer struct {
	Clip      Box
	Boxes     []Box
	Texts     []Text
	Lines     []Line
	Triangles []Triangle

	scale          float64
	x0, y0, x1, y1 float64 // Clip
}

// A Scene is a list of layers, the lowest first.
type Scene struct {
	Width, Height int     // device pixels
	Scale         float64 // device pixels per CSS pixel
	Layers        []*Layer
}

// Reset empties the scene and keeps its memory.
func (s *Scene) Reset(width, height int, scale float64) {
	s.Width, s.Height, s.Scale, s.Layers = width, height, scale, s.Layers[:0]
}

// Layer adds a layer on top.
func (s *Scene) Layer(clip Rect) *Layer {
	n := len(s.Layers)
	if n < cap(s.Layers) && s.Layers[:n+1][n] != nil {
		s.Layers = s.Layers[:n+1]
	} else {
		s.Layers = append(s.Layers, &Layer{})
	}
	l := s.Layers[n]
	*l = Layer{Boxes: l.Boxes[:0], Texts: l.Texts[:0], Lines: l.Lines[:0], Triangles: l.Triangles[:0], scale: s.Scale}
	l.x0, l.y0, l.x1, l.y1 = l.snap(clip.X0), l.snap(clip.Y0), l.snap(clip.X1), l.snap(clip.Y1)
	l.Clip = Box{X0: float32(l.x0), Y0: float32(l.y0), X1: float32(l.x1), Y1: float32(l.y1)}
	return l
}

func (l *Layer) snap(v float64) float64 { return math.Floor(v*l.scale + 0.5) }

// Pixel returns the size of a device pixel.
func (l *Layer) Pixel() float64 { return 1 / l.scale }

// Fill adds a rectangle. However thin, it covers a device pixel.
func (l *Layer) Fill(r Rect, c Color) {
	x0, y0, x1, y1 := l.snap(r.X0), l.snap(r.Y0), l.snap(r.X1), l.snap(r.Y1)
	if x1 <= x0 {
		x1 = x0 + 1
	}
	if y1 <= y0 {
		y1 = y0 + 1
	}
	if x0 < l.x0 || x1 > l.x1 || y0 < l.y0 || y1 > l.y1 {
		x0, y0, x1, y1 = max(x0, l.x0), max(y0, l.y0), min(x1, l.x1), min(y1, l.y1)
		if x0 >= x1 || y0 >= y1 {
			return
		}
	}
	l.Boxes = append(l.Boxes, Box{float32(x0), float32(y0), float32(x1), float32(y1), c})
}

// Outline adds a border just inside r.
func (l *Layer) Outline(r Rect, width float64, c Color) {
	l.Fill(Rect{r.X0, r.Y0, r.X1, r.Y0 + width}, c)
	l.Fill(Rect{r.X0, r.Y1 - width, r.X1, r.Y1}, c)
	l.Fill(Rect{r.X0, r.Y0, r.X0 + width, r.Y1}, c)
	l.Fill(Rect{r.X1 - width, r.Y0, r.X1, r.Y1}, c)
}
