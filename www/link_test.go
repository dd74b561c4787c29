package www_test

import (
	"math"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"stagelight/parse/parsetest"
)

func (p *page) wantAt(start, end, firstRow float64) {
	p.t.Helper()
	if v := p.view(); max(math.Abs(v.Start-start), math.Abs(v.End-end)) > 1e-6*(end-start) || math.Abs(v.FirstRow-firstRow) > 1e-3 {
		p.t.Errorf("the view is %+v, want %g..%g from row %g; messages: %s", v, start, end, firstRow, p.text("#messages"))
	}
}

func (p *page) link() string { return eval[string](p, "await stagelight.link()") }

func TestALinkRestoresEverythingAndBackUndoesIt(t *testing.T) {
	site := serve(t, map[string]http.HandlerFunc{"my run.log.gz": answer(gzipped(generated(t, 1<<20)))})
	p := blankPage(t)
	p.visit(site.url("index.html#src=my%20run.log.gz&t=1200..1260&row=800"))
	p.wantText("#tabs", "my run.log.gz")
	p.until(`document.title === "my run.log.gz – Stagelight"`)
	p.wantAt(1200, 1260, 800)

	p.run(`location.hash = "src=my+run.log.gz&t=300..400&row=200&rows=50&sel=210,1&marks=310,320&range=330..340"`)
	p.wantAt(300, 400, 200)
	p.wantText("#panel", "Op 210")
	p.keys("h")
	link, before := p.link(), p.view()
	for _, part := range []string{"sel=210,1", "marks=310,320", "range=330..340", "view=filtered", "edit="} {
		if !strings.Contains(link, part) {
			t.Errorf("%s lacks %s", link, part)
		}
	}
	other := blankPage(t)
	other.visit(link)
	other.wantAt(before.Start, before.End, before.FirstRow)
	if again := other.link(); again != link {
		t.Errorf("%s became %s", link, again)
	}

	p.until(`location.hash.includes("filtered")`)
	p.run("history.go(-2)")
	p.until(`location.hash.includes("t=1200")`)
	p.idle()
	p.wantAt(1200, 1260, 800)
	p.run("history.forward()")
	p.until(`location.hash.includes("t=300")`)
	p.idle()
	p.wantAt(300, 400, 200)
	if n := len(site.asked("run.log")); n > 3 {
		t.Errorf("the trace was fetched %d times", n)
	}
}

func TestALinkToALocalFileWaitsForIt(t *testing.T) {
	path := parsetest.Write(t, "local.log", generated(t, 200<<10))
	p := newPage(t)
	p.open(path)
	p.run("stagelight.setView({ start: 100, end: 150, firstRow: 60 })")
	other := blankPage(t)
	other.visit(p.link())
	other.wantText("#messages", "local.log", "Open that file")
	other.open(path)
	other.wantAt(100, 150, 60)
}

func TestEveryBadLinkNamesItsCause(t *testing.T) {
	log := generated(t, 100<<10)
	elsewhere := serve(t, map[string]http.HandlerFunc{"closed.log": answer(log), "open.log": answer(log, "Access-Control-Allow-Origin", "*")})
	site := serve(t, map[string]http.HandlerFunc{
		"page.log":       answer("\n<!DOCTYPE html><title>Sign in</title>"),
		"lfs.log":        answer("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n"),
		"decoded.log.gz": answer(gzipped(log), "Content-Encoding", "gzip"),
	})
	p := blankPage(t)
	p.visit(site.url("index.html"))
	p.run(`document.cookie = "secret=1; path=/"`)
	for _, c := range [][2]string{
		{"src=missing.log", "404"}, {"src=page.log", "HTML page"}, {"src=lfs.log", "Git LFS"}, {"src=" + elsewhere.url("closed.log"), "CORS"},
		{"src=javascript:alert(1)", "only http"}, {"src=data:text/plain,Kanata", "only http"}, {"sample=nothing", "no sample"},
		{"src=decoded.log.gz&t=soon", "t=soon should be like"}, {"src=decoded.log.gz&t=9..5", "end above start"},
		{"src=decoded.log.gz&sel=-5,99999", ""}, {"src=" + elsewhere.url("open.log"), ""},
	} {
		p.run("location.hash = %q", c[0])
		if got := p.text("#messages"); !strings.Contains(got, c[1]) || c[1] == "" && got != "" {
			t.Errorf("%s gives %q, want %q", c[0], got, c[1])
		}
	}
	for _, r := range elsewhere.asked("") {
		if r.Header.Get("Cookie")+r.Header.Get("Referer") != "" {
			t.Errorf("another origin was sent %v", r.Header)
		}
	}
}

func TestTheSiteIsSmallWorksOfflineAndTakesANewRelease(t *testing.T) {
	site := serve(t, map[string]http.HandlerFunc{})
	p := blankPage(t)
	p.visit(site.url("index.html"))
	p.until("navigator.serviceWorker.controller !== null")
	if site.bytes > 7e6 {
		t.Errorf("a visit took %d bytes", site.bytes)
	}

	page, _ := os.ReadFile("../dist/site/index.html")
	site.set("index.html", answer(strings.Replace(string(page), "See where the cycles go", "A new release", 1)))
	p.visit(site.url("index.html?again"))
	p.wantText("h1", "A new release")

	site.Close()
	if _, err := chromedp.Call(p, network.ClearBrowserCache, struct{}{}); err != nil {
		t.Fatal(err)
	}
	p.visit(site.url("#sample=deadlock.pim.json"))
	if format := p.summary()["format"]; format != "pim" {
		t.Errorf("offline, the sample is %v", format)
	}
}

// Users keep links. These are of version 1, and must never be changed to suit the code.
func TestLinksOfEarlierReleasesStillOpen(t *testing.T) {
	site := serve(t, nil)
	p := blankPage(t)
	p.visit(site.url("index.html"))
	for _, c := range [][2]string{
		{`sample=out-of-order-core.kanata&view=filtered&t=300..400&row=200&rows=50&sel=210,1&marks=310,320&range=330..340&edit=["hide-flushed",{}]`, "Op 210"},
		{`sample=small-network.pim.json&view=sequence`, ""},
		{`sample=design.schedule.json&t=0..45&row=0&edit=["design",{"method":"1F1B","stages":"4","micro_num":"12","block_time":"1","backward_ratio":"2",` +
			`"layer_recompute":"","backward_time":"","transfers":"free","block_mem":"1","block_mem_par":"","constant_mem":"","memory_cap":"",` +
			`"time.0.0":"1","time.0.1":"1","time.0.2":"1","time.0.3":"1","kept":"4+1+8|1,+1,+1,+1|2||||||1||0.1||"}]`, "End time 45"},
		{`sample=attention_mainloop.hpp&view=timeline&t=0..3800&row=0&edit=["ring-model",{"ring":"key_ring","values_of":"key_ring","stages":"5",` +
			`"lag":"0","latency":"600","compute":"200","issue":"40","tiles":"16"}]`, ""},
	} {
		p.run("location.hash = %q", c[0])
		p.wantText("#sidebar", c[1])
		kept := eval[string](p, `((now) => [...new URLSearchParams(%q)].filter(([key, value]) => now.get(key) !== value).join(" "))
			(new URLSearchParams(new URL(await stagelight.link()).hash.slice(1)))`, c[0])
		if kept != "" || eval[bool](p, `document.querySelector("#messages [role=alert]") !== null`) {
			t.Errorf("%s has lost %q: %s", c[0], kept, p.text("#messages"))
		}
	}
}

// Only https, localhost and files have navigator.clipboard.
func TestCopyingWorksOverPlainHTTP(t *testing.T) {
	p := newPage(t)
	p.openLog("C=,0|I,0,0,0|S,0,0,F|C,3|R,0,0,0")
	p.run(`(delete Navigator.prototype.clipboard, addEventListener("copy", (e) => window.copied = e.clipboardData.getData("text/plain")))`)
	at := eval[[2]float64](p, `(({ x, y }) => [x + 9, y + 9])(document.querySelector("[data-action=link]").getBoundingClientRect())`)
	p.tap(at[0], at[1])
	p.until(`document.getElementById("messages").innerText.includes("The link is copied")`)
	if got := eval[string](p, "copied"); got != p.link() {
		t.Errorf("%q was copied", got)
	}
}
