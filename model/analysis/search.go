package analysis

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"stagelight/model/pipeline"
	"stagelight/model/search"
)

// Search returns those of the rows [first, end) whose text matches, in order. A row's text is
// its ids, as in "12: s48 (t0: r9)", and then its label, detail and notes, each starting a line.
func Search(trace *pipeline.Trace, matcher *search.Matcher, first, end int, progress Progress) ([]int32, error) {
	var hits []int32
	text, literal := newRowText(trace, trace.ScanText(), matcher), matcher.Literal()
	for row, stop := first, 0; row < end; row = stop {
		_, stop = trace.ChunkAround(row)
		if err := progress.report(row-first, end-first); err != nil {
			return nil, err
		}
		if text.withIDs || text.texts.MayHold(row, literal) {
			hits = matcher.AppendRows(hits, row, min(stop, end), text.append)
		}
	}
	return hits, nil
}

// A rowText makes the text that is searched. Ids are stored with the stages and cost
// more to read than all the rest, so they are left out where they cannot matter.
type rowText struct {
	trace   *pipeline.Trace
	texts   *pipeline.TextScanner
	withIDs bool
}

func newRowText(trace *pipeline.Trace, texts *pipeline.TextScanner, matcher *search.Matcher) *rowText {
	const mostThreads = 64
	return &rowText{trace, texts, len(trace.Threads) > mostThreads || slices.ContainsFunc(trace.Threads, func(name string) bool {
		head := "#: s# (t" + name
		return strings.Contains(name, "#") || !matcher.Ignores(head+")") || !matcher.Ignores(head+": r#)")
	})}
}

func (t *rowText) append(dst []byte, row int) []byte {
	if t.withIDs {
		dst = appendIDs(dst, t.trace, t.trace.Op(row))
	}
	return t.texts.AppendText(append(dst, '\n'), row)
}

func appendIDs(dst []byte, trace *pipeline.Trace, op *pipeline.Op) []byte {
	dst = strconv.AppendInt(dst, op.ID, 10)
	dst = strconv.AppendInt(append(dst, ':', ' ', 's'), op.SimID, 10)
	dst = append(append(dst, ' ', '(', 't'), trace.Threads[op.Thread]...)
	if op.Fate == pipeline.Retired {
		dst = strconv.AppendInt(append(dst, ':', ' ', 'r'), op.RetireID, 10)
	}
	return append(dst, ')')
}

// FindID returns a row that has an op id, or [pipeline.NoRow].
func FindID(trace *pipeline.Trace, id int64, progress Progress) (int, error) {
	// Ids nearly always rise, which spares the pass.
	row := sort.Search(trace.Rows(), func(row int) bool { return trace.Op(row).ID >= id })
	if row < trace.Rows() && trace.Op(row).ID == id {
		return row, nil
	}
	row = pipeline.NoRow
	err := eachOp(trace, progress, func(op *pipeline.Op) {
		if op.ID == id && row == pipeline.NoRow {
			row = op.Row
		}
	})
	return row, err
}

// FindRetired returns the row of the op that retired with an id, or
// [pipeline.NoRow]. Where the log's retire ids are constant or repeat, so that
// they name no one op, it counts retired ops from 0 instead.
func FindRetired(trace *pipeline.Trace, id int64, progress Progress) (int, error) {
	named, counted := pipeline.NoRow, pipeline.NoRow
	var retired, matches int64
	var low, high int64 = math.MaxInt64, math.MinInt64
	err := eachOp(trace, progress, func(op *pipeline.Op) {
		if op.Fate != pipeline.Retired {
			return
		}
		if op.RetireID == id {
			named, matches = op.Row, matches+1
		}
		if retired == id {
			counted = op.Row
		}
		low, high, retired = min(low, op.RetireID), max(high, op.RetireID), retired+1
	})
	if repeats := retired > 0 && uint64(high-low) < uint64(retired-1); matches > 1 || matches == 0 && repeats {
		return counted, err
	}
	return named, err
}
