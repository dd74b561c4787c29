package o3pipeview

import (
	"maps"
	"slices"
)

// Limits on what is kept of the lines about an op.
const (
	maxNoteBytes = 64 << 10 // for one op
	maxProducers = 1 << 10  // for one op
	ledgerSlots  = 1 << 12
	// Facts whose op does not come are given up when there are this many, or this much.
	maxWaiting      = 1 << 16
	maxWaitingBytes = 32 << 20
)

// facts is what lines outside an op's block say of it.
type facts struct {
	number    int64
	thread    int64
	memoryAt  int64 // when its memory access completed; 0 if unknown
	producers []int64
	reads     []*result
	result    *result
	detail    []byte
	text      []byte // of the notes
	notes     []note
}

// A note is a line that is shown with the stage open at its tick.
type note struct {
	tick       int64
	start, end int
}

// A result is what an op writes to renamed registers. It outlives the op, for those that read it.
type result struct {
	number   int64
	complete int64 // the op's tick; the highest possible if it has none, and 0 until its block comes
}

func (f *facts) size() int {
	return len(f.text) + len(f.detail) + 24*len(f.notes) + 8*(len(f.producers)+len(f.reads))
}

func (f *facts) addNote(tick int64, line []byte) {
	if start := len(f.text); start < maxNoteBytes {
		f.text = append(f.text, line[:min(len(line), maxNoteBytes-start)]...)
		if len(f.text) == maxNoteBytes {
			f.text = append(f.text, "… (further lines are left out)"...)
		}
		f.notes = append(f.notes, note{tick, start, len(f.text)})
	}
}

func (f *facts) addDetail(line []byte) {
	if len(f.detail) < maxNoteBytes {
		f.detail = append(append(f.detail, line[:min(len(line), maxNoteBytes)]...), '\n')
	}
}

func (f *facts) addProducer(number int64) { f.producers = addProducer(f.producers, number) }

func addProducer(producers []int64, number int64) []int64 {
	if len(producers) < maxProducers && !slices.Contains(producers, number) {
		return append(producers, number)
	}
	return producers
}

func (f *facts) addRead(r *result) {
	if len(f.reads) < maxProducers && r.number != f.number {
		f.reads = append(f.reads, r)
	}
}

// A ledger keeps facts until their op claims them. That is soon, as a rule, so a
// small table takes most and a map only those that it has displaced.
type ledger struct {
	slots     [ledgerSlots]*facts
	displaced map[int64]*facts
	bytes     int // of the displaced
	count     int
	abandoned int // ops whose dependencies were given up
	spares    []*facts
}

// factsOf returns the facts to which a line about an op is added.
func (p *parser) factsOf(number int64) *facts {
	if o := p.current; o != nil && o.number == number {
		if o.facts == nil {
			o.facts = p.ledger.fresh(number)
		}
		return o.facts
	}
	l := &p.ledger
	slot := &l.slots[number&(ledgerSlots-1)]
	if *slot == nil || (*slot).number != number {
		f := l.claim(number)
		if f == nil {
			f = l.fresh(number)
		}
		if *slot != nil {
			l.displace(*slot)
		}
		*slot = f
		l.count++
	}
	return *slot
}

func (l *ledger) fresh(number int64) *facts {
	if len(l.spares) == 0 {
		return &facts{number: number, thread: noThread}
	}
	f := l.spares[len(l.spares)-1]
	l.spares = l.spares[:len(l.spares)-1]
	f.number = number
	return f
}

func (l *ledger) displace(f *facts) {
	if l.displaced == nil || len(l.displaced) >= maxWaiting || l.bytes >= maxWaitingBytes {
		for _, old := range l.displaced {
			if old.depends() {
				l.abandoned++
			}
		}
		l.count -= len(l.displaced)
		l.displaced, l.bytes = map[int64]*facts{}, 0
	}
	l.displaced[f.number] = f
	l.bytes += f.size()
}

// claim removes and returns the facts of an op, or nil.
func (l *ledger) claim(number int64) (f *facts) {
	if slot := &l.slots[number&(ledgerSlots-1)]; *slot != nil && (*slot).number == number {
		f, *slot = *slot, nil
	} else if len(l.displaced) == 0 {
		return nil
	} else if f = l.displaced[number]; f == nil {
		return nil
	} else {
		delete(l.displaced, number)
		l.bytes -= f.size()
	}
	l.count--
	return f
}

// join adds later facts of an op to earlier ones, if there are any.
func (l *ledger) join(f, later *facts) *facts {
	if f == nil {
		return later
	}
	if f.thread == noThread {
		f.thread = later.thread
	}
	f.memoryAt = max(f.memoryAt, later.memoryAt)
	f.reads, f.detail = append(f.reads, later.reads...), append(f.detail, later.detail...)
	f.producers = append(f.producers, later.producers...)
	for _, n := range later.notes {
		f.addNote(n.tick, later.text[n.start:n.end])
	}
	l.recycle(later)
	return f
}

func (l *ledger) recycle(f *facts) {
	if cap(f.text)+cap(f.detail) <= maxKeptText {
		f.thread, f.memoryAt, f.result = noThread, 0, nil
		f.producers, f.reads, f.detail, f.text, f.notes = f.producers[:0], f.reads[:0], f.detail[:0], f.text[:0], f.notes[:0]
		l.spares = append(l.spares, f)
	}
}

func (f *facts) depends() bool { return len(f.producers)+len(f.reads) > 0 }

// lost counts, at the end, the ops whose dependencies did not reach them. Ops that
// were never printed, being still in flight, have lost nothing.
func (l *ledger) lost(printed *numberSet) int {
	lost := l.abandoned
	for _, f := range slices.AppendSeq(l.slots[:], maps.Values(l.displaced)) {
		if f != nil && f.depends() && printed.has(f.number) {
			lost++
		}
	}
	return lost
}
