package o3pipeview

import (
	"bytes"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/parse/lines"
)

const prefix = "O3PipeView:"

// A recordKind says what a record does.
type recordKind uint8

const (
	stageRecord recordKind = iota
	fetchRecord
	retireRecord
	threadRecord
	depsRecord
	cacheRecord
	newRecord   // Scarab's first line
	flushRecord // Scarab's squash
)

// A meaning is what the name of a record stands for.
type meaning struct {
	kind recordKind
	step step
}

// records holds the names that are not ignored. Scarab's "*_done" and "end" are,
// because it makes them up from other records.
var records = map[string]meaning{
	"fetch":    {fetchRecord, fetch},
	"decode":   {stageRecord, decode},
	"rename":   {stageRecord, rename},
	"dispatch": {stageRecord, dispatch},
	"issue":    {stageRecord, issue},
	"complete": {stageRecord, complete},
	"retire":   {retireRecord, finish},
	"thread":   {kind: threadRecord},
	"deps":     {kind: depsRecord},
	"memdeps":  {kind: depsRecord},
	"cache":    {kind: cacheRecord},

	"new":    {newRecord, fetch},
	"map":    {stageRecord, rename},
	"ready":  {stageRecord, ready},
	"sched":  {stageRecord, issue},
	"exec":   {stageRecord, execute},
	"dcache": {stageRecord, access},
	"done":   {stageRecord, complete},
	"flush":  {flushRecord, finish},
}

// fields walks through a record. The first fault sticks, so a record reads all its
// fields and checks once.
type fields struct {
	rest  []byte
	more  bool
	fault string
}

// next returns the next field, trimmed.
func (f *fields) next() (field []byte) {
	if !f.more {
		f.fail("a field is missing")
	}
	field, f.rest, f.more = bytes.Cut(f.rest, []byte(":"))
	return lines.Trim(field)
}

func (f *fields) fail(fault string) {
	if f.fault == "" {
		f.fault = fault
	}
}

func (f *fields) number() int64 { return f.numberIn(f.next()) }

// numberIn takes an empty field for 0, as NaxRiscv means it.
func (f *fields) numberIn(field []byte) int64 {
	n, ok := lines.Number(field)
	if !ok && len(field) > 0 {
		f.fail(model.Excerpt(field) + " is not a number")
	} else if !inRange(n) {
		f.fail(model.Excerpt(field) + " is not between 0 and 2^61")
	}
	return n
}

func inRange(n int64) bool { return uint64(n) <= pipeline.MaxTime }

// A record is a line with the prefix.
type record struct {
	fields
	meaning
	name   []byte
	tagged bool  // it names its op, as BOOM's do
	tag    int64 // that op
	open   bool  // the file ends before its line does
}

// parseLine reads a line in any dialect. What is neither a record nor a debug line
// is the output of the simulator or its program, which may also precede a record
// on its line.
func (p *parser) parseLine(line []byte, open bool) {
	before, rest, found := bytes.Cut(line, []byte(prefix))
	if !found {
		if d, ok := splitDebug(line); ok {
			p.parseDebug(&d)
		}
		return
	}
	r := record{fields: fields{rest: rest, more: true}, open: open}
	if tag, ok := bytes.CutSuffix(lines.Trim(before), []byte(";")); ok {
		start := len(tag)
		for start > 0 && lines.IsDigit(tag[start-1]) {
			start--
		}
		r.tag, r.tagged = r.numberIn(tag[start:]), start < len(tag)
	}
	r.name = r.next()
	if r.meaning, found = records[string(r.name)]; found {
		p.parseRecord(&r)
	} else if !r.more {
		r.fail("the record is cut short")
	}
	if r.fault != "" {
		p.warn("skipped %s: %s", model.Excerpt(lines.Trim(line)), r.fault)
	}
}

// parseRecord carries out a record unless one of its fields is at fault.
func (p *parser) parseRecord(r *record) {
	switch r.kind {
	case fetchRecord, newRecord:
		p.parseHeading(r)
	case depsRecord:
		p.parseDeps(r)
	case cacheRecord:
		text, tick := lines.Trim(r.rest), r.number()
		if number, _, named := numberAfter(r.rest, "sn:"); named && r.fault == "" {
			p.debug.name = append(append(p.debug.name[:0], "cache:"...), text...)
			p.lines.factsOf(p.debug.cpu, number, tick).addNote(tick, p.debug.name)
		}
	case threadRecord:
		r.next()
		if thread, o := r.number(), p.subject(r); r.fault == "" {
			o.thread = thread
		}
	default:
		p.parseStep(r)
	}
}

// subject returns the op that a record is about, or fails the record.
func (p *parser) subject(r *record) *op {
	o := p.current
	if r.tagged {
		o = p.tagged.byNumber[r.tag]
	}
	if o == nil {
		r.fail("no fetch record comes before it")
	}
	return o
}

func (p *parser) parseHeading(r *record) {
	h := heading{tick: r.number()}
	if o := p.current; o != nil && o.scarab && r.kind == fetchRecord && !r.more {
		return // it repeats the tick of "new"
	}
	h.pc, h.microPC, h.number, h.disassembly = r.next(), r.number(), r.number(), r.rest
	if !r.more {
		r.fail("the disassembly is missing")
	}
	switch {
	case r.fault != "":
		p.closeBlock()
	case r.tagged:
		h.number = r.tag
		p.openTagged(&h)
	default:
		p.openBlock(&h)
		p.current.scarab = r.kind == newRecord
	}
}

func (p *parser) parseStep(r *record) {
	field := r.next()
	tick, o := r.numberIn(field), p.subject(r)
	if r.fault != "" {
		return
	}
	if o.scarab && string(r.name) == "issue" {
		r.step = dispatch // Scarab issues into the scheduler, not from it
	}
	switch {
	case o.logged.has(r.step) && !r.tagged:
		r.fail("the op has this record already, so the fetch record of another is missing")
	case r.open && !r.more && (len(field) == 0 || tick != 0 && tick < o.lastTick()):
		r.fail("the tick is cut short") // and would spoil the clock of the whole trace
	case r.kind == retireRecord:
		p.parseRetire(r, o, tick)
	case r.kind == flushRecord:
		o.record(finish, tick)
		o.fate = pipeline.Flushed
	default:
		o.record(r.step, tick)
	}
}

// parseRetire keeps the retirement even if the store tick after it is at fault.
func (p *parser) parseRetire(r *record, o *op, tick int64) {
	var store int64
	if r.more && string(r.next()) == "store" && r.more {
		if store = r.number(); r.open && store != 0 && store < tick {
			r.fail("it is cut short")
		}
		if r.fault != "" {
			p.warn("skipped the store tick: %s", r.fault)
			store, r.fault = 0, ""
		}
	}
	if o.retire(tick, store); r.tagged && tick != 0 {
		p.tagged.retired = o.number
	}
}

// parseDeps reads "<core>:<consumer>:<producer>,<producer>...".
func (p *parser) parseDeps(r *record) {
	core, consumer, list := r.next(), r.number(), r.next()
	for r.fault == "" && len(list) > 0 {
		var field []byte
		field, list, _ = bytes.Cut(list, []byte(","))
		field = lines.Trim(field)
		if producer := r.numberIn(field); r.fault == "" && len(field) > 0 {
			p.depsOf(core, consumer).addProducer(producer)
		}
	}
}

// depsOf returns the facts to which a deps record adds.
func (p *parser) depsOf(core []byte, consumer int64) *facts {
	return p.deps.factsOf(p.deps.cpus.index(core), consumer, p.clock.high)
}
