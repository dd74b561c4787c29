package trace

import (
	"cmp"
	"errors"
	"hash/maphash"
	"math"
	"slices"
	"sort"
	"strconv"

	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/model/panel"
	"stagelight/model/timeline"
)

// MaxTicks is how far from tick 0 an event may be.
const MaxTicks = 1 << 61

// MaxEvents is the most that a trace may have, which the 4 GB of a browser's worker can hold.
const MaxEvents = 16_000_000

// ErrEmpty is the error of a trace with nothing to show.
var ErrEmpty = errors.New("the trace holds no spans, instants or counters")

// A Builder takes the events of a trace in any order.
type Builder struct {
	d           *Document
	sink        model.Sink
	numbers     model.Index
	groups      []*Group
	recent      [256]int32 // names, by a hash that is quicker than a map's
	first, last int64
	count       int
}

// NewBuilder returns a Builder. Arguments are kept only if sink is a [model.Blobs] too.
func NewBuilder(sink model.Sink) *Builder {
	d := &Document{names: []string{""}, args: newArgStore(sink)}
	return &Builder{d: d, sink: sink, first: math.MaxInt64, last: math.MinInt64}
}

// Name returns the number of a name or a category. That of the empty one is 0.
func (b *Builder) Name(text []byte) int32 {
	if len(text) == 0 {
		return 0
	}
	last := len(text) - 1
	recent := &b.recent[byte(last)*29+text[0]*7+text[last/2]*3+text[last]]
	if b.d.names[*recent] == string(text) {
		return *recent
	}
	hash := maphash.Bytes(model.Seed, text)
	n, ok := b.numbers.Find(hash, func(n int32) bool { return b.d.names[n] == string(text) })
	if !ok {
		n = int32(len(b.d.names))
		b.d.names = append(model.Doubled(b.d.names), string(text))
		b.numbers.Add(hash, n)
	}
	*recent = n
	return n
}

// Text undoes [Builder.Name].
func (b *Builder) Text(name int32) string { return b.d.names[name] }

// Group adds a group.
func (b *Builder) Group(name string) *Group {
	b.groups = append(b.groups, &Group{Name: name})
	return b.groups[len(b.groups)-1]
}

// NewTrack returns a track, which is shown if it gets any events and a group.
func NewTrack(name string) *Track { return &Track{Name: name, args: &argBuffer{}} }

// Add puts a track into the group.
func (g *Group) Add(t *Track) *Track {
	t.group, g.tracks = g, append(g.tracks, t)
	return t
}

// Operation adds what takes the events of one asynchronous operation. It is shown
// on a track that has the name of its outermost span.
func (g *Group) Operation() *Track { return g.Add(&Track{section: operations, args: &g.args}) }

// minor reports whether a group has only instants or sums, and so comes last.
func (g *Group) minor() bool {
	for _, t := range g.tracks {
		if !g.Sums && (len(t.edges)+len(t.samples) > 0 || slices.ContainsFunc(t.spans, func(s Span) bool { return s.Kind != Instant })) {
			return false
		}
	}
	return true
}

// Args keeps a JSON object for a span of a track.
func (b *Builder) Args(t *Track, object []byte) Args { return b.d.args.put(t.args, object) }

// Err returns an error once the trace can take no more events.
func (b *Builder) Err() error {
	if b.count < MaxEvents {
		return nil
	}
	return errors.New("the limit is " + panel.Count(MaxEvents, "event"))
}

func (b *Builder) cover(start, end int64) {
	if b.count++; start < b.first {
		b.first = start
	}
	if end > b.last {
		b.last = end
	}
}

// Add adds an event. Only a complete span needs its End.
func (b *Builder) Add(t *Track, s *Span) {
	if s.Kind != Complete {
		s.End = s.Start
	}
	if b.cover(s.Start, s.End); s.Kind >= Begin {
		push(&t.edges, s)
	} else {
		push(&t.spans, s)
	}
}

// Sample adds a value to a counter.
func (b *Builder) Sample(t *Track, time int64, value float64) {
	b.cover(time, time)
	t.section, t.samples = counters, append(model.Doubled(t.samples), sample{time, value})
}

// Point adds a point of a flow.
func (b *Builder) Point(t *Track, p Point) {
	b.count++
	push(&t.points, &p)
}

// Close publishes the timeline, and reports on the events of a file that have no partner.
func (b *Builder) Close(file string, clock Clock, report *model.Report) (*Document, error) {
	d, pairs := b.d, pairer{Builder: b, latest: make([]int32, len(b.d.names))}
	if b.first > b.last {
		return nil, ErrEmpty
	}
	b.numbers = model.Index{} // the heap is at its largest from here on
	d.setClock(clock, b.first, b.last)
	for _, g := range b.groups {
		if g.minor() {
			g.Order = math.MaxInt64
		}
	}
	sort.SliceStable(b.groups, func(i, j int) bool { return b.groups[i].Order < b.groups[j].Order })
	for _, g := range b.groups {
		for _, t := range g.tracks {
			if t.section == counters && len(t.spans)+len(t.edges) > 0 {
				report.Warn(file, 0, "the spans on the counter %q are left out", t.Name)
				t.spans, t.edges = nil, nil
			}
			pairs.pair(t)
			pairs.finish(t)
			t.sort()
			d.args.seal(t.args)
		}
		b.gatherOperations(g)
		g.tracks = slices.DeleteFunc(g.tracks, func(t *Track) bool { return len(t.spans)+len(t.samples) == 0 })
		sort.SliceStable(g.tracks, func(i, j int) bool {
			x, y := g.tracks[i], g.tracks[j]
			return cmp.Or(cmp.Compare(x.section, y.section), cmp.Compare(x.Order, y.Order), cmp.Compare(x.Rank, y.Rank)) < 0
		})
		for _, t := range g.tracks {
			t.key, t.first, d.events = int32(len(d.tracks)), d.events, d.events+int32(len(t.spans))
			d.tracks = append(d.tracks, t)
			d.instants += d.nest(t)
		}
	}
	d.args.store()
	if len(d.tracks) == 0 {
		return nil, ErrEmpty
	}
	if pairs.unopened > 0 {
		report.Warn(file, 0, "left out for want of a begin: %s, such as one on %s", panel.Count(pairs.unopened, "end event"), pairs.example)
	}
	if pairs.unfinished > 0 {
		report.Warn(file, 0, "drawn to the end of the trace for want of an end event: %s", panel.Count(pairs.unfinished, "span"))
	}
	d.arrows, d.graphs = d.connect(), flame.Graphs{Source: d, Unit: clock.Unit}
	if b.sink != model.Discard {
		d.publish(b.sink)
	}
	return d, nil
}

// A pairer turns begins and ends into spans. An end closes the latest open begin
// of its name or, if there is none, the latest of all.
type pairer struct {
	*Builder
	latest               []int32 // by name: one more than the index of its latest open begin
	open                 []int32
	unopened, unfinished int
	example              string
}

func (p *pairer) pair(t *Track) {
	edges := t.edges
	if !inPairs(edges) {
		edges = reorder(edges, byTime(len(edges), func(i int) int64 { return edges[i].Start }))
	}
	t.spans, t.edges = slices.Grow(t.spans, len(edges)/2), nil
	// The spans take the order of their begins, so that of two alike the outer comes first.
	// Until then, parent links the open begins of one name.
	for i := range edges {
		e := &edges[i]
		if e.Kind == Begin {
			e.parent, p.latest[e.Name], p.open = p.latest[e.Name], int32(i+1), append(p.open, int32(i))
			continue
		}
		for len(p.open) > 0 && edges[p.open[len(p.open)-1]].Kind != Begin {
			p.open = p.open[:len(p.open)-1]
		}
		if len(p.open) == 0 {
			p.unopened, p.example = p.unopened+1, cmp.Or(p.example, strconv.Quote(cmp.Or(t.Name, t.group.Name)))
			continue
		}
		begin := &edges[p.open[len(p.open)-1]]
		if named := p.latest[e.Name]; named != 0 && e.Name != 0 {
			begin = &edges[named-1]
		}
		p.latest[begin.Name] = begin.parent
		begin.Kind, begin.End, begin.Args = Complete, e.Start, p.d.args.join(t.args, begin.Args, e.Args)
	}
	for i := range edges {
		e := &edges[i]
		if e.Kind == Begin {
			e.Kind, p.latest[e.Name] = Unfinished, 0
		}
		if e.Kind != End {
			t.spans = append(t.spans, *e)
		}
	}
	p.open = p.open[:0]
}

// finish draws out the spans that never end.
func (p *pairer) finish(t *Track) {
	for i := range t.spans {
		if s := &t.spans[i]; s.Kind == Unfinished {
			s.End = p.last
			p.unfinished++
		}
	}
}

// inPairs reports whether each begin is followed by its end, as where spans are written once they are over.
func inPairs(edges []Span) bool {
	for i := 0; i+1 < len(edges); i += 2 {
		if b, e := &edges[i], &edges[i+1]; b.Kind != Begin || e.Kind != End || e.Start < b.Start || e.Name != 0 && e.Name != b.Name {
			return false
		}
	}
	return len(edges)%2 == 0
}

// gatherOperations replaces a group's operations with tracks, by the names of their
// outermost spans. Where those have parts, ones that overlap get a track each.
func (b *Builder) gatherOperations(g *Group) {
	var names []int32
	runs := map[int32][][]Span{} // an outermost span, and all within it
	g.tracks = slices.DeleteFunc(g.tracks, func(t *Track) bool {
		for rest := t.spans; t.section == operations && len(rest) > 0; {
			n, name := 1, rest[0].Name
			for n < len(rest) && b.d.contains(&rest[0], &rest[n]) {
				n++
			}
			if runs[name] == nil {
				names = append(names, name)
			}
			runs[name], rest = append(runs[name], rest[:n]), rest[n:]
		}
		return t.section == operations
	})
	for _, name := range names {
		all, first := runs[name], len(g.tracks)
		loose := !slices.ContainsFunc(all, func(run []Span) bool { return len(run) > 1 })
		var free timeline.Vacancies
		for _, run := range reorder(all, byTime(len(all), func(i int) int64 { return all[i][0].Start })) {
			slot := 0
			if !loose {
				slot = free.Take(0, float64(run[0].Start-b.first), float64(run[0].End-b.first))
			}
			if first+slot == len(g.tracks) {
				t := g.Add(&Track{Name: b.d.name(name), section: operations, loose: loose})
				if slot > 0 {
					t.Name += " (" + strconv.Itoa(slot+1) + ")"
				}
			}
			for i := range run {
				push(&g.tracks[first+slot].spans, &run[i])
			}
		}
		for _, t := range g.tracks[first:] {
			t.sort()
		}
	}
}
