// Package scheduletest generates designs, and checks what must hold for any run.
package scheduletest

import (
	"math"

	"pgregory.net/rapid"

	"stagelight/model/schedule"
)

// Design draws a small design of any method, with uneven costs.
func Design(t *rapid.T) schedule.Design {
	d := schedule.NewDesign()
	d.Ranks, d.Chunks = rapid.IntRange(1, 6).Draw(t, "ranks"), rapid.IntRange(1, 3).Draw(t, "chunks")
	d.Micros = rapid.IntRange(1, 16).Draw(t, "micros")
	d.UseMethod(schedule.Method(rapid.IntRange(0, int(schedule.Written)-1).Draw(t, "method")))
	d.Transfers = schedule.Reading(rapid.IntRange(0, int(schedule.NumReadings)-1).Draw(t, "transfers"))
	switch {
	case d.Method.InSAPP():
		d.Micros = max(d.Micros, d.Ranks)
	case d.Method.Overlaps():
		d.Ranks += d.Ranks % 2
		d.Micros = max(d.Micros+d.Micros%2, 2*d.Ranks)
	}
	tenths := func(least int) float64 { return float64(rapid.IntRange(least, 30).Draw(t, "cost")) / 10 }
	for _, p := range []schedule.Parameter{
		schedule.ForwardTime, schedule.BackwardRatio, schedule.RecomputeTime, schedule.ActivationMemory, schedule.ParameterMemory,
	} {
		if d.Values[p] = schedule.Scalar(tenths(1)); rapid.Bool().Draw(t, "uneven") {
			d.Values[p] = d.Values[p].Spread(d.Ranks, d.Chunks)
			d.Values[p].Rows[d.Chunks-1][0], d.Values[p].Rows[0][d.Ranks-1] = tenths(0), tenths(1)
		}
	}
	d.Values[schedule.CommTime] = schedule.Scalar(tenths(0))
	if err := d.Check(); err != nil {
		t.Fatal(err)
	}
	return d
}

// WantCycle checks that every step of a deadlock is a real dependency, and that the steps close.
func WantCycle(t rapid.TB, r *schedule.Run) {
	t.Helper()
	cycle, _ := r.Deadlock()
	for i, w := range cycle {
		blocked, awaited, next := r.Blocks[w.Blocked], r.Blocks[w.Awaited], cycle[(i+1)%len(cycle)].Blocked
		stages := int(blocked.Stage) - int(awaited.Stage)
		_, state := blocked.Kind.Letters()
		if state != "f" {
			stages = -stages
		}
		if blocked.Kind.Sends() {
			stages = -stages
		}
		turns := blocked.Stage == awaited.Stage && state != "f" && awaited.Kind == schedule.Forward
		if cell, _ := r.Cell(w.Blocked); cell != r.Cursors[blocked.Rank] || blocked.Micro != awaited.Micro || stages != 1 && !turns {
			t.Errorf("%v does not wait for %v", blocked, awaited)
		}
		if r.Ran(w.Awaited) || r.Blocks[next].Rank != awaited.Rank {
			t.Errorf("%v does not stand behind %v", awaited, r.Blocks[next])
		}
	}
}

// WantSound checks that no block starts before its producer or its predecessor
// has ended, and that the critical path spans the run, or else that a deadlock is one.
func WantSound(t rapid.TB, r *schedule.Run) {
	t.Helper()
	if r.Failure != "" {
		if r.Failure != schedule.Invalid {
			WantCycle(t, r)
		}
		return
	}
	for i, b := range r.Blocks {
		id := schedule.ID(i)
		first, end := r.Cell(id)
		earliest := r.FreeAt(int(b.Rank), first)
		if b.Kind.Computes() {
			if producer := r.Producer(id); producer != schedule.None && (producer < first || producer >= end) {
				earliest = max(earliest, r.Ends[producer])
			}
		}
		if r.Starts[id] < earliest || r.Starts[id] > 0 && r.Cause(id) == schedule.None {
			t.Fatalf("%v starts at %v for no reason; it is free from %v", b, r.Starts[id], earliest)
		}
	}
	sum := 0.0
	for _, s := range r.Chain(r.Last(), 0) {
		sum += s.End - s.Start
	}
	if math.Abs(sum-r.End) > 1e-9*r.End {
		t.Fatalf("the critical path takes %v of %v", sum, r.End)
	}
}
