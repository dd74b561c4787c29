package main

import (
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/gzip"

	"stagelight/www/browser"
	"stagelight/www/samples/coregen"
)

// huge opens traces of many gigabytes, which stay gzipped on the disk.
func (b *bench) huge() error {
	b.row(exploreHeader)
	for _, trace := range []struct {
		name  string
		size  int64
		write func(io.Writer, uint64, int64) error
	}{{"generated-10000.log.gz", 10e9, coregen.Write}, {"generated-5000.o3.gz", 5e9, coregen.WriteO3}} {
		path, err := b.input(trace.name, func(w io.Writer) error {
			packer := gzip.NewWriter(w)
			return errors.Join(trace.write(packer, 1, trace.size), packer.Close())
		})
		if err == nil {
			err = b.exploreRow(trace.name, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reopen shows whether closing a document gives its memory back.
func (b *bench) reopen() error {
	path, err := b.generated(200)
	if err != nil {
		return err
	}
	s, err := stagelight.start()
	if err != nil {
		return err
	}
	defer s.Close()
	for round := 1; round <= 50; round++ {
		if err = s.Choose(s.picker, path); err == nil {
			_, err = browser.Eval[int](s.Tab, `(await stagelight.idle(), document.querySelector(".tab .close").click(), await stagelight.idle(), 0)`)
		}
		if err == nil && (round == 1 || round%10 == 0) {
			time.Sleep(2 * time.Second)
			var resident func() float64
			if resident, err = residentMemory(s.Tab); err == nil {
				b.row("the browser, after opening and closing 200 MB %d times\t%.0f MB", round, resident())
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
