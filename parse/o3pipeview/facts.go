package o3pipeview

import "slices"

// Limits on what is kept of the lines about an op.
const (
	maxNoteBytes = 64 << 10 // for one op
	maxProducers = 1 << 10  // for one op
)

// facts is what lines outside an op's block say of it.
type facts struct {
	number    int64
	cpu       int
	twin      *facts // the next CPU's for the same number
	loggedAt  int64  // the log had reached this tick when they began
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
	born     int64 // the op's fetch tick, which tells it from other CPUs' ops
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

// join adds later facts of an op to earlier ones.
func (f *facts) join(later *facts) {
	if f.thread == noThread {
		f.thread = later.thread
	}
	f.memoryAt = max(f.memoryAt, later.memoryAt)
	f.reads, f.detail = append(f.reads, later.reads...), append(f.detail, later.detail...)
	for _, n := range later.notes {
		f.addNote(n.tick, later.text[n.start:n.end])
	}
}
