package pipeline_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/parse/parsetest"
)

// randomTrace has ops of random lengths, a few of which finish only after all the others.
func randomTrace(rows int, start int64) *pipeline.Trace {
	random, stored := rand.New(rand.NewPCG(1, uint64(rows))), &model.Memory{}
	b, now := pipeline.NewBuilder(stored), start
	thread := b.Thread([]byte("0"))
	var late []int
	for row := range rows {
		now += random.Int64N(3)
		if op := b.Add(int64(row), 0, thread, now); random.IntN(3000) == 0 {
			late = append(late, row)
		} else {
			b.Finish(op, pipeline.Retired+pipeline.Fate(random.IntN(2)), 0, now+1+random.Int64N(1<<random.IntN(10)))
		}
	}
	for _, row := range late {
		b.Finish(b.Recall(row), pipeline.Retired, 0, now+1)
	}
	b.Close(now + 1)
	return parsetest.Trace(stored)
}

func TestBinsEqualBruteForce(t *testing.T) {
	for _, rows := range []int{1, 33, 1024, 40_001} {
		trace := randomTrace(rows, -500)
		for _, most := range []float64{1, 32, 200, 5000, 1e9} {
			next := rows / 3
			for bin := range trace.Bins(next, rows, most) {
				if int(bin.Row) > next || float64(bin.Rows) > most {
					t.Fatalf("%d rows by %v: bin %+v does not follow row %d", rows, most, bin, next)
				}
				next = int(bin.Row + bin.Rows)
				want := pipeline.Bin{Start: math.MaxInt64, End: math.MinInt64, Row: bin.Row, Rows: bin.Rows}
				for row := bin.Row; int(row) < next; row++ {
					e := trace.Extent(int(row))
					want.Start, want.End = min(want.Start, e.Start), max(want.End, e.End)
					if e.End-e.Start > want.Longest {
						want.Longest, want.LongestRow = e.End-e.Start, row
					}
					if e.Fate == pipeline.Flushed {
						want.Flushed++
					}
				}
				if *bin != want {
					t.Fatalf("%d rows by %v: got %+v, want %+v", rows, most, bin, want)
				}
			}
			if next != rows {
				t.Errorf("%d rows by %v: bins end at %d", rows, most, next)
			}
		}
	}
}

func TestActivityCountsEveryOp(t *testing.T) {
	const rows, parts = 60_000, 37
	trace := randomTrace(rows, 1<<55)
	retired, flushed := trace.Activity.Rates(trace.Start, trace.End, parts)
	var ops float64
	for i := range retired {
		ops += (retired[i] + flushed[i]) * float64(trace.End-trace.Start) / parts
	}
	if math.Abs(ops-rows) > 2 {
		t.Errorf("the rates add up to %v ops, want %d", ops, rows)
	}
}

func TestRowAtFindsTheFirstStart(t *testing.T) {
	trace := randomTrace(5000, 0)
	for time := int64(10); time < 4000; time += 97 {
		if row := trace.RowAt(time); trace.Extent(row).Start < time || trace.Extent(row-1).Start >= time {
			t.Errorf("time %d gives row %d", time, row)
		}
	}
}

func TestVisitIsBoundedByPixels(t *testing.T) {
	stored := &model.Memory{}
	b := pipeline.NewBuilder(stored)
	op := b.Add(0, 0, b.Thread([]byte("0")), 0)
	stall, _ := b.Stage([]byte("1"), []byte("stl"))
	replay, _ := b.Stage([]byte("0"), []byte("F"))
	b.Start(op, stall, 0)
	for cycle := range int64(200_000) {
		b.Start(op, replay, cycle)
	}
	b.Close(200_000)
	visits, sawStall := 0, false
	parsetest.Trace(stored).Op(0).Visit(100_000, 200_000, 100, func(stage int) { visits, sawStall = visits+1, sawStall || stage == 0 })
	if visits < 1000 || visits > 2100 || !sawStall {
		t.Errorf("%d visits for 1,000 steps; the long stall seen: %v", visits, sawStall)
	}
}
