package pipeline

// A Clock relates the ticks of a log to cycles. The zero Clock is that of a log
// that counts cycles itself.
type Clock struct {
	Origin int64 // the tick at which cycle 0 begins
	Period int64 // ticks per cycle
}

// Cycle returns the cycle in which a tick falls.
func (c Clock) Cycle(tick int64) int64 {
	if c.Period == 0 {
		return tick
	}
	if tick -= c.Origin; tick < 0 {
		return (tick+1)/c.Period - 1
	}
	return int64(uint64(tick) / uint64(c.Period)) // a signed division is a call in WebAssembly
}

// Tick returns the tick at which a cycle begins.
func (c Clock) Tick(cycle int64) int64 { return c.Origin + cycle*max(c.Period, 1) }

func (c Clock) convertExtents(extents []Extent) []Extent {
	for i := range extents {
		e := &extents[i]
		e.Start, e.End, e.Done = c.Cycle(e.Start), c.Cycle(e.End), c.Cycle(e.Done)
		if e.Fate == Retired {
			e.End++ // see [RunBuilder]
		}
	}
	return extents
}

func (c Clock) convertOps(ops []Op, kinds []Kind) []Op {
	for i := range ops {
		op := &ops[i]
		op.Born, op.Done = c.Cycle(op.Born), c.Cycle(op.Done)
		for j := range op.Stages {
			s := &op.Stages[j]
			s.Start, s.End = c.Cycle(s.Start), c.Cycle(s.End)
			if kinds[s.Kind].traits&Inclusive != 0 {
				s.End++
			}
		}
		for j := range op.Deps {
			op.Deps[j].At = c.Cycle(op.Deps[j].At)
		}
	}
	return ops
}

// Clock returns how the trace's cycles relate to the ticks of its log. The
// period is 0 if the log has no ticks.
func (t *Trace) Clock() Clock { return t.clock }

// SetPeriod overrides the ticks per cycle; 0 returns to what the parser said. It
// takes time linear in the rows, and does nothing if the log has no ticks.
func (t *Trace) SetPeriod(ticks int64) {
	if t.runs != nil {
		t.runs.override = max(ticks, 0)
		t.settle(false)
	}
}

// Revision returns a number that changes whenever rows that could already be
// read get other times or other row numbers. Added rows leave it as it is.
func (t *Trace) Revision() int { return t.revision }
