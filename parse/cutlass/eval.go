package cutlass

import (
	"cmp"
	"slices"
	"strconv"

	"stagelight/parse/cutlass/cxx"
)

func (w *walker) eval(e *cxx.Expr) value {
	v := w.meanings(e)
	if len(v) == maxCandidates {
		w.giveUp(w.fn, "an expression has %d meanings or more", maxCandidates)
	}
	for _, a := range v {
		w.checkGuards(a.guards)
	}
	return v
}

func (w *walker) meanings(e *cxx.Expr) value {
	if e == nil {
		return nil
	}
	w.budget--
	switch e.Kind {
	case cxx.Literal:
		if e.Text == "nullptr" {
			return null
		}
	case cxx.Name:
		return w.named(e)
	case cxx.Member:
		return w.member(w.eval(e.X), e.Text)
	case cxx.Call:
		return w.call(e)
	case cxx.Index:
		return sliced(w.eval(e.X), w.evalAll(e.Args))
	case cxx.List:
		return tuple(e.Args, w.evalAll(e.Args))
	case cxx.Unary:
		if v := w.variableOf(e.X); v != nil && (e.Text == "++" || e.Text == "--") {
			w.advance(v, 1, e.Text == "++")
		}
		return w.eval(e.X)
	case cxx.Binary:
		left, right := w.eval(e.Args[0]), w.eval(e.Args[1])
		if e.Text == "+" || e.Text == "-" { // a pointer and an offset
			return left.union(right.of(shared, slot))
		}
		return left.of(slot).union(right.of(slot))
	case cxx.Assign:
		return w.assignment(e)
	case cxx.Choice:
		var result value
		w.eval(e.X)
		w.branch(2, func(arm int) { result = result.union(w.eval(e.Args[arm])) })
		return result
	case cxx.Lambda:
		return w.newLambda(e.Func)
	case cxx.Braced:
		w.do(e.Func.Body)
	case cxx.Sequence:
		w.eval(e.X)
		w.evalAll(e.Args)
	}
	return nil
}

var null = only(&thing{kind: nowhere})

func (w *walker) evalAll(list []*cxx.Expr) []value {
	values := make([]value, len(list))
	for i, e := range list {
		values[i] = w.eval(e)
	}
	return values
}

// sliced returns a part of a tensor, which remembers the pipeline states that chose it.
func sliced(tensor value, coordinates []value) value {
	for _, c := range coordinates {
		tensor = tensor.union(c.of(slot))
	}
	return tensor
}

func tuple(exprs []*cxx.Expr, items []value) value {
	t := &thing{kind: record, items: items}
	for _, e := range exprs {
		t.labels = append(t.labels, e.Text)
	}
	return only(t)
}

func (w *walker) variableOf(e *cxx.Expr) *variable {
	if e == nil || e.Kind != cxx.Name || e.X != nil {
		return nil
	}
	return w.names.find(e.Text)
}

func (w *walker) newSymbol(name string, d *cxx.Decl) *thing {
	t := &thing{name: name, decl: d, run: w.run}
	if d != nil {
		t.typ = typeOf(d)
	}
	return t
}

func (w *walker) named(e *cxx.Expr) value {
	if v := w.variableOf(e); v != nil {
		return v.value.possible(w.guards)
	}
	if e.X != nil {
		w.eval(e.X)
		return nil
	}
	switch e.Text {
	case "_":
		return nil
	case "this":
		return only(w.this)
	}
	if d := w.lookup(typeRef{e, w.fn.Scope}); d != nil && d.Kind != cxx.Variable {
		return nil
	}
	return w.member(only(w.this), e.Text) // a field, perhaps of a base that is not seen, or a global
}

func (w *walker) classOfThing(t *thing) *cxx.Scope {
	if t.class == nil && t.typ.Expr != nil {
		t.class = w.class(t.typ)
	}
	return t.class
}

func (w *walker) member(object value, name string) value {
	return object.each(func(t *thing) value {
		if t.kind != symbol && t.kind != record {
			return nil
		}
		own := t.part(name, func() *thing {
			var d *cxx.Decl
			if class := w.classOfThing(t); class != nil {
				d = class.Names[name]
			} else if t == w.this {
				d = w.globals[name]
			}
			member := w.newSymbol(name, d)
			member.of = t
			return member
		})
		return own.union(tensors(w.supplied(t, request{field: name}).each(func(t *thing) value { return t.parts[name] })))
	}).possible(w.guards)
}

// item returns a part of a tuple by its position. The request says what else is known of the tuple.
func (w *walker) item(whole value, r request) value {
	at := func(t *thing) value {
		if r.index < len(t.items) && (r.names == nil || len(r.names) == len(t.items)) {
			return t.items[r.index]
		}
		return nil
	}
	return whole.each(func(t *thing) value {
		if t.kind == record && t.class != nil && r.index < len(t.class.Fields) {
			return w.member(only(t), t.class.Fields[r.index].Name)
		}
		if t.kind != symbol {
			return at(t)
		}
		own := t.part(strconv.Itoa(r.index), func() *thing {
			item := &thing{of: t, run: w.run}
			if types := w.itemTypes(t); r.index < len(types) {
				item.typ = types[r.index]
			}
			return item
		})
		return own.union(tensors(w.supplied(t, r).each(at)))
	}).possible(w.guards)
}

// itemTypes returns those of a symbol that is declared as a tuple or a struct.
func (w *walker) itemTypes(t *thing) (types []typeRef) {
	w.alternatives(t.typ, func(typ typeRef) {
		if (typ.Text == "tuple" || typ.Text == "pair") && types == nil {
			for _, e := range typ.Targs {
				types = append(types, typeRef{e, typ.scope})
			}
		}
	})
	if class := w.classOfThing(t); class != nil && types == nil {
		for _, d := range class.Fields {
			types = append(types, typeOf(d))
		}
	}
	return types
}

func (w *walker) declare(d *cxx.Decl) {
	if d.Names != nil {
		whole := w.eval(d.Init)
		for i, name := range d.Names {
			w.define(name, d, w.item(whole, request{index: i, names: d.Names}))
		}
		return
	}
	var v value
	source := d.Init
	if source != nil && source.Kind != cxx.List {
		v = w.eval(source)
	} else {
		var exprs []*cxx.Expr
		if source != nil {
			exprs, source = source.Args, nil
		}
		if len(exprs) == 1 {
			source = exprs[0]
		}
		v = w.construct(typeOf(d), exprs, w.evalAll(exprs))
	}
	if twin := w.names.variables[d.Name]; twin != nil && twin.decl.Init != nil && d.Init != nil && twin.decl.Init.Arm != d.Init.Arm { // in another arm of an #if
		v = twin.value.under(twin.guards).union(v.under(w.guards))
	}
	original := w.variableOf(source)
	if made := w.define(d.Name, d, v); original != nil {
		made.origin, made.steps = original.origin, original.steps
	}
}

// define makes a variable. What has no name or type yet takes the variable's.
func (w *walker) define(name string, d *cxx.Decl, v value) *variable {
	if len(v) == 0 {
		v = only(w.newSymbol(name, d))
	}
	describe(v, name, d)
	made := &variable{value: v, decl: d, loop: w.loop, guards: w.guards}
	made.origin = made
	w.names.bind(name, made)
	return made
}

func describe(v value, name string, d *cxx.Decl) {
	for _, a := range v.of(symbol, record, closure) {
		if a.name == "" {
			a.name, a.decl = name, d
		}
		if a.typ.Expr == nil {
			a.typ = typeOf(d)
		}
	}
}

func (w *walker) assignment(e *cxx.Expr) value {
	target, v := e.Args[0], w.eval(e.Args[1])
	switch variable := w.variableOf(target); {
	case variable != nil:
		if variable.changed = true; e.Text != "=" {
			steps, known := w.constant(typeRef{e.Args[1], w.fn.Scope})
			w.advance(variable, steps, known && e.Text == "+=")
			break
		}
		if original := w.variableOf(e.Args[1]); original != nil {
			variable.origin, variable.steps = original.origin, original.steps
		}
		if len(v) == 0 {
			v = variable.value.of(symbol)
		}
		w.assign(variable, v)
	case target != nil && target.Kind == cxx.Member:
		for _, a := range w.eval(target.X).of(record) {
			a.set(target.Text, a.parts[target.Text].union(v))
		}
	default:
		tensor := w.eval(target)
		if target != nil && (target.Kind == cxx.Index || target.Kind == cxx.Call && w.variableOf(target.X) != nil) {
			w.transfer(target, nil, v, tensor)
		}
	}
	return v
}

// advance moves a pipeline state on. After steps that are not known, it is no longer comparable with its copies.
func (w *walker) advance(state *variable, steps int, known bool) {
	state.steps, state.changed, state.firstLoop = state.steps+steps, true, cmp.Or(state.firstLoop, w.loop)
	if !known {
		state.origin = &variable{}
	}
}

// markPassed notes that code which is not seen gets hold of some objects.
func markPassed(v value) {
	for _, a := range v.of(symbol, record) {
		if !a.passed {
			a.passed = true
			for _, item := range a.items {
				markPassed(item)
			}
		}
	}
}

func anyHas(values []value, kinds ...thingKind) bool {
	return slices.ContainsFunc(values, func(v value) bool { return v.has(kinds...) })
}
