package timeview

import (
	"math"

	"stagelight/model/panel"
	"stagelight/model/timeline"
	"stagelight/viewer"
)

// A Hit is a span as it is drawn, a step of a counter or, with the item [timeline.Gap], a gap.
type Hit struct {
	Track *timeline.Track
	timeline.Span
}

// SpanAt returns what is under a point, or else within a few pixels of it.
func (v *View) SpanAt(f *viewer.Frame, x, y float64) (hit Hit, found bool) {
	r := v.rowAt(f, y)
	if r == nil || r.track == nil || x < f.Plot.X0 {
		return hit, false
	}
	hit = Hit{Track: r.track}
	time, grain := f.Time(x), grainPixels/f.Camera.X.Scale
	search := func(lane timeline.Lane, reach float64) bool {
		for spans := range v.t.Spans(lane, time-reach, time+reach, grain) {
			for _, s := range spans {
				if distance := max(s.Start-time, time-s.End, 0); distance <= reach {
					hit.Span, reach, found = s, distance, true
				}
			}
		}
		return found
	}
	if c := r.track.Counter; c != nil {
		search(c.Steps, 0)
		return hit, found
	}
	low := math.Mod(f.Row(y), 1) > 0.55
	if r.lane == 0 && low && search(r.track.Over, 1.5*grain) || search(r.track.Lanes[r.lane], grain) {
		return hit, true
	}
	if v.t.Gaps == "" || time < 0 || time > v.t.End {
		return hit, false
	}
	hit.Start, hit.End = v.t.GapAt(r.track.Lanes[r.lane], time)
	hit.Item, hit.Count = timeline.Gap, 1
	return hit, true
}

// Pick implements [viewer.View].
func (v *View) Pick(f *viewer.Frame, x, y float64) (panel.Place, bool) {
	hit, found := v.SpanAt(f, x, y)
	if !found {
		return panel.Place{}, false
	}
	return v.t.Place(hit.Track, &hit.Span), true
}

func (v *View) length(time float64) string { return panel.Number(time) + " " + v.t.Unit }

// Tooltip implements [viewer.View].
func (v *View) Tooltip(f *viewer.Frame, _ panel.Place, x, y float64) panel.Panel {
	hit, _ := v.SpanAt(f, x, y)
	facts := panel.Facts("", "Track", hit.Track.Name, "Start", v.t.Moment(hit.Start), "Length", v.length(hit.End-hit.Start))
	if c := hit.Track.Counter; c != nil {
		facts = panel.Facts("", "Value", amount(hit.Value, c), "From", v.t.Moment(hit.Start), "Peak", amount(c.Peak, c))
		return panel.Panel{Title: hit.Track.Name, Blocks: []panel.Block{facts}}
	}
	if hit.Item == timeline.Gap {
		return panel.Panel{Title: v.t.Gaps, Blocks: []panel.Block{facts}}
	}
	title := panel.Shorten(v.t.Name(&hit.Span), 200)
	if facts.Rows[0].Swatch = v.colors(f).paint(hit.Style).fill.CSS(); v.t.Item != "" {
		facts.Rows[0].Cells = []string{hit.Track.Name, v.t.Item + " " + panel.Int(hit.Item)}
	}
	if hit.Count > 1 {
		facts.Add("Longest", title)
		facts.Add("Working", panel.Percent(hit.Value, 1))
		title = panel.Count(hit.Count, "span")
	}
	return panel.Panel{Title: title, Blocks: []panel.Block{facts}}
}
