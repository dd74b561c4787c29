//go:build js

package main

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"syscall/js"

	"stagelight/model"
	"stagelight/model/wire"
	"stagelight/wasm/bridge"
)

// Compressing blobs is a third of the work of a load, so the parser's sink only
// relays them to another worker. Each item is a kind (empty for a blob) and its
// data, both preceded by their lengths.

type relaySink struct {
	pipe   pipeWriter
	stored model.BlobID
}

func (s *relaySink) send(kind model.Kind, data []byte) {
	var head wire.Writer
	head.Text(string(kind))
	head.Len(len(data))
	_, _ = s.pipe.Write(head)
	_, _ = s.pipe.Write(data)
}

func (s *relaySink) Store(blob []byte) model.BlobID {
	s.send("", blob)
	s.stored++
	return s.stored - 1
}

func (s *relaySink) Publish(kind model.Kind, record []byte) { s.send(kind, record) }

// seal passes what a relaySink sent on to the page, blobs compressed.
func seal(r *bufio.Reader, host js.Value) error {
	var kind, data, packed []byte
	read := func(into *[]byte) error {
		size, err := binary.ReadUvarint(r)
		if err == nil {
			*into = slices.Grow((*into)[:0], int(size))[:size]
			_, err = io.ReadFull(r, *into)
		}
		return err
	}
	for {
		if err := errors.Join(read(&kind), read(&data)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if len(kind) > 0 {
			host.Call("publish", string(kind), bridge.ToJS(data))
		} else {
			packed = model.Pack(packed, data)
			host.Call("store", bridge.ToJS(packed))
		}
	}
}
