package calyx_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/calyx"
	"stagelight/model/diagram"
	"stagelight/model/panel"
	"stagelight/parse"
	"stagelight/www/samples/calyxgen"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

// A fixture is the texts of a generated run's files.
type fixture struct{ source, waveform, controls string }

func generate(design calyxgen.Design, seed uint64) fixture {
	run, err := design.Run(seed)
	if err != nil {
		panic(err)
	}
	var waveform strings.Builder
	_ = run.WriteVCD(&waveform)
	controls, _ := run.Controls()
	return fixture{design.Source, waveform.String(), string(controls)}
}

func (f fixture) files() []parse.File {
	return []parse.File{file("x.futil", f.source), file("x.vcd", f.waveform), file("fsm.json", f.controls)}
}

// sideFiles returns the descriptors and threads, under names of no meaning.
func (f fixture) sideFiles() []parse.File {
	program, _ := named(f.source)
	program.NumberPositions()
	paths, threads := map[string]calyx.Paths{}, map[string]calyx.Threads{}
	for _, c := range program.Components() {
		paths[c.Name], threads[c.Name] = c.Paths(), c.Threads()
	}
	first, _ := model.JSON(paths)
	second, _ := model.JSON(threads)
	return []parse.File{file("one", string(first)), file("two", string(second))}
}

// race has a par whose second arm is the slower by three cycles, twice over.
var race = generate(calyxgen.Design{
	Source:    withControl("a;\nrepeat 2 {\npar {\ninvoke m()();\nseq { b; c; }\n} }"),
	Latencies: map[string][2]int{"g": {2, 2}, "c": {3, 3}},
}, 1)

func TestARunIsExplained(t *testing.T) {
	o := open(t, race.files()...)
	const top = "main;tdcc0 ~ L4:seq (ctrl)"
	const par = top + ";par1 ~ L6:par (ctrl)"
	want := top + " 3\n" + top + ";a 1\n" + par + " 2\n" + par + ";invoke_m0;m [sub];g 4\n" +
		par + ";tdcc2 ~ L8:seq (ctrl) 4\n" + par + ";tdcc2 ~ L8:seq (ctrl);b 2\n" + par + ";tdcc2 ~ L8:seq (ctrl);c 6\n"
	if got := o.folded(math.Inf(-1), math.Inf(1), false); got != want {
		t.Errorf("flat:\n%s", got)
	}
	if got, want := o.folded(2, 3, true), par+";invoke_m0;m [sub];g 0.5\n"+par+";tdcc2 ~ L8:seq (ctrl);b 0.5\n"; got != want {
		t.Errorf("scaled, in cycle 2:\n%s", got)
	}
	if summary, _ := model.JSON(o.result.Summary()); string(summary) != `{"format":"calyx","warnings":0,"cycles":18,"components":2}` {
		t.Errorf("%s", summary)
	}
	for got, want := range map[string]string{
		fmt.Sprint(o.table(t, "Pars", 0)):                            "map[main: par, line 6:[seq line 8 2 of 2 8]]",
		fmt.Sprint(open(t, race.files()[:2]...).table(t, "Pars", 0)): "map[main: par, line 6:[seq line 8 2 of 2 6]]",
		fmt.Sprint(o.table(t, "Groups", 1)["main.c"]):                "[3 2]",
		fmt.Sprint(o.table(t, "Overhead", 0)["Control overhead"]):    "[38.9%]",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	place := o.ask(t, model.Query{Name: "op", Values: map[string]string{"id": "5"}}).Place
	details := o.ask(t, model.Query{Name: "details", Place: place}).Panels[0]
	if details.Title != "c" || details.At.Line != 8 || place.Start != 4 || place.End != 7 {
		t.Errorf("cycle 5 leads to %+v, %+v", place, details)
	}
	o.ask(t, model.Query{Name: "tree"})
	boxes := diagram.Decode(o.memory.Records[len(o.memory.Records)-1].Data).Nodes
	box := boxes[slices.IndexFunc(boxes, func(n diagram.Node) bool { return n.Place.Node == place.Node })]
	if box.Label != "c" || box.Detail != "main.-1-b-1-1 · thread 2" || box.Note != "6" {
		t.Errorf("its box is %+v", box)
	}
}

func TestLastToEndMayHaveStartedLongBefore(t *testing.T) {
	f := generate(calyxgen.Design{Source: withControl("par { a; repeat 300 { b; } } c;"), Latencies: map[string][2]int{"a": {2000, 2000}, "c": {9, 9}}}, 1)
	o := open(t, f.files()[1]) // without the source, all groups share a track
	place := o.ask(t, model.Query{Name: "op", Values: map[string]string{"id": fmt.Sprint(o.Cycles() - 5)}}).Place
	facts := o.ask(t, model.Query{Name: "details", Place: place}).Panels[0].Blocks[0].Rows
	last := facts[slices.IndexFunc(facts, func(r panel.Row) bool { return r.Cells[0] == "Last to end" })]
	if last.Place.End-last.Place.Start != 2000 {
		t.Errorf("%v at %+v", last.Cells, last.Place)
	}
}

func TestSideFilesStandInForTheSource(t *testing.T) {
	o := open(t, append(race.sideFiles(), race.files()[1])...)
	if got, want := o.groupSlices(true), open(t, race.files()...).groupSlices(true); !slices.Equal(got, want) || len(o.Views()) != 4 {
		t.Errorf("%q, want %q; views %v", got, want, o.Views())
	}
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	want := open(t, race.files()...).folded(0, 99, false)
	for name, change := range map[string]func(string) string{
		"BOM":  func(s string) string { return "\ufeff" + s },
		"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":   func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"trim": strings.TrimSpace,
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		o := open(t, file("c.txt", change(race.controls)), file("b.txt", change(race.waveform)), file("a.txt", change(race.source)))
		if report := o.result.Report(); o.folded(0, 99, false) != want || len(report.Notices) > 0 {
			t.Errorf("%s: %v\n%s", name, report, o.folded(0, 99, false))
		}
	}
}

func TestWaveformUnderABanner(t *testing.T) {
	o := open(t, race.files()[0], file("log", "[0] Simulator 4.2\n\n$dumpfile opened\n"+race.waveform))
	if report := o.result.Report(); o.Cycles() != 18 || report.Count > 0 {
		t.Errorf("%d cycles, %v", o.Cycles(), report)
	}
}

func TestWhatDoesNotBelongIsNotLinked(t *testing.T) {
	edited := fixture{source: strings.Replace(race.source, "seq { b; c; }", "seq { b; b; }", 1)}
	swapped := fixture{source: strings.Replace(race.source, "seq { b; c; }", "seq { c; b; }", 1)}
	waveform := race.files()[1]
	for want, files := range map[string][]parse.File{
		"x.futil is not the source of this run, so main is not linked to it: only the run has cUG; only the source has bUG0.": {edited.files()[0], waveform},
		"path-descriptors.json has bUG, cUG elsewhere":            append(race.sideFiles(), swapped.files()[0], waveform),
		"enable-par-track.json is of another run":                 append(edited.sideFiles(), waveform),
		"which has other components and groups: sub (gUG)":        {file("y", "component main() -> () { cells {} wires {} }"), waveform},
		`y.futil:1:11: expected the name of the component`:        {file("y.futil", "component ("), waveform},
		"fsm.json is not used: on line 2, it is cut short":        {file("fsm.json", "[\n{"), waveform},
		"fsm.json is of another run, and is not used for main: o": append(race.sideFiles(), file("fsm.json", strings.ReplaceAll(race.controls, "par1", "par7")), waveform),
	} {
		o := open(t, files...)
		if got := fmt.Sprint(o.result.Report().Warnings); !strings.Contains(got, want) || len(o.groupSlices(false)) != 9 {
			t.Errorf("%s\nwant %s", got, want)
		}
		place := o.ask(t, model.Query{Name: "op", Values: map[string]string{"id": "0"}}).Place
		if at := o.ask(t, model.Query{Name: "details", Place: place}).Panels[0].At; at != nil {
			t.Errorf("%s: a slice leads to line %d", want, at.Line)
		}
	}
}

func TestTheStandardLibraryIsNotMissed(t *testing.T) {
	const imports = `import "primitives/core.futil"; import "primitives/memories/comb.futil"; import "primitives/math.futil";`
	for source, want := range map[string]string{
		imports + race.source: "",
		imports + strings.Replace(race.source, "m = sub();", "m = sub(); p = pow();", 1): "primitives/math.futil",
		imports + `import "primitives/mine.futil"; import "core.futil";` + race.source:   "core.futil, primitives/mine.futil",
	} {
		notices := strings.Join(open(t, file("x.futil", source)).result.Report().Notices, "")
		if got, _, _ := strings.Cut(strings.TrimPrefix(notices, "Imports not found: "), ". Their"); got != want {
			t.Errorf("%s, want %q", notices, want)
		}
	}
	// The library cannot excuse a source that lacks a component of the run.
	other := file("x.futil", imports+strings.ReplaceAll(race.source, "sub", "other"))
	if got := fmt.Sprint(open(t, other, race.files()[1]).result.Report().Warnings); !strings.Contains(got, "is not the source of this run") {
		t.Error(got)
	}
}

func TestAGroupCountsAllItsUses(t *testing.T) {
	o := open(t, file("x.futil", withControl(strings.Repeat("a; ", 53))))
	rows := o.ask(t, model.Query{Name: "details", Place: &panel.Place{Row: -1, Node: o.Components[1].OfGroup("a")}}).Panels[0].Blocks[1].Rows
	if len(rows) != 51 || rows[50].Cells[1] != "3 more" {
		t.Errorf("%d rows, the last %v", len(rows), rows[len(rows)-1].Cells)
	}
}

func TestWaveformWithoutProbes(t *testing.T) {
	bare := file("x.vcd", strings.ReplaceAll(race.waveform, "_probe_", "_"))
	if _, err := parse.Load([]parse.File{bare}, parse.Options{}, model.Discard); err == nil || !strings.Contains(err.Error(), "--through profiler") {
		t.Errorf("alone: %v", err)
	}
	if o := open(t, bare, race.files()[0]); o.Recording != nil || !strings.Contains(o.result.Report().Notices[0], "--through profiler") {
		t.Errorf("with its source: %v", o.result.Report())
	}
	if _, err := parse.Load(race.sideFiles(), parse.Options{}, model.Discard); !errors.Is(err, parse.ErrOnlyCompanions) {
		t.Errorf("side files alone: %v", err)
	}
}

func TestMergedInstanceIsFound(t *testing.T) {
	waveform := file("x.vcd", strings.Replace(race.waveform, "module m ", "module n ", 1))
	shared := file("shared-cells.json", `{"main": [{"original": "m", "new": "n"}]}`)
	for _, files := range [][]parse.File{{waveform}, {waveform, shared}} {
		if got := open(t, files...).folded(0, 99, false); !strings.Contains(got, "main;invoke_m0;m (n) [sub];g 4\n") {
			t.Error(got)
		}
	}
}

func TestUndrivenInstanceIsNamed(t *testing.T) {
	o := open(t, file("x.vcd", strings.Replace(race.waveform, "_cell_probe", "_contcell_probe", 1)))
	if got := fmt.Sprint(o.result.Report().Notices); !strings.Contains(got, "have no slices: main.m.") {
		t.Error(got)
	}
}

// exercise asks a document all that the page could.
func exercise(t testing.TB, result *parse.Result) {
	t.Helper()
	result.Report()
	result.Panels()
	document := result.Document.(model.Responder)
	for _, name := range []string{"tree", "pars", "flame", "profile", "search"} {
		_, _ = document.Answer(model.Query{Name: name, Values: map[string]string{"pattern": "."}}, model.Discard, func(float64) error { return nil })
	}
	for n := -2; n < 30; n++ {
		for _, place := range []panel.Place{{Row: n, Item: n % 3, Start: float64(n), End: 1e300}, {Row: -1, Node: int32(n)}} {
			_, _ = document.Answer(model.Query{Name: "range", Place: &place}, model.Discard, nil)
			_, _ = document.Answer(model.Query{Name: "op", Values: map[string]string{"id": fmt.Sprint(n)}}, model.Discard, nil)
			if _, err := document.Answer(model.Query{Name: "details", Place: &place}, model.Discard, nil); err != nil {
				t.Errorf("%+v: %v", place, err)
			}
		}
	}
}

func TestCutFilesShowWhatTheyHave(t *testing.T) {
	whole, most := open(t, race.files()...), int32(0)
	for size := 1; size < len(race.waveform); size += 7 {
		cut := fixture{race.source[:size%len(race.source)], race.waveform[:size], race.controls[:size%len(race.controls)]}
		if result, err := parse.Load(cut.files(), parse.Options{}, &model.Memory{}); err == nil && size%5 == 0 {
			exercise(t, result)
		}
		if cut.source, cut.controls = race.source, race.controls; !strings.Contains(cut.waveform, "#") || !strings.Contains(cut.waveform, "$enddefinitions $end") {
			continue
		}
		o := open(t, cut.files()...)
		if o.Cycles() < most-1 || o.folded(0, 99, false) != whole.folded(0, float64(o.Cycles()), false) {
			t.Fatalf("cut at %d: %d cycles\n%s", size, o.Cycles(), o.folded(0, 99, false))
		}
		if most = o.Cycles(); most < whole.Cycles() && len(o.result.Report().Notices) == 0 {
			t.Fatalf("cut at %d: no notice", size)
		}
	}
	if most != whole.Cycles() {
		t.Errorf("at most %d cycles were read", most)
	}
}

func drawControl(t *rapid.T, depth int) string {
	inner := func() string { return drawControl(t, depth-1) }
	switch kind := rapid.IntRange(0, min(depth, 1)*7).Draw(t, "kind"); kind {
	case 1, 2:
		return "seq { " + inner() + inner() + "}"
	case 3, 4:
		return "par { " + inner() + inner() + "}"
	case 5:
		return "if p with k { " + inner() + "} else { " + inner() + "}"
	case 6:
		return "while p with k { " + inner() + "}"
	}
	return rapid.SampledFrom([]string{"a; ", "b; ", "c; ", "s; "}).Draw(t, "leaf")
}

func TestAnyControlAddsUp(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		f := generate(calyxgen.Design{
			Source:    withControl("d; " + drawControl(r, 4)),
			Latencies: map[string][2]int{"a": {1, 5}, "b": {2, 2}}, Trips: map[string]int{"p": 2}, Chances: map[string]float64{"p": 0.5},
		}, rapid.Uint64().Draw(r, "seed"))
		known, inferred := open(t, f.files()...), open(t, f.files()[:2]...)
		middle := float64(rapid.Int32Range(0, known.Cycles()).Draw(r, "middle"))
		if sum := known.Stacks(0, middle, true).Totals()[0] + known.Stacks(middle, 1e9, true).Totals()[0]; math.Abs(sum-float64(known.Cycles())) > 1e-6 {
			r.Fatalf("scaled stacks add up to %v of %d cycles", sum, known.Cycles())
		}
		for i, par := range inferred.Pars() {
			if want := known.Pars()[i].Runs; par.Runs != want {
				r.Fatalf("without fsm.json a par runs %d times, not %d", par.Runs, want)
			}
		}
	})
}

// A replay of one cycle remembers nothing, so it checks what a longer one takes from its memory.
func TestIndependentInstancesAddUp(t *testing.T) {
	f := generate(calyxgen.Design{
		Source: `component sub() -> () { cells {} wires { group a {} group b {} } control { repeat 4 { a; par { a; b; } } } }
			component main() -> () { cells { l = sub(); m = sub(); n = sub(); } wires {}
			control { repeat 2 { par { invoke l()(); invoke m()(); seq { invoke n()(); invoke n()(); } } } } }`,
		Latencies: map[string][2]int{"a": {1, 5}, "b": {1, 7}},
	}, 1)
	merged := file("x.vcd", strings.Replace(f.waveform, "module m ", "module other ", 1))
	for _, files := range [][]parse.File{f.files(), f.files()[:2], {merged}} {
		o, sum := open(t, files...), map[string]float64{}
		for cycle := range o.Cycles() {
			for stack, weight := range weights(o.folded(float64(cycle), float64(cycle+1), false)) {
				sum[stack] += weight
			}
		}
		if whole := weights(o.folded(0, math.Inf(1), false)); len(whole) < 9 || !maps.Equal(whole, sum) {
			t.Errorf("the run has %v, its cycles %v", whole, sum)
		}
		for actor, lengths := range o.Slices().Lengths {
			if cycles := o.Whole().Actors[actor]; lengths.Total != cycles {
				t.Errorf("actor %d has slices of %d cycles, but runs for %d", actor, lengths.Total, cycles)
			}
		}
	}
}

func FuzzRun(f *testing.F) {
	f.Add(race.source, race.waveform, race.controls)
	f.Add("", race.waveform, `{"main": {"enables": {"aUG": "main.-0", "bUG": "main.-1-b", "cUG": "main.-1-c", "invoke_m0UG": "main.-2-f"}, "control_pos": {"main.-": [1]}}}`)
	f.Fuzz(func(t *testing.T, source, waveform, side string) {
		files := []parse.File{file("x.futil", source), file("x.vcd", waveform), file("side", side)}
		if result, err := parse.Load(files, parse.Options{}, &model.Memory{}); err == nil && result.Format == "calyx" {
			exercise(t, result)
		}
	})
}
