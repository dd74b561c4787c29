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

// settle is an insertion sort, which gives up unless spans are nearly in order. Most tracers
// write them as they end, and then each has to pass only those within it.
func settle(spans []Span) bool {
	moves := 16 * len(spans)
	for i := 1; i < len(spans); i++ {
		s, at := spans[i], i
		for at > 0 && (spans[at-1].Start > s.Start || spans[at-1].Start == s.Start && spans[at-1].End < s.End) {
			at--
		}
		if moves -= i - at; moves < 0 {
			return false
		}
		if at < i {
			copy(spans[at+1:], spans[at:i])
			spans[at] = s
		}
	}
	return true
}

// sort puts samples in order of time, and spans in order of start with the longest first.
func (t *Track) sort() {
	reorder(t.samples, byTime(len(t.samples), func(i int) int64 { return t.samples[i].time }))
	if settle(t.spans) {
		return
	}
	spans := reorder(t.spans, byTime(len(t.spans), func(i int) int64 { return t.spans[i].Start }))
	for from, to := 0, 1; to <= len(spans); to++ {
		if to < len(spans) && spans[to].Start == spans[from].Start {
			continue
		}
		if alike := spans[from:to]; len(alike) > 1 {
			reorder(alike, byTime(len(alike), func(i int) int64 { return -alike[i].End }))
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
