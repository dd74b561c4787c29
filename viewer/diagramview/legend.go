package diagramview

import (
	"stagelight/model/diagram"
	"stagelight/model/panel"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

const (
	legendLine  = 19
	legendLines = 6 // at most
	legendZoom  = 6.0 / diagram.Cell
	legendGap   = 15
)

// An entry of the legend is a sign and its meaning.
type entry struct {
	text    string
	width   float64 // of the sign
	newLine bool
	draw    func(p *pen, r scene.Rect)
}

func legendOf(d *diagram.Diagram) (entries []entry) {
	used, hot, assumed, flagged := make([]bool, len(d.Kinds)), false, false, map[bool]bool{}
	for i := range d.Nodes {
		n := &d.Nodes[i]
		if used[n.Kind], hot, assumed = true, hot || n.Heat > 0, assumed || n.Assumed; n.Flag != "" {
			flagged[n.Doubt] = true
		}
	}
	add := func(wanted bool, text string, width float64, draw func(p *pen, r scene.Rect)) {
		if wanted && text != "" {
			entries = append(entries, entry{text: panel.Shorten(text, 60), width: width, draw: draw})
		}
	}
	for i, kind := range d.Kinds {
		add(used[i], kind.Name, 18, func(p *pen, r scene.Rect) {
			c := paletteOf(p.theme, &kind, 0, false)
			p.box(r, c.fill, c.outline, kind.Dashed)
			p.mark((r.X0+r.X1)/2, (r.Y0+r.Y1)/2, kind.Mark, c.strong)
		})
	}
	add(hot, d.Heat, 40, func(p *pen, r scene.Rect) {
		for i := 0.0; i < 5; i++ {
			p.Fill(scene.Rect{X0: r.X0 + 8*i, Y0: r.Y0, X1: r.X0 + 8*i + 8, Y1: r.Y1}, heated(p.theme, i/4))
		}
	})
	add(assumed, d.Assumed, 12, func(p *pen, r scene.Rect) {
		p.slot(scene.Rect{X0: r.X0, Y0: r.Y0 + 3, X1: r.X1, Y1: r.Y1 - 3}, true, p.theme.Dim, p.theme.Pane)
	})
	for i, text := range [...]string{d.Flag, d.Doubt} {
		add(flagged[i == 1], text, 12, func(p *pen, r scene.Rect) {
			p.badge((r.X0+r.X1)/2, (r.Y0+r.Y1)/2, i == 1, paletteOf(p.theme, &diagram.Kind{}, 0, false))
		})
	}
	ofNodes := len(entries)
	for _, kind := range d.EdgeKinds {
		add(true, kind.Name, 30, func(p *pen, r scene.Rect) {
			c, tip := p.theme.Stroke(float64(kind.Hue)), diagram.Point{X: r.X1, Y: (r.Y0 + r.Y1) / 2}
			p.origin.X = r.X0
			p.stroke(diagram.Point{X: r.X0, Y: tip.Y}, tip, 1, kind.Dash, c)
			p.head(tip, 1, 1, kind.Head, c)
		})
	}
	if ofNodes > 0 && ofNodes < len(entries) {
		entries[ofNodes].newLine = true
	}
	return entries
}

// flow breaks the legend into lines, and returns their number.
func (v *View) flow(width float64, place func(e *entry, x, line float64)) float64 {
	x, line := float64(legendGap), 0.0
	for i := range v.legend {
		e := &v.legend[i]
		length := e.width + 5 + diagram.Cell*legendZoom*float64(scene.Cells(e.text))
		if x > legendGap && (e.newLine || x+length > width-viewer.Padding) {
			x, line = legendGap, line+1
		}
		if line == legendLines {
			return line
		}
		place(e, x, line)
		x += length + legendGap
	}
	return line + 1
}

// BandHeight implements [viewer.Picture].
func (v *View) BandHeight(width float64) float64 {
	if len(v.legend) == 0 {
		return 0
	}
	return 9 + legendLine*v.flow(width, func(*entry, float64, float64) {})
}

func (v *View) drawLegend(f *viewer.Frame) {
	p := newPen(f.Scene, f.Theme, f.Band, legendZoom, diagram.Point{})
	v.flow(f.Band.Width(), func(e *entry, x, line float64) {
		x, y := f.Band.X0+x, f.Band.Y0+4+legendLine*(line+0.5)
		e.draw(p, scene.Rect{X0: x, Y0: y - 7, X1: x + e.width, Y1: y + 7})
		p.text(x+e.width+5, f.Band.X1, y, scene.Left, f.Theme.Dim, e.text)
	})
}
