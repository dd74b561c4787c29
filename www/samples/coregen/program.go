package coregen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

type class int

const (
	alu class = iota
	multiply
	divide
	load
	store
	branch
)

// A template is an instruction whose registers are letters: a to h.
type template struct {
	class  class
	text   string  // {a} stands for a register
	writes string  // the letter written, if any
	reads  string  // the letters read
	odds   float64 // that a load misses the cache, or that a branch is taken
	skip   int     // instructions that a taken branch jumps over; -1 closes the loop
}

// kernels are loops that each meet a different limit of the core.
var kernels = [][]template{
	{ // a dot product: bound by the multiplier, with the odd miss
		{load, "lw     {d}, 0({a})", "d", "a", 0.02, 0},
		{load, "lw     {e}, 0({b})", "e", "b", 0.02, 0},
		{alu, "addi   {a}, {a}, 4", "a", "a", 0, 0},
		{alu, "addi   {b}, {b}, 4", "b", "b", 0, 0},
		{multiply, "mul    {d}, {d}, {e}", "d", "de", 0, 0},
		{alu, "add    {f}, {f}, {d}", "f", "fd", 0, 0},
		{branch, "bne    {a}, {c}, dot", "", "ac", 1, -1},
	},
	{ // a partition step: its branch is a coin toss
		{load, "lw     {d}, 0({a})", "d", "a", 0.01, 0},
		{alu, "addi   {a}, {a}, 4", "a", "a", 0, 0},
		{branch, "bge    {d}, {e}, keep", "", "de", 0.3, 4},
		{load, "lw     {f}, 0({b})", "f", "b", 0, 0},
		{store, "sw     {d}, 0({b})", "", "db", 0, 0},
		{store, "sw     {f}, -4({a})", "", "fa", 0, 0},
		{alu, "addi   {b}, {b}, 4", "b", "b", 0, 0},
		{alu, "addi   {g}, {g}, 1", "g", "g", 0, 0},
		{branch, "bltu   {a}, {c}, partition", "", "ac", 1, -1},
	},
	{ // a linked list: each load needs the one before
		{load, "lw     {d}, 8({a})", "d", "a", 0, 0},
		{alu, "slli   {e}, {d}, 2", "e", "d", 0, 0},
		{alu, "xor    {f}, {f}, {e}", "f", "fe", 0, 0},
		{alu, "addi   {g}, {g}, 1", "g", "g", 0, 0},
		{load, "ld     {a}, 0({a})", "a", "a", 0.3, 0},
		{branch, "bnez   {a}, walk", "", "a", 1, -1},
	},
	{ // independent work that fills the machine
		{load, "ld     {d}, 0({a})", "d", "a", 0.002, 0},
		{alu, "addi   {a}, {a}, 8", "a", "a", 0, 0},
		{alu, "srli   {e}, {d}, 7", "e", "d", 0, 0},
		{alu, "andi   {f}, {d}, 255", "f", "d", 0, 0},
		{alu, "xor    {e}, {e}, {f}", "e", "ef", 0, 0},
		{store, "sd     {e}, 0({b})", "", "eb", 0, 0},
		{alu, "addi   {b}, {b}, 8", "b", "b", 0, 0},
		{branch, "bne    {a}, {c}, scramble", "", "ac", 1, -1},
	},
	{ // a hash table: bound by the divider
		{load, "lbu    {d}, 0({a})", "d", "a", 0, 0},
		{alu, "addi   {a}, {a}, 1", "a", "a", 0, 0},
		{alu, "slli   {e}, {f}, 5", "e", "f", 0, 0},
		{alu, "add    {f}, {e}, {d}", "f", "ed", 0, 0},
		{divide, "remu   {g}, {f}, {h}", "g", "fh", 0, 0},
		{alu, "sh3add {g}, {g}, {b}", "g", "gb", 0, 0},
		{load, "ld     {e}, 0({g})", "e", "g", 0.08, 0},
		{branch, "beqz   {e}, next", "", "e", 0.9, 1},
		{store, "sd     {d}, 8({g})", "", "dg", 0, 0},
		{branch, "bne    {a}, {c}, hash", "", "ac", 1, -1},
	},
}

var registers = strings.Fields("a0 a1 a2 a3 a4 a5 a6 a7 t0 t1 t2 t3 t4 s1 s2 s3")

// An instruction is a template at an address, with its registers chosen.
type instruction struct {
	*template
	label   string
	target  int // the register written, or -1
	sources []int
}

// newLoop returns a kernel as it is compiled into the nth function of the program.
func newLoop(n int, random *rand.Rand) []instruction {
	kernel, chosen := kernels[n%len(kernels)], random.Perm(len(registers))
	var names []string
	for letter := 'a'; letter <= 'h'; letter++ {
		names = append(names, "{"+string(letter)+"}", registers[chosen[letter-'a']])
	}
	replacer, loop := strings.NewReplacer(names...), make([]instruction, len(kernel))
	for i := range kernel {
		t := &kernel[i]
		loop[i] = instruction{template: t, target: -1, label: fmt.Sprintf("%08x: %s", 0x80001000+n*0x80+i*4, replacer.Replace(t.text))}
		for _, letter := range t.writes {
			loop[i].target = chosen[letter-'a']
		}
		for _, letter := range t.reads {
			loop[i].sources = append(loop[i].sources, chosen[letter-'a'])
		}
	}
	return loop
}

// A position is a point in the run of the program.
type position struct {
	loop, index int
	left        int // iterations after this one
}

// A program runs one loop after another.
type program struct {
	random *rand.Rand
	loops  [][]instruction
}

// enter starts a loop: each new one in turn at first, then any, new ones less and less often.
func (p *program) enter() position {
	n := len(p.loops)
	if n < len(kernels) || p.random.IntN(n) < 2 {
		p.loops = append(p.loops, newLoop(n, p.random))
		return position{loop: n, left: 12 + p.random.IntN(40)}
	}
	return position{loop: p.random.IntN(n), left: 8 + p.random.IntN(150)}
}

// step returns where the program goes next, and where the branch predictor says it does.
func (p *program) step(at position) (next, predicted position) {
	in := &p.loops[at.loop][at.index]
	fall := position{at.loop, at.index + 1, at.left}
	switch {
	case in.class != branch:
		return fall, fall
	case in.skip < 0:
		again := position{at.loop, 0, max(at.left-1, 0)}
		if at.left == 0 {
			return p.enter(), again
		}
		return again, again
	}
	jump := position{at.loop, at.index + 1 + in.skip, at.left}
	next, predicted = fall, fall
	if p.random.Float64() < in.odds {
		next = jump
	}
	if in.odds > 0.5 {
		predicted = jump
	}
	return next, predicted
}
