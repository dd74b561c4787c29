// Package seqview draws the sequence diagram of a PIM program. X counts lifelines
// and Y is layout: neither is time.
package seqview

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/pim/sequence"
	"stagelight/viewer"
)

const (
	columnWidth = 150
	rowHeight   = 24 // of an arrow
	margin      = 0.5
)

// A View is a [viewer.View] of a diagram.
type View struct {
	d       *sequence.Diagram
	byTop   []int32   // all items
	columns [][]int32 // the items that have instructions on each lifeline, from the top
	tops    [][]float32
	tallest float64
}

// New indexes a diagram.
func New(d *sequence.Diagram) *View {
	v := &View{d: d, byTop: make([]int32, len(d.Items)), columns: make([][]int32, len(d.Lifelines)), tops: make([][]float32, len(d.Lifelines))}
	for i := range d.Items {
		item := &d.Items[i]
		v.byTop[i], v.tallest = int32(i), max(v.tallest, rows(d.HeightOf(item)))
		for _, end := range ends(item) {
			if end.Column != sequence.Edge && end.First >= 0 {
				v.columns[end.Column], v.tops[end.Column] = append(v.columns[end.Column], int32(i)), append(v.tops[end.Column], float32(top(item)))
			}
		}
	}
	slices.SortFunc(v.byTop, func(a, b int32) int { return cmp.Compare(d.Items[a].Top, d.Items[b].Top) })
	return v
}

func ends(item *sequence.Item) []sequence.End {
	if item.Kind == sequence.Work {
		return []sequence.End{item.From}
	}
	return []sequence.End{item.From, item.To}
}

func rows(length sequence.Length) float64 { return float64(length) / float64(sequence.ArrowHeight) }

func top(item *sequence.Item) float64 { return margin + rows(item.Top) }

// Bounds implements [viewer.View].
func (v *View) Bounds() viewer.Bounds {
	return viewer.Bounds{End: float64(max(len(v.d.Lifelines), 1)), Rows: rows(v.d.Height) + 2*margin, UnitWidth: columnWidth, RowHeight: rowHeight, OwnRuler: true}
}

// sides returns where an item starts and ends along X.
func (v *View) sides(item *sequence.Item) (from, to float64) {
	from, to = float64(item.From.Column)+0.5, float64(item.To.Column)+0.5
	switch {
	case item.Kind == sequence.Work:
		return from - 0.47, from + 0.47
	case item.From.Column == sequence.Edge:
		from = 0
	case item.To.Column == sequence.Edge:
		to = float64(len(v.d.Lifelines))
	}
	return from, to
}

func (v *View) window(item *sequence.Item) viewer.Window {
	from, to := v.sides(item)
	return viewer.Window{Start: min(from, to), End: max(from, to), FirstRow: top(item), Rows: rows(v.d.HeightOf(item))}
}

// between returns the items that may touch a range of rows.
func (v *View) between(from, to float64) []int32 {
	below := func(row float64) int {
		return sort.Search(len(v.byTop), func(i int) bool { return top(&v.d.Items[v.byTop[i]]) >= row })
	}
	return v.byTop[below(from-v.tallest):below(to)]
}

// itemOf returns the item that holds an instruction, or else the next on its lifeline.
func (v *View) itemOf(place panel.Place) *sequence.Item {
	column := slices.IndexFunc(v.d.Lifelines, func(l sequence.Lifeline) bool { return int(l.Core) == place.Row })
	if column < 0 || len(v.columns[column]) == 0 {
		return nil
	}
	items := v.columns[column]
	at := sort.Search(len(items), func(i int) bool {
		item := &v.d.Items[items[i]]
		return slices.ContainsFunc(ends(item), func(e sequence.End) bool { return int(e.Column) == column && int(e.Last) >= place.Item })
	})
	return &v.d.Items[items[min(at, len(items)-1)]]
}

// Locate implements [viewer.View].
func (v *View) Locate(place panel.Place) (viewer.Window, bool) {
	if item := v.itemOf(place); item != nil {
		return v.window(item), true
	}
	return viewer.Window{}, false
}

// itemAt returns the item under a point, and its end that is nearer.
func (v *View) itemAt(f *viewer.Frame, x, y float64) (*sequence.Item, sequence.End) {
	column, row, slack := f.Time(x), f.Row(y), max(2/f.Camera.Y.Scale-0.5, 0)
	near := v.between(row-slack, row+slack)
	for _, i := range near[:min(len(near), mostItems)] {
		item := &v.d.Items[i]
		if w := v.window(item); column >= w.Start && column <= w.End && row+slack >= w.FirstRow && row-slack < w.FirstRow+w.Rows {
			distance := func(e sequence.End) float64 {
				if e.First < 0 {
					return math.Inf(1)
				}
				return math.Abs(float64(e.Column) + 0.5 - column)
			}
			return item, slices.MinFunc(ends(item), func(a, b sequence.End) int { return cmp.Compare(distance(a), distance(b)) })
		}
	}
	return nil, sequence.End{}
}

// Pick implements [viewer.View].
func (v *View) Pick(f *viewer.Frame, x, y float64) (panel.Place, bool) {
	item, end := v.itemAt(f, x, y)
	return panel.Place{Row: int(end.Core), Item: int(end.First)}, item != nil
}

// Tooltip implements [viewer.View].
func (v *View) Tooltip(f *viewer.Frame, _ panel.Place, x, y float64) panel.Panel {
	item, _ := v.itemAt(f, x, y)
	tip, facts := panel.Panel{Title: string(item.AppendLabel(nil))}, panel.Facts("")
	for i, end := range ends(item) {
		where := "has no such instruction"
		if end.First >= 0 {
			if where = "instruction " + panel.Int(end.First); end.Last > end.First {
				where = "instructions " + panel.Int(end.First) + " to " + panel.Int(end.Last)
			}
		}
		facts.Add([...]string{"From", "To"}[i]+" core "+strconv.Itoa(int(end.Core)), where)
	}
	if tip.Blocks = append(tip.Blocks, facts); item.Kind == sequence.Work {
		facts.Rows[0].Cells[0] = "Core " + strconv.Itoa(int(item.From.Core))
		tip.Title, tip.Blocks = "Work between transfers", append(tip.Blocks, panel.Code("", strings.Join(v.d.Notes[item.Note].Lines, "\n")))
	}
	return tip
}
