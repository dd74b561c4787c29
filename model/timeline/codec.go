package timeline

import (
	"math"
	"slices"

	"stagelight/model"
	"stagelight/model/wire"
)

// This file is the layout of the chunks and of the record that indexes them.

// chunkSize is the number of spans or flows in a chunk.
const chunkSize = 512

func (h *Header) ticks(time float64) int64 { return int64(math.Floor(time/h.Resolution + 0.5)) }

// time divides, since 3/1000 is 0.003 where 3*0.001 need not be.
func (h *Header) time(ticks int64) float64 { return float64(ticks) / (1 / h.Resolution) }

func (b *Builder) storeSpans(spans []Span) (chunks []chunkRef) {
	for part := range slices.Chunk(spans, chunkSize) {
		w := b.stream[:0]
		w.Len(len(part))
		var end int64
		var item int32
		for i := range part {
			s := &part[i]
			start := b.header.ticks(s.Start)
			w.Int(start - end)
			end = b.header.ticks(s.End)
			w.Int(end - start)
			w.Int(int64(s.Item - item))
			item = s.Item
			if s.Count == 1 && s.Value == 1 {
				w.Len(int(s.Style) << 1)
			} else {
				w.Len(int(s.Style)<<1 | 1)
				w.Len(int(s.Count))
				w.Len(int(s.Value*valueSteps + 0.5))
			}
		}
		chunks, b.stream = append(chunks, chunkRef{b.sink.Store(w), part[0].Start, part[len(part)-1].End}), w
	}
	return chunks
}

// valueSteps is the number of steps to 1 in which values are kept.
const valueSteps = 120

func (t *Timeline) readSpans(blob int) []Span {
	r := t.load(blob)
	spans := make([]Span, r.Len())
	var end int64
	var item int32
	for i := range spans {
		start := end + r.Int()
		end = start + r.Int()
		item += int32(r.Int())
		style := r.Len()
		spans[i] = Span{Start: t.time(start), End: t.time(end), Value: 1, Item: item, Style: int32(style >> 1), Count: 1}
		if style&1 != 0 {
			spans[i].Count, spans[i].Value = int32(r.Len()), float32(r.Len())/valueSteps
		}
	}
	return spans
}

func (b *Builder) storeFlows(flows []Flow) (chunks []chunkRef) {
	for part := range slices.Chunk(flows, chunkSize) {
		w, ref := b.stream[:0], chunkRef{start: math.Inf(1), end: math.Inf(-1)}
		w.Len(len(part))
		for _, flow := range part {
			w.Bool(flow.Alarming)
			for _, end := range [...]End{flow.From, flow.To} {
				w.Int(b.header.ticks(end.Time))
				w.Int(int64(end.Key))
				w.Int(int64(end.Item))
				ref.start, ref.end = min(ref.start, end.Time), max(ref.end, end.Time)
			}
		}
		ref.blob = b.sink.Store(w)
		chunks, b.stream = append(chunks, ref), w
	}
	return chunks
}

func (t *Timeline) readFlows(blob int) []Flow {
	r := t.load(blob)
	end := func() End { return End{t.time(r.Int()), int32(r.Int()), int32(r.Int())} }
	return wire.List(&r, func() Flow { return Flow{Alarming: r.Bool(), From: end(), To: end()} })
}

func (t *Timeline) encode() []byte {
	var w wire.Writer
	chunks := func(chunks []chunkRef) {
		wire.Each(&w, chunks, func(c chunkRef) {
			w.Len(int(c.blob))
			w.Float(c.start)
			w.Float(c.end)
		})
	}
	lane := func(lane Lane) {
		wire.Each(&w, lane.levels, func(l level) {
			w.Float(l.grain)
			chunks(l.chunks)
		})
	}
	w.Text(t.Unit)
	w.Float(t.Resolution)
	w.Float(t.End)
	w.Text(t.Item)
	w.Text(t.Tracks)
	w.Text(t.Marked)
	wire.Each(&w, t.Classes, func(c Class) {
		w.Text(c.Name)
		w.Len(int(c.Look))
	})
	wire.Each(&w, t.Styles, func(s Style) {
		w.Text(s.Name)
		w.Len(s.Class)
	})
	wire.Each(&w, t.Groups, func(g Group) {
		w.Text(g.Name)
		wire.Each(&w, g.Tracks, func(track Track) {
			w.Text(track.Name)
			w.Int(int64(track.Key))
			wire.Each(&w, track.Lanes, lane)
			lane(track.Marks)
		})
		lane(g.Busy)
	})
	chunks(t.flows)
	chunks(t.alarms)
	return w
}

// Decode returns the timeline that a record of kind [Records] describes.
func Decode(record []byte, blobs model.Blobs) *Timeline {
	r := new(wire.Reader(record))
	chunks := func() []chunkRef {
		return wire.List(r, func() chunkRef { return chunkRef{model.BlobID(r.Len()), r.Float(), r.Float()} })
	}
	lane := func() Lane { return Lane{wire.List(r, func() level { return level{r.Float(), chunks()} })} }
	track := func() Track { return Track{r.Text(), int32(r.Int()), wire.List(r, lane), lane()} }
	t := &Timeline{
		Header: Header{
			r.Text(), r.Float(), r.Float(), r.Text(), r.Text(), r.Text(),
			wire.List(r, func() Class { return Class{r.Text(), Look(r.Len())} }),
		},
		Styles: wire.List(r, func() Style { return Style{r.Text(), r.Len()} }),
		Groups: wire.List(r, func() Group { return Group{r.Text(), wire.List(r, track), lane()} }),
		flows:  chunks(), alarms: chunks(), blobs: blobs,
	}
	t.spanCache, t.flowCache = model.NewCache(1021, t.readSpans), model.NewCache(31, t.readFlows)
	return t
}
