package trace

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
	"stagelight/model/wire"
)

// Args says where the arguments of a span are kept. The zero value stands for none.
type Args struct{ run, offset int32 }

// runBytes is the size of a blob of arguments.
const runBytes = 32 << 10

// An argBuffer collects the arguments of one track, so that reading them track by track reads each blob once.
type argBuffer struct {
	run   int32 // 0 while it is empty
	bytes wire.Writer
}

// An argStore holds records: a JSON object after its length, or a 0 and then two [Args] that belong together.
type argStore struct {
	sink  model.Sink // nil if nothing can be read back
	runs  []struct{ page, offset int32 }
	page  []byte // short runs share a blob
	pages []model.BlobID
	cache model.Cache[[]byte]
}

func newArgStore(sink model.Sink) *argStore {
	s := &argStore{runs: make([]struct{ page, offset int32 }, 1)}
	if blobs, readable := sink.(model.Blobs); readable {
		s.sink, s.cache = sink, model.NewCache(509, func(page int) []byte { return blobs.Load(nil, s.pages[page]) })
	}
	return s
}

// next returns where the next record of a buffer goes.
func (s *argStore) next(b *argBuffer) Args {
	if len(b.bytes) >= runBytes {
		s.flush(b)
	}
	if b.run == 0 {
		b.run, s.runs = int32(len(s.runs)), append(s.runs, s.runs[0])
	}
	return Args{b.run, int32(len(b.bytes))}
}

func (s *argStore) put(b *argBuffer, object []byte) (at Args) {
	if s.sink != nil && len(object) > len("{}") {
		at = s.next(b)
		b.bytes.Bytes(object)
	}
	return at
}

func (s *argStore) join(b *argBuffer, first, second Args) Args {
	if first.run == 0 || second.run == 0 {
		return Args{first.run + second.run, first.offset + second.offset}
	}
	at := s.next(b)
	for _, n := range [...]int32{0, first.run, first.offset, second.run, second.offset} {
		b.bytes.Len(int(n))
	}
	return at
}

func (s *argStore) flush(b *argBuffer) {
	s.runs[b.run].page, s.runs[b.run].offset = int32(len(s.pages)), int32(len(s.page))
	if s.page = append(s.page, b.bytes...); len(s.page) >= runBytes {
		s.store()
	}
	b.run, b.bytes = 0, b.bytes[:0]
}

// seal takes what is left in a buffer.
func (s *argStore) seal(b *argBuffer) {
	if b.run != 0 {
		s.flush(b)
	}
	b.bytes = nil
}

func (s *argStore) store() {
	if len(s.page) > 0 {
		s.pages, s.page = append(s.pages, s.sink.Store(s.page)), s.page[:0]
	}
}

// objects returns the JSON that came with a span or its begin, and with its end.
func (s *argStore) objects(at Args) (first, second []byte) {
	if at.run == 0 {
		return nil, nil
	}
	run := s.runs[at.run]
	r := wire.Reader(s.cache.Get(int(run.page))[run.offset+at.offset:])
	if length := r.Len(); length > 0 {
		return r[:length], nil
	}
	first, _ = s.objects(Args{int32(r.Len()), int32(r.Len())})
	second, _ = s.objects(Args{int32(r.Len()), int32(r.Len())})
	return first, second
}

// An attrReader turns arguments into attrs, and reuses its space.
type attrReader struct {
	decoder jsontext.Decoder
	text    bytes.Buffer
	index   map[string]int
}

// append adds the members of objects; of those with one key, the last counts. A value that is
// not a string stays JSON, with all its digits. What is no JSON object becomes the text "args".
func (a *attrReader) append(attrs []model.Attr, objects ...[]byte) []model.Attr {
	if a.index == nil || len(a.index) > 64 { // clearing a large map would slow every later call
		a.index = map[string]int{}
	}
	clear(a.index)
	set := func(key string, value any) {
		if i, seen := a.index[key]; seen {
			attrs[i].Value = value
		} else {
			a.index[key], attrs = len(attrs), append(attrs, model.Attr{Key: key, Value: value})
		}
	}
	for _, object := range objects {
		if object != nil && !a.members(object, set) {
			set("args", string(object))
		}
	}
	return attrs
}

func (a *attrReader) members(object []byte, set func(key string, value any)) bool {
	d := &a.decoder
	a.text = *bytes.NewBuffer(object)
	d.Reset(&a.text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return false
		}
		key := token.String()
		value, err := d.ReadValue()
		if err != nil {
			return false
		}
		set(key, attrValue(value))
	}
	return true
}

func attrValue(value jsontext.Value) any {
	switch value.Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value) // the error can only say that bytes were replaced
		return string(text)
	case '0':
		if n, err := strconv.ParseInt(string(value), 10, 64); err == nil {
			return n
		}
	}
	value = value.Clone()
	_ = value.Compact() // it has been read, so it is valid
	return value
}
