package analysis

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/model/search"
	"stagelight/parse/parsetest"
)

var patterns = []string{"", "abc", `x\ny`, `\\`, "^0008", "12", `^12: s\d+ `, `r1\d\)\n`, `\(t1\)`, `\)\s0004`, `[s-z]{2}\d`, "^$", `\A\s`, "c$", "cab", "c12ab", `b\\c`, "y\nab"}

func fullText(trace *pipeline.Trace, row int) string {
	op, text := trace.Op(row), trace.Text(row)
	ids := fmt.Sprintf("%d: s%d (t%s", op.ID, op.SimID, trace.Threads[op.Thread])
	if op.Fate == pipeline.Retired {
		ids += fmt.Sprintf(": r%d", op.RetireID)
	}
	lines := []string{ids + ")", text.Label, text.Detail}
	for _, stage := range slices.Sorted(maps.Keys(text.Notes)) {
		lines = append(lines, text.Notes[stage])
	}
	return strings.Join(lines, "\n")
}

func rowsWhere(trace *pipeline.Trace, keep func(row int) bool) (rows []int32) {
	for row := range trace.Rows() {
		if keep(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func TestSearchEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trace := drawTrace(t, true)
		texts := make([]string, trace.Rows())
		for row := range texts {
			texts[row] = fullText(trace, row)
		}
		for _, pattern := range rapid.SliceOfN(rapid.SampledFrom(patterns), 4, 4).Draw(t, "patterns") {
			reference := regexp.MustCompile("(?m)" + pattern)
			first, end := rapid.IntRange(0, len(texts)/2).Draw(t, "first"), len(texts)-rapid.IntRange(0, len(texts)/2).Draw(t, "left")
			want := rowsWhere(trace, func(row int) bool { return row >= first && row < end && reference.MatchString(texts[row]) })
			if got := must(Search(trace, must(search.Compile(pattern)), first, end, nil)); !slices.Equal(got, want) {
				t.Fatalf("%q: got %v, want %v", pattern, got, want)
			}
		}
	})
}

func meets(trace *pipeline.Trace, c Criteria, pattern *regexp.Regexp, row int) bool {
	op, cycles, long := trace.Op(row), map[string]int64{}, c.Stage == "" && c.MinCycles == 0
	for _, s := range op.Stages {
		name := trace.StageName(s.Kind)
		cycles[name] += trace.StageEnd(op, s) - s.Start
		long = long || (c.Stage == "" || c.Stage == name) && cycles[name] >= c.MinCycles
	}
	return long && !c.Hide[op.Fate] && (c.Thread == "" || c.Thread == trace.Threads[op.Thread]) && pattern.MatchString(fullText(trace, row))
}

// essence is all that a view shows of a row, with its producers renumbered.
func essence(trace *pipeline.Trace, row int, renumber func(int) int) string {
	op := trace.Op(row)
	var deps, stages []string
	for _, dep := range op.Deps {
		deps = append(deps, fmt.Sprint(renumber(dep.Row), dep.ID, dep.At))
	}
	slices.Sort(deps)
	for _, s := range op.Stages {
		stages = append(stages, fmt.Sprint(s.Kind, s.Start, s.End, op.Running(s)))
	}
	e := trace.Extent(row)
	return fmt.Sprint(trace.Text(row).Label, op.ID, op.SimID, op.Thread, op.RetireID, op.Born, e.Start, e.Done, e.Fate, e.Running, stages, deps)
}

func TestFilterEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trace, stored := drawTrace(t, true), &model.Memory{}
		c := Criteria{
			Thread:    rapid.SampledFrom([]string{"", "", "1"}).Draw(t, "thread"),
			Hide:      [3]bool{pipeline.Flushed: rapid.Bool().Draw(t, "hide")},
			Pattern:   rapid.SampledFrom([]string{"", "", "ab", `r\d*1\)`}).Draw(t, "pattern"),
			Stage:     rapid.SampledFrom([]string{"", "", "X", "stl"}).Draw(t, "stage"),
			MinCycles: rapid.Int64Range(0, 6).Draw(t, "cycles"),
		}
		pattern := regexp.MustCompile(c.Pattern)
		sources, want := must(Filter(trace, c, stored, nil)), rowsWhere(trace, func(row int) bool { return meets(trace, c, pattern, row) })
		filtered := parsetest.Trace(stored)
		if !slices.Equal(sources, want) || filtered.Rows() != len(want) || !reflect.DeepEqual(filtered.Names, trace.Names) {
			t.Fatalf("got rows %v, want %v", sources, want)
		}
		for row, source := range sources {
			got := essence(filtered, row, func(row int) int { return row })
			if want := essence(trace, int(source), func(row int) int { return slices.Index(sources, int32(row)) }); got != want {
				t.Fatalf("row %d:\n%s\nwant\n%s", row, got, want)
			}
		}
	})
}

func TestFilterCopiesRealTraces(t *testing.T) {
	for _, name := range []string{"rsd-dhrystone.log.gz", "gem5-riscv-compiler-test.out.gz", "gem5-riscv-deps-extension.out"} {
		trace, stored := realTrace(t, name), &model.Memory{}
		must(Filter(trace, Criteria{}, stored, nil))
		copied, same := parsetest.Trace(stored), func(row int) int { return row }
		if !reflect.DeepEqual(copied.Names, trace.Names) {
			t.Errorf("%s: the names differ", name)
		}
		for row := range trace.Rows() {
			if got, want := essence(copied, row, same), essence(trace, row, same); got != want {
				t.Fatalf("%s, row %d:\n%s\nwant\n%s", name, row, got, want)
			}
		}
	}
}

func TestFilterCopiesTextThatSealsItsChunk(t *testing.T) {
	filler := strings.Repeat("|L,0,1,"+strings.Repeat("x", 1<<19), 18)
	trace, stored := short("I,0,0,0|S,0,0,F"+filler+"|C,2|S,0,0,X|L,0,2,late|C,1|R,0,0,0"), &model.Memory{}
	must(Filter(trace, Criteria{}, stored, nil))
	if essence(parsetest.Trace(stored), 0, nil) != essence(trace, 0, nil) {
		t.Error("the copy differs")
	}
}

func TestCriteriaSurviveTheirForm(t *testing.T) {
	names := &short("I,0,0,0|I,1,1,7|S,0,0,X").Names
	for _, c := range []Criteria{{}, {Thread: "7", Hide: [3]bool{true, false, true}, Pattern: "a|b", Stage: "X", MinCycles: 9}} {
		values := map[string]string{}
		for _, field := range c.Form(names).Fields {
			values[field.Key] = field.Value
		}
		if got := must(ParseCriteria(values)); got != c {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
	if _, err := ParseCriteria(map[string]string{cyclesKey: "many"}); err == nil {
		t.Error("a word passed for a number")
	}
	if _, err := Filter(short(""), Criteria{Pattern: "("}, model.Discard, nil); err == nil {
		t.Error("a bad pattern passed")
	}
}

func TestFind(t *testing.T) {
	const ops = "I,9,0,0|I,2,0,0|I,5,0,0|I,7,0,0|R,2,0,1|"
	for _, c := range []struct {
		find     func(*pipeline.Trace, int64, Progress) (int, error)
		log      string
		id, want int
	}{
		{FindID, ops, 9, 0}, {FindID, ops, 5, 2}, {FindID, ops, 6, pipeline.NoRow},
		{FindRetired, ops + "R,9,10,0|R,5,12,0|R,7,13,0", 12, 2},
		{FindRetired, ops + "R,9,10,0|R,5,12,0|R,7,13,0", 0, pipeline.NoRow},
		{FindRetired, ops + "R,9,0,0|R,5,0,0|R,7,0,0", 0, 0},
		{FindRetired, ops + "R,9,0,0|R,5,0,0|R,7,0,0", 2, 3},
		{FindRetired, ops + "R,9,0,0|R,5,0,0|R,7,0,0", 3, pipeline.NoRow},
	} {
		if got := must(c.find(short(c.log), int64(c.id), nil)); got != c.want {
			t.Errorf("%d in %s: got row %d, want %d", c.id, c.log, got, c.want)
		}
	}
}
