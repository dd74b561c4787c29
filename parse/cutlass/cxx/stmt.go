package cxx

import "strings"

func isKeyword(text string) bool {
	switch text {
	case "if", "else", "for", "while", "do", "switch", "case", "return", "break", "continue":
		return true
	}
	return false
}

func (p *parser) block(i, end int) *Stmt {
	block := &Stmt{Kind: Block}
	if i > 0 {
		block.Arm = p.tokens[i-1].arm
	}
	for i < end {
		s, after := p.statement(i, end)
		if s != nil {
			s.Arm, block.List = p.tokens[i].arm.around(p.tokens[min(after, end)-1].arm), append(block.List, s)
		}
		i = after
	}
	return block
}

// statement returns nil for one that does nothing.
func (p *parser) statement(i, end int) (*Stmt, int) {
	if i >= end || !p.descend(i) {
		return nil, end
	}
	defer func() { p.depth-- }()
	i, unroll := p.prefixes(i, end)
	bracketed := p.text(i+1, end) == "("
	switch text := p.text(i, end); {
	case text == "" || text == ";" || text == "else":
		return nil, i + 1
	case text == "{":
		return p.block(i+1, p.next(i)-1), p.next(i)
	case text == "if" && (bracketed || p.text(i+2, end) == "("):
		return p.ifStatement(i, end)
	case (text == "for" || text == "while" || text == "switch") && bracketed:
		s := p.header(i+1, text == "for")
		if s.Kind, s.Unroll = Loop, unroll; text == "switch" {
			s.Kind = Switch
		}
		s.Body, i = p.statement(p.next(i+1), end)
		return s, i
	case text == "do":
		s := &Stmt{Kind: Loop, Unroll: unroll}
		if s.Body, i = p.statement(i+1, end); p.text(i, end) == "while" && p.text(i+1, end) == "(" {
			s.X, i = p.header(i+1, false).X, p.next(i+1)+1
		}
		return s, i
	case text == "case" || text == "default":
		return &Stmt{Kind: Case}, p.find(":", i, end) + 1
	case text == "break":
		return &Stmt{Kind: Break}, i + 2
	case text == "continue":
		return &Stmt{Kind: Continue}, i + 2
	case text == "return":
		to := p.find(";", i, end)
		return &Stmt{Kind: Return, X: p.expr(i+1, to)}, to + 1
	}
	if after, ok := p.typeDeclaration(i, end, nil); ok {
		return nil, after
	}
	to := p.next(i)
	for to < end && p.tokens[to].text != ";" && !isKeyword(p.tokens[to].text) {
		to = p.next(to)
	}
	s := p.simple(i, min(to, end))
	if p.text(to, end) == ";" {
		to++
	}
	return s, to
}

// prefixes skips the labels, attributes and macros that stand before a statement.
func (p *parser) prefixes(i, end int) (int, Unroll) {
	for unroll := Unmarked; ; {
		if i >= end {
			return end, unroll
		}
		t, after := &p.tokens[i], p.next(i)
		unroll = max(unroll, t.unroll)
		switch {
		case t.text == "[" && p.tokens[i+1].text == "[":
		case t.text == "try":
		case t.kind == word && t.text != "default" && p.text(after, end) == ":":
			after++
		case t.kind == word && (isMacro(t.text) || t.text == "_Pragma" || t.text == "catch"):
			if p.text(after, end) == "(" {
				after = p.next(after)
			}
			if next := p.text(after, end); !isKeyword(next) && (next != "{" || !p.holdsStatements(after)) && (!isMacro(next) || !p.tokens[after].first) {
				return i, unroll
			}
			if strings.HasSuffix(t.text, "NO_UNROLL") {
				unroll = Rolled
			} else if strings.HasSuffix(t.text, "UNROLL") {
				unroll = Unrolled
			}
		default:
			return i, unroll
		}
		i = after
	}
}

func (p *parser) ifStatement(i, end int) (*Stmt, int) {
	open := p.find("(", i, end)
	s := p.header(open, false)
	s.Kind, s.Constexpr = If, open > i+1
	if s.Body, i = p.statement(p.next(open), end); p.text(i, end) == "else" {
		s.Else, i = p.statement(i+1, end)
	}
	if s.Constexpr && p.next(open) == open+3 {
		switch p.tokens[open+1].text {
		case "true", "1":
			return s.Body, i
		case "false", "0":
			return s.Else, i
		}
	}
	return s, i
}

// header reads the brackets after if, for, while or switch.
func (p *parser) header(open int, isFor bool) *Stmt {
	s, i, end := &Stmt{}, open+1, int(p.tokens[open].match)
	if semicolon := p.find(";", i, end); semicolon < end {
		s.List, i = []*Stmt{p.simple(i, semicolon)}, semicolon+1
	} else if isFor {
		i = p.find(":", i, end) + 1
	}
	semicolon := p.find(";", i, end)
	s.X, s.Step = p.expr(i, semicolon), p.expr(semicolon+1, end)
	return s
}

func (p *parser) simple(from, to int) *Stmt {
	if p.text(from, to) == "static_assert" {
		return &Stmt{}
	}
	decls := p.variables(from, to)
	if decls == nil {
		return &Stmt{X: p.expr(from, to)}
	}
	for _, d := range decls {
		if d.Kind == Constant {
			p.scope.declare(d)
		}
	}
	return &Stmt{Decls: decls}
}
