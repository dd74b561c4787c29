package diagramview

import (
	"stagelight/model/diagram"
	"stagelight/model/panel"
)

// A focus is what a selection lights.
type focus struct {
	place    panel.Place
	known    bool
	selected int    // the node shown, or None
	nodes    []bool // nil if nothing is dimmed
	routes   []bool
	sheaves  []sheaf // of those routes
}

func (f *focus) dimsNode(node int) bool { return f.nodes != nil && !f.nodes[node] }

// focusOn lights a node, all that it holds or is related to, and the neighbours of the
// first two; or an edge and its ends. A diagram without edges has nothing to dim.
func (v *View) focusOn(selection *panel.Place) *focus {
	if selection == nil {
		return &focus{selected: diagram.None}
	}
	f := &v.focus
	if f.known && f.place == *selection {
		return f
	}
	node, route := v.find(*selection)
	*f = focus{place: *selection, known: true, selected: diagram.None}
	if node != diagram.None {
		f.selected = v.l.Shown[node]
	}
	if len(v.d.Edges) == 0 || node == diagram.None && route == diagram.None {
		return f
	}
	f.nodes, f.routes = make([]bool, len(v.d.Nodes)), make([]bool, len(v.l.Routes))
	inside, related := make([]bool, len(v.d.Nodes)), make([]bool, len(v.d.Nodes))
	for i := range v.d.Nodes {
		parent := v.d.Nodes[i].Parent
		inside[i] = i == f.selected || parent != diagram.None && inside[parent]
	}
	if node != diagram.None {
		for _, other := range v.d.Nodes[node].Related {
			related[v.l.Shown[other]] = true
		}
	}
	for i, r := range v.l.Routes {
		if f.routes[i] = i == route || inside[r.From] || inside[r.To] || related[r.From] && related[r.To]; f.routes[i] {
			f.nodes[r.From], f.nodes[r.To] = true, true
		}
	}
	f.sheaves = v.sheaves(f.routes)
	for i := len(v.d.Nodes) - 1; i >= 0; i-- {
		f.nodes[i] = f.nodes[i] || inside[i] || related[i]
		if parent := v.d.Nodes[i].Parent; parent != diagram.None && f.nodes[i] {
			f.nodes[parent] = true
		}
	}
	return f
}
