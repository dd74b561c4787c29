package analysis

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model/pipeline"
)

// measure counts one column the slow way.
func measure(trace *pipeline.Trace, stage int32, from, to int64) (means [3]float64) {
	add := func(counter int, start, end int64) {
		means[counter] += float64(max(min(end, to)-max(start, from), 0)) / float64(to-from)
	}
	for row := range trace.Rows() {
		op, e := trace.Op(row), trace.Extent(row)
		if op.Fate == pipeline.Retired {
			add(0, finishCycle(trace, op.Done), finishCycle(trace, op.Done)+1)
		}
		if op.Fate == pipeline.Unfinished {
			add(1, e.Start, e.End)
		} else {
			add(1, e.Start, op.Done)
		}
		for _, s := range op.Stages {
			if s.Kind == stage {
				add(2, s.Start, trace.StageEnd(op, s))
			}
		}
	}
	return means
}

func TestCountersEqualBruteForce(t *testing.T) {
	var meter Meter
	rapid.Check(t, func(t *rapid.T) {
		trace := drawTrace(t, true)
		for range 3 {
			stage, from := rapid.Int32Range(NoStage, 1).Draw(t, "stage"), rapid.Int64Range(trace.Start-9, trace.End+9).Draw(t, "from")
			to := from + rapid.Int64Range(1, 3000).Draw(t, "cycles")
			s := must(meter.Counters(trace, stage, from, to, rapid.IntRange(1, 9).Draw(t, "columns"), nil))
			if s.Edges[0] != from || s.Edges[len(s.IPC)] != to {
				t.Fatalf("edges %v", s.Edges)
			}
			for i := range s.IPC {
				got := [3]float64{s.IPC[i], s.InFlight[i], s.Occupancy[i]}
				for counter, want := range measure(trace, stage, s.Edges[i], s.Edges[i+1]) {
					if math.Abs(got[counter]-want) > 1e-6 {
						t.Fatalf("column %d, counter %d: got %v, want %v", i, counter, got[counter], want)
					}
				}
			}
		}
	})
}

// A long pass reads ops in another way than a frame does.
func TestOccupancyOfALongPassAddsUp(t *testing.T) {
	trace := run(slices.Repeat([]step{{label: "10: add"}, {label: "14: ld", fetch: 2, execute: 3, flushes: 1}}, 8000))
	var want float64
	for row := range trace.Rows() {
		for _, s := range trace.Op(row).Stages {
			if s.Kind == 0 {
				want += float64(s.End - s.Start)
			}
		}
	}
	got := must(Counters(trace, 0, trace.Start, trace.End, 1, nil)).Occupancy[0] * float64(trace.End-trace.Start)
	if trace.Rows() <= 1<<14 || got < want-0.5 || got > want+0.5 {
		t.Errorf("%d ops spend %v cycles in fetch, want %v", trace.Rows(), got, want)
	}
}
