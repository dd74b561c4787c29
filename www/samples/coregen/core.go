// Package coregen simulates a small out-of-order core and logs it as Kanata. It
// makes the page's sample, and traces of any size that never repeat.
package coregen

import (
	"bufio"
	"io"
	"math/rand/v2"
	"slices"
)

const (
	width        = 4
	reorderSlots = 48
	memoryPorts  = 2
)

type stage int

const (
	fetch stage = iota
	decode
	rename
	schedule
	issue
	execute
	address
	memory
	writeBack
	commit
)

var stageNames = [...]string{"F", "Dc", "Rn", "Sc", "Is", "X", "Ag", "Xm", "Wb", "Cm"}

type op struct {
	*instruction
	id        int64
	stage     stage
	until     int64 // the cycle from which it may leave its stage
	result    int64 // the cycle from which its consumers may issue; 0 until known
	delay     int64 // in the memory stage
	producers []*op
	stalled   bool
	redirect  *position // where fetch must go instead, if this branch was mispredicted
}

type core struct {
	log
	program
	cycle    int64
	next     position
	resume   int64 // the cycle from which fetch may go on
	window   []*op // in flight, oldest first
	writers  [16]*op
	divider  int64 // the cycle from which it is free
	fetched  int64
	retired  int64
	occupied [commit + 1]int
}

// Write logs a run of about size bytes. The same seed gives the same log.
func Write(w io.Writer, seed uint64, size int64) error {
	c := &core{log: log{Writer: bufio.NewWriterSize(w, 1<<16)}, program: program{random: rand.New(rand.NewPCG(seed, 0))}}
	c.next = c.enter()
	c.header()
	for c.err == nil && (c.written < size || len(c.window) > 0) {
		c.retire()
		c.advance()
		if c.written < size {
			c.fetch()
		}
		c.cycle++
		c.line("C", 1).end()
	}
	return c.Flush()
}

func (c *core) retire() {
	for range width {
		if len(c.window) == 0 || c.window[0].stage != commit || c.window[0].until > c.cycle {
			return
		}
		c.remove(c.window[0], c.retired, 0)
		c.window, c.retired = c.window[1:], c.retired+1
	}
}

func (c *core) remove(o *op, retireID, kind int64) {
	c.occupied[o.stage]--
	c.line("E", o.id, 0).text(stageNames[o.stage]).end()
	c.line("R", o.id, retireID, kind).end()
	o.producers = nil
}

func (c *core) move(o *op, to stage, cycles int64) {
	c.stall(o, false)
	c.occupied[o.stage]--
	c.occupied[to]++
	c.line("E", o.id, 0).text(stageNames[o.stage]).end()
	c.line("S", o.id, 0).text(stageNames[to]).end()
	o.stage, o.until = to, c.cycle+cycles
}

func (c *core) stall(o *op, stalled bool) {
	if o.stalled == stalled {
		return
	}
	if o.stalled = stalled; stalled {
		c.line("S", o.id, 1).text("stl").end()
	} else {
		c.line("E", o.id, 1).text("stl").end()
	}
}

// advance moves every op that can move, oldest first.
func (c *core) advance() {
	ports := memoryPorts
	for i := 0; i < len(c.window); i++ {
		switch o := c.window[i]; {
		case o.until > c.cycle:
		case o.stage < rename && c.occupied[o.stage+1] == width, o.stage == rename && i >= reorderSlots:
			c.stall(o, true)
		case o.stage == rename:
			c.link(o)
			c.move(o, schedule, 1)
		case o.stage == schedule:
			c.tryIssue(o, &ports)
		case o.stage == issue && o.delay > 0:
			c.move(o, address, latency[o.class])
		case o.stage == issue:
			c.move(o, execute, latency[o.class])
		case o.stage == address:
			c.move(o, memory, o.delay)
			c.describeAccess(o)
		case o.stage == execute || o.stage == memory:
			c.move(o, writeBack, 1)
			c.complete(o, i)
		case o.stage != commit:
			c.move(o, o.stage+1, 1)
		}
	}
}

var latency = [...]int64{alu: 1, multiply: 3, divide: 12, load: 1, store: 1, branch: 1}

// link finds the ops whose results o must wait for.
func (c *core) link(o *op) {
	for _, register := range o.sources {
		if p := c.writers[register]; p != nil && p.stage < writeBack && !slices.Contains(o.producers, p) {
			o.producers = append(o.producers, p)
		}
	}
	if o.target >= 0 {
		c.writers[o.target] = o
	}
}

func (c *core) tryIssue(o *op, ports *int) {
	accesses := o.class == load || o.class == store
	waits := slices.ContainsFunc(o.producers, func(p *op) bool { return p.result == 0 || p.result > c.cycle })
	if waits || c.occupied[issue] == width || accesses && *ports == 0 || o.class == divide && c.divider > c.cycle {
		return
	}
	if o.class == divide {
		c.divider = c.cycle + latency[divide]
	}
	if accesses {
		*ports--
		o.delay = 1
	}
	if o.class == load && c.random.Float64() < o.odds {
		if o.delay = 9 + c.random.Int64N(3); c.random.IntN(5) == 0 {
			o.delay = 50 + c.random.Int64N(40)
		}
	}
	o.result = c.cycle + latency[o.class] + o.delay
	c.move(o, issue, 1)
	for _, p := range o.producers {
		c.line("W", o.id, p.id, 0).end()
	}
}

func (c *core) describeAccess(o *op) {
	outcome := "L1 hit"
	if o.delay >= 50 {
		outcome = "L2 miss, from DRAM"
	} else if o.delay > 1 {
		outcome = "L1 miss, L2 hit"
	}
	c.line("L", o.id, 2).text(outcome).hex(", address ", 0x90000000+c.random.Uint64N(1<<22)*4).end()
}

// complete logs the result of the op at an index of the window, or flushes all behind it.
func (c *core) complete(o *op, index int) {
	if o.target >= 0 {
		c.line("L", o.id, 1).text(registers[o.target]).hex(" = ", c.random.Uint64()>>(32+c.random.IntN(28))).end()
	}
	if o.redirect == nil {
		return
	}
	c.line("L", o.id, 1).text("mispredicted").end()
	for _, wrong := range c.window[index+1:] {
		c.remove(wrong, 0, 1)
	}
	c.window, c.next, c.resume, c.writers = c.window[:index+1], *o.redirect, c.cycle+1, [16]*op{}
	for _, kept := range c.window {
		if kept.target >= 0 {
			c.writers[kept.target] = kept
		}
	}
}

func (c *core) fetch() {
	for c.cycle >= c.resume && c.occupied[fetch] < width {
		at := c.next
		o := &op{instruction: &c.loops[at.loop][at.index], id: c.fetched, until: c.cycle + 1}
		right, predicted := c.step(at)
		if c.next = predicted; right != predicted {
			o.redirect = &right
		}
		c.window, c.fetched = append(c.window, o), c.fetched+1
		c.occupied[fetch]++
		c.line("I", o.id, o.id, 0).end()
		c.line("L", o.id, 0).text(o.label).end()
		c.line("S", o.id, 0).text(stageNames[fetch]).end()
		if predicted.index != at.index+1 { // a taken branch ends the group
			return
		}
	}
}
