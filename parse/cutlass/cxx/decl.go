package cxx

// declarations reads the inside of a file, a namespace or a struct.
func (p *parser) declarations(i, end int) {
	var template []*Decl
	for i < end {
		switch text := p.tokens[i].text; {
		case text == "template" && p.opensAngle(i+1, end):
			template, i = append(template, p.templateParameters(i+1)...), p.next(i+1)
			continue
		case text == "namespace" || text == "extern" && p.text(i+2, end) == "{":
			for i < end && p.tokens[i].text != "{" && p.tokens[i].text != ";" {
				i = p.next(i)
			}
			if p.text(i, end) == "{" {
				p.declarations(i+1, p.next(i)-1)
				i = p.next(i)
			}
		case text == ";" || text == ":" || p.text(i+1, end) == ":":
			i = p.next(i)
		case text == "static_assert":
			i = p.find(";", i, end)
		default:
			after, ok := p.typeDeclaration(i, end, template)
			if !ok {
				after = p.member(i, end, template)
			}
			i = after
		}
		template = nil
	}
}

// typeDeclaration reads an alias, a struct or an enum, if one starts at a token.
func (p *parser) typeDeclaration(i, end int, template []*Decl) (after int, ok bool) {
	switch p.tokens[i].text {
	case "using":
		to := p.find(";", i, end)
		if equals := p.find("=", i, to); equals < to {
			p.alias(i+1, p.expr(equals+1, to), template)
		}
		return to + 1, true
	case "typedef":
		if after, ok := p.structure(i+1, end, nil); ok {
			return after, true
		}
		to := p.find(";", i, end)
		if h := p.head(i+1, to); h.name >= 0 {
			p.alias(h.name, p.expr(h.typeFrom, h.typeTo), nil)
		}
		return to + 1, true
	case "enum":
		to := p.find(";", i, end)
		if open := p.find("{", i, to); open < to {
			p.split(open+1, p.next(open)-1, func(from, to int) {
				if p.text(from+1, to) == "=" {
					p.scope.declare(&Decl{Kind: Constant, Name: p.tokens[from].text, Line: int(p.tokens[from].line), Init: p.expr(from+2, to)})
				}
			})
			return to + 1, true
		}
	}
	return p.structure(i, end, template)
}

func (p *parser) alias(name int, typ *Expr, template []*Decl) {
	d := &Decl{Kind: Alias, Name: p.tokens[name].text, Line: int(p.tokens[name].line), Type: typ}
	if p.scope.declare(d); template != nil {
		d.Body = &Scope{Parent: p.scope, File: p.file}
		for _, parameter := range template {
			d.Body.declare(parameter)
			d.Body.Fields = append(d.Body.Fields, parameter)
		}
	}
}

func (p *parser) structure(i, end int, template []*Decl) (after int, ok bool) {
	if text := p.text(i, end); text != "struct" && text != "class" && text != "union" {
		return i, false
	}
	s := &Scope{Parent: p.scope, Line: int(p.tokens[i].line), Union: p.tokens[i].text == "union", File: p.file}
	bases := -1
	for i++; p.text(i, end) != "{"; i = p.next(i) {
		switch text := p.text(i, end); {
		case text == "" || text == ";" || text == "=" || text == "struct" || text == "class" || text == "union":
			return i, false
		case bases >= 0:
		case text == ":":
			bases = i + 1
		case text == "(" && !isAttribute(p.tokens[i-1].text) && !isMacro(p.tokens[i-1].text):
			return i, false
		case p.tokens[i].kind == word && text != "final" && p.text(i+1, end) != "(":
			s.Name = text
		}
	}
	if bases >= 0 {
		p.split(bases, i, func(from, to int) {
			if text := p.tokens[from].text; text == "public" || text == "private" || text == "protected" {
				from++
			}
			s.Bases = append(s.Bases, p.expr(from, to))
		})
	}
	for _, parameter := range template {
		s.declare(parameter)
	}
	p.scope.declare(&Decl{Kind: Struct, Name: s.Name, Line: s.Line, Body: s})
	p.file.Structs, p.scope = append(p.file.Structs, s), s
	p.declarations(i+1, p.next(i)-1)
	p.scope, i = s.Parent, p.next(i)
	if p.isWord(i, end) && p.text(i+1, end) == ";" {
		p.field(&Decl{Name: p.tokens[i].text, Line: int(p.tokens[i].line), Type: &Expr{Kind: Name, Text: s.Name, source: s.Name}})
		i++
	} else if s.Name == "" { // its members are those of the struct around it
		for _, d := range s.Names {
			if p.scope.Names[d.Name] == nil {
				p.scope.declare(d)
				d.In = s
			}
		}
	}
	return i, true
}

func (p *parser) field(d *Decl) {
	if p.scope.declare(d); d.Kind == Variable {
		p.scope.Fields = append(p.scope.Fields, d)
	}
}

// A signature is where the parts of a function's head are.
type signature struct {
	name, parameters, inits int // -1 for none
	text                    string
}

// member reads a function or a declaration of variables.
func (p *parser) member(from, end int, template []*Decl) int {
	s, settled := signature{-1, -1, -1, ""}, false
	for i := from; i < end; i = p.next(i) {
		switch text := p.tokens[i].text; text {
		case "template", "namespace", "using", "public", "private", "protected", "struct", "class", "static_assert":
			if i > from && p.tokens[i-1].text != "::" && p.tokens[i].first { // after a macro without a semicolon
				return i
			}
		case "operator":
			if s.name, s.parameters = i, p.find("(", min(i+2, end), end); s.parameters == end {
				return end
			}
			s.text = "operator" + p.source[p.tokens[min(i+1, s.parameters)].offset:p.tokens[s.parameters].offset]
			s.text, settled, i = squeeze(s.text), true, s.parameters
		case "(":
			if name := p.nameBefore(i, from); name >= 0 && !settled && (s.name < 0 || !isMacro(p.tokens[name].text) || isMacro(s.text)) {
				s.name, s.parameters, s.text = name, i, p.tokens[name].text
			}
		case ":", "->", "requires":
			if settled = s.name >= 0; settled && text == ":" {
				s.inits = i + 1
			}
		case "{":
			if s.name >= 0 && (s.inits < 0 || p.tokens[i-1].closes() || p.tokens[i-1].text == "...") {
				p.function(s, i, template)
				return p.next(i)
			}
		case "=", ";":
			to := p.find(";", i, end)
			if s.name < 0 || isMacro(s.text) {
				for _, d := range p.variables(from, to) {
					p.field(d)
				}
			}
			return to + 1
		}
	}
	return end
}

// nameBefore returns the name that round brackets may be the parameters of, or -1.
func (p *parser) nameBefore(open, from int) int {
	name := open - 1
	if name > from && p.tokens[name].text == ">" && int(p.tokens[name].match) > from {
		name = int(p.tokens[name].match) - 1
	}
	if name < from || p.tokens[name].kind != word {
		return -1
	}
	if text := p.tokens[name].text; isAttribute(text) || isKeyword(text) || text == "decltype" || text == "constexpr" {
		return -1
	}
	return name
}

func (p *parser) function(s signature, body int, template []*Decl) {
	outer, owner := p.scope, p.scope
	if qualifier := s.name - 2; qualifier >= 0 && p.tokens[s.name-1].text == "::" {
		if t := &p.tokens[qualifier]; t.text == ">" && t.match > 0 {
			qualifier = int(t.match) - 1
		}
		if d := outer.Names[p.tokens[qualifier].text]; d != nil && d.Kind == Struct {
			owner = d.Body
		}
	}
	f := p.enterFunc(&Func{Name: s.text, Line: int(p.tokens[s.name].line)}, owner)
	for _, parameter := range template {
		if known := owner.Names[parameter.Name]; owner == outer || known == nil {
			f.Scope.declare(parameter)
		}
	}
	if p.parameters(f, s.parameters); s.inits >= 0 {
		p.split(s.inits, body, func(from, to int) {
			f.Inits = append(f.Inits, &Decl{Name: p.tokens[from].text, Init: p.initialiser(p.qualified(from, to), to), In: f.Scope})
		})
	}
	f.Body = p.block(body+1, p.next(body)-1)
	p.scope = outer
}
