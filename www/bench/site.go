package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"stagelight/www/browser"
)

// serve hosts the site, uncompressed, with the inputs under inputs/ and a page with an embed at host.html.
func (b *bench) serve() *httptest.Server {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("dist/site")))
	mux.Handle("/inputs/", http.StripPrefix("/inputs/", http.FileServer(http.Dir(b.dir))))
	mux.HandleFunc("/host.html", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><script defer src="stagelight-embed.js"></script>`)
	})
	return httptest.NewServer(mux)
}

// watchStart notes when the page has shown a picker that works, in the first frame after its script has run.
const watchStart = `window.usable = new Promise((resolve) => {
  const look = () => (document.querySelector(%q) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
  requestAnimationFrame(look);
});`

type start struct {
	Usable  float64 `json:"usable"`
	Started float64 `json:"started"` // when both programs run
}

func (b *bench) timeStart(url, ready string) (start, error) {
	var usable, started []float64
	for range b.runs {
		tab, err := browser.Launch()
		if err != nil {
			return start{}, err
		}
		time.Sleep(2 * time.Second) // for the browser's own start-up to end
		var s start
		if _, err = chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf(watchStart, ready)}); err == nil {
			err = chromedp.Do(tab, chromedp.Navigate(url))
		}
		if err == nil {
			s, err = browser.Eval[start](tab, `{ usable: await usable, started: (await window.stagelight?.idle(), performance.getEntriesByName("started")[0]?.startTime ?? 0) }`)
		}
		if tab.Close(); err != nil {
			return start{}, err
		}
		usable, started = append(usable, s.Usable), append(started, s.Started)
	}
	return start{median(usable), median(started)}, nil
}

func (b *bench) startUp() error {
	server := b.serve()
	defer server.Close()
	var theirs start
	var err error
	if b.konata != nil {
		if theirs, err = b.timeStart(b.konata.url, b.konata.picker); err != nil {
			return err
		}
	}
	b.row("\tStagelight\tKonata\tratio")
	for _, page := range [][2]string{{"site", server.URL}, {"single file", stagelight.url}} {
		ours, err := b.timeStart(page[1], "#samples button")
		if err != nil {
			return err
		}
		b.compare(page[0]+": takes files", "ms", ours.Usable, theirs.Usable)
		b.compare(page[0]+": both programs run", "ms", ours.Started, theirs.Usable)
	}
	if err := b.embedsBelowTheFold(server.URL); err != nil {
		return err
	}
	var size int64
	err = fs.WalkDir(os.DirFS("dist/site"), ".", func(_ string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && !entry.IsDir() {
			size += info.Size()
		}
		return err
	})
	b.row("all files of the site\t%.2f MB", float64(size)/1e6)
	return err
}

func (b *bench) embedsBelowTheFold(site string) error {
	s, err := (&viewer{url: site + "/host.html", started: `(document.body.innerHTML = '<p style="height: 2000px"></p>' + '<stagelight-view sample="gem5-o3.out"></stagelight-view>'.repeat(10))`}).start()
	if err != nil {
		return err
	}
	defer s.Close()
	size, err := browser.Eval[float64](s.Tab, `performance.getEntriesByType("resource").reduce((sum, entry) => sum + entry.decodedBodySize, 0)`)
	b.row("fetched for ten embeds below the fold\t%.1f KB", size/1e3)
	return err
}

const (
	timedCall = `await (async (start) => (await (%s), performance.now() - start))(performance.now())`
	embedded  = `new Promise((resolve, reject) => {
  const view = Object.assign(document.createElement("stagelight-view"), { src: %q, height: 880 });
  view.addEventListener("ready", resolve);
  view.addEventListener("error", ({ detail }) => reject(detail.message));
  document.body.append(view);
})`
)

// fromURL sets loading from a loopback server against loading from the disk, both in the site.
func (b *bench) fromURL() error {
	server := b.serve()
	defer server.Close()
	site, host := *stagelight, *stagelight
	site.url, host.url, host.started = server.URL, server.URL+"/host.html", "0"
	b.row("\tdisk\tURL\tURL / disk\tembed, from its start")
	for _, megabytes := range []int64{2, 200} {
		path, err := b.generated(megabytes)
		if err != nil {
			return err
		}
		address := "inputs/" + filepath.Base(path)
		var times [3][]float64
		for range b.runs {
			for i, way := range []struct {
				*viewer
				prepare func(*session) error
				open    string
			}{
				{&site, func(s *session) error {
					_, err := browser.Eval[int](s.Tab, `(document.body.append(Object.assign(document.createElement("input"), { type: "file", id: "held" })), 0)`)
					return cmp.Or(err, s.Choose("#held", path))
				}, "stagelight.open(held.files)"},
				{&site, nil, fmt.Sprintf("stagelight.open(%q)", address)},
				{&host, nil, fmt.Sprintf(embedded, address)},
			} {
				s, err := way.start()
				if err != nil {
					return err
				}
				var took float64
				if way.prepare != nil {
					err = way.prepare(s)
				}
				if err == nil {
					took, err = browser.Eval[float64](s.Tab, fmt.Sprintf(timedCall, way.open))
				}
				if s.Close(); err != nil {
					return err
				}
				times[i] = append(times[i], took)
			}
		}
		disk, url := median(times[0]), median(times[1])
		b.row("%s\t%.0f ms\t%.0f ms\t%.2f\t%.0f ms", filepath.Base(path), disk, url, url/disk, median(times[2]))
	}
	return nil
}
