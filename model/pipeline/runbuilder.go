package pipeline

import (
	"stagelight/model"
	"stagelight/model/wire"
)

// A key is the place of an op in a trace made by a [RunBuilder].
type key struct{ id, born int64 }

func (k key) before(other key) bool {
	return k.id < other.id || k.id == other.id && k.born < other.born
}

// A RunBuilder is a [Builder] for logs that print each op whole, in any order,
// and in ticks whose period is known only at the end.
//
// Rows end up sorted by id and then by birth. The RunBuilder does no sorting: it
// seals ascending runs of ops as blocks, and the [Trace] merges blocks that
// overlap. So any order is right, and long runs are fast. Row numbers, retire ids
// and the rows of producers depend on that merge, so the Trace works them out.
//
// All times are ticks. An op has at least one stage; none starts before its birth,
// and the last ends last and no earlier than Done. That stage is [Inclusive] if and
// only if the op has retired.
type RunBuilder struct {
	b           *Builder
	op          Op  // the latest
	rows        int // in the open block, with the latest
	first, last key
	ids, text   wire.Writer
	fates       [Flushed + 1]int
	clock       func() Clock
	settled     int // the ops that there were when the Trace was last told to settle
}

// NewRunBuilder returns a RunBuilder that seals into sink. From time to time, and
// at the end, it asks clock for the best guess so far, whose period must be positive.
func NewRunBuilder(sink model.Sink, clock func() Clock) *RunBuilder {
	r := &RunBuilder{b: NewBuilder(sink), clock: clock}
	r.b.encoder.reset()
	return r
}

// Stage returns the identity of a stage, of at most [MaxLanes] lanes.
func (r *RunBuilder) Stage(lane, name string, traits Traits) StageID {
	id, _ := r.b.stage([]byte(lane), []byte(name), traits)
	return id
}

// Thread returns the index of a thread.
func (r *RunBuilder) Thread(name []byte) int32 { return r.b.Thread(name) }

// Add starts an op, which is good until the next Add. The caller sets its Done and
// its Stages, and appends its Deps. In place of a Row, each has the ticks by which
// the producer was born before the op, or 0 if that is not known.
func (r *RunBuilder) Add(id, born int64, thread int32, fate Fate) *Op {
	k, op := key{id, born}, &r.op
	if r.rows == chunkRows || k.before(r.last) || len(r.text) > maxDraftText {
		r.seal()
	}
	if r.rows == 0 {
		r.first = k
		r.ids.Int(id)
	} else {
		r.encodeLatest()
		r.ids.Int(id - r.last.id)
	}
	r.rows, r.last = r.rows+1, k
	op.ID, op.SimID, op.Born, op.Done, op.Thread, op.Fate = id, id, born, born, thread, fate
	op.Deps = op.Deps[:0]
	return op
}

// Write adds to the label or the detail of the latest op.
func (r *RunBuilder) Write(kind TextKind, text []byte) {
	r.text = appendPiece(r.text, r.rows-1, kind, 0, text)
}

// Note adds a line to the note of one of the latest op's stages.
func (r *RunBuilder) Note(stage int, text []byte) {
	r.text = appendPiece(r.text, r.rows-1, Note, stage+1, text)
}

// Close seals what is left. last is the highest tick that counts as part of the run.
func (r *RunBuilder) Close(last int64) *Totals {
	r.seal()
	r.settle()
	r.b.send()
	totals := r.b.totals
	totals.Retired, totals.Flushed = r.fates[Retired], r.fates[Flushed]
	totals.Names, totals.Clock, totals.lastTick = r.b.names.Names, r.clock(), last
	totals.Last = totals.Clock.Cycle(last)
	return &totals
}

func (r *RunBuilder) encodeLatest() {
	op := &r.op
	e := Extent{Start: op.Born, End: op.Stages[len(op.Stages)-1].End, Done: op.Done, Fate: op.Fate}
	r.b.encoder.add(op, &e)
	r.b.totals.Dependencies += len(op.Deps)
	r.fates[op.Fate]++
}

func (r *RunBuilder) seal() {
	if r.rows == 0 {
		return
	}
	b := r.b
	r.encodeLatest()
	// Settling may cost the Trace a pass over all rows. Doubling keeps the sum linear.
	if b.totals.Ops >= 2*r.settled {
		r.settle()
	}
	b.totals.Ops += r.rows
	b.record.Len(tagBlock)
	b.storeEncoded(r.text)
	b.store(r.ids)
	b.record.Len(r.rows)
	for _, k := range [...]key{r.first, r.last} {
		b.record.Int(k.id)
		b.record.Int(k.born)
	}
	b.send()
	b.encoder.reset()
	r.rows, r.ids, r.text = 0, r.ids[:0], r.text[:0]
}

func (r *RunBuilder) settle() {
	r.settled = r.b.totals.Ops
	clock := r.clock()
	r.b.record.Len(tagSettle)
	r.b.record.Int(clock.Origin)
	r.b.record.Int(clock.Period)
}
