package www_test

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"stagelight/parse/parsetest"
	"stagelight/www/browser"
	"stagelight/www/samples/coregen"
	"stagelight/www/samples/tracegen"
)

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func TestSingleFileWorksOfflineAndOffersSamples(t *testing.T) {
	if info, _ := os.Stat(singleFile); info.Size() >= 10e6 {
		t.Errorf("the single file has %d bytes", info.Size())
	}
	p := blankPage(t)
	var requests atomic.Int32
	if err := chromedp.Listen(p, func(event any) {
		if e, ok := event.(*network.EventRequestWillBeSent); ok && strings.HasPrefix(e.Request.URL, "http") {
			requests.Add(1)
		}
	}); err != nil {
		t.Fatal(err)
	}
	p.visit(browser.FileURL(singleFile))
	p.wantState("empty", 0)
	p.wantText("#welcome", "Drop a trace")
	for i := range eval[int](p, `document.querySelectorAll("#samples button").length`) {
		p.run(`document.querySelectorAll("#samples button")[%d].click()`, i)
		p.until(`document.documentElement.dataset.state === "ready"`)
		if s := p.summary(); s["warnings"] != 0.0 {
			t.Errorf("sample %d: %v", i, s)
		}
		p.click(".tab .close", "")
		p.wantState("empty", 0)
	}
	if requests.Load() > 0 {
		t.Errorf("%d requests went to the network", requests.Load())
	}
}

func TestFilesBecomeTabsWhateverTheirNames(t *testing.T) {
	log := generated(t, 3<<20)
	packer, _ := zstd.NewWriter(nil)
	p, rows := newPage(t), bytes.Count(log, []byte("\nI\t"))
	paths := []string{
		parsetest.Write(t, "plain.gz", log),
		parsetest.Write(t, "two-members.txt", append(gzipped(log[:1000]), gzipped(log[1000:])...)),
		parsetest.Write(t, "<b>zstd", packer.EncodeAll(log, nil)),
	}
	p.drop(paths...)
	p.wantText("#tabs", "plain.gz", "two-members.txt", "<b>zstd")
	for _, path := range paths {
		p.click("#tabs [role=tab]", filepath.Base(path))
		p.wantState("ready", rows)
		p.wantCommandAgrees(paths[0])
	}
}

// A read that the browser may collect while it is pending hangs about once in a hundred files.
func TestManySmallFilesAllArrive(t *testing.T) {
	const cores = 600
	got := eval[int](newPage(t), `(await stagelight.open(Array.from({ length: %d }, (_, i) => new File(['[{"op": "vrelu"}]'], "core_" + i + ".json")))).cores`, cores)
	if got != cores {
		t.Errorf("%d cores", got)
	}
}

func TestFailedLoadLeavesTheOpenTabAlone(t *testing.T) {
	p := newPage(t)
	p.open(parsetest.Write(t, "empty.log", nil))
	p.wantState("error", 0)
	p.wantText("#messages", "empty.log: the file is empty", "Kanata logs")
	p.open(parsetest.Write(t, "good.log", generated(t, 1<<16)))
	p.run("stagelight.setView({ firstRow: 20 })")
	before, summary := p.view(), p.summary()
	for text, want := range map[string]string{"x": `starts with "x"`, "<img src=x onerror=alert(1)>": `"<img src=x`, "\x1f\x8b\x08": "gzip stream is cut short"} {
		p.open(parsetest.Write(t, "bad.log", []byte(text)))
		p.wantText("#messages", want)
	}
	if p.view() != before || p.summary()["ops"] != summary["ops"] || p.text("#tabs") != "good.log ×" {
		t.Errorf("now %+v of %v in tabs %q", p.view(), p.summary(), p.text("#tabs"))
	}
	p.click("#messages .close", "")
	p.wantState("ready", int(summary["ops"].(float64)))
}

func TestWarningsAndCutFiles(t *testing.T) {
	p := newPage(t)
	p.openLog("C,1|I,0,0,0|<i>what</i>|R,7,0,0")
	p.click("#warnings", "2 warnings")
	p.wantText("#panel", `4 skipped "<i>what</i>"`, "5 skipped R: no I line has created op 7")

	packed := gzipped(generated(t, 2<<20))
	path := parsetest.Write(t, "cut.gz", packed[:len(packed)/2])
	p.open(path)
	p.wantText("#messages", "the gzip stream is cut short", "All before that is shown")
	if p.wantCommandAgrees(path); p.summary()["ops"].(float64) < 2000 {
		t.Errorf("half of the file gives %v", p.summary())
	}
}

func TestSiteStreamsAndCancels(t *testing.T) {
	log := generated(t, 4<<20)
	site := serve(t, map[string]http.HandlerFunc{
		"whole.log": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(log) },
		"dribbled": func(w http.ResponseWriter, _ *http.Request) {
			for _, part := range bytes.SplitAfterN(gzipped(log), nil, 4) {
				_, _ = w.Write(part)
				w.(http.Flusher).Flush()
				time.Sleep(30 * time.Millisecond)
			}
		},
		"slow.log": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "9000000")
			_, _ = w.Write(log)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	}).url("index.html")
	p := blankPage(t)
	p.visit(site)
	if got := eval[string](p, `await stagelight.open("missing.log").catch((e) => e.message)`); !strings.Contains(got, "404") {
		t.Errorf("a missing file gives %q", got)
	}
	for _, name := range []string{"whole.log", "dribbled"} {
		if got := eval[int](p, `(await stagelight.open(%q)).ops`, name); got != bytes.Count(log, []byte("\nI\t")) {
			t.Errorf("%s has %d ops", name, got)
		}
		p.click(".tab .close", "")
	}

	eval[int](p, `(window.result = stagelight.open("slow.log").catch((e) => e.name), 0)`)
	p.until(`document.documentElement.dataset.rows > 5000 && document.getElementById("progress").value > 0.4`)
	eval[any](p, "await stagelight.setView({ firstRow: 4000 })")
	p.do(chromedp.KeyEvent("\u0301")) // ArrowDown
	if state := eval[string](p, "document.documentElement.dataset.state"); state != "loading" || p.view().FirstRow != 4003 {
		t.Errorf("while %s, the view is %+v", state, p.view())
	}
	p.click("#loading button", "Cancel")
	p.wantText("#messages", "cancelled", "All before that is shown")
	if got := eval[string](p, "await window.result"); got != "AbortError" || p.summary()["ops"].(float64) < 5000 {
		t.Errorf("open gives %q, and the tab holds %v", got, p.summary())
	}
}

func TestPageAndCommandAgreeOnRandomFilesCutAnywhere(t *testing.T) {
	random, p := rand.New(rand.NewPCG(9, 9)), newPage(t)
	for round := range 12 {
		var file bytes.Buffer
		seed, size := random.Uint64(), 1<<(12+random.IntN(10))
		err := []func() error{
			func() error { return coregen.Write(&file, seed, int64(size)) },
			func() error { return coregen.WriteO3(&file, seed, int64(size)) },
			func() error { return tracegen.Chrome(&file, size) },
			func() error { return tracegen.Perfetto(&file, size) },
		}[round%4]()
		if err != nil {
			t.Fatal(err)
		}
		data := file.Bytes()
		if round%3 == 0 {
			data = gzipped(data)
		}
		path := parsetest.Write(t, "file", data[:len(data)-random.IntN(len(data)/4)])
		p.open(path)
		p.wantCommandAgrees(path)
	}
}

func TestRealTracesGiveWhatTheCommandGives(t *testing.T) {
	paths, _ := filepath.Glob(parsetest.Shared(t, "kanata", "c*", "*"))
	p := newPage(t)
	for _, path := range paths {
		if name := filepath.Base(path); strings.HasSuffix(name, ".md") || name == "expected.json" || strings.Contains(name, "without-pipeview") {
			continue
		}
		p.open(path)
		p.wantCommandAgrees(path)
		p.wantState("ready", int(p.summary()["ops"].(float64)))
		p.keys("f")
		p.click(".tab .close", "")
	}
}
