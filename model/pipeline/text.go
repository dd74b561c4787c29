package pipeline

import (
	"bytes"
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
	if stages|len(text) < 0x80 {
		w = append(w, byte(head), byte(head>>8), byte(stages), byte(len(text)))
	} else {
		w = append(w, byte(head), byte(head>>8))
		w.Len(stages)
		w.Len(len(text))
	}
	return append(w, text...)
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

func indexText(data []byte, rows int) *chunkText {
	c := &chunkText{data: data, pieces: make([]piece, 1, 1+len(data)/32), first: make([]int32, rows)}
	last := make([]int32, rows)
	for r := wire.Reader(data); r.More(); {
		head := int(r[0]) | int(r[1])<<8
		r = r[2:]
		stage, size := r.Len()-1, len(r.Bytes())
		end, at := int32(len(data)-len(r)), int32(len(c.pieces))
		c.pieces = append(c.pieces, piece{start: end - int32(size), end: end, stage: int32(stage), kind: TextKind(head & 3)})
		if index := head >> 2; last[index] == 0 {
			c.first[index], last[index] = at, at
		} else {
			c.pieces[last[index]].next, last[index] = at, at
		}
	}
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
