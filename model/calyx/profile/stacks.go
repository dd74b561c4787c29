package profile

import (
	"slices"
	"strconv"
)

// A Frame is one level of a stack. Its label is the one that Calyx's profiler gives.
type Frame struct {
	Label  string
	Parent int32 // -1 for the top instance
	Thing  ID
	Works  bool // it is a group or a primitive
}

type frameKey struct {
	parent int32
	actor  *Actor
	call   *call
	thing  ID
}

// A state is what goes on in a cycle.
type state struct {
	hash   uint64
	leaves []int32     // frames
	active []int32     // actors, ascending
	useful []*Instance // those in or below which a stack ends in a group or a primitive
	cycles int64       // since it was last counted
	exits  []move      // the first few that have led from it
}

// An expander works out the state for one set of high signals.
type expander struct {
	*Profile
	*levels
	*state
	stamp int
}

func (p *Profile) expand(l *levels) *state {
	top := p.Instances[0]
	e := expander{p, l, &state{hash: l.hash}, top.visited + 1}
	e.instance(top, e.frame(frameKey{parent: -1}, func() Frame { return Frame{Label: top.Name, Thing: top.Thing} }))
	slices.Sort(e.active)
	return e.state
}

func (e *expander) frame(key frameKey, describe func() Frame) int32 {
	index, known := e.frames[key]
	if !known {
		f := describe()
		f.Parent, index = key.parent, int32(len(e.Frames))
		e.frames[key], e.Frames = index, append(e.Frames, f)
	}
	return index
}

// enter reports whether an actor is new to this cycle. One that is called twice is expanded once.
func (e *expander) enter(a *Actor) bool {
	if a.visited == e.stamp {
		return false
	}
	a.visited, e.active = e.stamp, append(e.active, a.Index)
	return true
}

func (e *expander) instance(in *Instance, frame int32) {
	first := len(e.leaves)
	if e.enter(&in.Actor) {
		for _, g := range in.Groups {
			if e.on(g.signal) && !slices.ContainsFunc(g.startsOf, e.on) {
				e.group(g, e.above(g, frame))
			}
		}
		for _, control := range slices.Backward(in.Controls) {
			if e.on(control.signal) && control.visited != e.stamp {
				e.leaves = append(e.leaves, e.control(control, e.controls(in, control.Control.around, frame)))
			}
		}
	}
	if len(e.leaves) == first {
		e.leaves = append(e.leaves, frame)
	} else if slices.ContainsFunc(e.leaves[first:], func(leaf int32) bool { return e.Frames[leaf].Works }) {
		e.useful = append(e.useful, in)
	}
}

// above adds the frames between an instance and one of its groups: the control groups that
// run or, where nothing says which those are, the statements around the group.
func (e *expander) above(g *Actor, frame int32) int32 {
	if e.Side.Controls != nil {
		return e.controls(g.Instance, g.Group.controls, frame)
	}
	return e.statements(g.Group.within, frame)
}

func (e *expander) statements(id ID, frame int32) int32 {
	n := e.Things[id].Node
	if n == nil {
		return frame
	}
	if frame = e.statements(e.Things[id].Parent, frame); !n.Kind.IsContainer() || n.Line == 0 {
		return frame
	}
	return e.frame(frameKey{parent: frame, thing: id}, func() Frame {
		return Frame{Label: "L" + strconv.Itoa(n.Line) + ":" + n.Kind.String() + " (ctrl)", Thing: id}
	})
}

func (e *expander) controls(in *Instance, indexes []int, frame int32) int32 {
	for _, i := range indexes {
		if control := in.Controls[i]; e.on(control.signal) {
			frame = e.control(control, frame)
		}
	}
	return frame
}

func (e *expander) control(a *Actor, parent int32) int32 {
	e.enter(a)
	return e.frame(frameKey{parent: parent, actor: a}, func() Frame { return Frame{Label: a.Control.Label + " (ctrl)", Thing: a.Thing} })
}

func (e *expander) group(g *Actor, parent int32) {
	frame := e.frame(frameKey{parent: parent, actor: g}, func() Frame { return Frame{Label: g.Group.Name, Thing: g.Thing, Works: true} })
	first := len(e.leaves)
	if e.enter(g) {
		for _, c := range g.calls {
			if e.on(c.signal) {
				e.call(g, c, frame)
			}
		}
	}
	if len(e.leaves) == first {
		e.leaves = append(e.leaves, frame)
	}
}

func (e *expander) call(g *Actor, c *call, parent int32) {
	component := g.Instance.Component
	switch c.kind {
	case startsGroup:
		e.group(c.group, parent)
	case usesPrimitive:
		e.leaves = append(e.leaves, e.frame(frameKey{parent: parent, call: c}, func() Frame {
			label := c.name + " (primitive)"
			if other := component.merged[c.name]; other != "" {
				label += " -> " + other
			}
			return Frame{Label: label, Thing: g.Thing, Works: true}
		}))
	default:
		in := c.instance
		if in == nil {
			if in = e.standIn(g.Instance, component.types[c.name]); in == nil {
				return
			}
		}
		if in.visited == e.stamp && slices.ContainsFunc(g.calls, func(other *call) bool { return other != c && other.instance == in && e.on(other.signal) }) {
			return // a second probe of the same port
		}
		e.instance(in, e.frame(frameKey{parent: parent, actor: &in.Actor, call: c}, func() Frame {
			label := c.name
			if in.Name != c.name {
				label += " (" + in.Name + ")"
			}
			return Frame{Label: label + " [" + in.Component.Name + "]", Thing: in.Thing}
		}))
	}
}

// standIn finds the instance that does the work of a cell with no scope of its own:
// the nearest that runs although no group is seen to drive it.
func (e *expander) standIn(caller *Instance, component string) *Instance {
	for ; caller != nil; caller = caller.Parent {
		for _, in := range caller.Inner {
			driven := func(c *call) bool { return e.on(c.signal) }
			if e.on(in.signal) && in.visited != e.stamp && !slices.ContainsFunc(in.calls, driven) && (component == "" || component == in.Component.Name) {
				return in
			}
		}
	}
	return nil
}
