package main

import (
	"fmt"
	"math"
	"time"

	"github.com/chromedp/chromedp"

	"stagelight/www/browser"
)

// A viewer is a page under measurement, and how to read its state from outside.
type viewer struct {
	url      string
	mostRuns int
	started  string // an expression that settles once the empty page is usable
	picker   string // selectors
	surface  string
	state    string // expressions
	rows     string
	flags    []chromedp.ExecAllocatorOption
}

var stagelight = &viewer{
	url: browser.FileURL("dist/stagelight.html"), mostRuns: math.MaxInt, started: `stagelight.idle()`, picker: "#open-files", surface: "#stage",
	state: `document.documentElement.dataset.state`, rows: `document.documentElement.dataset.rows`,
}

func konata(path string, runs int) *viewer {
	return &viewer{
		url: browser.FileURL(path), mostRuns: runs, started: `null`, picker: "input[type=file]", surface: ".pipeline-pane canvas",
		state: `document.querySelector("main").dataset.loadState`, rows: `document.querySelector("main").dataset.opCount`,
	}
}

// withoutGPU returns the viewer in a browser that has no WebGL, as on a remote desktop.
func (v *viewer) withoutGPU() *viewer {
	if v == nil {
		return nil
	}
	plain := *v
	plain.flags = []chromedp.ExecAllocatorOption{chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-software-rasterizer", true)}
	return &plain
}

// A session is a fresh browser that shows a viewer's empty page.
type session struct {
	*browser.Tab
	*viewer
}

func (v *viewer) start() (*session, error) {
	tab, err := browser.Launch(v.flags...)
	if err != nil {
		return nil, err
	}
	if err = chromedp.Do(tab, chromedp.Navigate(v.url)); err == nil {
		_, err = browser.Eval[any](tab, "(await "+v.started+", 0)")
	}
	if err != nil {
		tab.Close()
		return nil, err
	}
	time.Sleep(2 * time.Second) // for the browser's own start-up to end
	return &session{tab, v}, nil
}

// A load is what opening a file cost. Times are in milliseconds from the choice
// of the file, each up to the frame after the event.
type load struct {
	FirstRows float64 `json:"firstRows"`
	Ready     float64 `json:"ready"`
	peak      float64 // megabytes above the empty page
	kept      float64
}

const watchLoad = `void (window.measured = new Promise((resolve, reject) => {
  let chosen, firstRows, loading;
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() - chosen))));
  addEventListener("change", () => { chosen = window.chosenAt = performance.now(); }, { capture: true });
  const observer = new MutationObserver(async () => {
    if (Number(%s) > 0) firstRows ??= frame();
    const state = %s;
    if (state === "error") reject(new Error("the page refused the file"));
    if (state !== "ready") return;
    observer.disconnect();
    resolve({ ready: await frame(), firstRows: await firstRows });
  });
  observer.observe(document, { attributes: true, subtree: true });
})) ?? 0`

func (s *session) open(paths ...string) (load, error) {
	if _, err := browser.Eval[any](s.Tab, fmt.Sprintf(watchLoad, s.rows, s.state)); err != nil {
		return load{}, err
	}
	memory, err := watchMemory(s.Tab)
	if err != nil {
		return load{}, err
	}
	var result load
	if err = s.Choose(s.picker, paths...); err == nil {
		result, err = browser.Eval[load](s.Tab, "window.measured")
	}
	time.Sleep(time.Second)
	result.peak, result.kept = memory()
	return result, err
}

// with calls measure on a fresh browser that has opened files.
func (v *viewer) with(measure func(*session, load) error, paths ...string) error {
	s, err := v.start()
	if err != nil {
		return err
	}
	defer s.Close()
	loaded, err := s.open(paths...)
	if err != nil {
		return err
	}
	return measure(s, loaded)
}
