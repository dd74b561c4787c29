package schedule

import (
	"bytes"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/schedule"
	"stagelight/model/schedule/scheduletest"
	"stagelight/parse/parsetest"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9 }

func decode[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

type golden struct {
	Error     schedule.Failure   `json:"error"`
	End       float64            `json:"end_time"`
	Bubbles   map[string]float64 `json:"bubbles"`
	Peaks     []float64          `json:"peak_memory"`
	Lines     [][][8]any         `json:"lines"`
	Memory    [][][2]float64     `json:"memory"`
	Completed []schedule.ID      `json:"completed"`
}

func TestGoldens(t *testing.T) {
	paths, _ := filepath.Glob(parsetest.Shared(t, "schedule", "corpus", "sapp", "*.golden.json"))
	if len(paths) < 18 {
		t.Fatalf("found %d goldens", len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := decode[golden](t, parsetest.Read(t, path))
			r := schedule.Simulate(mustRead(t, string(parsetest.Read(t, strings.Replace(path, ".golden", "", 1)))))
			if r.Failure != want.Error || r.Ranks() != len(want.Lines) {
				t.Fatalf("%d ranks end in %q, want %d and %q", r.Ranks(), r.Failure, len(want.Lines), want.Error)
			}
			wantLines(t, r, want)
			if r.Failure != "" {
				scheduletest.WantCycle(t, r)
				return
			}
			usage := r.Usage()
			text, _ := model.JSON(r.Bubbles(usage))
			if !near(r.End, want.End) || !maps.EqualFunc(decode[map[string]float64](t, text), want.Bubbles, near) {
				t.Errorf("ends at %v with %s, want %v with %v", r.End, text, want.End, want.Bubbles)
			}
			for rank, u := range usage {
				points := [][2]float64{{0, 0}}
				for id, level := range r.Memory(rank) {
					points = append(points, [2]float64{r.Ends[id], level})
				}
				points = append(points, [2]float64{r.Ends[r.First[rank+1]-1], points[len(points)-1][1]})
				if !near(u.Peak, want.Peaks[rank]) || !slices.EqualFunc(points, want.Memory[rank], func(a, b [2]float64) bool { return near(a[0], b[0]) && near(a[1], b[1]) }) {
					t.Errorf("the memory of rank %d is %v with peak %v, want %v", rank, points, u.Peak, want.Memory[rank])
				}
			}
		})
	}
}

func wantLines(t *testing.T, r *schedule.Run, want golden) {
	for rank, line := range want.Lines {
		if len(r.Line(rank)) != len(line) || r.Failure != "" && r.Cursors[rank]-r.First[rank] != want.Completed[rank] {
			t.Fatalf("rank %d ran %d of %v", rank, r.Cursors[rank]-r.First[rank], r.Line(rank))
		}
		for i, w := range line {
			b, id := r.Line(rank)[i], int(r.First[rank])+i
			kind, state := b.Kind.Letters()
			got := [8]any{kind, state, float64(b.Micro), float64(b.Chunk), float64(b.Rank)}
			if b.Phase != schedule.NoPhase {
				got[7] = b.Phase.String()
			}
			if r.Failure == "" {
				got[5], got[6] = r.Starts[id], r.Ends[id]
			}
			if got != w {
				t.Fatalf("block %d of rank %d is %v, want %v", i, rank, got, w)
			}
		}
	}
}

func torchFile(t *testing.T, name string) schedule.Design {
	return mustRead(t, string(parsetest.Read(t, parsetest.Shared(t, "schedule", "corpus", "pytorch", name))))
}

func TestPyTorchFiles(t *testing.T) {
	type facts struct {
		Valid    bool           `json:"valid"`
		Ranks    int            `json:"ranks"`
		Homes    []int          `json:"stage_to_rank"`
		Cells    int            `json:"cells"`
		Overlaps int            `json:"overlap_cells"`
		Actions  map[string]int `json:"actions"`
		Micros   int            `json:"micro_batches"`
		End      float64        `json:"end_time"`
		Idle     []float64      `json:"idle"`
		Peaks    []float64      `json:"peak_live"`
	}
	for name, want := range decode[map[string]facts](t, parsetest.Read(t, parsetest.Shared(t, "schedule", "corpus", "pytorch", "expected.json"))) {
		r := schedule.Simulate(torchFile(t, name))
		got := facts{Valid: r.Failure == "", Ranks: r.Ranks(), Actions: map[string]int{}}
		for _, h := range r.Homes {
			got.Homes = append(got.Homes, h.Rank)
		}
		for _, b := range r.Blocks {
			if got.Actions[b.Kind.String()]++; b.Joined {
				got.Overlaps++
			} else {
				got.Cells++
			}
		}
		if got.Valid {
			got.Micros, got.End = r.Micros, r.End
			for _, u := range r.Usage() {
				got.Idle, got.Peaks = append(got.Idle, r.End-u.Compute), append(got.Peaks, u.Peak)
			}
		} else if f := r.Design.Faults[0]; f.Reason != "3B0 has no forward before it" || !strings.HasPrefix(f.Where, "row 3, column 1 ") {
			t.Errorf("%s: the first fault is %+v", name, f)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestReadingsOfRealFiles(t *testing.T) {
	const hangs = -1
	for name, ends := range map[string][3]float64{
		"titan_example.csv":                                      {27, 27, hangs},
		"titan_interleaved1f1b_8ranks_16mb.csv":                  {117, 192, hangs},
		"generated/interleaved1f1b_4rank_8mb_comms.csv":          {57, 95, 95},
		"generated/interleaved1f1b_4rank_8mb_comms_deferred.csv": {57, 57, hangs},
		"generated/dualpipev_4rank_10mb_comms.csv":               {66, 99, 99},
	} {
		d := torchFile(t, name)
		for i, want := range ends {
			d.Transfers = schedule.NonBlocking + schedule.Reading(i)
			if r := schedule.Simulate(d); want == hangs && r.Failure == schedule.TransferDeadlock {
				scheduletest.WantCycle(t, r)
			} else if r.Failure != "" || r.End != want {
				t.Errorf("%s, %v: ends at %v (%s), want %v", name, d.Transfers, r.End, r.Failure, want)
			}
		}
	}
}

func TestDesignsGivePyTorchsOrders(t *testing.T) {
	for name, method := range map[string]schedule.Method{
		"generated/gpipe_4rank_8mb.csv":           schedule.GPipe,
		"generated/interleaved1f1b_4rank_8mb.csv": schedule.Interleaved,
		"generated/zbvzerobubble_4rank_8mb.csv":   schedule.ZBV,
		"dualpipev_4rank_10mb.csv":                schedule.DualPipeV,
	} {
		d := torchFile(t, name)
		want := slices.DeleteFunc(slices.Clone(d.Order.Blocks), func(b schedule.Block) bool { return !b.Kind.Computes() })
		if d.UseMethod(method); !slices.Equal(d.ComputeOrder().Blocks, want) {
			t.Errorf("%v gives %v, but %s is %v", method, d.ComputeOrder().Blocks, name, want)
		}
	}
}

func TestTransfersAreAddedWherePyTorchPutsThem(t *testing.T) {
	for _, name := range []string{"generated/interleaved1f1b_4rank_8mb_comms.csv", "generated/dualpipev_4rank_10mb_comms.csv"} {
		d := torchFile(t, name)
		want := d.Order.Blocks
		d.Order = d.ComputeOrder()
		var bare bytes.Buffer
		if err := d.WriteCSV(&bare); err != nil {
			t.Fatal(err)
		}
		d = mustRead(t, bare.String())
		if d.Transfers = schedule.NonBlocking; !slices.Equal(schedule.Simulate(d).Blocks, want) {
			t.Errorf("%s: got %v, want %v", name, schedule.Simulate(d).Blocks, want)
		}
	}
}
