package pftrace

// This file reads what older writers have in place of tracks and of the timestamps of packets.

// declareTask makes a track of a thread or a process that is described without one.
func (p *parser) declareTask(data []byte, isProcess bool, s *sequence) {
	id := uint64(0x9e3779b97f4a7c15) // far from the ids that writers count up
	for m := (message{rest: data}); m.next(); {
		if m.number == taskPID {
			id ^= m.value << 32
		} else if m.number == threadTID && !isProcess {
			id ^= m.value + 1
		}
	}
	if p.track(id).describeTask(data, isProcess); !isProcess {
		s.thread, s.micros, s.hasMicros = id, 0, true
		s.refer(data, id)
	}
}

// refer gives a sequence to a thread, if its descriptor has a reference time.
func (s *sequence) refer(thread []byte, track uint64) {
	for m := (message{rest: thread}); m.next(); {
		if m.number == threadReference {
			s.thread, s.micros, s.hasMicros = track, m.value, true
		}
	}
}

// ownTime returns the time that the event has in itself, or else that of its packet.
func (p *parser) ownTime(ofPacket int64, s *sequence) (time int64, ok bool) {
	micros := p.event.absolute
	if p.event.hasDelta {
		s.micros += p.event.delta
		micros = s.micros
	} else if micros == 0 {
		return ofPacket, true
	}
	return p.clocks.time(min(micros, maxTime/1000+1)*1000, monotonicClock, s), s.hasMicros || !p.event.hasDelta
}
