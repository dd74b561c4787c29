package cutlass

import (
	"cmp"
	"slices"

	"stagelight/model/cutlass"
	"stagelight/parse/cutlass/cxx"
)

// maxCallDepth is how many calls are followed within each other.
const maxCallDepth = 16

type lambda struct {
	*cxx.Func
	thing      *thing
	frame      *frame
	names      *names
	conditions []condition
	guards     guards
	called     bool
	running    bool
}

// A call is one whose receiver and arguments have been evaluated.
type call struct {
	*cxx.Expr
	name     string // of the callee
	receiver value
	args     []value
}

func (c *call) arg(i int) value {
	if i < 0 || i >= len(c.args) {
		return nil
	}
	return c.args[i]
}

func (c *call) isMethod() bool { return c.X.Kind == cxx.Member }

func newWalker(p *program, buffers *bufferTable) *walker {
	w := &walker{
		program: p, buffers: buffers, entered: map[*cxx.Func]bool{}, suppliers: map[*cxx.Scope][]supplier{},
		guardIDs: map[guardKey]int32{}, read: map[*cxx.Func]bool{}, budget: 100_000,
	}
	for _, source := range p.sources {
		w.budget += 2 * len(source.Text) // a dozen readings of all
	}
	return w
}

// walkAll returns a run for each function of interest that no other one calls.
func (w *walker) walkAll() (runs []*run) {
	for _, file := range slices.Backward(w.files) {
		for _, f := range slices.Backward(file.Funcs) { // callers tend to come last
			if w.active[f] && !w.entered[f] {
				r, _ := w.start(f)
				runs = append(runs, r)
			}
		}
	}
	slices.Reverse(runs)
	return withoutLibraries(slices.DeleteFunc(runs, func(r *run) bool { return w.entered[r.root] }))
}

// withoutLibraries drops the runs that are no part of the kernel: those that only move data, those
// in files with no pipeline and, if anything else is left, the insides of the pipelines themselves.
func withoutLibraries(runs []*run) []*run {
	implements := func(r *run) bool { return isPipeline(classOf(r.root.Scope)) }
	piped, used := map[*cxx.File]bool{}, false
	for _, r := range runs {
		if slices.ContainsFunc(r.events, func(e *event) bool { return e.kind.Role() != "" || e.kind == cutlass.Load }) {
			piped[r.root.Scope.File], used = true, used || !implements(r)
		}
	}
	return slices.DeleteFunc(runs, func(r *run) bool {
		isOp := func(e *event) bool { return !e.move || e.kind == cutlass.Load || e.kind.Role() != "" }
		return !piped[r.root.Scope.File] || !slices.ContainsFunc(r.events, isOp) || used && implements(r)
	})
}

// start walks a function on its own.
func (w *walker) start(f *cxx.Func) (*run, value) {
	interrupted, r := w.position, &run{root: f}
	w.position = position{run: r, last: &event{}}
	args := make([]value, len(f.Params))
	for i, d := range f.Params {
		args[i] = only(w.newSymbol(d.Name, d))
		args[i][0].input = true
	}
	result := w.enter(f, &frame{fn: f, this: &thing{class: classOf(f.Scope), run: r}}, nil, args)
	w.position = interrupted
	return r, result
}

// enter walks a body in a frame of its own. An argument that is a variable is passed as itself.
func (w *walker) enter(f *cxx.Func, callee *frame, exprs []*cxx.Expr, args []value) value {
	caller := w.frame
	passed := make([]*variable, len(f.Params))
	for i := range min(len(exprs), len(passed)) {
		passed[i] = w.variableOf(exprs[i])
	}
	callee.caller, callee.names, callee.entry = caller, &names{outer: callee.names}, len(w.guards)
	w.frame, w.depth, w.read[f] = callee, w.depth+1, true
	for i, d := range f.Params {
		var v value
		if i < len(args) {
			v = args[i]
		}
		made := w.define(d.Name, d, v)
		if made.parameterOf = f; passed[i] != nil {
			made.origin, made.steps, made.same = passed[i].origin, passed[i].steps, passed[i].self()
		}
	}
	if callee.outer == nil {
		for _, d := range f.Inits {
			if d.Init != nil && len(d.Init.Args) == 1 {
				w.this.set(d.Name, w.eval(d.Init.Args[0]))
			}
		}
	}
	w.do(f.Body)
	w.last = join(append(callee.exits, w.last))
	for i, d := range f.Params {
		if v, own := passed[i], w.names.variables[d.Name]; v != nil && d.Ref && own.changed {
			v.origin, v.steps, v.changed, v.firstLoop = own.origin, own.steps, true, cmp.Or(v.firstLoop, own.firstLoop)
		}
	}
	for i := len(callee.lambdas) - 1; i >= 0; i-- { // later ones call earlier ones
		if l := callee.lambdas[i]; !l.called {
			last, guards := w.last, w.guards
			w.last, w.guards = nil, l.guards
			w.invoke(l, &call{Expr: &cxx.Expr{}})
			w.last, w.guards = last, guards
		}
	}
	w.frame, w.depth = caller, w.depth-1
	return callee.result
}

// mayEnter keeps the work in proportion to the text.
func (w *walker) mayEnter(f *cxx.Func) bool {
	if !w.read[f] && w.depth < cxx.MaxDepth || w.budget > 0 && w.depth < maxCallDepth {
		return true
	}
	w.giveUp(f, "calls are too many or nested more than %d deep", maxCallDepth)
	return false
}

func (w *walker) newLambda(f *cxx.Func) value {
	l := &lambda{Func: f, frame: w.frame, names: w.names, conditions: w.conditions, guards: w.guards}
	if f.Inits != nil {
		w.names = &names{outer: w.names}
		for _, d := range f.Inits {
			w.declare(d)
		}
		l.names, w.names = w.names, w.names.outer
	}
	l.thing, w.lambdas = &thing{kind: closure, lambda: l}, append(w.lambdas, l)
	return only(l.thing)
}

func (w *walker) invoke(l *lambda, c *call) value {
	if l.running || !w.mayEnter(l.Func) {
		return nil
	}
	callee := &frame{fn: l.frame.fn, outer: l.frame, lambdaName: l.thing.name, this: l.frame.this, names: l.names, conditions: l.conditions}
	if callee.lambdaName == "" {
		callee.lambdaName = l.frame.lambdaName
	}
	first := len(w.events)
	l.called, l.running = true, true
	result := w.enter(l.Func, callee, c.Args, c.args)
	l.running = false
	if c.X != nil && l.thing.name != "" {
		w.unwrap(l, c, w.events[first:])
	}
	return result
}

func (w *walker) call(e *cxx.Expr) value {
	c := &call{Expr: e, name: e.X.Text}
	discarded := w.statement == e
	var callee value
	switch {
	case c.isMethod():
		c.receiver = w.eval(e.X.X)
	case e.X.Kind != cxx.Name || w.variableOf(e.X) != nil:
		callee = w.eval(e.X)
	case c.name == "decltype" || c.name == "sizeof" || c.name == "static_assert":
		return nil
	}
	c.args = w.evalAll(e.Args)
	if !callee.has(closure, shared, fragment) && (e.X.Kind == cxx.Name || c.isMethod()) {
		if result, known := w.library(c); known {
			return result
		}
	}
	if c.isMethod() {
		if result, known := w.method(c, c.receiver, c.name); known {
			return result
		}
		callee = w.member(c.receiver, c.name).of(closure, shared, fragment, global)
	} else if callee == nil && e.X.Kind == cxx.Name {
		if result, known := w.function(c); known {
			return result
		}
		if d := w.lookup(typeRef{e.X, w.fn.Scope}); d != nil && d.Kind == cxx.Variable {
			callee = w.named(e.X)
		}
	}
	if lambdas := callee.of(closure); len(lambdas) > 0 {
		var result value
		w.branch(len(lambdas), func(arm int) { result = result.union(w.invoke(lambdas[arm].lambda, c)) })
		return result
	}
	if result, known := w.method(c, callee, "operator()"); known {
		return result
	}
	if !callee.has(shared, fragment, global) {
		w.unseen(c, discarded)
	}
	if len(callee) == 0 {
		return nil
	}
	return sliced(callee, c.args)
}

// unseen handles a call of code that the input does not hold.
func (w *walker) unseen(c *call, discarded bool) {
	for _, arg := range c.args {
		markPassed(arg)
		for _, a := range arg.of(closure) {
			w.branch(2, func(arm int) {
				if arm == 0 {
					w.invoke(a.lambda, &call{Expr: &cxx.Expr{}})
				}
			})
		}
	}
	if discarded && anyHas(c.args, shared) {
		w.hiddenMove(c)
	}
}

func (w *walker) method(c *call, object value, name string) (result value, known bool) {
	for _, a := range object.of(symbol, record) {
		class := w.classOfThing(a.thing)
		if class == nil {
			class = w.standInWith(a.typ, name, len(c.args))
		}
		if overloads := w.methods(class, name, len(c.args)); overloads != nil {
			result, known = result.union(w.callAny(overloads, a.thing, c)), true
		}
	}
	return result, known
}

// function calls one that is named without an object, or makes an object of a type.
func (w *walker) function(c *call) (value, bool) {
	name := typeRef{c.X, w.fn.Scope}
	var overloads []*cxx.Func
	this := w.this
	if c.X.X == nil {
		for class := classOf(w.fn.Scope); class != nil && overloads == nil && class.Name != c.name; class = classOf(class.Parent) {
			overloads = w.methods(class, c.name, len(c.args))
		}
	} else if class := w.class(typeRef{c.X.X, w.fn.Scope}); class != nil {
		if overloads = w.methods(class, c.name, len(c.args)); class != this.class {
			this = &thing{class: class, run: w.run}
		}
	}
	if d := w.lookup(name); overloads == nil && (d != nil && d.Kind != cxx.Variable && d.Kind != cxx.Constant || isPipelineType(name)) {
		return w.construct(name, c.Args, c.args), true
	}
	if overloads == nil && (c.X.X == nil || w.isNamespace(typeRef{c.X.X, w.fn.Scope})) {
		overloads, this = accepting(w.free[c.name], len(c.args)), &thing{run: w.run}
	}
	if overloads == nil {
		return nil, false
	}
	return w.callAny(overloads, this, c), true
}

// callAny walks each of the overloads that a call may mean.
func (w *walker) callAny(overloads []*cxx.Func, this *thing, c *call) (result value) {
	overloads = slices.DeleteFunc(overloads, func(f *cxx.Func) bool {
		return w.isRunning(f) || !w.active[f] && !anyHas(c.args, shared, fragment, global, record, closure, barrier) && this.kind != record || !w.mayEnter(f)
	})
	if len(overloads) == 0 {
		return nil
	}
	w.branch(len(overloads), func(arm int) {
		f := overloads[arm]
		w.entered[f] = w.entered[f] || !w.supplying
		result = result.union(w.enter(f, &frame{fn: f, this: this}, c.Args, c.args))
	})
	return result
}

func (w *walker) isRunning(f *cxx.Func) bool {
	for frame := w.frame; frame != nil; frame = frame.caller {
		if frame.fn == f {
			return true
		}
	}
	return false
}

// construct returns an object of a type, or the only argument if the object is a copy of that.
func (w *walker) construct(typ typeRef, exprs []*cxx.Expr, args []value) value {
	class := w.class(typ)
	isOriginal := func(a atom) bool {
		if class != nil {
			return w.classOfThing(a.thing) == class
		}
		return a.kind != symbol || typ.Expr == nil || a.typ.Expr != nil && a.typ.Text == typ.Text
	}
	if len(args) == 1 && slices.ContainsFunc(args[0], isOriginal) {
		return args[0]
	}
	if class == nil {
		for _, arg := range args {
			markPassed(arg)
		}
		return only(&thing{typ: typ, run: w.run})
	}
	object := tuple(exprs, args)
	t := object[0].thing
	t.typ, t.class, t.run = typ, class, w.run
	if constructors := accepting(class.Methods[class.Name], len(args)); constructors != nil {
		w.callAny(constructors, t, &call{Expr: &cxx.Expr{Args: exprs}, args: args})
		return object
	}
	for i := range min(len(args), len(class.Fields)) {
		t.set(class.Fields[i].Name, args[i])
	}
	return object
}
