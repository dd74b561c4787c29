package o3pipeview

import (
	"maps"
	"slices"
)

const (
	ledgerSlots = 1 << 12
	// Facts whose op does not come are given up when there are this many, or this much.
	maxWaiting      = 1 << 16
	maxWaitingBytes = 32 << 20
)

// A ledger keeps facts until their op claims them. That is soon, as a rule, so a
// small table takes most and a map only those that it has displaced. Both hold
// lists of twins: the facts of each CPU for one number, oldest first.
type ledger struct {
	slots     [ledgerSlots]*facts
	displaced map[int64]*facts
	bytes     int // of the displaced
	count     int
	abandoned int // ops whose facts were given up
	spares    []*facts
	cpus      cpuSet
}

// factsOf returns the facts to which a line about an op is added.
func (l *ledger) factsOf(cpu int, number, now int64) *facts {
	link := l.twins(number)
	for ; *link != nil; link = &(*link).twin {
		if (*link).cpu == cpu {
			return *link
		}
	}
	var f *facts
	if n := len(l.spares); n > 0 {
		f, l.spares = l.spares[n-1], l.spares[:n-1]
	} else {
		f = &facts{thread: noThread}
	}
	f.number, f.cpu, f.loggedAt, *link = number, cpu, now, f
	l.count++
	return f
}

// twins gives a number its slot, and returns that.
func (l *ledger) twins(number int64) **facts {
	slot := &l.slots[number&(ledgerSlots-1)]
	if *slot == nil || (*slot).number != number {
		f := l.displaced[number]
		if f != nil {
			delete(l.displaced, number)
			l.bytes -= f.sizeWithTwins()
		}
		if *slot != nil {
			l.displace(*slot)
		}
		*slot = f
	}
	return slot
}

func (f *facts) sizeWithTwins() (size int) {
	for ; f != nil; f = f.twin {
		size += f.size()
	}
	return size
}

func (l *ledger) displace(f *facts) {
	if l.displaced == nil || len(l.displaced) >= maxWaiting || l.bytes >= maxWaitingBytes {
		for _, old := range l.displaced {
			for ; old != nil; old = old.twin {
				l.abandoned, l.count = l.abandoned+1, l.count-1
			}
		}
		l.displaced, l.bytes = map[int64]*facts{}, 0
	}
	l.displaced[f.number] = f
	l.bytes += f.sizeWithTwins()
}

// misfit is the score of facts that cannot be an op's.
const misfit = -1

// claim removes and returns the facts with an op's number that score highest, or nil.
func (l *ledger) claim(o *op, score func(*facts, *op) int64) *facts {
	if f := l.slots[o.number&(ledgerSlots-1)]; (f == nil || f.number != o.number) && l.displaced[o.number] == nil {
		return nil
	}
	var best **facts
	highest := int64(misfit)
	for link := l.twins(o.number); *link != nil; link = &(*link).twin {
		if s := score(*link, o); s > highest {
			best, highest = link, s
		}
	}
	if best == nil {
		return nil
	}
	f := *best
	*best, f.twin = f.twin, nil
	l.count--
	l.cpus.all[f.cpu].served(o.number)
	return f
}

func (l *ledger) recycle(f *facts) {
	if cap(f.text)+cap(f.detail) <= maxKeptText {
		f.thread, f.memoryAt, f.result = noThread, 0, nil
		f.producers, f.reads, f.detail, f.text, f.notes = f.producers[:0], f.reads[:0], f.detail[:0], f.text[:0], f.notes[:0]
		l.spares = append(l.spares, f)
	}
}

// lost counts, at the end, the ops whose facts did not reach them. Ops that were
// never printed, being still in flight, have lost nothing.
func (l *ledger) lost(printed *numberSet) int {
	lost := l.abandoned
	for _, f := range slices.AppendSeq(l.slots[:], maps.Values(l.displaced)) {
		for ; f != nil; f = f.twin {
			if printed.has(f.number) && (!l.cpus.several() || l.cpus.all[f.cpu].passed(f.number)) {
				lost++
			}
		}
	}
	return lost
}
