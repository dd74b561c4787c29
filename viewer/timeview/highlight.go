package timeview

import (
	"sort"

	"stagelight/model/panel"
	"stagelight/model/timeline"
	"stagelight/viewer"
)

// A highlight is a [timeline.Highlight] arranged for look-up.
type highlight struct {
	timeline.Highlight
	items  map[[2]int32]bool
	styles map[int32]bool
	// By track, in order and apart: the times of all places, and of those that light whole rows.
	times, whole map[int32][]viewer.Span
}

// SetHighlight replaces the highlight.
func (v *View) SetHighlight(from timeline.Highlight) {
	h := &highlight{from, map[[2]int32]bool{}, map[int32]bool{}, map[int32][]viewer.Span{}, map[int32][]viewer.Span{}}
	for _, style := range h.Styles {
		h.styles[style] = true
	}
	sort.Slice(h.Places, func(i, j int) bool { return h.Places[i].Start < h.Places[j].Start })
	for _, p := range h.Places {
		key := int32(p.Row)
		if h.times[key] = extend(h.times[key], p); p.Item == panel.WholeRow {
			h.whole[key] = extend(h.whole[key], p)
		} else {
			h.items[[2]int32{key, int32(p.Item)}] = true
		}
	}
	v.highlight = h
}

func extend(times []viewer.Span, p panel.Place) []viewer.Span {
	if n := len(times); n > 0 && times[n-1].End >= p.Start {
		times[n-1].End = max(times[n-1].End, p.End)
		return times
	}
	return append(times, viewer.Span{Start: p.Start, End: p.End})
}

// active returns the highlight, if it applies to a frame.
func (v *View) active(f *viewer.Frame) *highlight {
	h := v.highlight
	if h == nil || h.While != nil && (f.Selection == nil || f.Selection.Row != h.While.Row || f.Selection.Item != h.While.Item || f.Selection.Node != h.While.Node) {
		return nil
	}
	return h
}

func (h *highlight) lit(track *timeline.Track, s *timeline.Span) bool {
	times := h.times[track.Key]
	if h.styles[s.Style] {
		return true
	}
	if s.Count == 1 {
		if len(times) > 0 && h.items[[2]int32{track.Key, s.Item}] {
			return true
		}
		times = h.whole[track.Key]
	}
	i := sort.Search(len(times), func(i int) bool { return times[i].End > s.Start })
	return i < len(times) && times[i].Start < s.End
}
