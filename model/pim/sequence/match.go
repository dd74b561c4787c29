package sequence

import (
	"fmt"

	"stagelight/model/pim"
	"stagelight/model/pim/internal/queue"
)

// A stream is a cursor over the sends and recvs of one core.
type stream struct {
	*pim.Core
	index  int
	column int32
	pc     int32 // of the next send or recv, or the length of the code
	after  int32 // the send or recv before that, or -1
	work   int32 // the note for what lies between the two, or noNote
	// wakes is the first instruction that is not an sldi. If that is a recv, the core is inactive until then.
	wakes int32
}

// head returns the next send or recv, or nil.
func (s *stream) head() *pim.Instr {
	if int(s.pc) == len(s.Code) {
		return nil
	}
	return &s.Code[s.pc]
}

func (b *builder) advance(s *stream) {
	s.after = s.pc
	s.pc, s.work = b.notes.scan(s.Core, s.pc+1, s.column != Edge)
}

// partner reports whether the head of a stream can be matched now, and returns
// the stream of its peer, which is nil for a core that is not in the program.
func (b *builder) partner(s *stream) (peer *stream, ready bool) {
	mine := s.head()
	if mine == nil {
		return nil, false
	}
	i := b.program.Index(mine.Peer())
	if i < 0 {
		return nil, true
	}
	peer = &b.streams[i]
	theirs := peer.head()
	return peer, theirs != nil && theirs.Op != mine.Op && theirs.Peer() == s.ID
}

// match pairs sends with recvs. The order of the arrows is that of sweeping over
// the cores by id, again and again, and taking one transfer at each core that
// has one ready. Sweeps cost cores × transfers, though, so each transfer is
// queued for the sweep and the core at which it would be found.
func (b *builder) match() {
	var ready queue.Queue
	var sweep float64
	at := -1
	offer := func(s *stream) (peer *stream) {
		peer, ok := b.partner(s)
		if !ok {
			return nil
		}
		first, second := s.index, s.index
		if peer != nil {
			first, second = min(s.index, peer.index), max(s.index, peer.index)
		}
		switch {
		case first > at:
			ready.Push(queue.Item{Time: sweep, ID: uint64(first)})
		case second > at:
			ready.Push(queue.Item{Time: sweep, ID: uint64(second)})
		default:
			ready.Push(queue.Item{Time: sweep + 1, ID: uint64(first)})
		}
		return peer
	}
	for i := range b.streams {
		if peer, _ := b.partner(&b.streams[i]); peer == nil || peer.index > i {
			offer(&b.streams[i])
		}
	}
	for len(ready) > 0 {
		next := ready.Pop()
		sweep, at = next.Time, int(next.ID)
		s := &b.streams[at]
		peer, _ := b.partner(s)
		b.transfer(s, peer)
		if offer(s) != peer && peer != nil {
			offer(peer)
		}
	}
}

// describe names the head of a stream for a message.
func (s *stream) describe() string {
	in, direction := s.head(), "to"
	if in.Op == pim.Recv {
		direction = "from"
	}
	return fmt.Sprintf("%v (%v of %d B %s core %d)", pim.Ref{Core: s.ID, PC: s.pc}, in.Op, in.Size(), direction, in.Peer())
}
