package export_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/export"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/model/timeline"
	"stagelight/parse"
	"stagelight/parse/parsetest"
	"stagelight/parse/unpack"
	"stagelight/www/samples"
)

func quietly(float64) error { return nil }

func open(t *testing.T, name string, data []byte) (export.Source, *parse.Result) {
	t.Helper()
	stored := &model.Memory{}
	result, err := parse.Load([]parse.File{{Name: name, Open: func() (io.ReadCloser, error) {
		r, err := unpack.Stream(bytes.NewReader(data))
		return io.NopCloser(r), err
	}}}, parse.Options{}, stored)
	if err != nil {
		t.Fatal(err)
	}
	source, err := export.OpenStored(result.Document, stored, quietly)
	if err != nil {
		t.Fatal(err)
	}
	return source, result
}

func write(t *testing.T, s export.Source, format, span string) []byte {
	t.Helper()
	var out bytes.Buffer
	r, err := export.ParseRange(span)
	if err == nil {
		_, err = export.Write(&out, s, format, r, quietly)
	}
	if err != nil {
		t.Fatal(format, ": ", err)
	}
	return out.Bytes()
}

type line struct {
	Track string         `json:"track"`
	Name  string         `json:"name"`
	Start float64        `json:"start"`
	End   float64        `json:"end"`
	Attrs map[string]any `json:"attrs"`
}

func lines(t *testing.T, s export.Source) (all []line) {
	t.Helper()
	for text := range bytes.Lines(write(t, s, "jsonl", "")) {
		var l line
		if err := json.Unmarshal(text, &l); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		all = append(all, l)
	}
	return all
}

const three = `C=,10|I,7,70,0|L,7,0,</script> "a"|S,7,0,F|C,1|I,8,80,1|L,8,1,two\nlines|S,8,0,F|C,1|S,7,0,X|L,7,2,note|C,1|R,7,0,0|S,8,0,X|W,8,7,0|S,8,1,stl|C,2|R,8,0,1|I,9,90,0|S,9,0,F|C,3`

func TestTheFormatsOfASmallTrace(t *testing.T) {
	s, _ := open(t, "log", []byte(parsetest.Kanata(three)))
	for _, c := range []struct{ format, span, want string }{
		{"jsonl", "..11", `{"track":"op 7","name":"F","start":10,"end":12,"attrs":{"op":7,"label":"</script> \"a\"","fate":"retired","thread":"0","lane":"0"}}
{"track":"op 7","name":"X","start":12,"end":13,"attrs":{"op":7,"label":"</script> \"a\"","fate":"retired","thread":"0","lane":"0","note":"note"}}
`},
		{"kanata", "13..16", parsetest.Kanata(`C=,11|I,0,80,1|L,0,1,two\nlines|S,0,0,F|C,2|E,0,0,F|S,0,0,X|S,0,1,stl|C,2|E,0,0,X|E,0,1,stl|R,0,0,1|I,1,90,0|S,1,0,F|C,1`)},
		{"folded", "11..14", "</script> \"a\";F 1\n</script> \"a\";X 1\nno label;F 2\nno label;X 1\nno label;stl 1\n"},
	} {
		if got := string(write(t, s, c.format, c.span)); got != c.want {
			t.Errorf("%s of %s:\n%s\nwant\n%s", c.format, c.span, got, c.want)
		}
	}
	if _, err := export.Write(io.Discard, s, "kanata", export.Range{Start: 100, End: 200}, quietly); !errors.Is(err, export.ErrEmpty) {
		t.Errorf("a range with no ops gives %v", err)
	}
}

func TestRangesAsUsersTypeThem(t *testing.T) {
	for text, want := range map[string]string{"1,200 .. 1_260": "1200..1260", "-5..0.5": "-5..0.5", "..1e3": "..1000", "7..": "7..", "5-9": "", "9..5": "", "a..b": "", "nan..1": ""} {
		if r, err := export.ParseRange(text); (err == nil) != (want != "") || err == nil && r.String() != want {
			t.Errorf("%q gives %v, %v", text, r, err)
		}
	}
}

func inputs(t *testing.T) map[string][]byte {
	all := map[string][]byte{"three": []byte(parsetest.Kanata(three))}
	for _, sample := range samples.All {
		var data bytes.Buffer
		if err := sample.Write(&data); err != nil {
			t.Fatal(err)
		}
		all[sample.File] = data.Bytes()
	}
	return all
}

func wantSameAfterKanata(t *testing.T, name string, s export.Source) {
	again, result := open(t, name, write(t, s, "kanata", ""))
	a, b := s.Trace, again.Trace
	if a.Rows() != b.Rows() || a.End != b.End {
		t.Fatalf("%s: %d ops to cycle %d became %d to %d; %.300v", name, a.Rows(), a.End, b.Rows(), b.End, fmt.Sprint(result.Report().Warnings))
	}
	for row := range a.Rows() {
		x, y := a.Op(row), b.Op(row)
		sameStage := func(p, q pipeline.Stage) bool {
			return p.Start == q.Start && a.StageEnd(x, p) == b.StageEnd(y, q) && a.StageName(p.Kind) == b.StageName(q.Kind) && a.Lanes[p.Lane] == b.Lanes[q.Lane]
		}
		if x.SimID != y.SimID || x.RetireID != y.RetireID || a.Extent(row) != b.Extent(row) || a.Threads[x.Thread] != b.Threads[y.Thread] ||
			!slices.EqualFunc(x.Stages, y.Stages, sameStage) || !reflect.DeepEqual(a.Text(row), b.Text(row)) {
			t.Fatalf("%s: %+v, %v became %+v, %v", name, x, a.Text(row), y, b.Text(row))
		}
	}
}

func TestAKanataLogReadsBackAsTheSameOps(t *testing.T) {
	for name, data := range inputs(t) {
		if s, _ := open(t, name, data); s.Trace != nil {
			wantSameAfterKanata(t, name, s)
		}
	}
	t.Run("real", func(t *testing.T) {
		paths, _ := filepath.Glob(parsetest.Shared(t, "kanata", "c*", "*"))
		for _, path := range paths {
			if name := filepath.Base(path); !strings.HasSuffix(name, ".md") && name != "expected.json" && !strings.Contains(name, "without-pipeview") {
				s, _ := open(t, name, parsetest.Read(t, path))
				wantSameAfterKanata(t, name, s)
			}
		}
	})
}

type event struct {
	Ph   string  `json:"ph"`
	Name string  `json:"name"`
	Pid  int     `json:"pid"`
	Tid  int     `json:"tid"`
	Ts   float64 `json:"ts"`
	Dur  float64 `json:"dur"`
	ID   int     `json:"id"`
}

func events(t *testing.T, written []byte) []event {
	t.Helper()
	var file struct {
		Events []event `json:"traceEvents"`
	}
	if err := json.Unmarshal(written, &file); err != nil {
		t.Fatal(err)
	}
	return file.Events
}

// awkward has documents whose times or arrows Perfetto cannot take as they are.
var awkward = map[string]string{
	"negative cycles": parsetest.Kanata(strings.Replace(three, "C=,10", "C=,-2", 1)),
	"late cycles":     parsetest.Kanata(strings.Replace(three, "C=,10", "C=,1000000000000000000", 1)),
	"late producer":   parsetest.Kanata("C=,0|I,0,0,0|S,0,0,F|C,2|I,1,1,0|S,1,0,F|C,1|W,0,1,0|R,0,0,0|R,1,1,0"),
	"negative times":  `[{"ph":"X","pid":1,"tid":1,"name":"a","ts":-2.5,"dur":4}]`,
	"non-blocking":    `{"block_time": [1, 1, 3, 1], "micro_num": 4, "method": "gpipe"}`,
	"receive waits":   `{"block_time": [1, 1, 3, 1], "micro_num": 4, "transfers": "receive waits"}`,
	"seconds":         `{"block_time": [0.0004, 0.0003], "micro_num": 1000, "comm": false}`,
}

func TestAFlowLeadsToTheBlockThatNeedsTheData(t *testing.T) {
	s, _ := open(t, "f", []byte(awkward["non-blocking"]))
	all := events(t, write(t, s, "perfetto", ""))
	var reached []string
	for _, flow := range all {
		for _, e := range all {
			if flow.Ph == "f" && e.Ph == "X" && e.Tid == flow.Tid && e.Ts <= flow.Ts && flow.Ts < e.Ts+e.Dur {
				reached = append(reached, fmt.Sprint(e.Name, " on ", e.Tid))
			}
		}
	}
	if slices.Sort(reached); len(reached) != 24 || len(slices.Compact(reached)) != 24 {
		t.Errorf("24 transfers reach %v", reached)
	}
}

func TestPerfettoKeepsShortBlocksAndRefusesEndlessOnes(t *testing.T) {
	s, _ := open(t, "f", []byte(awkward["seconds"]))
	if all := events(t, write(t, s, "perfetto", "")); all[slices.IndexFunc(all, func(e event) bool { return e.Name == "F0" })].Dur != 400 {
		t.Errorf("the events start with %v", all[:6])
	}
	s, _ = open(t, "f", []byte(`{"block_time": [1e15], "micro_num": 9}`))
	if _, err := export.Write(io.Discard, s, "perfetto", export.Everything, quietly); err == nil {
		t.Error("times past 64 bits are written")
	}
}

// Perfetto drops a span that partly overlaps another of its thread, a flow that starts or ends in none
// or arrives before it starts, and any time that is negative or past 64 bits of nanoseconds.
func TestPerfettoCanKeepEverySpanAndFlow(t *testing.T) {
	all := inputs(t)
	for name, text := range awkward {
		all[name] = []byte(text)
	}
	for name, data := range all {
		s, _ := open(t, name, data)
		if s.Trace == nil && s.Timeline == nil {
			continue
		}
		written := write(t, s, "perfetto", "")
		file := events(t, written)
		nano := func(micro float64) float64 { return math.Round(micro * 1e3) }
		threads, names := map[[2]int][][2]float64{}, map[string]int{}
		for i, e := range file {
			if e.Ts < 0 || nano(e.Ts+e.Dur) >= math.MaxInt64 || e.Ph == "f" && e.Ts < file[i-1].Ts {
				t.Fatalf("%s: Perfetto drops %+v", name, e)
			}
			if key := [2]int{e.Pid, e.Tid}; e.Ph == "X" {
				threads[key], names[e.Name] = append(threads[key], [2]float64{nano(e.Ts), nano(e.Ts) + nano(e.Dur)}), names[e.Name]+1
			}
		}
		for _, spans := range threads {
			slices.SortStableFunc(spans, func(a, b [2]float64) int { return int(a[0] - b[0]) })
			var open []float64
			for _, span := range spans {
				open = slices.DeleteFunc(open, func(end float64) bool { return end <= span[0] })
				if len(open) > 0 && span[1] > open[len(open)-1] {
					t.Fatalf("%s: the span %v overlaps one that ends at %g", name, span, open[len(open)-1])
				}
				open = append(open, span[1])
			}
		}
		flows := 0
		for _, e := range file {
			within := func(s [2]float64) bool { return s[0] == nano(e.Ts) || s[0] < nano(e.Ts) && nano(e.Ts) < s[1] }
			if e.Ph == "s" || e.Ph == "f" {
				if flows++; !slices.ContainsFunc(threads[[2]int{e.Pid, e.Tid}], within) {
					t.Fatalf("%s: %+v is in no span", name, e)
				}
			}
		}
		if hasFlows := name == "three" || name == "small-network.pim.json"; hasFlows && flows == 0 {
			t.Errorf("%s has no flows", name)
		}
		reopened, _ := open(t, "exported.json", written)
		for what, source := range map[string]export.Source{"the lines": s, "reopened": reopened} {
			left := maps.Clone(names)
			for _, l := range lines(t, source) {
				left[l.Name]--
			}
			if maps.DeleteFunc(left, func(_ string, n int) bool { return n == 0 }); len(left) > 0 {
				t.Errorf("%s: Perfetto has this many more spans than %s: %.200s", name, what, fmt.Sprint(left))
			}
		}
	}
}

func TestTimesKeepEveryDigitFarFromZero(t *testing.T) {
	stored := &model.Memory{}
	b := timeline.NewBuilder(stored, timeline.Header{Unit: "µs", Epoch: 1695835542481129, End: 2, Classes: []timeline.Class{{}}})
	b.Group("g")
	b.Track("t", 0)
	b.Add(b.Reserve(0.001, 1.3), 0.001, 1.3, b.Style("x", 0), 0)
	b.Close()
	s, _ := export.OpenStored(nil, stored, quietly)
	for format, want := range map[string]string{"jsonl": `"start":1695835542481129.001,"end":1695835542481130.3`, "perfetto": `"ts":1695835542481129.001,"dur":1.299`} {
		if got := string(write(t, s, format, "")); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s: %s", format, want, got)
		}
	}
}

func TestATableStaysTextInASpreadsheet(t *testing.T) {
	table := panel.Table("", "=Name", "#Cycles")
	table.Add("=1+1", "1,234,567")
	table.Add(" @SUM(A1)", "-5.5")
	table.Add("1,000", "-1+1").Note = "a \"b\"\nc"
	var out strings.Builder
	want := "'=Name,Cycles,Note\n'=1+1,1234567,\n' @SUM(A1),-5.5,\n\"1,000\",'-1+1,\"a \"\"b\"\"\nc\"\n"
	if err := export.CSV(&out, table); err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
