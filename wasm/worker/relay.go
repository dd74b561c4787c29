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
	borrowed
	pipe   *bufferedPipe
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

// borrowed reads back blobs from the page, which owns them: those of the worker's
// own document, or of the one that it is compared with.
type borrowed struct {
	host   js.Value
	other  bool
	buffer []byte
}

func (b *borrowed) Load(dst []byte, id model.BlobID) []byte {
	blob := b.host.Call("borrow", b.other, int(id))
	if blob.Get("then").Truthy() {
		blob, _ = bridge.Await(blob)
	}
	if !blob.Truthy() {
		panic("the document has been closed")
	}
	b.buffer = bridge.ToGo(b.buffer, blob)
	return model.Unpack(dst, b.buffer)
}

// A hostSink sends to the page, blobs compressed.
type hostSink struct {
	host   js.Value
	packed []byte
	stored model.BlobID
}

func (s *hostSink) Store(blob []byte) model.BlobID {
	s.packed = model.Pack(s.packed, blob)
	s.host.Call("store", bridge.ToJS(s.packed))
	s.stored++
	return s.stored - 1
}

func (s *hostSink) Publish(kind model.Kind, record []byte) {
	s.host.Call("publish", string(kind), bridge.ToJS(record))
}

// seal passes on what a relaySink sent.
func seal(r *bufio.Reader, sink model.Sink) error {
	var kind, data []byte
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
			sink.Publish(model.Kind(kind), data)
		} else {
			sink.Store(data)
		}
	}
}
