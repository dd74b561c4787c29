package trace

import (
	"fmt"

	"stagelight/model"
	"stagelight/model/panel"
)

// moment writes a tick as the ruler shows it.
func (d *Document) moment(tick int64) string {
	header := d.header()
	return header.Moment(d.time(tick))
}

func (d *Document) details(place *panel.Place) model.Answer {
	if place == nil {
		return model.Answer{}
	}
	var p panel.Panel
	if r, ok := d.at(*place); ok {
		return model.Answer{Panels: []panel.Panel{d.spanPanel(r)}, Place: d.place(r)}
	} else if place.Node > 0 && int(place.Node) <= len(d.names) && d.all().entries[place.Node-1].Count > 0 {
		p = d.named(place.Node-1, d.namesakes(place.Node-1))
	} else if place.Row >= 0 && place.Row < len(d.tracks) && place.Item >= 0 && place.Item < len(d.tracks[place.Row].samples) {
		t := d.tracks[place.Row]
		s := t.samples[place.Item]
		p = panel.Panel{Title: t.Name, Blocks: []panel.Block{panel.Facts("", "Value", fmt.Sprint(s.value, " ", t.Unit), "From", d.moment(s.time))}}
	} else {
		return model.Answer{}
	}
	return model.Answer{Panels: []panel.Panel{p}}
}

// named starts a panel, with the whole name if the title cannot hold it.
func (d *Document) named(name int32, first panel.Block) panel.Panel {
	p := panel.Panel{Title: short(d.name(name)), Blocks: []panel.Block{first}}
	if p.Title != d.name(name) {
		p.Blocks = append(p.Blocks, panel.Code("Name", panel.Shorten(d.name(name), 20_000)))
	}
	return p
}

func (d *Document) namesakes(name int32) panel.Block {
	e := &d.all().entries[name]
	if e.Count == 0 {
		return panel.Block{}
	}
	facts := panel.Facts("All of this name", "Count", panel.Int(e.Count), "Total", d.withUnit(e.Total), "Self", d.withUnit(e.Self))
	facts.Rows[0].Place = d.all().place(name)
	longest := d.place(corpus{d}.locate(e.longest))
	facts.Add("Longest", d.withUnit(longest.End-longest.Start)).Place = longest
	return facts
}

func (d *Document) spanPanel(r ref) panel.Panel {
	s := r.span()
	facts := panel.Facts("", "Track", r.track.title(), "Start", d.moment(s.Start))
	if header := d.header(); d.epoch != 0 && header.Tick < 1 {
		facts.Add("In the file", string(header.AppendTime(nil, d.time(s.Start))))
	}
	switch s.Kind {
	case Unfinished:
		facts.Add("Length", "it never ends")
	case Complete:
		facts.Add("Length", d.withUnit(d.units(s.End-s.Start)))
	}
	parts := d.parts(r, &facts)
	if s.Category != 0 {
		facts.Add("Category", d.names[s.Category])
	}
	if s.parent >= 0 {
		outer := ref{r.track, s.parent}
		facts.Add("Within", short(d.name(outer.span().Name))).Place = d.place(outer)
	}
	p := d.named(s.Name, facts)
	for _, block := range [...]panel.Block{d.flowsOf(r), d.argsOf(s), parts, d.namesakes(s.Name)} {
		if len(block.Rows) > 0 {
			p.Blocks = append(p.Blocks, block)
		}
	}
	return p
}

// parts lists the spans directly within one, and adds its self time to facts.
func (d *Document) parts(r ref, facts *panel.Block) panel.Block {
	const most = 20
	outer, table, count := r.span(), panel.Table("Contains", "Name", "#Length"), 0
	covered, self := outer.Start, outer.End-outer.Start
	for i := r.index + 1; int(i) < len(r.track.spans) && r.track.spans[i].Start < outer.End; i++ {
		s := &r.track.spans[i]
		if s.parent != r.index {
			continue
		}
		if end := min(s.End, outer.End); end > covered {
			self, covered = self-(end-max(s.Start, covered)), end
		}
		if count++; count <= most {
			row := table.Add(short(d.name(s.Name)), d.length(d.units(s.End-s.Start)))
			row.Bar, row.Place = float64(s.End-s.Start)/float64(outer.End-outer.Start), d.place(ref{r.track, i})
		}
	}
	if count > most {
		table.Title += ": the first " + panel.Int(most) + " of " + panel.Int(count)
	}
	if count > 0 {
		facts.Add("Self", d.withUnit(d.units(self)))
	}
	return table
}

// flowsOf lists what a span waited for, and what waited for it.
func (d *Document) flowsOf(r ref) panel.Block {
	table := panel.Table("Flows", "Span", "#Delay")
	for i := 0; i < len(d.arrows) && len(table.Rows) < listed; i++ {
		a, way, far := &d.arrows[i], "from ", d.arrows[i].from
		if a.from.key == r.track.key && a.from.index == r.index {
			way, far = "to ", a.to
		} else if a.to.key != r.track.key || a.to.index != r.index {
			continue
		}
		other := ref{d.tracks[far.key], far.index}
		row := table.Add(way+"no span", d.length(d.units(a.to.time-a.from.time)))
		if row.Note = other.track.title(); other.index >= 0 {
			row.Cells[0], row.Place = way+short(d.name(other.span().Name)), d.place(other)
		}
	}
	return table
}

func (d *Document) argsOf(s *Span) panel.Block {
	const longest = 4000
	first, second := d.args.objects(s.Args)
	attrs := d.attrs.append(nil, first, second)
	facts := panel.Facts(heading("Arguments", len(attrs)))
	for _, attr := range attrs[:min(len(attrs), listed)] {
		facts.Add(attr.Key, panel.Shorten(fmt.Sprint(attr.Value), longest))
	}
	return facts
}
