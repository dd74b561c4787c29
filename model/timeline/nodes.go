package timeline

import (
	"slices"

	"stagelight/model"
	"stagelight/model/wire"
)

// This file is the layout of the nodes. A million lanes have a million, so they too
// are stored in blobs, called shelves, and read as they are needed.

const shelfNodes = 256

// A node is a chunk of spans or flows, and the time that they cover.
type node struct {
	start, end   float64
	grain        float64 // 0 in a leaf
	first, count int32   // its children
	page, offset int32   // where its bytes are
}

// addNode takes the bytes of the page from offset on as a node's.
func (b *Builder) addNode(n node, offset int) {
	n.page, n.offset = int32(len(b.index.pages)), int32(offset)
	if b.nodes = append(model.Doubled(b.nodes), n); len(b.page) >= pageBytes {
		b.storePage()
	}
}

func (b *Builder) storeNodes() {
	w := b.page
	for shelf := range slices.Chunk(b.nodes, shelfNodes) {
		times := b.index.times()
		w = w[:0]
		wire.Each(&w, shelf, func(n node) {
			w = times.put(times.put(w, n.start), n.end)
			w.Len(int(n.page))
			w.Len(int(n.offset))
			if w.Len(int(n.count)); n.count > 0 {
				w.Len(int(n.first))
				w.Float(n.grain)
			}
		})
		b.index.shelves = append(b.index.shelves, b.sink.Store(w))
	}
	b.index.nodes = len(b.nodes)
}

func (t *Timeline) readShelf(index int) []node {
	r, times := new(wire.Reader(t.blobs.Load(nil, t.shelves[index]))), t.times()
	return wire.List(r, func() node {
		n := node{start: times.get(r), end: times.get(r), page: int32(r.Len()), offset: int32(r.Len()), count: int32(r.Len())}
		if n.count > 0 {
			n.first, n.grain = int32(r.Len()), r.Float()
		}
		return n
	})
}

func (t *Timeline) node(index int) *node {
	return &t.shelfCache.Get(index / shelfNodes)[index%shelfNodes]
}

func putBlobs(w *wire.Writer, ids []model.BlobID) {
	wire.Each(w, ids, func(id model.BlobID) { w.Len(int(id)) })
}

func readBlobs(r *wire.Reader) []model.BlobID {
	return wire.List(r, func() model.BlobID { return model.BlobID(r.Len()) })
}
