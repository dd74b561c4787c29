package o3pipeview

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	// The window spans between minSpan and maxSpan sequence numbers, less the margin.
	// An op that is later than that costs the trace a merge, nothing worse.
	minSpan = 1 << 10
	maxSpan = 1 << 14
	// margin leaves the next few numbers a free home in the [pool].
	margin = 256
	// maxHeldOps and maxHeldBytes bound what waits, in the ring and among the late
	// ops each, where numbers repeat or ops have much text.
	maxHeldOps   = 2 * maxSpan
	maxHeldBytes = 16 << 20
)

// A window sorts ops by sequence number in bounded memory. A ring holds those
// with the highest numbers. Any that come too late for it leave in sorted batches
// of their own.
//
// The ring starts at its widest, and then narrows to what the file has needed so
// far: a load takes little more than half the time if the ring fits a CPU's cache.
type window struct {
	release func(*op)

	ring     [maxSpan]*op // by number; the latest of a slot first
	occupied [maxSpan / 64]uint64
	low      int64 // the ring holds numbers from here on
	high     int64 // up to this one
	held     load

	span  int64 // a power of two
	lag   int64 // the most that an op has been behind, of those that a ring could hold
	added int
	wide  bool // it must not narrow

	late     []lateOp
	lateLoad load
	run      int // how many ops in a row have been late

	twins []*op
}

// A load is an amount of ops. Bytes are counted only to decide when it is too much.
type load struct{ ops, bytes int }

func (l *load) add(o *op, sign int) {
	l.ops, l.bytes = l.ops+sign, l.bytes+sign*o.size
}

func (l *load) full() bool { return l.ops >= maxHeldOps || l.bytes >= maxHeldBytes }

// A lateOp has its op's sort key at hand.
type lateOp struct {
	number, tick int64
	arrival      int
	op           *op
}

// fit adapts the span to an op that is some numbers behind the highest.
func (w *window) fit(lag int64) {
	if lag < maxSpan {
		w.lag = max(w.lag, lag)
	}
	if w.wide {
		w.span = maxSpan
	} else if w.added >= maxSpan {
		w.span = min(max(int64(1)<<bits.Len64(uint64(w.lag+w.lag/4+margin)), minSpan), maxSpan)
	}
}

// widen keeps the ring at its widest, or lets it narrow again.
func (w *window) widen(wide bool) {
	if wide != w.wide {
		w.wide = wide
		w.fit(0)
	}
}

func (w *window) add(o *op) {
	w.high = max(w.high, o.number)
	if w.added++; w.high-o.number > w.lag || w.added == maxSpan {
		w.fit(w.high - o.number)
	}
	if o.number < w.low {
		w.addLate(o)
		return
	}
	w.run = 0
	if low := o.number - w.span + margin; low > w.low {
		w.advance(low)
	}
	slot := o.number & (maxSpan - 1)
	o.next, w.ring[slot] = w.ring[slot], o
	w.occupied[slot/64] |= 1 << (slot & 63)
	for w.held.add(o, 1); w.held.full(); {
		w.advance(w.low + 64)
	}
}

// advance releases the ops with numbers below low.
func (w *window) advance(low int64) {
	for w.low < low && w.held.ops > 0 {
		slot := w.low & (maxSpan - 1)
		if ahead := w.occupied[slot/64] >> (slot & 63); ahead&1 == 0 {
			w.low += min(int64(bits.TrailingZeros64(ahead)), 64-slot&63)
			continue
		}
		o := w.ring[slot]
		w.ring[slot] = nil
		w.occupied[slot/64] &^= 1 << (slot & 63)
		w.low++
		if o.next == nil {
			w.held.add(o, -1)
			w.release(o)
		} else {
			w.releaseTwins(o)
		}
	}
	w.low = low
}

// releaseTwins releases a list of ops with one number, in order of fetch.
func (w *window) releaseTwins(o *op) {
	for w.twins = w.twins[:0]; o != nil; o = o.next {
		w.twins = append(w.twins, o)
	}
	slices.Reverse(w.twins)
	slices.SortStableFunc(w.twins, func(a, b *op) int { return cmp.Compare(a.ticks[fetch], b.ticks[fetch]) })
	for _, twin := range w.twins {
		w.held.add(twin, -1)
		w.release(twin)
	}
}

func (w *window) addLate(o *op) {
	w.run++
	w.late = append(w.late, lateOp{o.number, o.ticks[fetch], len(w.late), o})
	if w.lateLoad.add(o, 1); !w.lateLoad.full() {
		return
	}
	// If the numbers have started again, the ring follows them. That saves sorting,
	// and keeps one wild number from making all that follow it late.
	restart := w.run > len(w.late)/2
	highest := w.flushLate()
	if restart {
		w.advance(w.low + maxSpan)
		w.low, w.high = highest+1, highest
	}
}

// flushLate releases the late ops and returns the highest of their numbers.
func (w *window) flushLate() (highest int64) {
	slices.SortFunc(w.late, func(a, b lateOp) int {
		if a.number != b.number {
			return cmp.Compare(a.number, b.number)
		}
		return cmp.Or(cmp.Compare(a.tick, b.tick), a.arrival-b.arrival)
	})
	for _, l := range w.late {
		highest = l.number
		w.release(l.op)
	}
	w.late, w.lateLoad = w.late[:0], load{}
	return highest
}

func (w *window) flush() {
	w.flushLate()
	w.advance(w.low + maxSpan)
}
