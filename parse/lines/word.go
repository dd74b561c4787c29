package lines

import (
	"encoding/binary"
	"math/bits"
)

// Go's WebAssembly code pays dearly for every branch, so hot paths look at eight
// bytes at a time with arithmetic alone.

// A Word is eight bytes of text, the first in the lowest bits.
type Word uint64

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// At returns the word that starts at text[i].
func At(text []byte, i int) Word { return Word(binary.LittleEndian.Uint64(text[i : i+8])) }

// Index returns the position of the first c, or 8.
func (w Word) Index(c byte) int { return (w ^ Word(c)*ones).IndexBelow(1) }

// IndexBelow returns the position of the first byte less than c, or 8. c must be at most 128.
func (w Word) IndexBelow(c byte) int {
	return bits.TrailingZeros64(uint64((w-Word(c)*ones)&^w&highs)) >> 3
}

// First returns the first n bytes, n from 0 to 8, padded with zeros.
func (w Word) First(n int) Word { return w &^ (^Word(0) << (n * 4 & 63) << (n * 4 & 63)) }

// Digits returns the number of decimal digits that w starts with.
func (w Word) Digits() int {
	w ^= '0' * ones
	return bits.TrailingZeros64(uint64((w+0x76*ones|w)&highs)) >> 3
}

// Leading returns the value of the up to 15 digits at the start of text, and how
// many they are. It reads 16 bytes. With no digits the value is of no use; with
// too many it stops after eight.
func Leading(text *[16]byte) (value int64, digits int) {
	low := At(text[:], 0)
	if digits = low.Digits(); digits < 8 {
		return low.Decimal(digits), digits
	}
	high := At(text[:], 8)
	digits = high.Digits() & 7
	return high.Extend(low.Decimal(8), digits), 8 + digits
}

// Extend returns value with the first n digits of w written after it, n from 0 to 7.
func (w Word) Extend(value int64, n int) int64 {
	return value*powers[n&7] + (w << 8).Decimal(n+1)
}

var powers = [8]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// Decimal returns the value of the first n digits, n from 1 to 8.
func (w Word) Decimal(n int) int64 {
	w = w & (0x0f * ones) << ((64 - n*8) & 63)
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(w * (10000<<32 + 1) >> 32)
}
