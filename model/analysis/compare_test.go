package analysis

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model/pipeline"
)

func TestCompareFindsPlantedChanges(t *testing.T) {
	a := run(loop(2000, func(round int, body []step) {
		if round == 1500 {
			body[3].flushes = 20
		}
	}))
	b := run(loop(2000, func(round int, body []step) {
		if round == 700 {
			body[0].execute = 90
		}
	}))
	c := must(Compare(a, b, nil))
	expect(t, dump(c.Panel), "B takes 70 cycles more than A", "Instructions|the same throughout", "Timing|op 2800 retires 90 cycles later in B",
		"loses most \n2800|2,805|+90 1000: lw", "gains most \n6024|6,029|-20", "0x1000|0|90|+90 lw a0, 0(a1) / B: 90 cycles in X", "0x100c|20|0|-20")
	if got := fmt.Sprint(c.Runs, c.ToB(6010), c.ToB(7020), c.ToA(7000)); got != "[{0 0 6004} {6024 6004 1996}] 6004 7000 7020" {
		t.Errorf("got %s", got)
	}
	peak := slices.MaxFunc(c.Curve, func(p, q Point) int { return int(p.Lag - q.Lag) })
	if peak != (Point{2805, 90, 2800}) || c.Curve[len(c.Curve)-1].Lag != 70 || len(c.Curve) > 2*curveColumns+1 {
		t.Errorf("the curve has %d points, and peaks at %+v", len(c.Curve), peak)
	}
}

func straight(from, n int) (steps []step) {
	for i := range n {
		steps = append(steps, step{label: fmt.Sprintf("%08x: nop", 4*(from+i))})
	}
	return steps
}

func TestCompareRejoinsAfterDetours(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var a, b []step
		var want []Run
		for i := range rapid.IntRange(1, 4).Draw(t, "detours") {
			common := straight(i*1000, rapid.IntRange(40, 300).Draw(t, "common"))
			a = append(a, straight(1e6+len(a), rapid.IntRange(0, 50).Draw(t, "in A"))...)
			b = append(b, straight(2e6+len(b), rapid.IntRange(1, 1500).Draw(t, "in B"))...)
			want = append(want, Run{int32(len(a)), int32(len(b)), int32(len(common))})
			a, b = append(a, common...), append(b, common...)
		}
		if c := must(Compare(run(a), run(b), nil)); !slices.Equal(c.Runs, want) {
			t.Fatalf("got %v, want %v", c.Runs, want)
		}
	})
}

func TestCompareNamesTheFirstDivergence(t *testing.T) {
	a := run(straight(0, 100))
	expect(t, dump(must(Compare(a, run(slices.Concat(straight(0, 40), straight(500, 7), straight(43, 57))), nil)).Panel),
		"Instructions|at op 40 A: 000000a0: nop / B: 000007d0: nop / In all, 3 ops only in A and 7 only in B")
	expect(t, dump(must(Compare(a, run(straight(0, 60)), nil)).Panel), "at op 60", "B has ended")
	expect(t, dump(must(Compare(a, run(straight(900, 60)), nil)).Panel), "cannot be aligned")
}

func TestAlignmentOfAnyTracesIsMonotone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawTrace(t, true), drawTrace(t, true)
		c := must(Compare(a, b, nil))
		checkPanels(t, a, c.Panel)
		for row, before := 0, 0; row < a.Rows(); row++ {
			to := c.ToB(row)
			if to < before || to >= b.Rows() {
				t.Fatalf("row %d goes to %d, after %d", row, to, before)
			}
			before = to
		}
		for _, r := range c.Runs {
			if rowA, rowB := int(r.A+r.Rows-1), int(r.B+r.Rows-1); c.ToA(rowB) != rowA || a.Label(rowA)[:4] != b.Label(rowB)[:4] || a.Op(rowA).Fate != pipeline.Retired {
				t.Fatalf("%+v pairs strangers", r)
			}
		}
	})
}
