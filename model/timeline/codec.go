package timeline

import (
	"encoding/binary"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/wire"
)

// This file is the layout of the record that indexes the chunks.

func (t *Timeline) encode() []byte {
	w := make(wire.Writer, 0, 8<<10+len(t.styles.data)+len(t.styles.offsets))
	t.Header.encode(&w)
	w.Bytes(t.styles.data)
	w.Bytes(t.styles.offsets)
	wire.Each(&w, t.Used, w.Bool)
	wire.Each(&w, t.Groups, func(g Group) {
		w.Text(g.Name)
		w.Bool(g.Collapsed)
		wire.Each(&w, g.Tracks, func(track Track) { track.encode(&w) })
		w.Len(int(g.Busy.root))
	})
	putBlobs(&w, t.firsts)
	putBlobs(&w, t.pages)
	putBlobs(&w, t.shelves)
	w.Len(t.nodes)
	w.Len(t.firstFlows)
	w.Len(t.firstAlarms)
	for _, busy := range t.Overview {
		w.Float(busy)
	}
	return w
}

// Decode returns the timeline that a record of kind [Records] describes. It keeps the record.
func Decode(record []byte, blobs model.Blobs) *Timeline {
	r := new(wire.Reader(record))
	t := &Timeline{Header: decodeHeader(r), blobs: blobs}
	t.styles, t.Used = styleTable{r.Bytes(), r.Bytes()}, wire.List(r, r.Bool)
	t.Groups = wire.List(r, func() Group {
		return Group{r.Text(), r.Bool(), wire.List(r, func() Track { return decodeTrack(r) }), decodeLane(r)}
	})
	t.firsts, t.pages, t.shelves = readBlobs(r), readBlobs(r), readBlobs(r)
	t.nodes, t.firstFlows, t.firstAlarms = r.Len(), r.Len(), r.Len()
	for i := range t.Overview {
		t.Overview[i] = r.Float()
	}
	t.styleCache, t.shelfCache = model.NewCache(min(t.Styles(), 1<<16), t.styles.read), model.NewCache(len(t.shelves), t.readShelf)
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

func (t *Track) encode(w *wire.Writer) {
	lane := func(l Lane) { w.Len(int(l.root)) }
	w.Text(t.Name)
	w.Int(int64(t.Key))
	w.Len(len(t.Lanes))
	for _, l := range t.Lanes {
		*w = binary.LittleEndian.AppendUint32(*w, uint32(l.root))
	}
	lane(t.Over)
	lane(t.Marks)
	lane(t.starts)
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

// decodeLanes reads numbers of a fixed width, which is quick enough for a million.
func decodeLanes(r *wire.Reader) []Lane {
	lanes := make([]Lane, r.Len())
	data := *r
	for i := range lanes {
		lanes[i].root = int32(binary.LittleEndian.Uint32(data[4*i:]))
	}
	*r = data[4*len(lanes):]
	return lanes
}

func decodeTrack(r *wire.Reader) Track {
	t := Track{Name: r.Text(), Key: int32(r.Int()), Lanes: decodeLanes(r), Over: decodeLane(r), Marks: decodeLane(r), starts: decodeLane(r), Nested: r.Bool()}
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
