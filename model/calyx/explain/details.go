package explain

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/calyx"
	"stagelight/model/calyx/profile"
	"stagelight/model/panel"
)

func (d *Document) details(place *panel.Place, sink model.Sink) model.Answer {
	if place == nil {
		return model.Answer{}
	}
	var details panel.Panel
	switch slice, a, isSlice := d.sliceAt(*place); {
	case isSlice && a == nil:
		details = d.onlyControlDetails(slice)
	case isSlice:
		details = d.sliceDetails(slice, a)
	case place.Node > 0 && int(place.Node) < len(d.Things):
		if details = d.thingDetails(place.Node); d.ran() {
			d.light(place, sink)
		}
	default:
		return model.Answer{}
	}
	if facts := &details.Blocks[0]; details.At != nil {
		facts.Rows = slices.Insert(facts.Rows, 0, d.excerpt(details.At))
	}
	details.Blocks = filled(details.Blocks...)
	return model.Answer{Panels: []panel.Panel{details}}
}

// appendFacts says what a thing is, and how long it ran, as names and values in turn.
func (d *Document) appendFacts(facts []string, id profile.ID) []string {
	t := d.Things[id]
	if line, _ := lines(t); line > 0 && !t.Component.Written() {
		facts = append(facts, "Line", strconv.Itoa(line))
	}
	if n := t.Node; n != nil {
		if n.Unique != "" {
			facts = append(facts, "Unique name", n.Unique)
		}
		if n.Descriptor != "" {
			facts = append(facts, "Descriptor", n.Descriptor)
		}
		if n.Thread != calyx.NoThread {
			facts = append(facts, "Thread", strconv.Itoa(n.Thread))
		}
	}
	if instances := len(t.Component.Instances); instances > 0 {
		cycles := d.Whole().Things[id]
		text := panel.Int(cycles) + " (" + percent(cycles, d.Whole().Cycles) + " of the run)"
		if instances > 1 {
			text += ", summed over " + panel.Count(instances, "instance")
		}
		facts = append(facts, "Cycles", text)
	}
	return facts
}

func (d *Document) facts(id profile.ID) panel.Block {
	return panel.Facts("", d.appendFacts(nil, id)...)
}

func (d *Document) thingDetails(id profile.ID) panel.Panel {
	t := d.Things[id]
	facts := d.facts(id)
	if first, ran := d.firstSlice(id); ran {
		facts.Add("First runs", "in cycle "+panel.Int(first.Start)).Place = d.slicePlace(first)
	}
	blocks := []panel.Block{facts}
	if t.Node != nil && flag(t.Node) != "" {
		blocks = append(blocks, panel.Text("", flag(t.Node)))
	}
	if len(t.Component.Instances) > 0 {
		blocks = append(blocks, d.runsOf(id))
		if t.Node != nil && t.Node.Kind == calyx.Par {
			blocks = append(blocks, d.armsTable(id))
		}
	}
	return panel.Panel{Title: title(t), Blocks: append(blocks, d.related(id)), At: d.position(id)}
}

// firstSlice returns the earliest of a thing's slices, or of those in it.
func (d *Document) firstSlice(id profile.ID) (first profile.Slice, ran bool) {
	for _, in := range d.Things[id].Component.Instances {
		for _, a := range in.Actors() {
			if l := d.slices().Lengths[a.Index]; l.Count > 0 && (!ran || l.First.Start < first.Start) && d.standsFor(a, id) {
				first, ran = l.First, true
			}
		}
	}
	return first, ran
}

// runsOf sums up a thing's own slices in each instance. A row leads to the longest.
func (d *Document) runsOf(id profile.ID) panel.Block {
	table := panel.Table("Runs (a row leads to the longest)", "Cell", "#Times", "#Min", "#Max", "#Mean")
	t := d.Things[id]
	for _, in := range t.Component.Instances {
		var l profile.Lengths
		for _, a := range in.Actors() {
			if a.Thing == id || a.Group != nil && (a.Group.Declared == id || t.Node != nil && t.Node.Unique == a.Group.Unique) {
				l.Merge(&d.slices().Lengths[a.Index])
			}
		}
		if l.Count > 0 {
			row := table.Add(in.Path, panel.Int(l.Count), panel.Int(l.Min), panel.Int(l.Max), average(l.Total, l.Count))
			row.Bar, row.Place = share(l.Total, d.Whole().Cycles), d.slicePlace(l.Longest)
		}
	}
	heaviestFirst(&table, 50)
	return table
}

// related leads from a statement to what it names and to what holds it, and from a group to its enables.
func (d *Document) related(id profile.ID) panel.Block {
	const most = 50
	t, links, more := d.Things[id], panel.Facts(""), 0
	link := func(relation string, other profile.ID) {
		if other != 0 && len(links.Rows) == most {
			more++
		} else if other != 0 {
			links.Add(relation, mention(d.Things[other])).Place = thingPlace(other)
		}
	}
	if t.Declared != nil {
		t.Component.Source.Control.Walk(func(n *calyx.Node) {
			if n.Name == t.Group && n.Kind != calyx.Invoke || n.With == t.Group {
				link("Used by", t.Component.Of(n))
			}
		})
	}
	if more > 0 {
		links.Add("Used by", panel.Int(more)+" more")
	}
	if t.Node == nil {
		return links
	}
	if t.Node.Kind != calyx.Invoke {
		link("Runs", t.Component.OfGroup(t.Node.Name))
	} else {
		name := t.Component.Source.TypeOf(t.Node.Name)
		if i := slices.IndexFunc(d.Components, func(c *profile.Component) bool { return c.Written() && c.Name == name }); i >= 0 {
			link("Runs", d.Components[i].ID)
		}
	}
	link("Within", t.Parent)
	return links
}

func extent(slice profile.Slice) string {
	if slice.End-slice.Start == 1 {
		return "cycle " + panel.Int(slice.Start)
	}
	return panel.Int(slice.Start) + " to " + panel.Int(slice.End) + " (" + panel.Count(slice.End-slice.Start, "cycle") + ")"
}

func (d *Document) sliceDetails(slice profile.Slice, a *profile.Actor) panel.Panel {
	facts := panel.Facts("", "When", extent(slice), "Cell", instanceName(a.Instance))
	if l := d.slices().Lengths[a.Index]; l.Min < l.Max {
		text := fmt.Sprintf("%s, of %s to %s cycles", panel.Int(l.Count), panel.Int(l.Min), panel.Int(l.Max))
		facts.Add("Runs here", text).Place = d.slicePlace(l.Longest)
	} else if l.Count > 1 {
		facts.Add("Runs here", panel.Int(l.Count)+", all as long")
	}
	facts.Rows = append(facts.Rows, d.facts(a.Thing).Rows...)
	if a.Group != nil && d.Things[a.Thing].Node == nil {
		facts.Add("Unique name", a.Group.Unique)
	}
	if a.Group != nil {
		d.addNeighbours(&facts, slice, a.Instance)
	}
	blocks := []panel.Block{facts}
	if a.Group != nil && len(a.Group.Nodes) > 0 && flag(a.Group.Nodes[0]) != "" {
		blocks = append(blocks, panel.Text("", flag(a.Group.Nodes[0])))
	}
	tally := d.Tally(slice.Start, slice.End)
	if inside := d.ends("Where its cycles go", tally, tally.Scaled, a.Thing, 8); len(inside.Rows) > 1 {
		blocks = append(blocks, inside)
	}
	return panel.Panel{Title: actorName(a), Blocks: append(blocks, d.related(a.Thing)), At: d.position(a.Thing)}
}

// neighbours returns the group slices, in an instance or in any, that end last before a slice and start first after it.
func (d *Document) neighbours(slice profile.Slice, in *profile.Instance) (before, after profile.Slice) {
	for _, track := range d.slices().Tracks {
		if first := track.Actors[0]; first.Group == nil || in != nil && first.Instance != in {
			continue
		}
		i := profile.From(track.Slices, slice.Start)
		for _, other := range track.Slices[:i] { // they may overlap, so any can be the last to end
			if other.End <= slice.Start && (other.End > before.End || other.End == before.End && other.Start >= before.Start) {
				before = other
			}
		}
		if i = profile.From(track.Slices, slice.End); i < len(track.Slices) && (after.End == 0 || track.Slices[i].Start < after.Start) {
			after = track.Slices[i]
		}
	}
	return before, after
}

// addNeighbours returns the thing that comes after, or else the one before, or 0.
func (d *Document) addNeighbours(facts *panel.Block, slice profile.Slice, in *profile.Instance) (near profile.ID) {
	before, after := d.neighbours(slice, in)
	add := func(relation string, other profile.Slice, gap int32, direction string) {
		if other.End == 0 {
			return
		}
		a := d.Actors[other.Actor]
		text := actorName(a)
		if in == nil {
			text += " in " + a.Instance.Path
		}
		if gap > 0 {
			text += ", " + panel.Count(gap, "cycle") + direction
		}
		facts.Add(relation, text).Place, near = d.slicePlace(other), a.Thing
	}
	add("Last to end", before, slice.Start-before.End, " earlier")
	add("Next to start", after, after.Start-slice.End, " later")
	return near
}

func (d *Document) onlyControlDetails(slice profile.Slice) panel.Panel {
	facts := panel.Facts("", "When", extent(slice))
	culprit := d.addNeighbours(&facts, slice, nil)
	tally := d.Tally(slice.Start, slice.End)
	whose := d.ends("Whose control it is", tally, tally.Scaled, 0, 20)
	if id := whose.Rows[0].Place.Node; d.Things[id].Node != nil || culprit == 0 {
		culprit = id
	}
	return panel.Panel{Title: "Only control", At: d.position(culprit), Blocks: []panel.Block{
		facts, whose, panel.Text("", "No group does work here: the design is stepping its state machines."),
	}}
}

func (d *Document) rangePanel(span *panel.Place, sink model.Sink) (model.Answer, error) {
	if span == nil || span.End <= span.Start {
		return model.Answer{}, errors.New("no range is selected")
	}
	first, end := d.cycles(span.Start, span.End)
	t := d.Tally(first, end)
	facts := panel.Facts("", "Range", extent(profile.Slice{Start: first, End: end}), "Only control", panel.Int(t.Cycles-t.Useful)+" ("+percent(t.Cycles-t.Useful, t.Cycles)+")")
	blocks := filled(facts, d.graphs.Range(span.Start, span.End, sink), d.ends("Where the cycles go", t, t.Scaled, 0, 50))
	return model.Answer{Panels: []panel.Panel{{Title: "Range", Blocks: blocks}}}, nil
}

// goToCycle selects the group that started last among those that run in a cycle, or else the control that does.
func (d *Document) goToCycle(text string) (model.Answer, error) {
	number, err := strconv.ParseInt(strings.NewReplacer(",", "", " ", "").Replace(text), 10, 32)
	cycle := int32(number)
	if err != nil || cycle < 0 || cycle >= d.Cycles() {
		return model.Answer{}, fmt.Errorf("name one of the run's %s, counting from 0, as in j 12", panel.Count(d.Cycles(), "cycle"))
	}
	s := d.slices()
	if i := profile.From(s.OnlyControl, cycle+1) - 1; i >= 0 && s.OnlyControl[i].End > cycle {
		return model.Answer{Place: d.onlyControlPlace(i)}, nil
	}
	var latest profile.Slice
	for _, track := range s.Tracks {
		for _, slice := range track.Slices[:profile.From(track.Slices, cycle+1)] {
			if track.Actors[0].Group != nil && slice.End > cycle && slice.Start >= latest.Start {
				latest = slice
			}
		}
	}
	return model.Answer{Place: d.slicePlace(latest)}, nil
}
