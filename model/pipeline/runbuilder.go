package pipeline

import "stagelight/model"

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
// All times are ticks. The last thing that a retired op does must be a stage that
// is [Inclusive], and no other op may have one.
type RunBuilder struct {
	b           *Builder
	draft       *draft
	first, last key // of the draft
	clock       func() Clock
	settled     int // the ops that there were when the Trace was last told to settle
}

// NewRunBuilder returns a RunBuilder that seals into sink. From time to time, and
// at the end, it asks clock for the best guess so far, whose period must be positive.
func NewRunBuilder(sink model.Sink, clock func() Clock) *RunBuilder {
	r := &RunBuilder{b: NewBuilder(sink), draft: newDraft(), clock: clock}
	r.draft.ops = r.draft.ops[:0]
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
// appends its Stages, and its Deps without their rows.
func (r *RunBuilder) Add(id, born int64, thread int32, fate Fate) *Op {
	d, k := r.draft, key{id, born}
	if len(d.ops) == chunkRows || k.before(r.last) || len(d.text) > maxDraftText {
		r.seal()
	}
	if r.last = k; len(d.ops) == 0 {
		r.first = k
	}
	d.ops = d.ops[:len(d.ops)+1]
	op := &d.ops[len(d.ops)-1]
	op.ID, op.SimID, op.Born, op.Done, op.Thread, op.Fate = id, id, born, born, thread, fate
	op.Stages, op.Deps = op.Stages[:0], op.Deps[:0]
	return op
}

// Write adds to the label or the detail of the latest op.
func (r *RunBuilder) Write(kind TextKind, text []byte) {
	r.draft.text = appendPiece(r.draft.text, len(r.draft.ops)-1, kind, 0, text)
}

// Note adds a line to the note of one of the latest op's stages.
func (r *RunBuilder) Note(stage int, text []byte) {
	r.draft.text = appendPiece(r.draft.text, len(r.draft.ops)-1, Note, stage+1, text)
}

// Close seals what is left. last is the highest tick that counts as part of the run.
func (r *RunBuilder) Close(last int64) *Totals {
	r.seal()
	r.settle()
	r.b.send()
	totals := r.b.totals
	totals.Names, totals.Clock, totals.lastTick = r.b.names.Names, r.clock(), last
	totals.Last = totals.Clock.Cycle(last)
	return &totals
}

func (r *RunBuilder) seal() {
	b, d := r.b, r.draft
	if len(d.ops) == 0 {
		return
	}
	// Settling may cost the Trace a pass over all rows. Doubling keeps the sum linear.
	if b.totals.Ops >= 2*r.settled {
		r.settle()
	}
	var fates [3]int
	for i := range d.ops {
		fates[d.ops[i].Fate]++
		b.totals.Dependencies += len(d.ops[i].Deps)
	}
	b.totals.Ops += len(d.ops)
	b.totals.Retired += fates[Retired]
	b.totals.Flushed += fates[Flushed]

	b.record.Len(tagBlock)
	b.storeDraft(d)
	b.stream = encodeIDs(b.stream[:0], d.ops)
	b.store(b.stream)
	b.record.Len(len(d.ops))
	for _, k := range [...]key{r.first, r.last} {
		b.record.Int(k.id)
		b.record.Int(k.born)
	}
	b.send()
	d.ops, d.text = d.ops[:0], d.text[:0]
}

func (r *RunBuilder) settle() {
	r.settled = r.b.totals.Ops
	clock := r.clock()
	r.b.record.Len(tagSettle)
	r.b.record.Int(clock.Origin)
	r.b.record.Int(clock.Period)
}
