// Package coregen simulates a small out-of-order core and logs it as Kanata or
// O3PipeView. It makes the page's samples, and traces of any size that never
// repeat.
package coregen

import (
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

type op struct {
	*instruction
	id        int64
	stage     stage
	until     int64 // the cycle from which it may leave its stage
	result    int64 // the cycle from which its consumers may issue; 0 until known
	delay     int64 // in the memory stage
	producers []*op
	stalled   bool
	redirect  *position         // where fetch must go instead, if this branch was mispredicted
	began     [commit + 1]int64 // for a recorder that prints an op at its end
}

type core struct {
	record recorder
	program
	cycle    int64
	next     position
	resume   int64 // the cycle from which fetch may go on
	window   []*op // in flight, oldest first
	writers  [16]*op
	divider  int64 // the cycle from which it is free
	fetched  int64
	occupied [commit + 1]int
}

// simulate runs the core until a recorder has put size bytes into its log, and then drains it.
func simulate(record recorder, l *log, seed uint64, size int64) {
	c := &core{record: record, program: program{random: rand.New(rand.NewPCG(seed, 0))}}
	c.next = c.enter()
	for l.err == nil && (l.written < size || len(c.window) > 0) {
		c.retire()
		c.advance()
		if l.written < size {
			c.fetch()
		}
		c.cycle++
		record.ticked()
	}
}

func (c *core) retire() {
	for range width {
		if len(c.window) == 0 || c.window[0].stage != commit || c.window[0].until > c.cycle {
			return
		}
		c.record.retired(c.window[0])
		c.remove(c.window[0])
		c.window = c.window[1:]
	}
}

func (c *core) remove(o *op) {
	c.occupied[o.stage]--
	o.producers = nil
}

func (c *core) move(o *op, to stage, cycles int64) {
	c.stall(o, false)
	from := o.stage
	c.occupied[from]--
	c.occupied[to]++
	o.stage, o.until = to, c.cycle+cycles
	c.record.moved(o, from)
}

func (c *core) stall(o *op, stalled bool) {
	if o.stalled != stalled {
		o.stalled = stalled
		c.record.stalled(o)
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
			c.record.accessed(o, 0x90000000+c.random.Uint64N(1<<22)*4)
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
	c.record.issued(o)
}

// complete logs the result of the op at an index of the window, or flushes all behind it.
func (c *core) complete(o *op, index int) {
	if o.target >= 0 {
		c.record.computed(o, c.random.Uint64()>>(32+c.random.IntN(28)))
	}
	if o.redirect == nil {
		return
	}
	c.record.mispredicted(o)
	for _, wrong := range c.window[index+1:] {
		c.record.flushed(wrong)
		c.remove(wrong)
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
		c.record.fetched(o)
		if predicted.index != at.index+1 { // a taken branch ends the group
			return
		}
	}
}
