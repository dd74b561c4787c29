package sequence

import (
	"slices"
	"sort"
)

// A skyline says how far down each lane of the diagram is taken. An item levels
// all the lanes that it covers, so it keeps runs of level lanes, and an arrow
// across a thousand columns costs about as much as one across two.
type skyline []level

// A level holds from its lane up to that of the next.
type level struct {
	lane   int32
	bottom Length
}

// stack puts an item of some height on the lanes from left to right, and returns its top.
func (s *skyline) stack(left, right int32, height Length) (top Length) {
	levels := *s
	first := sort.Search(len(levels), func(i int) bool { return levels[i].lane > left }) - 1
	end := first
	for ; end < len(levels) && levels[end].lane <= right; end++ {
		top = max(top, levels[end].bottom)
	}
	fresh := []level{{left, top + height}, {right + 1, levels[end-1].bottom}}
	if end < len(levels) && levels[end].lane == right+1 {
		fresh = fresh[:1]
	}
	if levels[first].lane < left {
		first++
	}
	*s = slices.Replace(levels, first, end, fresh...)
	return top
}
