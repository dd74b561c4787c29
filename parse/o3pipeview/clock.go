package o3pipeview

import (
	"cmp"
	"math"
	"math/bits"

	"stagelight/model/pipeline"
)

// clock infers the origin and the period from the ticks of stages.
type clock struct {
	override  int64
	started   bool
	low, high int64
	period    int64 // divides every difference between ticks; 0 while all are equal
	phase     int64 // any tick modulo the period

	// A division per tick would cost as much as parsing it. n is a multiple of the
	// period if and only if n*inverse, rotated right by twos, is at most limit.
	inverse, limit uint64
	twos           int
}

func (c *clock) observe(o *op) {
	if !c.started {
		c.started, c.inverse = true, 1
		c.low, c.high, c.phase = o.ticks[fetch], o.ticks[fetch], o.ticks[fetch]
	}
	for s := o.reached; s != 0; s = s.rest() {
		tick := o.ticks[s.first()]
		if bits.RotateLeft64(uint64(tick-c.phase)*c.inverse, -c.twos) > c.limit {
			c.refine(tick)
		}
		c.low, c.high = min(c.low, tick), max(c.high, tick)
	}
}

// refine shortens the period for a tick that lies between two of its edges.
func (c *clock) refine(tick int64) {
	for rest := max(tick-c.phase, c.phase-tick); rest != 0; {
		c.period, rest = rest, c.period%rest
	}
	c.phase, c.limit = tick%c.period, math.MaxUint64/uint64(c.period)
	c.twos = bits.TrailingZeros64(uint64(c.period))
	odd := uint64(c.period) >> c.twos
	c.inverse = odd // right in 3 bits, which each round of Newton's method doubles
	for range 5 {
		c.inverse *= 2 - odd*c.inverse
	}
}

func (c *clock) guess() pipeline.Clock {
	return pipeline.Clock{Origin: c.low, Period: cmp.Or(c.override, c.period, 1)}
}
