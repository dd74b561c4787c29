package calyx_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/calyx/explain"
	"stagelight/model/panel"
	"stagelight/model/timeline"
	"stagelight/parse"
	"stagelight/parse/parsetest"
	"stagelight/parse/unpack"
)

func file(name, contents string) parse.File {
	return parse.File{Name: name, Open: func() (io.ReadCloser, error) {
		stream, err := unpack.Stream(strings.NewReader(contents))
		return io.NopCloser(stream), err
	}}
}

// An opened is a document with what it has published.
type opened struct {
	*explain.Document
	result *parse.Result
	memory *model.Memory
}

func open(t testing.TB, files ...parse.File) opened {
	t.Helper()
	groups, memory := parse.Plan(files), &model.Memory{}
	if len(groups) != 1 {
		t.Fatalf("the files make %d documents: %v", len(groups), groups)
	}
	result, err := parse.Load(groups[0].Of(files), parse.Options{}, memory)
	if err != nil {
		t.Fatal(err)
	}
	return opened{result.Document.(*explain.Document), result, memory}
}

func (o opened) ask(t testing.TB, q model.Query) model.Answer {
	t.Helper()
	answer, err := o.Answer(q, o.memory, func(float64) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// groupSlices returns the spans that exports give a group, as the lines of slices.tsv.
func (o opened) groupSlices(withTracks bool) []string {
	var rows []string
	t := timeline.Decode(o.memory.Records[0].Data, o.memory)
	for _, track := range t.AllTracks() {
		for _, span := range t.Exact(track, math.Inf(-1), math.Inf(1)) {
			var event model.Event
			if o.Annotate(t.Place(track, span), &event); len(event.Attrs) > 0 && event.Attrs[0].Key == "group" {
				name := map[bool]string{true: track.Name}[withTracks]
				rows = append(rows, fmt.Sprintf("%s\t%s\t%.0f\t%.0f\t%s", event.Attrs[1].Value, name, span.Start, span.End, event.Attrs[0].Value))
			}
		}
	}
	slices.Sort(rows)
	return rows
}

func (o opened) folded(from, to float64, scaled bool) string {
	var out strings.Builder
	_ = o.Stacks(from, to, scaled).WriteFolded(&out)
	return out.String()
}

// table returns the rows of a table by their first cell, without commas.
func (o opened) table(t testing.TB, panelTitle string, block int) map[string][]string {
	t.Helper()
	o.ask(t, model.Query{Name: "pars"})
	panels, rows := o.Panels(), map[string][]string{}
	for _, row := range panels[slices.IndexFunc(panels, func(p panel.Panel) bool { return p.Title == panelTitle })].Blocks[block].Rows {
		rows[row.Cells[0]] = strings.Split(strings.ReplaceAll(strings.Join(row.Cells[1:], "|"), ",", ""), "|")
	}
	return rows
}

func weights(folded string) map[string]float64 {
	stacks := map[string]float64{}
	for line := range strings.Lines(folded) {
		at := strings.LastIndexByte(line, ' ')
		stacks[line[:at]], _ = strconv.ParseFloat(strings.TrimSpace(line[at:]), 64)
	}
	return stacks
}

// A realRun is a folder of the corpus.
type realRun struct {
	t   *testing.T
	dir string
}

func (r realRun) files(patterns ...string) (files []parse.File) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(r.dir, pattern))
		for _, path := range paths {
			if data, err := os.ReadFile(path); err == nil {
				files = append(files, file(filepath.ToSlash(path), string(data)))
			}
		}
	}
	return files
}

func (r realRun) text(name string) string {
	contents, _ := r.files(name + "*")[0].Open()
	var text bytes.Buffer
	_, _ = text.ReadFrom(contents)
	return text.String()
}

func (r realRun) rows(name, separator string) (rows [][]string) {
	for line := range strings.Lines(r.text(name)) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), separator))
	}
	return rows[1:]
}

func eachRun(t *testing.T, test func(t *testing.T, r realRun)) {
	t.Helper()
	dirs, _ := filepath.Glob(parsetest.Shared(t, "calyx", "corpus", "runs", "*"))
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, realRun{t, dir}) })
	}
}

const (
	waveform = "instrumented.vcd*"
	library  = "../../programs/primitives/[mb]*.futil"
)

func TestRealRunsInEveryCombination(t *testing.T) {
	eachRun(t, func(t *testing.T, r realRun) {
		folder := r.files("*", "*/*")
		for i := range folder {
			folder[i].InFolder = true
		}
		for name, c := range map[string]struct {
			files          []parse.File
			threads, exact bool
		}{
			"alone":          {r.files(waveform), false, false},
			"source":         {r.files("program.futil", library, waveform), true, false},
			"side files":     {r.files(waveform, "*.json"), true, true},
			"source and fsm": {r.files(waveform, "fsm.json", "shared-cells.json", "program.futil", library), true, true},
			"folder":         {folder, true, true},
		} {
			o := open(t, c.files...)
			if report := o.result.Report(); report.Count > 0 {
				t.Errorf("%s: %v", name, report.Warnings)
			}
			var want []string
			for _, row := range r.rows("slices.tsv", "\t") {
				row[1] = map[bool]string{true: row[1]}[c.threads]
				want = append(want, strings.Join(row, "\t"))
			}
			if slices.Sort(want); !slices.Equal(o.groupSlices(c.threads), want) {
				t.Errorf("%s: the slices differ:\n%.600q", name, o.groupSlices(c.threads))
			}
			got := o.folded(0, math.Inf(1), false)
			got = strings.ReplaceAll(got, "[pow];tdcc ~ L72", "[pow];tdcc ~ L421") // that run had a longer math.futil
			if c.exact && !maps.Equal(weights(got), weights(r.text("flamegraph.folded"))) {
				t.Errorf("%s: the stacks differ:\n%.1200s", name, got)
			}
		}
	})
}

func TestRealStatistics(t *testing.T) {
	eachRun(t, func(t *testing.T, r realRun) {
		o := open(t, r.files(waveform, "*.json", "program.futil")...)
		scaled, flat := weights(o.folded(0, math.Inf(1), true)), weights(o.folded(0, math.Inf(1), false))
		for stack, want := range weights(r.text("profiler-out/scaled-flame.folded")) {
			if math.Abs(scaled[stack]*1000-want) > 8*flat[stack] { // the profiler rounds each cycle's shares
				t.Errorf("%s: scaled %v, want %v", stack, scaled[stack], want/1000)
			}
		}
		groups, cells := o.table(t, "Groups", 0), o.table(t, "Cells", 0)
		for _, row := range r.rows("profiler-out/group-stats.csv", ",") {
			if got := groups[strings.TrimPrefix(row[0], "TOP.toplevel.")]; len(got) < 4 || !slices.Equal(got[:4], row[1:5]) {
				t.Errorf("group %v: got %v", row, got)
			}
		}
		for _, row := range r.rows("profiler-out/cell-stats.csv", ",") {
			got := cells[strings.TrimSuffix(strings.TrimPrefix(row[0], "TOP.toplevel."), " [main]")]
			// The profiler counts a cell's cycles by its go port, which a static one may see high for longer.
			if row[0] != "TOTAL" && !strings.Contains(r.dir, "static-interface") && (got == nil || got[0] != row[3] || got[1] != row[2]) {
				t.Errorf("cell %v: got %v", row, got)
			}
		}
		// Its column of useful cycles includes some in which only control runs, so its stacks are the reference.
		cycles := regexp.MustCompile(`(?m)^\d+$`).Split(r.text("stacks.txt"), -1)[1:]
		works := regexp.MustCompile(`(?m)(, [\w-]+|\(primitive\).*)\]$`)
		useful := len(slices.DeleteFunc(slices.Clone(cycles), func(stacks string) bool { return !works.MatchString(stacks) }))
		if got := o.Tally(0, int32(len(cycles))).Useful; got != int64(useful) {
			t.Errorf("%d useful cycles, want %d", got, useful)
		}
	})
}

func TestIcarusGivesTheSameRun(t *testing.T) {
	r := realRun{t, parsetest.Shared(t, "calyx", "corpus", "runs", "language-tutorial-iterate")}
	if got := open(t, r.files("*.icarus.vcd", "*.json")...).folded(0, math.Inf(1), false); !maps.Equal(weights(got), weights(r.text("flamegraph.folded"))) {
		t.Error(got)
	}
}

func TestNoRealRunTakesAnotherSource(t *testing.T) {
	sources := realRun{t, parsetest.Shared(t, "calyx", "corpus", "runs")}.files("*/program.futil")
	eachRun(t, func(t *testing.T, r realRun) {
		if strings.HasPrefix(filepath.Base(r.dir), "queues") {
			return
		}
		for _, source := range sources {
			same := realRun{t, filepath.Dir(source.Name)}.text("enable-par-track.json") == r.text("enable-par-track.json")
			if warnings := open(t, append(r.files(waveform), source)...).result.Report().Count; same != (warnings == 0) {
				t.Errorf("%s: %d warnings", source.Name, warnings)
			}
		}
	})
}
