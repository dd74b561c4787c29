package timeview

import (
	"cmp"
	"sort"

	"stagelight/model/pause"
	"stagelight/model/timeline"
	"stagelight/viewer"
)

// A row is a lane of a track, a slice of a counter, or the heading of a group.
type row struct {
	track       *timeline.Track // nil in a heading
	group, lane int32
}

// A run is the rows of one track, or a heading.
type run struct {
	row
	first int
}

func height(track *timeline.Track) int {
	if track.Counter != nil {
		return cmp.Or(track.Counter.Rows, 2)
	}
	return len(track.Lanes)
}

func (v *View) layOut() {
	v.runs, v.rows, v.runOf = v.runs[:0], 0, map[int32]int{}
	add := func(track *timeline.Track, group, rows int) {
		v.runs, v.rows = append(v.runs, run{row{track: track, group: int32(group)}, v.rows}), v.rows+rows
	}
	for g := range v.t.Groups {
		headed := v.t.Groups[g].Name != ""
		if headed {
			add(nil, g, 1)
		}
		for i := range v.t.Groups[g].Tracks {
			pause.Step()
			track := &v.t.Groups[g].Tracks[i]
			if !headed || !v.collapsed[g] {
				add(track, g, height(track))
			}
			v.runOf[track.Key] = len(v.runs) - 1
		}
	}
}

func (v *View) row(index int) row {
	r := v.runs[sort.Search(len(v.runs), func(i int) bool { return v.runs[i].first > index })-1]
	return row{r.track, r.group, int32(index - r.first)}
}

func (v *View) rowAt(f *viewer.Frame, y float64) *row {
	if i := f.Row(y); i >= 0 && i < float64(v.rows) {
		return new(v.row(int(i)))
	}
	return nil
}
