//go:build js

// Command worker runs in Web Workers. A load uses two: one reads and unpacks,
// and the other parses.
package main

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"syscall/js"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/parse"
	"stagelight/parse/unpack"
	"stagelight/wasm/bridge"
)

func main() {
	bridge.Export(map[string]func([]js.Value) any{
		"packed": func(args []js.Value) any { return unpack.Packed(bridge.ToGo(nil, args[0])) },
		"unpack": func(args []js.Value) any {
			return bridge.Promise(func() (any, error) { return nil, unpackTo(args[2], &blockReader{block: args[0], size: args[0].Length(), next: args[1]}) })
		},
		"load": func(args []js.Value) any {
			return bridge.Promise(func() (any, error) { return load(args[0].String(), args[1]) })
		},
	})
	select {}
}

// unpackTo writes the unpacked contents of r into a pipe (www/js/pipe.js).
func unpackTo(pipe js.Value, r io.Reader) error {
	stream, err := unpack.Stream(r)
	for block := []byte(nil); err == nil; {
		buffer, _ := bridge.Await(pipe.Call("claim"))
		block, err = unpack.Fill(stream, slices.Grow(block[:0], buffer.Length())[:buffer.Length()])
		pipe.Call("send", buffer.Call("subarray", 0, js.CopyBytesToJS(buffer, block)))
	}
	if errors.Is(err, io.EOF) {
		return nil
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

func load(name string, next js.Value) (any, error) {
	result, err := parse.Load(parse.File{Name: name, Open: func() (io.ReadCloser, error) {
		return io.NopCloser(bufio.NewReaderSize(&blockReader{next: next}, 128<<10)), nil
	}}, hostSink{bridge.Host()})
	if err != nil {
		return nil, err
	}
	return loaded{result.Summary(), result.Panels(), result.Report.Panel(), result.Report.Notices}, nil
}

// A blockReader reads from a function that promises the next Uint8Array, or null at the end.
type blockReader struct {
	next        js.Value
	block       js.Value
	taken, size int
	err         error
}

func (r *blockReader) Read(p []byte) (int, error) {
	for r.taken == r.size && r.err == nil {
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

// hostSink sends a document's data to the page.
type hostSink struct{ host js.Value }

func (s hostSink) Store(blob []byte) model.BlobID {
	return model.BlobID(s.host.Call("store", bridge.ToJS(blob)).Int())
}

func (s hostSink) Publish(kind model.Kind, record []byte) {
	s.host.Call("publish", string(kind), bridge.ToJS(record))
}
