package timeline

import (
	"math"

	"stagelight/model/wire"
)

// This file is the layout of the chunks. Small ones share a blob, called a page.

const pageBytes = 8 << 10

// A series writes or reads numbers that are near each other. One that is a whole
// number of ticks takes a byte or two, and any other is kept exactly, in nine.
type series struct {
	perUnit float64 // ticks
	rounds  bool
	ticks   int64
	last    float64
}

func exactSeries() series { return series{perUnit: 1000} }

func (h *Header) times() series {
	if h.Resolution == 0 {
		return exactSeries()
	}
	perUnit := 1 / h.Resolution
	if whole := math.Round(perUnit); math.Abs(whole/perUnit-1) < 1e-12 { // 1/1e-9 is not 1e9
		perUnit = whole
	}
	return series{perUnit: perUnit, rounds: true}
}

// The codes of a series. Higher ones are steps in ticks.
const (
	codeSame = iota
	codeFloat
	codeStep
)

// put appends a number, and returns it as it will be read.
func (s *series) put(w *wire.Writer, v float64) float64 {
	if v == s.last {
		*w = append(*w, codeSame)
		return v
	}
	// Dividing gives 0.003 for 3/1000, which multiplying by 0.001 need not.
	ticks := math.Floor(v*s.perUnit + 0.5)
	if rounded := ticks / s.perUnit; (s.rounds || rounded == v) && ticks < 1<<53 && ticks > -1<<53 {
		w.Uint(wire.Zigzag(int64(ticks)-s.ticks) + codeStep)
		s.ticks, s.last = int64(ticks), rounded
	} else {
		*w, s.last = append(*w, codeFloat), v
		w.Float(v)
	}
	return s.last
}

func (s *series) get(r *wire.Reader) float64 {
	if code := r.Uint(); code == codeFloat {
		s.last = r.Float()
	} else if code >= codeStep {
		code -= codeStep
		s.ticks += int64(code>>1) ^ -int64(code&1)
		s.last = float64(s.ticks) / s.perUnit
	}
	return s.last
}

// addNode takes the bytes of the page from offset on as a node's.
func (b *Builder) addNode(n node, offset int) {
	n.page, n.offset = int32(len(b.index.pages)), int32(offset)
	if b.index.nodes = append(b.index.nodes, n); len(b.page) >= pageBytes {
		b.storePage()
	}
}

func (b *Builder) storePage() {
	if len(b.page) > 0 {
		b.index.pages, b.page = append(b.index.pages, b.sink.Store(b.page)), b.page[:0]
	}
}

func (t *Timeline) load(index int) wire.Reader {
	n := &t.nodes[index]
	if t.page == nil || t.loaded != n.page {
		t.page, t.loaded = t.blobs.Load(t.page, t.pages[n.page]), n.page
	}
	return t.page[n.offset:]
}

// The bits below a span's style.
const (
	spanIdle     = 1 << iota // its value is 0, not 1
	spanMerged               // a count and a share follow
	spanNumbered             // a number follows
	spanBits     = iota
)

// shareSteps is the number of steps to 1 in which shares of work are kept.
const shareSteps = 120

func (b *Builder) storeSpans(spans []Span, counter bool, n node) {
	w, offset, times, values := &b.page, len(b.page), b.index.times(), exactSeries()
	w.Len(len(spans))
	w.Bool(counter)
	var item, number int32
	for i := range spans {
		s := &spans[i]
		if start := times.put(w, s.Start); i == 0 {
			n.start = start
		}
		n.end = times.put(w, s.End)
		w.Int(int64(s.Item - item))
		if item = s.Item; counter {
			values.put(w, s.Value)
			w.Len(int(s.Count))
			continue
		}
		bits := int(s.Style) << spanBits
		if s.Count > 1 {
			bits |= spanMerged
		} else if s.Value == 0 {
			bits |= spanIdle
		}
		if s.Number != number {
			bits |= spanNumbered
		}
		if w.Len(bits); s.Count > 1 {
			w.Len(int(s.Count))
			w.Len(min(max(int(s.Value*shareSteps+0.5), 0), shareSteps))
		}
		if s.Number != number {
			w.Int(int64(s.Number - number))
			number = s.Number
		}
	}
	b.addNode(n, offset)
}

func (t *Timeline) readSpans(index int) []Span {
	r, times, values := t.load(index), t.times(), exactSeries()
	spans, counter := make([]Span, r.Len()), r.Bool()
	var item, number int32
	for i := range spans {
		s := &spans[i]
		s.Start, s.End = times.get(&r), times.get(&r)
		item += int32(r.Int())
		if s.Item = item; counter {
			s.Value, s.Count = values.get(&r), int32(r.Len())
			continue
		}
		bits := r.Len()
		if s.Style, s.Count, s.Value = int32(bits>>spanBits), 1, float64(^bits&spanIdle); bits&spanMerged != 0 {
			s.Count, s.Value = int32(r.Len()), float64(r.Len())/shareSteps
		}
		if bits&spanNumbered != 0 {
			number += int32(r.Int())
		}
		s.Number = number
	}
	return spans
}

// putFlow appends a flow, and returns its times as they will be read.
func putFlow(w *wire.Writer, times *series, flow *Flow) (from, to float64) {
	put := func(end *End) float64 {
		time := times.put(w, end.Time)
		w.Int(int64(end.Key))
		w.Int(int64(end.Item))
		w.Int(int64(end.Lane))
		return time
	}
	from, to = put(&flow.From), put(&flow.To)
	w.Bool(flow.Alarming)
	return from, to
}

func readFlow(r *wire.Reader, times *series) Flow {
	end := func() End { return End{times.get(r), int32(r.Int()), int32(r.Int()), int32(r.Int())} }
	return Flow{end(), end(), r.Bool()}
}

// storeFlows stores a leaf with the flows of the given numbers.
func (b *Builder) storeFlows(numbers []int32) {
	offset, times := len(b.page), b.index.times()
	n := node{start: math.Inf(1), end: math.Inf(-1)}
	b.page.Len(len(numbers))
	for _, number := range numbers {
		from, to := putFlow(&b.page, &times, b.flows.at(number))
		if from > to {
			from, to = to, from
		}
		if from < n.start {
			n.start = from
		}
		if to > n.end {
			n.end = to
		}
	}
	b.addNode(n, offset)
}

func (t *Timeline) readFlows(index int) []Flow {
	r, times := t.load(index), t.times()
	return wire.List(&r, func() Flow { return readFlow(&r, &times) })
}
