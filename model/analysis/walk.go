// Package analysis answers questions about a CPU trace: where the cycles went,
// which rows match, why an op waited, and how two runs differ. Answers are plain
// data or panels, so the page and the command show the same. The methods are set
// out in docs/analyses.md.
package analysis

import "stagelight/model/pipeline"

// Progress is told, about once per chunk of rows, what share of a pass is done.
// Its error stops the pass and is returned as it is. It may be nil.
type Progress func(share float64) error

func (p Progress) report(done, all int) error { return p.tell(float64(done) / float64(max(all, 1))) }

func (p Progress) tell(share float64) error {
	if p == nil {
		return nil
	}
	return p(share)
}

// A rowSpan is the rows [first, end).
type rowSpan struct{ first, end int }

// eachOp visits every op in order. An op lasts for its visit, and lacks the rows of its producers.
func eachOp(trace *pipeline.Trace, progress Progress, visit func(*pipeline.Op)) error {
	ops := trace.ScanOps(false)
	return eachChunk(trace, []rowSpan{{0, trace.Rows()}}, progress, func(first, _ int) {
		chunk := ops.From(first)
		for i := range chunk {
			visit(&chunk[i])
		}
	})
}

// eachChunk visits the rows of some spans, those of one chunk at a time.
func eachChunk(trace *pipeline.Trace, spans []rowSpan, progress Progress, visit func(first, end int)) error {
	done, all := 0, 0
	for _, span := range spans {
		all += span.end - span.first
	}
	for _, span := range spans {
		for row := span.first; row < span.end; {
			if err := progress.report(done, all); err != nil {
				return err
			}
			_, end := trace.ChunkAround(row)
			end = min(end, span.end)
			visit(row, end)
			row, done = end, done+end-row
		}
	}
	return nil
}

// finishCycle returns the cycle in which an op that is done at a time left the
// pipeline: its last one, which ends at that time.
func finishCycle(trace *pipeline.Trace, done int64) int64 { return max(done-1, trace.Start) }

// children calls visit with the smaller bins of which b is made, and reports
// false if it is as small as bins get without reading rows.
func children(trace *pipeline.Trace, b pipeline.Bin, visit func(pipeline.Bin)) bool {
	const leafRows = 32
	if b.Rows <= leafRows {
		return false
	}
	for child := range trace.Bins(int(b.Row), int(b.Row+b.Rows), float64(max(b.Rows/4, leafRows))) {
		visit(*child)
	}
	return true
}

// eachLeaf visits the smallest bins that wanted accepts, as it does all the bins around them.
func eachLeaf(trace *pipeline.Trace, wanted func(pipeline.Bin) bool, visit func(pipeline.Bin)) {
	var descend func(pipeline.Bin)
	descend = func(b pipeline.Bin) {
		if wanted(b) && !children(trace, b, descend) {
			visit(b)
		}
	}
	for b := range trace.Bins(0, trace.Rows(), pipeline.MaxRows) {
		descend(*b)
	}
}

// extend adds rows to a sorted list of spans that start no later.
func extend(spans []rowSpan, first, end int) []rowSpan {
	if n := len(spans); n > 0 && spans[n-1].end >= first {
		spans[n-1].end = max(spans[n-1].end, end)
		return spans
	}
	return append(spans, rowSpan{first, end})
}
