package profile

import (
	"math/bits"
	"slices"
	"strconv"
)

// A Frame is one level of a stack. Its label is the one that Calyx's profiler gives.
type Frame struct {
	Label  string
	Parent int32 // -1 for the top instance
	Thing  ID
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

// A memo is the frame that something was last given, and under which parent. That seldom changes.
type memo struct {
	parent, frame int32
	valid         bool
}

func (m *memo) holds(parent int32) bool { return m.valid && m.parent == parent }

// An expander works out the state for one set of high signals.
type expander struct {
	*Profile
	*levels
	leaves  []int32
	useful  []*Instance
	entered []uint64 // a bit for each actor
	working int      // the leaves so far that are groups or primitives
}

func (e *expander) expand(l *levels) *state {
	if e.levels, e.leaves, e.useful = l, e.leaves[:0], e.useful[:0]; e.entered == nil {
		e.entered = make([]uint64, len(e.Actors)/64+1)
	}
	top := e.Instances[0]
	e.instance(top, e.frame(&top.memo, frameKey{parent: -1}, func() Frame { return Frame{Label: top.Name, Thing: top.Thing} }))
	count := 0
	for _, word := range e.entered {
		count += bits.OnesCount64(word)
	}
	s := &state{hash: l.hash, leaves: slices.Clone(e.leaves), useful: slices.Clone(e.useful), active: make([]int32, 0, count)}
	for i, word := range e.entered {
		for ; word != 0; word &= word - 1 {
			s.active = append(s.active, int32(i<<6+bits.TrailingZeros64(word)))
		}
	}
	clear(e.entered)
	return s
}

func (e *expander) frame(m *memo, key frameKey, describe func() Frame) int32 {
	if m.holds(key.parent) {
		return m.frame
	}
	index, known := e.frames[key]
	if !known {
		f := describe()
		f.Parent, index = key.parent, int32(len(e.Frames))
		e.frames[key], e.Frames = index, append(e.Frames, f)
	}
	*m = memo{key.parent, index, true}
	return index
}

func (e *expander) met(a *Actor) bool { return e.entered[a.Index>>6]>>(a.Index&63)&1 != 0 }

// enter reports whether an actor is new to this cycle. One that is called twice is expanded once.
func (e *expander) enter(a *Actor) bool {
	met := e.met(a)
	e.entered[a.Index>>6] |= 1 << (a.Index & 63)
	return !met
}

func (e *expander) instance(in *Instance, frame int32) {
	first, working := len(e.leaves), e.working
	if e.enter(&in.Actor) {
		for _, g := range in.Groups {
			if e.on(g.signal) && !slices.ContainsFunc(g.startsOf, e.on) {
				e.group(g, e.above(g, frame))
			}
		}
		for _, control := range slices.Backward(in.Controls) {
			if e.on(control.signal) && !e.met(control) {
				e.leaves = append(e.leaves, e.control(control, e.controls(in, control.Control.around, frame)))
			}
		}
	}
	if len(e.leaves) == first {
		e.leaves = append(e.leaves, frame)
	} else if e.working > working {
		e.useful = append(e.useful, in)
	}
}

// above adds the frames between an instance and one of its groups: the control groups that
// run or, where nothing says which those are, the statements around the group.
func (e *expander) above(g *Actor, frame int32) int32 {
	if e.Side.Controls != nil {
		return e.controls(g.Instance, g.Group.controls, frame)
	}
	if !g.above.holds(frame) {
		g.above = memo{frame, e.statements(g.Group.within, frame), true}
	}
	return g.above.frame
}

func (e *expander) statements(id ID, frame int32) int32 {
	n := e.Things[id].Node
	if n == nil {
		return frame
	}
	if frame = e.statements(e.Things[id].Parent, frame); !n.Kind.IsContainer() || n.Line == 0 {
		return frame
	}
	return e.frame(&memo{}, frameKey{parent: frame, thing: id}, func() Frame {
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
	return e.frame(&a.memo, frameKey{parent: parent, actor: a}, func() Frame { return Frame{Label: a.Control.Label + " (ctrl)", Thing: a.Thing} })
}

func (e *expander) group(g *Actor, parent int32) {
	frame := e.frame(&g.memo, frameKey{parent: parent, actor: g}, func() Frame { return Frame{Label: g.Group.Name, Thing: g.Thing} })
	first := len(e.leaves)
	if e.enter(g) {
		for _, c := range g.calls {
			if e.on(c.signal) {
				e.call(g, c, frame)
			}
		}
	}
	if len(e.leaves) == first {
		e.leaves, e.working = append(e.leaves, frame), e.working+1
	}
}

func (e *expander) call(g *Actor, c *call, parent int32) {
	component := g.Instance.Component
	switch c.kind {
	case startsGroup:
		e.group(c.group, parent)
	case usesPrimitive:
		e.working++
		e.leaves = append(e.leaves, e.frame(&c.memo, frameKey{parent: parent, call: c}, func() Frame {
			label := c.name + " (primitive)"
			if other := component.merged[c.name]; other != "" {
				label += " -> " + other
			}
			return Frame{Label: label, Thing: g.Thing}
		}))
	default:
		in := c.instance
		if in == nil {
			c.memo = memo{} // it may be another instance this time
			if in = e.standIn(g.Instance, component.types[c.name]); in == nil {
				return
			}
		}
		if e.met(&in.Actor) && slices.ContainsFunc(g.calls, func(other *call) bool { return other != c && other.instance == in && e.on(other.signal) }) {
			return // a second probe of the same port
		}
		e.instance(in, e.frame(&c.memo, frameKey{parent: parent, actor: &in.Actor, call: c}, func() Frame {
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
			if e.on(in.signal) && !e.met(&in.Actor) && !slices.ContainsFunc(in.calls, driven) && (component == "" || component == in.Component.Name) {
				return in
			}
		}
	}
	return nil
}
