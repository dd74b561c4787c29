package pftrace

import "cmp"

// A sequence is the state that the packets of one writer share.
type sequence struct {
	id     uint64
	texts  map[[2]uint64][]byte // by table and id
	clocks map[uint64]*clock
	sums   map[*track]float64 // of the counters that come as steps

	// Defaults.
	clock, track  uint64
	counterTracks [2][]uint64

	// Older writers name their thread, and count on from its reference time.
	thread, micros uint64
	hasMicros      bool
}

func (p *parser) sequence(id uint64, cleared bool) *sequence {
	s := p.latest
	if s == nil || s.id != id {
		s = p.sequences[id]
	}
	if s == nil {
		s = &sequence{id: id, texts: map[[2]uint64][]byte{}, clocks: map[uint64]*clock{}, sums: map[*track]float64{}}
		p.sequences[id] = s
	} else if cleared {
		*s = sequence{id: id, texts: map[[2]uint64][]byte{}, clocks: s.clocks, sums: map[*track]float64{}}
	}
	p.latest = s
	return s
}

func (s *sequence) intern(data []byte) {
	for table := (message{rest: data}); table.next(); {
		if table.number > internedAnnotationNames && table.number != internedStrings {
			continue
		}
		var id uint64
		var text []byte
		for m := (message{rest: table.bytes}); m.next(); {
			switch m.number {
			case internedID:
				id = m.value
			case internedText:
				text = append(text, m.bytes...)
			}
		}
		s.texts[[2]uint64{uint64(table.number), id}] = text
	}
}

func (s *sequence) text(table, id uint64) []byte { return s.texts[[2]uint64{table, id}] }

func (s *sequence) setDefaults(data []byte) {
	if data != nil {
		s.counterTracks = [2][]uint64{}
	}
	for m := (message{rest: data}); m.next(); {
		if m.number == packetClock {
			s.clock = m.value
		}
		for event := (message{rest: m.bytes}); m.number == packetEvent && event.next(); {
			switch event.number {
			case eventTrack:
				s.track = event.value
			case eventIntegerTracks, eventFloatTracks:
				event.addCounterTracks(&s.counterTracks)
			}
		}
	}
}

const monotonicClock, bootClock = 3, 6

// A clock is set against others by snapshots, which read several at once.
type clock struct {
	multiplier  int64
	incremental bool
	last        int64  // in its own unit
	base        uint64 // the clock that offset leads to; 0 for none
	offset      int64
}

// clocks converts timestamps to the nanoseconds of the trace's primary clock.
type clocks struct {
	primary uint64
	shared  map[uint64]*clock
}

func (c *clocks) table(id uint64, s *sequence) map[uint64]*clock {
	if id >= 64 && id < 128 {
		return s.clocks
	}
	return c.shared
}

func (c *clocks) synchronise(snapshot []byte, s *sequence) {
	if snapshot == nil {
		return
	}
	var base uint64
	read := map[uint64]*clock{}
	for each := (message{rest: snapshot}); each.next(); {
		if each.number == snapshotPrimary {
			c.primary = each.value
		}
		id, k := uint64(0), &clock{multiplier: 1}
		for m := (message{rest: each.bytes}); each.number == snapshotClock && m.next(); {
			switch m.number {
			case clockID:
				id = m.value
			case clockTimestamp:
				k.last = int64(m.value)
			case clockIncremental:
				k.incremental = m.value != 0
			case clockMultiplier:
				k.multiplier = int64(m.value)
			}
		}
		if read[id] = k; id != 0 && (base == 0 || id < base) {
			base = id
		}
	}
	if read[c.primary] != nil {
		base = c.primary
	}
	for id, k := range read {
		if id != base && base != 0 {
			k.base, k.offset = base, read[base].last*read[base].multiplier-k.last*k.multiplier
		}
		if table := c.table(id, s); k.base != 0 || table[id] == nil {
			table[id] = k
		}
	}
}

func (c *clocks) time(timestamp, id uint64, s *sequence) int64 {
	id = cmp.Or(id, s.clock, bootClock)
	time, k := int64(timestamp), c.table(id, s)[id]
	if k == nil {
		return time
	}
	if k.incremental {
		k.last += time
		time = k.last
	}
	time *= k.multiplier
	for hops := 0; k != nil && k.base != 0 && id != c.primary && hops < 4; hops++ {
		time, id = time+k.offset, k.base
		k = c.table(id, s)[id]
	}
	return time
}
