package main

import (
	"io"
	"io/fs"

	"stagelight/parse/unpack"
)

// aheadReader is the reading end of a goroutine that unpacks while the parser parses.
type aheadReader struct {
	full, free chan []byte
	closed     chan struct{}
	err        error // set before full is closed
	block      []byte
	taken      int
}

func unpackAhead(file io.ReadCloser) io.ReadCloser {
	const blocks = 4
	a := &aheadReader{full: make(chan []byte, blocks), free: make(chan []byte, blocks), closed: make(chan struct{})}
	for range blocks {
		a.free <- nil
	}
	go func() {
		defer file.Close()
		defer close(a.full)
		a.err = a.fill(file)
	}()
	return a
}

func (a *aheadReader) fill(file io.Reader) error {
	r, err := unpack.Stream(file)
	for err == nil {
		select {
		case <-a.closed:
			return fs.ErrClosed
		case block := <-a.free:
			if block == nil {
				block = make([]byte, 256<<10)
			}
			block, err = unpack.Fill(r, block[:cap(block)])
			a.full <- block
		}
	}
	return err
}

func (a *aheadReader) Read(p []byte) (int, error) {
	for a.taken == len(a.block) {
		if a.block != nil {
			a.free <- a.block
		}
		var ok bool
		a.taken = 0
		if a.block, ok = <-a.full; !ok {
			return 0, a.err
		}
	}
	n := copy(p, a.block[a.taken:])
	a.taken += n
	return n, nil
}

func (a *aheadReader) Close() error {
	close(a.closed)
	return nil
}
