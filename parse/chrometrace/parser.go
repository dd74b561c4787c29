package chrometrace

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/trace"
	"stagelight/parse/lines"
)

// A parser knows the processes, threads and operations that events name.
type parser struct {
	scanner
	*trace.Builder
	name   string
	report *model.Report

	event   event
	inner   scanner // of arguments
	scratch []byte
	faults  int

	processes   map[string]*process
	lastProcess *process
	sums        *trace.Group
	operations  map[string]operation
	flows       map[string]int64
	families    [][2]int32 // the categories and names of flows
	category    int32      // the latest

	origin        int64 // the microsecond of tick 0
	hasOrigin     bool
	own           trace.Clock // if the file names its unit
	others        bool        // there are spans that a Calyx profile would not have
	skipped       int
	skippedPhases []byte
}

type operation struct {
	*trace.Track
	process *process
}

type process struct {
	*trace.Group
	id, name, labels  string
	threads, counters map[string]*trace.Track
	last              *trace.Track
	lastID            []byte
}

func newParser(name string, sink model.Sink, report *model.Report) *parser {
	return &parser{
		Builder: trace.NewBuilder(sink), name: name, report: report,
		processes: map[string]*process{}, operations: map[string]operation{}, flows: map[string]int64{},
	}
}

// label names what has only an id.
func label(noun string, id []byte) string {
	if _, err := strconv.ParseInt(string(id), 10, 64); err == nil || len(id) == 0 {
		return strings.TrimSpace(noun + " " + string(id))
	}
	return string(id)
}

func (p *parser) process() *process {
	id := p.get(fieldProcess)
	if p.lastProcess != nil && p.lastProcess.id == string(id) {
		return p.lastProcess
	}
	if p.lastProcess = p.processes[string(id)]; p.lastProcess == nil {
		p.lastProcess = &process{
			Group: p.Group(label("Process", id)), id: string(id), threads: map[string]*trace.Track{}, counters: map[string]*trace.Track{},
		}
		p.processes[string(id)] = p.lastProcess
	}
	return p.lastProcess
}

func (p *parser) thread() *trace.Track {
	process, id := p.process(), p.get(fieldThread)
	if process.last != nil && bytes.Equal(process.lastID, id) {
		return process.last
	}
	t := process.threads[string(id)]
	if t == nil {
		t = process.Add(trace.NewTrack(label("Thread", id)))
		t.Rank, _ = lines.Number(id)
		process.threads[string(id)] = t
	}
	process.last, process.lastID = t, append(process.lastID[:0], id...)
	return t
}

// sum returns a track for one of the totals that clang and PyTorch write as if each were a thread.
func (p *parser) sum(name []byte) *trace.Track {
	if p.sums == nil {
		p.sums = p.Group("Totals")
		p.sums.Sums = true
	}
	return p.sums.Add(trace.NewTrack(string(name)))
}

// identify returns a key that the events of one operation or flow share. An id holds for the whole trace, unless it says otherwise.
func (p *parser) identify(name []byte) []byte {
	key := p.scratch[:0]
	id, pid := p.get(fieldID), []byte(nil)
	p.inner.members(p.get(fieldID2), func(reach, value []byte) {
		if id = value; string(reach) == "local" {
			pid = p.get(fieldProcess)
		}
	})
	for _, part := range [...][]byte{id, pid, p.get(fieldCategory), p.get(fieldScope), name} {
		key = append(append(key, part...), 0)
	}
	p.scratch = key
	return key
}

func (p *parser) operation() *trace.Track {
	var name []byte
	if phase := p.get(fieldPhase)[0]; phase < 'a' || phase == 'p' { // the older phases do not nest
		name = p.get(fieldName)
	}
	key := p.identify(name)
	o, process := p.operations[string(key)], p.process()
	// A plain id may end in another process, but one that begins there too has been counted by each process for itself.
	if o.Track != nil && o.process != process && !p.has(fieldID2) {
		key = append(key, process.id...)
		kind, _ := trace.KindOf(p.get(fieldPhase)[0])
		if own := p.operations[string(key)]; own.Track != nil || kind == trace.Begin {
			o = own
		}
	}
	if o.Track == nil {
		o = operation{process.Operation(), process}
		p.operations[string(key)] = o
	}
	return o.Track
}

// flow returns a number that the events of one flow share. Most ids are small numbers, which need no table.
func (p *parser) flow() int64 {
	const families = 1 << 8
	if id, ok := lines.Number(p.get(fieldID)); ok && id >= 0 && id < 1<<54 && !p.has(fieldScope) && !p.has(fieldID2) {
		pair := [2]int32{p.Name(p.get(fieldCategory)), p.Name(p.get(fieldName))}
		family := slices.Index(p.families, pair)
		if family < 0 && len(p.families) < families {
			family, p.families = len(p.families), append(p.families, pair)
		}
		if family >= 0 {
			return id*families + int64(family)
		}
	}
	return p.intern(p.identify(p.get(fieldName)))
}

// intern returns a number for a key of a flow, which none with a small id has.
func (p *parser) intern(key []byte) int64 {
	n, known := p.flows[string(key)]
	if !known {
		n = -1 - int64(len(p.flows))
		p.flows[string(key)] = n
	}
	return n
}

func (p *parser) metadata() {
	p.inner.members(p.get(fieldArgs), func(key, value []byte) {
		text := strings.TrimSpace(string(value))
		order, _ := lines.Number(value)
		switch process := p.process(); string(p.get(fieldName)) + "." + string(key) {
		case "thread_name.name":
			p.thread().Name = cmp.Or(text, p.thread().Name)
		case "thread_sort_index.sort_index":
			p.thread().Order = order
		case "process_sort_index.sort_index":
			process.Order = order
		case "process_name.name":
			process.name = text
			process.rename()
		case "process_labels.labels":
			process.labels = text
			process.rename()
		}
	})
}

func (p *process) rename() {
	if p.Name = cmp.Or(p.name, label("Process", []byte(p.id))); p.labels != "" {
		p.Name += " (" + p.labels + ")"
	}
}

// readUnit takes the unit that Stagelight's own export notes, so that it opens with the times that it was made from.
func (p *parser) readUnit(otherData []byte) {
	p.inner.members(otherData, func(key, value []byte) {
		if n, ok := lines.Number(value); string(key) == "nanoseconds_per_unit" && ok && n > 0 && n <= 1e12 {
			p.own.PerUnit = n
		} else if string(key) == "unit" {
			p.own.Unit = string(value)
		}
	})
}

// calyxCategories are those of Calyx's older profiles, which have nothing but begins and ends, and count cycles.
var calyxCategories = []string{"cell", "group", "CTRL"}

func (p *parser) clock() trace.Clock {
	clock := trace.Clock{Unit: "µs", PerUnit: 1000, Origin: p.origin}
	if p.own.Unit != "" && (p.own.PerUnit == clock.PerUnit || p.own.PerUnit > 0 && p.origin == 0) {
		clock.Unit, clock.PerUnit = p.own.Unit, p.own.PerUnit
	} else if !p.others && p.category != 0 {
		clock.Unit = "cycles"
	}
	return clock
}
