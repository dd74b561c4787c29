package o3pipeview

import (
	"math/bits"
	"slices"
	"strconv"

	"stagelight/model/pipeline"
)

const (
	mainLane  = "0"
	storeLane = "store"
)

// stageOf describes the stage that begins at each step.
var stageOf = [steps]struct {
	name   string
	traits pipeline.Traits
}{
	fetch: {name: "F"}, decode: {name: "Dc"}, rename: {name: "Rn"}, dispatch: {name: "Ds"}, ready: {name: "Rdy"},
	issue: {"Is", pipeline.Executing}, execute: {name: "Ex"}, access: {name: "Mem"}, complete: {name: "Cm"},
	finish: {"Rt", pipeline.Inclusive},
}

// A rowWriter turns ops into rows.
type rowWriter struct {
	trace *pipeline.RunBuilder

	// Stages get their colours in the order in which they are named. So all that any
	// op in the window has reached are named together, in pipeline order.
	reached, named stepSet
	stages         [steps]pipeline.StageID
	memory, store  pipeline.StageID // zero until needed

	threadNumber int64 // of the latest row
	threadIndex  int32
	threaded     bool

	namesakes *namesakes // nil until deps records name a second core

	room    [steps + 2]pipeline.Stage // for the latest row
	scratch []byte
}

func (w *rowWriter) nameStages() {
	for s := w.reached &^ w.named; s != 0; s = s.rest() {
		stage := &stageOf[s.first()]
		w.stages[s.first()] = w.trace.Stage(mainLane, stage.name, stage.traits)
	}
	w.named = w.reached
}

func (w *rowWriter) switchThread(number int64) {
	w.scratch = strconv.AppendInt(w.scratch[:0], number, 10)
	w.threadNumber, w.threadIndex, w.threaded = number, w.trace.Thread(w.scratch), true
}

func (w *rowWriter) write(o *op) {
	if w.reached != w.named {
		w.nameStages()
	}
	thread := o.thread
	if o.facts != nil && thread == noThread {
		thread = o.facts.thread
	}
	if thread = max(thread, 0); thread != w.threadNumber || !w.threaded {
		w.switchThread(thread)
	}
	row := w.trace.Add(o.number, o.ticks[fetch], w.threadIndex, o.fate)
	row.Line = o.line
	w.trace.Write(pipeline.Label, o.text[:o.labelEnd])
	if o.labelEnd < len(o.text) {
		w.scratch = append(append(append(w.scratch[:0], "Op class: "...), o.text[o.labelEnd+1:]...), '\n')
		w.trace.Write(pipeline.Detail, w.scratch)
	}

	// Each stage lasts until the next begins. The last has no length, unless a squash ends it.
	stages := w.room[:bits.OnesCount64(uint64(o.reached))]
	now, early, s := o.ticks[fetch], int64(0), o.reached
	before := &stages[0]
	for i := range stages {
		at, stage := s.first(), &stages[i]
		tick := o.ticks[at]
		now = max(now, tick)
		early |= now - tick
		stage.Start, stage.Kind, stage.Lane, before.End = now, w.stages[at].Kind, 0, now
		before, s = stage, s.rest()
	}
	before.End = now
	raised := early != 0
	if o.fate == pipeline.Flushed && o.reached.has(finish) {
		stages = stages[:len(stages)-1]
	}
	if row.Stages, row.Done = stages, now; o.facts != nil && o.facts.memoryAt != 0 {
		w.splitAtMemory(row, o.facts.memoryAt)
	}
	if o.store != 0 && o.fate == pipeline.Retired {
		if w.store.Lane == 0 {
			w.store = w.trace.Stage(storeLane, "St", pipeline.Inclusive)
		}
		raised = raised || o.store < now
		row.Stages = append(row.Stages, pipeline.Stage{Start: now, End: max(now, o.store), Kind: w.store.Kind, Lane: w.store.Lane})
	}
	if raised {
		w.noteRaised(row, o)
	}
	needed := now
	if o.reached.has(issue) {
		needed = max(o.ticks[issue], row.Born)
	}
	for _, producer := range o.producers {
		row.Deps = append(row.Deps, pipeline.Dependency{ID: producer, At: needed})
	}
	if w.namesakes != nil {
		for i, producer := range o.producers {
			row.Deps[i].Row = int(w.namesakes.lead(o, producer, needed))
		}
		w.namesakes.add(o)
	}
	if o.facts != nil {
		w.writeFacts(row, o, needed)
	}
}

// splitAtMemory begins the stage Mc at a tick, if that falls before the op is done.
func (w *rowWriter) splitAtMemory(row *pipeline.Op, tick int64) {
	if tick < row.Born || tick >= row.Done {
		return
	}
	if w.memory.Kind == 0 {
		w.memory = w.trace.Stage(mainLane, "Mc", 0)
	}
	at := stageAt(row, tick)
	memory := pipeline.Stage{Start: tick, End: row.Stages[at].End, Kind: w.memory.Kind}
	row.Stages[at].End = tick
	row.Stages = slices.Insert(row.Stages, at+1, memory)
}

// stageAt returns the stage that is open at a tick, or the nearest. A store takes
// over only after the tick of retirement.
func stageAt(row *pipeline.Op, tick int64) int {
	at := len(row.Stages) - 1
	for at > 0 && (row.Stages[at].Start > tick || row.Stages[at].Lane != 0 && row.Stages[at].Start == tick) {
		at--
	}
	return at
}

// noteRaised keeps the ticks that lie before those of earlier stages.
func (w *rowWriter) noteRaised(row *pipeline.Op, o *op) {
	note := func(stage int, tick int64) {
		w.scratch = strconv.AppendInt(append(w.scratch[:0], "Logged at tick "...), tick, 10)
		w.scratch = append(w.scratch, ", before the stage that precedes it."...)
		w.trace.Note(stage, w.scratch)
	}
	for i, stage := range row.Stages {
		if stage.Lane != 0 && o.store < stage.Start {
			note(i, o.store)
		}
		for s := o.reached; s != 0; s = s.rest() {
			if at := s.first(); w.stages[at].Kind == stage.Kind && o.ticks[at] < stage.Start {
				note(i, o.ticks[at])
			}
		}
	}
}

func (w *rowWriter) writeFacts(row *pipeline.Op, o *op, needed int64) {
	f := o.facts
	for _, n := range f.notes {
		w.trace.Note(stageAt(row, n.tick), f.text[n.start:n.end])
	}
	if len(f.detail) > 0 {
		w.trace.Write(pipeline.Detail, f.detail)
	}
	// A register's writer is a producer only if it completed first. One whose block
	// has not come is taken to have, as the reader could not have completed otherwise.
	for _, r := range f.reads {
		known := slices.ContainsFunc(row.Deps, func(dep pipeline.Dependency) bool { return dep.ID == r.number })
		if known || len(row.Deps) == maxProducers || !o.reached.has(complete) || r.complete >= o.ticks[complete] {
			continue
		}
		dep := pipeline.Dependency{ID: r.number, At: needed}
		if r.complete != 0 {
			dep.Row = int(row.Born - r.born)
		}
		row.Deps = append(row.Deps, dep)
	}
}
