package folded_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"stagelight/model/flame"
	"stagelight/parse/folded"
	"stagelight/parse/parsetest"
)

var read = parsetest.Parser(folded.Read)

func rewritten(t *testing.T, o *parsetest.Opened) string {
	var text strings.Builder
	if err := flame.WriteFolded(&text, o.Document, nil, math.Inf(-1), math.Inf(1)); err != nil || o.Err != nil {
		t.Fatal(err, o.Err)
	}
	return text.String()
}

func TestStacks(t *testing.T) {
	const text = "# of a run 1\r\nmain;a b (x) 2.5\r\n\r\nmain\t1\nmain;c; 1e1 \nmain;a b (x)  0.5\nmain;d -1\nmain;c;main 4"
	o := read.Open(strings.NewReader(text))
	if got := rewritten(t, o); got != "main 1\nmain;a b (x) 3\nmain;c 10\nmain;c;main 4\n" || !strings.HasPrefix(o.Complaints(), "t:7: expected a stack") || o.Count != 1 {
		t.Errorf("got %s%s", got, o.Complaints())
	}
	if row := o.Panels()[0].Blocks[1].Rows[1]; strings.Join(row.Cells, " ") != "main 5 18 2" {
		t.Errorf("main has %v", row.Cells)
	}
	if err := flame.WriteFolded(&strings.Builder{}, o.Document, nil, 0, 1); err == nil {
		t.Error("stacks without times have a range")
	}
	for file, want := range map[[2]string]bool{
		{"a.txt", text}: true, {"a.FOLDED", "main 3\n"}: true, {"a.txt", "main 3\n"}: false,
		{"a.csv", "0F0; 0F1; 1\n1F0; 1F1; 2\n"}: false, {"a.c", "int a;\nint b;\nint c;\nf(); g 1\n"}: false,
	} {
		if folded.Sniff(file[0], []byte(file[1])) != want {
			t.Errorf("%q: want %v", file, want)
		}
	}
}

func TestTwoWeights(t *testing.T) {
	for text, want := range map[string]string{
		"a;b 10 12\n": "a;b 12\n",
		"# two runs\r\na;b 1 2\r\na 0 3\r\na;gone 4 0\r\na;b;c 2 1.5\r\nT 1;f 2 3 4": "T 1;f 2 4\na 3\na;b 2\na;b;c 1.5\n",
		// These have names that end in numbers.
		"a;b 10 12\na;c 3\n": "", "a;core 0 5\na;core 1 7\n": "", "a;core 0 5\na;core 0;step 1 7\n": "", "a;core 0 5\nb;core 0;step 1 7\n": "", "a;1 5\n": "",
	} {
		o := read.Open(strings.NewReader(text))
		if got := rewritten(t, o); got != cmp.Or(want, text) || o.Count > 0 || (len(o.Notices) > 0) != (want != "") {
			t.Errorf("%q gives %q, %q", text, got, o.Notices)
		}
	}
}

func TestALineCutByAFaultIsLeftOut(t *testing.T) {
	o := read.Open(io.MultiReader(strings.NewReader("a;b 500\na;c 12"), iotest.ErrReader(errors.New("the stream is cut"))))
	if got := rewritten(t, o); got != "a;b 500\n" || !strings.Contains(o.Complaints(), "up to line 1: the stream is cut") {
		t.Errorf("got %s%s", got, o.Complaints())
	}
}

func TestProfilerFiles(t *testing.T) {
	runs := parsetest.Shared(t, "calyx", "corpus", "runs", "*")
	flat, _ := filepath.Glob(filepath.Join(runs, "*.folded"))
	scaled, _ := filepath.Glob(filepath.Join(runs, "*", "*.folded"))
	weights := func(text string) map[string]float64 {
		byStack := map[string]float64{}
		for line := range strings.Lines(text) {
			at := strings.LastIndexByte(line, ' ')
			weight, _ := strconv.ParseFloat(strings.TrimSpace(line[at+1:]), 64)
			byStack[line[:at]] += weight
		}
		return byStack
	}
	for _, path := range append(flat, scaled...) {
		data := parsetest.Read(t, path)
		got := weights(rewritten(t, read.Open(bytes.NewReader(data))))
		for stack, want := range weights(string(data)) {
			if math.Abs(got[stack]-want) > 1e-5 || !folded.Sniff(path, data) {
				t.Errorf("%s: %s has %v, want %v", path, stack, got[stack], want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("main;a 1\nmain;a;b 2.5\n"))
	f.Fuzz(read.Survives)
}
