package timeline

import (
	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/wire"
)

// HighlightRecords is the kind of the record that [Highlight.Publish] writes.
const HighlightRecords model.Kind = "timeline-highlight"

// A Highlight dims all of a timeline but some spans. It lasts until the next
// highlight or timeline; an empty one dims nothing.
type Highlight struct {
	// While, unless nil, limits the highlight to when that row, item and node are selected.
	While *panel.Place
	// Places light the spans with their row and item. Their times say where to
	// light merged spans. With [panel.WholeRow], all spans within the times are lit.
	Places []panel.Place
	Styles []int32 // are lit wherever they occur
	Flows  []Flow  // further arrows, drawn boldly
}

// Publish sends the highlight to the timeline's view.
func (h Highlight) Publish(sink model.Sink) {
	var w wire.Writer
	times := exactSeries()
	place := func(p panel.Place) { putPlace(&w, &times, p) }
	if w.Bool(h.While != nil); h.While != nil {
		place(*h.While)
	}
	wire.Each(&w, h.Places, place)
	wire.Each(&w, h.Styles, func(style int32) { w.Len(int(style)) })
	wire.Each(&w, h.Flows, func(f Flow) { w = putFlow(w, &times, &f) })
	sink.Publish(HighlightRecords, w)
}

// DecodeHighlight undoes [Highlight.Publish].
func DecodeHighlight(record []byte) (h Highlight) {
	r, times := new(wire.Reader(record)), exactSeries()
	place := func() panel.Place { return readPlace(r, &times) }
	if r.Bool() {
		h.While = new(place())
	}
	h.Places = wire.List(r, place)
	h.Styles = wire.List(r, func() int32 { return int32(r.Len()) })
	h.Flows = wire.List(r, func() Flow { return readFlow(r, &times) })
	return h
}
