package diagramview

import (
	"slices"

	"stagelight/model/diagram"
	"stagelight/viewer"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// dimming is how far what a selection does not light fades into the background.
const dimming = 0.64

// Draw implements [viewer.View].
func (v *View) Draw(f *viewer.Frame) {
	focus := v.focusOn(f.Selection)
	layer := func() *pen {
		return newPen(f.Scene, f.Theme, f.Plot, f.Camera.X.Scale, diagram.Point{X: f.X(0), Y: f.Y(0)})
	}
	p := layer()
	for i, lane := range v.d.Lanes {
		if r := p.rect(v.l.Titles[i]); p.sees(r) {
			p.text(r.X0, r.X1, (r.Y0+r.Y1)/2, scene.Centre, f.Theme.Dim, lane.Title)
		}
	}
	unnamed := v.drawNodes(p, focus)
	v.drawRoutes(layer(), focus, false)
	if focus.routes != nil {
		v.drawRoutes(layer(), focus, true)
	}
	p = layer()
	if focus.selected != diagram.None {
		p.Outline(grown(p.rect(v.l.Boxes[focus.selected]), 1), 2, f.Theme.Accent)
	}
	v.drawNames(p, unnamed, focus)
	v.drawLegend(f)
}

// drawNames labels boxes from too far out for their own text, in a small font of fixed size.
// Outer ones come first, and a name that would cover another is left out.
func (v *View) drawNames(p *pen, nodes []int, focus *focus) {
	const size, height, most = 8.5, 10, 300
	var taken []scene.Rect
	font := p.Font(size)
	for _, node := range nodes {
		n, r := &v.d.Nodes[node], p.rect(v.l.Boxes[node])
		r.X1 = min(r.X1, r.X0+float64(scene.Cells(n.Label))*font.Width+6)
		r.Y1 = min(r.Y1, r.Y0+height)
		covers := func(other scene.Rect) bool {
			return r.X0 < other.X1 && other.X0 < r.X1 && r.Y0 < other.Y1 && other.Y0 < r.Y1
		}
		if len(taken) == most || !p.sees(r) || slices.ContainsFunc(taken, covers) {
			continue
		}
		c := paletteOf(p.theme, &v.d.Kinds[n.Kind], n.Heat, focus.dimsNode(node))
		taken = append(taken, grown(r, -1))
		p.Fill(grown(r, -1), c.fill)
		p.Text(r.X0+3, r.X1-2, (r.Y0+r.Y1)/2, scene.Left, font, c.text, n.Label)
	}
}

// heated returns the fill for a heat. A kind's hue is not mixed in, or equal heats would not look equal.
func heated(t *theme.Theme, heat float64) scene.Color {
	return t.Background.Mix(t.Bad, 0.06+0.56*min(heat, 1))
}

// drawNodes goes down only into groups that are on screen and large enough to show anything.
// It returns the nodes that have room for a name, if the zoom is too far out for their text.
func (v *View) drawNodes(p *pen, focus *focus) (unnamed []int) {
	const smallestOpen, narrowestNamed, lowestNamed = 3, 24, 8
	for pending := [][]int{v.l.Roots}; len(pending) > 0; pending = pending[1:] {
		var covered scene.Rect
		hottest := 0.0
		for i, node := range pending[0] {
			n, r := &v.d.Nodes[node], p.rect(v.l.Boxes[node])
			if !p.sees(grown(r, diagram.RowHeight*p.zoom)) {
				continue
			}
			// Of siblings within one pixel, only the hottest matter.
			if covered.Contains(r.X1, r.Y1) && n.Heat <= hottest {
				continue
			}
			covered, hottest = scene.Rect{X0: r.X0, Y0: r.Y0, X1: r.X1 + p.Pixel(), Y1: r.Y1 + p.Pixel()}, n.Heat
			v.drawNode(p, node, r, focus.dimsNode(node))
			if !p.legible && r.Width() >= narrowestNamed && r.Height() >= lowestNamed {
				unnamed = append(unnamed, node)
			}
			if i > 0 && n.Parent != diagram.None && v.d.Nodes[n.Parent].Flow == diagram.Sequence && p.legible {
				x, above := p.centre(r.X0+(diagram.Inset+4)*p.zoom, 1), p.rect(v.l.Boxes[pending[0][i-1]])
				p.Arrow(x, above.Y1, x, r.Y0-1, 1, 6*p.zoom, p.theme.Dim)
			}
			if v.l.Open(node) && max(r.Width(), r.Height()) >= smallestOpen {
				pending = append(pending, v.l.Children[node])
			}
		}
	}
	return unnamed
}

// A palette holds the colours of one node.
type palette struct{ ground, fill, outline, strong, text, dim, warn scene.Color }

func paletteOf(t *theme.Theme, kind *diagram.Kind, heat float64, dimmed bool) palette {
	strong := t.Stroke(float64(kind.Hue))
	c := palette{t.Background.Mix(strong, 0.035), t.Background.Mix(strong, 0.15), t.Background.Mix(strong, 0.6), strong, t.Text, t.Dim.Mix(t.Text, 0.2), t.Warn}
	if kind.Faint {
		c.fill, c.outline, c.text = t.Background, t.Background.Mix(strong, 0.35), c.dim
	}
	if heat > 0 {
		c.fill, c.dim = heated(t, heat), c.dim.Mix(t.Text, min(2*heat, 1))
	}
	if dimmed {
		for _, each := range [...]*scene.Color{&c.ground, &c.fill, &c.outline, &c.strong, &c.text, &c.dim, &c.warn} {
			*each = each.Mix(t.Background, dimming)
		}
	}
	return c
}

func (v *View) drawNode(p *pen, node int, r scene.Rect, dimmed bool) {
	n := &v.d.Nodes[node]
	kind := &v.d.Kinds[n.Kind]
	c := paletteOf(p.theme, kind, n.Heat, dimmed)
	head := r
	head.Y1 = r.Y0 + n.HeadHeight()*p.zoom
	switch {
	case r.Height() < 4:
		p.Fill(r, c.fill.Mix(c.outline, 0.4))
		return
	case v.l.Open(node):
		p.box(r, c.ground, c.outline, kind.Dashed)
		p.rounded(grown(head, -1), 1, c.fill)
	default:
		p.box(r, c.fill, c.outline, kind.Dashed)
	}
	if !p.sees(head) {
		return
	}
	x0, x1, y := r.X0+diagram.Inset*p.zoom, r.X1-diagram.Inset*p.zoom, r.Y0+diagram.RowHeight*p.zoom/2
	// A wide group has its note near its label, where it is seen.
	right, markWidth := x1, diagram.MarkWidth*p.zoom
	if len(v.d.Edges) == 0 && v.l.Open(node) {
		right = min(x1, x0+(v.l.HeadWidth(node)-2*diagram.Inset)*p.zoom)
	}
	if n.Flag != "" {
		p.badge(right-5*p.zoom, y, n.Doubt, c)
		right -= markWidth
	}
	if !p.legible {
		return
	}
	x := x0
	if len(v.l.Children[node]) > 0 {
		drawFold(p, x+4*p.zoom, y, n.Collapsed, c.dim)
		x += markWidth
	}
	if kind.Mark != diagram.NoMark {
		p.mark(x+4*p.zoom, y, kind.Mark, c.strong)
		x += markWidth
	}
	if n.Note != "" {
		start := right - min(p.width(n.Note), diagram.LabelCells*p.font.Width)
		p.text(start, right, y, scene.Right, c.dim, n.Note)
		right = start - p.font.Width
	}
	x = p.text(x, right, y, scene.Left, c.text, n.Label)
	p.text(x+p.font.Width, right, y, scene.Left, c.dim, n.Detail)
	y += 2 * p.zoom
	for _, line := range n.Lines {
		y += diagram.LineHeight * p.zoom
		p.text(x0, x1, y, scene.Left, c.dim, line)
	}
	if n.Slots > 0 {
		drawSlots(p, n, x0, x1, y+diagram.LineHeight*p.zoom, c)
	}
}

// drawFold adds a chevron, which points down while the group is open.
func drawFold(p *pen, x, y float64, collapsed bool, c scene.Color) {
	long, short, width := 3.5*p.zoom, 2*p.zoom, max(1.4*p.zoom, 1)
	for _, side := range [...]float64{-1, 1} {
		if collapsed {
			p.Line(x-short, y+side*long, x+short, y, width, c)
		} else {
			p.Line(x+side*long, y-short, x, y+short, width, c)
		}
	}
}

func drawSlots(p *pen, n *diagram.Node, x0, x1, y float64, c palette) {
	// More slots than there is room for become narrower, down to what can be seen.
	room := diagram.SlotWidth * p.zoom * float64(min(n.Slots, diagram.MostSlots))
	count := min(n.Slots, int(room/2))
	pitch := room / float64(count)
	for i := range count {
		x := x0 + pitch*float64(i)
		p.slot(scene.Rect{X0: x, Y0: y - 4.5*p.zoom, X1: x + pitch*0.8, Y1: y + 4.5*p.zoom}, n.Assumed, c.strong, c.fill)
	}
	p.text(x0+room+p.font.Width/2, x1, y, scene.Left, c.dim, n.SlotCaption())
}
