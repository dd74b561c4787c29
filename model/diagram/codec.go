package diagram

import (
	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/wire"
)

// Publish writes the diagram as one record.
func (d *Diagram) Publish(sink model.Sink) {
	const usualNode = 160 // bytes
	w := new(make(wire.Writer, 0, usualNode*len(d.Nodes)))
	ints := func(values ...int) {
		for _, v := range values {
			w.Int(int64(v))
		}
	}
	texts := func(values ...string) {
		for _, v := range values {
			w.Text(v)
		}
	}
	place := func(p panel.Place) {
		ints(p.Row, p.Item, int(p.Node))
		w.Float(p.Start)
		w.Float(p.End)
	}
	wire.Each(w, d.Kinds, func(k Kind) {
		w.Text(k.Name)
		ints(int(k.Hue), int(k.Mark))
		w.Bool(k.Dashed)
		w.Bool(k.Faint)
	})
	wire.Each(w, d.EdgeKinds, func(k EdgeKind) {
		w.Text(k.Name)
		ints(int(k.Hue), int(k.Dash), int(k.Head))
	})
	wire.Each(w, d.Lanes, func(l Lane) {
		w.Text(l.Title)
		w.Bool(l.Loose)
	})
	wire.Each(w, d.Nodes, func(n Node) {
		ints(n.Parent, n.Lane, n.Kind, int(n.Flow), n.Slots)
		texts(n.Label, n.Detail, n.Note, n.Flag)
		wire.Each(w, n.Lines, w.Text)
		wire.Each(w, n.Facts, w.Text)
		wire.Each(w, n.Related, w.Len)
		w.Float(n.Heat)
		w.Bool(n.Doubt)
		w.Bool(n.Assumed)
		w.Bool(n.Collapsed)
		place(n.Place)
	})
	wire.Each(w, d.Edges, func(e Edge) {
		ints(e.From, e.To, e.Kind, e.Under)
		w.Text(e.Label)
		place(e.Place)
	})
	texts(d.Heat, d.Flag, d.Doubt, d.Assumed)
	sink.Publish(Records, *w)
}

// Decode undoes [Diagram.Publish].
func Decode(record []byte) *Diagram {
	r := new(wire.Reader(record))
	number := func() int { return int(r.Int()) }
	place := func() panel.Place {
		return panel.Place{Row: number(), Item: number(), Node: int32(number()), Start: r.Float(), End: r.Float()}
	}
	return &Diagram{
		Kinds:     wire.List(r, func() Kind { return Kind{r.Text(), Hue(number()), Mark(number()), r.Bool(), r.Bool()} }),
		EdgeKinds: wire.List(r, func() EdgeKind { return EdgeKind{r.Text(), Hue(number()), Dash(number()), Head(number())} }),
		Lanes:     wire.List(r, func() Lane { return Lane{r.Text(), r.Bool()} }),
		Nodes: wire.List(r, func() Node {
			return Node{
				Parent: number(), Lane: number(), Kind: number(), Flow: Flow(number()), Slots: number(),
				Label: r.Text(), Detail: r.Text(), Note: r.Text(), Flag: r.Text(),
				Lines: wire.List(r, r.Text), Facts: wire.List(r, r.Text), Related: wire.List(r, r.Len),
				Heat: r.Float(), Doubt: r.Bool(), Assumed: r.Bool(), Collapsed: r.Bool(), Place: place(),
			}
		}),
		Edges: wire.List(r, func() Edge {
			return Edge{From: number(), To: number(), Kind: number(), Under: number(), Label: r.Text(), Place: place()}
		}),
		Heat: r.Text(), Flag: r.Text(), Doubt: r.Text(), Assumed: r.Text(),
	}
}
