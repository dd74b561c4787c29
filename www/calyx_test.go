package www_test

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stagelight/parse/parsetest"
	"stagelight/www/samples/calyxgen"
)

// calyxRun writes a source, and a profiler's folder beside it.
func calyxRun(t *testing.T) (source, folder string) {
	t.Helper()
	design := calyxgen.Filter(6)
	run, err := design.Run(3)
	if err != nil {
		t.Fatal(err)
	}
	var waveform bytes.Buffer
	_ = run.WriteVCD(&waveform)
	controls, _ := run.Controls()
	folder = filepath.Dir(parsetest.Write(t, "instrumented.vcd", waveform.Bytes()))
	for name, contents := range map[string][]byte{"fsm.json": controls, "flamegraph.folded": []byte("main;fetch 1\n")} {
		if err := os.WriteFile(filepath.Join(folder, name), contents, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return parsetest.Write(t, "filter.futil", []byte(design.Source)), folder
}

func (p *page) wantTabs(count int) {
	p.t.Helper()
	if got := eval[int](p, `document.querySelectorAll(".tab").length`); got != count {
		p.t.Errorf("%d tabs, want %d", got, count)
	}
}

func TestCalyxViewsShareOneSelection(t *testing.T) {
	p := newPage(t)
	source, folder := calyxRun(t)
	p.open(source)
	if p.summary()["cycles"] != nil || colours(p.screenshot(), image.Rect(0, 100, 900, 800)) < 8 {
		t.Errorf("the source alone shows no tree: %v", p.summary())
	}
	p.drop(folder)
	p.until(`document.querySelectorAll("#views button").length === 4`)
	p.idle()
	p.wantTabs(1)
	p.wantCommandAgrees(source, folder)

	p.click("#panel-tabs button", "Pars")
	p.wantText("#panel", "main: par, line 67", "invoke mean, line 69")
	p.click("#panel tbody tr", "invoke mean")
	p.click("#panel-tabs button", "Details")
	p.click("#panel tr", "filter.futil:69")
	p.wantText("#panel-details", "invoke_mean0UG", "main.-1-b-1-1")
	p.wantText("#panel", "invoke mean(in = x.out")
	selected := p.text("#panel-details")
	for _, view := range []string{"Control tree", "Timeline"} {
		if p.click("#views button", view); p.text("#panel-details") != selected {
			t.Errorf("in %s the selection is %s", view, p.text("#panel-details"))
		}
	}

	// From a slow cycle to its line.
	p.run(`stagelight.setView({start: 12, end: 14, firstRow: 0})`)
	const top, row = plotTop + 22, 18.5 // the thread of main.mean
	y := top + row*(900-top)/p.view().Rows
	p.drag(500, y, 500, y)
	p.wantText("#panel-details", "divide", "main.mean [average]", "filter.futil:141", "Last to end accumulate")

	p.drag(300, rulerY, 800, rulerY)
	p.wantText("#panel", "Where the cycles go", "divide, line 141")
	p.click("#panel tr", "this range")
	p.wantText("#views [aria-selected=true], #views [aria-pressed=true]", "Flame")
	if got := eval[int](p, `(await stagelight.search("^invoke ")).count`); got != 2 {
		t.Errorf("%d invokes found", got)
	}
}

func TestCalyxSourceJoinsARun(t *testing.T) {
	p := newPage(t)
	source, folder := calyxRun(t)
	p.drop(folder)
	p.wantCommandAgrees(folder)
	edited := strings.Replace(string(parsetest.Read(t, source)), "      divide;", "      divide; divide;", 1)
	p.open(parsetest.Write(t, "edited.futil", []byte(edited)))
	p.wantTabs(1)
	p.wantText("#messages", "edited.futil is not the source of this run", "only the source has divideUG0")
	p.open(source)
	if p.wantTabs(1); p.summary()["warnings"] != 0.0 {
		t.Errorf("with the right source: %s", p.text("#messages"))
	}
	p.open(parsetest.Write(t, "bad.futil", []byte("component main() -> () {\n  cells { <b> }")))
	p.wantText("#messages", `bad.futil:2:11: expected the name of a cell or "}", found "<"`)
}
