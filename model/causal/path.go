// Package causal answers two questions about anything that runs in parallel:
// which chain of work set the end time, and who is to blame for a deadlock. It
// knows no domain: callers say what a node is and what it waited for.
package causal

import (
	"cmp"
	"slices"
)

// A Segment is a stretch of the critical path that one node accounts for.
type Segment[N any] struct {
	Node       N
	Start, End float64
}

// CriticalPath walks back from node last at time end and returns the path in
// time order. Its segments touch, so they sum to end less the first start.
//
// before explains one stretch: node has been under way without a break since
// start, and prev is what let it go on then; more is false where nothing did.
// Following prev must come to an end. Stretches of no length are left out.
func CriticalPath[N any](last N, end float64, before func(node N, at float64) (start float64, prev N, more bool)) []Segment[N] {
	walk := func(visit func(Segment[N])) {
		for node, at, more := last, end, true; more; {
			s := Segment[N]{Node: node, End: at}
			s.Start, node, more = before(node, at)
			if s.Start < at {
				visit(s)
				at = s.Start
			}
		}
	}
	// A path can have millions of segments. Walking twice costs less than
	// growing the slice, whose garbage a WebAssembly heap would never give back.
	n := 0
	walk(func(Segment[N]) { n++ })
	path := make([]Segment[N], n)
	walk(func(s Segment[N]) {
		n--
		path[n] = s
	})
	return path
}

// A Share is the time that segments with one key add up to.
type Share[K comparable, N any] struct {
	Key     K
	Time    float64
	Count   int
	Longest Segment[N] // the first of the longest, as an example to show
}

// Add counts one more segment.
func (s *Share[K, N]) Add(segment Segment[N]) {
	length := segment.End - segment.Start
	if s.Count == 0 || length > s.Longest.End-s.Longest.Start {
		s.Longest = segment
	}
	s.Time += length
	s.Count++
}

// Shares sums a path by key, largest first.
func Shares[K comparable, N any](path []Segment[N], key func(N) K) []Share[K, N] {
	var shares []Share[K, N]
	index := map[K]int{}
	for _, segment := range path {
		k := key(segment.Node)
		i, seen := index[k]
		if !seen {
			i = len(shares)
			index[k] = i
			shares = append(shares, Share[K, N]{Key: k})
		}
		shares[i].Add(segment)
	}
	return Rank(shares)
}

// Rank drops the empty shares and sorts the rest in place, largest first.
func Rank[K comparable, N any](shares []Share[K, N]) []Share[K, N] {
	shares = slices.DeleteFunc(shares, func(s Share[K, N]) bool { return s.Count == 0 })
	slices.SortStableFunc(shares, func(a, b Share[K, N]) int { return cmp.Compare(b.Time, a.Time) })
	return shares
}
