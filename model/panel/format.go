package panel

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Int writes n with commas between thousands.
func Int[T ~int | ~int32 | ~int64](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	out := make([]byte, 0, len(digits)+len(digits)/3)
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%3 == 0 && digits[i-1] != '-' {
			out = append(out, ',')
		}
		out = append(out, digits[i])
	}
	return string(out)
}

// Count writes n and a noun that takes a plain s in the plural.
func Count[T ~int | ~int32 | ~int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Int(n) + " " + noun + "s"
}

// Percent writes part as a share of whole.
func Percent(part, whole float64) string {
	if whole == 0 {
		return "–"
	}
	return strconv.FormatFloat(100*part/whole, 'f', 1, 64) + "%"
}

// Shorten cuts text to about most bytes, between characters, and marks the cut.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for most > 0 && !utf8.RuneStart(text[most]) {
		most--
	}
	return text[:most] + "…"
}

// Duration writes nanoseconds with about four digits, in the unit that suits them.
func Duration(ns float64) string {
	unit := " ns"
	for _, larger := range [...]string{" µs", " ms", " s"} {
		if math.Abs(ns) < 1000 {
			break
		}
		ns, unit = ns/1000, larger
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(ns, 'g', 4, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + unit
}

// Number writes a value with commas between thousands, and up to three decimals.
func Number(v float64) string {
	text := strings.TrimRight(strconv.FormatFloat(math.Abs(v), 'f', 3, 64), "0")
	whole, fraction, _ := strings.Cut(text, ".")
	if n, err := strconv.ParseInt(whole, 10, 64); err == nil {
		text = strings.TrimSuffix(Int(n)+"."+fraction, ".")
	}
	if v < 0 && text != "0" {
		return "-" + text
	}
	return text
}
