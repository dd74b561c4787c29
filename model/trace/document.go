package trace

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/model/panel"
	"stagelight/model/search"
	"stagelight/model/timeline"
)

// A Document is a whole trace. In its places, the row is the index of a track, the item
// that of a span or a sample, and the node is one more than the number of the span's name.
type Document struct {
	clock            Clock
	epoch            int64 // in units
	zero, end        int64 // ticks: the epoch, and the last event
	names            []string
	tracks           []*Track
	arrows           []arrow
	events, instants int32
	args             *argStore

	attrs  attrReader
	whole  *tally
	graphs flame.Graphs
	finder search.Finder
}

// setClock counts from the first event, unless the trace starts near its clock's 0.
func (d *Document) setClock(clock Clock, first, last int64) {
	units := first / clock.PerUnit
	if first%clock.PerUnit < 0 {
		units--
	}
	d.clock, d.epoch, d.end = clock, clock.Origin+units, last
	if d.epoch > 0 && d.epoch <= (last-first)/clock.PerUnit/8 {
		d.epoch = 0
	}
	d.zero = (d.epoch - clock.Origin) * clock.PerUnit
}

// time returns a tick as the timeline counts it.
func (d *Document) time(tick int64) float64 { return d.units(tick - d.zero) }

func (d *Document) units(ticks int64) float64 { return float64(ticks) / float64(d.clock.PerUnit) }

// tick undoes [Document.time].
func (d *Document) tick(time float64) int64 {
	return d.zero + int64(math.Round(min(max(time*float64(d.clock.PerUnit), -2*MaxTicks), 2*MaxTicks)))
}

// length writes a length of time, given in units.
func (d *Document) length(time float64) string {
	if scale := nanoseconds[d.clock.Unit]; scale != 0 {
		return panel.Duration(time * scale)
	}
	return panel.Number(time)
}

func (d *Document) name(name int32) string {
	if name == 0 {
		return "(no name)"
	}
	return d.names[name]
}

func (t *Track) title() string {
	if t.group.Name == "" || t.group.Name == t.Name {
		return t.Name
	}
	return t.group.Name + " › " + t.Name
}

func (d *Document) place(r ref) *panel.Place {
	s := r.span()
	return &panel.Place{Row: int(r.track.key), Item: int(r.index), Start: d.time(s.Start), End: d.time(s.End), Node: s.Name + 1}
}

// at returns the span at a place.
func (d *Document) at(place panel.Place) (ref, bool) {
	if place.Row < 0 || place.Row >= len(d.tracks) || place.Item < 0 || place.Item >= len(d.tracks[place.Row].spans) {
		return ref{}, false
	}
	return ref{d.tracks[place.Row], int32(place.Item)}, true
}

// The classes of span, but for the usual one.
const (
	classUnfinished = iota + 1
	classSum
)

func (d *Document) header() timeline.Header {
	return timeline.Header{
		Unit: d.clock.Unit, Resolution: d.units(1), Tick: d.units(1), Epoch: d.epoch, End: max(d.time(d.end), 1e-3), Tracks: "tracks",
		Classes: []timeline.Class{
			{Look: timeline.Varied}, classUnfinished: {Name: "never ends", Look: timeline.Ghost}, classSum: {Look: timeline.Ghost},
		},
	}
}

func (d *Document) publish(sink model.Sink) {
	b := timeline.NewBuilder(sink, d.header())
	var styles [Unfinished + 1][]int32 // by kind and name, plus one
	style := func(s *Span, sums bool) int32 {
		if styles[s.Kind] == nil {
			styles[s.Kind] = make([]int32, len(d.names))
		}
		known := &styles[s.Kind][s.Name]
		if *known == 0 {
			style := timeline.Style{Name: d.name(s.Name), Node: s.Name + 1}
			if s.Kind == Instant {
				style.Shape = timeline.Instant
			} else if s.Kind == Unfinished {
				style.Class = classUnfinished
			} else if sums {
				style.Class = classSum
			}
			*known = b.Define(style) + 1
		}
		return *known - 1
	}
	for i, t := range d.tracks {
		if i == 0 || t.group != d.tracks[i-1].group {
			if b.Group(t.group.Name); t.group.Sums {
				b.Collapse()
			}
		}
		if t.section == counters {
			b.Counter(t.Name, t.key, timeline.Counter{Unit: t.Unit})
			for _, s := range t.samples {
				b.Step(d.time(s.time), s.value)
			}
			continue
		}
		b.Track(t.Name, t.key)
		for i := range t.spans {
			s := &t.spans[i]
			start, end := d.time(s.Start), d.time(s.End)
			if t.loose {
				s.lane = int32(b.Reserve(start, end))
			} else {
				s.lane = int32(b.Nest(start, end))
			}
			b.Add(int(s.lane), start, end, style(s, t.group.Sums), int32(i))
		}
	}
	end := func(a anchor) timeline.End {
		e := timeline.End{Time: d.time(a.time), Key: a.key, Item: a.index}
		if a.index >= 0 {
			e.Lane = d.tracks[a.key].spans[a.index].lane
		}
		return e
	}
	for _, a := range d.arrows {
		b.Flow(timeline.Flow{From: end(a.from), To: end(a.to)})
	}
	b.Close()
}

// measured returns the tracks whose spans are time that was spent.
func (d *Document) measured() []*Track {
	return slices.DeleteFunc(slices.Clone(d.tracks), func(t *Track) bool { return t.group.Sums })
}

// Stacks implements [flame.Source]. They start with the group, if there are several, and the track.
func (d *Document) Stacks(from, to float64, scaled bool) *flame.Tree {
	tree, names := flame.NewTree(d.clock.Unit), make([]int32, len(d.names))
	n := flame.NewNester(tree, from, to, scaled)
	tracks := d.measured()
	for _, t := range tracks {
		root := int32(flame.Root)
		if tracks[0].group != tracks[len(tracks)-1].group && t.title() != t.Name {
			root = tree.Child(root, tree.Name(t.group.Name), 0)
		}
		d.feed(n, t, tree.Child(root, tree.Name(t.Name), 0), func(name int32) int32 {
			if names[name] == 0 {
				names[name] = tree.Name(d.name(name))
			}
			return names[name]
		})
	}
	n.Close()
	return tree
}

// feed gives the spans of a track to a nester.
func (d *Document) feed(n *flame.Nester, t *Track, root int32, rename func(name int32) int32) {
	for i := range t.spans {
		s := &t.spans[i]
		if i == 0 || t.loose {
			n.Track(root)
		}
		n.Span(d.time(s.Start), d.time(s.End), rename(s.Name), s.Name+1)
	}
}

// Annotate implements [model.Annotator].
func (d *Document) Annotate(place panel.Place, event *model.Event) {
	if r, ok := d.at(place); ok {
		first, second := d.args.objects(r.span().Args)
		event.Attrs = d.attrs.append(event.Attrs, first, second)
		if _, taken := d.attrs.index["cat"]; !taken && r.span().Category != 0 {
			event.Attrs = append(event.Attrs, model.Attr{Key: "cat", Value: d.names[r.span().Category]})
		}
	}
}

// Products implements [model.Producer].
func (d *Document) Products() []model.Product { return d.graphs.Products() }

// Views implements [model.Responder].
func (d *Document) Views() []model.View {
	return append([]model.View{{Kind: timeline.Records, Title: "Timeline"}}, d.graphs.Views()...)
}

// Answer implements [model.Responder].
func (d *Document) Answer(q model.Query, sink model.Sink, progress model.Progress) (model.Answer, error) {
	switch q.Name {
	case "details":
		return d.details(q.Place), nil
	case "range":
		return d.rangePanel(q.Place, sink)
	case "op":
		n, err := strconv.ParseInt(q.Values["id"], 10, 32)
		if err != nil || n < 0 || int32(n) >= d.events {
			return model.Answer{}, errors.New("spans are numbered from 0 to " + panel.Int(d.events-1) + ", track by track")
		}
		return model.Answer{Place: d.place(corpus{d}.locate(int32(n)))}, nil
	case "prepare", "uncompare":
		return model.Answer{}, nil
	case "profile", "compare":
		return d.all().compare(q)
	}
	if answer, err := d.graphs.Answer(q, sink); !errors.Is(err, errors.ErrUnsupported) {
		return answer, err
	}
	return d.search(q, sink, progress)
}
