package calyx

import (
	"slices"
	"strconv"
	"strings"

	"stagelight/model/calyx"
)

// atKeyword tells a keyword from a port or a cell of the same name.
func (p *parser) atKeyword(keywords ...string) bool {
	if !slices.Contains(keywords, p.token.text) {
		return false
	}
	return !slices.Contains([]string{"=", ".", "[", ";"}, p.peek())
}

func (p *parser) wire(c *calyx.Component, s *scope) {
	switch {
	case p.atKeyword("group", "comb", "static"):
		c.Groups = append(c.Groups, p.group(s))
	case p.atKeyword("fsm"):
		first := p.advance()
		name := p.declare(s, "the name of the fsm")
		p.angleAttrs()
		p.need("{")
		for depth := 1; depth > 0 && p.err == nil; {
			if !p.until("}") {
				depth--
			} else if p.advance().text == "{" {
				depth++
			}
		}
		c.Machines = append(c.Machines, calyx.Machine{Name: name, Text: p.since(first)})
	default:
		c.Wires = append(c.Wires, p.assignment(`a group, an assignment or "}"`))
	}
}

func (p *parser) group(s *scope) *calyx.Group {
	g := &calyx.Group{Line: p.token.line}
	if p.take("comb") {
		g.Timing = calyx.Comb
	} else if p.take("static") {
		g.Timing, g.Latency = calyx.Static, p.latency()
	}
	p.need("group")
	g.Name, g.Attrs = p.declare(s, "the name of the group"), p.angleAttrs()
	for p.need("{"); p.until("}"); {
		g.Assignments = append(g.Assignments, p.assignment(`an assignment or "}"`))
	}
	g.EndLine, s.groups[g.Name] = p.last.line, g
	return g
}

func (p *parser) assignment(expected string) calyx.Assignment {
	a := calyx.Assignment{Attrs: p.atAttrs()}
	target := p.port(expected)
	p.need("=")
	switch g := p.guard(); {
	case p.take("?"):
		if source := p.value(); g.text == always {
			a.Text = target + " = " + source
		} else {
			a.Text = target + " = " + g.text + " ? " + source
		}
	case g.binding != atom:
		p.expected(`"?"`)
	default:
		a.Text = target + " = " + g.text
	}
	p.need(";")
	return a
}

// port reads a port or a hole.
func (p *parser) port(what string) string {
	name := p.word(what)
	if p.take(".") {
		return name + "." + p.word("the name of a port")
	}
	if p.take("[") {
		name += "[" + p.word(`"go" or "done"`) + "]"
		p.need("]")
	}
	return name
}

// value reads a port or a constant, which it gives in decimal.
func (p *parser) value() string {
	if p.token.kind != number {
		return p.port("a port or a constant")
	}
	width, digits, _ := strings.Cut(p.token.text, "'")
	if _, err := strconv.ParseUint(width, 10, 64); err == nil && len(digits) > 1 {
		if base := strings.IndexByte("bodx", digits[0]); base >= 0 {
			if value, err := strconv.ParseUint(digits[1:], [...]int{2, 8, 10, 16}[base], 64); err == nil {
				p.advance()
				return width + "'d" + strconv.FormatUint(value, 10)
			}
		}
	}
	p.expected("a constant of at most 64 bits with its width, such as 32'd5")
	return ""
}

// A guard is held as the compiler prints it: simplified as there, and with no more parentheses than it needs.
type guard struct {
	text    string
	binding binding
}

// A binding says how loosely a guard's outermost operator binds.
type binding uint8

const (
	atom binding = iota
	negation
	comparison
	conjunction
	disjunction
)

const always = "1'd1"

func (g guard) within(outer binding) string {
	if g.binding > outer {
		return "(" + g.text + ")"
	}
	return g.text
}

func (p *parser) guard() guard {
	first := p.conjunction()
	if !p.is("|") {
		return first
	}
	// The compiler moves a negated operand to the front.
	var front []string
	back, holds := []string{first.text}, first.text == always
	for p.take("|") {
		next, second := p.conjunction(), len(front)+len(back) == 1
		switch holds = holds || next.text == always; {
		case next.binding == negation && (!second || first.binding != negation):
			front = append(front, next.text)
		case !second || next != first || next.binding == negation:
			back = append(back, next.text)
		}
	}
	slices.Reverse(front)
	if holds {
		return guard{always, conjunction}
	}
	return guard{strings.Join(append(front, back...), " | "), disjunction}
}

func (p *parser) conjunction() guard {
	first := p.term()
	if !p.is("&") {
		return first
	}
	var texts []string
	for next := first; ; next = p.term() {
		if text := next.within(conjunction); text != always && (len(texts) != 1 || text != texts[0]) {
			texts = append(texts, text)
		}
		if !p.take("&") {
			break
		}
	}
	if texts == nil {
		return guard{always, conjunction}
	}
	return guard{strings.Join(texts, " & "), conjunction}
}

func (p *parser) term() guard {
	p.enter("a guard is")
	defer p.leave()
	switch {
	case p.take("!"):
		return guard{"!" + p.term().within(negation), negation}
	case p.take("("):
		g := p.guard()
		p.need(")")
		return g
	case p.take("%"):
		return guard{"%" + p.interval(), atom}
	}
	left := p.value()
	switch p.token.text {
	case "==", "!=", "<", ">", "<=", ">=":
		return guard{left + " " + p.advance().text + " " + p.value(), comparison}
	}
	return guard{left, atom}
}

func (p *parser) interval() string {
	if !p.take("[") {
		return strconv.FormatUint(p.integer(`a cycle or "["`), 10)
	}
	first := p.integer("a cycle")
	p.need(":")
	last := p.integer("a cycle")
	if p.need("]"); last == first+1 {
		return strconv.FormatUint(first, 10)
	}
	return "[" + strconv.FormatUint(first, 10) + ":" + strconv.FormatUint(last, 10) + "]"
}
