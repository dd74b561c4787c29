// Package www_test tests the built page in Chromium. ./build.sh test builds it first.
package www_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"stagelight/parse/parsetest"
	"stagelight/www/browser"
	"stagelight/www/samples/coregen"
)

const singleFile = "../dist/stagelight.html"

var chromium *browser.Tab

func TestMain(m *testing.M) {
	_, err := os.Stat(singleFile)
	if err == nil {
		chromium, err = browser.Launch()
	}
	if err != nil {
		fmt.Println("The page cannot be tested; run ./build.sh test.", err)
		os.Exit(1)
	}
	status := m.Run()
	chromium.Close()
	os.Exit(status)
}

// A page is a tab that fails its test on any uncaught exception or console error.
type page struct {
	*browser.Tab
	t *testing.T
}

func blankPage(t *testing.T) *page {
	t.Helper()
	tab, err := chromium.NewTab()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(tab.Context, 2*time.Minute)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Type == "error" && m.Source != "network" && !strings.Contains(fmt.Sprint(m), "CORS policy") {
				t.Error("console:", m)
			}
		}
	}()
	t.Cleanup(func() {
		cancel()
		<-done
		tab.Close()
	})
	return &page{&browser.Tab{Context: ctx}, t}
}

func newPage(t *testing.T, before ...chromedp.Action[chromedp.Void]) *page {
	t.Helper()
	p := blankPage(t)
	p.do(before...)
	p.visit(browser.FileURL(singleFile))
	return p
}

func (p *page) visit(url string) {
	p.t.Helper()
	p.do(chromedp.Navigate(url))
	p.idle()
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func eval[T any](p *page, format string, args ...any) T {
	p.t.Helper()
	value, err := browser.Eval[T](p.Tab, fmt.Sprintf(format, args...))
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

// run evaluates an expression for its effect, and waits for the page.
func (p *page) run(format string, args ...any) {
	p.t.Helper()
	eval[int](p, "(await (%s), await stagelight.idle(), await stagelight.idle(), 0)", fmt.Sprintf(format, args...))
}

func (p *page) idle() {
	p.t.Helper()
	p.run("0")
}

func (p *page) until(condition string) {
	p.t.Helper()
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Run(ctx, chromedp.Poll[bool](condition, chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(20*time.Second)))
		return err
	}))
}

func (p *page) open(paths ...string) {
	p.t.Helper()
	if err := p.Choose("#open-files", paths...); err != nil {
		p.t.Fatal(err)
	}
	p.idle()
}

func (p *page) openLog(short string) {
	p.t.Helper()
	p.open(parsetest.Write(p.t, "test.log", []byte(parsetest.Kanata(short))))
}

func (p *page) drop(paths ...string) {
	p.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		if _, err := chromedp.Call(p, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: 700, Y: 500, Data: data}); err != nil {
			p.t.Fatal(err)
		}
	}
	p.until(`document.querySelector(".tab") !== null`)
	p.idle()
}

func (p *page) mouse(e input.DispatchMouseEventParams) {
	p.t.Helper()
	if _, err := chromedp.Call(p, input.DispatchMouseEvent, e); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) drag(x0, y0, x1, y1 float64) {
	p.t.Helper()
	p.mouse(input.DispatchMouseEventParams{Type: "mousePressed", X: x0, Y: y0, Button: "left", Buttons: 1, ClickCount: 1})
	p.mouse(input.DispatchMouseEventParams{Type: "mouseMoved", X: x1, Y: y1, Button: "left", Buttons: 1})
	p.mouse(input.DispatchMouseEventParams{Type: "mouseReleased", X: x1, Y: y1, Button: "left", ClickCount: 1})
	p.idle()
}

func (p *page) keys(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
	p.idle()
}

// click clicks the first element of a selector that holds a text.
func (p *page) click(selector, text string) {
	p.t.Helper()
	p.run(`[...document.querySelectorAll(%q)].find((e) => e.textContent.includes(%q)).click()`, selector, text)
}

// set changes a field of a form, and submits it.
func (p *page) set(name, value string) {
	p.t.Helper()
	p.run(`((field) => { field.value = %q; field.checked = field.value === "1"; field.dispatchEvent(new Event("change", { bubbles: true })); field.form.requestSubmit(); })
		(document.querySelector('[name=%q]'))`, value, name)
}

func (p *page) text(selector string) string {
	p.t.Helper()
	return strings.Join(strings.Fields(eval[string](p, "document.querySelector(%q).innerText", selector)), " ")
}

func (p *page) wantText(selector string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if text := p.text(selector); !strings.Contains(text, part) {
			p.t.Errorf("%s lacks %q: %s", selector, part, text)
		}
	}
}

func (p *page) wantState(state string, rows int) {
	p.t.Helper()
	if got := eval[string](p, "(({ state, rows }) => `${state} ${rows}`)(document.documentElement.dataset)"); got != fmt.Sprint(state, " ", rows) {
		p.t.Errorf("the page is %q, want %s with %d rows; messages: %s", got, state, rows, p.text("#messages"))
	}
}

type view struct {
	Start    float64 `json:"start"`
	End      float64 `json:"end"`
	FirstRow float64 `json:"firstRow"`
	Rows     float64 `json:"rows"`
}

func (p *page) view() view { return eval[view](p, "await stagelight.getView()") }

func (p *page) summary() map[string]any { return eval[map[string]any](p, "await stagelight.summary()") }

// wantCommandAgrees compares the current document with what the command makes of the same paths.
func (p *page) wantCommandAgrees(paths ...string) {
	p.t.Helper()
	out, _ := exec.Command("../dist/stagelight", append([]string{"stats", "--json"}, paths...)...).Output()
	var want map[string]any
	if err := json.Unmarshal(out, &want); err != nil || !reflect.DeepEqual(p.summary(), want) {
		p.t.Errorf("%v: the page says %v, the command %s", paths, p.summary(), out)
	}
}

func (p *page) screenshot() image.Image {
	p.t.Helper()
	data, err := chromedp.Run(p, chromedp.CaptureScreenshot())
	if err != nil {
		p.t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		p.t.Fatal(err)
	}
	return picture
}

// colours counts the distinct colours in a part of a picture.
func colours(picture image.Image, area image.Rectangle) int {
	seen := map[any]bool{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			seen[picture.At(x, y)] = true
		}
	}
	return len(seen)
}

func generated(t *testing.T, size int64) []byte {
	t.Helper()
	var log bytes.Buffer
	if err := coregen.Write(&log, 3, size); err != nil {
		t.Fatal(err)
	}
	return log.Bytes()
}
