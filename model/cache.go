package model

// A Cache keeps decoded chunks. Chunk i has slot i modulo the size, which suits
// a viewer: what is on screen is a run of neighbours.
type Cache[T any] struct {
	slots []slot[T]
	read  func(index int) T
}

type slot[T any] struct {
	tag   int // the index plus one; 0 if empty
	value T
}

// NewCache returns a cache of the given size that fills itself with read.
func NewCache[T any](size int, read func(index int) T) Cache[T] {
	return Cache[T]{make([]slot[T], size), read}
}

// Get returns a chunk.
func (c *Cache[T]) Get(index int) T {
	s := &c.slots[index%len(c.slots)]
	if s.tag != index+1 {
		*s = slot[T]{index + 1, c.read(index)}
	}
	return s.value
}

// Drop forgets a chunk.
func (c *Cache[T]) Drop(index int) {
	if s := &c.slots[index%len(c.slots)]; s.tag == index+1 {
		*s = slot[T]{}
	}
}
