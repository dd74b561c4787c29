package trace

import (
	"errors"
	"math"

	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/model/panel"
)

// Summary implements [model.Document].
func (d *Document) Summary(head model.Head) any {
	return struct {
		model.Head
		Tracks   int     `json:"tracks"`
		Spans    int32   `json:"spans"`
		Instants int32   `json:"instants"`
		Counters int     `json:"counters"`
		Flows    int     `json:"flows"`
		Unit     string  `json:"unit"`
		Start    int64   `json:"start"`
		Length   float64 `json:"length"`
	}{head, len(d.tracks) - d.counters(), d.events - d.instants, d.instants, d.counters(), len(d.arrows), d.clock.Unit, d.epoch, d.time(d.end)}
}

func (d *Document) counters() (count int) {
	for _, t := range d.tracks {
		if t.section == counters {
			count++
		}
	}
	return count
}

// selfTimes is [flame.Stacks] that keeps only the last name of each.
type selfTimes []entry

func (selfTimes) Child(_, name, _ int32) int32   { return name }
func (s selfTimes) Add(name int32, time float64) { s[name].Self += time }

// tally sums up the spans between two times.
func (d *Document) tally(from, to float64) *tally {
	entries := make([]entry, len(d.names))
	n, first, last := flame.NewNester(selfTimes(entries), from, to, false), d.tick(from), d.tick(to)
	sums := make([]struct {
		total, longest int64
		furthest       int32 // one more than the number of the span that reaches furthest so far
	}, len(d.names))
	for _, t := range d.measured() {
		d.feed(n, t, flame.Root, func(name int32) int32 { return name })
		for i := range t.spans[:t.from(last)] {
			s := &t.spans[i]
			if s.End <= first && s.Start < first {
				continue
			}
			e, sum, start, number := &entries[s.Name], &sums[s.Name], max(s.Start, first), t.first+int32(i)
			if e.Count++; e.Count == 1 || s.End-s.Start > sum.longest {
				e.longest, sum.longest = number, s.End-s.Start
			}
			if before := sum.furthest - 1 - t.first; before >= 0 && !t.loose {
				start = max(start, t.spans[before].End)
			}
			if end := min(s.End, last); end > start {
				sum.total, sum.furthest = sum.total+end-start, number+1
			}
		}
	}
	n.Close()
	for name := range entries {
		entries[name].Total = d.units(sums[name].total)
	}
	return &tally{entries, d.name, 1, d.clock.Unit, "Count", d.length}
}

func (d *Document) all() *tally {
	if d.whole == nil {
		d.whole = d.tally(math.Inf(-1), math.Inf(1))
	}
	return d.whole
}

// withUnit writes a length of time that stands by itself.
func (d *Document) withUnit(time float64) string {
	if text := d.length(time); text != panel.Number(time) {
		return text
	}
	return panel.Number(time) + " " + d.clock.Unit
}

// Panels implements [model.Document].
func (d *Document) Panels() []panel.Panel {
	const hottest = 8
	facts := panel.Facts("", "Length", d.withUnit(d.time(d.end)), "Tracks", panel.Int(len(d.tracks)-d.counters()), "Spans", panel.Int(d.events-d.instants))
	for i, count := range [...]int{int(d.instants), d.counters(), len(d.arrows)} {
		if count > 0 {
			facts.Add([...]string{"Instants", "Counters", "Flows"}[i], panel.Int(count))
		}
	}
	if d.epoch != 0 {
		facts.Add("Starts at", panel.Int(d.epoch)+" "+d.clock.Unit)
	}
	names := d.all().table()
	top := names
	top.Title, top.Rows, top.Sortable = "Most self time", names.Rows[:min(len(names.Rows), hottest)], false
	return []panel.Panel{
		{Title: "Summary", Blocks: []panel.Block{facts, top}, Open: true},
		{Title: "Names", Blocks: []panel.Block{names}},
		{Title: "Tracks", Blocks: []panel.Block{d.tracksTable(0, d.time(d.end))}},
	}
}

// tracksTable says how busy each track is between two times, and where it is idle for longest.
func (d *Document) tracksTable(from, to float64) panel.Block {
	table, rows := panel.Table("", "Track", "#Busy", "#Spans", "#Longest gap"), 0
	first, last := d.tick(from), d.tick(to)
	for _, t := range d.measured() {
		var busy, gap, count int64
		covered, next := first, ref{t, -1}
		for i := range t.spans[:t.from(last+1)] {
			s := &t.spans[i]
			if s.End < first || s.Kind == Instant {
				continue
			}
			if count++; count == 1 {
				next.index = int32(i)
			} else if s.Start-covered > gap {
				gap, next.index = s.Start-covered, int32(i)
			}
			if start, end := max(s.Start, covered), min(s.End, last); end >= start {
				busy, covered = busy+end-start, end
			}
		}
		if count == 0 {
			continue
		}
		if rows++; rows <= listed {
			row := table.Add(t.title(), panel.Percent(d.units(busy), to-from), panel.Int(count), d.length(d.units(gap)))
			row.Keys, row.Place = []float64{float64(rows), float64(busy), float64(count), float64(gap)}, d.place(next)
			if busy > 0 {
				row.Bar = min(d.units(busy)/(to-from), 1)
			}
		}
	}
	table.Title, table.Sortable = heading("Tracks (a click leads to the end of the gap)", rows), true
	return table
}

func (d *Document) rangePanel(span *panel.Place, sink model.Sink) (model.Answer, error) {
	if span == nil || !(span.End > span.Start) {
		return model.Answer{}, errors.New("no range is selected")
	}
	from, to := span.Start-float64(d.epoch), span.End-float64(d.epoch)
	facts := panel.Facts("", "From", d.moment(d.tick(from)), "Length", d.withUnit(to-from))
	blocks := []panel.Block{facts, d.graphs.Range(from, to, sink), d.tally(from, to).table(), d.tracksTable(from, to)}
	if len(blocks[3].Rows) < len(blocks[2].Rows) { // the shorter table goes first, where both can be found
		blocks[2], blocks[3] = blocks[3], blocks[2]
	}
	return model.Answer{Panels: []panel.Panel{{Title: "Range", Blocks: blocks}}}, nil
}
