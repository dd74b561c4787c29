package www_test

import (
	"image"
	"math"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"stagelight/parse/parsetest"
	"stagelight/www/browser"
)

// Where things are in the window, with the default settings.
const (
	rulerY   = 44 + 46 + 12
	plotLeft = 360
	plotTop  = 44 + 70
)

// cell returns the middle of a cycle of a row, at the first zoom.
func cell(cycle, row int) (x, y float64) {
	return float64(plotLeft + 8 + 32*cycle + 16), float64(plotTop + 24*row + 12)
}

func (p *page) wantView(want view) {
	p.t.Helper()
	got := p.view()
	if max(math.Abs(got.Start-want.Start), math.Abs(got.End-want.End), math.Abs(got.FirstRow-want.FirstRow), math.Abs(got.Rows-want.Rows)) > 1e-6 {
		p.t.Errorf("the view is %+v, want %+v", got, want)
	}
}

func TestViewAPIAndInput(t *testing.T) {
	p := newPage(t)
	p.open(parsetest.Write(t, "run.log", generated(t, 1<<20)))
	p.run("stagelight.setView({ start: 100, end: 140, firstRow: 150, rows: 50 })")
	p.run("stagelight.setView({ firstRow: 160 })")
	p.wantView(view{100, 140, 160, 50})
	if got := eval[string](p, `await stagelight.setView({ rows: 0 }).catch((e) => e.name)`); got != "Error" {
		t.Errorf("no rows at all gives %q", got)
	}
	p.drag(900, 500, 900-124, 500)
	p.wantView(view{104, 144, 160, 50})
	p.keys(kb.ArrowDown, kb.ModifierShift)
	scrolled := p.view()
	p.mouse(input.DispatchMouseEventParams{Type: "mouseWheel", X: plotLeft, Y: plotTop, DeltaX: 1, DeltaY: -240, Modifiers: int64(kb.ModifierCtrl)})
	p.until(`stagelight.getView().then((v) => v.rows < 26)`)
	p.wantView(view{104, 124, scrolled.FirstRow, 25})
	p.drag(plotLeft, 500, 200, 500)
	if v := p.view(); math.Abs(v.End-104-20*1400.0/1240) > 1e-6 {
		t.Errorf("with narrower labels the view is %+v", v)
	}
}

func TestTooltipAndDetailsKeepTextAsText(t *testing.T) {
	p := newPage(t)
	p.openLog(`C=,500|I,9,0,0|L,9,0,<b>ld</b> 命令|L,9,1,</script>|S,9,0,F|C,1|S,9,0,X|L,9,2,<img src=x>|C,3|R,9,4,0`)
	x, y := cell(2, 0)
	p.mouse(input.DispatchMouseEventParams{Type: "mouseMoved", X: x, Y: y})
	p.wantText("#tooltip", "<b>ld</b> 命令", "Cycle 502", "X 501 to 504 (3 cycles)", "<img src=x>")
	p.drag(x, y, x, y)
	p.wantText("#panel", "retired at cycle 504", "F 500 1 X 501 3", "</script>")
	if style := eval[string](p, `getComputedStyle(document.querySelector("#panel td")).userSelect`); style == "none" {
		t.Error("the details cannot be selected")
	}
}

func TestPixels(t *testing.T) {
	const scale = 2
	p := newPage(t, chromedp.EmulateViewport(browser.Width, browser.Height, chromedp.EmulateScale(scale)))
	p.openLog("I,0,0,0|L,0,0,تعليمة Ω|S,0,0,F|C,1|S,0,0,X|C,9|R,0,0,0")
	if width := eval[int](p, `document.querySelector("canvas").width`); width != scale*browser.Width {
		t.Errorf("the canvas has %d pixels across", width)
	}
	area := func(x0, y0, x1, y1 int) image.Rectangle { return image.Rect(x0*scale, y0*scale, x1*scale, y1*scale) }
	light := p.screenshot()
	for what, r := range map[string]image.Rectangle{
		"the label":    area(36, plotTop, 70, plotTop+24),
		"a stage name": area(plotLeft+12, plotTop+4, plotLeft+36, plotTop+20),
		"the ruler":    area(plotLeft+10, rulerY-6, plotLeft+30, rulerY+6),
	} {
		if colours(light, r) < 8 {
			t.Errorf("%s is not drawn", what)
		}
	}
	p.click("[data-action=theme]", "")
	brightness := func(picture image.Image) uint32 {
		_, green, _, _ := picture.At(1001*scale, 700*scale).RGBA()
		return green >> 8
	}
	if dark := p.screenshot(); brightness(light) < 230 || brightness(dark) > 40 {
		t.Errorf("the background goes from %d to %d", brightness(light), brightness(dark))
	}
}

func TestIdlePageDrawsNothing(t *testing.T) {
	p := newPage(t)
	p.open(parsetest.Write(t, "run.log", generated(t, 1<<16)))
	const count = `await new Promise((resolve) => {
		let draws = 0;
		addEventListener("stagelight-frame", () => draws++);
		%s;
		setTimeout(() => resolve(draws), 1000);
	})`
	if busy, idle := eval[int](p, count, "stagelight.setView({ firstRow: 5 })"), eval[int](p, count, ""); busy != 1 || idle != 0 {
		t.Errorf("%d frames for one change, and %d for none", busy, idle)
	}
}

func TestAFrameNeverWaitsForTheGPU(t *testing.T) {
	p := newPage(t, beforeLoad(`window.calls = {};
		for (const name of ["deleteBuffer", "isBuffer", "getError", "readPixels", "checkFramebufferStatus"]) {
		  const original = WebGL2RenderingContext.prototype[name];
		  WebGL2RenderingContext.prototype[name] = function (...args) { calls[name] = true; return original.apply(this, args); };
		}`))
	p.open(parsetest.Write(t, "run.log", generated(t, 1<<20)))
	p.run(`stagelight.setView({ start: 0, end: 300, firstRow: 0, rows: 250 })`)
	if calls := eval[string](p, `Object.keys(calls).join()`); calls != "deleteBuffer" {
		t.Errorf("while its buffers grew, the page called %q", calls)
	}
}
