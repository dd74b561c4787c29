// Package timeview draws a timeline: groups of tracks, their spans and counters, and the flows between them.
//
// A view that adds to it embeds a [View], and finds its way with [View.SpanAt] and [View.Area].
package timeview

import (
	"math"

	"stagelight/model/panel"
	"stagelight/model/pause"
	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// grainPixels is the width below which neighbouring spans may be drawn as one.
const grainPixels = 3

// A View is a [viewer.View] of a timeline.
type View struct {
	t          *timeline.Timeline
	collapsed  []bool // by group
	rows       int
	runs       []run
	runOf      map[int32]int           // by track key: its own, or the heading of its collapsed group
	tracks     map[int]*timeline.Track // by key
	rowHeight  float64
	labelShare float64
	legend     []int // the classes in use
	palette    *palette
	highlight  *highlight
	located    *location
}

// New returns the view of a timeline.
func New(t *timeline.Timeline) *View {
	v := &View{t: t, collapsed: make([]bool, len(t.Groups)), legend: classesInUse(t)}
	for g := range t.Groups {
		v.collapsed[g] = t.Groups[g].Collapsed
	}
	v.tracks = map[int]*timeline.Track{}
	longest := 0
	for _, track := range t.AllTracks() {
		pause.Step()
		v.tracks[int(track.Key)], longest = track, max(longest, len(track.Name))
	}
	if v.labelShare = 0.42; longest > 16 {
		v.labelShare = 0.6
	}
	v.layOut()
	v.rowHeight = min(max(math.Floor(720/float64(max(v.rows, 1))), 16), 34)
	return v
}

// Inherit collapses and opens the groups as the user left them in the view that this one replaces.
func (v *View) Inherit(old viewer.View) {
	before, ok := old.(interface{ folds() map[string]bool })
	if !ok {
		return
	}
	folds := before.folds()
	for g := range v.t.Groups {
		if collapsed, chosen := folds[v.t.Groups[g].Name]; chosen {
			v.collapsed[g] = collapsed
		}
	}
	if len(folds) > 0 {
		v.layOut()
	}
}

func (v *View) folds() map[string]bool {
	folds := map[string]bool{}
	for g, collapsed := range v.collapsed {
		if collapsed != v.t.Groups[g].Collapsed {
			folds[v.t.Groups[g].Name] = collapsed
		}
	}
	return folds
}

// Bounds implements [viewer.View].
func (v *View) Bounds() viewer.Bounds {
	band := 0.0
	if len(v.legend) > 0 || v.t.Marked != "" || v.t.Caption != "" || v.t.HasFlows() {
		band = legendHeight
	}
	return viewer.Bounds{
		Epoch: v.t.Epoch, End: v.t.End, Rows: float64(v.rows), Unit: v.t.Unit, Resolution: v.t.Tick,
		UnitWidth: math.MaxFloat64, RowHeight: v.rowHeight, LabelShare: v.labelShare, BandHeight: band, Tracks: true,
	}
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

// A location is what a place turned out to be.
type location struct {
	asked, place panel.Place // they differ if all that this view knows of the first is its node
	lane         int         // -1 if no one span is meant
	found        bool
}

// locate remembers its latest answer, since every frame asks for the selection.
func (v *View) locate(place panel.Place) *location {
	if v.located != nil && v.located.asked == place {
		return v.located
	}
	l := &location{place, place, -1, false}
	if track := v.tracks[place.Row]; track != nil {
		l.lane = v.findLane(track, place)
		l.found = l.lane >= 0 || place.Node == 0
	}
	if !l.found && place.Node != 0 {
		if l.place, l.found = v.t.First(place.Node); l.found {
			l.lane = v.findLane(v.tracks[l.place.Row], l.place)
		}
	}
	v.located = l
	return l
}

func (v *View) findLane(track *timeline.Track, place panel.Place) int {
	if len(track.Lanes) < 2 && place.Node == 0 {
		return -1
	}
	return v.t.LaneOf(track, place)
}

// Locate implements [viewer.View]. A place of another view leads to the first span with its node.
func (v *View) Locate(place panel.Place) (viewer.Window, bool) {
	l := v.locate(place)
	if !l.found {
		return viewer.Window{}, false
	}
	r := v.runs[v.runOf[int32(l.place.Row)]]
	w := viewer.Window{Start: l.place.Start, End: l.place.End, FirstRow: float64(r.first), Rows: 1}
	if r.track != nil && l.lane >= 0 {
		w.FirstRow += float64(l.lane)
	} else if r.track != nil {
		w.Rows = float64(height(r.track))
	}
	return w, true
}

// Area returns the part of the screen that a place covers, if its track is in the view.
func (v *View) Area(f *viewer.Frame, place panel.Place) (scene.Rect, bool) {
	w, found := v.Locate(place)
	return scene.Rect{X0: f.X(w.Start), Y0: f.Y(w.FirstRow), X1: f.X(w.End), Y1: f.Y(w.FirstRow + w.Rows)}, found
}
