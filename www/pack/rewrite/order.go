package rewrite

import (
	"math"
	"slices"
)

// The compiler lays segments out for a processor: a loop's test after its body, and unlikely
// paths at the end. Each jump back from there would become a loop with a table, through which a
// browser must keep every value alive. In a weak topological order (Bourdoncle, 1993) the
// only jumps back are those of real loops, and a loop's segments follow the one that enters it.

// dropped is the place of a segment that cannot be reached.
const dropped = -1

// reorder puts the segments in that order, and finds the loops.
func (f *function) reorder() {
	f.spellOutFalls()
	s := &sorter{function: f, numbers: make([]int, len(f.segments))}
	var order []int
	for root := range f.segments { // after a panic, the runtime enters some that nothing else leads to
		if s.numbers[root] == 0 && f.segments[root].resumable {
			s.visit(root)
			slices.Reverse(s.reversed)
			order, s.reversed = append(order, s.reversed...), nil
		}
	}
	place, sorted := slices.Repeat([]int{dropped}, len(f.segments)), make([]segment, len(order))
	for to, from := range order {
		place[from], sorted[to] = to, f.segments[from]
	}
	for pc, from := range f.table {
		f.table[pc] = place[from]
	}
	f.segments = sorted
	for index := range sorted {
		f.link(index, place)
	}
	f.nestLoops()
}

func (f *function) spellOutFalls() {
	for i := range f.segments {
		s := &f.segments[i]
		switch n := len(s.code); {
		case n > 0 && slices.Contains([]byte{opJump, opReturn, opUnreachable}, s.code[n-1].op):
		case i+1 < len(f.segments):
			s.code = append(s.code, instruction{op: opJump, arg: i + 1})
		default:
			s.code = append(s.code, plain(opUnreachable))
		}
	}
}

// link renumbers the jumps of a segment and tells their targets. It drops a last jump to the next segment.
func (f *function) link(index int, place []int) {
	s := &f.segments[index]
	if last := s.code[len(s.code)-1]; last.op == opJump && place[last.arg] == index+1 {
		s.code = s.code[:len(s.code)-1]
	}
	for i := range s.code {
		if in := &s.code[i]; in.op == opJump {
			in.arg = place[in.arg]
			target := &f.segments[in.arg]
			if target.sources = append(target.sources, index); in.arg <= index {
				target.loopEnd = index
			}
		}
	}
}

// nestLoops extends loops that overlap until one holds the other.
func (f *function) nestLoops() {
	for head := len(f.segments) - 1; head >= 0; head-- {
		s := &f.segments[head]
		for inner := head + 1; inner <= s.loopEnd; inner++ {
			s.loopEnd = max(s.loopEnd, f.segments[inner].loopEnd)
		}
	}
}

type sorter struct {
	*function
	numbers  []int // in the order of the search: 0 before it, and placed after it
	count    int
	open     []int
	reversed []int
}

const placed = math.MaxInt

// visit places a segment and all that it leads to, unless they are part of a loop
// that starts earlier in the search. It returns the number of the earliest such start.
func (s *sorter) visit(index int) int {
	s.count++
	s.numbers[index], s.open = s.count, append(s.open, index)
	opened, earliest := len(s.open), s.follow(index)
	if earliest < s.numbers[index] {
		return earliest
	}
	for _, member := range s.open[opened:] { // the rest of its loop is sorted anew, without it
		s.numbers[member] = 0
	}
	s.numbers[index], s.open = placed, s.open[:opened-1]
	s.follow(index)
	s.reversed = append(s.reversed, index)
	return placed
}

func (s *sorter) follow(index int) int {
	earliest := placed
	for _, in := range s.segments[index].code {
		if in.op == opJump && s.numbers[in.arg] == 0 {
			earliest = min(earliest, s.visit(in.arg))
		} else if in.op == opJump {
			earliest = min(earliest, s.numbers[in.arg])
		}
	}
	return earliest
}
