package diagramview

import (
	"math"

	"stagelight/model/diagram"
	"stagelight/model/pause"
	"stagelight/viewer/scene"
)

// A shape is what a piece of a route is drawn as.
type shape int

const (
	level shape = iota
	upright
	corner
	join
	leftHead
	rightHead
	label
	shapes
)

// A piece is a segment of a route, a point of it, or the line that its label stands on.
type piece struct {
	diagram.Box
	route int
}

// A bunch is a tree of pieces, in which a frame goes down only as far as pixels tell them apart.
// Edges of a bundle share their lines, and far out many fall on the same pixels.
type bunch struct {
	pieces []piece
	// Outer holds all the pieces. Inner has their greatest starts and their least ends,
	// so it is inside out by as much as they lack a common point.
	outer, inner diagram.Box
	halves       *[2]bunch // once they are needed
}

func newBunch(pieces []piece) bunch {
	b := bunch{pieces: pieces, outer: pieces[0].Box, inner: pieces[0].Box}
	for _, p := range pieces[1:] {
		b.outer = diagram.Box{X0: min(b.outer.X0, p.X0), Y0: min(b.outer.Y0, p.Y0), X1: max(b.outer.X1, p.X1), Y1: max(b.outer.Y1, p.Y1)}
		b.inner = diagram.Box{X0: max(b.inner.X0, p.X0), Y0: max(b.inner.Y0, p.Y0), X1: min(b.inner.X1, p.X1), Y1: min(b.inner.Y1, p.Y1)}
	}
	return b
}

// visit calls draw for each part in sight whose pieces meet within half a pixel, with the area of them all and the route of one.
func (b *bunch) visit(p *pen, draw func(r scene.Rect, route int)) {
	r := p.rect(b.outer)
	if !p.sees(grown(r, diagram.LineHeight*max(p.zoom, 1))) {
		return
	}
	gapX, gapY := b.inner.X0-b.inner.X1, b.inner.Y0-b.inner.Y1
	if apart := max(gapX, gapY)*p.zoom > p.Pixel()/2; !apart {
		draw(r, b.pieces[0].route)
		return
	}
	if b.halves == nil {
		n := 0
		for i, each := range b.pieces {
			if gapX > gapY && each.X0 <= b.inner.X1+gapX/2 || gapX <= gapY && each.Y0 <= b.inner.Y1+gapY/2 {
				b.pieces[i], b.pieces[n] = b.pieces[n], each
				n++
			}
		}
		b.halves = &[2]bunch{newBunch(b.pieces[:n]), newBunch(b.pieces[n:])}
	}
	b.halves[0].visit(p, draw)
	b.halves[1].visit(p, draw)
}

// A sheaf holds the routes that look alike, by the shapes of their pieces.
type sheaf struct {
	kind    diagram.EdgeKind
	bunches [shapes]bunch
}

// sheaves cuts up the routes that are wanted, or all if that is nil.
func (v *View) sheaves(wanted []bool) (all []sheaf) {
	indexes := map[diagram.EdgeKind]int{}
	for i, route := range v.l.Routes {
		if pause.Step(); wanted != nil && !wanted[i] {
			continue
		}
		kind := v.d.EdgeKinds[v.d.Edges[route.Edge].Kind]
		kind.Name = ""
		index, known := indexes[kind]
		if !known {
			index, indexes[kind], all = len(all), len(all), append(all, sheaf{kind: kind})
		}
		add := func(s shape, a, b diagram.Point) {
			to := &all[index].bunches[s]
			to.pieces = append(to.pieces, piece{diagram.Box{X0: min(a.X, b.X), Y0: min(a.Y, b.Y), X1: max(a.X, b.X), Y1: max(a.Y, b.Y)}, i})
		}
		for j, b := range route.Points[1:] {
			a := route.Points[j]
			add(shape(j%2), a, b) // level and upright take turns
			switch last := j == len(route.Points)-2; {
			case last && b.X < a.X:
				add(leftHead, b, b)
			case last:
				add(rightHead, b, b)
			case route.Joins[j+1]:
				add(join, b, b)
			default:
				add(corner, b, b)
			}
		}
		if l := route.Label; l.X1 > l.X0 {
			add(label, diagram.Point{X: l.X0, Y: l.Y1}, diagram.Point{X: l.X1, Y: l.Y1})
		}
	}
	for i := range all {
		for s, b := range all[i].bunches {
			if b.pieces != nil {
				all[i].bunches[s] = newBunch(b.pieces)
			}
		}
	}
	return all
}

// drawRoutes adds those that the selection lights, or else all, which are pale if it lights any.
func (v *View) drawRoutes(p *pen, focus *focus, lit bool) {
	const smallestHeads = 0.3 // zoom
	sheaves, width := v.routes, max(math.Floor(p.zoom), 1)
	if lit {
		if sheaves = focus.sheaves; p.legible {
			width++
		}
	}
	pale := focus.routes != nil && !lit
	for i := range sheaves {
		kind := &sheaves[i].kind
		c := p.theme.Stroke(float64(kind.Hue))
		if pale {
			c = c.Mix(p.theme.Background, 0.82)
		}
		for s := range shapes {
			b := &sheaves[i].bunches[s]
			if b.pieces == nil || s == label && !p.legible || s > upright && s < label && p.zoom < smallestHeads {
				continue
			}
			b.visit(p, func(r scene.Rect, route int) {
				start := diagram.Point{X: r.X0, Y: r.Y0}
				switch s {
				case level:
					p.stroke(start, diagram.Point{X: r.X1, Y: r.Y0}, width, kind.Dash, c)
				case upright:
					p.stroke(start, diagram.Point{X: r.X0, Y: r.Y1}, width, kind.Dash, c)
				case corner:
					p.Fill(grown(r, width/2), c)
				case join:
					p.Fill(grown(r, width/2+1), c)
				case leftHead:
					p.head(start, -1, width, kind.Head, c)
				case rightHead:
					p.head(start, 1, width, kind.Head, c)
				case label:
					if at := &v.l.Routes[route]; !pale || !focus.routes[route] {
						r = p.rect(at.Label)
						p.text(r.X0, r.X1, (r.Y0+r.Y1)/2, scene.Centre, c, v.d.Edges[at.Edge].Label)
					}
				}
			})
		}
	}
}
