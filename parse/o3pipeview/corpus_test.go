package o3pipeview_test

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/parse/o3pipeview"
	"stagelight/parse/parsetest"
	"stagelight/parse/unpack"
)

func readShared(t *testing.T, folder, name string) []byte {
	t.Helper()
	r, err := unpack.Stream(bytes.NewReader(parsetest.Read(t, parsetest.Shared(t, "kanata", folder, name))))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestCorpus(t *testing.T) {
	var expected map[string]map[string]any
	if err := json.Unmarshal(readShared(t, "corpus", "expected.json"), &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			data := readShared(t, "corpus", name)
			trace, lacks := o3pipeview.Sniff(data), o3pipeview.LacksFlag(data[:min(len(data), 64<<10)])
			if trace != (want["format"] == "o3pipeview") || lacks != (want["format"] == "none") {
				t.Fatalf("Sniff %v, LacksFlag %v", trace, lacks)
			}
			if !trace {
				return
			}
			l := load(string(data))
			l.check(t)
			if l.report.Count > 0 || len(l.report.Notices) > 0 || l.Revision() > 0 {
				t.Errorf("report %v, revision %d", l.report, l.Revision())
			}
			var got map[string]any
			if text, err := model.JSON(l.totals.Summary(model.Head{})); err != nil || json.Unmarshal(text, &got) != nil {
				t.Fatal(err)
			}
			got["first_tick"], got["min_seq"], got["max_seq"] = float64(l.Clock().Origin), float64(l.Op(0).ID), float64(l.Op(l.Rows()-1).ID)
			for key := range strings.FieldsSeq("ops retired flushed unfinished ticks_per_cycle first_cycle last_cycle threads dependencies first_tick min_seq max_seq") {
				if !reflect.DeepEqual(got[key], want[key]) {
					t.Errorf("%s is %v, want %v", key, got[key], want[key])
				}
			}
		})
	}
}

func TestCases(t *testing.T) {
	const (
		first  = "1 [0x00004004: or t0, t1, t2] retired@6 F:0-1 Dc:1-2 Rn:2-3 Ds:3-4 Is:4-5 Cm:5-6 Rt:6-7"
		second = " retired@7 F:1-2 Dc:2-3 Rn:3-4 Ds:4-5 Is:5-6 Cm:6-7 Rt:7-8"
		xor    = "2 [0x00004008: xor t3, t3, t4] "
	)
	for name, want := range map[string]expectation{
		"01-fetch-only-squash":  {period: 250, last: 6, rows: []string{first, xor + "flushed@1 F:1-1"}},
		"04-rename-dependency":  {period: 250, last: 7, rows: []string{first, "2 [0x00004008: and t3, t0, t0]" + second + " <1(row 0)"}},
		"06-store-after-retire": {period: 250, last: 6, rows: []string{strings.Replace(first, "or t0, t1, t2", "sd t0, 16(sp)", 1) + " St:6-17"}},
		"08-smt-threads": {period: 250, last: 8, rows: []string{first, "2 [0x00004008: sll a0, a0, a1]" + second + " thread 1",
			"3 [0x0000400c: srl a2, a2, a3] retired@8 F:2-3 Dc:3-4 Rn:4-5 Ds:5-6 Is:6-7 Cm:7-8 Rt:8-9 thread 1"}},
		"10-stages-in-one-cycle": {period: 1000, last: 3, rows: []string{"1 [0x00004004: lui t0, 9] retired@3 F:0-0 Dc:0-0 Rn:0-0 Ds:0-1 Is:1-2 Cm:2-3 Rt:3-4"}},
		"11-repeated-sequence": {period: 250, last: 14, warned: []int64{8}, notice: "numbers repeat", rows: []string{first,
			"1 [0x00009000: nor s0, s1, s2] retired@14 F:8-9 Dc:9-10 Rn:10-11 Ds:11-12 Is:12-13 Cm:13-14 Rt:14-15"}},
		"12-empty-ticks":      {period: 2, last: 6, rows: []string{first, xor + "flushed@3 F:1-2 Dc:2-3 Rn:3-3"}},
		"13-cut-at-both-ends": {period: 250, last: 6, warned: []int64{1, 2, 12}, notice: "cut short", rows: []string{first, xor + "unfinished@2 F:1-2 Dc:2-2"}},
	} {
		t.Run(name, func(t *testing.T) { load(string(readShared(t, "cases", name+".o3"))).expect(t, want) })
	}
}
