package pipeline

import (
	"cmp"
	"slices"
	"sort"

	"stagelight/model"
	"stagelight/model/wire"
)

// This file is the reading side of a [RunBuilder]. Such a trace's chunks are not
// stored but put together from parts of blocks; in the usual case, from one whole block.

// A block is a sealed run of ops in ascending order, in ticks.
type block struct {
	blobs
	ids         model.BlobID
	rows        int
	first, last key
}

// A part copies rows from a block into a chunk.
type part struct {
	block           int32
	from, to, count uint16
}

// runs is what a Trace knows beyond its chunks if it comes from a [RunBuilder].
type runs struct {
	blocks   []block
	last     key  // of the last row
	unmerged bool // some blocks belong among the rows, and wait for the next merge
	stated   Clock
	override int64

	chunkKeys model.Cache[[]key]
	// Blocks that several chunks share.
	keys    model.Cache[[]key]
	extents model.Cache[[]Extent]
	ops     model.Cache[[]Op]
	texts   model.Cache[*chunkText]
}

// resetRunCaches uses prime sizes, as blocks that overlap tend to lie a round number apart.
func (t *Trace) resetRunCaches() {
	r := t.runs
	r.chunkKeys = model.NewCache(64, func(index int) []key { return gather(t, index, &r.keys, t.blockKeys) })
	r.keys = model.NewCache(127, t.blockKeys)
	r.extents = model.NewCache(127, func(block int) []Extent { return t.blockExtents(nil, block) })
	r.ops = model.NewCache(31, t.blockOps)
	r.texts = model.NewCache(13, t.blockText)
}

func (t *Trace) addBlock(record *wire.Reader) {
	r := t.runs
	b := block{readBlobs(record), model.BlobID(record.Len()), record.Len(), key{record.Int(), record.Int()}, key{record.Int(), record.Int()}}
	r.blocks = append(r.blocks, b)
	if t.rows > 0 && b.first.before(r.last) {
		r.unmerged = true
		return
	}
	r.last = b.last
	t.addChunk(chunk{rows: b.rows, firstKey: b.first, parts: []part{{block: int32(len(r.blocks) - 1), count: uint16(b.rows)}}})
}

func (t *Trace) setClock(stated Clock) {
	if t.runs == nil {
		t.runs = &runs{}
	}
	t.runs.stated = stated
	t.settle(t.runs.unmerged)
}

// settle brings the rows up to date with the clock and, if asked, with the blocks that wait.
func (t *Trace) settle(merge bool) {
	r := t.runs
	clock := Clock{r.stated.Origin, cmp.Or(r.override, r.stated.Period)}
	if !merge && clock == t.clock {
		t.resetOps() // a producer that was missing may have come since
		return
	}
	chunks := t.chunks
	if merge {
		chunks, r.unmerged = mergeBlocks(r.blocks, t.blockKeys), false
		for _, b := range r.blocks {
			if r.last.before(b.last) {
				r.last = b.last
			}
		}
	}
	if t.rows > 0 {
		t.revision++
	}
	t.clock, t.chunks, t.rows, t.recent = clock, nil, 0, 0
	t.pyramid, t.Activity = pyramid{}, Activity{}
	t.resetCaches()
	t.resetRunCaches()
	for _, c := range chunks {
		t.addChunk(c)
	}
}

func (t *Trace) blockKeys(index int) []key {
	b := &t.runs.blocks[index]
	extents := decodeExtents(nil, t.unpack(b.extents))
	return decodeKeys(t.unpack(b.ids), extents)
}

func (t *Trace) blockExtents(dst []Extent, index int) []Extent {
	return t.clock.convertExtents(decodeExtents(dst, t.unpack(t.runs.blocks[index].extents)))
}

func (t *Trace) blockOps(index int) []Op { return t.decodeBlock(new(opSpace), index) }

func (t *Trace) decodeBlock(space *opSpace, index int) []Op {
	return t.clock.convertOps(space.decode(t.unpack(t.runs.blocks[index].geometry), 0, t.Kinds), t.Kinds)
}

func (t *Trace) blockText(index int) *chunkText {
	b := &t.runs.blocks[index]
	return new(chunkText).index(t.blobs.Load(nil, b.text), b.rows)
}

// wholeBlock returns the block that a chunk consists of, if it is that simple.
func (t *Trace) wholeBlock(c *chunk) (block int, ok bool) {
	block = int(c.parts[0].block)
	return block, len(c.parts) == 1 && c.rows == t.runs.blocks[block].rows
}

// gather puts together one column of a chunk. shared is a cache of read.
func gather[T any](t *Trace, index int, shared *model.Cache[[]T], read func(block int) []T) []T {
	c := &t.chunks[index]
	if block, ok := t.wholeBlock(c); ok {
		return read(block)
	}
	rows := make([]T, c.rows)
	for _, p := range c.parts {
		copy(rows[p.to:], shared.Get(int(p.block))[p.from:p.from+p.count])
	}
	return rows
}

func (t *Trace) gatherText(dst []byte, c *chunk) []byte {
	if block, ok := t.wholeBlock(c); ok {
		return t.blobs.Load(dst, t.runs.blocks[block].text)
	}
	data := wire.Writer(dst[:0])
	for _, p := range c.parts {
		text := t.runs.texts.Get(int(p.block))
		for i := range p.count {
			data = text.copyOp(data, int(p.from+i), int(p.to+i))
		}
	}
	return data
}

// place numbers the ops of a chunk by where they have ended up.
func (t *Trace) place(index int, ops []Op) {
	c := &t.chunks[index]
	retired := c.retiredBefore
	_, whole := t.wholeBlock(c)
	for i := range ops {
		op := &ops[i]
		if !whole {
			op.Deps = slices.Clone(op.Deps) // the block's own stay in a cache
		}
		for j := range op.Deps {
			op.Deps[j].Row -= op.Row // leaves the ticks by which the producer was born earlier
		}
		if op.Row = c.first + i; op.Fate == Retired {
			op.RetireID = retired
			retired++
		}
	}
}

// findProducers gives the dependencies of ops that are placed their rows.
func (t *Trace) findProducers(ops []Op) {
	for i := range ops {
		op := &ops[i]
		for j := range op.Deps {
			// As a rule, ids neither skip nor repeat.
			dep := &op.Deps[j]
			if at := int64(i) - (op.ID - dep.ID); at > 0 && at < int64(i) && ops[at].ID == dep.ID && ops[at-1].ID != dep.ID && ops[at+1].ID != dep.ID {
				dep.Row = ops[at].Row
			} else {
				dep.Row = t.producer(op.Row, key{dep.ID, t.keyOf(op.Row).born - int64(dep.Row)})
			}
		}
	}
}

func (t *Trace) keyOf(row int) key {
	chunk, index := t.locate(row)
	return t.runs.chunkKeys.Get(chunk)[index]
}

// rowsUpTo returns the number of rows whose key is no higher than k.
func (t *Trace) rowsUpTo(k key) int {
	index := max(sort.Search(len(t.chunks), func(i int) bool { return k.before(t.chunks[i].firstKey) })-1, 0)
	keys := t.runs.chunkKeys.Get(index)
	return t.chunks[index].first + sort.Search(len(keys), func(i int) bool { return k.before(keys[i]) })
}

// equalBefore returns the number of earlier rows that have the key of a row.
func (t *Trace) equalBefore(row int) int {
	k := t.keyOf(row)
	if row == 0 || t.keyOf(row-1) != k {
		return 0
	}
	return row - t.rowsUpTo(key{k.id, k.born - 1})
}

// producer returns the row with k's id, or [NoRow]. Where several CPUs have used
// the id, that is the last to be born no later than k, or else the first. CPUs in
// lockstep log in the same order each cycle, so of equals it has the consumer's rank.
func (t *Trace) producer(consumer int, k key) int {
	switch row := t.rowsUpTo(k); {
	case row > 0 && t.keyOf(row-1).id == k.id:
		if equals := t.equalBefore(row - 1); equals > 0 {
			return row - 1 - max(equals-t.equalBefore(consumer), 0)
		}
		return row - 1
	case row < t.rows && t.keyOf(row).id == k.id:
		return row
	}
	return NoRow
}
