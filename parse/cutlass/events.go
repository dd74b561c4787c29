package cutlass

import (
	"slices"
	"strings"

	"stagelight/model/cutlass"
	"stagelight/parse/cutlass/cxx"
)

// An event is one execution of an op, or with no kind a place where paths meet.
type event struct {
	after []*event // what can come just before it; nil entries lead nowhere
	kind  cutlass.OpKind
	move  bool
	at    *cxx.Expr // events at the same expression are one op
	fn    *cxx.Func
	run   *run

	guards     guards
	loop       *loop
	conditions []condition
	detail     []cutlass.Field
	unresolved []string

	pipelines     value // the receiver of a ring's op, or those whose barrier a load signals
	barrier       string
	reads, writes []value // by operand
	state         value
	stateVariable variable // as it was then
	wrapper       *cxx.Func
	wrapped       bool

	// Set once the rings are known.
	op    int
	rings []int
	mark  int
}

// join returns the place where some paths meet.
func join(ends []*event) *event {
	ends = slices.Compact(slices.DeleteFunc(ends, func(e *event) bool { return e == nil }))
	switch len(ends) {
	case 0:
		return nil
	case 1:
		return ends[0]
	}
	return &event{after: ends}
}

func (w *walker) emit(kind cutlass.OpKind, at *cxx.Expr) *event {
	e := &event{after: []*event{w.last}, kind: kind, at: at, fn: w.fn, run: w.run, guards: w.guards, loop: w.loop, conditions: w.conditions}
	e.note("lambda", w.lambdaName)
	if w.loop != nil && (kind == cutlass.Wait || kind == cutlass.Acquire) {
		w.loop.blocks = true
	}
	w.last, w.events = e, append(w.events, e)
	return e
}

func (e *event) note(key, text string) {
	if text != "" {
		e.detail = append(e.detail, cutlass.Field{Key: key, Value: text})
	}
}

func (w *walker) ringOp(kind cutlass.OpKind, c *call) value {
	e, name := w.emit(kind, c.Expr), lastName(c.X.X)
	e.note("pipeline", name)
	if e.move = c.name != string(kind); e.move { // the format has no such op
		e.note("callee", c.name)
	}
	if e.pipelines, e.state = c.receiver.of(symbol, record), c.arg(0); len(e.pipelines) == 0 {
		e.unresolved = append(e.unresolved, name+" could not be followed to a pipeline.")
	}
	for _, a := range e.pipelines {
		if a.name == "" {
			a.name = name
		}
		if a.run == nil {
			a.run = w.run
		}
	}
	if receiver := w.variableOf(c.X.X); receiver != nil {
		e.wrapper = receiver.parameterOf
	}
	if len(c.Args) > 0 {
		if v := w.variableOf(c.Args[0]); v != nil {
			e.stateVariable = *v
			e.stateVariable.same = v.self()
		}
	}
	if kind != cutlass.GetBarrier {
		return nil
	}
	return e.pipelines.each(func(t *thing) value {
		return t.part("barrier of "+name, func() *thing { return &thing{kind: barrier, name: name, of: t} })
	})
}

// unwrap makes the call of a lambda an op, if all that the lambda does is one op on
// a pipeline that it is given, perhaps after a peek.
func (w *walker) unwrap(l *lambda, c *call, inside []*event) {
	var main *event
	for _, e := range inside {
		peek := e.kind == cutlass.TryWait || e.kind == cutlass.TestWait || e.kind == cutlass.TryAcquire
		if e.wrapper != l.Func || !peek && main != nil {
			return
		}
		if !peek {
			main = e
		}
	}
	if main == nil {
		return
	}
	for _, e := range inside {
		e.wrapped = true
	}
	e := w.emit(main.kind, c.Expr)
	e.pipelines, e.state, e.stateVariable, e.unresolved = main.pipelines, main.state, main.stateVariable, main.unresolved
	for i, d := range l.Params[:min(len(l.Params), len(c.Args))] {
		if d.Name == main.at.X.X.Text {
			e.note("pipeline", lastName(c.Args[i]))
		}
	}
	e.note("via", l.thing.name)
}

func (w *walker) batchOp(kind cutlass.OpKind, c *call) {
	if e := w.emit(kind, c.Expr); kind == cutlass.BatchWait && len(c.X.Targs) > 0 {
		e.note("pending", c.X.Targs[0].String())
	}
}

func qualifierOf(c *call) string {
	if c.X.X == nil {
		return ""
	}
	return c.X.X.Text
}

// multiply handles gemm(mma, A, B, C) and CuTe's other forms: (A, B, C) and (mma, D, A, B, C).
func (w *walker) multiply(c *call) bool {
	qualifier, n := qualifierOf(c), len(c.args)
	if n < 3 || n > 5 || qualifier != "" && qualifier != "cute" && qualifier != "flash" && qualifier != "FLASH_NAMESPACE" {
		return false
	}
	e := w.emit(cutlass.MMA, c.Expr)
	e.reads = c.args[n-3 : n-1]
	for i, key := range []string{"src_a", "src_b", "accum"} {
		e.note(key, lastName(c.Args[n-3+i]))
	}
	if targs := c.X.Targs; qualifier != "cute" && (qualifier != "" || targs != nil) {
		if e.kind = cutlass.WGMMA; len(targs) > 1 {
			e.note("wg_wait", targs[1].String())
		} else {
			e.note("wg_wait", "0")
		}
	}
	return true
}

// copyOp handles copy([atom,] from, to) and copy_if([atom,] predicate, from, to).
func (w *walker) copyOp(c *call) bool {
	n := len(c.args)
	if n < 2 || w.class(typeRef{c.X.X, w.fn.Scope}) != nil || qualifierOf(c) == "std" {
		return false
	}
	from, to := min(n-2, 1), min(n-1, 2)
	if c.name == "copy_if" {
		from, to = n-2, n-1
	}
	var atom value
	if from > 0 {
		atom = c.args[0]
	}
	if !w.load(c, atom, c.args[from], to) {
		w.transfer(c.Expr, atom, c.args[from], c.args[to])
	}
	return true
}

// load handles a copy if it is a TMA load. A store may use with() too, and so may a copy with a predicate.
func (w *walker) load(c *call, atom, source value, to int) bool {
	var pipelines value
	var name, bare, spelled string
	withs := atom.of(descriptor)
	for _, with := range withs {
		for _, arg := range with.call.args {
			pipelines = pipelines.union(arg.of(barrier).each(func(t *thing) value {
				spelled = t.name
				return only(t.of)
			}).under(with.guards))
		}
		name, bare = with.name, w.bareBarrier(with.call)
	}
	target := c.args[to]
	if len(pipelines) == 0 {
		tma := usesTMA(atom)
		if source.has(shared, fragment) || !target.has(shared) && (bare == "" || target.has(global, fragment)) || !tma && bare == "" {
			return false
		}
	}
	e := w.emit(cutlass.Load, c.Expr)
	if e.pipelines, e.writes = pipelines, []value{target}; len(withs) == 0 {
		name, e.move = lastName(c.Args[0]), true
	}
	if len(pipelines) == 0 {
		e.barrier = bare
	}
	e.note("pipeline", spelled)
	e.note("tma_desc", name)
	e.note("dst_tensor", lastName(c.Args[to]))
	e.note("barrier", e.barrier)
	return true
}

func usesTMA(v value) bool {
	return slices.ContainsFunc(v, func(a atom) bool { return a.isTMA || a.kind == descriptor && usesTMA(a.call.receiver) })
}

func isTensorMap(t typeRef) bool {
	text := t.String()
	return strings.Contains(text, "TmaDescriptor") || strings.Contains(text, "TensorMap")
}

// bareBarrier names the barrier among the arguments of with(), or returns "" if none can be one.
// It is the first, unless a tensor map comes before it.
func (w *walker) bareBarrier(with *call) string {
	for i, e := range with.Args[:min(2, len(with.Args))] {
		switch objects := with.args[i].of(symbol, record); {
		case w.isPredicate(e):
			return ""
		case len(objects) == 0 && e.Kind != cxx.Call:
			return ""
		case len(objects) > 0 && isTensorMap(objects[0].typ):
		case len(objects) > 0 && objects[0].name != "":
			return objects[0].name
		default:
			return lastName(e)
		}
	}
	return ""
}

// isPredicate recognises a truth value, a comparison, an element of a tensor, and a variable that starts as one.
func (w *walker) isPredicate(e *cxx.Expr) bool {
	if v := w.variableOf(e); v != nil {
		if v.decl.Type.String() == "bool" {
			return true
		}
		e = v.decl.Init
	}
	if e == nil || e.Kind != cxx.Call {
		return e != nil && (e.Kind == cxx.Binary && e.Text != "+" && e.Text != "-" || e.Text == "!" || e.Text == "true" || e.Text == "false")
	}
	if v := w.variableOf(e.X); v != nil {
		return !v.value.has(closure)
	}
	d := w.lookup(typeRef{e.X, w.fn.Scope})
	return d != nil && d.Kind == cxx.Variable
}

// transfer handles any other copy. It is a move if it touches a buffer.
func (w *walker) transfer(at *cxx.Expr, atom, source, target value) {
	for _, a := range target.of(fragment) {
		a.filled, a.loaded = a.filled.union(source.of(shared, fragment)), true
	}
	kind := cutlass.SmemRead
	reads, writes := source.has(shared) && !source.has(fragment), target.has(shared) && !target.has(fragment)
	switch {
	case writes && (source.has(global) || at.X.Text == "copy_if" && !reads && !source.has(fragment)):
		kind = cutlass.AsyncCopy
	case writes:
		kind = cutlass.SmemWrite
	case !reads:
		return
	case usesTMA(atom) || atom.has(descriptor):
		kind = cutlass.Store
	}
	e := w.emit(kind, at)
	if e.move = true; reads {
		e.reads = []value{source}
	}
	if writes {
		e.writes = []value{target}
	}
}

// hiddenMove handles a call that is given buffers. The slot that is held then will tell which way the data go.
func (w *walker) hiddenMove(c *call) {
	e := w.emit(cutlass.Call, c.Expr)
	e.move, e.reads = true, c.args
	e.note("callee", lastName(c.X))
}
