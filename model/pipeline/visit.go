package pipeline

import (
	"cmp"
	"slices"
	"sort"
)

// fewStages is the number of stages up to which a scan beats an index.
const fewStages = 64

// Visit calls visit with the index of the stages that touch [from, to]. Of an op
// with very many it passes, per lane and per step of time, only the first and the
// last that start there, so a frame's cost is bounded by its pixels.
func (op *Op) Visit(from, to, step int64, visit func(stage int)) {
	if len(op.Stages) <= fewStages {
		for i := range op.Stages {
			if s := &op.Stages[i]; s.Start <= to && (s.End >= from || op.Running(*s)) {
				visit(i)
			}
		}
		return
	}
	for _, lane := range op.lanes() {
		after := func(t int64) int {
			return sort.Search(len(lane), func(i int) bool { return op.Stages[lane[i]].Start >= t })
		}
		for i := max(after(from)-1, 0); i < len(lane) && op.Stages[lane[i]].Start <= to; {
			visit(int(lane[i]))
			if i++; step > 0 {
				i = max(i, after(op.Stages[lane[i-1]].Start+step)-1)
			}
		}
	}
}

// lanes returns the op's stages grouped by lane and sorted by time.
func (op *Op) lanes() [][]int32 {
	if op.byLane != nil {
		return op.byLane
	}
	var sizes, next [MaxLanes]int32
	for i := range op.Stages {
		sizes[op.Stages[i].Lane]++
	}
	order, end, sorted := make([]int32, len(op.Stages)), int32(0), true
	for lane, size := range sizes {
		if next[lane], end = end, end+size; size > 0 {
			op.byLane = append(op.byLane, order[end-size:end])
		}
	}
	for i := range op.Stages {
		s := &op.Stages[i]
		order[next[s.Lane]] = int32(i)
		next[s.Lane]++
		sorted = sorted && (i == 0 || s.Start >= op.Stages[i-1].Start)
	}
	for i := 0; !sorted && i < len(op.byLane); i++ {
		slices.SortStableFunc(op.byLane[i], func(a, b int32) int { return cmp.Compare(op.Stages[a].Start, op.Stages[b].Start) })
	}
	return op.byLane
}
