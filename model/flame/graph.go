package flame

import (
	"cmp"

	"stagelight/model"
	"stagelight/model/pause"
	"stagelight/model/wire"
)

// The kinds of the records that [Decode] reads.
const (
	Records       model.Kind = "flame"
	ScaledRecords model.Kind = "scaled-flame"
)

// Row is the row of the places of a flame graph. Their items are frames.
const Row = -3

// A Graph is a tree laid out for drawing.
type Graph struct {
	Unit    string
	Caption string
	Names   []string
	// Boxes come row by row, from the root down. Siblings are together, the heaviest first.
	Boxes []Box
}

// A Box is a frame that has a weight.
type Box struct {
	Start, Total, Self   float64
	Frame, Name, Node    int32
	Parent, Depth        int32
	FirstChild, Children int32
}

// Publish lays the tree out, and sends it to the view of a kind.
func (t *Tree) Publish(sink model.Sink, kind model.Kind, caption string) {
	totals := t.Totals()
	children := t.sortChildren(func(a, b int32) int { return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a, b)) })
	const perFrame = 2*8 + 3*4 + 2 // bytes, which few frames exceed
	size := 32 + len(t.Unit) + len(caption) + perFrame*len(t.Frames)
	for _, name := range t.Names {
		size += len(name) + 2
	}
	w := make(wire.Writer, 0, size)
	w.Text(t.Unit)
	w.Text(caption)
	wire.Each(&w, t.Names, w.Text)
	w.Len(len(t.Frames))
	for queue := append(make([]int32, 0, len(t.Frames)), Root); len(queue) > 0; queue = queue[1:] {
		frame, before := &t.Frames[queue[0]], len(queue)
		for _, child := range children.of(queue[0]) {
			if totals[child] > 0 {
				queue = append(queue, child)
			}
		}
		w.Float(totals[queue[0]])
		w.Float(frame.Self)
		w.Len(int(queue[0]))
		w.Len(int(frame.Name))
		w.Int(int64(frame.Node))
		w.Len(len(queue) - before)
	}
	sink.Publish(kind, w)
}

// Decode undoes [Tree.Publish].
func Decode(record []byte) *Graph {
	r := new(wire.Reader(record))
	g := &Graph{r.Text(), r.Text(), wire.List(r, r.Text), make([]Box, 1, r.Len())}
	for i := 0; r.More(); i++ {
		pause.Step()
		b := &g.Boxes[i]
		b.Total, b.Self, b.Frame, b.Name, b.Node = r.Float(), r.Float(), int32(r.Len()), int32(r.Len()), int32(r.Int())
		if b.FirstChild, b.Children = int32(len(g.Boxes)), int32(r.Len()); i != Root {
			if before := &g.Boxes[i-1]; i-1 != Root && before.Parent == b.Parent {
				b.Start = before.Start + before.Total
			} else {
				b.Start = g.Boxes[b.Parent].Start
			}
		}
		child := Box{Parent: int32(i), Depth: b.Depth + 1}
		for range b.Children {
			g.Boxes = append(g.Boxes, child)
		}
	}
	return g
}
