package sequence

import (
	"stagelight/model"
	"stagelight/model/wire"
)

// Records is the kind of the record that [Diagram.Publish] writes and [Decode] reads.
const Records model.Kind = "sequence"

// Publish hands sink all that it takes to draw the diagram.
func (d *Diagram) Publish(sink model.Sink) {
	var w wire.Writer
	numbers := func(values ...int32) {
		for _, v := range values {
			w.Int(int64(v))
		}
	}
	wire.Each(&w, d.Lifelines, func(l Lifeline) { numbers(l.Core, l.ActiveFrom, l.ActiveTo) })
	wire.Each(&w, d.Items, func(item Item) {
		w.Int(int64(item.Top))
		w.Int(item.Bytes)
		for _, e := range [...]End{item.From, item.To} {
			numbers(e.Core, e.Column, e.First, e.Last)
		}
		numbers(item.Count, item.Note, int32(item.Kind))
	})
	wire.Each(&w, d.Notes, func(n Note) {
		wire.Each(&w, n.Lines, w.Text)
		w.Int(int64(n.Height))
	})
	w.Int(int64(d.Height))
	sink.Publish(Records, w)
}

// Decode returns a published diagram. It can be drawn, but not written as text.
func Decode(record []byte) *Diagram {
	r := new(wire.Reader(record))
	n := func() int32 { return int32(r.Int()) }
	end := func() End { return End{n(), n(), n(), n()} }
	return &Diagram{
		Lifelines: wire.List(r, func() Lifeline { return Lifeline{n(), n(), n()} }),
		Items:     wire.List(r, func() Item { return Item{Length(r.Int()), r.Int(), end(), end(), n(), n(), Kind(n())} }),
		Notes:     wire.List(r, func() Note { return Note{Lines: wire.List(r, r.Text), Height: Length(r.Int())} }),
		Height:    Length(r.Int()),
	}
}
