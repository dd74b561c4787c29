// Package browser drives headless Chromium for the page's tests and benchmarks.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/chromedp/chromedp"
)

// The size of the window.
const (
	Width  = 1600
	Height = 900
)

func find() (string, error) {
	if path := os.Getenv("CHROME"); path != "" {
		return exec.LookPath(path)
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium or Chrome found: install one (on Debian, apt-get install chromium) or set CHROME to its path")
}

// A Tab is one page of a browser.
type Tab struct {
	context.Context
	Close context.CancelFunc
}

// Launch starts a browser that draws with software GL, and returns its first
// tab. Closing that ends the browser.
func Launch(options ...chromedp.ExecAllocatorOption) (*Tab, error) {
	path, err := find()
	if err != nil {
		return nil, err
	}
	options = slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.WindowSize(Width, Height),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-gpu", false), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium refuses to sandbox root.
	}, options)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, err := newTab(allocator)
	closeTab := tab.Close
	tab.Close = func() {
		closeTab()
		stop()
	}
	if err != nil {
		tab.Close()
	}
	return tab, err
}

// NewTab opens a tab that shares no storage with the others.
func (t *Tab) NewTab() (*Tab, error) {
	return newTab(t.Context, chromedp.WithNewBrowserContext(), chromedp.WithNewWindow(true))
}

func newTab(parent context.Context, options ...chromedp.ContextOption) (*Tab, error) {
	ctx, cancel := chromedp.NewContext(parent, options...)
	return &Tab{ctx, cancel}, chromedp.Do(ctx, chromedp.EmulateViewport(Width, Height))
}

// FileURL returns the file: URL of a path.
func FileURL(path string) string {
	absolute, _ := filepath.Abs(path)
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(cmp.Or(absolute, path))}).String()
}

// Eval returns the value of an expression, which may use await.
func Eval[T any](t *Tab, expression string) (T, error) {
	value, err := chromedp.Run(t, chromedp.Evaluate[T]("(async () => ("+expression+"))()", chromedp.EvalAwaitPromise))
	if err != nil {
		err = fmt.Errorf("%.200s: %w", expression, err)
	}
	return value, err
}

// Choose puts files into a file input, as the user's picker does.
func (t *Tab) Choose(selector string, paths ...string) error {
	absolute := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if absolute[i], err = filepath.Abs(path); err != nil {
			return err
		}
	}
	return chromedp.Do(t, chromedp.SetUploadFiles(chromedp.CSS(selector), absolute))
}
