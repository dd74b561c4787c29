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

// watchMemory samples the resident memory of all the browser's processes until
// stop is called, which returns the peak and the last value in megabytes above
// the first. It needs Linux's /proc, and gives zeros elsewhere.
func watchMemory(tab *browser.Tab) (stop func() (peak, last float64), err error) {
	info, err := chromedp.CallBrowser(tab, systeminfo.GetProcessInfo, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	resident := func() (megabytes float64) {
		for _, process := range info.ProcessInfo {
			var size, pages int
			text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", process.ID))
			if _, err := fmt.Sscan(string(text), &size, &pages); err == nil {
				megabytes += float64(pages*os.Getpagesize()) / 1e6
			}
		}
		return megabytes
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
