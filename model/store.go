package model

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
	// Load returns a blob, which is valid until the next call and must not be changed.
	Load(id BlobID) []byte
}

// A Record is one argument of [Sink.Publish].
type Record struct {
	Kind Kind
	Data []byte
}

// Memory is a [Sink] that keeps everything in this process.
type Memory struct {
	Records []Record
	blobs   [][]byte
}

// Store implements [Sink].
func (m *Memory) Store(blob []byte) BlobID {
	m.blobs = append(m.blobs, append([]byte(nil), blob...))
	return BlobID(len(m.blobs) - 1)
}

// Publish implements [Sink].
func (m *Memory) Publish(kind Kind, record []byte) {
	m.Records = append(m.Records, Record{kind, append([]byte(nil), record...)})
}

// Load implements [Blobs].
func (m *Memory) Load(id BlobID) []byte { return m.blobs[id] }

// Discard is a [Sink] for callers that want only the summary.
var Discard Sink = discard{}

type discard struct{}

func (discard) Store([]byte) BlobID  { return 0 }
func (discard) Publish(Kind, []byte) {}
