//go:build js

// Command worker runs in Web Workers. A load uses three in a row: one reads and
// unpacks, one parses, and one compresses the results for the page.
package main

import (
	"errors"
	"io"
	"runtime"
	"syscall/js"

	"stagelight/parse/unpack"
	"stagelight/wasm/bridge"
)

// ballast is never touched. It makes the collector, which is slow here, wait for
// that much more garbage while the heap is small.
var ballast = make([]byte, 24<<20)

func main() {
	defer runtime.KeepAlive(ballast)
	s := &server{host: bridge.Host()}
	bridge.Export(map[string]func([]js.Value) any{
		"packed": func(args []js.Value) any { return unpack.Packed(bridge.ToGo(nil, args[0])) },
		"unpack": bridge.Task(func(args []js.Value) (any, error) {
			return nil, unpackTo(&pipeWriter{pipe: args[2]}, &blockReader{block: args[0], size: args[0].Length(), next: args[1], flush: func() {}})
		}),
		"load":  bridge.Task(s.load),
		"query": bridge.Task(s.query),
		"seal": bridge.Task(func(args []js.Value) (any, error) {
			return nil, seal(readBlocks(args[0], func() {}), &hostSink{host: s.host})
		}),
	})
	select {}
}

func unpackTo(w *pipeWriter, r io.Reader) error {
	defer w.flush()
	stream, err := unpack.Stream(r)
	for block := make([]byte, 256<<10); err == nil; { // each write is a call into JavaScript
		var filled []byte
		filled, err = unpack.Fill(stream, block)
		if _, closed := w.Write(filled); closed != nil {
			return closed
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
