package pipeline

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"stagelight/model/wire"
)

// A TextKind says where a piece of text is shown.
type TextKind uint8

// The kinds of text.
const (
	Label  TextKind = iota // beside the row; pieces are joined as they are
	Detail                 // with the op; likewise
	Note                   // with the stage last started; pieces are joined by newlines
)

// Text is all that is written on an op.
type Text struct {
	Label, Detail string
	Notes         map[int]string // by index into [Op.Stages]
}

// maxLabel is the number of bytes of a label that can matter beside a row.
const maxLabel = 512

// appendPiece adds text in order of arrival. Grouping it by op is left to the
// reader, which does it for the few chunks that anybody looks at.
func appendPiece(w wire.Writer, index int, kind TextKind, stages int, text []byte) wire.Writer {
	if kind == Note && stages == 0 {
		kind = Detail
	}
	if kind != Note {
		stages = 0
	}
	head := index<<2 | int(kind)
	if at, size := len(w), len(text); stages|size < 0x80 && cap(text) >= size+8 && cap(w) >= at+size+12 {
		// A word at a time, since a copy is a call out of WebAssembly.
		to, from := w[at:cap(w)], text[:cap(text)]
		binary.LittleEndian.PutUint32(to, uint32(head|stages<<16|size<<24))
		for i := 0; i < size; i += 8 {
			binary.LittleEndian.PutUint64(to[i+4:i+12], binary.LittleEndian.Uint64(from[i:i+8]))
		}
		return w[:at+4+size]
	}
	w = append(w, byte(head), byte(head>>8))
	w.Len(stages)
	w.Bytes(text)
	return w
}

// readPiece undoes [appendPiece] at an offset. The text is data[start:end].
func readPiece(data []byte, at int) (head, stages, start, end int) {
	word := int(binary.LittleEndian.Uint32(data[at:]))
	if word&0x8080_0000 == 0 {
		return word & 0xffff, word >> 16 & 0xff, at + 4, at + 4 + word>>24
	}
	return readLongPiece(data, at)
}

func readLongPiece(data []byte, at int) (head, stages, start, end int) {
	r := wire.Reader(data[at+2:])
	stages, size := r.Len(), r.Len()
	start = len(data) - len(r)
	return int(binary.LittleEndian.Uint16(data[at:])), stages, start, start + size
}

// mayHold reports whether some text without a line feed may be part of an op's
// label, detail or notes: it is in one piece, or it may lie across two that are joined.
func mayHold(data, text []byte) bool {
	if bytes.Contains(data, text) {
		return true
	}
	var lastBytes [chunkRows << 2]uint16 // by head, plus one
	for end := 0; end < len(data); {
		var head, start int
		if head, _, start, end = readPiece(data, end); TextKind(head&3) == Note || start == end {
			continue
		}
		if last := lastBytes[head]; last > 0 && bytes.Contains(text, []byte{byte(last - 1), data[start]}) {
			return true
		}
		lastBytes[head] = uint16(data[end-1]) + 1
	}
	return false
}

type piece struct {
	start, end int32 // in the chunk's text
	stage      int32
	next       int32 // the op's next piece; 0 ends the list
	kind       TextKind
}

// chunkText is the text of one chunk, with the pieces of each op linked.
type chunkText struct {
	data   []byte
	pieces []piece
	first  []int32
	labels []string // filled on demand
}

// index makes c the text of another chunk, reusing its space, and returns it.
func (c *chunkText) index(data []byte, rows int) *chunkText {
	var last [chunkRows]int32
	pieces, first := append(slices.Grow(c.pieces[:0], 1+len(data)/32), piece{}), append(c.first[:0], last[:rows]...)
	for end := 0; end < len(data); {
		var head, stages, start int
		head, stages, start, end = readPiece(data, end)
		at := int32(len(pieces))
		pieces = append(pieces, piece{start: int32(start), end: int32(end), stage: int32(stages - 1), kind: TextKind(head & 3)})
		if index := head >> 2; last[index] == 0 {
			first[index], last[index] = at, at
		} else {
			pieces[last[index]].next, last[index] = at, at
		}
	}
	*c = chunkText{data: data, pieces: pieces, first: first}
	return c
}

// copyOp appends the pieces of one op to another chunk's text, under another index.
func (c *chunkText) copyOp(w wire.Writer, from, to int) wire.Writer {
	for at := c.first[from]; at != 0; at = c.pieces[at].next {
		p := &c.pieces[at]
		w = appendPiece(w, to, p.kind, int(p.stage)+1, c.data[p.start:p.end])
	}
	return w
}

// join returns the op's pieces of one kind, or as many as fill most bytes.
func (c *chunkText) join(index int, kind TextKind, most int) string {
	var joined []byte
	for at := c.first[index]; at != 0 && len(joined) < most; at = c.pieces[at].next {
		if p := &c.pieces[at]; p.kind == kind {
			text := c.data[p.start:p.end]
			joined = append(joined, text[:min(len(text), most-len(joined))]...)
		}
	}
	return unescape(joined)
}

func (c *chunkText) label(index int) string {
	if c.labels == nil {
		c.labels = make([]string, len(c.first))
	}
	if c.labels[index] == "" {
		c.labels[index] = strings.Map(blankControl, c.join(index, Label, maxLabel))
	}
	return c.labels[index]
}

func (c *chunkText) text(index int) Text {
	t := Text{Label: c.join(index, Label, len(c.data)), Detail: c.join(index, Detail, len(c.data)), Notes: map[int]string{}}
	notes := map[int][][]byte{}
	for at := c.first[index]; at != 0; at = c.pieces[at].next {
		if p := &c.pieces[at]; p.kind == Note {
			notes[int(p.stage)] = append(notes[int(p.stage)], c.data[p.start:p.end])
		}
	}
	for stage, pieces := range notes {
		t.Notes[stage] = unescape(bytes.Join(pieces, []byte{'\n'}))
	}
	return t
}

// unescape overwrites text.
func unescape(text []byte) string { return string(unescapeFrom(text, 0)) }

func blankControl(r rune) rune {
	if r < ' ' {
		return ' '
	}
	return r
}
