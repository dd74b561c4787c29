package kanata_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/parse/kanata"
	"stagelight/www/samples/coregen"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// commands draws lines about a few ops, right and wrong alike.
func commands(t *rapid.T) []string {
	id := rapid.SampledFrom([]int{0, 1, 2, 12345678, 123456789})
	stage := rapid.SampledFrom([]string{"0\tF", "0\tX", "1\tstl", "0\tWriteback", "mem\tA name past sixteen bytes"})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
		a, small := id.Draw(t, "id"), rapid.IntRange(0, 2).Draw(t, "small")
		return rapid.SampledFrom([]string{
			fmt.Sprintf("I\t%d\t7\t%d", a, small), fmt.Sprintf("C\t%d", small), fmt.Sprintf("R\t%d\t5\t%d", a, small),
			fmt.Sprintf("S\t%d\t%s", a, stage.Draw(t, "s")), fmt.Sprintf("E\t%d\t%s", a, stage.Draw(t, "e")),
			fmt.Sprintf("L\t%d\t%d\t%s", a, small, rapid.StringMatching(`[a-zé ]{0,20}[a-z]`).Draw(t, "text")),
			fmt.Sprintf("W\t%d\t%d\t0", a, id.Draw(t, "producer")),
		}).Draw(t, "line")
	}), 10, 80).Draw(t, "lines")
}

func same(t *rapid.T, a, b *result) {
	if !slices.Equal(a.rows(), b.rows()) || !slices.Equal(a.warned(), b.warned()) {
		t.Fatalf("one way:\n%q %v\nthe other:\n%q %v", a.rows(), a.warned(), b.rows(), b.warned())
	}
}

func TestSpellingAndSplitsDoNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := strings.Join(commands(t), "\n") + "\n"
		plain := read(strings.NewReader(log))
		same(t, plain, read(iotest.OneByteReader(strings.NewReader(log))))
		// A leading blank keeps every line off the quick path.
		same(t, plain, read(strings.NewReader(" "+strings.ReplaceAll(log, "\n", "\n "))))
	})
}

// An event means the same whether its op is at hand or was sealed long ago.
func TestLateEventsReachTheirOps(t *testing.T) {
	const fillers = 10_000
	var filler strings.Builder
	for i := range fillers {
		fmt.Fprintf(&filler, "I\t%d\t0\t0\nR\t%[1]d\t0\t0\n", 1000+i)
	}
	rapid.Check(t, func(t *rapid.T) {
		lines := commands(t)
		cut := rapid.IntRange(0, len(lines)).Draw(t, "cut")
		before, after := "C\t0\nI\t9\t0\t0\n"+strings.Join(lines[:cut], "\n")+"\n", strings.Join(lines[cut:], "\n")+"\n"
		near, far := read(strings.NewReader(before+after)), read(strings.NewReader(before+filler.String()+after))
		if near.report.Count != far.report.Count {
			t.Fatalf("warnings: %v against %v", near.report.Warnings, far.report.Warnings)
		}
		for row := range read(strings.NewReader(before)).trace.Rows() {
			got := far.row(row)
			for moved := range near.trace.Rows() {
				got = strings.ReplaceAll(got, fmt.Sprintf("row%d@", moved+fillers), fmt.Sprintf("row%d@", moved))
			}
			if got != near.row(row) {
				t.Fatalf("sealed: %s\nat hand: %s", got, near.row(row))
			}
		}
	})
}

func generated(t *testing.T, size int64) []byte {
	var log bytes.Buffer
	if err := coregen.Write(&log, 1, size); err != nil {
		t.Fatal(err)
	}
	return log.Bytes()
}

func TestGeneratedLogIsClean(t *testing.T) {
	log := generated(t, 1<<20)
	r := read(bytes.NewReader(log))
	s := r.totals
	if r.report.Count != 0 || s.Ops != bytes.Count(log, []byte("\nI\t")) || s.Retired+s.Flushed != s.Ops || s.Flushed == 0 || s.Dependencies == 0 {
		t.Errorf("totals %+v, warnings %v", s, r.report.Warnings)
	}
}

func TestNothingIsAllocatedPerLine(t *testing.T) {
	allocations := func(size int64) float64 {
		log := generated(t, size)
		return testing.AllocsPerRun(1, func() { kanata.Read("log", bytes.NewReader(log), model.Discard, &model.Report{}) })
	}
	if small, large := allocations(4<<20), allocations(12<<20); large-small > 5000 { // half a million lines more
		t.Errorf("%v allocations for 4 MB, %v for 12 MB", small, large)
	}
}

func TestOpThatNeverEndsHoldsNothingBack(t *testing.T) {
	var stored countingSink
	probe := readFunc(func([]byte) (int, error) {
		if stored.records < 5 {
			t.Errorf("%d chunks are out before the end", stored.records)
		}
		return 0, io.EOF
	})
	log := io.MultiReader(strings.NewReader("I\t-1\t0\t0\nS\t-1\t0\tF\n"), bytes.NewReader(generated(t, 5<<20)), probe)
	kanata.Read("log", log, &stored, &model.Report{})
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("Kanata\t0004\nC=\t1\nI\t0\t0\t0\nL\t0\t0\ta\nS\t0\t0\tX\nC\t1\nE\t0\t0\tX\nW\t0\t0\t0\nR\t0\t0\t0\nKONATAI\t3\t1\t1\t0"))
	f.Fuzz(func(t *testing.T, log []byte) {
		r := read(bytes.NewReader(log))
		for row := range r.rows() {
			if e := r.trace.Extent(row); e.End < e.Start || e.Start < r.trace.Start || e.End > r.trace.End || e.End > pipeline.MaxTime {
				t.Errorf("row %d has extent %+v", row, e)
			}
		}
	})
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

type countingSink struct {
	model.Memory
	records int
}

func (s *countingSink) Publish(model.Kind, []byte) { s.records++ }
