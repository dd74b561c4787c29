package vcd_test

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/parse/vcd"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

// A logger watches all variables of the top scope, the first as the clock, and spells out their samples.
type logger struct {
	signals []vcd.Signal
	samples []string
}

func (*logger) Keep(string, []byte) bool { return true }

func (l *logger) Begin(root *vcd.Scope, watch func(vcd.Var) vcd.Signal) (vcd.Signal, error) {
	if len(root.Scopes) == 0 || len(root.Scopes[0].Vars) == 0 {
		return 0, io.ErrNoProgress
	}
	for _, v := range root.Scopes[0].Vars {
		l.signals = append(l.signals, watch(v))
	}
	return l.signals[0], nil
}

func (l *logger) Rise(levels vcd.Levels) {
	sample := ""
	for _, s := range l.signals[1:] {
		sample += map[bool]string{false: "0", true: "1"}[levels.High(s)]
	}
	l.samples = append(l.samples, sample)
}

func read(r io.Reader) (string, *model.Report, error) {
	var l logger
	var report model.Report
	err := vcd.Read("x", r, &l, &report)
	return strings.Join(l.samples, " "), &report, err
}

const header = `$date today $end $scope module top $end $var wire 1 ! clk $end $var wire 8 % bus [7:0] $end $upscope $end
$scope module top $end $var wire 1 $ a [0:0] $end $var reg 1 #"~b \b[0:0] $end $var wire 1 $ alias $end $upscope $end
$enddefinitions $end
`

func TestSamplesFollowAllChangesOfATime(t *testing.T) {
	const body = "#0\n$dumpvars\n0!\nx$\nbx %\nb1 #\"~b\n$end\n#5\n1!\n1$\n#10\n0!\n$comment 1! #12 $end\nr1.5 &\n#15\n1!\nz$\n#15\nB0 #\"~b\n#20\n0!\n1!\n#25\n0!\n"
	for name, dump := range map[string]io.Reader{
		"lines":             strings.NewReader(header + body),
		"CRLF":              strings.NewReader(strings.ReplaceAll(header+body, "\n", "\r\n")),
		"one line":          strings.NewReader(strings.ReplaceAll(header+body, "\n", " ") + "\n"),
		"a field to a line": iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(header+body, " ", "\n\n\t"))),
		"no last line feed": strings.NewReader(strings.TrimSpace(header + body)),
	} {
		if got, report, err := read(dump); got != "111 000" || report.Count > 0 || err != nil {
			t.Errorf("%s: %q, %v, %v", name, got, report.Warnings, err)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for dump, want := range map[string]string{
		"$date x $end\n\n#0\n":                                     `x:3: expected a declaration such as $var, or $enddefinitions, found "#0"`,
		"$scope module a $end\n$var wire 1 $end\n":                 "x:2: expected a type, a width",
		"$scope module a $end\n$var wire":                          "cut short",
		strings.Repeat("$scope module a $end\n", vcd.MaxNesting+1): "nested more than 1000 deep",
	} {
		if _, _, err := read(strings.NewReader(dump)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: %v, want %s", dump, err, want)
		}
	}
	got, report, _ := read(strings.NewReader(header + "#0\n1!\n?\n#1\n0!\n#2\n1!\nb10"))
	if want := `[{x 6 expected a time or a change of value, found "?"} {x 11 x is cut short`; got != "000" || !strings.HasPrefix(fmt.Sprint(report.Warnings), want) {
		t.Errorf("%q, %v", got, report.Warnings)
	}
}

func TestQuickLinesAgreeWithAnyLayout(t *testing.T) {
	codes := rapid.SampledFrom([]string{"!", "$", `#"~b`, "%", "!!", "$!~", "~~~"})
	values := rapid.SampledFrom([]string{"0", "1", "x", "b1 ", "b0 ", "b000000001 ", "b11111111111111x0 "})
	rapid.Check(t, func(t *rapid.T) {
		body := ""
		for time := range rapid.IntRange(0, 20).Draw(t, "times") {
			body += fmt.Sprintf("#%d\n", time*1234567)
			for range rapid.IntRange(0, 4).Draw(t, "changes") {
				body += values.Draw(t, "value") + codes.Draw(t, "code") + "\n"
			}
		}
		quick, _, _ := read(strings.NewReader(header + body))
		if slow, _, _ := read(strings.NewReader(header + strings.ReplaceAll(body, "\n", " \n "))); quick != slow {
			t.Fatalf("%q, but %q with spaces", quick, slow)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("#0\n1!\nb01 %\n#1\n0!\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, _, err := read(strings.NewReader(header + text)); err != nil {
			t.Errorf("after the declarations, faults are warnings: %v", err)
		}
		_, _, _ = read(strings.NewReader(text))
	})
}
