package cutlass

import (
	"strconv"
	"strings"

	"stagelight/parse/cutlass/cxx"
)

// A calculator works out integer constants.
type calculator struct {
	*program
	steps int
	// local returns the initialiser of a variable that is never changed. Where it is set, min of
	// a constant and an unknown is the constant: a count of tiles is taken to be large.
	local func(name string) *cxx.Expr
}

func (p *program) constant(t typeRef) (int, bool) { return (&calculator{program: p}).value(t) }

func (c *calculator) value(t typeRef) (int, bool) {
	if c.steps++; t.Expr == nil || c.steps > lookupFuel {
		return 0, false
	}
	part := func(e *cxx.Expr) (int, bool) { return c.value(typeRef{e, t.scope}) }
	switch t.Kind {
	case cxx.Literal:
		if t.Text == "true" || t.Text == "false" {
			return truth(t.Text == "true"), true
		}
		n, err := strconv.ParseInt(strings.TrimRight(strings.ReplaceAll(t.Text, "'", ""), "uUlL"), 0, 32)
		return int(n), err == nil
	case cxx.Name:
		return c.named(t)
	case cxx.List:
		if len(t.Args) == 1 {
			return part(t.Args[0])
		}
	case cxx.Unary:
		if n, ok := part(t.X); t.Text == "-" {
			return -n, ok
		} else if t.Text == "!" {
			return truth(n == 0), ok
		}
	case cxx.Choice:
		if n, ok := part(t.X); ok {
			return part(t.Args[truth(n == 0)])
		}
	case cxx.Binary:
		a, aKnown := part(t.Args[0])
		if b, bKnown := part(t.Args[1]); aKnown && bKnown {
			return operate(t.Text, a, b)
		}
	case cxx.Call:
		return c.called(t)
	}
	return 0, false
}

func (c *calculator) named(t typeRef) (int, bool) {
	if c.local != nil && t.X == nil {
		if init := c.local(t.Text); init != nil {
			return c.value(typeRef{init, t.scope})
		}
	}
	d := c.lookup(t)
	switch {
	case d != nil && d.Kind == cxx.Constant && len(d.Others) == 0:
		return c.value(typeRef{d.Init, d.In})
	case d != nil && d.Kind == cxx.Alias && len(d.Others) == 0:
		return c.value(typeOf(d))
	case d != nil:
	case (t.Text == "Int" || t.Text == "C") && len(t.Targs) == 1:
		return c.value(typeRef{t.Targs[0], t.scope})
	case t.Text == "value" && t.X != nil:
		return c.value(typeRef{t.X, t.scope})
	case c.macros[t.Text] != nil:
		texts := t.scope.File.Macros[t.Text]
		if texts == nil {
			texts = c.macros[t.Text]
		}
		if len(texts) == 1 && strings.HasPrefix(texts[0], " ") && len(texts[0]) < lookupFuel {
			return c.value(typeRef{cxx.ParseExpr(texts[0]), t.scope})
		}
	case strings.HasPrefix(t.Text, "_"): // CuTe's _4
		n, err := strconv.ParseInt(t.Text[1:], 10, 32)
		return int(n), err == nil
	}
	return 0, false
}

func (c *calculator) called(t typeRef) (int, bool) {
	switch name := t.X.Text; {
	case len(t.Args) == 0:
		return c.value(typeRef{t.X, t.scope})
	case len(t.Args) == 1 && (name == "static_cast" || name == "int" || name == "uint32_t"):
		return c.value(typeRef{t.Args[0], t.scope})
	case len(t.Args) == 2 && (name == "min" || name == "max"):
		a, aKnown := c.value(typeRef{t.Args[0], t.scope})
		b, bKnown := c.value(typeRef{t.Args[1], t.scope})
		switch {
		case name == "max":
			return max(a, b), aKnown && bKnown
		case aKnown && bKnown:
			return min(a, b), true
		case aKnown:
			return a, c.local != nil
		}
		return b, bKnown && c.local != nil
	}
	return 0, false
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

func operate(operator string, a, b int) (n int, ok bool) {
	switch {
	case operator == "+":
		n = a + b
	case operator == "-":
		n = a - b
	case operator == "*":
		n = a * b
	case operator == "/" && b != 0:
		n = a / b
	case operator == "%" && b != 0:
		n = a % b
	case operator == "<<" && b >= 0 && b < 31:
		n = a << b
	case operator == ">>" && b >= 0:
		n = a >> b
	case operator == "==" || operator == "!=":
		n = truth((a == b) == (operator == "=="))
	case operator == "<" || operator == ">=":
		n = truth((a < b) == (operator == "<"))
	case operator == ">" || operator == "<=":
		n = truth((a > b) == (operator == ">"))
	default:
		return 0, false
	}
	return n, n == int(int32(n))
}
