package calyx

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"stagelight/model"
	"stagelight/parse/lines"
)

// An Error is a fault of a source file.
type Error struct {
	File         string
	Line, Column int
	Reason       string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Reason)
}

type tokenKind uint8

const (
	end tokenKind = iota
	word
	number // with whatever letters follow it, as in 32'd5
	quoted
	symbol
)

type token struct {
	kind         tokenKind
	text         string
	offset, line int
	lineStart    int
}

// A lexer keeps the first error, and gives only the end of the file after it.
// So a parser's loops end by themselves, and it need not check each step.
type lexer struct {
	name, text string
	token      token // the next to be taken
	last       token // the one before it
	at         int
	line       int
	lineStart  int
	err        *Error
}

func newLexer(name, text string) lexer {
	l := lexer{name: name, text: text, line: 1}
	l.advance()
	return l
}

func isLetter(c byte) bool { return c == '_' || c|0x20-'a' < 26 }

// skipTo moves on to an offset, counting lines.
func (l *lexer) skipTo(offset int) {
	skipped := l.text[l.at:offset]
	if last := strings.LastIndexByte(skipped, '\n'); last >= 0 {
		l.line, l.lineStart = l.line+strings.Count(skipped, "\n"), l.at+last+1
	}
	l.at = offset
}

func (l *lexer) here(kind tokenKind, length int) token {
	return token{kind, l.text[l.at : l.at+length], l.at, l.line, l.lineStart}
}

func (l *lexer) skipSpace() {
	for l.at < len(l.text) {
		switch rest := l.text[l.at:]; {
		case rest[0] == '\n':
			l.at++
			l.line, l.lineStart = l.line+1, l.at
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
			l.at++
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			l.at += len(comment)
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				l.failAt(l.here(symbol, 2), `expected "*/" to close this comment, found the end of the file`)
				return
			}
			l.skipTo(l.at + length + 4)
		default:
			return
		}
	}
}

// advance takes the next token.
func (l *lexer) advance() token {
	l.last = l.token
	l.skipSpace()
	rest := l.text[l.at:]
	kind, length := symbol, 1
	switch {
	case rest == "":
		kind, length = end, 0
	case isLetter(rest[0]) || lines.IsDigit(rest[0]):
		if kind = word; lines.IsDigit(rest[0]) {
			kind = number
		}
		for length < len(rest) && (isLetter(rest[length]) || lines.IsDigit(rest[length]) || rest[length] == '\'' || rest[length] == '-' && kind == word) {
			length++
		}
	case rest[0] == '"':
		if kind, length = quoted, strings.IndexByte(rest[1:], '"')+2; length == 1 {
			l.failAt(l.here(symbol, 1), "expected a quotation mark to close this string, found the end of the file")
			return l.last
		}
	case len(rest) > 1 && (rest[1] == '=' && strings.IndexByte("=!<>", rest[0]) >= 0 || rest[:2] == "->"):
		length = 2
	default:
		_, length = utf8.DecodeRuneInString(rest)
	}
	if l.token = l.here(kind, length); kind == quoted {
		l.skipTo(l.at + length)
	} else {
		l.at += length
	}
	return l.last
}

// peek returns the text of the token after the next.
func (l *lexer) peek() string {
	ahead := *l
	ahead.advance()
	return ahead.token.text
}

// skipPast drops the text, tokens or not, from the next token to the end of closer.
func (l *lexer) skipPast(closer, what string) {
	length := strings.Index(l.text[l.at:], closer)
	if length < 0 {
		l.failAt(l.token, "expected %q to close %s, found the end of the file", closer, what)
		return
	}
	l.skipTo(l.at + length)
	l.token = l.here(symbol, len(closer))
	l.at += len(closer)
	l.advance()
}

// since returns the text from a token to the last one taken.
func (l *lexer) since(first token) string {
	if l.err != nil {
		return ""
	}
	return l.text[first.offset : l.last.offset+len(l.last.text)]
}

func (l *lexer) column(t token) int {
	if t.offset-t.lineStart > 1000 { // counting would make a file of one line quadratic
		return t.offset - t.lineStart + 1
	}
	return utf8.RuneCountInString(l.text[t.lineStart:t.offset]) + 1
}

func (l *lexer) failAt(t token, format string, args ...any) {
	l.failIn(t.line, l.column(t), format, args...)
}

func (l *lexer) failIn(line, column int, format string, args ...any) {
	if l.err == nil {
		l.err = &Error{l.name, line, column, fmt.Sprintf(format, args...)}
	}
	l.at = len(l.text)
	l.token = l.here(end, 0)
}

func (l *lexer) expected(what string) {
	found := "the end of the file"
	if l.token.kind != end {
		found = model.Excerpt([]byte(l.token.text))
	}
	l.failAt(l.token, "expected %s, found %s", what, found)
}

func (l *lexer) is(text string) bool { return l.token.text == text }

// take takes the next token if it is text.
func (l *lexer) take(text string) bool {
	if !l.is(text) {
		return false
	}
	l.advance()
	return true
}

func (l *lexer) need(texts ...string) {
	for _, text := range texts {
		if !l.take(text) {
			l.expected(strconv.Quote(text))
		}
	}
}

// until reports whether a list goes on, and otherwise takes its closer.
func (l *lexer) until(closer string) bool {
	if l.token.kind == end {
		l.need(closer)
		return false
	}
	return !l.take(closer)
}

// separated reads items with commas between them, and perhaps after them, up to closer.
func (l *lexer) separated(closer string, item func()) {
	for l.until(closer) {
		if item(); !l.take(",") && !l.is(closer) {
			l.expected(`"," or ` + strconv.Quote(closer))
		}
	}
}

func (l *lexer) needKind(kind tokenKind, what string) string {
	if l.token.kind != kind {
		l.expected(what)
		return ""
	}
	return l.advance().text
}

func (l *lexer) word(what string) string { return l.needKind(word, what) }

func (l *lexer) quoted(what string) string { return strings.Trim(l.needKind(quoted, what), `"`) }

func (l *lexer) integer(what string) uint64 {
	value, err := strconv.ParseUint(l.token.text, 10, 64)
	if err != nil {
		l.expected(what)
	}
	l.advance()
	return value
}
