package www_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"

	"stagelight/parse/parsetest"
	"stagelight/www/samples"
)

func traceSample(t *testing.T, file string) string {
	return writeSample(t, samples.All[slices.IndexFunc(samples.All, func(s samples.Sample) bool { return s.File == file })])
}

func TestChromeTraceIsExplored(t *testing.T) {
	p, path := newPage(t), traceSample(t, "training-steps.json")
	p.open(path)
	p.wantCommandAgrees(path)
	if p.wantText("#panel", "Most self time", "synchronize"); colours(p.screenshot(), image.Rect(200, 170, 1100, 500)) < 12 {
		t.Error("the spans are not drawn")
	}
	p.drag(300, 90, 700, 90)
	p.wantText("#panel", "this range", "By self time", "device › stream 7")
	p.click("#panel tr", "this range")
	p.idle()
	p.drag(500, 125, 500, 125)
	p.wantText("#panel .panel-title", "all")
	ranged := p.text("#panel")

	p.click("#views button", "Timeline")
	if got := eval[float64](p, `(await stagelight.search("^adam$")).count`); got != 8 {
		t.Errorf("%v hits", got)
	}
	p.click("#panel-tabs button", "Details")
	p.wantText("#panel", "stream 7", "from launch", "step 0")
	p.click("#panel tr", "from launch")
	p.wantText("#panel", "Within optimizer", "to adam")

	// The selection is shared with the flame graph, in which a double click zooms.
	p.click("#panel-tabs button", "Range")
	p.click("#panel tr", "the whole run")
	p.click("#panel-tabs button", "Details")
	p.wantText("#panel", "launch", "Self in all")
	p.keys("f")
	whole := p.view()
	p.drag(500, 125, 500, 125)
	if p.text("#panel") == ranged {
		t.Error("the flame graph of a range is that of the whole")
	}
	p.mouse(input.DispatchMouseEventParams{Type: "mousePressed", X: 1100, Y: 145, Button: "left", ClickCount: 2})
	p.mouse(input.DispatchMouseEventParams{Type: "mouseReleased", X: 1100, Y: 145, Button: "left", ClickCount: 2})
	if p.idle(); p.view().Start < whole.End/2 {
		t.Errorf("the device is not zoomed to: %+v", p.view())
	}
}

func TestPerfettoTracesAndStacksOpenAndCompare(t *testing.T) {
	p := newPage(t)
	for _, path := range []string{traceSample(t, "training-steps.pftrace"), traceSample(t, "training-steps.folded"), parsetest.Write(t, "b", []byte("trainer;<b>x 5\n"))} {
		p.open(path)
		p.wantCommandAgrees(path)
	}
	if got := eval[float64](p, `(await stagelight.search("<b>")).count`); got != 1 {
		t.Errorf("%v hits", got)
	}
	p.click("#panel-tabs button", "Compare")
	p.set("other", "2. training-steps.folded")
	p.wantText("#panel", "<b>x 5 0 5 +1", "synchronize 0")
	p.open(parsetest.Write(t, "cut.json", []byte("[{\"ph\":\"X\",\"ts\":1,\"dur\":2},\n{\"ph\":")))
	p.wantText("#messages", "cut.json is shown up to line 2")
}

func TestPerfettoExportsReopenWithTheSameSpans(t *testing.T) {
	spans := func(path string) (all []string) {
		for line := range bytes.Lines(command(t, "export", "--to", "jsonl", path)) {
			var s struct {
				Name       string
				Start, End float64
				Attrs      map[string]any
			}
			if err := json.Unmarshal(line, &s); err != nil {
				t.Fatal(err)
			}
			all = append(all, fmt.Sprintf("%s %.3f %.3f %v", s.Name, s.Start, s.End, s.Attrs))
		}
		slices.Sort(all)
		return all
	}
	for _, sample := range samples.All {
		if strings.HasSuffix(sample.File, ".folded") || strings.HasSuffix(sample.File, ".futil") { // they have no times
			continue
		}
		path := writeSample(t, sample)
		want, got := spans(path), spans(parsetest.Write(t, "again.json", command(t, "export", "--to", "perfetto", path)))
		for i := range max(len(want), 1) {
			if len(got) != len(want) || got[i] != want[i] {
				t.Errorf("%s: %d spans became %d: %v became %v", sample.File, len(want), len(got), want[i], got[min(i, len(got)-1)])
				break
			}
		}
	}
}
