// Package ring models one ring of stages between a producer and a consumer.
// Its times are the user's guesses; it has not been compared with hardware.
package ring

import (
	"fmt"
	"math"

	"stagelight/model/panel"
)

// The limits of [Params].
const (
	MaxStages = 256
	MaxTiles  = 20_000
	MaxTime   = 1e9
	MinTime   = 0.001 // of computing a tile
)

// Params are the inputs of the model.
type Params struct {
	Stages int
	// Lag is how many later tiles must have arrived before the consumer returns a slot.
	Lag   int
	Tiles int

	Issue   float64 // the least time from one load to the next
	Latency float64 // of a load
	Compute float64 // of a tile
}

// Check returns why the model cannot run, if it cannot.
func (p Params) Check() error {
	within := func(v, low float64) bool { return v >= low && v <= MaxTime }
	switch {
	case p.Stages < 1 || p.Stages > MaxStages:
		return fmt.Errorf("the stages must be from 1 to %d", MaxStages)
	case p.Tiles < 1 || p.Tiles > MaxTiles:
		return fmt.Errorf("the tiles must be from 1 to %s", panel.Int(MaxTiles))
	case p.Lag < 0:
		return fmt.Errorf("the release lag must be 0 or more, not %d", p.Lag)
	case p.Lag >= p.Stages:
		return fmt.Errorf("a release lag of %d deadlocks a ring of %s: the consumer keeps every slot while it waits for another tile. The lag must be below the stages",
			p.Lag, panel.Count(p.Stages, "stage"))
	case !within(p.Issue, 0):
		return fmt.Errorf("the gap between loads must be from 0 to %s", panel.Number(MaxTime))
	case !within(p.Latency, 0):
		return fmt.Errorf("the load latency must be from 0 to %s", panel.Number(MaxTime))
	case !within(p.Compute, MinTime):
		return fmt.Errorf("the compute per tile must be from %v to %s", MinTime, panel.Number(MaxTime))
	}
	return nil
}

// A Tile holds the times of one tile, which uses the slot of its number modulo the stages.
type Tile struct {
	Acquire, Full, Start, Done, Release float64
}

// Run follows every tile. The parameters must pass [Params.Check].
func (p Params) Run() []Tile {
	tiles := make([]Tile, p.Tiles)
	for k := range tiles {
		t := &tiles[k]
		if k > 0 {
			t.Acquire, t.Start = tiles[k-1].Acquire+p.Issue, tiles[k-1].Done
		}
		if k >= p.Stages {
			t.Acquire = max(t.Acquire, tiles[k-p.Stages].Release)
		}
		t.Full = t.Acquire + p.Latency
		t.Start = max(t.Start, t.Full)
		t.Done = t.Start + p.Compute
		if t.Release = t.Done; k >= p.Lag {
			tiles[k-p.Lag].Release = max(tiles[k-p.Lag].Done, t.Full)
		}
	}
	return tiles
}

// A Limit is one of the things that bound the period.
type Limit int

// The limits, those that more stages cannot lift first.
const (
	ByCompute   Limit = iota
	ByIssue           // the gap between loads
	ByRoundTrip       // a slot must be loaded and computed before it is loaded again
	ByLag             // slots that are held back hide no latency
)

// Bounds returns the period that each limit allows.
func (p Params) Bounds() [4]float64 {
	return [...]float64{p.Compute, p.Issue, (p.Latency + p.Compute) / float64(p.Stages), p.Latency / float64(p.Stages-p.Lag)}
}

// Period returns the mean time per tile in the steady state, and the first limit that sets it.
func (p Params) Period() (period float64, limit Limit) {
	const rounding = 1 + 1e-12
	for i, bound := range p.Bounds() {
		if bound > period*rounding {
			period, limit = bound, Limit(i)
		}
	}
	return period, limit
}

// Enough returns the fewest stages that hide the latency, whatever p.Stages is. They may be more than [MaxStages].
func (p Params) Enough() int64 {
	const rounding = 1 - 1e-13
	best := max(p.Compute, p.Issue)
	stages := max((p.Latency+p.Compute)/best, float64(p.Lag)+p.Latency/best)
	return max(int64(math.Ceil(stages*rounding)), int64(p.Lag)+1)
}
