package o3pipeview_test

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/parse/o3pipeview"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

// drawBlocks returns ops with distinct numbers, each with the lines that are about it.
func drawBlocks(t *rapid.T) (blocks []string) {
	period := rapid.SampledFrom([]int64{1, 2, 333, 500, 1 << 20}).Draw(t, "period")
	origin := rapid.SampledFrom([]int64{1, 99_999_000, 999_999_999_999_000, 1 << 60}).Draw(t, "origin")
	tick := rapid.Map(rapid.Int64Range(0, 40), func(cycle int64) int64 { return origin + cycle*period })
	maybeTick := rapid.OneOf(tick, rapid.Just[int64](0))
	numbers := rapid.SliceOfNDistinct(rapid.OneOf(rapid.IntRange(0, 30), rapid.IntRange(0, 1<<30)), 1, 12, rapid.ID).Draw(t, "numbers")
	for _, number := range numbers {
		var text string
		if rapid.Bool().Draw(t, "depends") {
			text = fmt.Sprintf("O3PipeView:deps:0:%d:%d,%d\n", number, rapid.SampledFrom(numbers).Draw(t, "producer"), rapid.IntRange(0, 30).Draw(t, "other"))
		}
		if rapid.Bool().Draw(t, "debug") {
			text += fmt.Sprintf("%d: system.cpu.memDep0: [tid:%d] Completed mem [sn:%d]\n", tick.Draw(t, "at"), number%3, number)
		}
		disassembly := rapid.StringOfN(rapid.RuneFrom([]rune("ab:,  \t┏")), 0, 40, -1).Draw(t, "disassembly")
		text += fmt.Sprintf("O3PipeView:fetch:%d:%#x:%d:%d:%s\n", tick.Draw(t, "fetch"), rapid.Uint64().Draw(t, "pc"), number%12, number, disassembly)
		for _, name := range []string{"decode", "rename", "dispatch", "issue", "complete"} {
			text += fmt.Sprintf("O3PipeView:%s:%d\n", name, maybeTick.Draw(t, name))
		}
		blocks = append(blocks, text+fmt.Sprintf("O3PipeView:retire:%d:store:%d\n", maybeTick.Draw(t, "retire"), maybeTick.Draw(t, "store")))
	}
	return blocks
}

func (l *loaded) mustEqual(t *rapid.T, want *loaded) {
	describe := func(l *loaded) (all []string) {
		for row := range l.Rows() {
			all = append(all, fmt.Sprintln(l.row(row), l.Text(row)))
		}
		return append(all, fmt.Sprint(l.Clock(), l.totals.Last, l.warnedLines()))
	}
	if l.check(t); !slices.Equal(describe(l), describe(want)) {
		t.Fatalf("got %v\nwant %v", describe(l), describe(want))
	}
}

func TestBlockOrderDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blocks := drawBlocks(t)
		load(strings.Join(rapid.Permutation(blocks).Draw(t, "order"), "")).mustEqual(t, load(strings.Join(blocks, "")))
	})
}

type dribble struct {
	io.Reader
	size int
}

func (d dribble) Read(p []byte) (int, error) { return d.Reader.Read(p[:min(len(p), d.size)]) }

func TestReadSizesDoNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(drawBlocks(t), "")
		loadFrom(dribble{strings.NewReader(text), rapid.IntRange(1, 300).Draw(t, "size")}, o3pipeview.Options{}).mustEqual(t, load(text))
	})
}

// A blank before each line keeps it off the quick path.
func TestBothPathsAgreeOnDamagedFiles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(strings.Join(drawBlocks(t), ""))
		for range rapid.IntRange(0, 8).Draw(t, "faults") {
			text[rapid.IntRange(0, len(text)-1).Draw(t, "at")] = rapid.SampledFrom([]byte("09:,; x\r\n\x00\xff")).Draw(t, "byte")
		}
		load(string(text)).mustEqual(t, load(" "+strings.ReplaceAll(string(text), "\n", "\n ")))
	})
}

func TestFilesCutAnywhereLoad(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(drawBlocks(t), "")
		text = text[:rapid.IntRange(0, len(text)).Draw(t, "end")]
		text = text[rapid.IntRange(0, len(text)).Draw(t, "start"):]
		l := load(text)
		if l.check(t); l.Rows() < strings.Count(text, "O3PipeView:fetch:")-1 {
			t.Fatalf("only %d rows", l.Rows())
		}
	})
}

func TestLabelsAreSqueezed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		disassembly := rapid.StringOf(rapid.RuneFrom([]rune("a!   \t\rà"))).Draw(t, "disassembly")
		l := load("O3PipeView:fetch:1:0x4:0:1:" + disassembly + "\n")
		if got, want := l.Text(0).Label, "0x4: "+strings.Join(strings.Fields(disassembly), " "); got != want {
			t.Fatalf("label %q, want %q", got, want)
		}
	})
}
