package trace

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"stagelight/model/timeline"
)

// byTime returns the numbers below n in order of time, and equals as they are; or nil if they are in order.
func byTime(n int, time func(i int) int64) []int32 {
	sorted := true
	for i := 1; i < n && sorted; i++ {
		sorted = time(i-1) <= time(i)
	}
	if sorted {
		return nil
	}
	times, order := make([]int64, n), make([]int32, n)
	for i := range times {
		times[i], order[i] = time(i), int32(i)
	}
	const digit = 11
	if n < 1<<(digit-3) {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(times[a], times[b]), cmp.Compare(a, b)) })
		return order
	}
	// A radix sort: comparisons through a function would take a third of the whole load.
	least, nextTimes, nextOrder := slices.Min(times), make([]int64, n), make([]int32, n)
	for shift, width := 0, bits.Len64(uint64(slices.Max(times)-least)); shift < width; shift += digit {
		var next [1 << digit]int32
		for _, t := range times {
			next[(t-least)>>shift&(1<<digit-1)]++
		}
		var sum int32
		for i, count := range next {
			next[i], sum = sum, sum+count
		}
		for i, t := range times {
			at := &next[(t-least)>>shift&(1<<digit-1)]
			nextTimes[*at], nextOrder[*at] = t, order[i]
			*at++
		}
		times, nextTimes, order, nextOrder = nextTimes, times, nextOrder, order
	}
	return order
}

// reorder applies a result of [byTime], in place. It overwrites order.
func reorder[T any](list []T, order []int32) []T {
	for i := range order {
		held, at := list[i], i
		for int(order[at]) != i {
			from := int(order[at])
			list[at], order[at], at = list[from], int32(at), from
		}
		list[at], order[at] = held, int32(at)
	}
	return list
}

// sort puts samples in order of time, and spans in order of start with the longest first.
func (t *Track) sort() {
	reorder(t.samples, byTime(len(t.samples), func(i int) int64 { return t.samples[i].time }))
	spans := reorder(t.spans, byTime(len(t.spans), func(i int) int64 { return t.spans[i].Start }))
	for from, to := 0, 1; to <= len(spans); to++ {
		if to < len(spans) && spans[to].Start == spans[from].Start {
			continue
		}
		if to-from > 1 {
			slices.SortStableFunc(spans[from:to], func(a, b Span) int { return cmp.Compare(b.End, a.End) })
		}
		from = to
	}
}

func (d *Document) contains(outer, inner *Span) bool {
	return inner.Start < outer.End && (inner.End <= outer.End || timeline.Contains(d.time(outer.End), d.time(inner.Start), d.time(inner.End)))
}

// nest finds the parent of each span, and returns the number of instants.
func (d *Document) nest(t *Track) (instants int32) {
	for i := range t.spans {
		s := &t.spans[i]
		if s.parent = int32(i - 1); t.loose {
			s.parent = -1
		}
		for s.parent >= 0 && !d.contains(&t.spans[s.parent], s) {
			s.parent = t.spans[s.parent].parent
		}
		if s.Kind == Instant {
			instants++
		}
	}
	return instants
}

// from returns the index of the first span that starts at or after a time.
func (t *Track) from(time int64) int {
	return sort.Search(len(t.spans), func(i int) bool { return t.spans[i].Start >= time })
}

// bind returns the span that a point is in.
func (p *Point) bind() ref {
	t := p.Track
	if next := t.from(p.Time); p.Next && next < len(t.spans) {
		return ref{t, int32(next)}
	}
	const deepest = 1024 // which bounds the cost of a point
	index := int32(t.from(p.Time+1) - 1)
	for depth := 0; index >= 0 && t.spans[index].End < p.Time; depth++ {
		if index = t.spans[index].parent; depth == deepest {
			index = -1
		}
	}
	return ref{t, index}
}

// connect joins the points of each flow.
func connect(points []Point) (arrows []arrow) {
	points = slices.DeleteFunc(points, func(p Point) bool { return len(p.Track.spans) == 0 || p.Track.section != threads })
	reorder(points, byTime(len(points), func(i int) int64 { return points[i].Time }))
	reorder(points, byTime(len(points), func(i int) int64 { return int64(points[i].Flow) }))
	var from *Point
	for i := range points {
		p := &points[i]
		if i == 0 || points[i-1].Flow != p.Flow {
			// Clocks of two devices can put the only arrival before its source.
			if from = nil; i+1 < len(points) && p.Role >= Target && points[i+1].Flow == p.Flow && points[i+1].Role == Source &&
				(i+2 == len(points) || points[i+2].Flow != p.Flow) {
				from = &points[i+1]
			}
		}
		if from != nil && p.Role != Source {
			a := arrow{from.bind(), p.bind(), from.Time, p.Time}
			if p.Next && a.to.index >= 0 {
				a.arrived = a.to.span().Start
			}
			arrows = append(arrows, a)
		}
		if p.Role == Target {
			from = nil
		} else if p.Role != Arrival {
			from = p
		}
	}
	return arrows
}
