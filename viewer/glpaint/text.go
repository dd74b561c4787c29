//go:build js

package glpaint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"stagelight/viewer/scene"
)

func foreign(r rune) bool { return r >= utf8.RuneSelf }

// text adds ASCII glyph by glyph. From the first other character to the last, it
// is one sprite, so that the browser can shape and order any script.
func (p *Painter) text(t *scene.Text, clip *scene.Box) {
	x, rest := t.X, t.Text
	glyphs := p.atlas.glyphsOf(t.Cell)
	for len(rest) > 0 {
		size, cells := 1, 1
		if rest[0] >= utf8.RuneSelf || len(rest) > 1 && rest[1] >= utf8.RuneSelf && startsWithMark(rest[1:]) {
			last := strings.LastIndexFunc(rest, foreign)
			_, width := utf8.DecodeRuneInString(rest[last:])
			size = last + width
			cells = scene.Cells(rest[:size])
			p.sprite(p.atlas.run(rest[:size], t.Cell, p.flushGlyphs), x, t, clip)
		} else if c := rest[0]; c > ' ' {
			if !glyphs[c].drawn {
				glyphs[c] = p.atlas.draw(rest[:1], t.Cell, p.flushGlyphs)
			}
			p.sprite(&glyphs[c], x, t, clip)
		}
		x, rest = x+float32(cells*t.Cell), rest[size:]
	}
}

func startsWithMark(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsMark(r)
}

// sprite clips by hand, because Ebitengine's clipping is upside down on the final screen.
func (p *Painter) sprite(s *sprite, x float32, t *scene.Text, clip *scene.Box) {
	x, y := x+s.dx, t.Y+s.dy
	b := scene.Box{X0: x, Y0: y, X1: x + s.x1 - s.x0, Y1: y + s.y1 - s.y0, Color: t.Color}
	if b.X0 < clip.X0 || b.Y0 < clip.Y0 || b.X1 > clip.X1 || b.Y1 > clip.Y1 {
		b.X0, b.Y0, b.X1, b.Y1 = max(b.X0, clip.X0), max(b.Y0, clip.Y0), min(b.X1, clip.X1), min(b.Y1, clip.Y1)
		if b.X0 >= b.X1 || b.Y0 >= b.Y1 {
			return
		}
	}
	q := p.box(&b)
	for i := range q {
		q[i].SrcX, q[i].SrcY = q[i].DstX-x+s.x0, q[i].DstY-y+s.y0
	}
}
