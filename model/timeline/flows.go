package timeline

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// A flowList grows by blocks, so that nothing is copied.
type flowList struct {
	blocks [][]Flow
	count  int32
}

func (l *flowList) add(flow Flow) {
	if l.count%chunkSize == 0 {
		l.blocks = append(l.blocks, make([]Flow, chunkSize))
	}
	*l.at(l.count) = flow
	l.count++
}

func (l *flowList) at(n int32) *Flow { return &l.blocks[n/chunkSize][n%chunkSize] }

// byTime returns the numbers of the flows, near enough in order of start for chunks to be cut.
func (l *flowList) byTime(end float64) []int32 {
	bins := l.count/(chunkSize/8) + 1
	bin := func(n int32) int32 {
		if share := l.at(n).From.Time / end; share >= 1 {
			return bins
		} else if share > 0 {
			return int32(share * float64(bins))
		}
		return 0
	}
	next, order := make([]int32, bins+2), make([]int32, l.count)
	for n := range l.count {
		next[bin(n)+1]++
	}
	for i := range bins + 1 {
		next[i+1] += next[i]
	}
	for n := range l.count {
		at := &next[bin(n)]
		order[*at] = n
		*at++
	}
	var from int32
	for _, to := range next {
		if to-from > chunkSize {
			slices.SortFunc(order[from:to], func(a, b int32) int { return cmp.Compare(l.at(a).From.Time, l.at(b).From.Time) })
		}
		from = to
	}
	return order
}

// sealFlows stores the flows in chunks that each cover a short time. A few long
// flows would spoil that, so they are put off to a further round. Alarming flows
// are always drawn, so they get chunks of their own.
func (b *Builder) sealFlows() {
	var alarms, short []int32
	order := slices.DeleteFunc(b.flows.byTime(b.index.End), func(n int32) bool {
		if b.flows.at(n).Alarming {
			alarms = append(alarms, n)
		}
		return b.flows.at(n).Alarming
	})
	b.index.firstFlows = len(b.nodes)
	for len(order) > 0 {
		var later []int32
		for part := range slices.Chunk(order, chunkSize) {
			limit, before := 4*math.Abs(b.flows.at(part[len(part)-1]).From.Time-b.flows.at(part[0]).From.Time), len(later)
			short = short[:0]
			for _, n := range part {
				if flow := b.flows.at(n); math.Abs(flow.To.Time-flow.From.Time) > limit {
					later = append(later, n)
				} else {
					short = append(short, n)
				}
			}
			if len(short) <= len(part)/2 {
				later, short = later[:before], append(short[:0], part...)
			}
			b.storeFlows(short)
		}
		order = later
	}
	b.index.firstAlarms = len(b.nodes)
	for part := range slices.Chunk(alarms, chunkSize) {
		b.storeFlows(part)
	}
}

// Flows returns the flows that touch [from, to] and that keep accepts, unless that
// is nil. If there are more than most, it returns only the alarming ones, and false.
func (t *Timeline) Flows(from, to float64, most int, keep func(*Flow) bool) (flows []Flow, all bool) {
	collect := func(first, last, most int) bool {
		var touched []int
		for i := first; i < last; i++ {
			if n := t.node(i); n.start <= to && n.end >= from {
				touched = append(touched, i)
			}
		}
		if len(touched) > most/chunkSize+24 {
			return false
		}
		for _, index := range touched {
			chunk := t.flowCache.Get(index)
			for i := range chunk {
				if f := &chunk[i]; f.touches(from, to) && (keep == nil || keep(f)) {
					flows = append(flows, *f)
				}
			}
		}
		return len(flows) <= most
	}
	if all = collect(t.firstFlows, t.firstAlarms, most); !all {
		flows = flows[:0]
	}
	collect(t.firstAlarms, t.nodes, most)
	return flows, all
}

func (f *Flow) touches(from, to float64) bool {
	return (f.From.Time <= to || f.To.Time <= to) && (f.From.Time >= from || f.To.Time >= from)
}

// HasFlows reports whether there are any.
func (t *Timeline) HasFlows() bool { return t.firstFlows < t.nodes }

// AllFlows yields every flow that touches [from, to], a chunk in memory at a time.
func (t *Timeline) AllFlows(from, to float64) iter.Seq[Flow] {
	return func(yield func(Flow) bool) {
		for i := t.firstFlows; i < t.nodes; i++ {
			if n := t.node(i); n.start > to || n.end < from {
				continue
			}
			for _, flow := range t.readFlows(i) {
				if flow.touches(from, to) && !yield(flow) {
					return
				}
			}
		}
	}
}
