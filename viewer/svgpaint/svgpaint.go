// Package svgpaint writes a scene as SVG. Text stays text, and shapes of one colour that follow each
// other share a path, so the file is as large as the picture is busy.
package svgpaint

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode"

	"stagelight/viewer/scene"
)

type painter struct {
	out   []byte
	style style // of the path that is open
}

// A style is a fill, or a stroke if it has a width. The zero style is that of no path.
type style struct {
	color scene.Color
	width float32
}

// Append adds the SVG document of a scene to dst.
func Append(dst []byte, s *scene.Scene, title string) []byte {
	p := &painter{out: fmt.Appendf(dst,
		`<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %d %d" font-family="%s" xml:space="preserve">`+"\n<title>%s</title>\n",
		float64(s.Width)/s.Scale, float64(s.Height)/s.Scale, s.Width, s.Height, strings.ReplaceAll(scene.FontFamily, `"`, "'"), escape(title))}
	for i, l := range s.Layers {
		for _, b := range l.Boxes {
			p.use(style{color: b.Color})
			p.add("M h v h z", b.X0, b.Y0, b.X1-b.X0, b.Y1-b.Y0, b.X0-b.X1)
		}
		p.texts(i, l)
		for _, line := range l.Lines {
			p.use(style{line.Color, line.Width})
			p.add("M L ", line.X0, line.Y0, line.X1, line.Y1)
		}
		for _, t := range l.Triangles {
			p.use(style{}) // triangles that share a path would cancel where they overlap
			p.use(style{color: t.Color})
			p.add("M L L z", t.X[0], t.Y[0], t.X[1], t.Y[1], t.X[2], t.Y[2])
		}
		p.use(style{})
	}
	return append(p.out, "</svg>\n"...)
}

// use goes on with the open path, or ends it and starts one of another style.
func (p *painter) use(s style) {
	if s == p.style {
		return
	}
	if p.style != (style{}) {
		p.out = append(p.out, "\"/>\n"...)
	}
	switch p.style = s; {
	case s == (style{}):
	case s.width > 0:
		p.out = fmt.Appendf(p.out, `<path fill="none" stroke-width="%g" %s d="`, s.width, paint("stroke", s.color))
	default:
		p.out = fmt.Appendf(p.out, `<path %s d="`, paint("fill", s.color))
	}
}

// add appends commands to the open path. A blank in them stands for the command's numbers.
func (p *painter) add(commands string, numbers ...float32) {
	if p.style == (style{}) { // the shape has no colour at all
		return
	}
	number := func() {
		p.out = strconv.AppendFloat(p.out, float64(int64(numbers[0]*100))/100, 'f', -1, 64)
		numbers = numbers[1:]
	}
	for i := range len(commands) {
		if commands[i] != ' ' {
			p.out = append(p.out, commands[i])
			continue
		}
		if number(); commands[i-1] == 'M' || commands[i-1] == 'L' {
			p.out = append(p.out, ' ')
			number()
		}
	}
}

// texts adds a layer's texts, each held to the width that the view has laid it out for.
func (p *painter) texts(index int, l *scene.Layer) {
	if len(l.Texts) == 0 {
		return
	}
	p.use(style{})
	c := l.Clip
	p.out = fmt.Appendf(p.out, `<clipPath id="c%d"><rect x="%g" y="%g" width="%g" height="%g"/></clipPath><g clip-path="url(#c%[1]d)">`+"\n",
		index, c.X0, c.Y0, c.X1-c.X0, c.Y1-c.Y0)
	for _, t := range l.Texts {
		size := float64(t.Cell) / scene.Advance
		p.out = fmt.Appendf(p.out, `<text x="%g" y="%.1f" font-size="%.3g" textLength="%d" %s>%s</text>`+"\n",
			t.X, float64(t.Y)+0.35*size, size, t.Cell*scene.Cells(t.Text), paint("fill", t.Color), escape(t.Text))
	}
	p.out = append(p.out, "</g>\n"...)
}

// paint returns the attributes of a colour. Not every editor reads #rrggbbaa.
func paint(property string, c scene.Color) string {
	text := property + `="` + c.CSS()[:len("#rrggbb")] + `"`
	if c.A < 255 {
		text += fmt.Sprintf(` %s-opacity="%.2f"`, property, float64(c.A)/255)
	}
	return text
}

// escape also replaces what XML cannot hold in any spelling.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, text))
}
