package o3pipeview_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/parse/kanata"
	"stagelight/parse/o3pipeview"
	"stagelight/parse/parsetest"
	"stagelight/www/samples/coregen"
)

// many is enough ops to fill the window and a batch of late ones.
const many = 52_000

// chain returns the blocks of ops 1 to many, each of which depends on the one before.
func chain(firstTick int) (blocks []string) {
	for i := 1; i <= many; i++ {
		blocks = append(blocks, fmt.Sprintf("O3PipeView:deps:0:%d:%d\n", i, i-1)+block(i, firstTick+i*10))
	}
	return blocks
}

func TestAnyLateness(t *testing.T) {
	for name, disturb := range map[string]func([]string) []string{
		"first op last": func(b []string) []string { return append(b[1:], b[0]) },
		"last op first": func(b []string) []string { return append(b[many-1:], b[:many-1]...) },
		"reversed":      func(b []string) []string { slices.Reverse(b); return b },
		"shuffled": func(b []string) []string {
			rand.New(rand.NewPCG(1, 2)).Shuffle(many, func(i, j int) { b[i], b[j] = b[j], b[i] })
			return b
		},
		"stragglers": func(b []string) []string {
			for i := 20_000; i < many; i += 997 {
				b[i], b[i-i/7] = b[i-i/7], b[i]
			}
			return b
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := load(strings.Join(disturb(chain(1000)), ""))
			if l.check(t); l.Rows() != many || l.report.Count > 0 || l.Start != 0 || l.End != many+4 || l.Revision() > 8 {
				t.Fatalf("%d rows from %d to %d, revision %d, %v", l.Rows(), l.Start, l.End, l.Revision(), l.report.Warnings)
			}
			for row := range many {
				if op := l.Op(row); op.ID != int64(row+1) || op.Born != int64(row) || op.Deps[0].Row != row-1 || l.Label(row) != fmt.Sprintf("0x%x: nop", op.ID*4) {
					t.Fatalf("row %d is %s", row, l.row(row))
				}
			}
		})
	}
}

func TestSecondCPU(t *testing.T) {
	l := load(strings.Join(chain(1000), "") + strings.Join(chain(9_000_000), ""))
	if l.check(t); l.Rows() != 2*many || l.report.Count != 1 {
		t.Fatalf("%d rows, %v", l.Rows(), l.report.Warnings)
	}
	for row := range l.Rows() {
		if op := l.Op(row); op.ID != int64(row/2+1) || (op.Born > many) != (row%2 == 1) || op.Deps[0].Row != max(row-2, pipeline.NoRow) {
			t.Fatalf("row %d is %s", row, l.row(row))
		}
	}
}

func TestOddNumbering(t *testing.T) {
	for _, stride := range []int{0, 1 << 40} {
		var text strings.Builder
		for i := range many {
			text.WriteString(block(i*stride, 10+i*10))
		}
		l := load(text.String())
		if l.check(t); l.Rows() != many || l.Op(many/2).Born != many/2 {
			t.Errorf("stride %d: %d rows, the middle one %s", stride, l.Rows(), l.row(many/2))
		}
	}
}

func TestLongRawBOOM(t *testing.T) {
	var text strings.Builder
	for i := 1; i <= many; i++ {
		fmt.Fprintf(&text, "%d; O3PipeView:fetch:%d:0x0:0:%[1]d:nop\n", i, i*1000)
		if old := i - 100; old > 0 && old%4 == 0 {
			fmt.Fprintf(&text, "%d; O3PipeView:retire:%d:store: 0\n", old, i*1000)
		}
	}
	l := load(text.String())
	if l.check(t); l.Rows() != many || l.totals.Retired != (many-100)/4 || l.totals.Flushed != 3*l.totals.Retired || l.report.Count > 0 {
		t.Errorf("totals %+v, %v", l.totals, l.report.Warnings)
	}
}

func TestDependenciesFarFromTheirOp(t *testing.T) {
	blocks := chain(0)
	l := load("O3PipeView:deps:0:50000:7\n" + strings.Join(blocks, "") + "O3PipeView:deps:0:9:7\n")
	if deps := l.Op(49_999).Deps; len(deps) != 2 || deps[0].Row != 6 || l.report.Count != 1 {
		t.Errorf("dependencies %v, %v", deps, l.report.Warnings)
	}
}

func TestRowsStreamAndTheClockSettles(t *testing.T) {
	l := load(strings.Join(chain(0), "") + block(many+1, 5))
	if l.check(t); l.Clock() != (pipeline.Clock{Origin: 5, Period: 5}) || l.Op(1).Born != 3 {
		t.Errorf("clock %v, row %s", l.Clock(), l.row(1))
	}
	early := pipeline.NewTrace(&l.stored)
	early.Apply(l.stored.Records[0].Data)
	if early.Rows() == 0 || early.Op(1).Born != 1 || early.Revision() == l.Revision() {
		t.Errorf("the first record gave %d rows with clock %v", early.Rows(), early.Clock())
	}
}

func generate(tb testing.TB, size int64) []byte {
	tb.Helper()
	var text bytes.Buffer
	if err := coregen.WriteO3(&text, 3, size); err != nil {
		tb.Fatal(err)
	}
	return text.Bytes()
}

func TestGeneratedRunMatchesItsKanataLog(t *testing.T) {
	l := load(string(generate(t, 1<<20)))
	l.check(t)
	var log bytes.Buffer
	if err := coregen.Write(&log, 3, 2<<20); err != nil {
		t.Fatal(err)
	}
	var stored model.Memory
	kanata.Read("run.kanata", &log, &stored, &model.Report{})
	same := parsetest.Trace(&stored)
	if l.report.Count > 0 || l.Clock() != (pipeline.Clock{Origin: coregen.FirstTick, Period: coregen.TicksPerCycle}) || len(l.Lanes) != 2 {
		t.Fatalf("clock %v, lanes %v, %v", l.Clock(), l.Lanes, l.report.Warnings)
	}
	for row := range l.Rows() - 100 { // the shorter run drains sooner
		got, want := l.Op(row), same.Op(row)
		sameRow := func(a, b pipeline.Dependency) bool { return a.Row == b.Row && a.At == b.At }
		if got.Born != want.Born || got.Fate != want.Fate || !slices.EqualFunc(got.Deps, want.Deps, sameRow) ||
			got.Fate == pipeline.Retired && (got.Done != want.Done || got.RetireID != want.RetireID) {
			t.Fatalf("row %d is %s, want %+v", row, l.row(row), want)
		}
	}
}

func TestAllocationsDoNotGrowWithLines(t *testing.T) {
	text := generate(t, 16<<20)
	read := func() {
		o3pipeview.Read("", bytes.NewReader(text), model.Discard, &model.Report{}, o3pipeview.Options{})
	}
	if allocations := testing.AllocsPerRun(1, read); allocations > 2000 {
		t.Errorf("%v allocations for %d lines", allocations, bytes.Count(text, []byte("\n")))
	}
}

func BenchmarkRead(b *testing.B) {
	text := generate(b, 64<<20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		o3pipeview.Read("", bytes.NewReader(text), model.Discard, &model.Report{}, o3pipeview.Options{})
	}
}

func TestLinesAboutOpsAreBounded(t *testing.T) {
	var text strings.Builder
	for number := 2; number < 80_000; number++ {
		fmt.Fprintf(&text, "O3PipeView:deps:0:%d:1\n", number)
	}
	text.WriteString(strings.Repeat("10: system.cpu.commit: [sn:1] is head of ROB and not ready\n", 5000))
	l := load(text.String() + block(1, 10) + block(2, 10) + block(79_999, 10))
	if note := l.Text(0).Notes[0]; len(note) > 70<<10 || !strings.HasSuffix(note, "left out)") {
		t.Errorf("a note of %d bytes", len(note))
	}
	if l.check(t); l.totals.Dependencies != 1 || l.report.Count != 1 {
		t.Errorf("%d dependencies, %v", l.totals.Dependencies, l.report.Warnings)
	}
}
