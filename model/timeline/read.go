package timeline

import (
	"iter"
	"math"
	"sort"

	"stagelight/model"
)

// A Timeline is the reading side of a [Builder].
type Timeline struct {
	Header
	Groups   []Group
	Overview Overview
	Used     []bool // by class: some style has it, as its own or its edge's

	nodes                   int // a blank one, those of lanes, of flows, and of alarming flows
	firstFlows, firstAlarms int
	styles                  styleTable
	firsts                  []model.BlobID // the first span of each style that has a node
	pages, shelves          []model.BlobID

	blobs      model.Blobs
	page       []byte
	loaded     int32 // which page that is
	styleCache model.Cache[*Style]
	shelfCache model.Cache[[]node]
	spanCache  model.Cache[[]Span]
	flowCache  model.Cache[[]Flow]
}

// Spans yields, a run at a time, the spans of a lane that touch [from, to]. Those
// shorter than grain may be merged; a grain of 0 gives all as they are.
func (t *Timeline) Spans(lane Lane, from, to, grain float64) iter.Seq[[]Span] {
	return func(yield func([]Span) bool) {
		t.descend(lane.root, from, to, grain, func(index int) bool { return yield(within(t.spanCache.Get(index), from, to)) })
	}
}

// descend visits, in order, the coarsest nodes that touch [from, to] and are as fine as grain.
func (t *Timeline) descend(index int32, from, to, grain float64, visit func(index int) bool) bool {
	n := t.node(int(index))
	if index == 0 || n.start > to || n.end < from {
		return true
	}
	if n.count == 0 || n.grain <= grain && grain > 0 {
		return visit(int(index))
	}
	for i := range n.count {
		if !t.descend(n.first+i, from, to, grain, visit) {
			return false
		}
	}
	return true
}

func within(spans []Span, from, to float64) []Span {
	spans = spans[sort.Search(len(spans), func(i int) bool { return spans[i].End >= from }):]
	return spans[:sort.Search(len(spans), func(i int) bool { return spans[i].Start > to })]
}

// GapAt returns the end of the last span of a lane that starts before a time, and the start of the next.
func (t *Timeline) GapAt(lane Lane, time float64) (start, end float64) {
	start, end = 0, t.End
	note := func(from, to float64) {
		if from <= time {
			start = math.Min(to, time)
		} else {
			end = math.Min(end, from)
		}
	}
	for index := lane.root; index != 0; {
		n := t.node(int(index))
		if n.count == 0 {
			for _, s := range t.spanCache.Get(int(index)) {
				note(s.Start, s.End)
			}
		}
		index = 0
		for i := n.first; i < n.first+n.count; i++ {
			child := t.node(int(i))
			if note(child.start, child.end); child.start <= time {
				index = i
			}
		}
	}
	return start, end
}
