package www_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"stagelight/parse/parsetest"
	"stagelight/www/browser"
	"stagelight/www/samples/coregen"
)

// loop runs three instructions 200 times. The load of round 150 takes slow cycles
// more, and each round flushes one op.
func loop(t *testing.T, name string, slow int) string {
	var log strings.Builder
	for round, id := 0, 0; round < 200; round++ {
		for i, label := range []string{"1000: addi a0", "1004: lw a1", "1008: bne a0", "100c: wrong"} {
			cycles := 1
			if round == 150 && i == 1 {
				cycles += slow
			}
			fmt.Fprintf(&log, "I,%d,0,0|L,%[1]d,0,%s|S,%[1]d,0,F|C,1|S,%[1]d,0,X|C,%[3]d|R,%[1]d,%[4]d,%[5]d|", id, label, cycles, round*3+i, i/3)
			id++
		}
	}
	return parsetest.Write(t, name, []byte(parsetest.Kanata(log.String())))
}

func (p *page) command(text string) {
	p.t.Helper()
	p.keys(kb.F1)
	p.keys(text + kb.Enter)
}

func (p *page) wantRowInView(row float64) {
	p.t.Helper()
	if v := p.view(); v.FirstRow > row || v.FirstRow+v.Rows < row {
		p.t.Errorf("row %v is not in %+v", row, v)
	}
}

func TestThreeClicksFindTheCostliestInstruction(t *testing.T) {
	p := newPage(t)
	p.open(loop(t, "run.log", 5000))
	p.click("#toolbar button", "Analyse")
	p.click("#panel-tabs button", "Hot spots")
	p.wantText("#panel", "Instruction 0x1004 lw a1", "5,000 cycles in X")
	p.click("#panel .table tbody tr", "0x1004")
	p.wantRowInView(601)
	p.click("#panel th button", "Flushes")
	p.wantText("#panel .table tbody tr", "0x1008")
	p.click("#panel-tabs button", "Counts")
	p.run(`Object.assign(document.getElementById("panel-filter"), { value: "^ipc" }).oninput()`)
	if text := p.text("#panel"); !strings.Contains(text, "IPC") || strings.Contains(text, "Retired") {
		t.Errorf("the filter leaves %s", text)
	}
}

func TestSearchFilterAndPalette(t *testing.T) {
	p := newPage(t)
	p.open(loop(t, "run.log", 0))
	if got := eval[int](p, `(await stagelight.search("l[a-z] a1|wrong$")).count`); got != 400 {
		t.Errorf("%d hits", got)
	}
	p.keys(kb.F3, kb.ModifierShift)
	p.wantText("#panel", "Hit 400 of 400")
	p.wantRowInView(799)
	p.set("pattern", "(")
	p.wantText("#panel-error", "missing closing")

	p.command("jr 300")
	p.wantRowInView(400)
	p.command("c 1000")
	p.wantRowInView(500)
	p.command("j 9999")
	p.wantText("#panel-error", "no op has the id 9999")
	p.keys(kb.F1)
	if p.keys(kb.ArrowUp + kb.ArrowUp); eval[string](p, `document.getElementById("palette-input").value`) != "c 1000" {
		t.Error("the history is not recalled")
	}
	p.keys(kb.Escape)

	p.run("document.activeElement.blur()")
	p.command("hide flushed")
	p.wantState("ready", 600)
	p.click("#panel-tabs button", "Filter")
	p.set("pattern", "bne")
	p.wantState("ready", 200)
	p.command("j 2")
	p.click("#panel-tabs button", "Details")
	p.wantText("#panel", "1008: bne a0", "Line in the log 16")
	p.click("#views button", "All ops")
	p.wantState("ready", 800)

	before := p.view().Rows
	if p.command("counters"); p.view().Rows >= before || colours(p.screenshot(), image.Rect(plotLeft+20, plotTop, 900, plotTop+50)) < 3 {
		t.Error("the counters are not shown")
	}
	p.keys("r")
	x0, _ := cell(0, 0)
	p.drag(x0-16, rulerY, x0-16+8*32, rulerY)
	p.wantText("#panel", "Cycles 8 (0 to 8) Retired 3", "IPC 0.375")
}

func TestTwoRunsAreCompared(t *testing.T) {
	p := newPage(t)
	p.open(loop(t, "slow.log", 70), loop(t, "fast.log", 0))
	p.click("#toolbar button", "Analyse")
	p.click("#panel-tabs button", "Compare")
	p.set("other", "1. slow.log")
	p.wantText("#panel", "B takes 70 cycles more", "op 601 retires 70 cycles later in B")
	p.set("compare", "side by side")
	// Past the slow load the runs are 70 cycles apart, yet both halves show the same.
	p.run("stagelight.setView({ firstRow: 700, start: 1400, end: 1424 })")
	shot, half := p.screenshot(), (eval[int](p, `document.getElementById("stage").clientWidth`)-plotLeft)/2+1
	if a := shot.At(plotLeft+4, plotTop+5); a != shot.At(plotLeft+half+4, plotTop+5) || a == shot.At(plotLeft+4, 700) {
		t.Errorf("A starts with %v, and B with %v", a, shot.At(plotLeft+half+4, plotTop+5))
	}
	p.click(".tab .close", "")
	p.keys("f")
	if p.wantState("ready", 800); p.text("#views") != "" {
		t.Errorf("without B the views are %q", p.text("#views"))
	}
}

func TestTicksPerCycleCanBeOverridden(t *testing.T) {
	var log bytes.Buffer
	if err := coregen.WriteO3(&log, 1, 1<<20); err != nil {
		t.Fatal(err)
	}
	p, path := newPage(t), parsetest.Write(t, "trace.out", log.Bytes())
	p.open(path)
	p.wantCommandAgrees(path)
	p.click("#toolbar button", "Analyse")
	p.set("ticks", "250")
	p.wantCommandAgrees("--ticks-per-cycle=250", path)
	p.run("document.activeElement.blur()")
	if p.keys("f"); p.view().End < p.summary()["last_cycle"].(float64) {
		t.Errorf("the view ends at %v", p.view().End)
	}
}

// stored is what version 1 of the settings looks like. It must always open.
const stored = `{"version":1,"theme":"dark","labelWidth":360,"scheme":"custom","colors":{"0/F":"#ff0000"},"history":["j 5"],
	"bookmarks":{"3":{"start":200,"end":240,"firstRow":100,"rows":20}}}`

func TestSettingsAndBookmarksAreRemembered(t *testing.T) {
	p, site, path := blankPage(t), serve(t, nil), loop(t, "run.log", 0)
	p.visit(site.url("index.html"))
	p.run("localStorage.setItem('stagelight.settings', %q)", stored)
	p.visit(site.url("index.html"))
	p.open(path)
	if r, g, _, _ := p.screenshot().At(plotLeft+11, plotTop+4).RGBA(); r>>8 != 255 || g != 0 {
		t.Errorf("the custom colour has red %d and green %d", r>>8, g>>8)
	}
	p.keys("3")
	p.wantView(view{200, 240, 100, 20})
	p.run("stagelight.setView({ firstRow: 7 })")
	p.keys("4", kb.ModifierCtrl)
	p.visit(site.url("index.html"))
	p.open(path)
	p.keys("4")
	p.wantView(view{200, 240, 7, 20})
	p.keys("R")
	if p.wantView(view{200, 240, 7, 20}); p.text("#tabs") != "run.log ×" {
		t.Errorf("after reloading, the tabs are %q", p.text("#tabs"))
	}
}

func beforeLoad(script string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
		return err
	})
}

func (p *page) wantOpsDrawn() {
	p.t.Helper()
	if p.keys(kb.ArrowDown); colours(p.screenshot(), image.Rect(plotLeft, plotTop, plotLeft+300, plotTop+200)) < 20 {
		p.t.Error("nothing is drawn")
	}
}

func TestPageWorksWithoutStorageOrWebGL(t *testing.T) {
	p := newPage(t, beforeLoad(`
		for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
		const getContext = HTMLCanvasElement.prototype.getContext;
		HTMLCanvasElement.prototype.getContext = function (type, ...rest) { return type === "2d" ? getContext.call(this, type, ...rest) : null; };`))
	p.drop(loop(t, "run.log", 0))
	p.keys("1", kb.ModifierCtrl)
	p.wantOpsDrawn()
	if p.keys("1"); p.view().FirstRow != 0 {
		t.Errorf("the bookmark leads to %+v", p.view())
	}
}

func TestLostContextLosesNoDocument(t *testing.T) {
	p := newPage(t)
	p.open(loop(t, "run.log", 0))
	p.command("other settings")
	for _, on := range []string{"0", "1"} {
		p.set("webGL", on)
		p.wantOpsDrawn()
	}
	p.run(`document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext()`)
	p.until(`document.getElementById("flat") !== null`)
	p.do(chromedp.EmulateViewport(browser.Width-100, browser.Height))
	p.wantOpsDrawn()
	p.wantState("ready", 800)
}

func TestDroppedFileIsWatchedAndRemembered(t *testing.T) {
	p, path := newPage(t), loop(t, "run.log", 0)
	p.drop(path)
	if err := os.WriteFile(path, []byte(parsetest.Kanata("C,1|I,0,0,0")), 0o644); err != nil {
		t.Fatal(err)
	}
	p.run(`dispatchEvent(new Event("focus"))`)
	p.until(`document.getElementById("messages").textContent.includes("changed on disk")`)
	p.keys("R")
	p.until(`document.documentElement.dataset.rows === "1" && document.querySelectorAll(".tab").length === 1`)
	p.click(".tab .close", "")
	p.click("#recent button", "run.log")
	p.until(`document.documentElement.dataset.state === "ready"`)
}

func TestALongSearchShowsItsFirstHitAndThenCounts(t *testing.T) {
	const ops = 400_000
	log := []byte("Kanata\t0004\nC=\t0\n")
	for id := range ops {
		log = fmt.Appendf(log, "I\t%d\t0\t0\nL\t%[1]d\t0\t%s\nC\t1\nR\t%[1]d\t0\t0\n", id, []string{"ecall", "nop"}[min(id%1000, 1)])
	}
	p := newPage(t)
	p.open(parsetest.Write(t, "long.log", log))
	p.keys("f", chromedp.ModifierCtrl)
	p.run(`(window.seen = "", new MutationObserver(() => seen += panel.textContent).observe(panel, { childList: true, subtree: true }))`)
	p.set("pattern", "ecall")
	p.wantText("#panel", "Hit 1 of 400 ")
	if !eval[bool](p, `seen.includes("132 found so far") && document.getElementById("loading").hidden`) {
		t.Error("no hit was shown before the count, or the progress bar has stayed")
	}
}
