package model

import (
	"slices"

	"github.com/klauspost/compress/s2"
)

// A BlobID names an immutable run of bytes. A document's blobs are numbered
// from 0 in the order in which they were stored.
type BlobID int32

// A Kind names the model that reads a stream of records.
type Kind string

// A Sink takes a document's data as it is sealed. Bulk goes into blobs, which
// nobody looks at until they are needed; small records index them. In the
// browser a Sink leads from the worker to the page. Neither method keeps its argument.
type Sink interface {
	Store(blob []byte) BlobID
	Publish(kind Kind, record []byte)
}

// Blobs gives back what a [Sink] stored.
type Blobs interface {
	// Load returns a blob, reusing the space of dst.
	Load(dst []byte, id BlobID) []byte
}

// Pack compresses a blob for keeping, reusing the space of dst.
func Pack(dst, blob []byte) []byte { return s2.Encode(dst[:cap(dst)], blob) }

// Unpack undoes [Pack], reusing the space of dst.
func Unpack(dst, packed []byte) []byte {
	blob, err := s2.Decode(dst[:cap(dst)], packed)
	if err != nil {
		panic("a sealed blob was changed: " + err.Error())
	}
	return blob
}

// A Record is one argument of [Sink.Publish].
type Record struct {
	Kind Kind
	Data []byte
}

// A Stream is all that a [Sink] received of one kind.
type Stream struct {
	Records [][]byte
	Blobs   Blobs
}

// Memory is a [Sink] that keeps everything in this process.
type Memory struct {
	Records []Record
	blobs   [][]byte
	scratch []byte
}

// Store implements [Sink].
func (m *Memory) Store(blob []byte) BlobID {
	m.scratch = Pack(m.scratch, blob)
	m.blobs = append(m.blobs, append([]byte(nil), m.scratch...))
	return BlobID(len(m.blobs) - 1)
}

// Publish implements [Sink].
func (m *Memory) Publish(kind Kind, record []byte) {
	m.Records = append(m.Records, Record{kind, append([]byte(nil), record...)})
}

// Load implements [Blobs].
func (m *Memory) Load(dst []byte, id BlobID) []byte { return Unpack(dst, m.blobs[id]) }

// Require has a document that was loaded into m publish a view, unless it has done so.
func (m *Memory) Require(document Responder, view View, progress Progress) error {
	if view.Query == "" || slices.ContainsFunc(m.Records, func(r Record) bool { return r.Kind == view.Kind }) {
		return nil
	}
	_, err := document.Answer(Query{Name: view.Query}, m, progress)
	return err
}

// Discard is a [Sink] for callers that want only the summary.
var Discard Sink = discard{}

type discard struct{}

func (discard) Store([]byte) BlobID  { return 0 }
func (discard) Publish(Kind, []byte) {}
