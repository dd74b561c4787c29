package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"stagelight/model"
	"stagelight/model/panel"
)

// A progressBar keeps one line of a terminal up to date. Anywhere else it writes nothing.
type progressBar struct {
	terminal io.Writer // or nil
	mutex    sync.Mutex
	due      time.Time
	width    int // of the line on screen
}

const redrawTime = 100 * time.Millisecond

func newProgressBar(stderr io.Writer) *progressBar {
	b := &progressBar{due: time.Now().Add(2 * redrawTime)}
	if file, ok := stderr.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			b.terminal = file
		}
	}
	return b
}

func (b *progressBar) show(text func() string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if now := time.Now(); b.terminal != nil && now.After(b.due) {
		line := text()
		fmt.Fprintf(b.terminal, "\r%-*s", b.width, line)
		b.due, b.width = now.Add(redrawTime), max(b.width, len(line))
	}
}

func gauge(share float64, what string) string {
	const cells = 30
	share = min(max(share, 0), 1)
	return fmt.Sprintf("[%-*s] %3.0f%% %s", cells, strings.Repeat("=", int(share*cells)), 100*share, what)
}

// clear removes the line, so that other output can follow.
func (b *progressBar) clear() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.width > 0 {
		fmt.Fprintf(b.terminal, "\r%*s\r", b.width, "")
	}
	b.due, b.width = time.Now().Add(redrawTime), 0
}

// step returns the progress of a piece of work.
func (b *progressBar) step(what string) model.Progress {
	return func(share float64) error {
		b.show(func() string { return gauge(share, what) })
		return nil
	}
}

// watch shows how much of a file has been read. A size of 0 is unknown.
func (b *progressBar) watch(file io.ReadCloser, name string, size int64) io.ReadCloser {
	return &watchedFile{ReadCloser: file, bar: b, name: panel.Shorten(printable(name), 36), size: size}
}

type watchedFile struct {
	io.ReadCloser
	bar        *progressBar
	name       string
	read, size int64
}

func (f *watchedFile) Read(p []byte) (int, error) {
	n, err := f.ReadCloser.Read(p)
	f.read += int64(n)
	f.bar.show(func() string {
		if f.size == 0 {
			return panel.Int(f.read/1e6) + " MB of " + f.name
		}
		return gauge(float64(f.read)/float64(f.size), f.name)
	})
	return n, err
}
