package calyx

import (
	"strings"

	"stagelight/model/calyx"
)

// block reads statements in braces. One stands for itself; none or several make a seq.
func (p *parser) block(s *scope, parent *calyx.Node) *calyx.Node {
	n := &calyx.Node{Kind: calyx.Seq, Implicit: true, Line: p.token.line, Column: p.column(p.token)}
	if p.statements(s, n); len(n.Children) == 1 {
		n = n.Children[0]
		n.Parent = nil
	}
	p.admit(parent, n)
	return n
}

func (p *parser) statements(s *scope, n *calyx.Node) {
	for p.need("{"); p.until("}"); {
		child := p.statement(s)
		p.admit(n, child)
		n.Children = append(n.Children, child)
	}
	n.EndLine = p.last.line
	n.Adopt()
}

// admit checks that static control holds nothing dynamic.
func (p *parser) admit(parent, n *calyx.Node) {
	if parent == nil || !parent.Static || n.Static || n.Kind == calyx.Empty {
		return
	}
	found := "the dynamic " + n.Kind.String()
	if n.Implicit {
		found = `a block of statements, which is a dynamic seq; write "static seq { … }" in it`
	} else if !n.Kind.IsContainer() {
		found += " of " + n.Name
	}
	p.failIn(n.Line, n.Column, "expected a static statement in the static %s of line %d, found %s", parent.Kind, parent.Line, found)
}

func (p *parser) statement(s *scope) *calyx.Node {
	p.enter("control is")
	defer p.leave()
	n := &calyx.Node{Line: p.token.line, Column: p.column(p.token)}
	n.Attrs = p.atAttrs()
	if p.atKeyword("static") {
		p.advance()
		if n.Static = true; p.is("<") {
			n.Latency = p.latency()
		}
	}
	switch {
	case p.atKeyword("seq", "par"):
		if n.Kind = calyx.Seq; p.advance().text == "par" {
			n.Kind = calyx.Par
		}
		p.statements(s, n)
	case p.atKeyword("if"):
		p.branch(s, n)
	case p.atKeyword("while") && !n.Static:
		n.Kind = calyx.While
		p.condition(s, n)
		n.Children = []*calyx.Node{p.block(s, n)}
	case p.atKeyword("repeat"):
		p.advance()
		n.Kind, n.Count = calyx.Repeat, p.integer("the number of repeats")
		n.Children = []*calyx.Node{p.block(s, n)}
	case p.atKeyword("invoke"):
		p.invoke(s, n)
	case n.Static:
		p.expected(`"seq", "par", "if", "repeat" or "invoke"`)
	case !p.take(";"):
		p.enable(s, n)
	}
	n.EndLine = p.last.line
	n.Adopt()
	return n
}

func (p *parser) enable(s *scope, n *calyx.Node) {
	at := p.token
	n.Kind, n.Name = calyx.Enable, p.word(`a control statement or "}"`)
	p.need(";")
	_, declared := s.lines[n.Name]
	switch g := s.groups[n.Name]; {
	case g != nil && g.Timing == calyx.Comb:
		p.failAt(at, `expected a group that takes time, found the comb group %s, which can only follow "with"`, n.Name)
	case g != nil:
		n.Static = g.Timing == calyx.Static
	case s.cells[n.Name]:
		p.failAt(at, `expected a group, found the cell %s, which needs "invoke"`, n.Name)
	case declared:
		p.failAt(at, "expected a group, found the fsm %s, which the compiler cannot name or profile", n.Name)
	default:
		p.failAt(at, "expected a group, found %s, which is not declared", n.Name)
	}
}

func (p *parser) combGroup(s *scope) string {
	if g := s.groups[p.token.text]; g == nil || g.Timing != calyx.Comb {
		p.expected("the name of a comb group")
	}
	return p.advance().text
}

func (p *parser) condition(s *scope, n *calyx.Node) {
	p.advance()
	if n.Port = p.port("the port to test"); !n.Static && p.take("with") {
		n.Cond = &calyx.Node{Kind: calyx.Condition, Line: p.token.line, EndLine: p.token.line, Column: p.column(p.token)}
		n.Cond.Name = p.combGroup(s)
	}
}

func (p *parser) branch(s *scope, n *calyx.Node) {
	n.Kind = calyx.If
	p.condition(s, n)
	n.Children = []*calyx.Node{p.block(s, n), {}}
	if !p.atKeyword("else") {
		return
	}
	if p.advance(); p.is("{") {
		n.Children[1] = p.block(s, n)
		return
	}
	if !p.is("if") && !p.is("static") && !p.is("@") {
		p.expected(`"{" or "if"`)
	}
	n.Children[1] = p.statement(s)
	p.admit(n, n.Children[1])
}

func (p *parser) invoke(s *scope, n *calyx.Node) {
	if p.advance(); !s.cells[p.token.text] {
		p.expected("the name of a cell")
	}
	n.Kind, n.Name = calyx.Invoke, p.advance().text
	if p.is("[") {
		n.Bindings = strings.TrimPrefix(p.bindings("[", "]"), "[]")
	}
	n.Bindings += p.bindings("(", ")") + p.bindings("(", ")")
	if p.take("with") {
		n.With = p.combGroup(s)
	}
	p.need(";")
}

func (p *parser) bindings(opener, closer string) string {
	var texts []string
	p.need(opener)
	p.separated(closer, func() {
		name := p.word("the name of a port or a cell")
		p.need("=")
		texts = append(texts, name+" = "+p.value())
	})
	return opener + strings.Join(texts, ", ") + closer
}
