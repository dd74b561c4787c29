// Package timeview draws a timeline: groups of tracks, their spans and the flows between them.
package timeview

import (
	"math"

	"stagelight/model/panel"
	"stagelight/model/timeline"
	"stagelight/viewer"
)

// grainPixels is the width below which neighbouring spans may be drawn as one.
const grainPixels = 3

// A row is a lane of a track, or the heading of a group.
type row struct {
	group int
	track *timeline.Track // nil in a heading
	lane  int
}

// A View is a [viewer.View] of a timeline.
type View struct {
	t         *timeline.Timeline
	collapsed []bool // by group
	rows      []row
	rowOf     map[int32]int // by track key: its first row, or its collapsed group's
	rowHeight float64
	overview  []float64
}

// New returns a view with all groups open.
func New(t *timeline.Timeline) *View {
	v := &View{t: t, collapsed: make([]bool, len(t.Groups))}
	v.layOut()
	v.rowHeight = min(max(math.Floor(720/float64(max(len(v.rows), 1))), 16), 34)
	return v
}

func (v *View) layOut() {
	v.rows, v.rowOf = v.rows[:0], map[int32]int{}
	for g := range v.t.Groups {
		heading := len(v.rows)
		v.rows = append(v.rows, row{group: g})
		for i := range v.t.Groups[g].Tracks {
			track := &v.t.Groups[g].Tracks[i]
			if v.rowOf[track.Key] = heading; v.collapsed[g] {
				continue
			}
			v.rowOf[track.Key] = len(v.rows)
			for lane := range track.Lanes {
				v.rows = append(v.rows, row{g, track, lane})
			}
		}
	}
}

// Bounds implements [viewer.View].
func (v *View) Bounds() viewer.Bounds {
	return viewer.Bounds{
		End: v.t.End, Rows: float64(len(v.rows)), Unit: v.t.Unit,
		UnitWidth: math.MaxFloat64, RowHeight: v.rowHeight, LabelShare: 0.42, BandHeight: legendHeight, Tracks: true,
	}
}

func (v *View) rowAt(f *viewer.Frame, y float64) *row {
	if i := f.Row(y); i >= 0 && i < float64(len(v.rows)) {
		return &v.rows[int(i)]
	}
	return nil
}

// Fold implements [viewer.Folder].
func (v *View) Fold(f *viewer.Frame, y float64) bool {
	r := v.rowAt(f, y)
	if r == nil || r.track != nil {
		return false
	}
	v.collapsed[r.group] = !v.collapsed[r.group]
	v.layOut()
	return true
}

// Locate implements [viewer.View].
func (v *View) Locate(place panel.Place) (viewer.Window, bool) {
	first, found := v.rowOf[int32(place.Row)]
	w := viewer.Window{Start: place.Start, End: place.End, FirstRow: float64(first), Rows: 1}
	if found && v.rows[first].track != nil {
		w.Rows = float64(len(v.rows[first].track.Lanes))
	}
	return w, found
}

// spanAt returns the span, as drawn, that is under a point or else nearest to it.
func (v *View) spanAt(f *viewer.Frame, x, y float64) (r *row, nearest timeline.Span, found bool) {
	if r = v.rowAt(f, y); r == nil || r.track == nil || x < f.Plot.X0 {
		return r, nearest, false
	}
	time, best := f.Time(x), grainPixels/f.Camera.X.Scale
	for spans := range v.t.Spans(r.track.Lanes[r.lane], time-best, time+best, best) {
		for _, s := range spans {
			if distance := max(s.Start-time, time-s.End, 0); distance <= best {
				nearest, best, found = s, distance, true
			}
		}
	}
	return r, nearest, found
}

// Pick implements [viewer.View].
func (v *View) Pick(f *viewer.Frame, x, y float64) (panel.Place, bool) {
	r, s, found := v.spanAt(f, x, y)
	if !found {
		return panel.Place{}, false
	}
	return panel.Place{Row: int(r.track.Key), Item: int(s.Item), Start: s.Start, End: s.End}, true
}

// Tooltip implements [viewer.View].
func (v *View) Tooltip(f *viewer.Frame, _ panel.Place, x, y float64) panel.Panel {
	r, s, _ := v.spanAt(f, x, y)
	style := v.t.Styles[s.Style]
	tip, item := panel.Panel{Title: style.Name}, v.t.Item+" "+panel.Int(s.Item)
	facts := panel.Facts("", r.track.Name, item, "Start", panel.Number(s.Start)+" "+v.t.Unit, "Length", panel.Number(s.End-s.Start)+" "+v.t.Unit)
	if s.Count > 1 {
		tip.Title, facts.Rows[0].Cells[1] = panel.Count(s.Count, "span"), "the longest is "+style.Name+", "+item
		facts.Add("Working", panel.Percent(float64(s.Value), 1))
	}
	facts.Rows[0].Swatch = v.color(f.Theme, style.Class).CSS()
	tip.Blocks = append(tip.Blocks, facts)
	return tip
}
