package cxx

import (
	"slices"
	"strings"
)

// An Arm is a branch of an #if.
type Arm struct {
	Condition string // empty for an include guard
	Outer     *Arm
	If        int32    // the line of its #if
	Test      string   // its own condition; empty for an #else and an include guard
	Failed    []string // those of the arms before it
}

// Under returns the arm that is or holds this one and lies directly in another, or nil.
func (a *Arm) Under(outer *Arm) *Arm {
	for a != nil && a.Outer != outer {
		a = a.Outer
	}
	return a
}

// around returns the innermost arm that is or holds both of two, or nil.
func (a *Arm) around(b *Arm) *Arm {
	for a != nil && a != b && b.Under(a) == nil {
		a = a.Outer
	}
	return a
}

// Conditions returns those of the arm and the arms around it, outermost first.
func (a *Arm) Conditions() (conditions []string) {
	for ; a != nil; a = a.Outer {
		if a.Condition != "" {
			conditions = append(conditions, a.Condition)
		}
	}
	slices.Reverse(conditions)
	return conditions
}

// A conditional is an #if that has not reached its #endif.
type conditional struct {
	line       int32
	outer      *Arm
	earlier    string   // the negation of the arms so far
	tests      []string // and their conditions
	dropped    bool     // the present arm
	settled    bool     // all later arms are dropped
	start      int      // the first token of the present arm
	unbalanced bool     // an earlier arm opened or closed brackets
}

type preprocessor struct {
	file   *File
	open   []conditional
	arm    *Arm
	unroll Unroll
}

func (p *preprocessor) dropping() bool { return len(p.open) > 0 && p.open[len(p.open)-1].dropped }

// directiveText consumes a directive, and returns it on one line without its # and comments.
func (s *scanner) directiveText() string {
	var b strings.Builder
	for s.at++; s.at < len(s.source); {
		switch start, c := s.at, s.source[s.at]; {
		case c == '\n' && !s.continued(s.at):
			return strings.TrimSpace(b.String())
		case c == '"':
			s.quoted()
			b.WriteString(s.source[start:s.at])
		case c == '/' && s.comment():
			b.WriteByte(' ')
		case c <= ' ' || c == '\\':
			if s.skipTo(s.at + 1); !strings.HasSuffix(b.String(), " ") {
				b.WriteByte(' ')
			}
		default:
			s.at++
			b.WriteByte(c)
		}
	}
	return strings.TrimSpace(b.String())
}

func cutWord(text string) (word, rest string) {
	n := 0
	for n < len(text) && inWord(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

func (s *scanner) directive() {
	line := s.line
	name, rest := cutWord(s.directiveText())
	switch rest = strings.TrimSpace(rest); name {
	case "ifdef", "elifdef":
		rest = "defined(" + rest + ")"
	case "ifndef", "elifndef":
		rest = "!defined(" + rest + ")"
	}
	switch name {
	case "if", "ifdef", "ifndef":
		if len(s.open) == MaxDepth && !s.dropping() {
			s.file.problem(line, "#if is nested more than %d deep; what it holds is left out", MaxDepth)
		}
		s.open = append(s.open, conditional{line: line, outer: s.arm, settled: s.dropping() || len(s.open) >= MaxDepth})
		s.enterArm(rest)
	case "elif", "elifdef", "elifndef", "else", "endif":
		if len(s.open) == 0 {
			s.file.problem(line, "this #%s has no #if", name)
			return
		}
		if s.leaveArm(); name == "endif" {
			s.arm, s.open = s.open[len(s.open)-1].outer, s.open[:len(s.open)-1]
		} else {
			s.enterArm(rest)
		}
	default:
		if !s.dropping() && s.file.Macros != nil {
			s.otherDirective(name, rest)
		}
	}
}

func (s *scanner) otherDirective(name, rest string) {
	switch subject, text := cutWord(rest); {
	case name == "include":
		s.file.Includes = append(s.file.Includes, strings.Trim(rest, `"<>`))
	case name == "pragma" && subject == "unroll" && text == "":
		s.unroll = Unrolled
	case name == "pragma" && (subject == "unroll" && strings.Trim(text, " ()") == "1" || subject == "nounroll"):
		s.unroll = Rolled
	case name == "define":
		if earlier := s.file.Macros[subject]; earlier == nil || earlier[0] != text {
			s.file.Macros[subject] = append(earlier, text)
		}
		if s.arm != nil && s.arm.Condition == "#if !defined("+subject+")" && s.open[len(s.open)-1].start == len(s.tokens) {
			s.arm.Condition, s.arm.Test = "", ""
		}
	}
}

// enterArm starts an arm; that of an #else has no condition.
func (s *scanner) enterArm(condition string) {
	c := &s.open[len(s.open)-1]
	bare := strings.Trim(condition, "() ")
	c.start, c.dropped = len(s.tokens), c.settled || bare == "0" || bare == "false"
	if c.dropped {
		return
	}
	text, arm := c.earlier, &Arm{Outer: c.outer, If: c.line, Failed: c.tests}
	if bare == "" || bare == "1" || bare == "true" {
		c.settled = true
	} else {
		if text = condition; c.earlier != "" && strings.Contains(text, "||") {
			text = "(" + text + ")"
		}
		text, c.earlier = both(c.earlier, text), both(c.earlier, Not(condition))
		arm.Test, c.tests = condition, append(c.tests, condition)
	}
	if s.arm = c.outer; text != "" {
		s.arm, arm.Condition = arm, "#if "+text
	}
}

func both(a, b string) string {
	const longest = 400
	switch {
	case a == "":
		return b
	case len(a) > longest:
		return "… && " + b
	}
	return a + " && " + b
}

// Not returns the text of the opposite of a condition.
func Not(condition string) string {
	compares := strings.Count(condition, "<") != strings.Count(condition, ">")
	if compares || strings.ContainsAny(condition, " &|=+-*/%^?") {
		return "!(" + condition + ")"
	}
	if opposite, ok := strings.CutPrefix(condition, "!"); ok {
		return opposite
	}
	return "!" + condition
}

// leaveArm keeps the brackets even where several arms each open or close the same one: only the first arm's counts.
func (s *scanner) leaveArm() {
	c := &s.open[len(s.open)-1]
	var opened, unmatched []int
	for i := c.start; i < len(s.tokens); i++ {
		if t := &s.tokens[i]; t.opens() {
			opened = append(opened, i)
		} else if t.closes() && len(opened) > 0 {
			opened = opened[:len(opened)-1]
		} else if t.closes() {
			unmatched = append(unmatched, i)
		}
	}
	unmatched = append(unmatched, opened...)
	if c.unbalanced {
		for _, i := range unmatched {
			s.tokens[i].text = ";"
		}
	}
	c.unbalanced = c.unbalanced || len(unmatched) > 0
}

func (p *preprocessor) finish() {
	if len(p.open) > 0 {
		p.file.problem(p.open[len(p.open)-1].line, "this #if has no #endif")
	}
}
