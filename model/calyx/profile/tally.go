package profile

// A Tally counts the cycles of a range.
type Tally struct {
	Cycles int64
	// Useful cycles are those in which some stack ends in a group or a primitive.
	Useful int64
	// By the last frame of a stack. Flat counts each stack of a cycle once. Scaled shares the
	// cycle among them. Overhead is Scaled for the cycles that are not useful.
	Flat             []int64
	Scaled, Overhead []float64
	// Things has the cycles in which a thing or anything in it runs, summed over instances.
	Things []int64
	// Actors has the cycles of each actor, and UsefulIn those of an instance's that are useful within it.
	Actors, UsefulIn []int64

	profile *Profile
	marks   []int // by thing: the last part to count it
	stamp   int
}

func (p *Profile) newTally() *Tally {
	return &Tally{
		profile: p, Things: make([]int64, len(p.Things)), marks: make([]int, len(p.Things)),
		Actors: make([]int64, len(p.Actors)), UsefulIn: make([]int64, len(p.Actors)),
	}
}

// count adds some states, given all their parts.
func (t *Tally) count(states []*state, parts []*part) {
	if more := len(t.profile.Frames) - len(t.Flat); more > 0 {
		t.Flat, t.Scaled, t.Overhead = append(t.Flat, make([]int64, more)...), append(t.Scaled, make([]float64, more)...), append(t.Overhead, make([]float64, more)...)
	}
	for _, s := range states {
		share := float64(s.cycles) / float64(s.leaves)
		overhead := share
		if t.Cycles += s.cycles; s.useful() {
			t.Useful, overhead = t.Useful+s.cycles, 0
		}
		for _, r := range s.roles {
			if r.cycles, r.scaled, r.overhead = r.cycles+s.cycles, r.scaled+share, r.overhead+overhead; r.useful {
				t.UsefulIn[r.instance] += s.cycles
			}
		}
	}
	for _, p := range parts {
		t.countPart(p)
	}
}

func (t *Tally) countPart(p *part) {
	for _, leaf := range p.leaves {
		t.Flat[leaf] += p.cycles
		t.Scaled[leaf] += p.scaled
		t.Overhead[leaf] += p.overhead
	}
	t.stamp++
	for _, index := range p.active {
		a := t.profile.Actors[index]
		if t.Actors[index] += p.cycles; a.Group == nil {
			t.countThing(a.Thing, p.cycles)
			continue
		}
		t.countThing(a.Group.Declared, p.cycles)
		t.countThing(a.Group.within, p.cycles)
		if len(a.Group.Nodes) > 1 {
			for _, n := range a.Group.Nodes {
				t.Things[a.Instance.Component.ids[n]] += p.cycles
			}
		}
	}
}

func (t *Tally) countThing(id ID, cycles int64) {
	for ; id != 0 && t.marks[id] != t.stamp; id = t.profile.Things[id].Parent {
		t.marks[id] = t.stamp
		t.Things[id] += cycles
	}
}

// Tally counts the cycles of [from, to).
func (p *Profile) Tally(from, to int32) *Tally {
	whole := from <= 0 && to >= p.Cycles()
	if whole && p.whole != nil {
		return p.whole
	}
	t := p.newTally()
	if p.Recording != nil {
		p.walk(from, to, nil, t)
	}
	if whole {
		p.whole = t
	}
	return t
}

// Whole counts all cycles.
func (p *Profile) Whole() *Tally { return p.Tally(0, MaxCycles) }
