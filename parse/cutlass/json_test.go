package cutlass

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/parse/parsetest"
)

const small = `{"source_file": "dir/k.hpp", "stages_expr": 3, "tool": {"v": 1},
"pipelines": [{"type": "PipelineTmaAsync<kStages>"}],
"buffers": [{"name": "a:b", "layout": "Layout<_1>", "stages": "3"}],
"warp_groups": [
{"id": "producer#0", "role": "producer", "function": "load", "ops": [
  {"op": "producer_acquire", "line": 4, "detail": null},
  {"op": "tma_load", "line": "4", "detail": {"tma_desc": "<b>", "n": [1, 2]}, "colour": "red"}]},
{"id": "consumer:1", "role": "consumer", "function": "mma", "ops": [
  {"op": "consumer_wait", "line": 9, "detail": {}}, {"op": "consumer_release", "line": 11, "detail": {}}]},
{"id": "consumer:2", "role": "consumer", "function": "mma2", "ops": [{"op": "consumer_wait", "line": 9, "detail": {}}]}],
"edges": [
{"src": "producer#0#L4", "dst": "producer#0#L4", "kind": "acquire\u2192tma"},
{"src": "producer#0#L4", "dst": "buffer:a:b", "kind": "tma→smem"},
{"src": "producer_wg#L4", "dst": "mbarrier:full", "kind": "tma→mbarrier"},
{"src": "buffer:a:b", "dst": "consumer:2#L9", "kind": "smem→wait", "label": "ready"}]}`

func readJSON(t testing.TB, text string) (*cutlass.Kernel, []string) {
	t.Helper()
	var report model.Report
	k, err := ReadJSON("k.json", []byte(text), &report)
	if err != nil {
		t.Fatal(err)
	}
	var warnings []string
	for _, w := range report.Warnings {
		warnings = append(warnings, fmt.Sprint(w.Line, ": ", w.Reason))
	}
	return k, warnings
}

func TestJSON(t *testing.T) {
	k, warnings := readJSON(t, small)
	same(t, "warnings", len(warnings), 0)
	var ends [][2]cutlass.Node
	for _, e := range k.Edges {
		ends = append(ends, [2]cutlass.Node{e.From, e.To})
		same(t, "ring", e.Ring, 0)
	}
	buffer, barrier := cutlass.Node{Kind: cutlass.BufferNode}, cutlass.Node{Kind: cutlass.BarrierNode}
	same(t, "edges", ends, [][2]cutlass.Node{{{Index: 0}, {Index: 1}}, {{Index: 1}, buffer}, {{Index: 1}, barrier}, {buffer, {Index: 4}}})
	same(t, "ring", []any{k.Rings[0].Count, k.Rings[0].Buffers, k.Buffers[0].Count}, []any{3, []int{0}, 3})
	same(t, "detail", k.Ops[1].Detail, []cutlass.Field{{Key: "tma_desc", Value: "<b>"}, {Key: "n", Value: "[1,2]"}})
	same(t, "unknown keys", k.Extra, []cutlass.Field{{Key: "tool", Value: `{"v":1}`}})
	same(t, "raw", strings.Contains(k.JSON(cutlass.Node{Index: 1}), `"colour": "red"`), true)
}

func TestBadJSON(t *testing.T) {
	for _, c := range [][3]string{
		{`"source_file": "dir/k.hpp", `, ``, `1: $.source_file is missing`},
		{`"Layout<_1>"`, `null`, `3: $.buffers[0].layout should be a string, not null`},
		{`"line": 11`, `"line": true`, `9: $.warp_groups[1].ops[1].line should be a line number, not true`},
		{`"detail": null`, `"detail": []`, `6: $.warp_groups[0].ops[0].detail should be an object or null, not a list`},
		{`"function": "mma2", `, ``, `10: $.warp_groups[2].function is missing`},
		{`[{"type": "PipelineTmaAsync<kStages>"}]`, `{}`, `2: $.pipelines should be a list, not an object`},
		{`"dst": "buffer:a:b"`, `"dst": "buffer:c"`, `13: $.edges[1].dst is "buffer:c", but no buffer has that name`},
		{`consumer:2#L9`, `consumer:2#L11`, `15: $.edges[3].dst is "consumer:2#L11", but no op has that id`},
		{`consumer:2#L9`, `consumer_wg#L9`, `15: $.edges[3].dst is "consumer_wg#L9", but that fits ops of both mma and mma2`},
		{`"ready"}]}`, `"rea`, `15: the JSON is cut short`},
		{`"ready"}]}`, `"ready"},]}`, `15: the JSON is broken`},
	} {
		text := strings.Replace(small, c[0], c[1], 1)
		k, warnings := readJSON(t, text)
		if !SniffJSON([]byte(text)) || len(k.Ops) != 5 || len(warnings) != 1 || !strings.HasPrefix(warnings[0], c[2]) {
			t.Errorf("want %q, got %q and %d ops", c[2], warnings, len(k.Ops))
		}
	}
}

func TestEmptyJSON(t *testing.T) {
	_, err := ReadJSON("k.json", []byte(`{"source_file": "k", "pipelines": [], "buffers": [], "edges": []}`), &model.Report{})
	if err == nil || !strings.Contains(err.Error(), "nothing to draw") || !strings.Contains(err.Error(), "$.warp_groups is missing") {
		t.Error(err)
	}
}

func TestToyGEMM(t *testing.T) {
	k, warnings := readJSON(t, string(parsetest.Read(t, parsetest.Shared(t, "cutlass", "corpus", "made-up-toy-gemm.json"))))
	same(t, "counts", []int{len(k.Ops), len(k.Buffers), len(k.Barriers), len(k.Edges), len(warnings), len(k.Findings()), k.Rings[0].Count}, []int{9, 2, 1, 12, 0, 0, 4})
}

// checkRoundTrip saves a kernel and reads it again. Only the text of its sources may be lost.
func checkRoundTrip(t *testing.T, k *cutlass.Kernel) {
	t.Helper()
	var saved, again bytes.Buffer
	if err := k.WriteJSON(&saved); err != nil {
		t.Fatal(err)
	}
	read, warnings := readJSON(t, saved.String())
	same(t, "warnings", len(warnings), 0)
	same(t, "summary", read.Summary(model.Head{}), k.Summary(model.Head{}))
	same(t, "findings", read.Findings(), k.Findings())
	if read.Raw = ""; read.WriteJSON(&again) != nil || !slices.Equal(saved.Bytes(), again.Bytes()) {
		t.Errorf("%s is saved differently the second time", k.Name)
	}
}

func TestRoundTrip(t *testing.T) {
	for _, name := range fixtureNames(t) {
		checkRoundTrip(t, mustRead(t, fixture(t, name)...))
	}
}

func useJSON(text string) {
	SniffJSON([]byte(text))
	if k, err := ReadJSON("k.json", []byte(text), &model.Report{}); err == nil {
		k.Findings()
		_ = k.WriteJSON(&bytes.Buffer{})
		for i := range k.Groups {
			k.JSON(cutlass.Node{Kind: cutlass.GroupNode, Index: i})
		}
	}
}

func FuzzJSON(f *testing.F) {
	for at := 0; at <= len(small); at += 7 {
		f.Add(small[:at])
	}
	f.Add(small)
	f.Fuzz(func(_ *testing.T, text string) { useJSON(text) })
}

func TestCutJSONKeepsOpsOfOneLineApart(t *testing.T) {
	cut := strings.NewReplacer(`"detail": null},`, `"detail": null}, {"op": "x", "line": 5, "detail": null},`, `"ready"}]}`, "").Replace(small)
	k, _ := readJSON(t, cut)
	var saved bytes.Buffer
	same(t, "saving", k.WriteJSON(&saved), nil)
	same(t, "the load's number", strings.Contains(saved.String(), `"dst_nth": 2`), true)
}
