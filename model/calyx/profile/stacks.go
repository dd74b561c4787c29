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
	roles  []role // of the instances that run, the top one last
	leaves int
	cycles int64  // since it was last counted
	exits  []move // the first few that have led from it
}

// useful reports whether some stack ends in a group or a primitive.
func (s *state) useful() bool { return len(s.roles) > 0 && s.roles[len(s.roles)-1].useful }

// A role is a part as one state has it.
type role struct {
	*part
	useful bool // a stack ends in a group or a primitive, in or below the instance
}

// A part is what goes on in one instance, but not in those that it drives. States share their parts.
type part struct {
	instance int32   // as an actor
	leaves   []int32 // frames
	active   []int32 // actors, ascending
	drives   []drive
	works    bool // one of its leaves is a group or a primitive
	borrows  bool // it has looked for a stand-in, so its own signals do not decide it

	// What its states have added up to; see [Tally].
	cycles           int64
	scaled, overhead float64
}

// A drive is an instance that a group drives, and its frame.
type drive struct {
	*Instance
	frame int32
}

// A mask picks bits from one word of [levels.high].
type mask struct {
	word int
	bits uint64
}

func masksOf(s *Scope) (masks []mask) {
	words := map[int]uint64{}
	add := func(signal Signal) { words[int(signal+1)>>6] |= 1 << ((signal + 1) & 63) }
	for _, probe := range s.Probes {
		add(probe.Signal)
	}
	for _, signal := range s.Controls {
		add(signal)
	}
	for word, bits := range words {
		masks = append(masks, mask{word, bits})
	}
	return masks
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
	known map[uint64]*part // by a hash of the frame and the instance's signals
	parts []*part          // also those that borrow
	size  int              // about the words that the parts and the states hold

	entered []int // by actor: the last expansion to meet it
	stamp   int
	roles   []role
	count   int // the leaves so far
	working int // grows with each that is a group or a primitive

	part   *part   // the one being made
	leaves []int32 // of that one, after those of the parts around it
}

func (e *expander) expand(l *levels) *state {
	e.levels, e.stamp, e.roles, e.count = l, e.stamp+1, e.roles[:0], 0
	top := e.Instances[0]
	e.instance(top, e.frame(&top.memo, frameKey{parent: -1}, func() Frame { return Frame{Label: top.Name, Thing: top.Thing} }))
	e.size += 4*len(e.roles) + 30
	return &state{hash: l.hash, roles: slices.Clone(e.roles), leaves: e.count}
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

func (e *expander) met(a *Actor) bool { return e.entered[a.Index] == e.stamp }

// enter reports whether an actor is new to this cycle. One that is called twice is expanded once.
func (e *expander) enter(a *Actor) bool {
	met := e.met(a)
	e.entered[a.Index] = e.stamp
	return !met
}

func (e *expander) leaf(frame int32, works bool) {
	if e.leaves, e.count = append(e.leaves, frame), e.count+1; works {
		e.part.works, e.working = true, e.working+1
	}
}

// instance adds the role of an instance that is new to this cycle, after those of all that it drives.
func (e *expander) instance(in *Instance, frame int32) {
	e.enter(&in.Actor)
	hash, working := scramble(uint64(frame)+1), e.working
	for _, m := range in.masks {
		hash = scramble(hash ^ e.high[m.word]&m.bits)
	}
	p := e.known[hash]
	if p != nil {
		if e.count += len(p.leaves); p.works {
			e.working++
		}
		for _, d := range p.drives {
			e.instance(d.Instance, d.frame)
		}
	} else if p = e.newPart(in, frame); !p.borrows {
		e.known[hash] = p
	}
	e.roles = append(e.roles, role{p, e.working > working})
}

func (e *expander) newPart(in *Instance, frame int32) *part {
	p, outer, first, count := &part{instance: in.Index}, e.part, len(e.leaves), e.count
	e.part = p
	for _, g := range in.Groups {
		if e.on(g.signal) && !slices.ContainsFunc(g.startsOf, e.on) {
			e.group(g, e.above(g, frame))
		}
	}
	for _, control := range slices.Backward(in.Controls) {
		if e.on(control.signal) && !e.met(control) {
			e.leaf(e.control(control, e.controls(in, control.Control.around, frame)), false)
		}
	}
	if e.count == count {
		e.leaf(frame, false)
	}
	leaves := len(e.leaves) - first
	for i, stamp := range e.entered[in.Index:][:1+len(in.Controls)+len(in.Groups)] {
		if stamp == e.stamp {
			e.leaves = append(e.leaves, in.Index+int32(i))
		}
	}
	both := slices.Clone(e.leaves[first:])
	p.leaves, p.active = both[:leaves], both[leaves:]
	e.part, e.leaves = outer, e.leaves[:first]
	e.parts, e.size = append(e.parts, p), e.size+len(both)+4*len(p.drives)+40
	return p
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
	count := e.count
	if e.enter(g) {
		for _, c := range g.calls {
			if e.on(c.signal) {
				e.call(g, c, frame)
			}
		}
	}
	if e.count == count {
		e.leaf(frame, true)
	}
}

func (e *expander) call(g *Actor, c *call, parent int32) {
	component := g.Instance.Component
	switch c.kind {
	case startsGroup:
		e.group(c.group, parent)
	case usesPrimitive:
		e.leaf(e.frame(&c.memo, frameKey{parent: parent, call: c}, func() Frame {
			label := c.name + " (primitive)"
			if other := component.merged[c.name]; other != "" {
				label += " -> " + other
			}
			return Frame{Label: label, Thing: g.Thing}
		}), true)
	default:
		in := c.instance
		if in == nil {
			c.memo, e.part.borrows = memo{}, true // it may be another instance this time
			if in = e.standIn(g.Instance, component.types[c.name]); in == nil {
				return
			}
		}
		if e.met(&in.Actor) && slices.ContainsFunc(g.calls, func(other *call) bool { return other != c && other.instance == in && e.on(other.signal) }) {
			return // a second probe of the same port
		}
		frame := e.frame(&c.memo, frameKey{parent: parent, actor: &in.Actor, call: c}, func() Frame {
			label := c.name
			if in.Name != c.name {
				label += " (" + in.Name + ")"
			}
			return Frame{Label: label + " [" + in.Component.Name + "]", Thing: in.Thing}
		})
		if e.met(&in.Actor) {
			e.leaf(frame, false)
			return
		}
		e.part.drives = append(e.part.drives, drive{in, frame})
		e.instance(in, frame)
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
