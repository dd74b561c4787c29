package profile

import "slices"

// A move leads from one state to another.
type move struct {
	hash          uint64 // of the state that it leads to
	to            *state
	stops, starts []int32 // actors, ascending within each instance
}

// change adds the difference between two ascending lists of actors.
func (m *move) change(before, after []int32) {
	for _, actor := range after {
		for len(before) > 0 && before[0] < actor {
			m.stops, before = append(m.stops, before[0]), before[1:]
		}
		if len(before) > 0 && before[0] == actor {
			before = before[1:]
		} else {
			m.starts = append(m.starts, actor)
		}
	}
	m.stops = append(m.stops, before...)
}

const (
	// maxCached bounds the words that the states of one replay hold together.
	maxCached = 4 << 20
	maxExits  = 16
)

// A walker follows the states of a replay.
type walker struct {
	expander
	tally  *Tally
	states map[uint64]*state
	listed []*state // in the order met, so that fractions always add up alike
	at     *state
	rare   move
	before []*part // by instance, while a move is made
}

// walk replays [from, to). visit, if not nil, is given each move with the cycles that follow it, and at
// last one that stops everything. tally, if not nil, counts the cycles.
func (p *Profile) walk(from, to int32, visit func(m *move, start, end int32), tally *Tally) {
	w := walker{
		expander: expander{Profile: p, known: map[uint64]*part{}, entered: make([]int, len(p.Actors))},
		tally:    tally, states: map[uint64]*state{}, at: &state{}, before: make([]*part, len(p.Actors)),
	}
	p.Recording.replay(from, to, func(l *levels, start, end int32) {
		m := w.move(l)
		w.at = m.to
		if w.at.cycles += int64(end - start); visit != nil {
			visit(m, start, end)
		}
	})
	if w.flush(); visit != nil {
		end := min(to, p.Cycles())
		visit(w.moveTo(&state{}), end, end)
	}
}

// moveTo returns a move that is valid until the next call.
func (w *walker) moveTo(to *state) *move {
	m := &w.rare
	*m = move{to.hash, to, m.stops[:0], m.starts[:0]}
	for _, r := range w.at.roles {
		w.before[r.instance] = r.part
	}
	for _, r := range to.roles {
		if before := w.before[r.instance]; before == nil {
			m.change(nil, r.active)
		} else if w.before[r.instance] = nil; before != r.part {
			m.change(before.active, r.active)
		}
	}
	for _, r := range w.at.roles {
		if w.before[r.instance] != nil {
			m.change(r.active, nil)
			w.before[r.instance] = nil
		}
	}
	return m
}

func (w *walker) move(l *levels) *move {
	for i := range w.at.exits {
		if m := &w.at.exits[i]; m.hash == l.hash {
			return m
		}
	}
	if w.size > maxCached {
		w.flush()
	}
	s, known := w.states[l.hash]
	if !known {
		s = w.expand(l)
		w.states[l.hash], w.listed = s, append(w.listed, s)
	}
	m := w.moveTo(s)
	if known && len(w.at.exits) < maxExits {
		w.at.exits = append(w.at.exits, move{m.hash, s, slices.Clone(m.stops), slices.Clone(m.starts)})
		w.size += len(m.stops) + len(m.starts) + 20
	}
	return m
}

func (w *walker) flush() {
	if w.tally != nil {
		w.tally.count(w.listed, w.parts)
	}
	clear(w.states)
	clear(w.known)
	w.listed, w.parts, w.at.exits, w.size = nil, nil, nil, 0
}
