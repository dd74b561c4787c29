package profile

import "slices"

// A move leads from one state to another.
type move struct {
	hash          uint64 // of the state that it leads to
	to            *state
	stops, starts []int32 // actors, ascending
}

// between makes m the move between two states, reusing its space.
func (m *move) between(from, to *state) *move {
	*m = move{to.hash, to, m.stops[:0], m.starts[:0]}
	before := from.active
	for _, actor := range to.active {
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
	return m
}

const (
	// maxCached bounds the words that the states of one replay hold together.
	maxCached = 4 << 20
	maxExits  = 16
)

// A walker follows the states of a replay.
type walker struct {
	expander
	count  func(*state)
	states map[uint64]*state
	size   int
	at     *state
	rare   move
}

// walk replays [from, to). visit, if not nil, is given each move with the cycles that follow it, and at
// last one that stops everything. count, if not nil, is given each state once or more, with the
// cycles that it has had since.
func (p *Profile) walk(from, to int32, visit func(m *move, start, end int32), count func(*state)) {
	w := walker{expander: expander{Profile: p}, count: count, states: map[uint64]*state{}, at: &state{}}
	p.Recording.replay(from, to, func(l *levels, start, end int32) {
		m := w.move(l)
		w.at = m.to
		if w.at.cycles += int64(end - start); visit != nil {
			visit(m, start, end)
		}
	})
	if w.flush(); visit != nil {
		end := min(to, p.Cycles())
		visit(w.rare.between(w.at, &state{}), end, end)
	}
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
		w.states[l.hash], w.size = s, w.size+len(s.leaves)+len(s.active)+2*len(s.useful)+40
	}
	m := w.rare.between(w.at, s)
	if known && len(w.at.exits) < maxExits {
		w.at.exits = append(w.at.exits, move{m.hash, s, slices.Clone(m.stops), slices.Clone(m.starts)})
		w.size += len(m.stops) + len(m.starts) + 20
	}
	return m
}

func (w *walker) flush() {
	for _, s := range w.states {
		if s.exits = nil; w.count != nil {
			w.count(s)
		}
	}
	clear(w.states)
	w.size = 0
}
