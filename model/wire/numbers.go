package wire

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Numbers reads a stream that holds nothing but varints. It decodes them all at
// once, so that taking one is an index and not a call.
type Numbers struct {
	values []uint64
	next   int
}

// Reset starts on a stream, reusing the space of the last.
func (n *Numbers) Reset(stream []byte) {
	values, count := slices.Grow(n.values[:0], len(stream))[:len(stream)], 0
	for i := 0; i < len(stream); i, count = i+1, count+1 {
		if i+8 <= len(stream) { // most numbers are one byte: take all that a word starts with
			word, to := binary.LittleEndian.Uint64(stream[i:]), (*[8]uint64)(values[count:])
			to[0], to[1], to[2], to[3] = word&0xff, word>>8&0xff, word>>16&0xff, word>>24&0xff
			to[4], to[5], to[6], to[7] = word>>32&0xff, word>>40&0xff, word>>48&0xff, word>>56
			short := min(bits.TrailingZeros64(word&0x8080808080808080)>>3, 7)
			i, count = i+short, count+short
		}
		v := uint64(stream[i])
		for shift := 7; stream[i] >= 0x80; shift += 7 {
			i++
			v = v&^(1<<shift) | uint64(stream[i])<<shift
		}
		values[count] = v
	}
	n.values, n.next = values[:count], 0
}

// Uint is as [Reader.Uint].
func (n *Numbers) Uint() uint64 {
	n.next++
	return n.values[n.next-1]
}

// Len is as [Reader.Len].
func (n *Numbers) Len() int { return int(n.Uint()) }

// Int is as [Reader.Int].
func (n *Numbers) Int() int64 { return Unzigzag(n.Uint()) }
