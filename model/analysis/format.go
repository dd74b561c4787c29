package analysis

import (
	"slices"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

// share returns part/whole, or 0 of nothing.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// ratio writes a/b, or a dash where that has no value.
func ratio(a, b float64, decimals int) string {
	if b == 0 {
		return "–"
	}
	return strconv.FormatFloat(a/b, 'f', decimals, 64)
}

func signed(n int64) string {
	if n > 0 {
		return "+" + panel.Int(n)
	}
	return panel.Int(n)
}

func countFlushes(n int64) string {
	if n == 1 {
		return "1 flush"
	}
	return panel.Int(n) + " flushes"
}

// joinNote puts the parts that are not empty on lines of their own.
func joinNote(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

func stageName(names *pipeline.Names, kind int32) string {
	k := names.Kinds[kind]
	if k.Lane > 0 {
		return panel.Shorten(names.Name(k), 24) + " (lane " + panel.Shorten(names.Lanes[k.Lane], 12) + ")"
	}
	return panel.Shorten(names.Name(k), 24)
}

func wholeRow(row int) *panel.Place { return &panel.Place{Row: row, Item: panel.WholeRow} }

// withoutEmpty drops the lists and tables that have no rows.
func withoutEmpty(blocks ...panel.Block) []panel.Block {
	return slices.DeleteFunc(blocks, func(b panel.Block) bool {
		return len(b.Rows) == 0 && (b.Kind == panel.KindTable || b.Kind == panel.KindFacts)
	})
}
