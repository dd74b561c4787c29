package cutlass

import (
	"slices"

	"stagelight/parse/cutlass/cxx"
)

// A walker runs functions on values instead of data. It takes every arm of a branch and
// each loop once, enters the lambdas and functions that are called, and leaves a graph of events.
type walker struct {
	*program
	buffers   *bufferTable
	entered   map[*cxx.Func]bool // from a caller
	suppliers map[*cxx.Scope][]supplier
	guardIDs  map[guardKey]int32
	budget    int // expressions that may yet be read in bodies that have been read before
	read      map[*cxx.Func]bool
	supplying bool // the present run is only for its result

	position
}

// A position is all that belongs to one run.
type position struct {
	*run
	*frame
	last    *event // nil where no path leads
	guards  guards
	loop    *loop
	changes []change // to undo at the end of an arm
	depth   int      // of frames
}

// A run is a function that was walked with nothing known of its arguments.
type run struct {
	root   *cxx.Func
	events []*event
}

// A frame is one call of a function or a lambda.
type frame struct {
	fn         *cxx.Func // the function whose text it is in
	outer      *frame    // for a lambda, that function's frame
	caller     *frame
	lambdaName string
	this       *thing
	names      *names
	conditions []condition // of the arms of `if constexpr` around the present statement
	entry      int         // how many guards held at the call
	result     value
	exits      []*event
	breaks     *[]*event
	continues  *[]*event
	lambdas    []*lambda
	statement  *cxx.Expr // whose value is thrown away
}

// names is a block's variables.
type names struct {
	variables map[string]*variable
	outer     *names
}

type variable struct {
	value  value
	decl   *cxx.Decl
	loop   *loop  // that it is declared in
	guards guards // likewise
	// A pipeline state is a copy of origin, or is origin, and has been advanced steps times.
	origin    *variable
	steps     int
	firstLoop *loop // in which it was advanced
	changed   bool
	// A parameter may have been given another variable, the same.
	parameterOf *cxx.Func
	same        *variable
}

func (v *variable) self() *variable {
	if v.same != nil {
		return v.same
	}
	return v
}

type change struct {
	*variable
	before value
}

type condition struct {
	*cxx.Expr
	negated bool
}

type loop struct {
	outer  *loop
	fn     *cxx.Func
	unroll cxx.Unroll
	trips  int    // -1 if unknown
	bound  string // the expression that gives them
	blocks bool   // it holds a wait or an acquire
	nests  bool   // it holds a loop over tiles
}

// overTiles reports whether the loop is a steady state.
func (l *loop) overTiles() bool { return l.blocks && l.unroll != cxx.Unrolled && !l.nests }

func (n *names) find(name string) *variable {
	for ; n != nil; n = n.outer {
		if v := n.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

func (n *names) bind(name string, v *variable) {
	if n.variables == nil {
		n.variables = map[string]*variable{}
	}
	n.variables[name] = v
}

func (w *walker) do(s *cxx.Stmt) {
	if s == nil {
		return
	}
	switch s.Kind {
	case cxx.Simple:
		for _, d := range s.Decls {
			w.declare(d)
		}
		w.statement = s.X
		w.eval(s.X)
	case cxx.Return:
		result := w.eval(s.X).under(w.guards[w.entry:])
		w.result = w.result.union(result)
		w.leave(&w.exits)
	case cxx.Break:
		w.leave(w.breaks)
	case cxx.Continue:
		w.leave(w.continues)
	case cxx.Case:
	default:
		w.compound(s)
	}
}

func (w *walker) leave(to *[]*event) {
	if to != nil {
		*to, w.last = append(*to, w.last), nil
	}
}

func (w *walker) compound(s *cxx.Stmt) {
	w.names = &names{outer: w.names}
	w.doAll(s.List, s.Arm)
	w.eval(s.X)
	switch s.Kind {
	case cxx.If:
		arms := []*cxx.Stmt{s.Body, s.Else}
		if s.Constexpr {
			w.choose(s.X, func(arm int) { w.do(arms[arm]) })
		} else {
			w.branch(2, func(arm int) { w.do(arms[arm]) })
		}
	case cxx.Loop:
		w.repeat(s)
	case cxx.Switch:
		w.cases(s.Body)
	}
	w.names = w.names.outer
}

// doAll walks the statements of a block that lies in an arm of an #if, or in none. The arms of an #if among them are a branch.
func (w *walker) doAll(list []*cxx.Stmt, outer *cxx.Arm) {
	for len(list) > 0 {
		first := list[0].Arm.Under(outer)
		if first == nil {
			w.do(list[0])
			list = list[1:]
			continue
		}
		var arms []*cxx.Arm
		var lists [][]*cxx.Stmt
		for ; len(list) > 0; list = list[1:] {
			arm := list[0].Arm.Under(outer)
			if arm == nil || arm.If != first.If {
				break
			}
			if arms == nil || arm != arms[len(arms)-1] {
				arms, lists = append(arms, arm), append(lists, nil)
			}
			lists[len(lists)-1] = append(lists[len(lists)-1], list[0])
		}
		last := arms[len(arms)-1]
		w.branch(len(arms)+truth(last.Test != "" || len(last.Failed) >= len(arms)), func(i int) {
			if i == len(arms) { // none of those with statements
				for _, arm := range arms {
					w.assumeTest(arm.Test, true)
				}
				return
			}
			for _, test := range arms[i].Failed[:min(len(arms[i].Failed), maxGuards)] {
				w.assumeTest(test, true)
			}
			w.assumeTest(arms[i].Test, false)
			w.doAll(lists[i], arms[i])
		})
	}
}

// assumeTest assumes that the condition of an #if holds, or fails.
func (w *walker) assumeTest(test string, fails bool) {
	if opposite := cxx.Not(test); len(opposite) < len(test) {
		test, fails = opposite, !fails
	}
	if test != "" {
		w.assume(w.guard(guardKey{text: test}, fails))
	}
}

// branch walks arms of which one runs. Afterwards a variable has any value that an arm left it with.
func (w *walker) branch(arms int, walk func(arm int)) {
	type outcome struct {
		value value
		arms  int
	}
	var ends []*event
	var changed []*variable
	var outcomes map[*variable]outcome
	start, startGuards, mark := w.last, w.guards, len(w.changes)
	for arm := range arms {
		w.last, w.guards = start, startGuards
		walk(arm)
		ends = append(ends, w.last)
		for _, c := range w.changes[mark:] {
			if outcomes == nil {
				outcomes = map[*variable]outcome{}
			}
			o, seen := outcomes[c.variable]
			if !seen {
				changed = append(changed, c.variable)
			}
			outcomes[c.variable] = outcome{o.value.union(c.value.under(w.guards[len(startGuards):])), o.arms | 1<<arm}
		}
		for _, c := range slices.Backward(w.changes[mark:]) {
			c.value = c.before
		}
		w.changes = w.changes[:mark]
	}
	w.last, w.guards = join(ends), startGuards
	for _, v := range changed {
		if o := outcomes[v]; o.arms == 1<<arms-1 {
			w.assign(v, o.value)
		} else {
			w.assign(v, v.value.union(o.value))
		}
	}
}

func (w *walker) assign(v *variable, to value) {
	w.changes = append(w.changes, change{v, v.value})
	v.value = to
}

// choose walks the two arms of a condition that is settled at compile time.
func (w *walker) choose(cond *cxx.Expr, walk func(arm int)) {
	outer := w.conditions
	w.branch(2, func(arm int) {
		w.assume(w.guardsOf(cond, arm == 1))
		w.conditions = append(slices.Clip(outer), condition{cond, arm == 1})
		walk(arm)
	})
	w.conditions = outer
}

// assume adds guards for the rest of an arm.
func (w *walker) assume(more guards) {
	w.guards = w.guards.and(more)
	w.checkGuards(w.guards)
}

func (w *walker) checkGuards(g guards) {
	if len(g) == maxGuards {
		w.giveUp(w.fn, "%d compile-time conditions or more hold at once", maxGuards)
	}
}

// A guardKey identifies a condition: the same text means the same only if its names do.
type guardKey struct {
	text  string
	owner any
}

func (w *walker) guardsOf(cond *cxx.Expr, negated bool) guards {
	var parts guards
	switch {
	case cond == nil:
		return nil
	case cond.Kind == cxx.Unary && cond.Text == "!":
		return w.guardsOf(cond.X, !negated)
	case cond.Kind == cxx.Binary && (cond.Text == "&&" && !negated || cond.Text == "||" && negated):
		parts = w.guardsOf(cond.Args[0], negated).and(w.guardsOf(cond.Args[1], negated))
	}
	key := guardKey{cond.String(), classOf(w.fn.Scope)}
	cond.Walk(func(e *cxx.Expr) bool {
		if e.Kind == cxx.Name && e.X == nil {
			if v := w.names.find(e.Text); v != nil {
				key.owner = v
			} else if _, local := key.owner.(*variable); !local && w.fn.Scope.Names[e.Text] != nil {
				key.owner = w.frame
			}
		}
		return true
	})
	return w.guard(key, negated).and(parts) // the other arm has only the opposite of the whole
}

func (w *walker) guard(key guardKey, negated bool) guards {
	if w.guardIDs[key] == 0 {
		w.guardIDs[key] = int32(len(w.guardIDs) + 1)
	}
	if negated {
		return guards{-w.guardIDs[key]}
	}
	return guards{w.guardIDs[key]}
}

func (w *walker) repeat(s *cxx.Stmt) {
	l := &loop{outer: w.loop, fn: w.fn, unroll: s.Unroll}
	l.trips, l.bound = w.trips(s)
	var breaks, continues []*event
	outerBreaks, outerContinues, before, count := w.breaks, w.continues, w.last, len(w.events)
	w.loop, w.breaks, w.continues = l, &breaks, &continues
	head := &event{after: []*event{before}}
	w.last = head
	w.branch(2, func(arm int) {
		if arm == 0 {
			w.do(s.Body)
			w.last = join(append(continues, w.last))
			w.eval(s.Step)
			head.after = append(head.after, w.last)
		}
	})
	w.loop, w.breaks, w.continues, w.last = l.outer, outerBreaks, outerContinues, join(append(breaks, head))
	if len(w.events) == count {
		w.last = before
	}
	if outer := l.outer; outer != nil {
		outer.blocks = outer.blocks || l.blocks
		outer.nests = outer.nests || (l.nests || l.overTiles()) && (outer.unroll != cxx.Rolled || outer.fn != l.fn)
	}
}

// trips counts those of `for (int i = 0; i < n; ++i)`.
func (w *walker) trips(s *cxx.Stmt) (int, string) {
	if s.X == nil || s.X.Text != "<" || s.Step == nil || s.Step.Text != "++" || len(s.List) != 1 || len(s.List[0].Decls) != 1 {
		return -1, ""
	}
	c := calculator{program: w.program, local: func(name string) *cxx.Expr {
		if v := w.names.find(name); v != nil && !v.changed && v.parameterOf == nil {
			return v.decl.Init
		}
		return nil
	}}
	if from, ok := c.value(typeRef{s.List[0].Decls[0].Init, w.fn.Scope}); ok && from == 0 {
		if n, ok := c.value(typeRef{s.X.Args[1], w.fn.Scope}); ok && n >= 0 {
			return n, s.X.Args[1].String()
		}
	}
	return -1, ""
}

func (w *walker) cases(body *cxx.Stmt) {
	if body == nil || body.Kind != cxx.Block {
		w.do(body)
		return
	}
	start, outerBreaks := w.last, w.breaks
	var breaks []*event
	w.breaks = &breaks
	for _, s := range body.List {
		if s.Kind == cxx.Case {
			w.last = join([]*event{start, w.last})
		}
		w.do(s)
	}
	w.breaks, w.last = outerBreaks, join(append(breaks, w.last))
}
