package lines

import "math"

// Trim removes blanks and carriage returns from both ends.
func Trim(text []byte) []byte {
	from, to := 0, len(text)
	for from < to && text[from] <= ' ' {
		from++
	}
	for from < to && text[to-1] <= ' ' {
		to--
	}
	return text[from:to]
}

// Number parses a decimal or 0x integer with an optional sign. Simulators count
// in unsigned 64 bits, so values from 2^63 wrap round. Unlike strconv it takes no
// leading zero for octal, and allocates nothing when it fails.
func Number(text []byte) (value int64, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative || len(text) > 0 && text[0] == '+' {
		text = text[1:]
	}
	base, most := uint64(10), uint64(math.MaxUint64/10)
	if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		base, most, text = 16, math.MaxUint64/16, text[2:]
	}
	var n uint64
	for _, c := range text {
		digit := uint64(c - '0')
		if digit > 9 {
			digit = uint64(c|0x20-'a') + 10
		}
		if digit >= base || n > most || n*base+digit < digit {
			return 0, false
		}
		n = n*base + digit
	}
	if negative {
		return -int64(n), len(text) > 0 && n <= 1<<63
	}
	return int64(n), len(text) > 0
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }
