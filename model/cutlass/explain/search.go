package explain

import (
	"strings"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/panel"
	"stagelight/model/search"
)

// A corpus numbers the kernel's nodes, one kind after another.
type corpus struct{ *Document }

func (c corpus) node(number int32) cutlass.Node {
	n := cutlass.Node{Index: int(number)}
	for ; n.Index >= c.count(n.Kind); n.Kind++ {
		n.Index -= c.count(n.Kind)
	}
	return n
}

func (c corpus) number(n cutlass.Node) int {
	for kind := range min(n.Kind, edgeNode) {
		n.Index += c.count(kind)
	}
	return n.Index
}

// text returns all that is said of a node, without the names of its facts.
func (c corpus) text(n cutlass.Node) string {
	var pairs []string
	switch n.Kind {
	case cutlass.OpNode:
		op := &c.k.Ops[n.Index]
		pairs = append(c.opFacts(op), "", lookOf(op).label, "", shortLine(op.Place), "", c.sourceLine(op.Place))
		for _, field := range op.Detail {
			pairs = append(pairs, field.Key, field.Value)
		}
	case cutlass.BufferNode:
		pairs = append([]string{"", c.name(n)}, c.bufferFacts(n.Index)...)
	case cutlass.RingNode:
		pairs = append([]string{"", c.name(n)}, c.ringFacts(n.Index)...)
	default:
		pairs = []string{"", c.name(n)}
	}
	var text strings.Builder
	for i := 1; i < len(pairs); i += 2 {
		text.WriteString(pairs[i] + " ")
	}
	return text.String() + c.k.ID(n)
}

func (c corpus) Len() int { return c.number(cutlass.Node{Kind: edgeNode}) }

func (c corpus) Find(m *search.Matcher, first, end int, progress model.Progress) ([]int32, error) {
	return m.Rows(first, end, func(dst []byte, n int) []byte { return append(dst, c.text(c.node(int32(n)))...) }, progress)
}

func (c corpus) Number(place panel.Place) int32 {
	if n, ok := c.nodeAt(place); ok && n.Kind < edgeNode {
		return int32(c.number(n))
	}
	return -1
}

func (corpus) Time(int32) float64 { return 0 }

func (c corpus) Describe(number int32) (place *panel.Place, name, text string) {
	n := c.node(number)
	if n.Kind == cutlass.OpNode {
		op := &c.k.Ops[n.Index]
		return placeOf(n), c.lineName(op.Place), string(op.Kind) + " " + c.operands(op)
	}
	return placeOf(n), [...]string{cutlass.BufferNode: "buffer", cutlass.BarrierNode: "barrier", cutlass.RingNode: "ring", cutlass.GroupNode: "function"}[n.Kind], c.name(n)
}
