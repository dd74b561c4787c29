package trace

import (
	"sort"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/search"
	"stagelight/model/timeline"
)

// search also lights the hits, for as long as the one that it leads to is selected.
func (d *Document) search(q model.Query, sink model.Sink, progress model.Progress) (model.Answer, error) {
	const most = 20_000
	answer, err := d.finder.Answer(corpus{d}, q, progress)
	if answer.Panels != nil && answer.Count > 0 && answer.Count <= most {
		h := timeline.Highlight{While: d.finder.Current(corpus{d})}
		for _, n := range d.finder.Hits(0, most) {
			h.Places = append(h.Places, *d.place(corpus{d}.locate(n)))
		}
		h.Publish(sink)
	}
	return answer, err
}

// A corpus numbers the spans of all tracks, one track after another.
type corpus struct{ *Document }

func (c corpus) locate(n int32) ref {
	t := c.tracks[sort.Search(len(c.tracks), func(i int) bool { return c.tracks[i].first > n })-1]
	return ref{t, n - t.first}
}

func (c corpus) Len() int { return int(c.events) }

func (c corpus) Find(m *search.Matcher, first, end int, progress model.Progress) ([]int32, error) {
	track := 0
	return m.Rows(first, end, func(dst []byte, n int) []byte {
		for n-int(c.tracks[track].first) >= len(c.tracks[track].spans) {
			track++
		}
		s := &c.tracks[track].spans[n-int(c.tracks[track].first)]
		if dst = append(dst, c.names[s.Name]...); s.Category != 0 {
			dst = append(append(dst, '\n'), c.names[s.Category]...)
		}
		if first, second := c.args.objects(s.Args); first != nil {
			dst = append(append(append(dst, '\n'), first...), second...)
		}
		return dst
	}, progress)
}

func (c corpus) Number(place panel.Place) int32 {
	if r, ok := c.at(place); ok {
		return r.track.first + r.index
	}
	return -1
}

func (c corpus) Time(n int32) float64 { return float64(c.epoch) + c.time(c.locate(n).span().Start) }

func (c corpus) Describe(n int32) (place *panel.Place, name, text string) {
	r := c.locate(n)
	place = c.place(r)
	return place, panel.Shorten(r.track.Name, 24), c.name(r.span().Name) + ", " + c.length(place.End-place.Start)
}
