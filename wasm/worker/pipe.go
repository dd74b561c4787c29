//go:build js

package main

import (
	"bufio"
	"io"
	"syscall/js"

	"stagelight/wasm/bridge"
)

// This file is Go's side of the pipes between workers; see www/js/pipe.js.

// A blockReader reads from a function that promises the next Uint8Array, or null at the end.
type blockReader struct {
	next        js.Value
	flush       func() // called before each wait, so that a slow source holds no output back
	block       js.Value
	taken, size int
	err         error
}

// readBlocks buffers, because each call into JavaScript costs as much as copying kilobytes.
func readBlocks(next js.Value, flush func()) *bufio.Reader {
	return bufio.NewReaderSize(&blockReader{next: next, flush: flush}, 128<<10)
}

func (r *blockReader) Read(p []byte) (int, error) {
	for r.taken == r.size && r.err == nil {
		r.flush()
		if r.block, r.err = bridge.Await(r.next.Invoke()); r.block.Truthy() {
			r.taken, r.size = 0, r.block.Length()
		} else if r.err == nil {
			r.err = io.EOF
		}
	}
	if r.err != nil {
		return 0, r.err
	}
	n := js.CopyBytesToGo(p, r.block.Call("subarray", r.taken))
	r.taken += n
	return n, nil
}

// A pipeCloser tells the writing worker when no more is wanted.
type pipeCloser struct {
	io.Reader
	pipe js.Value
}

func (c pipeCloser) Close() error {
	c.pipe.Call("close")
	return nil
}

// A pipeWriter fills the buffers of a PipeWriter. It fails only if the reader has closed the pipe.
type pipeWriter struct {
	pipe       js.Value
	buffer     js.Value
	used, size int
}

func (w *pipeWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if w.size == 0 {
			var err error
			if w.buffer, err = bridge.Await(w.pipe.Call("claim")); err != nil {
				return len(p) - len(rest), err
			}
			w.size = w.buffer.Length()
		}
		n := js.CopyBytesToJS(w.buffer.Call("subarray", w.used), rest)
		if w.used, rest = w.used+n, rest[n:]; w.used == w.size {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *pipeWriter) flush() {
	if w.used > 0 {
		w.pipe.Call("send", w.buffer.Call("subarray", 0, w.used))
		w.used, w.size = 0, 0
	}
}

// A bufferedPipe takes many small writes.
type bufferedPipe struct {
	*bufio.Writer
	pipe *pipeWriter
}

func writeBlocks(pipe js.Value) *bufferedPipe {
	w := &pipeWriter{pipe: pipe}
	return &bufferedPipe{bufio.NewWriterSize(w, 64<<10), w}
}

func (b *bufferedPipe) flush() {
	_ = b.Flush()
	b.pipe.flush()
}
