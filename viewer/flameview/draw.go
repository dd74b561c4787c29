package flameview

import (
	"stagelight/model/flame"
	"stagelight/model/panel"
	"stagelight/viewer"
	"stagelight/viewer/scene"
	"stagelight/viewer/timeview"
)

// narrowest is the width in pixels below which the rest of a frame's children are drawn as one.
const narrowest = 1.5

// Draw implements [viewer.View].
func (v *View) Draw(f *viewer.Frame) {
	ruler, l := f.Scene.Layer(f.Ruler), f.Scene.Layer(f.Plot)
	font, total := l.Font(viewer.SmallText), v.g.Boxes[flame.Root].Total
	caption := panel.Number(total) + " " + v.g.Unit + " · " + v.g.Caption
	ruler.Text(f.Ruler.X0+viewer.Padding, f.Ruler.X1, (f.Ruler.Y0+f.Ruler.Y1)/2-0.5, scene.Left, font, f.Theme.Dim, caption)
	if total == 0 {
		l.Text(f.Plot.X0, f.Plot.X1, f.Plot.Y0+40, scene.Centre, font, f.Theme.Dim, "Nothing takes any time here.")
		return
	}
	area := func(b *flame.Box) scene.Rect {
		return scene.Rect{X0: f.X(b.Start * v.scale), Y0: f.Y(float64(b.Depth)), X1: f.X((b.Start+b.Total)*v.scale) - 1, Y1: f.Y(float64(b.Depth+1)) - 1}
	}
	var node int32
	if f.Selection != nil {
		node = f.Selection.Node
	}
	first, last := f.VisibleRows(int(v.Bounds().Rows))
	v.row = append(v.row[:0], flame.Root)
	for depth := 0; depth < last; depth++ {
		v.next = v.next[:0]
		for _, box := range v.row {
			b := &v.g.Boxes[box]
			if r := area(b); depth >= first {
				v.drawBox(f, l, box, r, node != 0 && b.Node == node)
			}
			end := b.FirstChild + b.Children
			for child := v.childAt(b, f.Time(f.Plot.X0)); child < end; child++ {
				r := area(&v.g.Boxes[child])
				if r.X0 > f.Plot.X1 {
					break
				}
				if r.Width()+1 < narrowest {
					r.X1 = area(&v.g.Boxes[end-1]).X1
					l.Fill(r, f.Theme.Neutral.Mix(f.Theme.Background, 0.5))
					break
				}
				v.next = append(v.next, child)
			}
		}
		v.row, v.next = v.next, v.row
	}
	if f.Selection != nil {
		if box := v.find(*f.Selection); box >= 0 {
			l.Outline(area(&v.g.Boxes[box]), 2, f.Theme.Text)
		}
	}
}

func (v *View) color(f *viewer.Frame, box int32) scene.Color {
	if box == flame.Root {
		return f.Theme.Neutral.Mix(f.Theme.Background, 0.2)
	}
	return timeview.NameColor(f.Theme, v.name(box))
}

// drawBox adds a frame. Those of the selection's node are outlined.
func (v *View) drawBox(f *viewer.Frame, l *scene.Layer, box int32, r scene.Rect, kin bool) {
	if l.Fill(r, v.color(f, box)); kin {
		l.Outline(r, 2, f.Theme.Accent)
	}
	font, y := l.Font(viewer.SmallText), (r.Y0+r.Y1)/2
	x0, x1 := max(r.X0, f.Plot.X0)+4, min(r.X1, f.Plot.X1)-4
	if x1-x0 < 2*font.Width {
		return
	}
	name := v.name(box)
	l.Text(x0, x1, y, scene.Left, font, f.Theme.Ink, name)
	if x1-x0 >= float64(len(name)+8)*font.Width {
		l.Text(x0, x1, y, scene.Right, font, f.Theme.Ink.Fade(0.6), panel.Percent(v.g.Boxes[box].Total, v.g.Boxes[flame.Root].Total))
	}
}

// DrawOverview implements [viewer.View]: the outline of the whole graph.
func (v *View) DrawOverview(f *viewer.Frame, strip scene.Rect) {
	if v.depths == nil {
		v.depths = v.outline()
	}
	f.Bars(strip, v.depths, v.Bounds().Rows, f.Theme.Good.Mix(f.Theme.Pane, 0.4))
}

// outline returns the number of rows at equal steps across the graph.
func (v *View) outline() []float64 {
	const columns = 1024
	depths, change := make([]float64, columns), make([]float64, columns+1)
	column := func(at float64) int { return min(max(int(at*v.scale/width*columns+0.5), 0), columns) }
	for i := range v.g.Boxes {
		b := &v.g.Boxes[i]
		change[column(b.Start)]++
		change[column(b.Start+b.Total)]--
	}
	depth := 0.0
	for i := range depths {
		depth += change[i]
		depths[i] = depth
	}
	return depths
}
