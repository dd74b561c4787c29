package pipeline

import (
	"sort"

	"stagelight/model"
	"stagelight/model/wire"
)

type blobs struct{ extents, geometry, text model.BlobID }

func readBlobs(r *wire.Reader) blobs {
	return blobs{model.BlobID(r.Len()), model.BlobID(r.Len()), model.BlobID(r.Len())}
}

type chunk struct {
	first, rows int
	firstBin    int

	// From a [Builder]:
	blobs
	patches  []model.BlobID
	reshaped bool // patches have outdated the extents blob

	// From a [RunBuilder]:
	parts         []part
	firstKey      key
	retiredBefore int64
}

// chunkOps is the geometry of one chunk with its patches replayed.
type chunkOps struct {
	ops      []Op
	lateText wire.Writer
}

// A Trace is the reading side of a [Builder] or a [RunBuilder]. It can be read at
// any time while it grows. All its times are cycles.
type Trace struct {
	Names
	// Start and End enclose every op, and the clock's last value.
	Start, End int64
	Activity   Activity

	blobs   model.Blobs
	chunks  []chunk
	rows    int
	recent  int // the chunk last looked up
	pyramid pyramid
	scratch []byte
	passing []Extent // of a chunk that is only being summed up

	runs     *runs // nil for a [Builder]'s trace
	clock    Clock
	revision int

	extents model.Cache[[]Extent]
	ops     model.Cache[*chunkOps]
	texts   model.Cache[*chunkText]
}

// NewTrace returns an empty trace whose bulk will be in blobs.
func NewTrace(blobs model.Blobs) *Trace {
	t := &Trace{blobs: blobs}
	t.resetCaches()
	return t
}

func (t *Trace) resetCaches() {
	t.extents = model.NewCache(256, func(index int) []Extent { return t.readExtents(nil, index) })
	t.texts = model.NewCache(4, t.readText)
	t.resetOps()
}

func (t *Trace) resetOps() { t.ops = model.NewCache(16, t.readOps) }

// Apply takes the next record of kind [Records].
func (t *Trace) Apply(record []byte) {
	for r := wire.Reader(record); r.More(); {
		switch r.Len() {
		case tagLane:
			t.Lanes = append(t.Lanes, r.Text())
		case tagKind:
			t.addKind(r.Bytes(), uint16(r.Len()), Traits(r.Len()))
		case tagThread:
			t.Threads = append(t.Threads, r.Text())
		case tagChunk:
			t.addChunk(chunk{blobs: readBlobs(&r)})
		case tagBlock:
			t.addBlock(&r)
		case tagSettle:
			t.setClock(Clock{r.Int(), r.Int()})
		case tagPatch:
			t.addPatch(r.Len(), r.Bool(), model.BlobID(r.Len()))
		case tagClock:
			if now := r.Int(); t.rows > 0 {
				t.End = max(t.End, now)
			}
		}
	}
}

func (t *Trace) addChunk(c chunk) {
	index := len(t.chunks)
	c.first, c.firstBin, c.retiredBefore = t.rows, t.pyramid.size(), t.Activity.ops[0]
	t.chunks = append(t.chunks, c)
	t.chunks[index].rows = t.summarise(index)
	t.rows += t.chunks[index].rows
}

func (t *Trace) addPatch(index int, reshapes bool, patch model.BlobID) {
	c := &t.chunks[index]
	if reshapes {
		t.Activity.add(t.extents.Get(index), -1)
	}
	c.patches = append(c.patches, patch)
	t.ops.Drop(index)
	t.texts.Drop(index)
	if reshapes {
		c.reshaped = true
		t.revision++
		t.extents.Drop(index)
		t.summarise(index)
	}
}

// summarise enters a chunk into the summaries and returns its number of rows.
func (t *Trace) summarise(index int) int {
	t.passing = t.readExtents(t.passing, index)
	c, extents := &t.chunks[index], t.passing
	all := t.pyramid.set(c.firstBin, c.first, extents)
	if t.rows == 0 {
		t.Start, t.End = all.Start, all.End
	}
	t.Start, t.End = min(t.Start, all.Start), max(t.End, all.End)
	t.Activity.add(extents, 1)
	return len(extents)
}

// Rows returns the number of ops that can be read.
func (t *Trace) Rows() int { return t.rows }

// locate returns the chunk that holds a row, and the row's index there.
func (t *Trace) locate(row int) (chunk, index int) {
	if c := &t.chunks[t.recent]; row < c.first || row >= c.first+c.rows {
		t.recent = sort.Search(len(t.chunks), func(i int) bool { return t.chunks[i].first > row }) - 1
	}
	return t.recent, row - t.chunks[t.recent].first
}

// Op returns a row, which must not be changed.
func (t *Trace) Op(row int) *Op {
	chunk, index := t.locate(row)
	return &t.ops.Get(chunk).ops[index]
}

// Extent returns the extent of a row, running ops reaching to [Trace.End].
func (t *Trace) Extent(row int) Extent {
	chunk, index := t.locate(row)
	e := t.extents.Get(chunk)[index]
	if e.Running {
		e.End = t.End
	}
	return e
}

// StageEnd returns the end of one of op's stages, running ones reaching to [Trace.End].
func (t *Trace) StageEnd(op *Op, s Stage) int64 {
	if op.Running(s) {
		return t.End
	}
	return s.End
}

// LastExecution returns an op's last stage of execution, or its last that has ended. It returns
// nil if there is none near the end.
func (t *Trace) LastExecution(op *Op, ended bool) *Stage {
	const reach = 1024
	for i := len(op.Stages) - 1; i >= max(len(op.Stages)-reach, 0); i-- {
		if s := &op.Stages[i]; t.Kinds[s.Kind].Executes() && (!ended || !op.Running(*s)) {
			return s
		}
	}
	return nil
}

// Label returns the start of a row's label, on one line.
func (t *Trace) Label(row int) string {
	chunk, index := t.locate(row)
	return t.texts.Get(chunk).label(index)
}

// Text returns all the text of a row.
func (t *Trace) Text(row int) Text {
	chunk, index := t.locate(row)
	return t.texts.Get(chunk).text(index)
}

// unpack returns a blob's stream, valid until the next call.
func (t *Trace) unpack(id model.BlobID) wire.Reader {
	t.scratch = t.blobs.Load(t.scratch, id)
	return t.scratch
}

// readExtents may reuse the space of dst.
func (t *Trace) readExtents(dst []Extent, index int) []Extent {
	if t.runs != nil {
		return gather(t, index, &t.runs.extents, func(block int) []Extent { return t.blockExtents(dst, block) })
	}
	if !t.chunks[index].reshaped {
		return decodeExtents(dst, t.unpack(t.chunks[index].extents))
	}
	ops := t.ops.Get(index).ops
	extents := make([]Extent, len(ops))
	for i := range ops {
		extents[i] = ops[i].Extent()
	}
	return extents
}

func (t *Trace) readOps(index int) *chunkOps {
	if t.runs != nil {
		ops := gather(t, index, &t.runs.ops, t.blockOps)
		t.place(index, ops)
		t.findProducers(ops)
		return &chunkOps{ops: ops}
	}
	c := &t.chunks[index]
	decoded := &chunkOps{ops: new(opSpace).decode(t.unpack(c.geometry), c.first, t.Kinds)}
	for _, patch := range c.patches {
		decoded.lateText = replay(t.unpack(patch), decoded.ops, t.Kinds, decoded.lateText)
	}
	return decoded
}

// An OpScanner reads ops for a pass over many rows: into one buffer, where [Trace.Op]
// would allocate each chunk and fill the cache.
type OpScanner struct {
	trace     *Trace
	producers bool
	space     opSpace
}

// ScanOps returns a scanner. Unless it is asked for producers, the rows of dependencies are undefined.
func (t *Trace) ScanOps(producers bool) *OpScanner { return &OpScanner{trace: t, producers: producers} }

// From returns the ops from a row to the end of its chunk. They last until the
// next call, and must be neither changed nor given to [Op.Visit].
func (s *OpScanner) From(row int) []Op {
	t := s.trace
	index, at := t.locate(row)
	c := &t.chunks[index]
	if t.runs == nil && len(c.patches) == 0 {
		return s.space.decode(t.unpack(c.geometry), c.first, t.Kinds)[at:]
	}
	if t.runs == nil {
		return t.ops.Get(index).ops[at:] // its late text is read from the cache too
	}
	ops := gather(t, index, &t.runs.ops, func(block int) []Op { return t.decodeBlock(&s.space, block) })
	if t.place(index, ops); s.producers {
		t.findProducers(ops)
	}
	return ops[at:]
}

func (t *Trace) readText(index int) *chunkText {
	return new(chunkText).index(t.loadText(nil, index), t.chunks[index].rows)
}

// loadText returns the pieces of a chunk's text, reusing the space of dst.
func (t *Trace) loadText(dst []byte, index int) []byte {
	c := &t.chunks[index]
	if t.runs != nil {
		return t.gatherText(dst, c)
	}
	if dst = t.blobs.Load(dst, c.text); len(c.patches) > 0 {
		dst = append(dst, t.ops.Get(index).lateText...)
	}
	return dst
}
