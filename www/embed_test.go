package www_test

import (
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"stagelight/parse/parsetest"
	"stagelight/www/browser"
)

// hostPage is a page of documentation that notes the events of its embeds.
func hostPage(script, body string) string {
	return `<!doctype html><style>* { letter-spacing: 9px } div, iframe { display: none } body { margin: 0 }</style>
<script>window.heard = []; for (const kind of ["ready", "selection", "error"]) addEventListener(kind, (e) => heard.push({ kind, id: e.target.id, ...e.detail }), true)</script>
<script defer src="` + script + `"></script>` + body
}

const inside = `document.querySelector("stagelight-view").shadowRoot.querySelector("iframe")?.contentWindow`

func (p *page) wheel(x, y float64) {
	p.mouse(input.DispatchMouseEventParams{Type: "mouseMoved", X: x, Y: y})
	p.mouse(input.DispatchMouseEventParams{Type: "mouseWheel", X: x, Y: y, DeltaX: 0.01, DeltaY: 110})
}

func (p *page) tap(x, y float64) {
	p.mouse(input.DispatchMouseEventParams{Type: "mousePressed", X: x, Y: y, Button: "left", Buttons: 1, ClickCount: 1})
	p.mouse(input.DispatchMouseEventParams{Type: "mouseReleased", X: x, Y: y, Button: "left", ClickCount: 1})
}

func TestAnEmbedIsAGoodGuest(t *testing.T) {
	site := serve(t, map[string]http.HandlerFunc{
		"run.log": answer(generated(t, 1<<20)), "other.log": answer(parsetest.Kanata("C=,0|I,0,0,0|S,0,0,F|C,1|R,0,0,0")),
		"doc.html": answer(hostPage("stagelight-embed.js",
			`<stagelight-view id="a" src="run.log" height="500"></stagelight-view><script>a.view = "t=1200..1260&row=800"</script><button>after</button><p style="height: 3000px">`)),
	})
	p := blankPage(t)
	p.do(chromedp.Navigate(site.url("doc.html")))
	p.until(`heard[0]?.summary.ops > 1000`)
	view := func() view { return eval[view](p, "await %s.stagelight.getView()", inside) }
	if v := view(); v.Start != 1200 || v.FirstRow != 800 || !eval[bool](p, "document.activeElement === document.body && document.querySelector('#a').offsetHeight === 500") {
		t.Errorf("the embed shows %+v, or has taken the focus or another height", v)
	}

	p.wheel(800, 300)
	p.until("scrollY >= 100")
	if v := view(); v.FirstRow != 800 {
		t.Errorf("the wheel has moved the view to %+v", v)
	}
	p.tap(100, 200)
	p.until(`heard.some(({ selection }) => selection?.row > 800)`)
	scrolled := eval[float64](p, "scrollY")
	p.wheel(800, 300)
	p.until(inside + ".stagelight.getView().then((view) => view.firstRow > 800)")
	if now := eval[float64](p, "scrollY"); now != scrolled {
		t.Errorf("once clicked, the host still scrolls: from %g to %g", scrolled, now)
	}
	for i := 0; !eval[bool](p, `document.activeElement.tagName === "BUTTON"`); i++ {
		if p.do(chromedp.KeyEvent("\t")); i > 100 {
			t.Fatal("Tab is trapped")
		}
	}

	eval[string](p, `document.body.style.background = "#111"`)
	p.until(inside + `.document.documentElement.dataset.theme === "dark"`)
	eval[string](p, `a.view = "t=50..70"`)
	p.until(inside + ".stagelight.getView().then((view) => view.start === 50)")
	for _, step := range []string{"60..80", "70..90"} { // the second must not toggle the filter back
		eval[string](p, `a.view = 'view=filtered&t=%s&edit=["hide-flushed",{}]'`, step)
		p.until(fmt.Sprintf(`%s.stagelight.link().then((link) => link.includes("view=filtered&t=%s"), () => false)`, inside, step))
	}
	eval[int](p, `(heard.length = 0, %s.dispatchEvent(new KeyboardEvent("keydown", { key: "R", shiftKey: true })), await %[1]s.stagelight.idle(), 0)`, inside)
	eval[string](p, `a.src = "missing.log"`)
	p.until(`heard.at(-1)?.message?.includes("404")`)
	eval[string](p, `(a.view = "", a.src = "other.log")`)
	p.until(`heard.at(-1).summary?.ops === 1`)
	if tabs := eval[int](p, inside+`.document.querySelectorAll(".tab").length`); tabs != 1 {
		t.Errorf("%d documents are open", tabs)
	}
}

func TestTwentyEmbedsShareOneDownloadAndWaitToBeNear(t *testing.T) {
	body := `<p style="height: 2000px"></p>`
	for i := range 20 {
		body += fmt.Sprintf(`<stagelight-view id="v%d" src="run.log" height="%d"></stagelight-view>`, i, 90+i/18*2000)
	}
	site := serve(t, map[string]http.HandlerFunc{"run.log": answer(generated(t, 20<<10)), "doc.html": answer(hostPage("stagelight-embed.js", body))})
	p := blankPage(t)
	p.do(chromedp.Navigate(site.url("doc.html")))
	eval[int](p, "await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 200, 0)))")
	if n := len(site.asked(".bin")) + len(site.asked("index.html")); n > 0 {
		t.Errorf("%d parts of the viewer were fetched before any embed was near", n)
	}
	for _, step := range [][2]int{{4, 17}, {19, 20}} {
		eval[int](p, "(v%d.scrollIntoView(), 0)", step[0])
		for n := 4; n < step[1]+4; n += 4 { // each wait has its own patience
			p.until(fmt.Sprintf(`new Set(heard.filter(({ kind }) => kind === "ready").map(({ id }) => id)).size >= %d`, min(n, step[1])))
		}
	}
	if n, awake := len(site.asked(".bin")), eval[int](p, `[...document.querySelectorAll("stagelight-view")].filter((v) => v.shadowRoot.querySelector("iframe")).length`); n != 2 || awake > 9 {
		t.Errorf("%d programs were fetched, and %d embeds are awake", n, awake)
	}
}

func TestAHostIsToldOnlyWhatItAskedForAndCouldRead(t *testing.T) {
	site := serve(t, map[string]http.HandlerFunc{"private.log": answer(parsetest.Kanata("C=,0|I,0,0,0|L,0,0,secret|C,1|R,0,0,0"))})
	stranger := serve(t, map[string]http.HandlerFunc{"doc.html": answer(`<!doctype html>
<script>window.heard = []; onmessage = ({ data }) => heard.push(data)</script>
<iframe id="viewer" width="900" height="400" src="` + site.url("index.html") + `"></iframe><iframe id="sibling" srcdoc="<p>"></iframe>`)})
	p := blankPage(t)
	p.do(chromedp.Navigate(stranger.url("doc.html")))
	p.until(`heard[0]?.stagelight === "listening"`)
	post := func(message string) { eval[int](p, `(viewer.contentWindow.postMessage(%s, "*"), 0)`, message) }
	files := `files: [{ name: "posted.log", data: new TextEncoder().encode("Kanata\t0004\nC=\t0\nI\t0\t0\t0\nI\t1\t1\t0\nC\t1\n").buffer }]`

	eval[int](p, `(sibling.contentWindow.eval(%q), 0)`, `parent.viewer.contentWindow.postMessage({ stagelight: "ping" }, "*")`)
	post(`{ stagelight: "open", ` + files + ` }`)
	post(`{ stagelight: "open", src: "private.log", view: 'sel=0,-1&edit=["search",{"pattern":"("}]', events: true }`)
	p.until(`heard.some((m) => m.stagelight === "ready")`)
	post(`{ stagelight: "ping" }`)
	p.until(`heard.at(-1).stagelight === "listening"`)
	if got := eval[string](p, `heard.map((m) => m.stagelight).join(" ")`); got != "listening ready listening" {
		t.Errorf("the host has learnt what came of its view: %s", got)
	}
	p.tap(600, 200)
	p.do(chromedp.KeyEvent("\x1b"))
	p.until(`heard.some((m) => m.stagelight === "selection")`)
	if got := eval[string](p, `JSON.stringify([heard.flatMap(Object.keys).filter((key) => key !== "stagelight"), heard.filter((m) => /listening|ready/.test(m.stagelight)).length])`); got != "[[],3]" {
		t.Errorf("the host has heard %s", eval[string](p, "JSON.stringify(heard)"))
	}
	post(`{ stagelight: "open", events: true, ` + files + ` }`)
	p.until(`heard.some((m) => m.summary?.ops === 2)`)
}

func TestFromADiskAnEmbedSaysWhyAndASavedPageWorks(t *testing.T) {
	trace := parsetest.Write(t, "run.log", generated(t, 50<<10))
	dir := filepath.Dir(trace)
	command(t, "html", "-o", filepath.Join(dir, "saved.html"), trace)
	doc := hostPage(browser.FileURL("../dist/site/stagelight-embed.js"), `<stagelight-view id="a" src="run.log"></stagelight-view>
<iframe id="saved" style="display: block" width="900" height="400" src="saved.html"></iframe>`)
	if err := os.WriteFile(filepath.Join(dir, "doc.html"), []byte(doc), 0o644); err != nil {
		t.Fatal(err)
	}
	p := blankPage(t)
	p.do(chromedp.Navigate(browser.FileURL(filepath.Join(dir, "doc.html"))))
	p.until(`/file:\/\/.*stagelight html.*iframe/.test(a.shadowRoot.querySelector("p").innerText) && heard[0].kind === "error"`)
	for i := 0; colours(p.screenshot(), image.Rect(300, 480, 880, 740)) < 30; i++ {
		if eval[int](p, "await new Promise((done) => setTimeout(done, 200, 0))"); i > 100 {
			t.Fatal("the saved page draws nothing")
		}
	}
}

// The site is made of the manual's own recipe.
func TestAnEmbedInAnMkDocsSite(t *testing.T) {
	if _, err := exec.LookPath("mkdocs"); err != nil {
		t.Skip("mkdocs is not installed")
	}
	manual := string(parsetest.Read(t, "../docs/embedding.md"))
	_, recipe, _ := strings.Cut(manual, "## MkDocs")
	blocks := strings.Split(recipe, "```")
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "docs", "stagelight"), os.DirFS("../dist/site")); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"mkdocs.yml": strings.TrimPrefix(blocks[1], "yaml"), "docs/index.md": "# Core\n\n" + strings.TrimPrefix(blocks[3], "html"),
		"docs/traces/run.log.gz": string(gzipped(generated(t, 1<<20))),
	} {
		path := filepath.Join(dir, name)
		if _ = os.MkdirAll(filepath.Dir(path), 0o755); os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	if out, err := exec.Command("mkdocs", "build", "-q", "-f", filepath.Join(dir, "mkdocs.yml")).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(dir, "site"))))
	defer server.Close()
	p := blankPage(t)
	p.do(chromedp.Navigate(server.URL))
	p.until(inside + `?.document.documentElement?.dataset.state === "ready"`)
	if v := eval[view](p, "await %s.stagelight.getView()", inside); v.Start != 1200 {
		t.Errorf("the embed shows %+v", v)
	}
}

func TestOpenInFullTakesAPostedTraceAndItsViewAlong(t *testing.T) {
	site := serve(t, map[string]http.HandlerFunc{"doc.html": answer(`<!doctype html><iframe id="viewer" width="900" height="400" src="index.html"></iframe>`)})
	p := blankPage(t)
	p.do(chromedp.Navigate(site.url("doc.html")))
	eval[int](p, `(viewer.contentWindow.postMessage({ stagelight: "open", view: "t=3..9", files: [new File([%q], "posted.log")] }, "/"), 0)`,
		parsetest.Kanata("C=,0|I,0,0,0|S,0,0,F|C,20|R,0,0,0"))
	p.until(`viewer.contentDocument.documentElement.dataset.state === "ready"`)
	at := eval[[2]float64](p, `((guest, open) => (guest.open = (address) => (window.tab = open.call(guest, address)),
		(({ x, y }) => [x + 20, y + 20])(guest.document.querySelector("[data-action=full]").getBoundingClientRect())))(viewer.contentWindow, open)`)
	p.tap(at[0], at[1])
	p.until(`window.tab?.document.documentElement?.dataset.state === "ready"`)
	if v := eval[view](p, "await tab.stagelight.getView()"); v.Start != 3 || v.End != 9 {
		t.Errorf("the new tab shows %+v", v)
	}
}
