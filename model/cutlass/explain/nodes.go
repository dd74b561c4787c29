package explain

import (
	"path"
	"strconv"
	"strings"

	"stagelight/model/cutlass"
	"stagelight/model/panel"
)

// Besides the kernel's nodes, a user can select these.
const (
	edgeNode  = cutlass.GroupNode + 1 + iota
	frameNode // the run of ops, in one lambda or in the loop over tiles, that starts at the op of its index
	sideNode  // the side, 0 or 1, that the input does not hold
	nodeKinds
)

func opNode(index int) cutlass.Node     { return cutlass.Node{Kind: cutlass.OpNode, Index: index} }
func bufferNode(index int) cutlass.Node { return cutlass.Node{Kind: cutlass.BufferNode, Index: index} }
func ringNode(index int) cutlass.Node   { return cutlass.Node{Kind: cutlass.RingNode, Index: index} }

// placeOf returns the place of a node. Only spans of the timeline have a row.
func placeOf(n cutlass.Node) *panel.Place {
	id := 1 + n.Index*int(nodeKinds) + int(n.Kind)
	return &panel.Place{Row: -1, Item: id, Node: int32(id)}
}

func (d *Document) count(kind cutlass.NodeKind) int {
	k := d.k
	return [nodeKinds]int{
		cutlass.OpNode: len(k.Ops), cutlass.BufferNode: len(k.Buffers), cutlass.BarrierNode: len(k.Barriers), cutlass.RingNode: len(k.Rings),
		cutlass.GroupNode: len(k.Groups), edgeNode: len(k.Edges), frameNode: len(k.Ops), sideNode: 2,
	}[kind]
}

// nodeAt undoes [placeOf], for any place.
func (d *Document) nodeAt(place panel.Place) (cutlass.Node, bool) {
	id := int(place.Node) - 1
	n := cutlass.Node{Kind: cutlass.NodeKind(max(id, 0) % int(nodeKinds)), Index: id / int(nodeKinds)}
	return n, id >= 0 && n.Index < d.count(n.Kind)
}

// name returns what a node is called in lists and titles.
func (d *Document) name(n cutlass.Node) string {
	switch k := d.k; n.Kind {
	case cutlass.OpNode:
		return string(k.Ops[n.Index].Kind) + ", " + d.lineName(k.Ops[n.Index].Place)
	case cutlass.BufferNode:
		return k.Buffers[n.Index].Name
	case cutlass.BarrierNode:
		return k.Barriers[n.Index].Name
	case cutlass.RingNode:
		return k.Rings[n.Index].Name
	case cutlass.GroupNode:
		return functionName(&k.Groups[n.Index])
	}
	return string(d.k.Edges[n.Index].Kind)
}

func functionName(g *cutlass.Group) string {
	if g.Function == "" {
		return g.ID
	}
	return g.Function
}

// where returns the line that stands for a node.
func (d *Document) where(n cutlass.Node) cutlass.Place {
	switch k := d.k; n.Kind {
	case cutlass.OpNode, frameNode:
		return k.Ops[n.Index].Place
	case cutlass.BufferNode:
		return k.Buffers[n.Index].Place
	case cutlass.RingNode:
		return k.Rings[n.Index].Place
	case cutlass.GroupNode:
		return k.Groups[n.Index].Place
	case edgeNode:
		if e := &k.Edges[n.Index]; e.From.Kind != cutlass.OpNode {
			return d.where(e.To)
		}
		return d.where(k.Edges[n.Index].From)
	case cutlass.BarrierNode:
		for _, e := range k.Edges {
			if e.To == n && e.From.Kind == cutlass.OpNode {
				return d.where(e.From)
			}
		}
	}
	return cutlass.Place{}
}

func baseName(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }

func shortLine(p cutlass.Place) string {
	if p.Line == 0 {
		return ""
	}
	return "L" + strconv.Itoa(p.Line)
}

func (d *Document) lineName(p cutlass.Place) string {
	switch {
	case p.Line == 0:
		return "no line"
	case d.several:
		return baseName(p.File) + ":" + strconv.Itoa(p.Line)
	}
	return "line " + strconv.Itoa(p.Line)
}

func list(names []string) string { return strings.Join(names, ", ") }

// facts returns names and values in turn, without those whose value is empty.
func facts(pairs ...string) (kept []string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			kept = append(kept, pairs[i], pairs[i+1])
		}
	}
	return kept
}
