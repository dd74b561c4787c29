// Package diagramview draws a diagram: nested boxes that fold, and the edges between them.
package diagramview

import (
	"math"
	"slices"
	"strings"

	"stagelight/model/diagram"
	"stagelight/model/panel"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// A View is a [viewer.Picture] of a diagram. X counts pixels at 100%, and Y rows of [diagram.RowHeight].
type View struct {
	d      *diagram.Diagram
	l      *diagram.Layout
	routes []sheaf
	legend []entry
	focus  focus
}

// New returns a view, folded as the diagram says. The view changes the diagram as the user folds.
func New(d *diagram.Diagram) *View {
	v := &View{d: d, legend: legendOf(d)}
	v.layOut()
	return v
}

func (v *View) layOut() {
	v.l, v.focus = v.d.LayOut(scene.Cells), focus{}
	v.routes = v.sheaves(nil)
}

// Inherit implements [viewer.Heir]: a diagram of the same nodes stays folded as it was.
func (v *View) Inherit(old viewer.View) {
	before, ok := old.(*View)
	same := func(a, b diagram.Node) bool { return a.Parent == b.Parent && a.Label == b.Label }
	if ok && slices.EqualFunc(v.d.Nodes, before.d.Nodes, same) {
		for i := range v.d.Nodes {
			v.d.Nodes[i].Collapsed = before.d.Nodes[i].Collapsed
		}
		v.layOut()
	}
}

// Bounds implements [viewer.View].
func (v *View) Bounds() viewer.Bounds {
	return viewer.Bounds{End: max(v.l.Width, 1), Rows: max(v.l.Height/diagram.RowHeight, 1), UnitWidth: 1, RowHeight: diagram.RowHeight, OwnRuler: true}
}

// DrawOverview implements [viewer.View]. A picture has none.
func (*View) DrawOverview(*viewer.Frame, scene.Rect) {}

func matches(a, b panel.Place) bool {
	if a.Node != 0 && b.Node != 0 {
		return a.Node == b.Node
	}
	return a.Row == b.Row && a.Item == b.Item
}

// find returns the node at a place or else the route there. The other, or both, is [diagram.None].
func (v *View) find(place panel.Place) (node, route int) {
	for i := range v.d.Nodes {
		if matches(v.d.Nodes[i].Place, place) {
			return i, diagram.None
		}
	}
	return diagram.None, slices.IndexFunc(v.l.Routes, func(r diagram.Route) bool { return matches(v.d.Edges[r.Edge].Place, place) })
}

// Locate implements [viewer.View].
func (v *View) Locate(place panel.Place) (viewer.Window, bool) {
	node, route := v.find(place)
	if route != diagram.None {
		node = v.l.Routes[route].From
	}
	if node == diagram.None {
		return viewer.Window{}, false
	}
	b := v.l.Boxes[v.l.Shown[node]]
	return viewer.Window{Start: b.X0, End: b.X1, FirstRow: b.Y0 / diagram.RowHeight, Rows: (b.Y1 - b.Y0) / diagram.RowHeight}, true
}

// Unfold implements [viewer.Picture].
func (v *View) Unfold(place panel.Place) {
	node, _ := v.find(place)
	if node == diagram.None || v.l.Shown[node] == node {
		return
	}
	for above := v.d.Nodes[node].Parent; above != diagram.None; above = v.d.Nodes[above].Parent {
		v.d.Nodes[above].Collapsed = false
	}
	v.layOut()
}

func pointAt(f *viewer.Frame, x, y float64) diagram.Point {
	return diagram.Point{X: f.Time(x), Y: f.Row(y) * diagram.RowHeight}
}

// nodeAt returns the innermost node at a point.
func (v *View) nodeAt(p diagram.Point) int {
	holds := func(node int) bool { return scene.Rect(v.l.Boxes[node]).Contains(p.X, p.Y) }
	for node, inside := diagram.None, v.l.Roots; ; inside = v.l.Children[node] {
		i := slices.IndexFunc(inside, holds)
		if i < 0 {
			return node
		}
		if node = inside[i]; !v.l.Open(node) {
			return node
		}
	}
}

// routeAt returns the route nearest to a point, within slack.
func (v *View) routeAt(p diagram.Point, slack float64) int {
	nearest := diagram.None
	for i, r := range v.l.Routes {
		for j, b := range r.Points[1:] {
			a := r.Points[j]
			if distance := max(min(a.X, b.X)-p.X, p.X-max(a.X, b.X), min(a.Y, b.Y)-p.Y, p.Y-max(a.Y, b.Y)); distance < slack {
				nearest, slack = i, distance
			}
		}
	}
	return nearest
}

// Pick implements [viewer.View].
func (v *View) Pick(f *viewer.Frame, x, y float64) (panel.Place, bool) {
	const slack = 3
	p := pointAt(f, x, y)
	if node := v.nodeAt(p); node != diagram.None {
		return v.d.Nodes[node].Place, true
	}
	if route := v.routeAt(p, slack/math.Max(f.Camera.X.Scale, 0.5)); route != diagram.None {
		return v.d.Edges[v.l.Routes[route].Edge].Place, true
	}
	return panel.Place{}, false
}

// foldAt returns the group whose folding arrow is at a point.
func (v *View) foldAt(p diagram.Point) int {
	node := v.nodeAt(p)
	if node == diagram.None || len(v.l.Children[node]) == 0 {
		return diagram.None
	}
	if b := v.l.Boxes[node]; p.X > b.X0+diagram.Inset+diagram.MarkWidth-2 || p.Y > b.Y0+diagram.RowHeight {
		return diagram.None
	}
	return node
}

// Toggle implements [viewer.Picture]. With Shift, all groups inside follow.
func (v *View) Toggle(f *viewer.Frame, e viewer.Event) bool {
	node := v.foldAt(pointAt(f, e.X, e.Y))
	if node == diagram.None {
		return false
	}
	collapsed := !v.d.Nodes[node].Collapsed
	for pending := []int{node}; len(pending) > 0; pending = pending[1:] {
		if v.d.Nodes[pending[0]].Collapsed = collapsed; e.Shift {
			pending = append(pending, v.l.Children[pending[0]]...)
		}
	}
	v.layOut()
	return true
}

// Tooltip implements [viewer.View].
func (v *View) Tooltip(f *viewer.Frame, place panel.Place, x, y float64) panel.Panel {
	p := pointAt(f, x, y)
	if v.foldAt(p) != diagram.None {
		return panel.Panel{Title: "Fold or unfold", Blocks: []panel.Block{panel.Text("", "With Shift, all inside it too.")}}
	}
	name := func(node int) string {
		n := &v.d.Nodes[node]
		return strings.Join(strings.Fields(n.Label+" "+n.Detail+" "+n.Note), " ")
	}
	node := v.nodeAt(p)
	if node == diagram.None {
		_, route := v.find(place)
		if route == diagram.None {
			return panel.Panel{}
		}
		e := &v.d.Edges[v.l.Routes[route].Edge]
		facts := panel.Facts("", "From", name(e.From), "To", name(e.To))
		facts.Text = e.Label
		return panel.Panel{Title: v.d.EdgeKinds[e.Kind].Name, Blocks: []panel.Block{facts}}
	}
	n := &v.d.Nodes[node]
	facts := panel.Facts("", n.Facts...)
	if len(n.Facts) == 0 {
		facts.Text = strings.Join(n.Lines, "; ")
	}
	tip := panel.Panel{Title: name(node), Blocks: []panel.Block{facts}}
	if n.Flag != "" {
		tip.Blocks = append(tip.Blocks, panel.Text("", n.Flag))
	}
	return tip
}
