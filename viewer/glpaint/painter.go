//go:build js

// Package glpaint paints a scene with Ebitengine.
//
// Without a GPU the cost of a frame is the pixels shaded, so shapes use a shader
// that only returns their colour, and smooth edges come from a feathered rim
// instead of multisampling.
package glpaint

import (
	"errors"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"stagelight/viewer/scene"
)

const solidShader = `//kage:unit pixels
package main

func Fragment(dst vec4, src vec2, color vec4) vec4 { return color }
`

const glyphShader = `//kage:unit pixels
package main

func Fragment(dst vec4, src vec2, color vec4) vec4 { return imageSrc0UnsafeAt(src) * color }
`

// usualQuads is more than all but the busiest frames have.
const usualQuads = 1 << 14

// A Painter keeps its buffers and its glyphs from frame to frame.
type Painter struct {
	solid, glyph *ebiten.Shader
	atlas        *atlas

	target   ebiten.FinalScreen
	vertices []ebiten.Vertex // four to a quad
	indices  []uint32
	blend    bool // the batch is not all opaque
}

// New returns a painter.
func New() (*Painter, error) {
	solid, solidErr := ebiten.NewShader([]byte(solidShader))
	glyph, glyphErr := ebiten.NewShader([]byte(glyphShader))
	return &Painter{solid: solid, glyph: glyph, atlas: newAtlas()}, errors.Join(solidErr, glyphErr)
}

// Paint covers the screen.
func (p *Painter) Paint(screen ebiten.FinalScreen, s *scene.Scene) {
	first := p.target == nil
	if p.target = screen; first {
		// Ebitengine waits for the GPU whenever it grows its buffers, so empty quads size them at once.
		for range usualQuads {
			p.quad(scene.Color{A: 255})
		}
	}
	for _, l := range s.Layers {
		for i := range l.Boxes {
			p.box(&l.Boxes[i])
		}
		if len(l.Texts) > 0 {
			p.flushSolid()
			for i := range l.Texts {
				p.text(&l.Texts[i], &l.Clip)
			}
			p.flushGlyphs()
		}
		for _, line := range l.Lines {
			p.line(line)
		}
		for _, t := range l.Triangles {
			p.triangle(t)
		}
	}
	p.flushSolid()
}

// quad adds four vertices of one colour, in Z order, for the caller to place.
func (p *Painter) quad(c scene.Color) *[4]ebiten.Vertex {
	n := len(p.vertices)
	if n+4 > cap(p.vertices) {
		p.vertices = append(make([]ebiten.Vertex, 0, 2*n+1024), p.vertices...)
	}
	p.vertices = p.vertices[:n+4]
	q := (*[4]ebiten.Vertex)(p.vertices[n:])
	p.blend = p.blend || c.A != 255
	a := float32(c.A) / 255
	r, g, b := float32(c.R)*a/255, float32(c.G)*a/255, float32(c.B)*a/255
	q[0].ColorR, q[0].ColorG, q[0].ColorB, q[0].ColorA = r, g, b, a
	q[1].ColorR, q[1].ColorG, q[1].ColorB, q[1].ColorA = r, g, b, a
	q[2].ColorR, q[2].ColorG, q[2].ColorB, q[2].ColorA = r, g, b, a
	q[3].ColorR, q[3].ColorG, q[3].ColorB, q[3].ColorA = r, g, b, a
	return q
}

func (p *Painter) box(b *scene.Box) *[4]ebiten.Vertex {
	q := p.quad(b.Color)
	q[0].DstX, q[0].DstY, q[1].DstX, q[1].DstY = b.X0, b.Y0, b.X1, b.Y0
	q[2].DstX, q[2].DstY, q[3].DstX, q[3].DstY = b.X0, b.Y1, b.X1, b.Y1
	return q
}

// feather adds a strip that fades from an edge to that edge moved by (dx, dy).
func (p *Painter) feather(x0, y0, x1, y1, dx, dy float32, c scene.Color) {
	q := p.quad(c)
	p.blend = true
	q[0].DstX, q[0].DstY, q[1].DstX, q[1].DstY = x0, y0, x1, y1
	q[2], q[3] = ebiten.Vertex{DstX: x0 + dx, DstY: y0 + dy}, ebiten.Vertex{DstX: x1 + dx, DstY: y1 + dy}
}

// normal returns the unit vector at a right angle to a line.
func normal(x0, y0, x1, y1 float32) (x, y float32) {
	length := max(float32(math.Sqrt(float64((x1-x0)*(x1-x0)+(y1-y0)*(y1-y0)))), 1e-6)
	return (y1 - y0) / length, (x0 - x1) / length
}

func (p *Painter) line(l scene.Line) {
	nx, ny := normal(l.X0, l.Y0, l.X1, l.Y1)
	core := max(l.Width-1, 0) / 2
	dx, dy := nx*core, ny*core
	if core > 0 {
		q := p.quad(l.Color)
		q[0].DstX, q[0].DstY, q[1].DstX, q[1].DstY = l.X0+dx, l.Y0+dy, l.X1+dx, l.Y1+dy
		q[2].DstX, q[2].DstY, q[3].DstX, q[3].DstY = l.X0-dx, l.Y0-dy, l.X1-dx, l.Y1-dy
	}
	p.feather(l.X0+dx, l.Y0+dy, l.X1+dx, l.Y1+dy, nx, ny, l.Color)
	p.feather(l.X0-dx, l.Y0-dy, l.X1-dx, l.Y1-dy, -nx, -ny, l.Color)
}

func (p *Painter) triangle(t scene.Triangle) {
	q := p.quad(t.Color)
	for i := range q {
		q[i].DstX, q[i].DstY = t.X[min(i, 2)], t.Y[min(i, 2)]
	}
	outward := float32(0.8)
	if (t.X[1]-t.X[0])*(t.Y[2]-t.Y[0]) < (t.Y[1]-t.Y[0])*(t.X[2]-t.X[0]) {
		outward = -outward
	}
	for i := range 3 {
		j := (i + 1) % 3
		nx, ny := normal(t.X[i], t.Y[i], t.X[j], t.Y[j])
		p.feather(t.X[i], t.Y[i], t.X[j], t.Y[j], nx*outward, ny*outward, t.Color)
	}
}

func (p *Painter) flush(shader *ebiten.Shader, options *ebiten.DrawTrianglesShaderOptions) {
	for n := uint32(len(p.indices) / 6 * 4); int(n) < len(p.vertices); n += 4 {
		p.indices = append(p.indices, n, n+1, n+2, n+1, n+3, n+2)
	}
	if len(p.vertices) > 0 {
		p.target.DrawTrianglesShader32(p.vertices, p.indices[:len(p.vertices)/4*6], shader, options)
	}
	p.vertices, p.blend = p.vertices[:0], false
}

func (p *Painter) flushSolid() {
	var options ebiten.DrawTrianglesShaderOptions
	if !p.blend {
		options.Blend = ebiten.BlendCopy
	}
	p.flush(p.solid, &options)
}

func (p *Painter) flushGlyphs() {
	p.flush(p.glyph, &ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{p.atlas.image}})
}
