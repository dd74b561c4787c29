package scene

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Advance is the width of a character cell as a share of the font size. All text
// is monospaced, so views can lay it out without asking a browser.
const Advance = 0.6

// FontFamily lists, for CSS, fonts whose cells are close to [Advance].
const FontFamily = `ui-monospace, "SF Mono", Menlo, "Cascadia Mono", "DejaVu Sans Mono", "Liberation Mono", Consolas, monospace`

// A Text starts at X and is centred on Y.
type Text struct {
	X, Y  float32
	Cell  int // the width of a character in device pixels
	Color Color
	Text  string
}

// A Font is a size at which cells are whole device pixels, which keeps text sharp.
type Font struct {
	Width float64 // of a cell, in CSS pixels
	cell  int
}

// Font returns the font nearest to a size in CSS pixels.
func (l *Layer) Font(size float64) Font {
	cell := max(l.snap(size*Advance), 1)
	return Font{cell / l.scale, int(cell)}
}

// An Align places text within its room.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// Text adds a line of text between x0 and x1, shortened if it does not fit.
func (l *Layer) Text(x0, x1, y float64, align Align, font Font, c Color, text string) {
	text, cells := fit(text, int(min((x1-x0)/font.Width+0.01, 1<<16)))
	x := l.snap(x0 + (x1-x0-float64(cells)*font.Width)*float64(align))
	if cells > 0 && x < l.x1 && x+float64(cells*font.cell) > l.x0 {
		l.Texts = append(l.Texts, Text{float32(x), float32(l.snap(y)), font.cell, c, text})
	}
}

// Cells returns the width of text in cells.
func Cells(text string) (cells int) {
	for _, r := range text {
		cells += runeCells(r)
	}
	return cells
}

func runeCells(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// fit shortens text to at most room cells and returns how many it takes.
func fit(text string, room int) (string, int) {
	cells, cut, cutCells := 0, 0, 0
	for i, r := range text {
		if cells < room {
			cut, cutCells = i, cells
		}
		if cells += runeCells(r); cells <= room {
			continue
		}
		if cutCells < 2 { // too little is left to be worth an ellipsis
			return text[:i], cells - runeCells(r)
		}
		return text[:cut] + "…", cutCells + 1
	}
	return text, cells
}
