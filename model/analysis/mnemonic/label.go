// Package mnemonic reads the labels that simulators give their ops: an address
// and then a disassembly.
package mnemonic

import (
	"bytes"
	"strings"
)

// Split returns the address at the start of a label, with any ".N" micro-pc but
// without 0x and leading zeros, and the text after it. Without an address, pc is
// empty and text is the label.
func Split(label []byte) (pc, text []byte) {
	text = skip(label, " \t[(<")
	marked := false
	if len(text) > 2 && text[0]|0x20 == 'p' && text[1]|0x20 == 'c' && !isWord(text[2]) {
		text, marked = skip(text[2:], " \t:="), true
	}
	if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		text, marked = text[2:], true
	}
	end := hexDigits(text)
	if end == 0 || !marked && !standsAsAddress(text, end) {
		return nil, label
	}
	start := 0
	for start < end-1 && text[start] == '0' {
		start++
	}
	if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
		for end++; end < len(text) && isDigit(text[end]); {
			end++
		}
	}
	return text[start:end], skip(text[end:], " \t:])>|")
}

// standsAsAddress tells a bare hex word from a mnemonic such as add or fadd.
func standsAsAddress(text []byte, digits int) bool {
	if digits < len(text) && isWord(text[digits]) {
		return false
	}
	if isDigit(text[0]) {
		return digits >= 3 || digits < len(text) && text[digits] == ':'
	}
	return digits >= 6 || bytes.ContainsAny(text[:digits], "0123456789")
}

func hexDigits(text []byte) int {
	n := 0
	for n < len(text) && (isDigit(text[n]) || text[n]|0x20-'a' < 6) {
		n++
	}
	return n
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWord(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 || c == '_' }

// skip is [bytes.TrimLeft] without the cost of building a set at every call.
func skip(text []byte, set string) []byte {
	for len(text) > 0 && !isWord(text[0]) && strings.IndexByte(set, text[0]) >= 0 {
		text = text[1:]
	}
	return text
}
