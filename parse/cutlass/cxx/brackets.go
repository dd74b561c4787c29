package cxx

import (
	"slices"
	"strings"
)

// MaxDepth is how deep brackets, statements and expressions may nest. What lies deeper is left out.
const MaxDepth = 200

func (t *token) opens() bool  { return t.text == "(" || t.text == "[" || t.text == "{" }
func (t *token) closes() bool { return t.text == ")" || t.text == "]" || t.text == "}" }

func closerOf(opener string) string {
	i := strings.Index("([{", opener)
	return ")]}"[i : i+1]
}

type opener struct {
	index  int
	indent int16 // of the statement that it is in
}

type matcher struct {
	file    *File
	tokens  []token // in the memory of those given, until one is added
	copied  bool
	open    []opener
	missing int // how many more { than } the rest of the file has
	skipped int // brackets beyond MaxDepth that are open
}

// matchBrackets pairs every bracket. It adds the closing ones that are missing and
// drops those with nothing to close. Where braces do not add up, indentation says which is at fault.
func matchBrackets(tokens []token, file *File) []token {
	m := &matcher{file: file, tokens: tokens[:0]}
	for i := range tokens {
		switch tokens[i].text {
		case "{":
			m.missing++
		case "}":
			m.missing--
		}
	}
	indent, starting := int16(0), true
	for _, t := range tokens {
		if starting {
			indent = t.indent
		}
		m.add(t, indent)
		starting = (t.text == "{" || t.text == "}" || t.text == ";" || t.text == ":") && (len(m.open) == 0 || m.top().text == "{")
		if t.text == "}" && !starting && len(m.open) > 0 {
			indent = m.open[len(m.open)-1].indent
		}
	}
	if len(m.open) > 0 {
		m.file.problem(m.top().line, "the file ends before this %s is closed", m.top().text)
	}
	for len(m.open) > 0 {
		m.supply()
	}
	return m.tokens
}

func (m *matcher) top() *token { return &m.tokens[m.open[len(m.open)-1].index] }

func (m *matcher) add(t token, indent int16) {
	switch {
	case t.opens() && len(m.open) >= MaxDepth:
		if m.skipped++; m.skipped == 1 {
			m.file.problem(t.line, "brackets are nested more than %d deep; what they hold is left out", MaxDepth)
		}
	case m.skipped > 0:
		if t.closes() {
			m.skipped--
		}
	case t.opens():
		m.open, m.tokens = append(m.open, opener{len(m.tokens), indent}), append(m.tokens, t)
	case t.closes():
		if m.makeRoom(t) {
			m.close(t)
		} else {
			m.file.problem(t.line, "this %s closes nothing", t.text)
		}
	default:
		for t.text == ";" && len(m.open) > 0 && m.top().text != "{" && !m.inHeader() {
			m.abandon()
		}
		m.tokens = append(m.tokens, t)
	}
}

// inHeader reports whether the innermost bracket may hold a semicolon: it follows for, if or a macro.
func (m *matcher) inHeader() bool {
	i := m.open[len(m.open)-1].index
	if i == 0 || m.tokens[i].text != "(" {
		return false
	}
	switch before := m.tokens[i-1].text; before {
	case "for", "if", "constexpr", "switch":
		return true
	default:
		return isMacro(before)
	}
}

func isMacro(name string) bool {
	return len(name) > 2 && inWord(name[0]) && !strings.ContainsFunc(name, func(c rune) bool { return 'a' <= c && c <= 'z' })
}

// makeRoom closes what stands between a closing bracket and its partner, and reports whether it has one.
func (m *matcher) makeRoom(t token) bool {
	if t.text != "}" {
		if n := len(m.open); n > 1 && m.top().text != "{" && closerOf(m.top().text) != t.text && closerOf(m.tokens[m.open[n-2].index].text) == t.text {
			m.abandon()
		}
		return len(m.open) > 0 && closerOf(m.top().text) == t.text
	}
	for len(m.open) > 0 && m.top().text != "{" {
		m.abandon()
	}
	for n := len(m.open); m.missing > 0 && t.first && n > 1 && t.indent < m.open[n-1].indent && m.tokens[m.open[n-2].index].text == "{"; n-- {
		m.abandon()
		m.missing--
	}
	if len(m.open) == 0 || m.missing < 0 && t.first && t.indent > m.open[len(m.open)-1].indent && t.indent != m.top().indent {
		m.missing++
		return false
	}
	return true
}

func (m *matcher) abandon() {
	m.file.problem(m.top().line, "this %s is never closed", m.top().text)
	m.supply()
}

func (m *matcher) supply() {
	if !m.copied {
		m.tokens, m.copied = slices.Clone(m.tokens), true
	}
	last := m.tokens[len(m.tokens)-1]
	m.close(token{text: closerOf(m.top().text), offset: last.offset, line: last.line})
}

func (m *matcher) close(t token) {
	t.match, m.top().match = int32(m.open[len(m.open)-1].index), int32(len(m.tokens))
	m.open, m.tokens = m.open[:len(m.open)-1], append(m.tokens, t)
}
