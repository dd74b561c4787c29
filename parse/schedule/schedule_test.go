package schedule

import (
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
	"stagelight/model/schedule/explain"
	"stagelight/model/schedule/scheduletest"
	"stagelight/model/timeline"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

func read(text string) (schedule.Design, *model.Report, error) {
	report := &model.Report{}
	d, err := Read("f", strings.NewReader(text), report)
	return d, report, err
}

func mustRead(t rapid.TB, text string) schedule.Design {
	t.Helper()
	d, _, err := read(text)
	if err != nil || !Sniff([]byte(text)) {
		t.Fatalf("%.200q is not recognised and read: %v", text, err)
	}
	return d
}

const clean = "0F0,0F1,0B0,0I1,0W1\n1F0,(1F1;1B0)OVERLAP_F_B,1I1,1W1\n"

func TestSavedCSVsReadAlike(t *testing.T) {
	want := mustRead(t, clean).Order.Blocks
	for _, text := range []string{
		strings.ReplaceAll(clean, "\n", ",,,\r\n"),
		strings.ReplaceAll(clean, ",", ";"),
		strings.ReplaceAll(clean, ",", "\t"),
		strings.ReplaceAll(clean, ",", " ,, "),
		strings.ToLower(clean),
		"# by hand\n" + clean + "# the end",
		clean + "  # indented\n\"# quoted, by a spreadsheet\",,",
		"sep=;\n\"0F0\";\"0F1\";\"0B0\";\"0I1\";\"0W1\"\n\"1F0\";\"( 1F1; 1B0 )OVERLAP_F_B\";\"1I1\";\"1W1\";\"\"",
		"1F1B schedule,,\n\n,,\n" + strings.ReplaceAll(clean, "\n", "\n\n"),
		",0,1,2,3,4\nRank 0," + strings.Replace(clean, "\n", "\n1,", 1),
		"0F0,0F1,0BW0,0B1,0W1\n1F0,(1F1;1BW0)OVERLAP_F_B,1B1,1W1",
	} {
		if d := mustRead(t, text); !slices.Equal(d.Order.Blocks, want) || d.Faults != nil {
			t.Errorf("%q gives %v with %v", text, d.Order.Blocks, d.Faults)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	const sizes = `{"block_time": [[1, 1], [1, 1]], "micro_num": 4`
	for text, want := range map[string]string{
		"0F0,0B0\n\n1F0,,1B0junk":             `f:3: row 1, column 2 (from 0; cell C3): "1B0junk" has "junk" after its micro-batch`,
		"0F0,0B0,0X1":                         "has none of F, B",
		"0F0,0B":                              "lacks a micro-batch",
		"0F0,0B0,0RESHARD1":                   "RESHARD takes none",
		"0F0,(0B0;0F1":                        "must end in )OVERLAP_F_B",
		"0F0,(0B0;0SEND_F0)OVERLAP_F_B":       "cannot overlap",
		"0F0,0B0,0F99999999999999999999":      "past the limit",
		"0F0,0B0,0F7000000":                   "micro-batch 7000000, but has only 3 actions",
		"0UNSHARD":                            "has no F, B, I or W",
		strings.Repeat("0F0\n", 2000):         "f:1025: the schedule is past the limit of 1,024 ranks",
		`{"block_time": [[1, 1], [1]]}`:       "micro_num is missing",
		`{"block_tim": [1], "micro_num": 4}`:  `write "block_time"`,
		`{"block_time": 1, "micro_num": 4}`:   "block_time must be given as a list",
		`{"block_time": [], "micro_num": 4}`:  "block_time holds an empty list",
		`{'block_time': [1], 'micro_num': 4}`: "f:1: invalid JSON",

		`{"micro_num": 4,` + "\n" + `"block_time": [[1, 1], [1]]}`: "f:2: block_time has 1 number for chunk 1, but needs 2",
		`{"block_time": [1, [1]], "micro_num": 4}`:                 "block_time must be a number, a list of numbers, or",
		`{"block_time": [[1], 1], "micro_num": 4}`:                 "block_time must be a number, a list of numbers, or",
		`{"block_time": [0, 0], "micro_num": 4}`:                   "must add up to more than 0",
		`{"block_time": [1, -2], "micro_num": 4}`:                  "block_time holds -2, but must not be negative",
		`{"block_time": [1, 1, 1], "micro_num": 2}`:                "micro_num is 2, but 1F1B needs at least 3",
		`{"block_time": [1, 1], "micro_num": 2.5}`:                 "micro_num is 2.5, but must be a whole number",
		`{"block_time": [1, 1], "micro_num": 1e300}`:               "the limit of 8,000,000 blocks allows 1,000,000 micro-batches",

		sizes + `, "block_mem": [1, 2, 3]}`:               "block_mem has 3 numbers, but needs 2",
		sizes + `, "backward_time": [[1, 2]]}`:            "backward_time has 1 list, but needs 2",
		sizes + `, "comm_time": [1, 2]}`:                  "comm_time must be one number",
		sizes + `, "comm_time": "NaN"}`:                   "comm_time holds NaN",
		sizes + `, "constant_mem": {}}`:                   "constant_mem holds",
		sizes + `, "comm": "maybe"}`:                      "comm is maybe",
		sizes + `, "method": "1f1b"}`:                     `method "1f1b" needs one chunk`,
		sizes + `, "method": "zb"}`:                       "one of gpipe, 1f1b, vpp",
		sizes + `, "method": "csv"}`:                      "order must be a list",
		sizes + `, "method": "zb-v", "weight_time": 3}`:   "weight_time is 3 on stage 0, more than the whole backward of 2",
		sizes + `, "transfers": "late"}`:                  "transfers is",
		sizes + `, "order": ["0F0,0B0", "1F0,1B0,oops"]}`: "row 1, column 2",
		sizes + "} {}":                                    "follows the end",
		sizes + ",\n}":                                    "invalid JSON",
	} {
		if _, _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: %v, want %q", text, err, want)
		}
	}
}

func TestFaultsOfWrittenOrders(t *testing.T) {
	for text, want := range map[string]string{
		"0B0,0F0":                            "0B0 has no forward before it",
		"0F0,0W0,0I0":                        "0W0 has no input gradient (I) before it",
		"0F0,0B0,0W0":                        "0W0 has no input gradient (I) before it",
		"0F0,0I0":                            "0I0 has no weight gradient (W) after it",
		"0F0,0F1,0B0":                        "0F1 has no backward after it",
		"0F0,0B0,0I0,0W0":                    "0I0 repeats 0B0",
		"0F0,0B0,1F1\n1F0,1B0":               "1F1 belongs to stage 1, which is in row 1",
		"0F0,0B0\n2F0,2B0":                   "stage 1 lacks micro-batch 0",
		"0F0,0SEND_F0,0B0\n1F0,1B0":          "0SEND_F0 has no RECV_F on stage 1",
		"0SEND_F0,0F0,0B0\n1RECV_F0,1F0,1B0": "0SEND_F0 comes before the action",
		"0F0,0SEND_F0,0B0\n1F0,1RECV_F0,1B0": "1RECV_F0 comes after 1F0",
		"0F0,0SEND_F0,0B0\n1RECV_F0,1F0,1B0": "1B0 has no SEND_B",
	} {
		if d := mustRead(t, text); d.Faults == nil || !strings.HasPrefix(d.Faults[0].Reason, want) || schedule.Simulate(d).Failure != schedule.Invalid {
			t.Errorf("%q: %v, want %q", text, d.Faults, want)
		}
	}
}

func TestUnknownKeysGetTheirWorkingSpelling(t *testing.T) {
	d, report, err := read(`{"Block_Time": [1, 1], "micro_num": "4", "block_mem_act": 3, "less_memory": true, "com_time": 1, "x": 0, "block_mem": null}`)
	if err != nil || d.Micros != 4 || d.Values[schedule.ActivationMemory].Float() != 1 || report.Count != 4 {
		t.Fatalf("%+v, %v, %v", d, report, err)
	}
	for i, want := range []string{`write "block_mem".`, `write "method": "vpp2".`, `write "comm_time".`, `"x" is unknown and has no effect.`} {
		if !strings.HasSuffix(report.Notices[i], want) {
			t.Errorf("%q does not end in %q", report.Notices[i], want)
		}
	}
}

func TestATransferTimeCountsForAnOrderWithoutTransfers(t *testing.T) {
	for keys, want := range map[string]float64{"": 6, `, "comm_time": 0.5`: 7, `, "comm_time": 0.5, "comm": false`: 6} {
		if r := schedule.Simulate(mustRead(t, `{"micro_num": 1, "order": ["0F0,0B0", "1F0,1B0"]`+keys+"}")); r.End != want {
			t.Errorf("with %q it ends at %v, want %v", keys, r.End, want)
		}
	}
}

func TestADesignIsKnownByItsOrderAlone(t *testing.T) {
	if r := schedule.Simulate(mustRead(t, `{"order": ["0F0,0B0", "1F0,1B0"]}`)); r.End != 6 {
		t.Errorf("it ends at %v", r.End)
	}
}

func TestOtherFilesAreNotClaimed(t *testing.T) {
	for _, text := range []string{"", "a,b\n1,2\n", "main;0F0 12\n", `{"traceEvents": [{"args": {"block_time": 1, "micro_num": 2}}`, `{"a": {"block_time": 1}}`, `{"order": ["a", "b"]}`} {
		if Sniff([]byte(text)) {
			t.Errorf("%q is claimed", text)
		}
	}
}

func TestSavedDesignsRunAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := scheduletest.Design(t)
		var csv strings.Builder
		if err := d.WriteCSV(&csv); (err != nil) != (d.Method == schedule.DualPipe) {
			t.Fatal(err)
		} else if err == nil && rapid.Bool().Draw(t, "written") {
			written := mustRead(t, csv.String())
			if written.Faults != nil || !slices.EqualFunc(written.Order.Blocks, d.ComputeOrder().Blocks, func(a, b schedule.Block) bool { b.Phase = a.Phase; return a == b }) {
				t.Fatalf("%s reads back as %v with %v", &csv, written.Order.Blocks, written.Faults)
			}
			written.Values, written.Transfers = d.Values, d.Transfers
			d = written
		}
		var file strings.Builder
		if err := d.WriteJSON(&file); err != nil {
			t.Fatal(err)
		}
		want, got := schedule.Simulate(d), schedule.Simulate(mustRead(t, file.String()))
		if !slices.Equal(got.Blocks, want.Blocks) || !slices.Equal(got.Ends, want.Ends) || !reflect.DeepEqual(got.Usage(), want.Usage()) {
			t.Fatalf("%s ends at %v, not %v", &file, got.End, want.End)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, whole := range []string{
		clean, "0F0,0SEND_F0,0RECV_B0,0B0\n1RECV_F0,1F0,1B0,1SEND_B0,1REDUCE_GRAD",
		`{"block_time": [[1, 2], [3, 4]], "micro_num": 5, "layer_recompute": true, "method": "zb-v"}`,
		`{"micro_num": 1, "order": ["0F0,0B0", "1F0,1B0"], "transfers": "both wait"}`,
		`{"order": ["0F0,0I0,0W0", "(1F0;1B0)OVERLAP_F_B"], "block_time": 0, "backward_time": 1, "input_time": 0, "weight_time": 0}`,
		"0F0,0B0,0F1,0B1\n1F1,1F0,1B0,1B1",
	} {
		for cut := range len(whole) {
			f.Add(whole[:cut+1])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, _, err := read(text)
		if err != nil || d.Ranks*d.Chunks*d.Micros > 200 {
			return
		}
		scheduletest.WantSound(t, schedule.Simulate(d))
		document := explain.New("f", d, &model.Memory{})
		queries := []model.Query{{Name: "ranking"}, {Name: "drawing", Values: map[string]string{"mode": "timeline"}}}
		for n := range 24 {
			queries = append(queries, model.Query{Name: "details", Place: &panel.Place{Row: n % 2, Item: max(n/2-4, timeline.Gap), End: float64(n)}})
		}
		for _, q := range queries {
			answer, err := document.Answer(q, &model.Memory{}, func(float64) error { return nil })
			if _, unwritable := model.JSON(answer); err != nil || unwritable != nil {
				t.Fatal(q, err, unwritable)
			}
		}
		if _, err := model.JSON([]any{document.Summary(model.Head{}), document.Panels()}); err != nil {
			t.Fatal(err)
		}
	})
}
