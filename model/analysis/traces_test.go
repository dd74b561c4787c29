package analysis

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/parse/kanata"
	"stagelight/parse/o3pipeview"
	"stagelight/parse/parsetest"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

func read(r io.Reader) *pipeline.Trace {
	stored := &model.Memory{}
	kanata.Read("test", r, stored, &model.Report{})
	return parsetest.Trace(stored)
}

func short(log string) *pipeline.Trace { return read(strings.NewReader(parsetest.Kanata(log))) }

func realTrace(t *testing.T, name string) *pipeline.Trace {
	var r io.Reader = bytes.NewReader(parsetest.Read(t, parsetest.Shared(t, "kanata", "corpus", name)))
	if strings.HasSuffix(name, ".gz") {
		r = must(gzip.NewReader(r))
	}
	if !strings.HasPrefix(name, "gem5") {
		return read(r)
	}
	stored := &model.Memory{}
	o3pipeview.Read(name, r, stored, &model.Report{}, o3pipeview.Options{})
	return parsetest.Trace(stored)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A step is one instruction for [run], with the cycles by which it is late.
type step struct {
	label          string
	fetch, execute int64
	flushes        int // ops behind it
}

// loop returns n rounds of four instructions, after plant has had its way with each.
func loop(n int, plant func(round int, body []step)) (steps []step) {
	for round := range n {
		body := []step{{label: "1000: lw a0, 0(a1)"}, {label: "1004: addi a1, a1, 4"}, {label: "1008: sd a0, 0(a2)"}, {label: "100c: bne a1, a3"}}
		if plant != nil {
			plant(round, body)
		}
		steps = append(steps, body...)
	}
	return steps
}

// run logs a core one op wide, in which every delay adds to the run in full. A flush costs a cycle per op flushed.
func run(steps []step) *pipeline.Trace {
	stored := &model.Memory{}
	b := pipeline.NewBuilder(stored)
	var now, retired int64
	add := func(label string, fate pipeline.Fate, lengths ...int64) {
		op, at := b.Add(int64(b.Rows()), 0, b.Thread([]byte("0")), now), now
		b.Write(op, pipeline.Label, []byte(label))
		for i, length := range lengths {
			id, _ := b.Stage([]byte("0"), []byte([]string{"F", "Rn", "Sc", "X", "Cm"}[i]))
			b.Start(op, id, at)
			at += length
		}
		b.Finish(op, fate, retired, at)
		now++
	}
	for _, s := range steps {
		add(s.label, pipeline.Retired, 1+s.fetch, 1, 1, 1+s.execute, 1)
		now, retired = now+s.fetch+s.execute, retired+1
		for range s.flushes {
			add("2000: wrong path", pipeline.Flushed, 1)
		}
	}
	b.Close(now + 4)
	return parsetest.Trace(stored)
}

// drawTrace makes a trace with threads, lanes, notes, dependencies both ways, and
// ops that never end. Only an unruly one sets its clock back.
func drawTrace(t *rapid.T, unruly bool) *pipeline.Trace {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	rows := rapid.SampledFrom([]int{1, 7, 40, 150, 150, 3500}).Draw(t, "rows")
	stored := &model.Memory{}
	b, now, threads := pipeline.NewBuilder(stored), random.Int64N(100)-50, 1+random.IntN(2)
	for row := range rows {
		if now += random.Int64N(4); unruly && random.IntN(100) == 0 {
			now -= random.Int64N(200)
		}
		op, at := b.Add(int64(3*row), int64(row%11), b.Thread(fmt.Append(nil, random.IntN(threads))), now), now
		b.Write(op, pipeline.Label, fmt.Appendf(nil, "%04x: ", 4*random.IntN(6)))
		for range random.IntN(6) {
			name := []string{"F", "Rn", "X", "Cm", "stl"}[random.IntN(5)]
			id, _ := b.Stage(fmt.Append(nil, len(name)/3), []byte(name))
			b.Start(op, id, at)
			b.Write(op, pipeline.TextKind(random.IntN(3)), []byte([]string{"ab", "c", `\`, "n", `x\ny`, "12"}[random.IntN(6)]))
			if at += random.Int64N(1 << random.IntN(6)); random.IntN(3) == 0 {
				b.End(op, id, at)
			}
		}
		for range random.IntN(3) {
			producer := max(row+2-random.IntN(12), pipeline.NoRow)
			b.Depend(op, pipeline.Dependency{Row: min(producer, rows-1), ID: int64(3 * producer), At: now})
		}
		if fate := random.IntN(20); fate > 0 {
			b.Finish(op, pipeline.Retired+pipeline.Fate(fate/16), int64(row), at)
		}
	}
	b.Close(now + 5)
	return parsetest.Trace(stored)
}

// dump writes panels with one line for each row: cells, then the note.
func dump(panels ...panel.Panel) string {
	var out strings.Builder
	for _, p := range panels {
		for _, block := range p.Blocks {
			fmt.Fprintln(&out, block.Title, block.Text)
			for _, row := range block.Rows {
				fmt.Fprintln(&out, strings.Join(row.Cells, "|"), strings.ReplaceAll(row.Note, "\n", " / "))
			}
		}
	}
	return out.String()
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// checkPanels makes sure that panels fit the side bar, hold numbers and lead into the trace.
func checkPanels(t rapid.TB, trace *pipeline.Trace, panels ...panel.Panel) {
	if text := dump(panels...); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Fatalf("not a number in:\n%s", text)
	}
	for _, p := range panels {
		for _, block := range p.Blocks {
			for _, row := range block.Rows {
				at := row.Place
				switch {
				case len(row.Cells) > 6 || len(block.Rows) > 200 || !(row.Bar >= 0 && row.Bar <= 1):
					t.Fatalf("%s: %+v does not fit", p.Title, row)
				case at == nil && block.Sortable, at != nil && (at.Row < 0 || at.Row >= trace.Rows() || at.Item >= len(trace.Op(at.Row).Stages)):
					t.Fatalf("%s: %+v leads to %+v", p.Title, row, at)
				}
			}
		}
	}
}
