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
func (p *Painter) text(t *scene.Text) {
	x, rest := t.X, t.Text
	glyphs := p.atlas.glyphsOf(t.Cell)
	for len(rest) > 0 {
		size, cells := 1, 1
		if rest[0] >= utf8.RuneSelf || len(rest) > 1 && rest[1] >= utf8.RuneSelf && startsWithMark(rest[1:]) {
			last := strings.LastIndexFunc(rest, foreign)
			_, width := utf8.DecodeRuneInString(rest[last:])
			size = last + width
			cells = scene.Cells(rest[:size])
			p.sprite(p.atlas.run(rest[:size], t.Cell, p.flushGlyphs), x, t)
		} else if c := rest[0]; c > ' ' {
			if !glyphs[c].drawn {
				glyphs[c] = p.atlas.draw(rest[:1], t.Cell, p.flushGlyphs)
			}
			p.sprite(&glyphs[c], x, t)
		}
		x, rest = x+float32(cells*t.Cell), rest[size:]
	}
}

func startsWithMark(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsMark(r)
}

func (p *Painter) sprite(s *sprite, x float32, t *scene.Text) {
	x, y := x+s.dx, t.Y+s.dy
	q := p.box(&scene.Box{X0: x, Y0: y, X1: x + s.x1 - s.x0, Y1: y + s.y1 - s.y0, Color: t.Color})
	q[0].SrcX, q[0].SrcY, q[1].SrcX, q[1].SrcY = s.x0, s.y0, s.x1, s.y0
	q[2].SrcX, q[2].SrcY, q[3].SrcX, q[3].SrcY = s.x0, s.y1, s.x1, s.y1
}
