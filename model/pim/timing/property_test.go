package timing

import (
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model/pim"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

// drawProgram returns any program, and whether it was built so that it cannot deadlock.
func drawProgram(t *rapid.T) (program *pim.Program, live bool) {
	cores := make([]code, rapid.IntRange(2, 4).Draw(t, "cores"))
	core, small := rapid.Int32Range(0, int32(len(cores)-1)), rapid.Int32Range(0, 2)
	live = rapid.Bool().Draw(t, "live")
	for range rapid.IntRange(0, 60).Draw(t, "length") {
		a, b, size := core.Draw(t, "a"), core.Draw(t, "b"), rapid.Int32Range(0, 300).Draw(t, "size")
		in := pim.Instr{
			Op: pim.Op(rapid.IntRange(0, int(pim.NumOps)).Draw(t, "op")), Rd: uint8(small.Draw(t, "rd")), Rs1: uint8(small.Draw(t, "rs1")),
			A: b, B: small.Draw(t, "B"), C: small.Draw(t, "C"), D: size,
		}
		switch kind := rapid.IntRange(0, 6).Draw(t, "kind"); {
		case kind == 0 && a != b:
			cores[a], cores[b] = append(cores[a], send(b, size)), append(cores[b], recv(a, size))
		case kind == 1:
			cores[a] = append(cores[a], syncTo(b))
			cores[b] = append(cores[b], waitFor(1))
		case kind == 2:
			cores[a] = append(cores[a], pim.Instr{Op: pim.Sldi, Rd: in.Rd, A: 100 * size}, pim.Instr{Op: pim.Mvmul, Rd: in.Rd, A: 8, C: in.C})
		case !live || in.Op < pim.Send || in.Op > pim.Sync:
			cores[a] = append(cores[a], in)
		}
	}
	return programOf(cores...), live
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(a, b, 1) }

func total(shares []Share) (sum float64) {
	for _, s := range shares {
		sum += s.Time
	}
	return sum
}

func TestAnyRunAddsUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		program, live := drawProgram(t)
		arch := chip(rapid.SampledFrom([]float64{1, 2, 3, 8}).Draw(t, "slots"))
		arch.Period = rapid.SampledFrom([]float64{1, 0.781, 2}).Draw(t, "period")
		arch.Mesh.HopTime = rapid.SampledFrom([]float64{0, 4}).Draw(t, "hop")
		arch.Local.ReadLatency = rapid.SampledFrom([]float64{0, 1, 30}).Draw(t, "read")
		run := Simulate(program, arch, Options{})
		if live && run.Deadlock != nil || run.Deadlock != nil && len(run.Deadlock.Causes()) == 0 {
			t.Fatalf("deadlock %+v", run.Deadlock)
		}
		for i := range run.Tracks {
			checkTrack(t, run, &run.Tracks[i])
		}
		if run.Deadlock != nil {
			return
		}
		at := 0.0
		for _, s := range run.CriticalPath().Segments {
			track := run.Track(s.Node.Core)
			i, _ := track.Find(s.Node.PC)
			for _, w := range track.WaitsOf(i) {
				if w.Start < s.End && s.Start < w.End {
					t.Fatalf("%+v on the path overlaps %+v", s, w)
				}
			}
			if s.Start != at || s.Node.Cause != Dispatch && s.Start < track.Steps[i].Issue {
				t.Fatalf("%+v follows %v", s, at)
			}
			at = s.End
		}
		if at != run.End {
			t.Fatalf("the path ends at %v of %v", at, run.End)
		}
	})
}

func checkTrack(t *rapid.T, run *Run, track *Track) {
	for i, step := range track.Steps {
		at := step.Issue
		for _, w := range track.WaitsOf(i) {
			if w.Start < at || w.End <= w.Start || int(w.Step) != i {
				t.Fatalf("%+v in %+v", w, step)
			}
			at = w.End
		}
		if at > step.End || step.End > step.Commit || step.Commit > run.End || i > 0 && step.Issue <= track.Steps[i-1].Issue {
			t.Fatalf("%+v", step)
		}
		if slots := int(run.Arch.ROBSize); i >= slots && step.Issue <= track.Steps[i-slots].Commit {
			t.Fatalf("%+v finds no free slot", step)
		}
		if (step.Op == pim.Send || step.Op == pim.Recv) && !step.Blocked {
			other := run.Track(step.Peer.Core)
			if j, _ := other.Find(step.Peer.PC); other.Steps[j].Peer != track.Ref(i) {
				t.Fatalf("%+v is paired with %+v", step, other.Steps[j])
			}
		}
	}
	if u := track.Usage(); u.Busy < 0 || run.Arch.ROBSize == 1 && (!near(total(u.Work), u.Busy) || len(u.Delays) > 0) {
		t.Fatalf("usage %+v", u)
	}
}

func TestAChainOfManyCores(t *testing.T) {
	const n, rounds = 1024, 50
	cores := make([]code, n)
	for range rounds {
		for i := int32(n - 1); i > 0; i-- {
			cores[i], cores[i-1] = append(cores[i], send(i-1, 8)), append(cores[i-1], recv(i, 8))
		}
	}
	run := simulate(1, cores...)
	if run.Deadlock != nil || run.End != run.Tracks[0].Finish || len(run.CriticalPath().ByCore) != n {
		t.Errorf("ends at %v with deadlock %v", run.End, run.Deadlock)
	}
}
