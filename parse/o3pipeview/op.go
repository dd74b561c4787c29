package o3pipeview

import (
	"bytes"
	"math/bits"
	"strconv"

	"stagelight/model/pipeline"
	"stagelight/parse/lines"
)

// A step is a point in an op's life that has a tick. Steps are in pipeline order.
type step uint8

const (
	fetch step = iota
	decode
	rename
	dispatch
	ready // Scarab
	issue
	execute // Scarab
	access  // Scarab
	complete
	finish // retirement, or a squash whose time is known
	steps
)

// A stepSet has a bit for each step.
type stepSet uint16

func (s stepSet) has(at step) bool { return s>>(at&31)&1 != 0 }
func (s stepSet) first() step      { return step(bits.TrailingZeros64(uint64(s))) }
func (s stepSet) rest() stepSet    { return s & (s - 1) }

// An op is what the records have said of one instruction.
type op struct {
	number      int64 // in sequence
	microPC     int64
	ticks       [steps]int64 // as logged; valid for the steps reached
	store       int64        // 0 if none
	thread      int64        // from a thread record; else noThread
	core        int          // from deps records, counted from 1; else 0
	reached     stepSet
	logged      stepSet // with those whose tick is 0
	fate        pipeline.Fate
	scarab      bool
	lent, spare bool // see [pool]

	next *op   // in a slot of the window
	line int64 // of its heading
	size int   // the bytes that it is charged for there

	facts     *facts // from debug lines; nil if there are none
	producers []int64
	text      []byte // the label, then a colon and the op class if there is one
	labelEnd  int

	// Room for the usual text and producers, which are then in the cache when the op is.
	textRoom     [64]byte
	producerRoom [3]int64
}

const noThread = -1

// A heading is the first line of an op.
type heading struct {
	tick, microPC, number int64
	pc, disassembly       []byte
}

// newOp returns the op that a heading starts.
func (p *parser) newOp(h *heading) *op {
	o := p.pool.get(h.number, p.window.span)
	o.number, o.microPC, o.ticks[fetch], o.store = h.number, h.microPC, h.tick, 0
	o.reached, o.logged, o.fate, o.scarab, o.thread = 1<<fetch, 1<<fetch, pipeline.Unfinished, false, noThread
	o.producers, o.line = o.producers[:0], p.line
	o.setLabel(h)
	p.ops++
	if p.numbers.add(h.number) && !o.continues(p.current) {
		if p.repeats++; p.repeats == 1 {
			p.firstRepeat = p.line
		}
	}
	return o
}

// continues is true of Saturn's element groups, which share their instruction's number.
func (o *op) continues(before *op) bool {
	return before != nil && o.number == before.number && o.ticks[fetch] == before.ticks[fetch] && o.microPC > before.microPC
}

// openBlock starts the op to which the following records belong.
func (p *parser) openBlock(h *heading) {
	o := p.newOp(h)
	p.closeBlock()
	p.current = o
}

func (p *parser) closeBlock() {
	if o := p.current; o != nil {
		p.current = nil
		p.admit(o)
	}
}

// admit takes an op that will have no more records.
func (p *parser) admit(o *op) {
	p.clock.observe(o)
	p.rows.reached |= o.reached
	o.size = len(o.text)
	if p.deps.count > 0 {
		p.takeProducers(o)
	}
	if p.lines.count > 0 {
		p.takeLines(o, p.lines.claim(o, p.scoreLines))
	}
	p.window.add(o)
}

// takeProducers moves them into the op, which lets their facts be reused while they are in the cache.
func (p *parser) takeProducers(o *op) {
	if f := p.deps.claim(o, p.scoreDeps); f != nil {
		for _, number := range f.producers {
			o.producers = addProducer(o.producers, number)
		}
		o.size, o.core = o.size+f.size(), f.cpu+1
		p.deps.recycle(f)
	}
}

// takeLines gives an op facts, if there are any, and tells the readers of its result when that came.
func (p *parser) takeLines(o *op, f *facts) {
	if f == nil {
		return
	}
	if o.size += f.size(); f.result != nil {
		f.result.born, f.result.complete = o.ticks[fetch], o.completion()
	}
	if o.facts == nil {
		o.facts = f
	} else {
		o.facts.join(f)
		p.lines.recycle(f)
	}
}

// release takes an op from the window, with the lines that have trailed its block.
func (p *parser) release(o *op) {
	if p.deps.count > 0 && p.repeats == 0 && !p.deps.cpus.several() {
		p.takeProducers(o)
	}
	if p.lines.count > 0 {
		p.takeLines(o, p.lines.claim(o, p.scoreTrailing))
	}
	if p.rows.namesakes == nil && p.deps.cpus.several() {
		p.rows.namesakes = new(namesakes)
	}
	p.rows.write(o)
	if o.core = 0; o.facts != nil {
		p.lines.recycle(o.facts)
		o.facts = nil
	}
	p.pool.put(o)
}

// record notes the tick of a step. A tick of 0 says that it was never reached.
func (o *op) record(at step, tick int64) {
	o.logged |= 1 << (at & 31)
	if tick != 0 {
		o.ticks[at] = tick
		o.reached |= 1 << (at & 31)
	}
}

func (o *op) retire(tick, store int64) {
	o.record(finish, tick)
	if o.fate, o.store = pipeline.Retired, store; tick == 0 {
		o.fate = pipeline.Flushed
	}
}

// lastTick returns the highest tick of any step.
func (o *op) lastTick() (last int64) {
	for s := o.reached; s != 0; s = s.rest() {
		last = max(last, o.ticks[s.first()])
	}
	return last
}

// setLabel squeezes out the blanks with which disassemblers pad their columns.
func (o *op) setLabel(h *heading) {
	text := lines.AppendSqueezed(o.text[:0], h.pc)
	if uint64(h.microPC-1) < 9 {
		text = append(text, '.', '0'+byte(h.microPC))
	} else if h.microPC != 0 {
		text = strconv.AppendInt(append(text, '.'), h.microPC, 10)
	}
	start := len(text) + 2
	text = lines.AppendSqueezed(append(text, ':', ' '), h.disassembly)
	o.text, o.labelEnd = text, len(text)

	// Few disassemblies end in a word as long as the shortest op class.
	if len(text) >= start+len(":IntAlu") && (lines.At(text, len(text)-8)>>16).IndexBelow('0') == len("IntAlu") {
		if colon := bytes.LastIndexByte(text, ':'); colon >= start && isOpClass(text[colon+1:]) {
			o.labelEnd = colon
		}
	}
}

// isOpClass tells the names of gem5's op classes, which uScope's gem5 puts after
// the disassembly, from whatever else follows a colon there.
func isOpClass(word []byte) bool {
	if bytes.IndexByte(word, ' ') >= 0 {
		return false
	}
	for _, family := range [...]string{"Int", "Mem", "Float", "Simd", "No_", "Ipr", "Inst", "Matrix", "Vector", "Bf16", "System"} {
		if bytes.HasPrefix(word, []byte(family)) {
			return true
		}
	}
	return false
}
