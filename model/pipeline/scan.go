package pipeline

import (
	"encoding/binary"
	"math"

	"stagelight/model"
)

// ChunkAround returns the rows [first, end) that are decoded together with row.
func (t *Trace) ChunkAround(row int) (first, end int) {
	chunk, index := t.locate(row)
	return row - index, row - index + t.chunks[chunk].rows
}

// NewBuilderFrom returns a Builder in which names have the indexes that they have in another trace.
func NewBuilderFrom(names *Names, sink model.Sink) *Builder {
	b := NewBuilder(sink)
	for _, kind := range names.Kinds {
		b.stage([]byte(names.Lanes[kind.Lane]), []byte(names.Name(kind)), kind.traits)
	}
	for _, thread := range names.Threads {
		b.Thread([]byte(thread))
	}
	return b
}

// A TextScanner reads text for a pass over many rows: as bytes, and into one
// buffer, where [Trace.Text] would make strings and fill the cache.
type TextScanner struct {
	trace      *Trace
	first, end int
	data       []byte
	text       chunkText
	indexedEnd int // end if text is that of data, or else first
}

// ScanText returns a scanner, which is quick when it is asked for rows in order.
func (t *Trace) ScanText() *TextScanner { return &TextScanner{trace: t} }

// seek returns the first piece of a row.
func (s *TextScanner) seek(row int) int32 {
	if row < s.first || row >= s.indexedEnd {
		s.load(row)
		s.text.index(s.data, s.end-s.first)
		s.indexedEnd = s.end
	}
	return s.text.first[row-s.first]
}

func (s *TextScanner) load(row int) {
	if row < s.first || row >= s.end {
		index, _ := s.trace.locate(row)
		s.first, s.end = s.trace.ChunkAround(row)
		s.data, s.indexedEnd = s.trace.loadText(s.data, index), s.first
	}
}

// MayHold returns false only if no row of the chunk around one has some text, which must
// be without a line feed. That is several times as quick as going through the rows.
func (s *TextScanner) MayHold(row int, text []byte) bool {
	s.load(row)
	return mayHold(s.data, text)
}

// AppendLabel appends the start of a row's label.
func (s *TextScanner) AppendLabel(dst []byte, row int) []byte {
	return unescapeFrom(s.appendKind(dst, row, Label, maxLabel), len(dst))
}

// AppendText appends a row's label, detail and notes, each starting a line.
func (s *TextScanner) AppendText(dst []byte, row int) []byte {
	from := len(dst)
	dst = append(s.appendKind(dst, row, Label, math.MaxInt), '\n')
	return unescapeFrom(s.appendKind(s.appendKind(dst, row, Detail, math.MaxInt), row, Note, math.MaxInt), from)
}

func (s *TextScanner) appendKind(dst []byte, row int, kind TextKind, most int) []byte {
	at := s.seek(row)
	for pieces, data := s.text.pieces, s.text.data; at != 0; at = pieces[at].next {
		if p := &pieces[at]; p.kind == kind {
			if kind == Note {
				dst = append(dst, '\n')
			}
			n := min(int(p.end-p.start), most)
			dst, most = append(dst, data[p.start:][:n]...), most-n
		}
	}
	return dst
}

// unescapeFrom turns each \n into a line feed, in place, from an offset on.
func unescapeFrom(text []byte, from int) []byte {
	const ones = 0x0101010101010101
	to := from
	for i := from; i < len(text); i, to = i+1, to+1 {
		for ; i+8 < len(text); i, to = i+8, to+8 { // a word at a time while there is no backslash
			word := binary.LittleEndian.Uint64(text[i:])
			if x := word ^ '\\'*ones; (x-ones)&^x&(ones<<7) != 0 {
				break
			}
			binary.LittleEndian.PutUint64(text[to:], word)
		}
		for stop := min(i+8, len(text)-1); i < stop && text[i] != '\\'; i, to = i+1, to+1 {
			text[to] = text[i]
		}
		if text[to] = text[i]; text[i] == '\\' && i+1 < len(text) && text[i+1] == 'n' {
			text[to], i = '\n', i+1
		}
	}
	return text[:to]
}

// A Piece is some text of an op, as its log has it: a line feed may still be spelt \n.
type Piece struct {
	Kind  TextKind
	Stage int // of a [Note]
	Text  []byte
}

// AppendPieces appends the text of a row in the order of the log. The pieces last until the next call.
func (s *TextScanner) AppendPieces(dst []Piece, row int) []Piece {
	at := s.seek(row)
	for pieces, data := s.text.pieces, s.text.data; at != 0; at = pieces[at].next {
		p := &pieces[at]
		dst = append(dst, Piece{p.kind, int(p.stage), data[p.start:p.end]})
	}
	return dst
}

// AppendText appends the piece as it is shown.
func (p Piece) AppendText(dst []byte) []byte { return unescapeFrom(append(dst, p.Text...), len(dst)) }
