package timeline

import (
	"encoding/binary"
	"math"

	"stagelight/model/wire"
)

// This file is the layout of the chunks. Small ones share a blob, called a page.

const pageBytes = 24 << 10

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

// put appends a number. It works on a slice, since each store through a pointer would tell the collector.
func (s *series) put(w []byte, v float64) []byte {
	if v == s.last {
		return append(w, codeSame)
	}
	s.last = v
	ticks := math.Floor(v*s.perUnit + 0.5)
	if (s.rounds || ticks/s.perUnit == v) && ticks < 1<<53 && ticks > -1<<53 {
		step := int64(ticks) - s.ticks
		s.ticks += step
		return appendUint(w, wire.Zigzag(step)+codeStep)
	}
	return binary.LittleEndian.AppendUint64(append(w, codeFloat), math.Float64bits(v))
}

// round returns a number as it will be read. Dividing gives 0.003 for 3/1000, which multiplying by 0.001 need not.
func (s *series) round(v float64) float64 {
	if ticks := math.Floor(v*s.perUnit + 0.5); s.rounds && math.Abs(ticks) < 1<<53 {
		return ticks / s.perUnit
	}
	return v
}

func appendUint(w []byte, v uint64) []byte { return binary.AppendUvarint(w, v) }

func appendInt(w []byte, v int32) []byte { return binary.AppendUvarint(w, wire.Zigzag(int64(v))) }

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

func (b *Builder) storePage() {
	if len(b.page) > 0 {
		b.index.pages, b.page = append(b.index.pages, b.sink.Store(b.page)), b.page[:0]
	}
}

func (t *Timeline) load(index int) wire.Reader {
	n := t.node(index)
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
	offset, times, values := len(b.page), b.index.times(), exactSeries()
	b.page.Len(len(spans))
	b.page.Bool(counter)
	w := []byte(b.page)
	var item, number int32
	for i := range spans {
		s := &spans[i]
		w = appendInt(times.put(times.put(w, s.Start), s.End), s.Item-item)
		if item = s.Item; counter {
			w = appendUint(values.put(w, s.Value), uint64(s.Count))
			continue
		}
		bits := uint64(s.Style) << spanBits
		if s.Count > 1 {
			bits |= spanMerged
		} else if s.Value == 0 {
			bits |= spanIdle
		}
		if s.Number != number {
			bits |= spanNumbered
		}
		if w = appendUint(w, bits); s.Count > 1 {
			w = append(appendUint(w, uint64(s.Count)), byte(min(max(int(s.Value*shareSteps+0.5), 0), shareSteps)))
		}
		if s.Number != number {
			w, number = appendInt(w, s.Number-number), s.Number
		}
	}
	b.page, n.start, n.end = w, times.round(spans[0].Start), times.round(spans[len(spans)-1].End)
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

func putFlow(w []byte, times *series, flow *Flow) []byte {
	for _, end := range [...]*End{&flow.From, &flow.To} {
		w = appendInt(appendInt(appendInt(times.put(w, end.Time), end.Key), end.Item), end.Lane)
	}
	if flow.Alarming {
		return append(w, 1)
	}
	return append(w, 0)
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
	w := []byte(b.page)
	for _, number := range numbers {
		flow := b.flows.at(number)
		from, to := flow.From.Time, flow.To.Time
		if w = putFlow(w, &times, flow); from > to {
			from, to = to, from
		}
		if from < n.start {
			n.start = from
		}
		if to > n.end {
			n.end = to
		}
	}
	b.page, n.start, n.end = w, times.round(n.start), times.round(n.end)
	b.addNode(n, offset)
}

func (t *Timeline) readFlows(index int) []Flow {
	r, times := t.load(index), t.times()
	return wire.List(&r, func() Flow { return readFlow(&r, &times) })
}
