package www_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"stagelight/www/samples"
)

func TestTheKeyboardCanSelectAndMeasure(t *testing.T) {
	p := newPage(t)
	p.openLog("C=,0|I,0,0,0|L,0,0,the only op|S,0,0,F|C,100|R,0,0,0")
	p.run(`document.getElementById("stage").focus()`)
	p.keys(kb.Enter + strings.Repeat(kb.ArrowUp, 29))
	p.wantText("#spoken", "the only op")
	p.keys(kb.Enter)
	p.wantText("#panel", "the only op", "Simulator id")
	p.keys(kb.ArrowUp + kb.ArrowUp)
	p.keys(strings.Repeat(kb.ArrowLeft, 8), kb.ModifierShift)
	p.run(`document.getElementById("stage").dispatchEvent(new KeyboardEvent("keyup", { key: "Shift" }))`)
	if link := p.link(); !strings.Contains(link, "range=11..14") {
		t.Errorf("no range was measured: %s", link)
	}
}

func TestEveryControlHasAName(t *testing.T) {
	p := newPage(t)
	controls := `"button" "tab" "textbox" "searchbox" "combobox" "slider" "spinbutton" "checkbox" "link"`
	check := func(where string) {
		tree, err := chromedp.Call(p, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
		if err != nil {
			t.Fatal(err)
		}
		for _, node := range tree.Nodes {
			if node.Ignored || node.Role == nil || !strings.Contains(controls, string(node.Role.Value)) {
				continue
			}
			if node.Name == nil || string(node.Name.Value) == `""` {
				t.Errorf("%s: a %s has no name", where, node.Role.Value)
			}
		}
	}
	check("the gallery")
	seen := map[any]bool{}
	for _, sample := range samples.All {
		p.open(writeSample(t, sample))
		if format := p.summary()["format"]; !seen[format] {
			seen[format] = true
			p.run(`document.getElementById("sidebar").hidden && document.querySelector("[data-action=sidebar]").click()`)
			for tab := range eval[int](p, `document.querySelectorAll("#panel-tabs button").length`) {
				p.run(`document.querySelectorAll("#panel-tabs button")[%d]?.click()`, tab)
				if eval[bool](p, `document.querySelector("#panel form") !== null`) {
					check(sample.File + ", " + p.text("#panel-tabs [aria-selected=true]"))
				}
			}
		}
		p.click(".tab .close", "")
	}
}

func TestFingersPanAndPinchAndMotionCanBeReduced(t *testing.T) {
	p := newPage(t)
	if _, err := chromedp.Call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}}); err != nil {
		t.Fatal(err)
	}
	p.open(writeSample(t, samples.All[0]))
	touch := func(kind input.DispatchTouchEventType, xs ...float64) {
		points := []*input.TouchPoint{}
		for i, x := range xs {
			points = append(points, &input.TouchPoint{X: x, Y: 400, ID: new(float64(i + 1))})
		}
		if _, err := chromedp.Call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points}); err != nil {
			t.Fatal(err)
		}
		p.idle()
	}
	before := p.view()
	touch("touchStart", 900)
	touch("touchMove", 580)
	touch("touchEnd")
	if v := p.view(); v.Start != before.Start+10 {
		t.Errorf("a finger moved %+v to %+v", before, v)
	}
	touch("touchStart", 800, 1000)
	touch("touchMove", 700, 1100)
	touch("touchEnd")
	if v := p.view(); v.End-v.Start > 0.6*(before.End-before.Start) {
		t.Errorf("a pinch made %+v of %+v", v, before)
	}
	p.run(`(window.frames = 0, addEventListener("stagelight-frame", () => window.frames++))`)
	if p.keys("f"); eval[int](p, "window.frames") != 1 {
		t.Errorf("with reduced motion, a move takes %d frames", eval[int](p, "window.frames"))
	}
}
