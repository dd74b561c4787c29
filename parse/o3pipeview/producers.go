package o3pipeview

import "math"

// A deps record gives its producers by number, which every core uses. The trace tells
// such twins apart by their fetch tick, and this file finds that tick.

// A namesake is what is kept of an op that has left the window.
type namesake struct {
	number, born int64
	complete     int64 // the highest possible if it never did
	core         int   // as in [op]
}

// namesakes holds the ops of the latest numbers, more than a core has in flight.
type namesakes [ledgerSlots][]namesake

func (n *namesakes) of(number int64) []namesake {
	if twins := n[number&(ledgerSlots-1)]; len(twins) > 0 && twins[0].number == number {
		return twins
	}
	return nil
}

func (n *namesakes) add(o *op) {
	slot := &n[o.number&(ledgerSlots-1)]
	if twins := n.of(o.number); len(twins) == 0 || len(twins) == maxCPUs {
		*slot = (*slot)[:0]
	}
	*slot = append(*slot, namesake{o.number, o.ticks[fetch], o.completion(), o.core})
}

func (o *op) completion() int64 {
	if o.reached.has(complete) {
		return o.ticks[complete]
	}
	return math.MaxInt64
}

// lead returns the ticks by which a producer was fetched before an op that needed it
// at a tick, or 0 if that is not known. An op without records of its own has no known
// core. Of those, the producer was fetched no later than the next op of the
// consumer's core. It is likely to be complete in time, and to have as many cores ahead of it.
func (n *namesakes) lead(o *op, producer, needed int64) (lead int64) {
	const reach = 8
	latest := o.ticks[fetch]
	for number := producer + 1; number < min(o.number, producer+reach); number++ {
		for _, twin := range n.of(number) {
			if twin.core == o.core {
				latest = min(latest, twin.born)
			}
		}
	}
	best, ahead := 0, len(n.of(o.number))
	for rank, twin := range n.of(producer) { // in order of fetch
		score := 0
		switch {
		case twin.born > o.ticks[fetch], twin.core != o.core && (twin.core != 0 || twin.born > latest):
			continue
		case twin.core == o.core:
			score = 4
		case twin.complete <= needed:
			score = 2
		}
		if rank == ahead {
			score++
		}
		if score >= best {
			best, lead = score, o.ticks[fetch]-twin.born
		}
	}
	return lead
}
