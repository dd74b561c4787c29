package cxx

// A parser's methods read the tokens from one index up to another, between which brackets are even.
type parser struct {
	source  string
	tokens  []token
	file    *File
	scope   *Scope
	depth   int
	tooDeep bool
	spare   []Expr
	members map[[2]string]bool
}

func newParser(source string) *parser {
	file := &File{Macros: map[string][]string{}, Members: map[string][]string{}}
	file.Scope = &Scope{File: file}
	tokens := matchBrackets(scan(source, file), file)
	matchAngles(tokens)
	return &parser{source: source, tokens: tokens, file: file, scope: file.Scope, members: map[[2]string]bool{}}
}

// Parse reads a file. It never fails: see [File.Problems].
func Parse(source string) *File {
	p := newParser(source)
	p.declarations(0, len(p.tokens))
	return p.file
}

// ParseBody reads statements that were cut out of a function, as the body of one with the given name.
func ParseBody(name, source string) *File {
	p := newParser(source)
	f := p.enterFunc(&Func{Name: name, Line: 1}, p.scope)
	f.Body = p.block(0, len(p.tokens))
	return p.file
}

// ParseExpr reads one expression, such as the text of a macro.
func ParseExpr(source string) *Expr {
	p := newParser(source)
	return p.expr(0, len(p.tokens))
}

// text returns that of a token, or "" past the end.
func (p *parser) text(i, end int) string {
	if i >= end {
		return ""
	}
	return p.tokens[i].text
}

func (p *parser) isWord(i, end int) bool { return i < end && p.tokens[i].kind == word }

// opensAngle reports whether template arguments start at a token.
func (p *parser) opensAngle(i, end int) bool {
	return p.text(i, end) == "<" && p.tokens[i].match > 0 && int(p.tokens[i].match) < end
}

// next returns the index after a token, or after the brackets that it opens.
func (p *parser) next(i int) int { return max(i, int(p.tokens[i].match)) + 1 }

// find returns the first token with some text outside any brackets, or end.
func (p *parser) find(text string, i, end int) int {
	for i < end && p.tokens[i].text != text {
		i = p.next(i)
	}
	return min(i, end)
}

// split calls each for the parts between commas.
func (p *parser) split(i, end int, each func(from, to int)) {
	for i < end {
		to := p.find(",", i, end)
		each(i, to)
		i = to + 1
	}
}

// descend guards a recursion; if it returns true, the caller owes p.depth--.
func (p *parser) descend(i int) bool {
	if p.depth < 2*MaxDepth {
		p.depth++
		return true
	}
	if !p.tooDeep {
		p.tooDeep = true
		p.file.problem(p.tokens[min(i, len(p.tokens)-1)].line, "the code is nested more than %d deep; the rest of it is left out", MaxDepth)
	}
	return false
}

func (s *Scope) declare(d *Decl) {
	if d.In = s; d.Name == "" {
		return
	}
	if s.Names == nil {
		s.Names = map[string]*Decl{}
	}
	if first := s.Names[d.Name]; first != nil {
		first.Others = append(first.Others, d)
	} else {
		s.Names[d.Name] = d
	}
}

func (p *parser) enterFunc(f *Func, parent *Scope) *Func {
	f.Scope = &Scope{Name: f.Name, Parent: parent, Line: f.Line, Func: f, File: p.file}
	if parent.Methods == nil {
		parent.Methods = map[string][]*Func{}
	}
	parent.Methods[f.Name], p.file.Funcs = append(parent.Methods[f.Name], f), append(p.file.Funcs, f)
	p.scope = f.Scope
	return f
}

func (p *parser) mention(name string) {
	if f := p.scope.Func; f != nil {
		f.Mentions = append(f.Mentions, name)
	}
}
