package kanata_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/parse/kanata"
	"stagelight/parse/parsetest"
)

type result struct {
	trace  *pipeline.Trace
	totals *pipeline.Totals
	report model.Report
}

func read(r io.Reader) *result {
	var stored model.Memory
	res := &result{}
	res.totals = kanata.Read("log", r, &stored, &res.report)
	res.trace = parsetest.Trace(&stored)
	return res
}

// row writes all that is known of an op on one line.
func (r *result) row(row int) string {
	t := r.trace
	op, e, text := t.Op(row), t.Extent(row), t.Text(row)
	out := fmt.Sprintf("%d t%s %s %d-%d", op.ID, t.Threads[op.Thread], op.Fate, e.Start, e.End)
	for i, s := range op.Stages {
		out += fmt.Sprintf(" %s/%s:%d-%d", t.Lanes[s.Lane], t.StageName(s.Kind), s.Start, t.StageEnd(op, s))
		if op.Running(s) {
			out += "+"
		}
		if note, ok := text.Notes[i]; ok {
			out += fmt.Sprintf("%q", note)
		}
	}
	for _, dep := range op.Deps {
		out += fmt.Sprintf(" <-row%d@%d", dep.Row, dep.At)
	}
	if text.Label != "" || text.Detail != "" {
		out += fmt.Sprintf(" %q %q", text.Label, text.Detail)
	}
	return out
}

func (r *result) rows() (rows []string) {
	for row := range r.trace.Rows() {
		rows = append(rows, r.row(row))
	}
	return rows
}

func (r *result) warned() (lines []int64) {
	for _, w := range r.report.Warnings {
		lines = append(lines, w.Line)
	}
	return lines
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		name, log, want string
		warned          []int64
	}{
		{"the clock is the simulator's", "C=,-1|C,3|I,7,0,0|S,7,0,F|C,2|R,7,0,0", "7 t0 retired 2-4 0/F:2-4", nil},
		{"a late C=", "I,0,0,0|S,0,0,F|C=,9|R,0,0,0", "0 t0 retired 0-9 0/F:0-9", nil},
		{"a bare C is one cycle", "I,0,0,0|C|C,// tick|R,0,0,0", "0 t0 retired 0-2", nil},
		{"time goes back", "C=,5|I,0,0,0|S,0,0,F|C,-3|S,0,0,X|R,0,0,0", "0 t0 retired 2-5 0/F:5-5 0/X:2-2", []int64{5}},
		{"S closes its own lane only", "I,0,0,0|S,0,0,F|S,0,1,stl|C,1|S,0,0,X|C,1|R,0,0,1", "0 t0 flushed 0-2 0/F:0-1 1/stl:0-2 0/X:1-2", nil},
		{"E leaves the lane empty", "I,0,0,0|S,0,0,F|C,1|E,0,0,F|C,2|S,0,0,F|C,1|R,0,0,0", "0 t0 retired 0-4 0/F:0-1 0/F:3-4", nil},
		{"E needs an open stage", "I,0,0,0|S,0,0,F|C,1|S,0,0,X|C,1|E,0,0,F|E,0,9,X|R,0,0,0", "0 t0 retired 0-2 0/F:0-1 0/X:1-2", []int64{7, 8}},
		{"a stage may end in cycle 0", "I,0,0,0|S,0,0,F|S,0,0,X|C,2|R,0,0,0", "0 t0 retired 0-2 0/F:0-0 0/X:0-2", nil},
		{"only type 1 is a flush", "C,0|I,0,0,0|R,0,0,2", "0 t0 retired 0-0", nil},
		{"the first R wins", "I,0,0,0|C,1|R,0,0,1|C,1|R,0,0,0", "0 t0 flushed 0-1", []int64{6}},
		{"a stage outlives its op", "I,0,0,0|S,0,m,St|C,1|R,0,0,0|C,4|E,0,m,St|S,0,0,Z|C,1|E,0,0,Z", "0 t0 retired 0-6 m/St:0-5 0/Z:5-6", nil},
		{"R ends a stage that a later S follows", "I,0,0,0|S,0,0,F|C,1|R,0,0,0|C,4|S,0,0,Z", "0 t0 retired 0-5 0/F:0-1 0/Z:5-5", nil},
		{"unfinished ops", "I,0,0,0|S,0,0,F|I,1,0,0|S,1,0,F|I,2,0,0|C,1|E,0,0,F|C,8",
			"0 t0 unfinished 0-1 0/F:0-1\n1 t0 unfinished 0-9 0/F:0-9+\n2 t0 unfinished 0-9", nil},
		{"ids: gaps, order, sign, hex, 64 bits", "C,0|I,900,0,0|I,5,0,1|I,-2,0,0|I,0x10,0,0|I,9007199254740993,0,0|R,16,0,0|R,-2,0,1|R,9007199254740992,0,0",
			"900 t0 unfinished 0-0\n5 t1 unfinished 0-0\n-2 t0 flushed 0-0\n16 t0 retired 0-0\n9007199254740993 t0 unfinished 0-0", []int64{10}},
		{"a leading zero is not octal", "C=,010|I,0,0,0|R,0,0,0", "0 t0 retired 10-10", nil},
		{"a finished id is reused, a live one is not", "I,0,0,0|C,1|I,0,0,0|R,0,0,0|I,0,0,1|S,0,0,F|C,1", "0 t0 retired 0-1\n0 t1 unfinished 1-2 0/F:1-2+", []int64{4}},
		{"labels", `C,0|I,0,0,0|L,0,0,a\|L,0,0,nb |L,0,1,x|L,0,7,y|L,0,2,early|S,0,0,F|L,0,2,n1|L,0,2,n2|R,0,0,0|L,0,0,late`,
			`0 t0 retired 0-0 0/F:0-0"n1\nn2" "a\nb late" "xyearly"`, nil},
		{"a label keeps its tabs", "C,0|I,0,0,0|L,0,0,add,r1,// why,, |L,0,1,// all text|R,0,0,0", `0 t0 retired 0-0 "add\tr1" "// all text"`, nil},
		{"dependencies", "I,0,0,0|R,0,0,0|I,1,0,0|C,1|W,1,0,0|W,1,2,0|W,1,-7,0|I,2,0,0|R,1,0,0|R,2,0,0",
			"0 t0 retired 0-0\n1 t0 retired 0-1 <-row0@1 <-row2@1 <-row-1@1\n2 t0 retired 1-1", []int64{7}},
		{"bad lines are skipped", "C,0|I,0,0,0|S,0,0|S,x,0,F|C,1.5|Q,1|S,3,0,F|I,1,1,C,1|C=,99999999999999999999|C,4611686018427387904|R,0,0,0",
			"0 t0 retired 0-0", []int64{4, 5, 6, 7, 8, 9, 10, 11}},
		{"comments and blank lines", "C,0||# x|// y| ,|I,0,0,0,// z|R,0,0,0,extra", "0 t0 retired 0-0", nil},
		{"blanks for tabs", "C= 4|I 0 0 0|L 0 0 add r1  r2|S 0 0 F |C  2|R 0 0 0", `0 t0 retired 4-6 0/F:4-6 "add r1  r2" ""`, nil},
		{"padding", "I,   0,  0,  0|S,   0,   0,F |C,1,|E,0,0,F,|R,  0,  0,  0 ", "0 t0 retired 0-1 0/F:0-1", nil},
		{"a named thread", "C,0|I,0,0,hart0|R,0,0,0", "0 thart0 retired 0-0", nil},
		{"Onikiri2's broken label", "C,0|I,0,0,0|L,0,1,(p1 p2)| = ld(p3)|R,0,0,0| = stray", `0 t0 retired 0-0 "" "(p1 p2) = ld(p3)"`, []int64{7}},
		{"a second log", "I,0,0,0|C,1|Kanata,0004|I,0,0,0|C,1|R,0,0,0", "0 t0 unfinished 0-2\n0 t0 retired 1-2", nil},
		{"Toooba's raw output", "boot|KONATAI,4,0,0,0|KONATAS,4,0,0,F1|noise|KONATAL,5,0,0,80 Alu|KONATAR,7,0,0,1,//KILL", `0 t0 flushed 4-7 0/F1:4-7 "80 Alu" ""`, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			log := parsetest.Kanata(c.log)
			if _, headerless, _ := strings.Cut(log, "\n"); !kanata.Sniff([]byte(log)) || c.warned == nil && !kanata.Sniff([]byte(headerless)) {
				t.Error("not recognised")
			}
			for _, log := range []string{log, strings.ReplaceAll(log, "\n", "\r\n")} {
				r := read(strings.NewReader(log))
				if got := strings.Join(r.rows(), "\n"); got != c.want {
					t.Errorf("got\n%s\nwant\n%s", got, c.want)
				}
				if !slices.Equal(r.warned(), c.warned) {
					t.Errorf("warnings %v, want lines %v", r.report.Warnings, c.warned)
				}
			}
		})
	}
}

func TestNotices(t *testing.T) {
	for log, want := range map[string]string{
		"Kanata\t0004\n":                          "no I lines",
		"Kanata\t0004\nI\t0\t0\t0\n":              "no C lines",
		"Kanata\t0004\nC\t1\nI\t0\t0\t0\nS\t0":    "cut short: line 4",
		"Kanata\t0004\nC\t1\nI\t0\t0\t0\nC\t1":    "cut short: line 4",
		"Kanata\t0004\nC\t1\nI\t0\t0\t0\nR 0 0 0": "",
	} {
		notices := strings.Join(read(strings.NewReader(log)).report.Notices, "\n")
		if !strings.Contains(notices, want) || want == "" && notices != "" {
			t.Errorf("%q: notices %q, want %q", log, notices, want)
		}
	}
}

func TestSniffRefusesProse(t *testing.T) {
	for _, text := range []string{"", "Konata is a viewer.\n", "I 1 2 3\nand\nmore\nwords\n", "C\nC\nC\n", "R 1 2 3\nS 1 2 3\n"} {
		if kanata.Sniff([]byte(text)) {
			t.Errorf("%q passes for a log", text)
		}
	}
}

func TestLaneLimit(t *testing.T) {
	log := "C,0|I,0,0,0"
	for lane := range pipeline.MaxLanes + 1 {
		log += fmt.Sprintf("|S,0,%d,F", lane)
	}
	r := read(strings.NewReader(parsetest.Kanata(log)))
	if len(r.trace.Op(0).Stages) != pipeline.MaxLanes || r.report.Count != 1 || !strings.Contains(r.report.Warnings[0].Reason, "limit of 1024 lanes") {
		t.Errorf("%d stages, warnings %v", len(r.trace.Op(0).Stages), r.report.Warnings)
	}
}
