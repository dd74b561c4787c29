package explain

import (
	"fmt"

	"stagelight/model"
	"stagelight/model/calyx"
	"stagelight/model/calyx/profile"
	"stagelight/model/panel"
	"stagelight/model/timeline"
)

const (
	classGroup = iota
	classAround
	classOnlyControl
)

// onlyControlRow is the key of the track of cycles that are not useful. The tracks of
// [profile.Slices] follow it.
const onlyControlRow = 0

// openInstances is how many instances start out unfolded.
const openInstances = 24

func (d *Document) publishTimeline(sink model.Sink) {
	s := d.slices()
	b := timeline.NewBuilder(sink, timeline.Header{
		Unit: "cycles", Resolution: 1, End: float64(d.Cycles()), Tracks: "threads",
		Caption: "Only control runs in " + percent(d.Whole().Cycles-d.Whole().Useful, d.Whole().Cycles) + " of the cycles",
		Classes: []timeline.Class{
			classGroup:       {Name: "Group", Look: timeline.Varied},
			classAround:      {Name: "Instance, or control group", Look: timeline.Ghost},
			classOnlyControl: {Name: "Only control", Look: timeline.Ghost, Hue: 40},
		},
	})
	for _, a := range d.Actors { // so that a style has the number of its actor
		style := timeline.Style{Name: actorName(a), Class: classAround, Node: a.Thing}
		if a.Group != nil {
			style.Class = classGroup
		}
		b.Define(style)
	}
	idle := b.Define(timeline.Style{Name: "only control", Class: classOnlyControl})
	b.Group("")
	b.Track("Only control", onlyControlRow)
	for i, slice := range s.OnlyControl {
		b.Add(0, float64(slice.Start), float64(slice.End), idle, int32(i))
	}
	shown := 0
	for row, track := range s.Tracks {
		first := track.Actors[0]
		if len(track.Slices) == 0 {
			continue
		}
		if in := first.Instance; first == &in.Actor {
			if b.Group(instanceName(in)); shown >= openInstances {
				b.Collapse()
			}
			shown++
		}
		b.Track(trackName(first), int32(row+1))
		for i, slice := range track.Slices {
			start, end := float64(slice.Start), float64(slice.End)
			b.Add(b.Reserve(start, end), start, end, slice.Actor, int32(i))
		}
	}
	b.Close()
}

func instanceName(in *profile.Instance) string {
	if in.Path == in.Component.Name {
		return in.Path
	}
	return in.Path + " [" + in.Component.Name + "]"
}

func trackName(a *profile.Actor) string {
	switch {
	case a.Control != nil:
		return "Control groups"
	case a.Group == nil:
		return "Active"
	case a.Group.Thread != calyx.NoThread:
		return fmt.Sprintf("Thread %03d", a.Group.Thread)
	case a.Instance.Groups[0].Group.Thread == calyx.NoThread:
		return "Groups"
	}
	return "Non-id-ed groups"
}

// sliceAt returns the slice at a place. Its actor is nil if only control runs in it.
func (d *Document) sliceAt(place panel.Place) (slice profile.Slice, a *profile.Actor, ok bool) {
	if !d.ran() {
		return slice, nil, false
	}
	s := d.slices()
	switch row, i := place.Row, place.Item; {
	case i < 0 || row < 0 || row > len(s.Tracks):
	case row == onlyControlRow && i < len(s.OnlyControl):
		return s.OnlyControl[i], nil, true
	case row != onlyControlRow && i < len(s.Tracks[row-1].Slices):
		slice = s.Tracks[row-1].Slices[i]
		return slice, d.Actors[slice.Actor], true
	}
	return slice, nil, false
}

func (d *Document) slicePlace(slice profile.Slice) *panel.Place {
	row := d.slices().TrackOf[slice.Actor]
	all := d.slices().Tracks[row].Slices
	i := profile.From(all, slice.Start)
	for all[i].Actor != slice.Actor {
		i++
	}
	return &panel.Place{Row: row + 1, Item: i, Start: float64(slice.Start), End: float64(slice.End), Node: d.Actors[slice.Actor].Thing}
}

func (d *Document) onlyControlPlace(i int) *panel.Place {
	slice := d.slices().OnlyControl[i]
	return &panel.Place{Row: onlyControlRow, Item: i, Start: float64(slice.Start), End: float64(slice.End)}
}

// Annotate implements [model.Annotator].
func (d *Document) Annotate(place panel.Place, event *model.Event) {
	_, a, _ := d.sliceAt(place)
	if a == nil {
		return
	}
	add := func(key string, value any) { event.Attrs = append(event.Attrs, model.Attr{Key: key, Value: value}) }
	if a.Group != nil {
		add("group", a.Group.Unique)
	} else if a.Control != nil {
		add("control", a.Control.Name)
	}
	add("cell", a.Instance.Path)
	if a.Group != nil && a.Group.Thread != calyx.NoThread {
		add("thread", a.Group.Thread)
	}
	add("component", a.Instance.Component.Name)
	if line, _ := lines(d.Things[a.Thing]); line > 0 {
		add("line", line)
	}
}

// standsFor reports whether an actor's slices are those of a thing, or of anything in it.
func (d *Document) standsFor(a *profile.Actor, id profile.ID) bool {
	if a.Instance.Component != d.Things[id].Component {
		return false
	}
	within := func(inner profile.ID) bool {
		for inner > id {
			inner = d.Things[inner].Parent
		}
		return inner == id
	}
	if a.Group == nil {
		return within(a.Thing)
	}
	for _, n := range a.Group.Nodes {
		if within(a.Instance.Component.Of(n)) {
			return true
		}
	}
	return a.Group.Declared == id || id == a.Instance.Thing
}

// light dims the timeline but for the slices of the thing at a place, while that is selected.
func (d *Document) light(place *panel.Place, sink model.Sink) {
	h := timeline.Highlight{While: place}
	for _, a := range d.Actors {
		if d.standsFor(a, place.Node) {
			h.Styles = append(h.Styles, a.Index)
		}
	}
	h.Publish(sink)
}
