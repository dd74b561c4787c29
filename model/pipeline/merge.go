package pipeline

import (
	"cmp"
	"container/heap"
	"slices"
)

// A cursor is how far a merge has come in one block.
type cursor struct {
	next      key
	block, at int
	keys      []key // nil until the merge reaches the block, and again once it has left
}

// before breaks ties by the order of sealing.
func (c *cursor) before(other *cursor) bool {
	return c.next.before(other.next) || c.next == other.next && c.block < other.block
}

// cursors is a heap.
type cursors []*cursor

func (h cursors) Len() int           { return len(h) }
func (h cursors) Less(i, j int) bool { return h[i].before(h[j]) }
func (h cursors) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cursors) Push(c any)        { *h = append(*h, c.(*cursor)) }

func (h *cursors) Pop() any {
	c := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return c
}

// leads reports whether the top of the heap is still in its place.
func (h cursors) leads() bool {
	return (len(h) < 2 || h[0].before(h[1])) && (len(h) < 3 || h[0].before(h[2]))
}

// mergeBlocks deals the rows of all blocks into chunks, in order. It holds the
// keys of only those blocks that overlap.
func mergeBlocks(blocks []block, keysOf func(block int) []key) []chunk {
	waiting := make(cursors, len(blocks))
	for i := range blocks {
		waiting[i] = &cursor{next: blocks[i].first, block: i}
	}
	heap.Init(&waiting)
	var chunks []chunk
	for len(waiting) > 0 {
		c := chunk{firstKey: waiting[0].next}
		for len(waiting) > 0 && c.rows < chunkRows {
			p := waiting.take(chunkRows-c.rows, keysOf)
			p.to = uint16(c.rows)
			c.parts, c.rows = append(c.parts, p), c.rows+int(p.count)
		}
		// In this order, putting the chunk together decodes each block once.
		slices.SortFunc(c.parts, func(a, b part) int { return cmp.Compare(a.block, b.block) })
		chunks = append(chunks, c)
	}
	return chunks
}

// take removes the next rows, at most most and all of one block.
func (h *cursors) take(most int, keysOf func(block int) []key) part {
	c := (*h)[0]
	if c.keys == nil {
		c.keys = keysOf(c.block)
	}
	p := part{block: int32(c.block), from: uint16(c.at)}
	for {
		p.count++
		if c.at++; c.at == len(c.keys) {
			c.keys = nil
			heap.Pop(h)
			return p
		}
		if c.next = c.keys[c.at]; int(p.count) == most || !h.leads() {
			heap.Fix(h, 0)
			return p
		}
	}
}
