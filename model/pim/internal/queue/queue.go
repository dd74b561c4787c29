// Package queue is a priority queue for inner loops, where container/heap would
// box every item and call through an interface for every comparison.
package queue

// An Item is ordered by its time, then by its ID.
type Item struct {
	Time float64
	ID   uint64
}

func (a Item) before(b Item) bool { return a.Time < b.Time || a.Time == b.Time && a.ID < b.ID }

// A Queue is a binary heap. Its zero value is empty.
type Queue []Item

// Push adds an item.
func (q *Queue) Push(item Item) {
	*q = append(*q, item)
	heap := *q
	i := len(heap) - 1
	for ; i > 0 && item.before(heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = item
}

// Pop removes the first item of a queue that is not empty.
func (q *Queue) Pop() Item {
	heap := *q
	n := len(heap) - 1
	first, moved := heap[0], heap[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(moved) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = moved
	*q = heap[:n]
	return first
}
