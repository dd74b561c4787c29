package pipeline

import (
	"math"
	"sort"

	"stagelight/model"
	"stagelight/model/wire"
)

// Records is the kind of the records that a [Builder] publishes and a [Trace] applies.
const Records model.Kind = "pipeline"

// MaxRows is the most ops that a trace may have.
const MaxRows = math.MaxInt32

const (
	chunkRows = 1024
	// maxDrafts is how many chunks may wait for an unfinished op. It covers more
	// ops than any core has in flight, so patches are the exception.
	maxDrafts    = 8
	maxDraftText = 8 << 20
)

// The entries of a record.
const (
	tagLane = iota
	tagKind
	tagThread
	tagChunk
	tagPatch
	tagClock
	tagBlock
	tagSettle
)

// A draft is a chunk that still takes events.
type draft struct {
	ops        []Op // never grows past its capacity, so pointers into it hold
	text       wire.Writer
	first      int
	unfinished int
}

// A Builder turns events into chunks. It allocates only until its buffers have
// grown to the size that the trace needs.
type Builder struct {
	sink   model.Sink
	names  interner
	totals Totals
	now    int64

	drafts []*draft // oldest first
	spare  []*draft
	late   lateRows

	record  wire.Writer
	encoder encoder
}

// NewBuilder returns a Builder that seals into sink.
func NewBuilder(sink model.Sink) *Builder {
	return &Builder{
		sink:  sink,
		names: interner{lanes: map[string]uint16{}, threads: map[string]int32{}},
		late:  lateRows{crowded: map[int][]int32{}},
	}
}

// Rows returns the number of ops so far.
func (b *Builder) Rows() int { return b.totals.Ops }

// Add starts a new row at time t. The op is good until it is [Op.Sealed].
func (b *Builder) Add(id, simID int64, thread int32, t int64) *Op {
	b.now = t
	if len(b.drafts) == 0 || len(b.drafts[len(b.drafts)-1].ops) == chunkRows {
		b.nextDraft()
	}
	d := b.drafts[len(b.drafts)-1]
	d.ops = d.ops[:len(d.ops)+1]
	d.unfinished++
	op := &d.ops[len(d.ops)-1]
	op.ID, op.SimID, op.RetireID, op.Born, op.Done = id, simID, 0, t, t
	op.Row, op.Thread, op.Fate, op.draft = b.totals.Ops, thread, Unfinished, d
	op.Stages, op.Deps, op.open = op.Stages[:0], op.Deps[:0], op.open[:0]
	if b.totals.Ops == 0 || t < b.totals.First {
		b.totals.First = t
	}
	b.totals.Ops++
	return op
}

// nextDraft seals what is ready and opens a draft. The newest full draft always
// stays, for the labels that commonly trail their op's finish.
func (b *Builder) nextDraft() {
	for len(b.drafts) >= maxDrafts || len(b.drafts) > 1 && b.drafts[0].unfinished == 0 {
		b.sealOldest()
	}
	var d *draft
	if n := len(b.spare); n > 0 {
		d, b.spare = b.spare[n-1], b.spare[:n-1]
	} else {
		d = newDraft()
	}
	d.ops, d.text, d.first, d.unfinished = d.ops[:0], d.text[:0], b.totals.Ops, 0
	b.drafts = append(b.drafts, d)
}

// newDraft lays the ops' usual needs side by side, for the sake of the cache.
func newDraft() *draft {
	const stagesEach, openEach = 16, 2
	d := &draft{ops: make([]Op, chunkRows)}
	stages, open := make([]Stage, chunkRows*stagesEach), make([]int32, chunkRows*openEach)
	for i := range d.ops {
		d.ops[i].Stages = stages[i*stagesEach:][:0:stagesEach]
		d.ops[i].open = open[i*openEach:][:0:openEach]
	}
	return d
}

// Recall returns the op of any row. For a sealed row that is a stand-in, good
// until the next Recall, of which only Row and whether it is unfinished can be read.
func (b *Builder) Recall(row int) *Op {
	if len(b.drafts) == 0 || row < b.drafts[0].first {
		return b.late.standIn(row, b.names.Kinds)
	}
	d := b.drafts[sort.Search(len(b.drafts), func(i int) bool { return b.drafts[i].first > row })-1]
	return &d.ops[row-d.first]
}

// Start opens a stage, and closes the one that was open in its lane.
func (b *Builder) Start(op *Op, id StageID, t int64) {
	op.Start(id, t)
	if op.draft == nil {
		b.patch(op, lateStart, int64(id.Kind), t)
	}
}

// End closes a stage, and reports whether it was open.
func (b *Builder) End(op *Op, id StageID, t int64) bool {
	ended := op.End(id.Kind, t)
	if ended && op.draft == nil {
		b.patch(op, lateEnd, int64(id.Kind), t)
	}
	return ended
}

// Finish retires or flushes an unfinished op.
func (b *Builder) Finish(op *Op, fate Fate, retireID, t int64) {
	op.finish(fate, retireID, t)
	if fate == Flushed {
		b.totals.Flushed++
	} else {
		b.totals.Retired++
	}
	if op.draft == nil {
		b.patch(op, lateFinish, int64(fate), retireID, t)
	} else {
		op.draft.unfinished--
	}
}

// Depend records that op consumes a result.
func (b *Builder) Depend(op *Op, dep Dependency) {
	b.totals.Dependencies++
	if op.draft == nil {
		b.patch(op, lateDepend, int64(dep.Row), dep.ID, dep.Type, dep.At)
	} else {
		op.Deps = append(op.Deps, dep)
	}
}

// Write adds text to an op.
func (b *Builder) Write(op *Op, kind TextKind, text []byte) {
	d := op.draft
	if d == nil {
		b.patchText(op, kind, text)
		return
	}
	d.text = appendPiece(d.text, op.Row-d.first, kind, len(op.Stages), text)
	for len(d.text) > maxDraftText && op.draft != nil {
		b.sealOldest()
	}
}

// Close seals what is left. The trace's clock stopped at last.
func (b *Builder) Close(last int64) *Totals {
	b.now = last
	for len(b.drafts) > 0 {
		b.sealOldest()
	}
	b.flushPatches()
	b.publish()
	totals := b.totals
	totals.Last, totals.Names = last, b.names.Names
	return &totals
}

func (b *Builder) sealOldest() {
	d := b.drafts[0]
	b.drafts = append(b.drafts[:0], b.drafts[1:]...)
	b.spare = append(b.spare, d)

	b.record.Len(tagChunk)
	b.encoder.reset()
	for i := range d.ops {
		e := d.ops[i].Extent()
		b.encoder.add(&d.ops[i], &e)
	}
	b.storeEncoded(d.text)
	b.publish()

	b.late.remember(d)
	for i := range d.ops {
		d.ops[i].draft = nil
	}
}

// storeEncoded stores the three blobs that [readBlobs] names.
func (b *Builder) storeEncoded(text wire.Writer) {
	b.encoder.finish()
	b.store(b.encoder.extents)
	b.store(b.encoder.geometry)
	b.store(text)
}

// store makes a stream a blob and names it in the pending record.
func (b *Builder) store(stream wire.Writer) { b.record.Len(int(b.sink.Store(stream))) }

func (b *Builder) publish() {
	b.record.Len(tagClock)
	b.record.Int(b.now)
	b.send()
}

func (b *Builder) send() {
	b.sink.Publish(Records, b.record)
	b.record = b.record[:0]
}
