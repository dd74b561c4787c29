package profile

import "stagelight/model/calyx"

// A Par sums up the runs of one par statement, in all instances.
type Par struct {
	Thing ID
	Runs  int64
	Arms  []Arm
	// Blurred says that its arms enable groups whose probes they share with other statements.
	Blurred bool
}

// Slowest returns the index of the arm that the par waited for longest.
func (p *Par) Slowest() (slowest int) {
	for i, arm := range p.Arms {
		if arm.Lead > p.Arms[slowest].Lead {
			slowest = i
		}
	}
	return slowest
}

// An Arm is a child of a par.
type Arm struct {
	Runs   int64 // those in which anything in it ran
	Finish int64 // the sum, over those, of the cycles from the par's start to the arm's end
	Last   int64 // the runs in which it ends after all others
	Tied   int64 // those in which it ends last, with another
	// Lead is the sum of the cycles in which the par waited for this arm alone.
	Lead int64
}

// A parRun is a par as it is running in one instance.
//
// A run starts with the par's control group, if that is known. Otherwise a new one is told
// by the control around the par having moved on, or by a statement that is in no loop within
// the par starting again.
type parRun struct {
	total      *Par
	controlled bool
	begun, cut bool
	start      int32
	epoch      int64
	busy       int
	ends       []int32 // by arm; 0 for one that has not run
}

func (r *parRun) finish() {
	last, second, ties := int32(0), r.start, 0
	for _, end := range r.ends {
		if end > last {
			last, second, ties = end, max(last, second), 0
		} else if end == last {
			ties++
		} else {
			second = max(second, end)
		}
	}
	if r.begun = false; last > 0 {
		r.total.Runs++
	}
	for i, end := range r.ends {
		if end == 0 {
			continue
		}
		arm := &r.total.Arms[i]
		arm.Runs, arm.Finish = arm.Runs+1, arm.Finish+int64(end-r.start)
		if end == last && ties > 0 {
			arm.Tied++
		} else if end == last {
			arm.Last, arm.Lead = arm.Last+1, arm.Lead+int64(last-second)
		}
	}
	clear(r.ends)
}

// A progress is how far the control of one statement of an instance has come.
type progress struct {
	arm     int   // the child that started last
	moves   int64 // how often that has changed; of a component, how often it was started
	started int32 // the last cycle in which it did so itself, plus 1
	run     *parRun
}

type armWatcher struct {
	*Profile
	pars     map[ID]*Par
	progress [][]progress // by actor of an instance that has pars, then by thing from the component's on
	path     []ID
}

// Pars returns the par statements of the components that the run has, in source order.
// A run of a par that the end of the dump may have cut is left out.
func (p *Profile) Pars() []*Par {
	w := armWatcher{Profile: p, pars: map[ID]*Par{}, progress: make([][]progress, len(p.Actors))}
	var pars []*Par
	for id, t := range p.Things {
		if t.Node != nil && t.Node.Kind == calyx.Par && t.Node.Descriptor != "" && len(t.Component.Instances) > 0 {
			w.pars[ID(id)] = &Par{Thing: ID(id), Arms: make([]Arm, len(t.Node.Children))}
			pars = append(pars, w.pars[ID(id)])
		}
	}
	if pars == nil {
		return nil
	}
	for _, in := range p.Instances {
		w.prepare(in)
	}
	p.walk(0, MaxCycles, func(m *move, cycle, _ int32) {
		for _, actor := range m.stops {
			if w.progress[actor] != nil {
				w.stop(actor, cycle)
			}
		}
		for _, actor := range m.starts {
			if w.progress[actor] != nil {
				w.start(actor, cycle)
			}
		}
	}, nil)
	for _, in := range p.Instances {
		for _, s := range w.progress[in.Index] {
			if r := s.run; r != nil && !r.cut {
				r.finish()
			}
		}
	}
	return pars
}

func (w *armWatcher) prepare(in *Instance) {
	c := in.Component
	states, hasPars := make([]progress, c.Size()), false
	for i := range states {
		if total := w.pars[c.ID+ID(i)]; total != nil {
			states[i].run = &parRun{total: total, ends: make([]int32, len(total.Arms))}
			hasPars = true
		}
	}
	if !hasPars {
		return
	}
	for _, control := range c.controls {
		if r := states[control.Thing-c.ID].run; r != nil {
			r.controlled = true
		}
	}
	for _, a := range in.Groups {
		for _, n := range a.Group.Nodes {
			for id := c.ids[n]; id != a.Group.within; {
				if id = w.Things[id].Parent; w.pars[id] != nil {
					w.pars[id].Blurred = true
				}
			}
		}
	}
	for _, a := range in.Actors() {
		w.progress[a.Index] = states
	}
}

// statement returns what an actor stands for in the control, or 0.
func (a *Actor) statement() ID {
	if a.Group != nil {
		return a.Group.within
	}
	return a.Thing
}

func (w *armWatcher) start(actor, cycle int32) {
	a := w.Actors[actor]
	id, states, base := a.statement(), w.progress[actor], a.Instance.Thing
	if id == base {
		states[0].moves++
	}
	if id <= base {
		return
	}
	own := &states[id-base]
	if own.run != nil && a.Control != nil {
		own.run.finish()
		own.run.start = cycle
	}
	// The depth of the innermost loop around the statement; one that shares its probes counts as a loop itself.
	innermost := -1
	w.path = w.path[:0]
	for at := id; at != base; at = w.Things[at].Parent {
		if n := w.Things[at].Node; innermost < 0 && (at != id && n.Kind.IsLoop() || at == id && a.Group != nil && n.Kind.IsContainer()) {
			innermost = len(w.path)
		}
		w.path = append(w.path, at)
	}
	epoch, looped := states[0].moves, false
	for i := len(w.path) - 1; i > 0; i-- {
		s, arm := &states[w.path[i]-base], w.Things[w.path[i-1]].Arm
		r := s.run
		if r == nil {
			// Outside loops the control cannot come back, though the optimiser may overlap its steps.
			if looped = looped || w.Things[w.path[i]].Node.Kind.IsLoop(); looped && s.arm != arm {
				s.arm, s.moves = arm, s.moves+1
			}
			epoch += s.moves
			continue
		}
		again := a.Group != nil && own.started > r.start && (innermost < 0 || innermost > i)
		if !r.controlled && (!r.begun || r.busy == 0 && (again || epoch != r.epoch)) {
			r.finish()
			r.begun, r.start, r.epoch = true, cycle, epoch
		}
		r.busy++
	}
	if a.Group != nil {
		own.started = cycle + 1
	}
}

func (w *armWatcher) stop(actor, cycle int32) {
	a := w.Actors[actor]
	id, states, base := a.statement(), w.progress[actor], a.Instance.Thing
	cut := cycle == w.Cycles() && !w.Recording.Finished
	for ; id > base; id = w.Things[id].Parent {
		if r := states[id-base].run; r != nil && cut {
			r.cut = true
		}
		if r := states[w.Things[id].Parent-base].run; r != nil {
			if r.busy--; w.Things[id].Arm >= 0 {
				r.ends[w.Things[id].Arm] = cycle
			}
		}
	}
}
