package pipeline

import (
	"bytes"
	"iter"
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
		b.stage([]byte(names.Lanes[kind.Lane]), []byte(kind.Name), kind.traits)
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
	text       *chunkText
}

// ScanText returns a scanner, which is quick when it is asked for rows in order.
func (t *Trace) ScanText() *TextScanner { return &TextScanner{trace: t} }

// seek returns the first piece of a row.
func (s *TextScanner) seek(row int) int32 {
	if row < s.first || row >= s.end {
		s.load(row)
	}
	return s.text.first[row-s.first]
}

func (s *TextScanner) load(row int) {
	t := s.trace
	index, _ := t.locate(row)
	c := &t.chunks[index]
	if s.first, s.end = c.first, c.first+c.rows; t.runs != nil || len(c.patches) > 0 {
		s.text = t.readText(index)
		return
	}
	s.data = t.blobs.Load(s.data, c.text)
	s.text = indexText(s.data, c.rows)
}

// A Piece is the text of one call of [Builder.Write].
type Piece struct {
	Kind  TextKind
	Stage int    // of a note: an index into [Op.Stages]
	Text  []byte // valid until the scanner is asked for another row
}

// Pieces yields a row's text as it was written.
func (s *TextScanner) Pieces(row int) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for at := s.seek(row); at != 0; at = s.text.pieces[at].next {
			if p := &s.text.pieces[at]; !yield(Piece{p.kind, int(p.stage), s.text.data[p.start:p.end]}) {
				return
			}
		}
	}
}

// AppendLabel appends the start of a row's label.
func (s *TextScanner) AppendLabel(dst []byte, row int) []byte {
	return unescapeFrom(s.appendKind(dst, row, Label, maxLabel), len(dst))
}

// AppendText appends a row's label, detail and notes, each starting a line.
func (s *TextScanner) AppendText(dst []byte, row int) []byte {
	from := len(dst)
	dst = append(s.appendKind(dst, row, Label, math.MaxInt), '\n')
	dst = s.appendKind(dst, row, Detail, math.MaxInt)
	for p := range s.Pieces(row) {
		if p.Kind == Note {
			dst = append(append(dst, '\n'), p.Text...)
		}
	}
	return unescapeFrom(dst, from)
}

func (s *TextScanner) appendKind(dst []byte, row int, kind TextKind, most int) []byte {
	for p := range s.Pieces(row) {
		if p.Kind == kind {
			n := min(len(p.Text), most)
			dst, most = append(dst, p.Text[:n]...), most-n
		}
	}
	return dst
}

// unescapeFrom is [unescape] in place, for the text from an offset on.
func unescapeFrom(text []byte, from int) []byte {
	at := bytes.IndexByte(text[from:], '\\')
	if at < 0 {
		return text
	}
	to := from + at
	for i := to; i < len(text); i, to = i+1, to+1 {
		c := text[i]
		if c == '\\' && i+1 < len(text) && text[i+1] == 'n' {
			c, i = '\n', i+1
		}
		text[to] = c
	}
	return text[:to]
}
