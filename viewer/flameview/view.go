// Package flameview draws a flame graph, from the root down, with the heaviest frames at the left.
package flameview

import (
	"slices"
	"sort"

	"stagelight/model/flame"
	"stagelight/model/panel"
	"stagelight/viewer"
)

// width is that of the root in the camera's units, whatever the weights are.
const width = 1e9

// A View is a [viewer.View] of a flame graph.
type View struct {
	g       *flame.Graph
	scale   float64 // units of the camera to one of weight
	located struct {
		place panel.Place
		box   int // -1 if there is none
	}
	row, next []int32   // reused while drawing
	depths    []float64 // the overview
}

// New returns the view of a graph.
func New(g *flame.Graph) *View {
	v := &View{g: g}
	if total := g.Boxes[flame.Root].Total; total > 0 {
		v.scale = width / total
	}
	v.located.box = -1
	return v
}

// Bounds implements [viewer.View].
func (v *View) Bounds() viewer.Bounds {
	rows := float64(v.g.Boxes[len(v.g.Boxes)-1].Depth + 1)
	return viewer.Bounds{End: width, Rows: rows, UnitWidth: 100, RowHeight: 20, OwnRuler: true, Tracks: true}
}

func (v *View) place(box int32) *panel.Place {
	return &panel.Place{Row: flame.Row, Item: int(v.g.Boxes[box].Frame), Node: v.g.Boxes[box].Node}
}

// find returns the box of a place, or else the heaviest with its node, or -1.
func (v *View) find(place panel.Place) int {
	if v.located.place == place {
		return v.located.box
	}
	found := -1
	for i := range v.g.Boxes {
		b := &v.g.Boxes[i]
		if b.Node == place.Node && place.Row == flame.Row && int(b.Frame) == place.Item {
			found = i
			break
		}
		if b.Node == place.Node && b.Node != 0 && (found < 0 || b.Total > v.g.Boxes[found].Total) {
			found = i
		}
	}
	v.located.place, v.located.box = place, found
	return found
}

// Locate implements [viewer.View].
func (v *View) Locate(place panel.Place) (viewer.Window, bool) {
	i := v.find(place)
	if i < 0 {
		return viewer.Window{}, false
	}
	b := &v.g.Boxes[i]
	return viewer.Window{Start: b.Start * v.scale, End: (b.Start + b.Total) * v.scale, FirstRow: float64(b.Depth), Rows: 1}, true
}

// childAt returns the first child of a box that ends after a position, or the end of its children.
func (v *View) childAt(b *flame.Box, at float64) int32 {
	children := v.g.Boxes[b.FirstChild : b.FirstChild+b.Children]
	return b.FirstChild + int32(sort.Search(len(children), func(i int) bool { return (children[i].Start+children[i].Total)*v.scale > at }))
}

// Pick implements [viewer.View].
func (v *View) Pick(f *viewer.Frame, x, y float64) (panel.Place, bool) {
	at, row, box := f.Time(x), f.Row(y), int32(flame.Root)
	if at < 0 || at > width || row < 0 {
		return panel.Place{}, false
	}
	for ; row >= 1; row-- {
		b := &v.g.Boxes[box]
		if box = v.childAt(b, at); box == b.FirstChild+b.Children {
			return panel.Place{}, false
		}
	}
	v.located.place, v.located.box = *v.place(box), int(box)
	return v.located.place, true
}

// Focus implements [viewer.Focuser].
func (v *View) Focus(f *viewer.Frame, x, y float64) (viewer.Span, bool) {
	place, found := v.Pick(f, x, y)
	w, _ := v.Locate(place)
	return viewer.Span{Start: w.Start, End: w.End}, found
}

func (v *View) weight(weight float64) string {
	return panel.Number(weight) + " " + v.g.Unit + " (" + panel.Percent(weight, v.g.Boxes[flame.Root].Total) + ")"
}

func (v *View) name(box int32) string { return v.g.Names[v.g.Boxes[box].Name] }

// Tooltip implements [viewer.View].
func (v *View) Tooltip(_ *viewer.Frame, place panel.Place, _, _ float64) panel.Panel {
	i := v.find(place)
	if i < 0 {
		return panel.Panel{Title: "Flame graph", Blocks: []panel.Block{panel.Text("", "The selection takes no time in this graph.")}}
	}
	b := &v.g.Boxes[i]
	facts := panel.Facts("", "Total", v.weight(b.Total), "Self", v.weight(b.Self))
	if b.Depth > 1 {
		facts.Add("Of its parent", panel.Percent(b.Total, v.g.Boxes[b.Parent].Total))
	}
	return panel.Panel{Title: panel.Shorten(v.name(int32(i)), 200), Blocks: []panel.Block{facts}}
}

// Details implements [viewer.Describer].
func (v *View) Details(f *viewer.Frame, place panel.Place) panel.Panel {
	const most = 100
	p, i := v.Tooltip(f, place, 0, 0), v.find(place)
	if i < 0 {
		return p
	}
	b := &v.g.Boxes[i]
	list := func(title string, boxes []int32) {
		table := panel.Table(title, "Frame", "#Total", "#Self")
		for _, box := range boxes {
			other := &v.g.Boxes[box]
			row := table.Add(panel.Shorten(v.name(box), 200), panel.Number(other.Total), panel.Number(other.Self))
			row.Bar, row.Place = other.Total/v.g.Boxes[flame.Root].Total, v.place(box)
		}
		if len(boxes) > 0 {
			p.Blocks = append(p.Blocks, table)
		}
	}
	var above, below []int32
	for box := b.Parent; box != flame.Root && len(above) < most; box = v.g.Boxes[box].Parent {
		above = append(above, box)
	}
	for child := range min(b.Children, most) {
		below = append(below, b.FirstChild+child)
	}
	stacks, self := 0, 0.0
	for i := range v.g.Boxes {
		if other := &v.g.Boxes[i]; other.Name == b.Name && other.Node == b.Node {
			stacks, self = stacks+1, self+other.Self
		}
	}
	if stacks > 1 {
		p.Blocks[0].Add("Self in all "+panel.Int(stacks)+" places", v.weight(self))
	}
	slices.Reverse(above)
	list("Within", above)
	list("Contains", below)
	return p
}
