//go:build js

// Command worker runs in Web Workers. A load uses three in a row: one reads and
// unpacks, one parses, and one compresses the results for the page.
package main

import (
	"io"
	"syscall/js"

	"stagelight/model/panel"
	"stagelight/parse"
	"stagelight/parse/unpack"
	"stagelight/wasm/bridge"
)

func main() {
	bridge.Export(map[string]func([]js.Value) any{
		"packed": func(args []js.Value) any { return unpack.Packed(bridge.ToGo(nil, args[0])) },
		"unpack": task(func(args []js.Value) (any, error) {
			return nil, unpackTo(&pipeWriter{pipe: args[2]}, &blockReader{block: args[0], size: args[0].Length(), next: args[1]})
		}),
		"load": task(func(args []js.Value) (any, error) {
			return load(args[0].String(), args[1], &relaySink{pipe: pipeWriter{pipe: args[2]}})
		}),
		"seal": task(func(args []js.Value) (any, error) { return nil, seal(readBlocks(args[0], nil), bridge.Host()) }),
	})
	select {}
}

func task(f func([]js.Value) (any, error)) func([]js.Value) any {
	return func(args []js.Value) any { return bridge.Promise(func() (any, error) { return f(args) }) }
}

func unpackTo(w *pipeWriter, r io.Reader) error {
	defer w.flush()
	stream, err := unpack.Stream(r)
	if err == nil {
		_, err = io.Copy(w, stream)
	}
	return err
}

// loaded is what the page learns when a file has been read.
type loaded struct {
	Summary  any           `json:"summary"`
	Panels   []panel.Panel `json:"panels"`
	Warnings *panel.Panel  `json:"warnings"`
	Notices  []string      `json:"notices"`
}

func load(name string, next js.Value, sink *relaySink) (any, error) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(readBlocks(next, &sink.pipe)), nil }
	defer sink.pipe.flush()
	result, err := parse.Load(parse.File{Name: name, Open: open}, sink)
	if err != nil {
		return nil, err
	}
	return loaded{result.Summary(), result.Panels(), result.Report.Panel(), result.Report.Notices}, nil
}
