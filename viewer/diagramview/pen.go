package diagramview

import (
	"math"

	"stagelight/model/diagram"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// A pen draws the shapes of a diagram at a zoom, in screen coordinates.
type pen struct {
	*scene.Layer
	theme *theme.Theme
	clip  scene.Rect
	zoom  float64
	font  scene.Font
	// origin is where the diagram's corner is. Dashes count from it, so that those of edges on one trunk coincide.
	origin  diagram.Point
	legible bool
}

func newPen(s *scene.Scene, t *theme.Theme, clip scene.Rect, zoom float64, origin diagram.Point) *pen {
	const narrowestCell = 4
	l := s.Layer(clip)
	// Rounded down, so that text always fits the room that the layout gave it.
	cell := math.Floor(diagram.Cell*zoom/l.Pixel() + 1e-6)
	return &pen{l, t, clip, zoom, l.Font(cell * l.Pixel() / scene.Advance), origin, cell >= narrowestCell}
}

func (p *pen) point(at diagram.Point) diagram.Point {
	return diagram.Point{X: p.origin.X + at.X*p.zoom, Y: p.origin.Y + at.Y*p.zoom}
}

func (p *pen) rect(b diagram.Box) scene.Rect {
	return scene.Rect{X0: p.origin.X + b.X0*p.zoom, Y0: p.origin.Y + b.Y0*p.zoom, X1: p.origin.X + b.X1*p.zoom, Y1: p.origin.Y + b.Y1*p.zoom}
}

func (p *pen) sees(r scene.Rect) bool {
	return r.X1 >= p.clip.X0 && r.X0 <= p.clip.X1 && r.Y1 >= p.clip.Y0 && r.Y0 <= p.clip.Y1
}

// text adds a line if it can be read, and returns where it ends.
func (p *pen) text(x0, x1, y float64, align scene.Align, c scene.Color, text string) float64 {
	if !p.legible || x1 <= x0 {
		return x0
	}
	p.Text(x0, x1, y, align, p.font, c, text)
	return min(x0+p.width(text), x1)
}

func (p *pen) width(text string) float64 { return float64(scene.Cells(text)) * p.font.Width }

func grown(r scene.Rect, by float64) scene.Rect {
	return scene.Rect{X0: r.X0 - by, Y0: r.Y0 - by, X1: r.X1 + by, Y1: r.Y1 + by}
}

// rounded fills a rectangle but for its corners.
func (p *pen) rounded(r scene.Rect, radius float64, c scene.Color) {
	if radius = math.Round(radius * min(p.zoom, 1)); radius < 1 || min(r.Width(), r.Height()) < 4*radius {
		p.Fill(r, c)
		return
	}
	p.Fill(scene.Rect{X0: r.X0, Y0: r.Y0 + radius, X1: r.X1, Y1: r.Y1 - radius}, c)
	for i := 0.0; i < radius; i++ {
		p.Fill(scene.Rect{X0: r.X0 + radius - i, Y0: r.Y0 + i, X1: r.X1 - radius + i, Y1: r.Y0 + i + 1}, c)
		p.Fill(scene.Rect{X0: r.X0 + radius - i, Y0: r.Y1 - i - 1, X1: r.X1 - radius + i, Y1: r.Y1 - i}, c)
	}
}

// box adds a filled shape with an outline.
func (p *pen) box(r scene.Rect, fill, outline scene.Color, dashed bool) {
	if !dashed {
		p.rounded(r, 2, outline)
		p.rounded(grown(r, -1), 1, fill)
		return
	}
	p.Fill(r, fill)
	r = grown(r, -0.5)
	corners := [...]diagram.Point{{X: r.X0, Y: r.Y0}, {X: r.X1, Y: r.Y0}, {X: r.X1, Y: r.Y1}, {X: r.X0, Y: r.Y1}}
	for i, from := range corners {
		p.stroke(from, corners[(i+1)%4], 1, diagram.Dashed, outline)
	}
}

// patterns are lengths that are drawn and left out in turn.
var patterns = [diagram.Dashes][]float64{diagram.Dashed: {6, 3}, diagram.Dotted: {2, 2}, diagram.DashDot: {8, 2, 2, 2}}

// stroke adds a line that is level or upright.
func (p *pen) stroke(a, b diagram.Point, width float64, dash diagram.Dash, c scene.Color) {
	level := math.Abs(a.Y-b.Y) < math.Abs(a.X-b.X)
	from, to, across, origin := max(min(a.X, b.X), p.clip.X0), min(max(a.X, b.X), p.clip.X1), a.Y, p.origin.X
	low, high := p.clip.Y0, p.clip.Y1
	if !level {
		from, to, across, origin = max(min(a.Y, b.Y), low), min(max(a.Y, b.Y), high), a.X, p.origin.Y
		low, high = p.clip.X0, p.clip.X1
	}
	piece := func(from, to float64) {
		if r := (scene.Rect{X0: from, Y0: across - width/2, X1: to, Y1: across + width/2}); from < to && level {
			p.Fill(r, c)
		} else if from < to {
			p.Fill(scene.Rect{X0: r.Y0, Y0: r.X0, X1: r.Y1, Y1: r.X1}, c)
		}
	}
	if across < low-width || across > high+width {
		return
	}
	pattern, period := patterns[dash], 0.0
	if pattern == nil || !p.legible {
		piece(from, to)
		return
	}
	for _, length := range pattern {
		period += length
	}
	at := math.Round(origin) + period*math.Floor((from-math.Round(origin))/period)
	for i := 0; at < to; at, i = at+pattern[i], (i+1)%len(pattern) {
		if i%2 == 0 {
			piece(max(at, from), min(at+pattern[i], to))
		}
	}
}

// centre returns the middle of the device pixels that a stroke at a position covers.
func (p *pen) centre(at, width float64) float64 {
	snap := func(v float64) float64 { return math.Floor(v/p.Pixel()+0.5) * p.Pixel() }
	return (snap(at-width/2) + snap(at+width/2)) / 2
}

// head adds the end of a level edge. Direction is 1 for one that points right, and -1 for left.
func (p *pen) head(tip diagram.Point, direction, width float64, head diagram.Head, c scene.Color) {
	size := min(max(p.zoom, 0.8), 1.6)
	x, y, length, half := tip.X, p.centre(tip.Y, width), 7*size*direction, 3.2*size
	switch head {
	case diagram.Open:
		p.Line(x-length, y-half-0.5, x, y, 1.3, c)
		p.Line(x-length, y+half+0.5, x, y, 1.3, c)
	case diagram.Double:
		p.Triangle(x, y, x-length*0.8, y-half, x-length*0.8, y+half, c)
		p.Triangle(x-length*0.8, y, x-length*1.6, y-half, x-length*1.6, y+half, c)
	case diagram.Bar:
		p.Line(x-direction*2, y-half-1, x-direction*2, y+half+1, 2, c)
		p.Triangle(x-direction*3, y, x-length*1.3, y-half*0.8, x-length*1.3, y+half*0.8, c)
	case diagram.Lozenge:
		p.diamond(x-length*0.7, y, math.Abs(length)*0.7, half, c)
	default:
		p.Triangle(x, y, x-length, y-half, x-length, y+half, c)
	}
}

func (p *pen) diamond(x, y, rx, ry float64, c scene.Color) {
	p.Triangle(x-rx, y, x, y-ry, x+rx, y, c)
	p.Triangle(x-rx, y, x, y+ry, x+rx, y, c)
}

// mark adds a mark about a point.
func (p *pen) mark(x, y float64, mark diagram.Mark, c scene.Color) {
	r := max(math.Round(4*p.zoom), 2)
	x, y = math.Round(x), math.Round(y)
	bar := func(x0, y0, x1, y1 float64) {
		p.Fill(scene.Rect{X0: x + x0*r, Y0: y + y0*r, X1: x + x1*r, Y1: y + y1*r}, c)
	}
	switch t := r - 0.5; mark {
	case diagram.Square:
		bar(-1, -1, 1, 1)
	case diagram.Hollow:
		p.Outline(grown(scene.Rect{X0: x, Y0: y, X1: x, Y1: y}, r), max(math.Floor(r/3), 1), c)
	case diagram.Diamond:
		p.diamond(x, y, r, r, c)
	case diagram.Right:
		p.Triangle(x-t, y-t, x+t, y, x-t, y+t, c)
	case diagram.Left:
		p.Triangle(x+t, y-t, x-t, y, x+t, y+t, c)
	case diagram.Down:
		p.Triangle(x-t, y-t, x+t, y-t, x, y+t, c)
	case diagram.Up:
		p.Triangle(x-t, y+t, x+t, y+t, x, y-t, c)
	case diagram.Rows:
		bar(-1, -1.25, 1, -0.75)
		bar(-1, -0.25, 1, 0.25)
		bar(-1, 0.75, 1, 1.25)
	case diagram.Columns:
		bar(-1, -1, -0.25, 1)
		bar(0.25, -1, 1, 1)
	case diagram.Loop:
		const sides = 10
		for i := range sides {
			s0, c0 := math.Sincos(2 * math.Pi * float64(i) / sides)
			s1, c1 := math.Sincos(2 * math.Pi * (float64(i) + 1.1) / sides)
			p.Line(x+r*c0, y+r*s0, x+r*c1, y+r*s1, r/2.4, c)
		}
	case diagram.Cross:
		p.Line(x-t, y-t, x+t, y+t, r/2, c)
		p.Line(x-t, y+t, x+t, y-t, r/2, c)
	}
}

// badge adds the sign of a warning, or of a doubt, about a point.
func (p *pen) badge(x, y float64, doubt bool, colours palette) {
	sign, c := "!", colours.warn
	if doubt {
		sign, c = "?", colours.dim
	}
	r := max(6*p.zoom, 1.5)
	p.rounded(grown(scene.Rect{X0: x, Y0: y, X1: x, Y1: y}, r), 2, c)
	p.text(x-r, x+r, y, scene.Centre, p.theme.Background, sign)
}

// slot adds one cell of a strip: solid if the number of them is known, and else hollow.
func (p *pen) slot(r scene.Rect, assumed bool, c, ground scene.Color) {
	if !assumed {
		ground = ground.Mix(c, 0.55)
	}
	p.box(r, ground, c, false)
}
