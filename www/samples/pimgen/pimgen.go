// Package pimgen makes up PIM programs, for the page's samples and for tests and benchmarks.
package pimgen

import (
	"math/rand/v2"

	"stagelight/model/pim"
)

// A coder appends instructions to one core, each after the sldi that set its addresses.
type coder struct {
	*pim.Core
	random *rand.Rand
}

func newProgram(cores int, seed uint64) (*pim.Program, []coder) {
	program := &pim.Program{Cores: make([]pim.Core, cores)}
	coders := make([]coder, cores)
	for i := range coders {
		program.Cores[i] = pim.Core{ID: int32(i), Code: []pim.Instr{{Op: pim.Setbw, B: 8, C: 8}}}
		coders[i] = coder{&program.Cores[i], rand.New(rand.NewPCG(seed, uint64(i)))}
	}
	return program, coders
}

// buffer returns an address to work at. Buffers lie far enough apart not to collide in the ROB.
func (c coder) buffer() int32 { return 1024 * (1 + c.random.Int32N(63)) }

func (c coder) emit(in pim.Instr, addresses ...int32) {
	for register, address := range addresses {
		c.Code = append(c.Code, pim.Instr{Op: pim.Sldi, Rd: uint8(register), A: address})
	}
	if len(addresses) > 1 {
		in.Rs1 = 1
	}
	c.Code = append(c.Code, in)
}

// move emits an op with a destination and one source.
func (c coder) move(op pim.Op, to, from, size int32) { c.emit(pim.Instr{Op: op, D: size}, to, from) }

// combine emits an op on two vectors, into the first.
func (c coder) combine(op pim.Op, into, other, size int32) {
	c.emit(pim.Instr{Op: op, A: 2, D: size}, into, into, other)
}

func (c coder) transfer(op pim.Op, peer coder, at, size int32) {
	c.emit(pim.Instr{Op: op, A: peer.ID, D: size}, at)
}

// multiply applies a matrix that is cut into groups, and returns where the sum lies.
func (c coder) multiply(input, groups, size int32) int32 {
	sum := c.buffer()
	for group := range groups {
		if int(group) == len(c.Groups) {
			c.Groups = append(c.Groups, 1)
		}
		part := sum + 65536*group
		c.emit(pim.Instr{Op: pim.Mvmul, A: 8, C: group}, part, input)
	}
	for group := int32(1); group < groups; group++ {
		c.combine(pim.Vvadd, sum, sum+65536*group, size)
	}
	return sum
}

// A layer is copied onto some cores, which take the rows of the image in turn.
type layer struct {
	cores  int
	groups int32 // 0 for a pooling layer
	output int32 // bytes of a row
}

// The third layer has the most work and only one core, so all others wait for it.
var layers = []layer{{3, 2, 128}, {3, 3, 128}, {1, 4, 96}, {1, 0, 48}, {3, 3, 64}, {1, 1, 16}}

// Bottleneck is the core of a [Network] that sets its latency.
const Bottleneck = 6

// Network returns a network of six layers on 12 cores, through which an image
// of so many rows streams. A row takes about 134 instructions, and no two are alike.
func Network(rows int, seed uint64) *pim.Program {
	total := 0
	for _, l := range layers {
		total += l.cores
	}
	program, coders := newProgram(total, seed)
	for row := range int32(rows) {
		var previous coder
		var at, size int32
		free := coders
		for i, l := range layers {
			c := free[int(row)%l.cores]
			free = free[l.cores:]
			input := c.buffer()
			if i == 0 {
				size = 192 + 16*c.random.Int32N(5)
				c.move(pim.Ld, input, 256*row, size)
			} else {
				previous.transfer(pim.Send, c, at, size)
				c.transfer(pim.Recv, previous, input, size)
			}
			previous, at, size = c, c.compute(l, input, size), l.output-8*c.random.Int32N(2)
		}
		previous.move(pim.St, 1<<24+16*row, at, size)
	}
	return program
}

// compute emits the work of a layer on one row, and returns where the result lies.
func (c coder) compute(l layer, input, size int32) int32 {
	if l.groups == 0 {
		c.combine(pim.Vvmax, input, input+size/2, size/2)
		return input
	}
	window := c.buffer()
	if c.random.IntN(4) == 0 { // padding, at the border of the image
		c.emit(pim.Instr{Op: pim.Lldi, D: 16}, window)
	}
	c.move(pim.Lmv, window, input, size)
	sum := c.multiply(window, l.groups, l.output)
	c.move(pim.Vrelu, sum, sum, l.output)
	return sum
}

// Deadlock returns a program on five cores. Cores 0, 1 and 2 pass results round
// a ring until, in the last round, all three send first. Core 3 only waits for
// core 2, and core 4 runs to its end alone.
func Deadlock(seed uint64) *pim.Program {
	const rounds, size = 5, 64
	program, coders := newProgram(5, seed)
	ring, victim, loner := coders[:3], coders[3], coders[4]
	work := func(c coder, groups int32) int32 {
		input := c.buffer()
		c.move(pim.Ld, input, c.buffer(), size+16*c.random.Int32N(4))
		return c.multiply(input, groups, size)
	}
	for round := range rounds {
		for i, c := range ring {
			mine, theirs := work(c, 1+c.random.Int32N(2)), c.buffer()
			next, before := ring[(i+1)%len(ring)], ring[(i+len(ring)-1)%len(ring)]
			if i == 0 || round == rounds-1 {
				c.transfer(pim.Send, next, mine, size)
				c.transfer(pim.Recv, before, theirs, size)
			} else {
				c.transfer(pim.Recv, before, theirs, size)
				c.transfer(pim.Send, next, mine, size)
			}
			c.combine(pim.Vvadd, mine, theirs, size)
		}
		ring[2].transfer(pim.Send, victim, ring[2].buffer(), size)
		result := victim.buffer()
		victim.transfer(pim.Recv, ring[2], result, size)
		victim.move(pim.St, victim.buffer(), victim.multiply(result, 1, size), size)
		loner.move(pim.St, loner.buffer(), work(loner, 2), size)
	}
	return program
}
