package timeline

import (
	"math"
	"slices"
)

// chunkSize is the number of spans or flows in a leaf.
const chunkSize = 512

// seal stores a lane as a tree. It overwrites spans.
func (b *Builder) seal(spans []Span, counter bool) Lane {
	if len(spans) == 0 {
		return Lane{}
	}
	first := len(b.nodes)
	if len(spans) <= chunkSize {
		b.storeSpans(spans, counter, node{})
		return Lane{int32(first)}
	}
	var sizes []int // of the nodes from first on
	for part := range slices.Chunk(spans, chunkSize) {
		b.storeSpans(part, counter, node{})
		sizes = append(sizes, len(part))
	}
	for len(sizes) > 1 {
		parents, read, kept := sizes[:0], 0, 0
		for i := 0; i < len(sizes); {
			parent, from := node{first: int32(first + i)}, read
			for ; i < len(sizes) && (read-from <= 2*chunkSize || parent.count < 2); i++ {
				read, parent.count, parent.grain = read+sizes[i], parent.count+1, max(parent.grain, b.nodes[first+i].grain)
			}
			var part []Span
			part, parent.grain = b.halve(spans[from:read], parent.grain, counter)
			b.storeSpans(part, counter, parent)
			kept, parents = kept+copy(spans[kept:], part), append(parents, len(part))
		}
		first, sizes = first+len(sizes), parents
	}
	return Lane{int32(first)}
}

// halve merges spans, in place, at the finest grain from least up that leaves no more than half.
func (b *Builder) halve(spans []Span, least float64, counter bool) ([]Span, float64) {
	most, grain := max(len(spans)/2, chunkSize/4), least
	if len(spans) > most {
		grain = max(grain, firstGrain(spans))
	}
	for len(spans) > most && grain <= math.MaxFloat64 {
		if spans = b.merge(spans, grain, counter); len(spans) > most {
			grain *= 2
		}
	}
	return spans, grain
}

// firstGrain returns the median time that a few spans in a row take, as a first guess.
func firstGrain(spans []Span) float64 {
	const run, samples = 3, 15
	var times [samples]float64
	for i := range times {
		at := i * (len(spans) - run) / samples
		times[i] = spans[at+run].Start - spans[at].Start
	}
	slices.Sort(times[:])
	const finest = 0x1p-40 // of the whole, so that doubling soon reaches that
	return max(times[samples/2]*0.9, (spans[len(spans)-1].End-spans[0].Start)*finest, 0x1p-60)
}

// merge joins runs of spans shorter than grain, in place.
func (b *Builder) merge(spans []Span, grain float64, counter bool) []Span {
	kept := 0
	for i := 0; i < len(spans); {
		first, start, end := i, spans[i].Start, spans[i].End
		for i++; i < len(spans) && end-start < grain; i++ {
			next := &spans[i]
			if next.End-next.Start >= grain || next.Start-end >= grain {
				break
			}
			end = next.End
		}
		switch {
		case i-first == 1:
			spans[kept] = spans[first]
		case counter:
			spans[kept], spans[kept+1] = extremes(spans[first:i])
			kept++
		default:
			spans[kept] = b.summarise(spans[first:i])
		}
		kept++
	}
	return spans[:kept]
}

// extremes shares the time of two or more steps between the lowest and the highest.
func extremes(steps []Span) (earlier, later Span) {
	low, high, count := 0, 0, int32(0)
	for i := range steps {
		if count += steps[i].Count; steps[i].Value <= steps[low].Value {
			low = i
		}
		if steps[i].Value > steps[high].Value {
			high = i
		}
	}
	earlier, later = steps[min(low, high)], steps[max(low, high)]
	earlier.Start, earlier.End, later.End = steps[0].Start, later.Start, steps[len(steps)-1].End
	earlier.Count, later.Count = count/2, count-count/2
	return earlier, later
}

// summarise returns one span for several, with their share of work.
func (b *Builder) summarise(parts []Span) Span {
	work, heaviest, chosen, count := 0.0, -1.0, 0, int32(0)
	for i := range parts {
		part := &parts[i]
		weight := (part.End - part.Start) * part.Value
		work, count = work+weight, count+part.Count
		if role := b.roles[part.Style]; role == roleAlarm {
			weight = math.MaxFloat64
		} else if role == roleAside {
			weight = -0.5
		}
		if weight > heaviest {
			heaviest, chosen = weight, i
		}
	}
	sum := parts[chosen]
	if sum.Start, sum.End, sum.Count = parts[0].Start, parts[len(parts)-1].End, count; sum.End > sum.Start {
		sum.Value = work / (sum.End - sum.Start)
	}
	return sum
}
