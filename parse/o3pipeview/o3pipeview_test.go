package o3pipeview_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/parse/o3pipeview"
	"stagelight/parse/parsetest"
)

type loaded struct {
	*pipeline.Trace
	totals *pipeline.Totals
	report model.Report
	stored model.Memory
}

func loadFrom(r io.Reader, options o3pipeview.Options) *loaded {
	l := &loaded{}
	l.totals = o3pipeview.Read("trace.o3", r, &l.stored, &l.report, options)
	l.Trace = parsetest.Trace(&l.stored)
	return l
}

func load(text string) *loaded { return loadFrom(strings.NewReader(text), o3pipeview.Options{}) }

// spell writes out a trace that has | between lines and @ for the prefix.
func spell(short string) string {
	return strings.NewReplacer("|", "\n", "@", "O3PipeView:").Replace(short) + "\n"
}

// block is the records of a retired op whose stages are 10 ticks apart.
func block(number, tick int) string {
	return fmt.Sprintf("O3PipeView:fetch:%d:0x%x:0:%d:nop\nO3PipeView:decode:%d\nO3PipeView:issue:%d\nO3PipeView:complete:%d\nO3PipeView:retire:%d:store:0\n",
		tick, number*4, number, tick+10, tick+20, tick+30, tick+40)
}

// row describes all but the notes of a row.
func (l *loaded) row(row int) string {
	op := l.Op(row)
	text := fmt.Sprintf("%d [%s] %s@%d", op.ID, l.Label(row), op.Fate, op.Done)
	for _, s := range op.Stages {
		text += fmt.Sprintf(" %s:%d-%d", l.StageName(s.Kind), s.Start, s.End)
	}
	for _, dep := range op.Deps {
		text += fmt.Sprintf(" <%d(row %d)", dep.ID, dep.Row)
	}
	if thread := l.Threads[op.Thread]; thread != "0" {
		text += " thread " + thread
	}
	return text
}

func (l *loaded) rows() (rows []string) {
	for row := range l.Rows() {
		rows = append(rows, l.row(row))
	}
	return rows
}

func (l *loaded) warnedLines() (lines []int64) {
	for _, w := range l.report.Warnings {
		lines = append(lines, w.Line)
	}
	return lines
}

type tester interface {
	Helper()
	Fatalf(string, ...any)
}

// check tests what holds of every trace.
func (l *loaded) check(t tester) {
	t.Helper()
	var retired, flushed, deps int
	var scanned []pipeline.Op
	scanner := l.ScanOps(true)
	for row := range l.Rows() {
		op := l.Op(row)
		if len(scanned) == 0 {
			scanned = scanner.From(row)
		}
		if s := &scanned[0]; s.Row != row || s.ID != op.ID || s.RetireID != op.RetireID || !slices.Equal(s.Stages, op.Stages) || !slices.Equal(s.Deps, op.Deps) {
			t.Fatalf("row %d is %v, but is scanned as %v", row, op, s)
		}
		scanned = scanned[1:]
		if op.Row != row || l.Extent(row) != op.Extent() {
			t.Fatalf("row %d says it is row %d, with extent %v and not %v", row, op.Row, op.Extent(), l.Extent(row))
		}
		if e := op.Extent(); e.Start < l.Start || e.End > l.End || e.Start < 0 {
			t.Fatalf("row %d at %v is outside %d to %d", row, e, l.Start, l.End)
		}
		if row > 0 && l.Op(row-1).ID > op.ID {
			t.Fatalf("row %d is out of order", row)
		}
		switch op.Fate {
		case pipeline.Retired:
			if op.RetireID != int64(retired) {
				t.Fatalf("row %d has retire id %d, want %d", row, op.RetireID, retired)
			}
			retired++
		case pipeline.Flushed:
			flushed++
		}
		for _, dep := range op.Deps {
			if deps++; dep.Row != pipeline.NoRow && l.Op(dep.Row).ID != dep.ID {
				t.Fatalf("row %d: producer %d is not in row %d", row, dep.ID, dep.Row)
			}
		}
	}
	if s := l.totals; s.Ops != l.Rows() || s.Retired != retired || s.Flushed != flushed || s.Dependencies != deps || l.Activity.Ops() != int64(retired+flushed) {
		t.Fatalf("totals %+v, but %d rows, %d retired, %d flushed, %d dependencies", s, l.Rows(), retired, flushed, deps)
	}
}

type expectation struct {
	period, last int64
	rows         []string
	warned       []int64 // lines
	notice       string
}

func (l *loaded) expect(t *testing.T, want expectation) {
	t.Helper()
	l.check(t)
	if got := l.rows(); !slices.Equal(got, want.rows) {
		t.Errorf("rows:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want.rows, "\n"))
	}
	if l.Clock().Period != want.period || l.totals.Clock != l.Clock() || l.totals.Last != want.last {
		t.Errorf("clocks %v and %v, last cycle %d; want period %d, last cycle %d", l.Clock(), l.totals.Clock, l.totals.Last, want.period, want.last)
	}
	if !slices.Equal(l.warnedLines(), want.warned) {
		t.Errorf("warnings %v, want lines %v", l.report.Warnings, want.warned)
	}
	if notices := strings.Join(l.report.Notices, "\n"); !strings.Contains(notices, want.notice) || want.notice == "" && notices != "" {
		t.Errorf("notices %q, want %q", notices, want.notice)
	}
}

func TestDialects(t *testing.T) {
	for _, c := range []struct {
		name, trace string
		expectation
	}{
		{"x86 micro-ops and a store", `@fetch:123456789500:0x0040e940:12:8:  MOV_M_R : st   rax, DS:[rsp]  |@decode:123456790000|@rename:0|@dispatch:0|@issue:0|@complete:0|@retire:0:store:0|` +
			`@fetch:123456789000:0x0040e940:2:7:  JZ_I : wrip   , t1, t2|@decode:123456789500|@rename:123456790000|@dispatch:123456791000|@issue:123456791000|@complete:123456791500|@retire:123456792000:store:123456795001`,
			expectation{period: 500, last: 6, rows: []string{
				"7 [0x0040e940.2: JZ_I : wrip , t1, t2] retired@6 F:0-1 Dc:1-2 Rn:2-4 Ds:4-4 Is:4-5 Cm:5-6 Rt:6-7 St:6-13",
				"8 [0x0040e940.12: MOV_M_R : st rax, DS:[rsp]] flushed@2 F:1-2 Dc:2-2"}}},
		{"NaxRiscv", "@fetch:0:0x80000000:0:0:li\ta0, 1|@decode:4|@rename:6|@dispatch:|@issue:|@complete:|@retire:10:store:|@fetch:2:0x80000004:0:1:nop|@decode:|@retire::store:",
			expectation{period: 2, last: 5, rows: []string{"0 [0x80000000: li a0, 1] retired@5 F:0-2 Dc:2-3 Rn:3-5 Rt:5-6", "1 [0x80000004: nop] flushed@1 F:1-1"}}},
		{"BOOM regrouped", "@fetch:   5000:0x0000001000:0:     3:auipc t0, 0x0|@decode:   7000|@rename: 0|@dispatch: 0|@issue:   9000|@complete:  10000|@retire:  12000:store: 0",
			expectation{period: 1000, last: 7, rows: []string{"3 [0x0000001000: auipc t0, 0x0] retired@7 F:0-2 Dc:2-4 Is:4-5 Cm:5-7 Rt:7-8"}}},
		{"BOOM raw", "  1; @fetch:  1000:0x10:0:  1:DASM(00000013)|  2; @fetch:  1000:0x14:0:  2:DASM(00100093)|  1; @decode:  2000|  2; @decode:  2000|  1; @rename: 0|" +
			"  3; @fetch:  3000:0x40:0:  3:DASM(00000013)|C0: 12 [1] pc=[10]|  1; @issue: 3000|  4; @fetch:  4000:0x44:0:  4:DASM(00000013)|  1; @retire:  5000:store: 0|  1; @complete: 4000|  3; @retire:  6000:store: 0:3|  9; @decode: 6000",
			expectation{period: 1000, last: 5, warned: []int64{13}, rows: []string{
				"1 [0x10: DASM(00000013)] retired@4 F:0-1 Dc:1-2 Is:2-3 Cm:3-4 Rt:4-5", "2 [0x14: DASM(00100093)] flushed@1 F:0-1 Dc:1-1",
				"3 [0x40: DASM(00000013)] retired@5 F:2-5 Rt:5-6", "4 [0x44: DASM(00000013)] unfinished@3 F:3-3"}}},
		{"Saturn", "@fetch:9:0x80:0:5:┏ vadd.vv v1, v2, v3|@decode:0|@rename:0|@dispatch:10|@issue:12|@complete:0|@retire:14|@fetch:9:0x80:1:5:┗ vadd.vv v1, v2, v3|@decode:0|@rename:0|@dispatch:10|@issue:13|@complete:0|@retire:0",
			expectation{period: 1, last: 5, rows: []string{"5 [0x80: ┏ vadd.vv v1, v2, v3] retired@5 F:0-1 Ds:1-3 Is:3-5 Rt:5-6", "5 [0x80.1: ┗ vadd.vv v1, v2, v3] flushed@4 F:0-1 Ds:1-4 Is:4-4"}}},
		{"Scarab", "@new:102:4005d4:0:2:IADD( r1 -> r1 )|@fetch_offpath:102|@decode:103|@flush:107|@end:107|" +
			"@new:100:4005d0:0:1:LD( r2 -> r1 )|@fetch:100|@decode:101|@decode_done:102|@map:103|@map_done:104|@issue:105|@issue_done:106|@ready:106|@sched:107|@exec:108|@dcache:109|@done:112|@retire:113|@end:113",
			expectation{period: 1, last: 13, rows: []string{
				"1 [4005d0: LD( r2 -> r1 )] retired@13 F:0-1 Dc:1-3 Rn:3-5 Ds:5-6 Rdy:6-7 Is:7-8 Ex:8-9 Mem:9-12 Cm:12-13 Rt:13-14", "2 [4005d4: IADD( r1 -> r1 )] flushed@7 F:2-3 Dc:3-7"}}},
		{"uScope", "@deps:0:3:2,1|@memdeps:0:3:2|@deps:0:4:|@fetch:10:0x0:0:2:sd a0, 0(sp):MemWrite|@retire:20:store:0|@fetch:10:0x4:0:3:ld a1, 0(sp):MemRead|@retire:30:store:0|@fetch:20:0x8:0:4:add x0, x1, :lo12:Interval x|@retire:30:store:0|@deps:0:2:1",
			expectation{period: 10, last: 2, rows: []string{
				"2 [0x0: sd a0, 0(sp)] retired@1 F:0-1 Rt:1-2 <1(row -1)", "3 [0x4: ld a1, 0(sp)] retired@2 F:0-2 Rt:2-3 <2(row 0) <1(row -1)", "4 [0x8: add x0, x1, :lo12:Interval x] retired@2 F:1-2 Rt:2-3"}}},
		{"other output and unknown records", "gem5 Simulator System.|Hello@fetch:10:0x0:0:1:ecall|world|@thread:10:3|@predict:taken|12: apples|@retire:20:load:25|Exiting",
			expectation{period: 10, last: 1, rows: []string{"1 [0x0: ecall] retired@1 F:0-1 Rt:1-2 thread 3"}}},
		{"one tick", "@fetch:70:0x0:0:1:nop|@retire:0:store:0", expectation{period: 1, rows: []string{"1 [0x0: nop] flushed@0 F:0-0"}}},
		{"faults", "@fetch:10:0x0:0:1:nop|@decode:2x|@issue:-5|@retire:20:store:x|@retire:90:store:0|@fetch:10:0x4:0|@retire:70:store:0|@deps:0:x:1|@thread",
			expectation{period: 10, last: 1, warned: []int64{2, 3, 4, 5, 6, 7, 8, 9}, rows: []string{"1 [0x0: nop] retired@1 F:0-1 Rt:1-2"}}},
		{"no ops", "@deps:0:2:1", expectation{period: 1, warned: []int64{0}, notice: "no fetch records"}},
	} {
		for name, end := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				text := strings.ReplaceAll(spell(c.trace), "\n", end)
				if !o3pipeview.Sniff([]byte(text)) || o3pipeview.LacksFlag([]byte(text)) {
					t.Error("not recognised")
				}
				load(text).expect(t, c.expectation)
			})
		}
	}
}

func TestCutFiles(t *testing.T) {
	const start = "@fetch:1000:0x0:0:1:sd|@decode:1500|"
	unfinished, retired := []string{"1 [0x0: sd] unfinished@1 F:0-1 Dc:1-1"}, []string{"1 [0x0: sd] retired@2 F:0-1 Dc:1-2 Rt:2-3"}
	for end, want := range map[string]expectation{
		"":                      {500, 1, unfinished, nil, "no retire record"},
		"O3Pi":                  {500, 1, unfinished, nil, "line 3 has no end"},
		"@retire:":              {500, 1, unfinished, []int64{3}, "line 3 has no end"},
		"@retire:20":            {500, 1, unfinished, []int64{3}, "line 3 has no end"},
		"@retire:2000":          {500, 2, retired, nil, ""},
		"@retire:2000:store:30": {500, 2, retired, []int64{3}, "line 3 has no end"},
		"@retire:2000:store:0":  {500, 2, retired, nil, ""},
	} {
		t.Run(end, func(t *testing.T) { load(strings.TrimSuffix(spell(start+end), "\n")).expect(t, want) })
	}
	broken := io.MultiReader(strings.NewReader(spell(start+"@retire:2000")), iotest.ErrReader(errors.New("bad checksum")))
	loadFrom(broken, o3pipeview.Options{}).expect(t, expectation{500, 2, retired, []int64{4}, "bad checksum"})
}

func TestRaisedTicks(t *testing.T) {
	l := load(spell("@fetch:100:0x0:0:1:sd|@issue:140|@complete:120|@retire:130:store:7"))
	l.expect(t, expectation{period: 10, last: 4, rows: []string{"1 [0x0: sd] retired@4 F:0-4 Is:4-4 Cm:4-4 Rt:4-5 St:4-5"}})
	notes := l.Text(0).Notes
	if len(notes) != 3 || !strings.Contains(notes[2], "tick 120,") || !strings.Contains(notes[3], "tick 130,") || !strings.Contains(notes[4], "tick 7,") {
		t.Errorf("notes %v", notes)
	}
	for i, s := range l.Op(0).Stages {
		if kind := l.Kinds[s.Kind]; kind.Executes() != (i == 1) || (s.Lane == 1) != (i == 4) {
			t.Errorf("stage %v in lane %d", kind, s.Lane)
		}
	}
}

func TestDebugLines(t *testing.T) {
	debug := []string{
		"110: system.cpu.rename: [tid:1] Processing instruction [sn:1] with PC (0x4=>0x8).",
		"110: system.cpu.rename: [tid:1] Renaming arch reg 5 (integer) to physical reg 71 (71).",
		"110: system.cpu.rename: [tid:1] Renaming arch reg 0 (invalid) to physical reg 9 (9).",
		"120: system.cpu.rename: [tid:0] Processing instruction [sn:2] with PC (0x8=>0xc).",
		"120: system.cpu.rename: [tid:0] Looking up invalid arch reg 0, got phys reg 9 (invalid)",
		"120: system.cpu.rename: [tid:0] Looking up float arch reg 5, got phys reg 71 (float)",
		"120: system.cpu.rename: [tid:0]: Renaming arch reg 11 to physical reg 44.",
		"130: system.cpu.rename: [tid:0] Processing instruction [sn:3] with PC (0xc=>0x10).",
		"130: system.cpu.rename: [tid:0] Looking up integer arch reg 5, got phys reg 71 (integer)",
		"130: system.cpu.rename: [tid:0] Looking up integer arch reg 5, got phys reg 71 (integer)",
		"130: system.cpu.rename: [tid:0]: Looking up IntRegClass arch reg 11 (flattened 11), got phys reg 44",
		"120: system.cpu.iew.lsq.thread0: Executing load PC (0x4=>0x8), [sn:1]",
		"120: system.cpu.iew.lsq.thread0: Read called, load idx: 0 addr: 0x17c",
		"120: user: checkpoint",
		"130: system.cpu.fetch: Running stage.",
		"O3PipeView:cache:120:ReadReq [140:17f]:0x17c:0x17c:sn:1:miss",
		"O3PipeView:cache:120:ReadReq [140:17f]:0x17c:0x17c:pc:4:hit ",
		"150: system.cpu.memDep0: Completed mem instruction PC (0x4=>0x8) [sn:1].",
		"900: system.cpu.memDep0: Completed mem instruction PC (0x8=>0xc) [sn:2].",
	}
	const trailing = "170: system.cpu.commit: [tid:5] Committed [sn:1]"
	l := load(strings.Join(debug, "\n") + "\n" + block(3, 120) + spell("@fetch:100:0x4:0:1:ld|@issue:120|@complete:130|@retire:170:store:0") + block(2, 120) + trailing + "\n")
	// Op 2 does not complete before op 3, so it is no producer.
	l.expect(t, expectation{period: 10, last: 7, rows: []string{
		"1 [0x4: ld] retired@7 F:0-2 Is:2-3 Cm:3-5 Mc:5-7 Rt:7-8 thread 1",
		"2 [0x8: nop] retired@6 F:2-3 Dc:3-4 Is:4-5 Cm:5-6 Rt:6-7",
		"3 [0xc: nop] retired@6 F:2-3 Dc:3-4 Is:4-5 Cm:5-6 Rt:6-7 <1(row 0)"}})
	text := l.Text(0)
	want := map[int]string{
		0: strings.Join(debug[:3], "\n"), 3: debug[17], 4: trailing,
		1: strings.Join(debug[11:14], "\n") + "\ncache:120:ReadReq [140:17f]:0x17c:0x17c:sn:1:miss",
	}
	if !maps.Equal(text.Notes, want) || text.Detail != "Read called, load idx: 0 addr: 0x17c\ncheckpoint\n" {
		t.Errorf("text %+v", text)
	}
}

func TestOpClassIsDetail(t *testing.T) {
	if text := load(spell("@fetch:1:0x0:0:1:ecall:No_OpClass")).Text(0); text.Label != "0x0: ecall" || text.Detail != "Op class: No_OpClass\n" {
		t.Errorf("text %+v", text)
	}
}

func TestPeriodOverride(t *testing.T) {
	text := spell("@fetch:1000:0x0:0:1:sd|@issue:2000|@retire:4000:store:5001|@deps:0:2:1|@fetch:2000:0x4:0:2:nop|@issue:3000|@retire:0:store:0")
	want := expectation{period: 500, last: 6, rows: []string{"1 [0x0: sd] retired@6 F:0-2 Is:2-6 Rt:6-7 St:6-9", "2 [0x4: nop] flushed@4 F:2-4 Is:4-4 <1(row 0)"}}
	loadFrom(strings.NewReader(text), o3pipeview.Options{TicksPerCycle: 500}).expect(t, want)

	l := load(text)
	inferred, revision := l.rows(), l.Revision()
	l.SetPeriod(500)
	l.totals = l.totals.WithPeriod(500)
	l.expect(t, want)
	if l.Revision() == revision || l.End != 9 || l.Op(1).Deps[0].At != 4 || l.Clock().Tick(2) != 2000 {
		t.Errorf("revision %d, end %d, dependency %v, clock %v", l.Revision(), l.End, l.Op(1).Deps, l.Clock())
	}
	if summary, _ := model.JSON(l.totals.Summary(model.Head{})); !bytes.Contains(summary, []byte(`"ticks_per_cycle":500`)) {
		t.Errorf("summary %s", summary)
	}
	if l.SetPeriod(0); !slices.Equal(l.rows(), inferred) || l.End != 5 {
		t.Errorf("rows %v up to %d after the override was lifted", l.rows(), l.End)
	}
}

func TestRecognition(t *testing.T) {
	debug := strings.Repeat("   500: system.cpu.fetch: Running stage.\n", 40)
	banner := "command line: gem5.opt --debug-flags=O3PipeView\n"
	for _, c := range []struct {
		head         string
		trace, lacks bool
	}{
		{"", false, false},
		{banner + "O3PipeView:fetch:<tick>:0x<pc>\nprintf(\"O3PipeView:decode:%d\")", false, false},
		{"12:00:01 server: started\n12: apples\n", false, false},
		{banner + debug + "   50", false, true},
		{debug + "O3PipeView:fetch:5", true, false},
	} {
		if trace, lacks := o3pipeview.Sniff([]byte(c.head)), o3pipeview.LacksFlag([]byte(c.head)); trace != c.trace || lacks != c.lacks {
			t.Errorf("%.70q: Sniff %v, LacksFlag %v", c.head, trace, lacks)
		}
	}
}
