package search

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A state is the offset of a row of [automaton.table], or one of the constants.
type state int32

const (
	matched state = -1
	unknown state = 0
	initial state = rowSize

	rowSize = 256
	// maxSize is the number of bytes at which an automaton starts afresh. A pattern
	// that keeps needing new states is then slow, but still linear in the text.
	maxSize = 16 << 20

	endOfText rune = -1
)

// A position is what a state stands for.
type position struct {
	threads []uint32 // the instructions that partial matches have reached
	before  rune     // like the last character read, as far as ^ and \b can tell
}

type transition struct {
	from state
	on   rune
}

// An automaton is deterministic, and is built as the text calls for its states.
type automaton struct {
	program   *syntax.Prog
	table     []state              // by state and byte; unknown beyond ASCII
	others    map[transition]state // beyond ASCII, and at the end of the text
	positions []position           // by state / rowSize
	states    map[string]state     // by encoded position
	size      int

	visited []bool
	stack   []uint32
	key     []byte
}

func newAutomaton(program *syntax.Prog) *automaton {
	a := &automaton{program: program, visited: make([]bool, len(program.Inst))}
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.table, a.positions, a.size = append(a.table[:0], make([]state, rowSize)...), make([]position, 1), 0
	a.others, a.states = map[transition]state{}, map[string]state{}
	a.intern(position{before: endOfText})
}

func (a *automaton) match(text []byte) bool {
	for at := initial; ; {
		var read int
		if at, read = follow(a.table, at, text); read == len(text) {
			return a.step(at, endOfText) == matched
		}
		r, size := utf8.DecodeRune(text[read:])
		if at, text = a.step(at, r), text[read+size:]; at == matched {
			return true
		}
	}
}

// follow reads text for as long as the table leads to another state.
func follow(table []state, at state, text []byte) (state, int) {
	for i, c := range text {
		next := table[int(at)+int(c)]
		if next <= unknown {
			return at, i
		}
		at = next
	}
	return at, len(text)
}

// step makes one transition, and works it out if it is new.
func (a *automaton) step(from state, r rune) state {
	ascii := uint32(r) < utf8.RuneSelf
	var to state
	if ascii {
		to = a.table[int(from)+int(r)]
	} else {
		to = a.others[transition{from, r}]
	}
	if to != unknown {
		return to
	}
	here := a.positions[from/rowSize]
	if a.size > maxSize {
		a.reset()
		from = a.intern(here)
	}
	if to = a.advance(here, r); ascii {
		a.table[int(from)+int(r)] = to
	} else {
		a.others[transition{from, r}] = to
		a.size += 32
	}
	return to
}

// advance runs every partial match, and a new one, over a character.
func (a *automaton) advance(here position, r rune) state {
	next, holds := position{before: likeness(r)}, syntax.EmptyOpContext(here.before, r)
	clear(a.visited)
	a.stack = append(append(a.stack[:0], here.threads...), uint32(a.program.Start))
	for len(a.stack) > 0 {
		pc := a.stack[len(a.stack)-1]
		if a.stack = a.stack[:len(a.stack)-1]; a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch in := &a.program.Inst[pc]; in.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			a.stack = append(a.stack, in.Out, in.Arg)
		case syntax.InstCapture, syntax.InstNop:
			a.stack = append(a.stack, in.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(in.Arg)&^holds == 0 {
				a.stack = append(a.stack, in.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if in.MatchRune(r) {
				next.threads = append(next.threads, in.Out)
			}
		case syntax.InstFail:
		}
	}
	slices.Sort(next.threads)
	next.threads = slices.Compact(next.threads)
	return a.intern(next)
}

// likeness returns one character for all those that assertions treat alike.
func likeness(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

func (a *automaton) intern(p position) state {
	a.key = append(a.key[:0], byte(p.before))
	for _, pc := range p.threads {
		a.key = binary.AppendUvarint(a.key, uint64(pc))
	}
	s, ok := a.states[string(a.key)]
	if !ok {
		s = state(len(a.table))
		a.table, a.positions = append(a.table, make([]state, rowSize)...), append(a.positions, p)
		a.states[string(a.key)] = s
		a.size += 4*(rowSize+len(p.threads)) + len(a.key)
	}
	return s
}
