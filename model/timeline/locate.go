package timeline

import (
	"cmp"
	"slices"

	"stagelight/model"
	"stagelight/model/panel"
)

// fewLanes is the number of lanes up to which looking through all of them is quick.
const fewLanes = 256

// sealStarts lists, by time, in which lane each span of the current track starts.
func (b *Builder) sealStarts() Lane {
	if b.used <= fewLanes {
		return Lane{}
	}
	var starts []Span
	for lane, spans := range b.lanes[:b.used] {
		for _, s := range spans {
			starts = append(model.Doubled(starts), Span{Start: s.Start, End: s.Start, Value: float64(lane), Item: s.Item, Count: 1})
		}
	}
	slices.SortFunc(starts, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	return b.seal(starts, true)
}

// LaneOf returns the number of the lane that has the span at a place, or -1. [Track.Over] counts as the first.
func (t *Timeline) LaneOf(track *Track, place panel.Place) int {
	has := func(lane Lane) bool {
		for spans := range t.Spans(lane, place.Start, place.End, 0) {
			if slices.ContainsFunc(spans, func(s Span) bool { return int(s.Item) == place.Item && t.Place(track, &s).Node == place.Node }) {
				return true
			}
		}
		return false
	}
	for starts := range t.Spans(track.starts, place.Start-t.Resolution, place.End+t.Resolution, 0) {
		for _, s := range starts {
			if int(s.Item) == place.Item && has(track.Lanes[int(s.Value)]) {
				return int(s.Value)
			}
		}
	}
	if len(track.Lanes) <= fewLanes {
		if lane := slices.IndexFunc(track.Lanes, has); lane >= 0 {
			return lane
		}
	}
	if has(track.Over) {
		return 0
	}
	return -1
}
