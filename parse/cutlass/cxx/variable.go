package cxx

// A head is the part of a declaration before its initialiser.
type head struct {
	typeFrom, typeTo      int // the last name before the declared one, without const, * and &
	name                  int // -1 if there is only a type
	end                   int
	constant, shared, ref bool
}

// isAttribute reports whether a word is followed by brackets that say nothing of a name or a type.
func isAttribute(text string) bool {
	switch text {
	case "alignas", "__align__", "__attribute__", "__declspec", "__launch_bounds__", "__cluster_dims__", "__maxnreg__", "noexcept", "requires":
		return true
	}
	return false
}

func isSpecifier(text string) bool {
	switch text {
	case "static", "inline", "extern", "mutable", "register", "enum", "__shared__", "__grid_constant__", "*", "&", "&&":
		return true
	}
	return isNoise(text)
}

// qualified returns the end of the name that starts at a token, such as a::b<c>::d.
func (p *parser) qualified(i, end int) int {
	for {
		for p.text(i, end) == "::" || p.text(i, end) == "template" {
			i++
		}
		if !p.isWord(i, end) {
			return i
		}
		if i++; p.opensAngle(i, end) || p.tokens[i-1].text == "decltype" && p.text(i, end) == "(" {
			i = p.next(i)
		}
		if p.text(i, end) != "::" {
			return i
		}
	}
}

func (p *parser) head(i, end int) head {
	h := head{name: -1}
	var lastFrom, lastTo int
	for i < end {
		switch t := &p.tokens[i]; {
		case t.text == "[" && p.tokens[i+1].text == "[":
			i = p.next(i)
		case p.text(i+1, end) == "(" && (isAttribute(t.text) || isMacro(t.text) && p.isWord(p.next(i+1), end)):
			i = p.next(i + 1)
		case t.text == "constexpr" || isSpecifier(t.text):
			h.constant = h.constant || t.text == "constexpr" || t.text == "const"
			h.shared = h.shared || t.text == "__shared__"
			h.ref = h.ref || t.text[0] == '&'
			i++
		case t.kind == word && t.text != "and" && t.text != "or" && t.text != "not" || t.text == "::":
			h.typeFrom, h.typeTo, lastFrom = lastFrom, lastTo, i
			i = p.qualified(i, end)
			lastTo = i
		default:
			end = i
		}
	}
	if h.end = end; h.typeTo > 0 && lastTo == lastFrom+1 {
		h.name = lastFrom
	} else {
		h.typeFrom, h.typeTo = lastFrom, lastTo
	}
	return h
}

// variables reads a declaration of variables. It returns nil if the tokens are something else.
func (p *parser) variables(from, end int) (decls []*Decl) {
	h := p.head(from, end)
	next := p.text(h.end, end)
	if h.name < 0 {
		if next != "[" || h.typeTo == 0 || p.tokens[h.typeFrom].text != "auto" {
			return nil
		}
		d := &Decl{Line: int(p.tokens[h.end].line), In: p.scope, Names: []string{}}
		p.split(h.end+1, int(p.tokens[h.end].match), func(from, _ int) { d.Names = append(d.Names, p.tokens[from].text) })
		d.Init = p.initialiser(p.next(h.end), end)
		return []*Decl{d}
	}
	switch next {
	case "", "=", "(", "{", "[", ",", ":":
	default:
		return nil
	}
	typ := p.expr(h.typeFrom, h.typeTo)
	p.split(h.name, end, func(i, to int) {
		for isSpecifier(p.text(i, to)) {
			i++
		}
		if p.isWord(i, to) {
			d := &Decl{Name: p.tokens[i].text, Line: int(p.tokens[i].line), Type: typ, Init: p.initialiser(i+1, to), In: p.scope, Shared: h.shared}
			if p.text(i+1, to) == "[" {
				d.Extent = p.expr(i+2, p.next(i+1)-1)
			}
			if decls = append(decls, d); h.constant && d.Init != nil {
				d.Kind = Constant
			}
		}
	})
	return decls
}

func (p *parser) initialiser(i, end int) *Expr {
	for p.text(i, end) == "[" {
		i = p.next(i)
	}
	switch p.text(i, end) {
	case "=":
		return p.expr(i+1, end)
	case "(", "{":
		return p.node(Expr{Kind: List, Args: p.arguments(i)}, i, i, p.next(i))
	}
	return nil
}

// parameter reads one of a function or a template.
func (p *parser) parameter(from, end int) *Decl {
	h := p.head(from, end)
	d := &Decl{Type: p.expr(h.typeFrom, h.typeTo), Line: int(p.tokens[from].line), In: p.scope, Ref: h.ref}
	if h.name >= 0 {
		d.Name, d.Line = p.tokens[h.name].text, int(p.tokens[h.name].line)
	}
	if equals := p.find("=", h.end, end); equals < end {
		d.Init = p.expr(equals+1, end)
	}
	return d
}

func (p *parser) parameters(f *Func, open int) {
	p.split(open+1, int(p.tokens[open].match), func(from, to int) {
		d := p.parameter(from, to)
		f.Params = append(f.Params, d)
		if p.find("...", from, to) < to {
			f.Variadic = true
		} else if d.Init == nil && (to > from+1 || p.tokens[from].text != "void") {
			f.Required = len(f.Params)
		}
	})
}

func (p *parser) templateParameters(open int) (decls []*Decl) {
	p.split(open+1, int(p.tokens[open].match), func(from, to int) {
		if equals := p.find("=", from, to); equals > from && p.tokens[equals-1].kind == word {
			name := &p.tokens[equals-1]
			decls = append(decls, &Decl{Kind: Parameter, Name: name.text, Line: int(name.line)})
		}
	})
	return decls
}
