package analysis

import (
	"slices"
	"sort"

	"stagelight/model/pipeline"
)

const (
	// agreement is how many instructions in a row must match for two runs to be back in step.
	agreement = 8
	// lookahead is how many retired ops are searched for that, in each run.
	lookahead = 1 << 14
)

// A Run is Rows consecutive rows that are the same instructions in both traces.
type Run struct{ A, B, Rows int32 }

// An Alignment pairs the rows of two traces. Its runs rise in both.
type Alignment struct {
	Runs         []Run
	RowsA, RowsB int
}

// ToB returns the row of B that goes with a row of A. A row without a partner,
// such as a flushed one, keeps its distance from the pair before it, as far as
// the pair after it allows. It returns [pipeline.NoRow] only if B is empty.
func (a *Alignment) ToB(row int) int {
	return a.cross(row, a.RowsB, func(r Run) (int32, int32) { return r.A, r.B })
}

// ToA is [Alignment.ToB] the other way.
func (a *Alignment) ToA(row int) int {
	return a.cross(row, a.RowsA, func(r Run) (int32, int32) { return r.B, r.A })
}

func (a *Alignment) cross(row, rows int, ends func(Run) (here, there int32)) int {
	next := sort.Search(len(a.Runs), func(i int) bool { here, _ := ends(a.Runs[i]); return int(here) > row })
	if next > 0 {
		here, there := ends(a.Runs[next-1])
		row += int(there - here)
	}
	if next < len(a.Runs) {
		_, there := ends(a.Runs[next])
		row = min(row, int(there))
	}
	return min(max(row, 0), rows-1)
}

func (a *Alignment) pair(rowA, rowB int32) {
	if n := len(a.Runs); n > 0 {
		if last := &a.Runs[n-1]; last.A+last.Rows == rowA && last.B+last.Rows == rowB {
			last.Rows++
			return
		}
	}
	a.Runs = append(a.Runs, Run{rowA, rowB, 1})
}

// A retirement is one op of the stream that is aligned.
type retirement struct {
	hash uint64 // of its PC, or else its label
	done int64
	row  int32
}

// A stream reads the retired ops of one thread ahead of the alignment, and has
// every op accounted for on the way, so that a comparison is one pass.
type stream struct {
	*ledger
	thread  int32
	pending []retirement
	head    int // in pending
	seen    []sighting
}

// A sighting is where some sequence of instructions was first met in one search.
type sighting struct {
	hash           uint64
	search, offset int32
}

func newStream(trace *pipeline.Trace, thread string) *stream {
	return &stream{ledger: wholeLedger(trace, nil), thread: int32(max(slices.Index(trace.Threads, thread), 0))}
}

// at returns the op at an offset from the head, or nil past the end. It is valid until the next call.
func (s *stream) at(offset int) *retirement {
	for s.head+offset >= len(s.pending) {
		if s.nextRow == s.trace.Rows() {
			return nil
		}
		s.read()
	}
	return &s.pending[s.head+offset]
}

const hashFactor = 0x9e3779b97f4a7c15

// hashKey hashes a site's key without its thread.
func hashKey(key []byte) uint64 {
	hash := uint64(1)
	for _, c := range key[threadSize:] {
		hash = (hash + uint64(c)) * hashFactor
	}
	return hash ^ hash>>32
}

func (s *stream) read() {
	if s.head > len(s.pending)/2 {
		s.pending, s.head = slices.Delete(s.pending, 0, s.head), 0
	}
	ops := s.scanner.From(s.nextRow)
	for i := range ops {
		op := &ops[i]
		if s.add(op); op.Fate == pipeline.Retired && op.Thread == s.thread {
			s.pending = append(s.pending, retirement{s.sites.last.hash, op.Done, int32(op.Row)})
		}
	}
}

// sequence returns a hash of the instructions from an offset on. The end of the stream is part of it.
func (s *stream) sequence(offset int) (hash uint64) {
	for i := range agreement {
		if op := s.at(offset + i); op != nil {
			hash += op.hash
		}
		hash *= hashFactor
	}
	return hash
}

// sighting returns the slot of a sequence. Of two that share one the later is
// lost, which [stepBack] makes up for.
func (s *stream) sighting(hash uint64) *sighting {
	const bits = 16
	if s.seen == nil {
		s.seen = make([]sighting, 1<<bits)
	}
	return &s.seen[hash>>(64-bits)]
}

// rejoin returns how many ops each stream must skip to agree with the other
// again, as few as can be. Its work is in proportion to that number. Each search
// has a number of its own, above 0.
func rejoin(streams [2]*stream, search int32) (skip [2]int) {
	for offset := range lookahead {
		more := false
		for side, s := range streams {
			if s.at(offset) == nil {
				continue
			}
			more, skip[side] = true, offset+1
			hash := s.sequence(offset)
			if own := s.sighting(hash); own.search != search {
				*own = sighting{hash, search, int32(offset)}
			}
			if other := streams[1-side].sighting(hash); other.search == search && other.hash == hash {
				skip[side], skip[1-side] = offset, int(other.offset)
				return stepBack(streams, skip)
			}
		}
		if !more {
			break
		}
	}
	return skip
}

// stepBack skips less where the streams agree already before the place found.
func stepBack(streams [2]*stream, skip [2]int) [2]int {
	for min(skip[0], skip[1]) > 0 && streams[0].at(skip[0]-1).hash == streams[1].at(skip[1]-1).hash {
		skip = [2]int{skip[0] - 1, skip[1] - 1}
	}
	return skip
}
