package export

import (
	"cmp"
	"strconv"

	"stagelight/model"
	"stagelight/model/timeline"
)

// A spanWalker tells a listener of a timeline.
type spanWalker struct {
	*job
	listener
	from, to  float64 // the range, counted from the epoch
	annotator model.Annotator

	process int
	tracks  map[int32]*walkedTrack // by key
	threads int

	event model.Event
	next  span
	name  string // that next has
}

// A walkedTrack has a thread for each lane. Spans that nest share one instead.
type walkedTrack struct {
	*timeline.Track
	group   string
	process int
	threads map[int]thread
	open    []float64           // the ends of the spans that enclose the next one
	strays  map[[2]float64]bool // the times of those that do not nest
}

// A router is a document whose arrows may end in the open, where a flow needs a span.
type router interface {
	// Destination returns an end within the span that an arrow is meant for.
	Destination(timeline.End) timeline.End
}

// nestedLane stands for all lanes of the spans that nest.
const nestedLane = -2

func (j *job) walkSpans(l listener) error {
	t := j.Timeline
	w := &spanWalker{job: j, listener: l, from: j.Start - float64(t.Epoch), to: j.End - float64(t.Epoch), tracks: map[int32]*walkedTrack{}}
	w.annotator, _ = j.Document.(model.Annotator)
	total := 0
	for range t.AllTracks() {
		total++
	}
	w.threads = len(t.Groups) // a thread with the number of its process would be taken for the main one
	var last *timeline.Group
	for group, track := range t.AllTracks() {
		if group != last {
			last, w.process = group, w.process+1
		}
		own := &walkedTrack{Track: track, group: cmp.Or(group.Name, t.Tracks), process: w.process, threads: map[int]thread{}, strays: map[[2]float64]bool{}}
		w.tracks[track.Key] = own
		if err := w.track(own, float64(len(w.tracks))/float64(total)); err != nil {
			return err
		}
	}
	if l.flow == nil {
		return nil
	}
	router, _ := j.Document.(router)
	for flow := range t.AllFlows(w.from, w.to) {
		if router != nil {
			flow.To = router.Destination(flow.To)
		}
		from, hasFrom := w.anchor(flow.From)
		if to, hasTo := w.anchor(flow.To); hasFrom && hasTo {
			l.flow(from, to)
		}
		if err := j.advance(1); err != nil {
			return err
		}
	}
	return nil
}

func (w *spanWalker) track(track *walkedTrack, share float64) error {
	if track.Counter != nil && w.counter == nil {
		return nil
	}
	t, name := w.Timeline, quote(nil, track.Name)
	for lane, s := range t.Exact(track.Track, w.from, w.to) {
		switch {
		case !(Range{w.from, w.to}).touches(s.Start, s.End):
		case track.Counter != nil:
			w.counter(w.threadOf(track, 0), name, moment{t.Epoch, s.Start}, s.Value)
		default:
			w.tell(track, name, lane, s)
		}
		if err := w.advance(share); err != nil {
			return err
		}
	}
	track.open = nil
	return nil
}

// describe returns a span as its document has it. The result lasts until the next call.
func (w *spanWalker) describe(track *walkedTrack, s *timeline.Span) *model.Event {
	t, e := w.Timeline, &w.event
	*e = model.Event{Track: track.Name, Name: t.Name(s), Start: s.Start, End: s.End, Attrs: e.Attrs[:0]}
	if w.annotator != nil {
		w.annotator.Annotate(t.Place(track.Track, s), e)
	} else if t.Item != "" {
		e.Attrs = append(e.Attrs, model.Attr{Key: t.Item, Value: s.Item})
	}
	return e
}

func (w *spanWalker) tell(track *walkedTrack, trackName []byte, lane int, s *timeline.Span) {
	t, e, next := w.Timeline, w.describe(track, s), &w.next
	if next.track = trackName; e.Track != track.Name {
		next.track = quote(nil, e.Track)
	}
	if e.Name != w.name || next.name == nil {
		w.name, next.name = e.Name, quote(next.name[:0], e.Name)
	}
	next.start, next.end, next.attrs = moment{t.Epoch, e.Start}, moment{t.Epoch, e.End}, appendAttrs(next.attrs[:0], e.Attrs)
	if w.thread != nil {
		next.thread = w.threadOf(track, track.nest(lane, s))
	}
	w.span(next)
	w.count++
}

// nest returns the lane whose thread takes a span. Unlike [timeline.Builder.Nest] it forgives no
// overhang, and a span that overlaps another leaves that one open: a thread takes nothing else.
func (t *walkedTrack) nest(lane int, s *timeline.Span) int {
	if !t.Nested {
		return lane
	}
	for len(t.open) > 0 && t.open[len(t.open)-1] <= s.Start {
		t.open = t.open[:len(t.open)-1]
	}
	if len(t.open) > 0 && t.open[len(t.open)-1] < s.End {
		t.strays[[2]float64{s.Start, s.End}] = true
		return lane
	}
	t.open = append(t.open, s.End)
	return nestedLane
}

func (w *spanWalker) threadOf(track *walkedTrack, lane int) thread {
	t, known := track.threads[lane]
	if !known {
		w.threads++
		t = thread{track.process, w.threads}
		name := track.Name
		if len(track.threads) > 0 {
			name += " (" + strconv.Itoa(len(track.threads)+1) + ")"
		}
		track.threads[lane] = t
		w.thread(t, track.group, name)
	}
	return t
}

// anchor finds the span at an end of a flow, if that has been told of.
func (w *spanWalker) anchor(end timeline.End) (a anchor, found bool) {
	track := w.tracks[end.Key]
	if track == nil {
		return a, false
	}
	const slack = 1e-9
	near := max(w.Timeline.Resolution, slack)
	for lane := timeline.Over; lane < len(track.Lanes); lane++ {
		spans := track.Over
		if lane >= 0 {
			if spans = track.Lanes[lane]; lane != int(end.Lane) && len(track.Lanes) > fewLanes {
				continue
			}
		}
		for run := range w.Timeline.Spans(spans, end.Time-near, end.Time+near, 0) {
			for _, s := range run {
				if !(Range{w.from, w.to}).touches(s.Start, s.End) || found && s.Item != end.Item {
					continue
				}
				key := lane
				if track.Nested && !track.strays[[2]float64{s.Start, s.End}] {
					key = nestedLane
				}
				e := w.describe(track, &s)
				at := min(max(end.Time+(e.Start-s.Start), e.Start), e.End)
				epoch := w.Timeline.Epoch
				a, found = anchor{track.threads[key], moment{epoch, at}, moment{epoch, e.Start}, moment{epoch, e.End}}, true
			}
		}
	}
	return a, found
}

// fewLanes is the most lanes that are all searched for the end of a flow.
const fewLanes = 32
