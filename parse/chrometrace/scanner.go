package chrometrace

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/parse/lines"
)

// The scanner is our own because a validating one reads a third as fast in
// WebAssembly, and stops at the NaNs and stray commas that real tracers write.

const (
	// MaxValue is the size of the largest event, or other member of the outermost object.
	MaxValue = 256 << 20
	// MaxDepth is how deep arguments may nest.
	MaxDepth = 1000

	padding = 32 // zeros after the text, so that words can be read without a check
)

// errShort says that the text in the buffer ended within a value.
var errShort = errors.New("the file ends early")

// A scanner reads one value at a time from a buffer. A value that does not fit is tried again with more.
type scanner struct {
	r       io.Reader
	text    []byte // with padding
	at, end int
	line    int64
	done    error // why there is no more text
	plain   []byte
}

// whole runs read, which has no effects when it fails, until it has all the text that it needs.
func (s *scanner) whole(read func() error) error {
	for {
		at, line := s.at, s.line
		err := read()
		if err == nil || s.at < s.end && err != errShort { //nolint:errorlint // it is never wrapped
			return err
		}
		if s.at, s.line = at, line; s.done != nil {
			return errShort
		}
		s.fill()
	}
}

func (s *scanner) fill() {
	const least = 256 << 10
	rest := s.text[s.at:s.end]
	if len(rest) >= MaxValue {
		s.done = fmt.Errorf("a value is longer than the limit of %d MiB", MaxValue>>20)
		return
	}
	if size := max(2*len(rest), least) + padding; size > len(s.text) {
		s.text = make([]byte, size)
	}
	s.at, s.end = 0, copy(s.text, rest)
	for s.end < len(s.text)-padding && s.done == nil {
		var n int
		n, s.done = s.r.Read(s.text[s.end : len(s.text)-padding])
		s.end += n
	}
	clear(s.text[s.end : s.end+padding])
}

// peek skips blanks, and returns the next byte; 0 at the end of the buffer.
func (s *scanner) peek() byte {
	if c := s.text[s.at]; c > ' ' {
		return c
	}
	return s.skipBlanks()
}

func (s *scanner) skipBlanks() byte {
	text, at := s.text, s.at
	for ; text[at] <= ' ' && at < s.end; at++ {
		if text[at] == '\n' {
			s.line++
		}
	}
	s.at = at
	return text[at]
}

func (s *scanner) expected(what string) error {
	if s.at >= s.end {
		return errShort
	}
	return fmt.Errorf("expected %s, found %q", what, s.text[s.at:min(s.at+12, s.end)])
}

// skipString returns the position after the string whose quote is at a position; past s.end if it has no end.
func (s *scanner) skipString(at int) (after int, escapes bool) {
	text := s.text
	for at++; at < s.end; {
		word := lines.At(text, at)
		quote, escape := word.Index('"'), word.Index('\\')
		if quote < escape {
			return at + quote + 1, escapes
		}
		if at += escape; escape < 8 {
			at, escapes = at+2, true
		}
	}
	return s.end + 1, escapes
}

// string reads a string, which must be next. The result is valid until the buffer is filled.
func (s *scanner) string() ([]byte, error) {
	from := s.at
	after, escapes := s.skipString(from)
	if after > s.end {
		return nil, errShort
	}
	if s.at = after; !escapes {
		return s.text[from+1 : after-1], nil
	}
	before := len(s.plain)
	var err error
	if s.plain, err = jsontext.AppendUnquote(s.plain, s.text[from:after]); err != nil { // such as a Windows path with single backslashes
		return s.text[from+1 : after-1], nil
	}
	return s.plain[before:], nil
}

// inWord has the bytes of numbers and of words such as true.
var inWord = func() (set [256]bool) {
	for _, c := range "0123456789+-._abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		set[c] = true
	}
	return set
}()

// value reads any value. It returns the contents of a string, and the text of anything else.
func (s *scanner) value() ([]byte, error) {
	c := s.peek()
	if c == '"' {
		return s.string()
	}
	if c == '{' || c == '[' {
		return s.nested()
	}
	text, from, at := s.text, s.at, s.at
	for digits := 8; digits == 8; at += digits {
		digits = lines.At(text, at).Digits()
	}
	for inWord[text[at]] {
		at++
	}
	if s.at = at; at == from || at >= s.end {
		return nil, s.expected("a value")
	}
	return text[from:at], nil
}

// structural has the bytes that matter within an object or an array.
var structural = [256]bool{0: true, '"': true, '{': true, '[': true, '}': true, ']': true, '\n': true}

func (s *scanner) nested() ([]byte, error) {
	text, from, depth := s.text, s.at, 0
	for at := from; at < s.end; at++ {
		for !structural[text[at]] {
			at++
		}
		switch c := text[at]; {
		case c == '"':
			at, _ = s.skipString(at)
			at--
		case c|0x20 == '{':
			if depth++; depth > MaxDepth {
				s.at = at
				return nil, fmt.Errorf("values are nested more than %d deep", MaxDepth)
			}
		case c|0x20 == '}':
			if depth--; depth == 0 {
				s.at = at + 1
				return text[from:s.at], nil
			}
		case c == '\n':
			s.line++
		}
	}
	return nil, errShort
}

// key reads up to the next value of an object, and returns its key; or reads the object's end, and returns nil.
func (s *scanner) key() ([]byte, error) {
	c := s.peek()
	for ; c == ','; c = s.peek() {
		s.at++
	}
	if c == '}' {
		s.at++
		return nil, nil
	}
	if c != '"' {
		return nil, s.expected(`a key or "}"`)
	}
	key, err := s.string()
	if err != nil {
		return nil, err
	}
	if s.peek() != ':' {
		return nil, s.expected(`":"`)
	}
	s.at++
	return key, nil
}

// members calls visit with each key and value of an object that has been read already.
func (s *scanner) members(object []byte, visit func(key, value []byte)) {
	if len(object) == 0 || object[0] != '{' {
		return
	}
	var zeros [padding]byte
	s.text, s.at, s.end, s.plain = append(append(s.text[:0], object...), zeros[:]...), 1, len(object), s.plain[:0]
	for key, _ := s.key(); key != nil; key, _ = s.key() {
		value, err := s.value()
		if err != nil {
			return
		}
		visit(key, value)
	}
}
