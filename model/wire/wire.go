// Package wire reads and writes the varint streams of which chunks and records
// are made. These bytes never outlive the program that wrote them, so they carry
// no version and the reader trusts them.
package wire

import (
	"encoding/binary"
	"math"

	"stagelight/model/pause"
)

// A Writer is a stream under construction.
type Writer []byte

// Uint appends v.
func (w *Writer) Uint(v uint64) { *w = binary.AppendUvarint(*w, v) }

// Len appends a count or an index.
func (w *Writer) Len(n int) { w.Uint(uint64(n)) }

// Int appends v, in few bytes if it is near zero.
func (w *Writer) Int(v int64) { w.Uint(Zigzag(v)) }

// Bool appends v.
func (w *Writer) Bool(v bool) {
	if v {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Float appends v exactly.
func (w *Writer) Float(v float64) { *w = binary.LittleEndian.AppendUint64(*w, math.Float64bits(v)) }

// Bytes appends b and its length.
func (w *Writer) Bytes(b []byte) {
	w.Len(len(b))
	*w = append(*w, b...)
}

// Text appends s and its length.
func (w *Writer) Text(s string) {
	w.Len(len(s))
	*w = append(*w, s...)
}

// Zigzag folds the sign of v into its lowest bit, as [Writer.Int] does.
func Zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

// A Reader is the unread rest of a stream. Each method undoes the [Writer]'s of the same name.
type Reader []byte

// More reports whether anything is left.
func (r *Reader) More() bool { return len(*r) > 0 }

// Uint reads an unsigned number.
func (r *Reader) Uint() uint64 {
	b := *r
	if b[0] < 0x80 {
		*r = b[1:]
		return uint64(b[0])
	}
	v, n := binary.Uvarint(b)
	*r = b[n:]
	return v
}

// Len reads a count or an index.
func (r *Reader) Len() int { return int(r.Uint()) }

// Int reads a signed number.
func (r *Reader) Int() int64 {
	return Unzigzag(r.Uint())
}

// Unzigzag undoes [Zigzag].
func Unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

// Bool reads a truth value.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// Float reads a float.
func (r *Reader) Float() float64 {
	v := binary.LittleEndian.Uint64(*r)
	*r = (*r)[8:]
	return math.Float64frombits(v)
}

// Bytes reads a run of bytes without copying it.
func (r *Reader) Bytes() []byte {
	n := r.Len()
	b := (*r)[:n:n]
	*r = (*r)[n:]
	return b
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Each appends the length of a list, and has write append each element.
func Each[T any](w *Writer, list []T, write func(T)) {
	w.Len(len(list))
	for _, element := range list {
		write(element)
	}
}

// List undoes [Each].
func List[T any](r *Reader, read func() T) []T {
	list := make([]T, r.Len())
	for i := range list {
		list[i] = read()
		pause.Step()
	}
	return list
}
