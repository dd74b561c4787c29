package main

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stagelight/parse"
	"stagelight/parse/parsetest"
	"stagelight/www/samples/coregen"
)

func generated(t *testing.T, size int64) string {
	var log bytes.Buffer
	if err := coregen.Write(&log, 5, size); err != nil {
		t.Fatal(err)
	}
	return parsetest.Write(t, "run.log", log.Bytes())
}

// textsOf fails unless svg is well-formed.
func textsOf(t *testing.T, svg string) (texts []string) {
	t.Helper()
	for d := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
}

func TestAFigureHasTheRulerTheLabelsAndOnlyItsRange(t *testing.T) {
	log := parsetest.Kanata("C=,1000|I,0,0,0|L,0,0,before|C,1|R,0,0,0|C,9|I,1,1,0|L,1,0,</text>&\x01\xff|S,1,0,<F>|C,5|R,1,1,0|C,20|I,2,2,0|L,2,0,after|C,1|R,2,2,0")
	svg, stderr, status := run(t, "export", "--to", "SVG", "--range", "1,008..1,020", parsetest.Write(t, "a&b.log", []byte(log)))
	all := strings.Join(textsOf(t, svg), "|")
	for part, wanted := range map[string]bool{"a&b.log": true, "</text>&": true, "<F>": true, "1,010": true, "cycle": true, "before": false, "after": false, "IPC": false} {
		if strings.Contains(all, part) != wanted {
			t.Errorf("%q is in the figure: %v; status %d, %s", part, !wanted, status, stderr)
		}
	}
}

func TestAFigureGrowsWithItsPixelsAndNotItsTrace(t *testing.T) {
	small, _, _ := run(t, "export", "--to", "svg", generated(t, 2<<20))
	large, _, _ := run(t, "export", "--to", "svg", generated(t, 20<<20))
	if len(small) == 0 || len(large) > 2*len(small) || len(large) > 1<<20 {
		t.Errorf("the figures have %d and %d bytes", len(small), len(large))
	}
}

func TestAFailedExportLeavesTheEarlierFileAndNothingElse(t *testing.T) {
	trace := generated(t, 50<<10)
	earlier := filepath.Join(filepath.Dir(trace), "earlier")
	if err := os.WriteFile(earlier, []byte("kept"), 0o644); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"nothing happens":    {"--to", "jsonl", "--range", "9e9..", "-o", earlier, trace},
		"perfetto, jsonl":    {"--to", "pdf", "-o", earlier, trace},
		"Hot spots":          {"--to", "csv", "-o", earlier, trace},
		"1200..1260":         {"--to", "svg", "--range", "5-9", "-o", earlier, trace},
		"takes one document": {"--to", "svg", "-o", earlier, trace, trace},
		"is an input":        {"--to", "kanata", "-o", trace, trace},
		"nowhere/x: no such": {"--to", "kanata", "-o", filepath.Join(filepath.Dir(trace), "nowhere", "x"), trace},
	} {
		if _, stderr, status := run(t, append([]string{"export"}, args...)...); status != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%v: status %d, %s", args, status, stderr)
		}
	}
	if entries, _ := os.ReadDir(filepath.Dir(trace)); len(entries) != 2 || string(parsetest.Read(t, earlier)) != "kept" {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestASavedPageNamesNoFolderAboveItsFiles(t *testing.T) {
	for want, files := range map[string][]parse.File{
		"run.log":                      {{Name: "/home/someone/project/run.log"}},
		"a/run.log b/run.log":          {{Name: "/home/someone/a/run.log"}, {Name: "/home/someone/b/../b/run.log"}},
		"pim/core_0.pim pim/more/x.js": {{Name: "/home/someone/pim/core_0.pim", InFolder: true}, {Name: "/home/someone/pim/more/x.js", InFolder: true}},
	} {
		if got := shortNames(files); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestProgressGoesOnlyToATerminalAndIsWipedAway(t *testing.T) {
	var piped, screen strings.Builder
	for _, bar := range []*progressBar{newProgressBar(&piped), {terminal: &screen}} {
		bar.due = bar.due.AddDate(-1, 0, 0)
		_, _ = bar.watch(io.NopCloser(strings.NewReader("12345")), "a\x1b.log", 10).Read(make([]byte, 8))
		bar.clear()
	}
	if got := screen.String(); piped.Len() > 0 || !strings.Contains(got, ` 50% a\x1b.log`) || !strings.HasSuffix(got, "  \r") {
		t.Errorf("a pipe gets %q, and a terminal %q", piped.String(), got)
	}
}

func TestATableOfAnOpenRangeEndsWithItsDocument(t *testing.T) {
	path := parsetest.Write(t, "s.json", []byte(smallSchedule))
	for span, want := range map[string]string{"..4": "Stage 0,2,0,2\n", "4..": "Stage 0,4,0,1\n", "20..": "nothing happens"} {
		if stdout, stderr, _ := run(t, "export", "--to", "csv", "--table", "time", "--range", span, path); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: %s%s", span, stdout, stderr)
		}
	}
}
