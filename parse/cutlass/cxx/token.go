package cxx

import (
	"fmt"
	"strings"

	"stagelight/parse/lines"
)

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	literal
)

type token struct {
	text         string
	arm          *Arm
	offset, line int32
	match        int32 // for a bracket, the index of its partner; 0 for an opening one without
	indent       int16 // of its line
	kind         tokenKind
	first        bool   // on its line
	unroll       Unroll // what a #pragma just before it says
}

type scanner struct {
	preprocessor
	source string
	at     int
	line   int32
	tokens []token
}

// scan returns the tokens of all arms of the preprocessor but those that are literally false.
func scan(source string, file *File) []token {
	s := &scanner{source: source, line: 1, tokens: make([]token, 0, len(source)/5+1)}
	s.file = file
	first, indent := true, 0
	for s.at < len(source) {
		switch c := source[s.at]; {
		case c == '\n':
			s.at, s.line, first, indent = s.at+1, s.line+1, true, 0
		case strings.HasPrefix(source[s.at:], "\x1b["): // a terminal's colour
			s.at = len(source) - len(strings.TrimPrefix(strings.TrimLeft(source[s.at+2:], "0123456789;"), "m"))
		case c <= ' ' || c == '\\':
			if s.at++; first {
				indent++
			}
		case c == '/' && s.comment():
		case c == '#' && first:
			s.directive()
		default:
			start, line := s.at, s.line
			if kind := s.token(); !s.dropping() {
				s.tokens = append(s.tokens, token{
					text: source[start:s.at], arm: s.arm, offset: int32(start), line: line,
					indent: int16(indent), kind: kind, first: first, unroll: s.unroll,
				})
			}
			first, s.unroll = false, Unmarked
		}
	}
	s.finish()
	return s.tokens
}

// Words calls visit for each name in some source, outside its directives, with the token after it.
func Words(source string, visit func(name, next string, line int)) {
	tokens := append(scan(source, &File{}), token{})
	for i, t := range tokens {
		if t.kind == word {
			visit(t.text, tokens[i+1].text, int(t.line))
		}
	}
}

func (f *File) problem(line int32, format string, args ...any) {
	const most = 1000
	if len(f.Problems) < most {
		f.Problems = append(f.Problems, Problem{int(line), fmt.Sprintf(format, args...)})
	}
}

// skipTo moves forward over text that may hold line ends.
func (s *scanner) skipTo(end int) {
	s.line, s.at = s.line+int32(strings.Count(s.source[s.at:end], "\n")), end
}

// skipPast moves past the closing mark of a comment or a raw string.
func (s *scanner) skipPast(from int, mark, what string) {
	n := strings.Index(s.source[from:], mark)
	if n < 0 {
		s.file.problem(s.line, "this %s never ends", what)
		s.skipTo(len(s.source))
		return
	}
	s.skipTo(from + n + len(mark))
}

// continued reports whether the line end at an offset follows a backslash.
func (s *scanner) continued(offset int) bool {
	return strings.HasSuffix(strings.TrimSuffix(s.source[:offset], "\r"), `\`)
}

// comment skips a comment, if one starts here.
func (s *scanner) comment() bool {
	switch rest := s.source[s.at:]; {
	case strings.HasPrefix(rest, "/*"):
		s.skipPast(s.at+2, "*/", "comment")
	case strings.HasPrefix(rest, "//"):
		for {
			n := strings.IndexByte(s.source[s.at:], '\n')
			if n < 0 {
				s.at = len(s.source)
				break
			}
			if s.at += n; !s.continued(s.at) {
				break
			}
			s.skipTo(s.at + 1)
		}
	default:
		return false
	}
	return true
}

func inWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || lines.IsDigit(c) || c >= 0x80
}

func (s *scanner) token() tokenKind {
	start := s.at
	switch c := s.source[start]; {
	case lines.IsDigit(c):
		for s.at < len(s.source) && (inWord(s.source[s.at]) || s.source[s.at] == '.' ||
			s.source[s.at] == '\'' && s.at+1 < len(s.source) && inWord(s.source[s.at+1])) {
			s.at++
		}
		return literal
	case inWord(c):
		for s.at < len(s.source) && inWord(s.source[s.at]) {
			s.at++
		}
		if s.at < len(s.source) && s.source[s.at] == '"' && s.rawString(s.source[start:s.at]) {
			return literal
		}
		return word
	case c == '"' || c == '\'':
		s.quoted()
		return literal
	}
	s.at += operatorLength(s.source[start:])
	return punctuation
}

func (s *scanner) rawString(prefix string) bool {
	const longestDelimiter = 16
	switch prefix {
	case "R", "LR", "uR", "UR", "u8R":
		rest := s.source[s.at+1:]
		if delimiter, _, ok := strings.Cut(rest[:min(len(rest), longestDelimiter+1)], "("); ok {
			s.skipPast(s.at, ")"+delimiter+`"`, "raw string")
			return true
		}
	}
	return false
}

// quoted skips a string or a character. One that is not closed ends with its line.
func (s *scanner) quoted() {
	quote, end := s.source[s.at], s.at+1
	for ; end < len(s.source) && (s.source[end] != '\n' || s.continued(end)); end++ {
		if c := s.source[end]; c == quote {
			end++
			break
		} else if c == '\\' {
			end++
		}
	}
	s.skipTo(min(end, len(s.source)))
}

// operatorLength leaves >> as two tokens, since it may close two templates.
func operatorLength(text string) int {
	if strings.HasPrefix(text, "...") {
		return 3
	}
	switch text[:min(2, len(text))] {
	case "::", "->", "++", "--", "&&", "||", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<":
		return 2
	}
	return 1
}
