package schedule_test

import (
	"flag"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model/schedule"
	"stagelight/model/schedule/scheduletest"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }

func uniform(method schedule.Method, ranks, chunks, micros int) schedule.Design {
	d := schedule.NewDesign()
	d.Ranks, d.Chunks, d.Micros, d.Transfers = ranks, chunks, micros, schedule.Free
	d.Values[schedule.ForwardTime] = schedule.Scalar(1)
	d.UseMethod(method)
	return d
}

func TestClosedForms(t *testing.T) {
	for method := range schedule.Written {
		t.Run(method.Key(), rapid.MakeCheck(func(t *rapid.T) {
			ranks := rapid.IntRange(1, 8).Draw(t, "ranks")
			if method == schedule.DualPipe {
				ranks *= 2
			}
			d := uniform(method, ranks, rapid.IntRange(2, 4).Draw(t, "chunks"), 2*ranks)
			quarters := func(least, most float64) float64 {
				return float64(rapid.IntRange(int(4*least), int(4*most)).Draw(t, "cost")) / 4
			}
			p, f, i, w := float64(ranks), quarters(1, 3), quarters(1, 3), quarters(0.25, 3)
			switch more := rapid.IntRange(0, 3).Draw(t, "more"); method {
			case schedule.ZBH1:
				w, d.Micros = min(w, f, i), d.Micros+more
			case schedule.ZBV:
				i, w, d.Micros = f, f, d.Micros+more
			case schedule.DualPipe, schedule.DualPipeV:
				i, w, d.Micros = f, min(w, f), d.Micros+2*more
			default:
				d.Micros += more * ranks
			}
			b := i + w
			fb := quarters(b, f+b)
			for parameter, value := range map[schedule.Parameter]float64{
				schedule.ForwardTime: f, schedule.InputTime: i, schedule.WeightTime: w, schedule.OverlapTime: fb,
			} {
				d.Values[parameter] = schedule.Scalar(value)
			}
			d.Values[schedule.ActivationMemory] = schedule.Scalar(1).Spread(d.Ranks, d.Chunks)
			if err := d.Check(); err != nil {
				t.Fatal(err)
			}
			r, m, v := schedule.Simulate(d), float64(d.Micros), float64(d.Chunks)
			want := [...]struct{ idle, peak float64 }{
				schedule.GPipe:           {(p - 1) * (f + b), m},
				schedule.OneFOneB:        {(p - 1) * (f + b), p},
				schedule.Interleaved:     {(p - 1) * (f + b), min((v+1)*p-1, v*m)},
				schedule.InterleavedLean: {(p - 1) * (f + b), v * p},
				schedule.ZBH1:            {(p - 1) * (f + b - 2*w), p},
				schedule.ZBV:             {(p - 1) * f, 2 * p},
				schedule.DualPipe:        {(p/2 - 1) * (fb + b - 3*w), p + 1},
				schedule.DualPipeV:       {(p - 1) * (fb + b - 3*w), 2*p + 1},
			}[method]
			idle, peak := 0.0, 0.0
			for rank, u := range r.Usage() {
				idle, peak = max(idle, r.End-u.Compute), max(peak, u.Peak)
				if method == schedule.OneFOneB && u.Peak != p-float64(rank) {
					t.Errorf("rank %d holds %v", rank, u.Peak)
				}
				if method == schedule.ZBV && r.Ends[r.First[rank+1]-1]-r.Starts[r.First[rank]] != u.Compute {
					t.Errorf("rank %d pauses", rank)
				}
			}
			if r.Failure != "" || !near(idle, want.idle) || peak != want.peak {
				t.Errorf("%q with idle %v and peak %v, want %+v", r.Failure, idle, peak, want)
			}
			if bubbles := r.Bubbles(r.Usage()); math.Abs(bubbles.Imbalance) > 1e-9 {
				t.Errorf("equal stages give %+v", bubbles)
			}
		}))
	}
}

func TestWorkedExamples(t *testing.T) {
	quick := uniform(schedule.DualPipeV, 4, 2, 10)
	quick.Values[schedule.OverlapTime] = schedule.Scalar(2.5)
	blocking := uniform(schedule.OneFOneB, 2, 1, 2)
	blocking.Transfers, blocking.Values[schedule.CommTime] = schedule.Blocking, schedule.Scalar(0.5)
	delayed := blocking
	delayed.Transfers = schedule.NonBlocking
	for _, c := range []struct {
		schedule.Design
		end float64
	}{
		{uniform(schedule.GPipe, 4, 1, 8), 33}, {uniform(schedule.OneFOneB, 4, 1, 8), 33}, {uniform(schedule.Interleaved, 4, 2, 8), 57},
		{uniform(schedule.ZBH1, 4, 1, 8), 27}, {uniform(schedule.ZBV, 4, 2, 8), 51}, {uniform(schedule.DualPipe, 8, 1, 20), 66},
		{uniform(schedule.DualPipeV, 4, 2, 10), 66}, {quick, 59}, {blocking, 11}, {delayed, 10},
	} {
		if r := schedule.Simulate(c.Design); r.Failure != "" || r.End != c.end {
			t.Errorf("%v, %v: %q at %v, want %v", c.Method, c.Transfers, r.Failure, r.End, c.end)
		}
	}
}

func TestEveryRunIsSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := scheduletest.Design(t)
		r := schedule.Simulate(d)
		if r.Failure != "" && (!d.Method.InSAPP() || d.Chunks == 1) {
			t.Fatalf("%v fails with %s", d.Method, r.Failure)
		}
		scheduletest.WantSound(t, r)
	})
}

func TestSAPPDeadlocksWhereItsSimulatorDoes(t *testing.T) {
	for ranks := 2; ranks <= 8; ranks++ {
		for chunks := 2; chunks <= 3; chunks++ {
			for micros := ranks; micros <= 2*ranks+3; micros++ {
				want := map[schedule.Method]schedule.Failure{schedule.Interleaved: "", schedule.InterleavedLean: schedule.TransferDeadlock}
				if micros%ranks != 0 {
					want[schedule.InterleavedLean] = schedule.ComputeDeadlock
					if ranks >= 3 && chunks == 3 || ranks >= 4 && micros > 2*ranks || [3]int{ranks, chunks, micros} == [3]int{2, 3, 7} {
						want[schedule.Interleaved] = schedule.TransferDeadlock
					}
				}
				for method, failure := range want {
					d := uniform(method, ranks, chunks, micros)
					d.Transfers = schedule.Blocking
					r := schedule.Simulate(d)
					if scheduletest.WantSound(t, r); r.Failure != failure {
						t.Errorf("%v at %d x %d x %d: %q, want %q", method, ranks, chunks, micros, r.Failure, failure)
					}
				}
			}
		}
	}
}

func TestRecutKeepsTheModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := scheduletest.Design(t)
		totals := func(d schedule.Design) (sums [4]float64) {
			r := schedule.Simulate(d)
			for _, c := range r.Costs {
				for i, part := range [...]float64{c.Time[schedule.Forward], c.Time[schedule.Backward], c.Recompute, c.Memory} {
					sums[i] += part
				}
			}
			return sums
		}
		for method := range schedule.Written {
			if other := d.Recut(method); other.Check() == nil {
				if got, want := totals(other), totals(d); !slices.EqualFunc(got[:], want[:], near) {
					t.Fatalf("%v has %v of the %v of %v", method, got, want, d.Method)
				}
			} else if method == schedule.GPipe || method == schedule.ZBV {
				t.Fatal(other.Check())
			}
		}
	})
}

func TestTypedValues(t *testing.T) {
	for text, want := range map[string]string{
		"": "", " False": "", "TRUE": "true", "0.50": "0.5", "[3]": "[3]", "1, 2 3": "1, 2, 3", "[[1, 2], [3, 4e-9]]": "1, 2; 3, 4e-09", "1 2;": "1, 2",
	} {
		v, err := schedule.ParseValue(text)
		if again, _ := schedule.ParseValue(v.String()); err != nil || v.String() != want || !reflect.DeepEqual(again, v) {
			t.Errorf("%q gives %q, %v", text, v, err)
		}
	}
}
