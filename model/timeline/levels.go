package timeline

import "math"

// fewSpans is the size of a level beyond which no coarser one is needed.
const fewSpans = 256

// seal stores a lane at every resolution that is worth its space. It overwrites spans.
func (b *Builder) seal(spans []Span, counter bool) Lane {
	lane, stored := Lane{[]level{{0, b.storeSpans(spans)}}}, len(spans)
	for grain := firstGrain(spans, b.header.Resolution); len(spans) > fewSpans; grain *= 2 {
		if spans = b.merge(spans, grain, counter); len(spans) <= max(stored*2/3, fewSpans) {
			lane.levels, stored = append(lane.levels, level{grain, b.storeSpans(spans)}), len(spans)
		}
	}
	return lane
}

// firstGrain returns a power of two below which no 16 spans fit into a grain.
func firstGrain(spans []Span, resolution float64) float64 {
	const run = 16
	densest := math.Inf(1)
	for i := run; i < len(spans); i += run {
		densest = min(densest, spans[i].Start-spans[i-run].Start)
	}
	return math.Exp2(math.Floor(math.Log2(max(densest/4, resolution))))
}

// merge joins runs of spans shorter than grain, in place. A counter keeps its
// highest value, and other lanes their share of work.
func (b *Builder) merge(spans []Span, grain float64, counter bool) []Span {
	kept := 0
	for i := 0; i < len(spans); kept++ {
		sum, first := spans[i], i
		for i++; i < len(spans) && sum.End-sum.Start < grain; i++ {
			next := &spans[i]
			if next.End-next.Start >= grain || next.Start-sum.End >= grain {
				break
			}
			sum.End = next.End
		}
		if i-first > 1 {
			b.summarise(&sum, spans[first:i], counter)
		}
		spans[kept] = sum
	}
	return spans[:kept]
}

func (b *Builder) summarise(sum *Span, parts []Span, counter bool) {
	work, heaviest := 0.0, -1.0
	sum.Count = 0
	for i := range parts {
		part := &parts[i]
		sum.Count += part.Count
		if counter {
			sum.Value = max(sum.Value, part.Value)
			continue
		}
		weight := (part.End - part.Start) * float64(part.Value)
		work += weight
		if look := b.looks[part.Style]; look == Alarming {
			weight = math.Inf(1)
		} else if look == Waiting {
			weight = -0.5
		}
		if weight > heaviest {
			heaviest, sum.Item, sum.Style = weight, part.Item, part.Style
		}
	}
	if !counter && sum.End > sum.Start {
		sum.Value = float32(work / (sum.End - sum.Start))
	}
}
