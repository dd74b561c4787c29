package chrometrace

import (
	"math"
	"strconv"

	"stagelight/parse/lines"
)

// A micros is a number of microseconds, exact to a femtosecond. A float64 would
// lose the nanoseconds of a clock that counts from 1970.
type micros struct{ whole, billionths int64 }

var places = [...]int64{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1, 0}

func parseMicros(text []byte) (m micros, ok bool) {
	if cap(text) >= 32 { // as the scanner's padding sees to: up to 15 digits and 7 decimals are read by the word
		whole, n := lines.Leading((*[16]byte)(text[:16]))
		if n > 0 && n == len(text) {
			return micros{whole, 0}, true
		}
		fraction := lines.At(text[:32], n+1)
		if decimals := len(text) - n - 1; n > 0 && decimals > 0 && decimals < 8 && text[n] == '.' && fraction.Digits() == decimals {
			return micros{whole, fraction.Decimal(decimals) * places[decimals-1]}, true
		}
	}
	const mostDigits = 19
	var whole uint64
	at := 0
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		at++
	}
	first := at
	for ; at+8 <= len(text) && lines.At(text, at).Digits() == 8; at += 8 {
		whole = whole*1e8 + uint64(lines.At(text, at).Decimal(8))
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		whole = whole*10 + uint64(text[at]-'0')
	}
	plain := at > first && at-first <= mostDigits && whole < 1<<62
	if at < len(text) && text[at] == '.' {
		at++
		for point := at; at < len(text) && text[at]-'0' <= 9; at++ {
			m.billionths += places[min(at-point, len(places)-1)] * int64(text[at]-'0')
		}
	}
	if !plain || at < len(text) {
		value, err := strconv.ParseFloat(string(text), 64)
		whole, fraction := math.Modf(value)
		return micros{int64(whole), int64(math.Round(fraction * 1e9))}, err == nil && math.Abs(value) < 1<<62
	}
	if m.whole = int64(whole); negative {
		m = micros{-m.whole, -m.billionths}
	}
	return m, true
}

// nanoseconds rounds the time since a whole microsecond.
func (m micros) nanoseconds(since int64) int64 {
	const bias = 4e9 // so that negative fractions round as the others do
	return (m.whole-since)*1000 + (m.billionths+bias+5e5)/1e6 - bias/1e6
}
