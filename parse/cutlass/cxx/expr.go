package cxx

// node makes an expression that is placed at one token and spans others.
func (p *parser) node(e Expr, at, from, to int) *Expr {
	if len(p.spare) == 0 {
		p.spare = make([]Expr, min(256, len(p.tokens)+1))
	}
	t, last := &p.tokens[at], &p.tokens[to-1]
	e.Line, e.Offset, e.Arm = t.line, t.offset, t.arm
	e.source = p.source[p.tokens[from].offset:min(int(last.offset)+len(last.text), len(p.source))]
	made := &p.spare[0]
	*made, p.spare = e, p.spare[1:]
	return made
}

// expr reads all the tokens as one expression. It returns nil if there are none.
func (p *parser) expr(from, end int) *Expr {
	var first *Expr
	var rest []*Expr
	for i := from; i < end; {
		e, after := p.binary(i, end, 0)
		if i = max(after, i+1); first == nil {
			first = e
		} else if e != nil {
			rest = append(rest, e)
		}
	}
	if rest == nil {
		return first
	}
	return p.node(Expr{Args: append([]*Expr{first}, rest...)}, from, from, end)
}

// arguments reads what the bracket at a token holds.
func (p *parser) arguments(open int) (args []*Expr) {
	p.split(open+1, int(p.tokens[open].match), func(from, to int) {
		if e := p.expr(from, to); e != nil {
			args = append(args, e)
		}
	})
	return args
}

const (
	assigning = 1 + iota
	choosing
)

// operator returns the binary operator at a token, how tightly it binds, and its length in tokens.
func (p *parser) operator(i, end int) (text string, precedence, length int) {
	switch text = p.text(i, end); text {
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=":
		return text, assigning, 1
	case "?":
		return text, choosing, 1
	case "||", "or":
		return "||", 3, 1
	case "&&", "and":
		return "&&", 4, 1
	case "|", "^", "&":
		return text, 5, 1
	case "==", "!=":
		return text, 6, 1
	case "<", ">", "<=", ">=":
		if text == ">" && p.text(i+1, end) == ">" {
			return ">>", 8, 2
		}
		return text, 7, 1
	case "<<":
		return text, 8, 1
	case "+", "-":
		return text, 9, 1
	case "*", "/", "%":
		return text, 10, 1
	}
	return "", 0, 0
}

// longestChain bounds the depth of the tree of a + b + … and a.b.…; the rest goes on in a [Sequence].
const longestChain = 64

// binary reads operands joined by operators that bind more tightly than floor.
func (p *parser) binary(from, end, floor int) (*Expr, int) {
	if !p.descend(from) {
		return nil, end
	}
	left, i := p.unary(from, end)
	for n := 0; left != nil && n < longestChain; n++ {
		text, precedence, length := p.operator(i, end)
		if precedence <= floor {
			break
		}
		e := Expr{Kind: Binary, Text: text}
		switch precedence {
		case assigning:
			e.Kind, precedence = Assign, 0
		case choosing:
			e.Kind, e.X, precedence = Choice, left, 0
			if left, i = p.binary(i+1, end, 0); left == nil || p.text(i, end) != ":" {
				e.Kind, length = Sequence, 0
			}
		}
		var right *Expr
		if right, i = p.binary(i+length, end, precedence); right != nil || e.Kind != Binary {
			e.Args = []*Expr{left, right}
			left = p.node(e, from, from, min(i, end))
		} // or else it is a type, such as T&
	}
	p.depth--
	return left, i
}

// isNoise reports whether a word changes nothing that is read here.
func isNoise(text string) bool {
	switch text {
	case "typename", "const", "volatile", "struct", "class", "new", "__restrict__", "__restrict", "...":
		return true
	}
	return false
}

func (p *parser) unary(from, end int) (*Expr, int) {
	for isNoise(p.text(from, end)) {
		from++
	}
	switch text := p.text(from, end); text {
	case "":
		return nil, end
	case "!", "not", "-", "+", "~", "*", "&", "++", "--":
		if text == "not" {
			text = "!"
		}
		x, i := p.binary(from+1, end, 10)
		if x == nil {
			return nil, i
		}
		return p.node(Expr{Kind: Unary, Text: text, X: x}, from, from, min(i, end)), i
	}
	x, i := p.primary(from, end)
	for n := 0; x != nil && n < longestChain; n++ {
		longer, after := p.postfix(x, from, i, end)
		if after == i {
			break
		}
		x, i = longer, after
	}
	return x, i
}

func (p *parser) postfix(x *Expr, from, i, end int) (*Expr, int) {
	switch text := p.text(i, end); {
	case text == "(" || text == "{" && x.Kind == Name && !p.holdsStatements(i):
		if x.Kind == Name || x.Kind == Member {
			p.mention(x.Text)
		}
		call := p.node(Expr{Kind: Call, X: x, Args: p.arguments(i)}, from, from, p.next(i))
		call.Line, call.Offset, call.Arm = x.Line, x.Offset, x.Arm
		return call, p.next(i)
	case text == "[":
		return p.node(Expr{Kind: Index, X: x, Args: p.arguments(i)}, from, from, p.next(i)), p.next(i)
	case text == "++" || text == "--":
		return p.node(Expr{Kind: Unary, Text: text, X: x}, from, from, i+1), i + 1
	case text == "." || text == "->":
		return p.name(Member, x, from, i+1, end)
	case text == "::":
		return p.name(Name, x, from, i+1, end)
	case isNoise(text):
		return x, i + 1
	}
	return x, i
}

// name reads a word and its template arguments, after what qualifies it.
func (p *parser) name(kind ExprKind, x *Expr, from, at, end int) (*Expr, int) {
	if p.text(at, end) == "template" {
		at++
	}
	if !p.isWord(at, end) {
		return x, at
	}
	e, i := Expr{Kind: kind, X: x, Text: p.tokens[at].text}, at+1
	if p.opensAngle(i, end) {
		e.Targs, i = p.arguments(i), p.next(i)
	}
	if kind == Name && x != nil {
		p.mention(x.Text)
		if pair := [2]string{x.Text, e.Text}; !p.members[pair] {
			p.members[pair], p.file.Members[x.Text] = true, append(p.file.Members[x.Text], e.Text)
		}
	}
	return p.node(e, at, from, i), i
}

func (p *parser) primary(from, end int) (*Expr, int) {
	t, after := &p.tokens[from], p.next(from)
	switch {
	case t.kind == literal || t.text == "true" || t.text == "false" || t.text == "nullptr":
		return p.node(Expr{Kind: Literal, Text: t.text}, from, from, after), after
	case t.kind == word:
		return p.name(Name, nil, from, from, end)
	case t.text == "::":
		return p.name(Name, nil, from, from+1, end)
	case t.text == "(":
		if after < end && p.tokens[after].kind != punctuation && p.text(after, end) != "and" && p.text(after, end) != "or" && p.isCast(from) ||
			p.text(after, end) == "&" && p.tokens[after-2].text == "*" {
			return p.binary(after, end, 10)
		}
		if inner := p.expr(from+1, after-1); inner != nil {
			return inner, after
		}
		return p.node(Expr{}, from, from, after), after
	case t.text == "{" && p.holdsStatements(from):
		return p.node(Expr{Kind: Braced, Func: &Func{Body: p.block(from+1, after-1)}}, from, from, after), after
	case t.text == "{":
		return p.node(Expr{Kind: List, Args: p.arguments(from)}, from, from, after), after
	case t.text == "[":
		return p.lambda(from, end)
	}
	return nil, from
}

// isCast reports whether round brackets that are followed by a value hold only a type.
func (p *parser) isCast(open int) bool {
	return p.find("(", open+1, int(p.tokens[open].match)) == int(p.tokens[open].match)
}

// holdsStatements tells a block from a list of values.
func (p *parser) holdsStatements(open int) bool {
	end := int(p.tokens[open].match)
	return isKeyword(p.text(open+1, end)) || p.find(";", open+1, end) < end
}

// lambda reads one, or skips square brackets that start none.
func (p *parser) lambda(from, end int) (*Expr, int) {
	f, parameters, i := &Func{Line: int(p.tokens[from].line), Scope: p.scope}, -1, p.next(from)
	const longestHead = 32
	for n := 0; p.text(i, end) != "{"; n++ {
		if i >= end || n == longestHead || p.tokens[from+1].text == "[" {
			return nil, p.next(from)
		}
		if before := &p.tokens[i-1]; p.tokens[i].text == "(" && parameters < 0 && before.text != "__attribute__" && before.text != "decltype" {
			parameters = i
		}
		i = p.next(i)
	}
	p.split(from+1, int(p.tokens[from].match), func(from, to int) {
		if equals := p.find("=", from, to); equals > from && equals < to {
			f.Inits = append(f.Inits, &Decl{Name: p.tokens[equals-1].text, Init: p.expr(equals+1, to), In: p.scope})
		}
	})
	if parameters >= 0 {
		p.parameters(f, parameters)
	}
	f.Body = p.block(i+1, int(p.tokens[i].match))
	return p.node(Expr{Kind: Lambda, Func: f}, from, from, p.next(i)), p.next(i)
}
