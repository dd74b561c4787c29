package main

import (
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"

	"stagelight/www/browser"
)

// residentMemory returns a gauge of all the browser's processes, in megabytes. It needs Linux's
// /proc, and gives zeros elsewhere.
func residentMemory(tab *browser.Tab) (func() float64, error) {
	info, err := chromedp.CallBrowser(tab, systeminfo.GetProcessInfo, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	return func() (megabytes float64) {
		for _, process := range info.ProcessInfo {
			var size, pages int
			text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", process.ID))
			if _, err := fmt.Sscan(string(text), &size, &pages); err == nil {
				megabytes += float64(pages*os.Getpagesize()) / 1e6
			}
		}
		return megabytes
	}, nil
}

// watchMemory samples the memory until stop is called, which returns the peak and the last value above the first.
func watchMemory(tab *browser.Tab) (stop func() (peak, last float64), err error) {
	resident, err := residentMemory(tab)
	if err != nil {
		return nil, err
	}
	base, done, peaks := resident(), make(chan struct{}), make(chan float64)
	go func() {
		for peak := base; ; peak = max(peak, resident()) {
			select {
			case <-time.After(20 * time.Millisecond):
			case <-done:
				peaks <- peak
				return
			}
		}
	}()
	return func() (float64, float64) {
		close(done)
		return <-peaks - base, resident() - base
	}, nil
}
