package www_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"stagelight/model/diagram"
	"stagelight/parse/parsetest"
	"stagelight/www/browser"
)

// twoRings is a kernel whose consumer stands after some empty lines. It never releases the second ring.
func twoRings(t *testing.T, gap int) string {
	return parsetest.Write(t, "rings.hpp", []byte(`template <int Depth> struct Loop {
  using RingA = cutlass::PipelineTmaAsync<3>;
  using RingB = cutlass::PipelineTmaAsync<Depth>;
  struct TensorStorage {
    cute::array_aligned<half, cute::cosize_v<LayoutA>> smem_a; // <b id="markup">
  };
  void fill(RingA ring_a, RingB ring_b, TensorStorage& storage) {
    Tensor sA = make_tensor(make_smem_ptr(storage.smem_a.data()), LayoutA{});
    ring_a.producer_acquire(write);
    copy(tma_a.with(*ring_a.producer_get_barrier(write)), gA, sA);
    ring_b.producer_acquire(write); ring_b.producer_commit(write);
  }`+strings.Repeat("\n", gap)+`
  void use(RingA ring_a, RingB ring_b, TensorStorage& storage) {
    ring_a.consumer_wait(read);
    ring_b.consumer_wait(read);
    ring_a.consumer_release(read);
  }
};
`))
}

// clickFirstOp clicks the first op of the first producer.
func (p *page) clickFirstOp() {
	p.t.Helper()
	v, stage := p.view(), p.area("#stage")
	zoom := stage.Width / (v.End - v.Start)
	const across, down = 110, 59 // in the diagram's own pixels
	x, y := (across-v.Start)*zoom, stage.Y+stage.Height-((v.FirstRow+v.Rows)*diagram.RowHeight-down)*zoom
	p.drag(x, y, x, y)
}

type area struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

func (p *page) area(selector string) area {
	p.t.Helper()
	return eval[area](p, "document.querySelector(%q).getBoundingClientRect().toJSON()", selector)
}

func (p *page) wantTrue(expression string) {
	p.t.Helper()
	if !eval[bool](p, "Boolean(%s)", expression) {
		p.t.Errorf("not true: %s", expression)
	}
}

func TestKernelIsExploredBesideItsSource(t *testing.T) {
	const gap = 20_000
	p, path := newPage(t), twoRings(t, gap)
	p.open(path)
	p.wantCommandAgrees(path)
	p.wantText("#panel", "ring_a smem_a PipelineTmaAsync, stages: 3", "stages: Depth")
	p.clickFirstOp()
	p.wantText("#panel", "producer_acquire, line 9", "Blocks until the slot is empty", `"op": "producer_acquire"`)

	p.click("#panel-tabs button", "Source")
	marked := func(line int) {
		t.Helper()
		cursor, lines := p.area(".cursor"), p.area(".lines")
		if cursor.Y != p.area(fmt.Sprintf(`[data-line="%d"]`, line)).Y || cursor.Y < lines.Y || cursor.Y > lines.Y+lines.Height {
			t.Errorf("line %d is not marked: %+v in %+v", line, cursor, lines)
		}
	}
	marked(9)
	p.wantText(".lines", `<b id="markup">`, "PipelineTmaAsync<3>")
	p.wantTrue(`!document.getElementById("markup") && document.querySelectorAll(".line").length < 500`)
	for _, op := range []string{"producer_acquire", "producer_commit", "producer_acquire"} {
		p.click(`[data-line="11"]`, "")
		p.wantText("#panel-details .panel-title", op+", line 11")
	}
	p.clickFirstOp()
	marked(9)
	p.click("#panel-tabs button", "Findings")
	p.click("#panel tr[tabindex]", "ring_b")
	p.click("#panel-tabs button", "Details")
	p.wantText("#panel", "ring_b", "Likely fault")

	if got := eval[float64](p, `(await stagelight.search("consumer_release")).count`); got != 1 {
		t.Errorf("%v releases found", got)
	}
	p.click("#panel-tabs button", "Source")
	marked(gap + 16)
	p.click("#panel-details tr", "Show only")
	p.click("#panel-tabs button", "Summary")
	p.wantTrue(`document.querySelector("[name=ring]").value === "ring_a"`)
}

func TestRingModelFollowsTypingAndDragging(t *testing.T) {
	p := newPage(t)
	p.open(twoRings(t, 0))
	p.click("#views button", "Ring model")
	p.wantText("#panel", "Bottleneck latency and release lag", "Period 300", "fewest that hide the latency", "This is a model")

	// The caret stays between the digits from one answer to the next.
	p.run(`document.querySelector("[name=compute]").focus()`)
	for _, key := range []string{kb.End, kb.ArrowLeft, "1", "2"} {
		p.keys(key)
	}
	p.wantText("#panel", "Bottleneck compute", "Period 20,120 cycles")
	end := p.view().End

	p.run(`document.querySelector("[name=lag]").select()`)
	p.keys("7")
	p.wantText("#panel-error", "deadlocks")
	p.wantTrue(`document.activeElement.value === "7" && document.activeElement.ariaInvalid === "true"`)
	if p.wantText("#panel", "Period 20,120 cycles"); p.view().End != end {
		t.Errorf("the picture has changed to %+v", p.view())
	}
	p.keys(kb.Backspace + "0")
	p.wantTrue(`document.getElementById("panel-error").hidden && !document.querySelector("[aria-invalid]")`)

	slider := p.area("[name=compute] + input")
	at := func(kind input.DispatchMouseEventType, share float64) {
		p.mouse(input.DispatchMouseEventParams{Type: kind, X: slider.X + share*slider.Width, Y: slider.Y + slider.Height/2, Button: "left", Buttons: 1, ClickCount: 1})
		p.idle()
	}
	at("mousePressed", 0.9)
	at("mouseMoved", 0.5)
	at("mouseMoved", -0.1)
	p.wantText("#panel", "Period 203.333")
	at("mouseReleased", -0.1)
	p.wantTrue(`document.querySelector("[name=compute]").value === "10"`)

	// Of a burst of edits, the first and the last are sent.
	p.run(`(() => {
		const field = document.querySelector("[name=latency]"), post = Worker.prototype.postMessage;
		globalThis.sent = [];
		Worker.prototype.postMessage = function (message, ...rest) { sent.push(message.query?.values?.latency); post.call(this, message, ...rest); };
		for (let n = 21; n <= 50; n++) { field.value = n; field.dispatchEvent(new Event("input", { bubbles: true })); }
	})()`)
	p.wantTrue(`sent.filter(Boolean).join() === "21,50"`)
	p.run(`document.querySelector(".chart .point").dispatchEvent(new Event("click"))`)
	p.wantTrue(`document.querySelector("[name=stages]").value === "1"`)
	p.wantText("#panel", "Period 60 cycles")
}

func TestDataflowJSONStaysText(t *testing.T) {
	p := newPage(t)
	path := parsetest.Write(t, "flow.json", []byte(`{"source_file": "<i id=markup>.hpp", "pipelines": [{"type": "Ring<N>"}], "buffers": [{"name": "<i id=markup>", "layout": "L<2>"}],
		"warp_groups": [{"id": "producer", "role": "producer", "function": "f<T>", "ops": [{"op": "tma_load", "line": 4, "detail": {"odd": "<i id=markup>"}}]}],
		"edges": [{"src": "producer#L4", "dst": "buffer:<i id=markup>", "kind": "tma→smem"}, {"src": "producer#L4", "dst": "nowhere#L9", "kind": "x"}]}`))
	p.open(path)
	p.wantCommandAgrees(path)
	p.clickFirstOp()
	p.wantText("#panel", "tma_load, line 4", "odd <i id=markup>")
	p.wantTrue(`!document.getElementById("markup")`)
	p.click("#warnings", "")
	p.wantText("#panel", "nowhere#L9")
}

func TestRealKernelsAreDrawn(t *testing.T) {
	kernels, _ := filepath.Glob(filepath.Join(os.Getenv("CUTLASS_KERNELS"), "*.hpp"))
	if len(kernels) == 0 {
		t.Skip("CUTLASS_KERNELS names no folder of kernels")
	}
	p := newPage(t)
	for _, kernel := range kernels {
		p.open(kernel)
		if p.wantCommandAgrees(kernel); colours(p.screenshot(), image.Rect(0, 200, 1100, 800)) < 50 {
			t.Errorf("the diagram of %s is blank", kernel)
		}
		p.click(".tab .close", "")
	}
}

func TestKernelLinkHoldsFocusModelAndSelection(t *testing.T) {
	p, path := newPage(t), twoRings(t, 0)
	p.open(path)
	p.set("ring", "ring_b")
	p.click("#panel-tabs button", "Ring model")
	p.set("stages", "2")
	p.click("#views button", "Dataflow")
	p.clickFirstOp()
	_, link, _ := strings.Cut(p.link(), "#")

	other := blankPage(t)
	other.visit(browser.FileURL(singleFile) + "#" + link)
	other.open(path)
	other.click("#panel-tabs button", "Details")
	other.wantText("#panel", "producer_acquire, line 11", "Show all rings")
	other.click("#panel-tabs button", "Ring model")
	other.wantText("#panel", "Ring ring_b", "Period 600")
}
