package lines

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// AppendSqueezed appends text without its outer blanks, and with each inner run of
// blanks or control characters as one blank.
func AppendSqueezed(dst, text []byte) []byte {
	size, to := len(text), len(dst)
	if cap(text) < size+8 {
		text = append(text[:size:size], make([]byte, 8)...)
	}
	if cap(dst) < to+size+8 {
		dst = slices.Grow(dst, size+8)
	}
	text, dst = text[:size+8], dst[:to+size+8]
	start, before := to, Word(0x80) // the high bit, if the byte before was a blank
	for from := 0; from < size; {
		// Each round copies up to the second blank of a run, and skips the rest of the run.
		left := min(size-from, 8)
		w := At(text, from).First(left)
		blanks := ^(w&^highs + (0x7f-' ')*ones | w) & highs
		binary.LittleEndian.PutUint64(dst[to:], uint64(w&^(blanks-blanks>>7)|blanks>>2))
		extra := blanks & (blanks<<8 | before)
		kept := bits.TrailingZeros64(uint64(extra)) >> 3
		taken := bits.TrailingZeros64(uint64(highs&^extra&-(extra&-extra))) >> 3
		from, to, before = from+taken, to+kept, blanks>>((taken-1)*8&63)&0x80
	}
	if to > start && dst[to-1] == ' ' {
		to--
	}
	return dst[:to]
}
