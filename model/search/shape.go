package search

import "slices"

// Ignores reports whether a first line of the given shape can be left empty
// without changing what matches, so that a caller can spare the work of making
// it. In the shape, # stands for any integer. It may say no when it cannot tell.
func (m *Matcher) Ignores(shape string) bool {
	return m.automaton.passesOver(shape+"\n") && m.automaton.passesOver("\n")
}

// passesOver reports whether no match, whole or begun, comes of any text of a shape.
func (a *automaton) passesOver(shape string) bool {
	const mostStates = 64
	states := []state{initial}
	for _, r := range shape {
		var next []state
		characters := string(r)
		if r == '#' {
			characters = "-0123456789"
		}
		for i := 0; i < len(states); i++ {
			for _, c := range characters {
				if len(states) > mostStates || a.size > maxSize { // a step would now void the states
					return false
				}
				to := a.step(states[i], c)
				if to == matched {
					return false
				}
				if !slices.Contains(next, to) {
					if next = append(next, to); r == '#' {
						states = append(states, to)
					}
				}
			}
		}
		states = next
	}
	return !slices.ContainsFunc(states, func(s state) bool { return len(a.positions[s/rowSize].threads) > 0 })
}
