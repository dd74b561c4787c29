// Package search finds the rows whose text matches a regular expression.
//
// Package regexp is too slow for whole traces, so only its parser is used. Blocks
// of rows are first scanned for a literal that every match must contain, and what
// is left goes through an automaton that takes one table look-up per byte.
package search

import (
	"bytes"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
)

// blockBytes is how much text is scanned at once: it stays in the cache.
const blockBytes = 64 << 10

// A Matcher is a compiled pattern. It is not safe for concurrent use.
type Matcher struct {
	literal   []byte // part of every match; may be empty
	automaton *automaton

	block []byte
	ends  []int
}

// Compile reads a case-sensitive pattern in the syntax of package regexp. A row
// has several lines, so ^ and $ match at the ends of each.
func Compile(pattern string) (*Matcher, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl&^syntax.OneLine)
	if err != nil {
		return nil, patternError{err}
	}
	tree = tree.Simplify()
	program, err := syntax.Compile(tree)
	if err != nil {
		return nil, patternError{err}
	}
	return &Matcher{literal: []byte(requiredLiteral(tree)), automaton: newAutomaton(program)}, nil
}

type patternError struct{ cause error }

func (e patternError) Unwrap() error { return e.cause }

func (e patternError) Error() string {
	if fault, ok := errors.AsType[*syntax.Error](e.cause); ok {
		return fmt.Sprintf(`bad pattern: %s in %s (put \ before a sign such as ( [ + * to find it as it is)`, fault.Code, "`"+fault.Expr+"`")
	}
	return "bad pattern: " + e.cause.Error()
}

// Literal returns text, perhaps none, that is part of every match and lies within one line.
func (m *Matcher) Literal() []byte {
	return slices.MaxFunc(bytes.Split(m.literal, []byte("\n")), func(a, b []byte) int { return len(a) - len(b) })
}

// Match reports whether text contains a match.
func (m *Matcher) Match(text []byte) bool {
	return bytes.Contains(text, m.literal) && m.automaton.match(text)
}

// Rows is [Matcher.AppendRows] for many rows. It calls progress now and then, and stops at its error.
func (m *Matcher) Rows(first, end int, appendText func(dst []byte, row int) []byte, progress func(share float64) error) ([]int32, error) {
	const step = 4096
	var hits []int32
	for row := first; row < end; row += step {
		if err := progress(float64(row-first) / float64(end-first)); err != nil {
			return nil, err
		}
		hits = m.AppendRows(hits, row, min(row+step, end), appendText)
	}
	return hits, nil
}

// AppendRows appends, in order, those of the rows [first, end) that match. It gets their text, in order too, from appendText.
func (m *Matcher) AppendRows(hits []int32, first, end int, appendText func(dst []byte, row int) []byte) []int32 {
	for ; first < end; first += len(m.ends) {
		block, ends := m.block[:0], m.ends[:0]
		for row := first; row < end && len(block) < blockBytes; row++ {
			block = appendText(block, row)
			ends = append(ends, len(block))
		}
		hits, m.block, m.ends = m.appendHits(hits, first, block, ends), block, ends
	}
	return hits
}

// appendHits adds the matching rows of a block, in which row first+i stops at ends[i].
func (m *Matcher) appendHits(hits []int32, first int, block []byte, ends []int) []int32 {
	for i, start := 0, 0; i < len(ends); i++ {
		at := bytes.Index(block[start:], m.literal)
		if at < 0 {
			break
		}
		for reach := start + at + len(m.literal); ends[i] < reach; i++ {
			start = ends[i]
		}
		if m.automaton.match(block[start:ends[i]]) {
			hits = append(hits, int32(first+i))
		}
		start = ends[i]
	}
	return hits
}
