package cxx

// An angleMatcher guesses which < and > enclose template arguments. Within one pair
// of brackets and one statement, it pairs each > with the last < that follows a name.
// If a < is left over, it tries again without those that follow the name of a value.
type angleMatcher struct {
	tokens []token
	values map[string]bool // names that are declared as numbers somewhere
}

func matchAngles(tokens []token) {
	m := angleMatcher{tokens, map[string]bool{}}
	for i := 1; i+1 < len(tokens); i++ {
		if tokens[i].kind == word && isNumberType(tokens[i-1].text) && tokens[i+1].text != "(" && tokens[i+1].text != "<" {
			m.values[tokens[i].text] = true
		}
	}
	m.group(0, len(tokens))
}

func isNumberType(name string) bool {
	switch name {
	case "int", "bool", "unsigned", "long", "float", "size_t", "int32_t", "uint32_t", "int64_t", "uint64_t", "const":
		return true
	}
	return false
}

func (m *angleMatcher) group(from, to int) {
	var angles []int
	for i := from; i < to; i++ {
		switch t := &m.tokens[i]; {
		case t.opens():
			m.group(i+1, int(t.match))
			i = int(t.match)
		case t.text == ">" && angles != nil || t.text == "<" && i > from && m.mayOpen(i):
			angles = append(angles, i)
		case t.text == ";":
			m.statement(angles)
			angles = nil
		}
	}
	m.statement(angles)
}

// spaced reports whether a token has blanks on both sides, as operators do.
func (m *angleMatcher) spaced(i int) bool {
	if i+1 == len(m.tokens) {
		return false
	}
	before, t, after := &m.tokens[i-1], &m.tokens[i], &m.tokens[i+1]
	return int(before.offset)+len(before.text) < int(t.offset) && t.offset+1 < after.offset && !after.first
}

func (m *angleMatcher) mayOpen(i int) bool {
	name := &m.tokens[i-1]
	return name.text == "]" && m.tokens[name.match+1].text == "&" && int(name.match)+2 == i-1 || // [&]<class T>
		name.kind == word && name.text != "operator" && (!m.values[name.text] || !m.spaced(i))
}

func (m *angleMatcher) statement(angles []int) {
	if len(angles) < 2 {
		return
	}
	if unclosed, strays := m.pair(angles, false); unclosed > 0 {
		if fewer, more := m.pair(angles, true); fewer >= unclosed || more > strays {
			m.pair(angles, false)
		}
	}
}

// pair returns how many < and > it left without a partner.
func (m *angleMatcher) pair(angles []int, wary bool) (unclosed, strays int) {
	var open []int
	for _, i := range angles {
		t := &m.tokens[i]
		t.match = 0
		switch last := len(open) - 1; {
		case t.text == "<":
			if !wary || !m.values[m.tokens[i-1].text] && !m.spaced(i) {
				open = append(open, i)
			}
		case last < 0 || m.compares(open[last], i):
			strays++
		default:
			t.match, m.tokens[open[last]].match, open = int32(open[last]), int32(i), open[:last]
		}
	}
	return len(open), strays
}

// compares recognises the likes of a < b && c > d.
func (m *angleMatcher) compares(less, greater int) bool {
	if greater+1 < len(m.tokens) && m.tokens[greater+1].kind == literal {
		return true
	}
	if name := m.tokens[less-1].text; name == "template" || !m.values[name] && (!m.spaced(less) || !m.spaced(greater)) {
		return false
	}
	const farthest = 100
	for i := less; i < min(greater, less+farthest); i++ {
		switch m.tokens[i].text {
		case "&&", "||", "and", "or", "?":
			return true
		}
	}
	return false
}
