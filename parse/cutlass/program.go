package cutlass

import (
	"fmt"
	"slices"

	"stagelight/model/cutlass"
	"stagelight/parse/cutlass/cxx"
)

// A program is the declarations of all files, with what is needed to follow a name to its definition.
type program struct {
	files   []*cxx.File
	sources []cutlass.Source
	fileOf  map[*cxx.File]int
	globals map[string]*cxx.Decl
	macros  map[string][]string
	free    map[string][]*cxx.Func // functions outside any struct
	// active holds the functions that have a call of interest, themselves or through those that they call.
	active   map[*cxx.Func]bool
	isActor  map[*cxx.Scope]bool
	actors   map[string][]*cxx.Scope // the structs with active methods, by the names that they declare
	standIns map[fileName]map[*cxx.Scope]int
	fuel     int // of the present look-up

	limit   string // the first that was met
	limitAt *cxx.Func
}

// giveUp notes that a function could not be followed in full. The format says what the limit counts.
func (p *program) giveUp(at *cxx.Func, format string, limit int) {
	if p.limit == "" {
		p.limit, p.limitAt = fmt.Sprintf(format, limit), at
	}
}

// A typeRef is a type or a constant expression, with the scope that gives its names their meaning.
type typeRef struct {
	*cxx.Expr
	scope *cxx.Scope
}

func typeOf(d *cxx.Decl) typeRef {
	if d.Type == nil || slices.Contains([]string{"auto", "char", "uint8_t", "void"}, d.Type.Text) { // raw memory takes the type that it is cast to
		return typeRef{}
	}
	if d.Kind == cxx.Alias && d.Body != nil {
		return typeRef{d.Type, d.Body}
	}
	return typeRef{d.Type, d.In}
}

func newProgram(sources []cutlass.Source, files []*cxx.File) *program {
	p := &program{
		files: files, sources: sources, fileOf: map[*cxx.File]int{}, globals: map[string]*cxx.Decl{}, macros: map[string][]string{},
		free: map[string][]*cxx.Func{}, active: map[*cxx.Func]bool{}, isActor: map[*cxx.Scope]bool{}, actors: map[string][]*cxx.Scope{}, standIns: map[fileName]map[*cxx.Scope]int{},
	}
	for i, file := range files {
		p.fileOf[file] = i
		for name, d := range file.Scope.Names {
			if first := p.globals[name]; first == nil {
				p.globals[name] = d
			} else if first.Kind == cxx.Constant && first.Init.String() != d.Init.String() { // as in two namespaces: either may be meant
				either := *first
				either.Others, p.globals[name] = []*cxx.Decl{d}, &either
			}
		}
		for name, texts := range file.Macros {
			if !slices.Equal(p.macros[name], texts) {
				p.macros[name] = append(p.macros[name], texts...)
			}
		}
		for name, funcs := range file.Scope.Methods {
			p.free[name] = append(p.free[name], funcs...)
		}
	}
	p.findActive()
	return p
}

func (p *program) findActive() {
	callers := map[string][]*cxx.Func{}
	var names []string
	for _, file := range p.files {
		for _, f := range file.Funcs {
			for _, name := range f.Mentions {
				if list := callers[name]; len(list) == 0 || list[len(list)-1] != f {
					if callers[name] = append(list, f); list == nil && isOfInterest(name) {
						names = append(names, name)
					}
				}
			}
		}
	}
	for i := 0; i < len(names); i++ {
		for _, f := range callers[names[i]] {
			p.active[f], p.isActor[f.Scope.Parent], names = true, f.Scope.Parent.Parent != nil, append(names, f.Name)
		}
		delete(callers, names[i])
	}
	for _, file := range p.files {
		for _, s := range file.Structs {
			if p.isActor[s] {
				for name := range s.Names {
					p.actors[name] = append(p.actors[name], s)
				}
				for name := range s.Methods {
					p.actors[name] = append(p.actors[name], s)
				}
			}
		}
	}
}

func (p *program) place(scope *cxx.Scope, line int) cutlass.Place {
	return cutlass.Place{File: p.sources[p.fileOf[scope.File]].Name, Line: line}
}

// classOf returns the struct that a scope is or lies in, or nil.
func classOf(s *cxx.Scope) *cxx.Scope {
	for ; s != nil && s.Parent != nil; s = s.Parent {
		if s.Func == nil {
			return s
		}
	}
	return nil
}

// lookupFuel bounds the steps of one look-up, since aliases and bases may form cycles.
const lookupFuel = 100

// lookup returns the declaration of a name, or nil.
func (p *program) lookup(name typeRef) *cxx.Decl {
	p.fuel = lookupFuel
	return p.find(name)
}

// class returns the struct that a type stands for, or nil.
func (p *program) class(t typeRef) *cxx.Scope {
	p.fuel = lookupFuel
	return p.structOf(p.find(t))
}

func (p *program) find(name typeRef) *cxx.Decl {
	if p.fuel--; p.fuel < 0 || name.Expr == nil || name.Kind != cxx.Name {
		return nil
	}
	if name.X == nil {
		for s := name.scope; s != nil; s = s.Parent {
			if d := s.Names[name.Text]; d != nil {
				return d
			}
		}
		return p.globals[name.Text]
	}
	qualifier := p.find(typeRef{name.X, name.scope})
	if qualifier != nil {
		for _, s := range p.lineage(p.structOf(qualifier)) {
			if d := s.Names[name.Text]; d != nil {
				return d
			}
		}
	} else if p.isNamespace(typeRef{name.X, name.scope}) {
		return p.globals[name.Text]
	}
	return nil
}

// isNamespace reports whether no part of a qualifier is declared or has template arguments.
func (p *program) isNamespace(qualifier typeRef) bool {
	if qualifier.Kind != cxx.Name || qualifier.Targs != nil {
		return false
	}
	if qualifier.X != nil {
		return p.isNamespace(typeRef{qualifier.X, qualifier.scope})
	}
	return p.find(qualifier) == nil
}

// lineage returns a struct and its bases.
func (p *program) lineage(s *cxx.Scope) []*cxx.Scope {
	if s == nil {
		return nil
	}
	all := []*cxx.Scope{s}
	for _, base := range s.Bases {
		if p.fuel > 0 {
			all = append(all, p.lineage(p.structOf(p.find(typeRef{base, s})))...)
		}
	}
	return all
}

func (p *program) structOf(d *cxx.Decl) *cxx.Scope {
	switch {
	case d == nil:
		return nil
	case d.Kind == cxx.Struct && len(d.Others) == 0:
		return d.Body
	case d.Kind == cxx.Struct: // specialisations: the one with a body of interest, if only one has
		var found *cxx.Scope
		for _, other := range append([]*cxx.Decl{d}, d.Others[:min(len(d.Others), maxCandidates)]...) {
			if other.Body != nil && p.isActor[other.Body] {
				if found != nil {
					return nil
				}
				found = other.Body
			}
		}
		return found
	case d.Kind == cxx.Alias:
		target := p.find(typeOf(d))
		if s := p.structOf(target); s != nil || target == nil || target.Kind != cxx.Parameter {
			return s
		}
		return p.standIn(d)
	case d.Kind == cxx.Parameter:
		return p.standIn(d)
	}
	return nil
}

// standIn finds the struct that a template parameter is meant for, as a collective is for
// its kernel: the only one that declares nearly all that the file asks of the parameter.
func (p *program) standIn(d *cxx.Decl) (best *cxx.Scope) {
	most := 0
	for s, count := range p.standInsFor(fileName{d.In.File, d.Name}) {
		switch {
		case s == classOf(d.In):
		case count == most:
			best = nil
		case count > most:
			best, most = s, count
		}
	}
	return best
}

// A fileName is a name as one file uses it.
type fileName struct {
	file *cxx.File
	name string
}

// standInsFor returns the structs that declare nearly all that is asked of a name, and how much of it.
func (p *program) standInsFor(n fileName) map[*cxx.Scope]int {
	const fewest = 3
	if p.standIns[n] == nil {
		asked, counts := n.file.Members[n.name], map[*cxx.Scope]int{}
		for _, name := range asked {
			for _, s := range p.actors[name][:min(len(p.actors[name]), maxCandidates)] {
				counts[s]++
			}
		}
		p.standIns[n] = map[*cxx.Scope]int{}
		for s, count := range counts {
			if count >= fewest && count*10 >= len(asked)*9 {
				p.standIns[n][s] = count
			}
		}
	}
	return p.standIns[n]
}

// standInWith is for a template parameter of which too little is asked for [program.standIn].
// It finds the only struct that has all of that and a method that is called on it.
func (p *program) standInWith(t typeRef, method string, arguments int) (found *cxx.Scope) {
	d := p.original(t)
	if d == nil || d.Kind != cxx.Parameter || len(p.actors[method]) > maxCandidates {
		return nil
	}
	for _, s := range p.actors[method] {
		lacks := func(name string) bool { return s.Names[name] == nil && s.Methods[name] == nil }
		if s != classOf(d.In) && accepting(s.Methods[method], arguments) != nil && !slices.ContainsFunc(d.In.File.Members[t.Text], lacks) {
			if found != nil {
				return nil
			}
			found = s
		}
	}
	return found
}

// original returns the declaration of a type, after any aliases that only rename an alias or a template parameter.
func (p *program) original(t typeRef) *cxx.Decl {
	d := p.lookup(t)
	for i := 0; i < maxCallDepth && d != nil && d.Kind == cxx.Alias; i++ {
		next := p.lookup(typeOf(d))
		if next == nil || next.Kind == cxx.Struct || d.Type.Targs != nil {
			break
		}
		d = next
	}
	return d
}

// methods returns the overloads of a struct's method that take so many arguments.
func (p *program) methods(class *cxx.Scope, name string, arguments int) []*cxx.Func {
	p.fuel = lookupFuel
	for _, s := range p.lineage(class) {
		if overloads := s.Methods[name]; overloads != nil {
			return accepting(overloads, arguments)
		}
	}
	return nil
}

func accepting(overloads []*cxx.Func, arguments int) (fitting []*cxx.Func) {
	for _, f := range overloads[:min(len(overloads), maxCandidates)] {
		if f.Accepts(arguments) {
			fitting = append(fitting, f)
		}
	}
	return fitting
}

// alternatives calls visit for each type that one can stand for, through aliases and conditional_t.
func (p *program) alternatives(t typeRef, visit func(typeRef)) {
	stack := []typeRef{t}
	for i := 0; len(stack) > 0 && i < lookupFuel; i++ {
		if t, stack = stack[len(stack)-1], stack[:len(stack)-1]; t.Expr == nil {
			continue
		}
		choice := t.Expr
		if t.Text == "type" && t.X != nil {
			choice = t.X
		}
		if (choice.Text == "conditional_t" || choice.Text == "conditional") && len(choice.Targs) == 3 {
			stack = append(stack, typeRef{choice.Targs[2], t.scope}, typeRef{choice.Targs[1], t.scope})
		} else if d := p.lookup(t); d != nil && d.Kind == cxx.Alias {
			for _, other := range d.Others[:min(len(d.Others), maxCandidates)] {
				stack = append(stack, applied(other, t))
			}
			stack = append(stack, applied(d, t))
		} else {
			visit(t)
		}
	}
}

// applied returns what an alias stands for. If it is a template that passes its parameters
// straight on to another, they are replaced by the arguments of its use.
func applied(alias *cxx.Decl, use typeRef) typeRef {
	t := typeOf(alias)
	if alias.Body == nil || t.Expr == nil {
		return t
	}
	e := *t.Expr
	e.Targs = slices.Clone(e.Targs)
	for i, argument := range e.Targs {
		if at := slices.Index(alias.Body.Fields, alias.Body.Names[argument.Text]); at >= 0 && at < len(use.Targs) {
			e.Targs[i], t.scope = use.Targs[at], use.scope
		}
	}
	return typeRef{&e, t.scope}
}
