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
	marks   []int // by thing: the last instance of the last state to count it
	stamp   int
}

func (p *Profile) newTally() *Tally {
	return &Tally{
		profile: p, Things: make([]int64, len(p.Things)), marks: make([]int, len(p.Things)),
		Actors: make([]int64, len(p.Actors)), UsefulIn: make([]int64, len(p.Actors)),
	}
}

func (t *Tally) count(s *state) {
	p := t.profile
	if more := len(p.Frames) - len(t.Flat); more > 0 {
		t.Flat, t.Scaled, t.Overhead = append(t.Flat, make([]int64, more)...), append(t.Scaled, make([]float64, more)...), append(t.Overhead, make([]float64, more)...)
	}
	if t.Cycles += s.cycles; len(s.useful) > 0 {
		t.Useful += s.cycles
	}
	share := float64(s.cycles) / float64(len(s.leaves))
	for _, leaf := range s.leaves {
		t.Flat[leaf] += s.cycles
		if t.Scaled[leaf] += share; len(s.useful) == 0 {
			t.Overhead[leaf] += share
		}
	}
	for _, in := range s.useful {
		t.UsefulIn[in.Index] += s.cycles
	}
	for _, index := range s.active { // an instance comes first, and then all its own
		a := p.Actors[index]
		t.Actors[index] += s.cycles
		switch {
		case a.Group != nil:
			t.countThing(a.Group.Declared, s.cycles)
			t.countThing(a.Group.within, s.cycles)
			if len(a.Group.Nodes) > 1 {
				for _, n := range a.Group.Nodes {
					t.Things[a.Instance.Component.ids[n]] += s.cycles
				}
			}
		case a.Control == nil:
			t.stamp++
			fallthrough
		default:
			t.countThing(a.Thing, s.cycles)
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
		p.walk(from, to, nil, t.count)
	}
	if whole {
		p.whole = t
	}
	return t
}

// Whole counts all cycles.
func (p *Profile) Whole() *Tally { return p.Tally(0, MaxCycles) }
