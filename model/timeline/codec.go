package timeline

import (
	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/wire"
)

// This file is the layout of the record that indexes the chunks.

func (t *Timeline) encode() []byte {
	w := make(wire.Writer, 0, 8<<10+24*len(t.nodes)+32*len(t.Styles))
	t.Header.encode(&w)
	wire.Each(&w, t.Styles, func(s Style) { s.encode(&w) })
	wire.Each(&w, t.Groups, func(g Group) {
		w.Text(g.Name)
		w.Bool(g.Collapsed)
		wire.Each(&w, g.Tracks, func(track Track) { track.encode(&w) })
		w.Len(int(g.Busy.root))
	})
	times := t.times()
	wire.Each(&w, t.nodes, func(n node) {
		w = times.put(times.put(w, n.start), n.end)
		w.Len(int(n.page))
		w.Len(int(n.offset))
		if w.Len(int(n.count)); n.count > 0 {
			w.Len(int(n.first))
			w.Float(n.grain)
		}
	})
	wire.Each(&w, t.firsts, func(p panel.Place) { putPlace(&w, &times, p) })
	wire.Each(&w, t.pages, func(id model.BlobID) { w.Len(int(id)) })
	w.Len(t.firstFlows)
	w.Len(t.firstAlarms)
	for _, busy := range t.Overview {
		w.Float(busy)
	}
	return w
}

// Decode returns the timeline that a record of kind [Records] describes.
func Decode(record []byte, blobs model.Blobs) *Timeline {
	r := new(wire.Reader(record))
	t := &Timeline{Header: decodeHeader(r), blobs: blobs}
	t.Styles = wire.List(r, func() Style { return decodeStyle(r) })
	t.Groups = wire.List(r, func() Group {
		return Group{r.Text(), r.Bool(), wire.List(r, func() Track { return decodeTrack(r) }), decodeLane(r)}
	})
	times := t.times()
	t.nodes = wire.List(r, func() node {
		n := node{start: times.get(r), end: times.get(r), page: int32(r.Len()), offset: int32(r.Len()), count: int32(r.Len())}
		if n.count > 0 {
			n.first, n.grain = int32(r.Len()), r.Float()
		}
		return n
	})
	t.firsts = wire.List(r, func() panel.Place { return readPlace(r, &times) })
	t.pages = wire.List(r, func() model.BlobID { return model.BlobID(r.Len()) })
	t.firstFlows, t.firstAlarms = r.Len(), r.Len()
	for i := range t.Overview {
		t.Overview[i] = r.Float()
	}
	t.spanCache, t.flowCache = model.NewCache(2039, t.readSpans), model.NewCache(127, t.readFlows)
	return t
}

func (h *Header) encode(w *wire.Writer) {
	w.Text(h.Unit)
	w.Float(h.Resolution)
	w.Float(h.Tick)
	w.Int(h.Epoch)
	w.Float(h.End)
	for _, text := range [...]string{h.Item, h.Tracks, h.Marked, h.Gaps, h.Caption} {
		w.Text(text)
	}
	wire.Each(w, h.Classes, func(c Class) {
		w.Text(c.Name)
		w.Len(int(c.Look))
		w.Float(c.Hue)
	})
}

func decodeHeader(r *wire.Reader) Header {
	return Header{
		r.Text(), r.Float(), r.Float(), r.Int(), r.Float(), r.Text(), r.Text(), r.Text(), r.Text(), r.Text(),
		wire.List(r, func() Class { return Class{r.Text(), Look(r.Len()), r.Float()} }),
	}
}

func (s *Style) encode(w *wire.Writer) {
	w.Text(s.Name)
	w.Len(s.Class)
	w.Len(int(s.Shape))
	w.Len(int(min(max(s.Shade, 0), 1) * shareSteps))
	w.Len(s.Edge)
	w.Bool(s.Numbered)
	w.Text(s.Prefix)
	w.Len(int(s.Lower))
	w.Int(int64(s.LowerBy))
	w.Int(int64(s.Node))
}

func decodeStyle(r *wire.Reader) Style {
	return Style{
		r.Text(), r.Len(), Shape(r.Len()), float32(r.Len()) / shareSteps, r.Len(), r.Bool(), r.Text(),
		int32(r.Len()), int32(r.Int()), int32(r.Int()),
	}
}

func (t *Track) encode(w *wire.Writer) {
	lane := func(l Lane) { w.Len(int(l.root)) }
	w.Text(t.Name)
	w.Int(int64(t.Key))
	wire.Each(w, t.Lanes, lane)
	lane(t.Over)
	lane(t.Marks)
	w.Bool(t.Nested)
	w.Bool(t.Counter != nil)
	if c := t.Counter; c != nil {
		w.Text(c.Unit)
		w.Len(c.Class)
		w.Float(c.Cap)
		w.Float(c.Top)
		w.Len(c.Rows)
		w.Float(c.Low)
		w.Float(c.Peak)
		w.Float(c.PeakTime)
		lane(c.Steps)
	}
}

func decodeLane(r *wire.Reader) Lane { return Lane{int32(r.Len())} }

func decodeTrack(r *wire.Reader) Track {
	t := Track{r.Text(), int32(r.Int()), wire.List(r, func() Lane { return decodeLane(r) }), decodeLane(r), decodeLane(r), r.Bool(), nil}
	if r.Bool() {
		t.Counter = &Counter{r.Text(), r.Len(), r.Float(), r.Float(), r.Len(), r.Float(), r.Float(), r.Float(), decodeLane(r)}
	}
	return t
}

func putPlace(w *wire.Writer, times *series, p panel.Place) {
	w.Int(int64(p.Row))
	w.Int(int64(p.Item))
	*w = times.put(times.put(*w, p.Start), p.End)
	w.Int(int64(p.Node))
}

func readPlace(r *wire.Reader, times *series) panel.Place {
	return panel.Place{Row: int(r.Int()), Item: int(r.Int()), Start: times.get(r), End: times.get(r), Node: int32(r.Int())}
}
