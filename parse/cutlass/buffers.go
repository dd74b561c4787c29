package cutlass

import (
	"cmp"
	"sort"
	"strconv"
	"strings"

	"stagelight/model/cutlass"
	"stagelight/parse/cutlass/cxx"
)

type buffer struct {
	cutlass.Buffer
	view  value
	owner *cxx.Scope
	union *cxx.Scope // that it shares its memory in
	size  *cxx.Expr
	index int // in the kernel
}

// A bufferKey makes one buffer of the members of alternative structs, but not of those of two collectives.
type bufferKey struct {
	owner *cxx.Scope // nil outside any collective
	name  string
}

type bufferTable struct {
	*program
	byKey  map[bufferKey]*buffer
	byName map[string]*buffer // the first of each
	all    []*buffer
	counts map[string]bool // the stage counts of all pipeline types, as written
}

func newBufferTable(p *program) *bufferTable {
	t := &bufferTable{program: p, byKey: map[bufferKey]*buffer{}, byName: map[string]*buffer{}, counts: map[string]bool{}}
	for _, file := range p.files {
		t.findCounts(file.Scope)
		for _, s := range file.Structs {
			t.findCounts(s)
		}
		for _, f := range file.Funcs {
			t.findCounts(f.Scope)
			for _, d := range f.Params {
				t.noteCount(typeOf(d))
			}
		}
	}
	for _, file := range p.files {
		for _, s := range file.Structs {
			if isStorage(s) {
				for _, d := range s.Fields {
					t.member(d)
				}
			}
		}
	}
	return t
}

func isStorage(s *cxx.Scope) bool {
	for ; s != nil && s.Func == nil; s = s.Parent {
		if strings.Contains(s.Name, "Storage") {
			return !strings.Contains(s.Name, "PipelineStorage")
		}
	}
	return false
}

func (t *bufferTable) findCounts(s *cxx.Scope) {
	for _, d := range s.Names {
		if d.Kind == cxx.Alias {
			t.noteCount(typeOf(d))
		}
	}
}

func (t *bufferTable) noteCount(typ typeRef) {
	t.alternatives(typ, func(typ typeRef) {
		if !isPipelineType(typ) {
			return
		}
		count := typeRef{typ.Targs[0], typ.scope}
		t.counts[count.String()] = true
		for i := 0; i < maxCallDepth && count.Expr != nil && count.Kind == cxx.Name; i++ { // kStages = Stages
			t.counts[count.String()], t.counts[count.Text] = true, true
			d := t.lookup(count)
			if d == nil || d.Kind != cxx.Constant {
				break
			}
			count = typeRef{d.Init, d.In}
		}
	})
}

// member makes a buffer of a field that is an array for tensors.
func (t *bufferTable) member(d *cxx.Decl) {
	t.alternatives(typeOf(d), func(typ typeRef) {
		if (typ.Text == "array_aligned" || typ.Text == "ArrayEngine" || typ.Text == "array" && layoutIn(typ.Expr) != "") && t.byKey[bufferKey{t.ownerOf(d.In), d.Name}] == nil {
			t.declared(d, typ)
		}
	})
}

// ownerOf returns the outermost struct with ops that a scope lies in, or nil.
func (p *program) ownerOf(s *cxx.Scope) (owner *cxx.Scope) {
	for ; s != nil; s = s.Parent {
		if p.isActor[s] {
			owner = s
		}
	}
	return owner
}

// bufferOf returns the buffer that a member stands for, or nil: that of the
// struct that declares it, or else of the nearest caller that has one of its name, or else any.
func (w *walker) bufferOf(member *thing) *buffer {
	t := w.buffers
	if member.decl != nil {
		if b := t.byKey[bufferKey{w.ownerOf(member.decl.In), member.name}]; b != nil {
			return b
		}
	}
	for f := w.frame; f != nil; f = f.caller {
		if b := t.byKey[bufferKey{w.ownerOf(f.fn.Scope), member.name}]; b != nil {
			return b
		}
	}
	return cmp.Or(t.byKey[bufferKey{nil, member.name}], t.byName[member.name])
}

func (t *bufferTable) add(b cutlass.Buffer, owner *cxx.Scope) *buffer {
	made := &buffer{Buffer: b, owner: owner}
	made.view = only(&thing{kind: shared, buffer: made})
	t.byKey[bufferKey{owner, b.Name}], t.byName[b.Name], t.all = made, cmp.Or(t.byName[b.Name], made), append(t.all, made)
	return made
}

func (t *bufferTable) declared(d *cxx.Decl, array typeRef) *buffer {
	b := t.add(cutlass.Buffer{Name: d.Name, Place: t.place(d.In, d.Line), Declared: true}, t.ownerOf(d.In))
	size := cmp.Or(d.Extent, array.Expr, d.Type)
	if array.Expr != nil && len(array.Targs) > 1 {
		size = array.Targs[1]
	}
	if b.Layout, b.size = layoutIn(size), size; d.In.Union {
		b.union = d.In
	}
	b.Stages = t.stagesIn(typeRef{size, cmp.Or(array.scope, d.In)})
	return b
}

// layoutIn returns the layout whose cosize an expression holds, or "".
func layoutIn(size *cxx.Expr) (layout string) {
	size.Walk(func(e *cxx.Expr) bool {
		switch {
		case layout != "":
		case e.Text == "cosize_v" && len(e.Targs) == 1:
			layout = e.Targs[0].String()
		case e.Kind == cxx.Call && e.X.Text == "cosize" && len(e.Args) == 1:
			layout = strings.TrimSuffix(e.Args[0].String(), "{}")
		}
		return layout == ""
	})
	return layout
}

// used returns the buffer of a symbol that is made a pointer to shared memory.
func (w *walker) used(s *thing, at cutlass.Place) *buffer {
	switch t, b := w.buffers, w.bufferOf(s); {
	case b == nil && s.decl != nil && s.decl.Name == s.name:
		return t.declared(s.decl, typeOf(s.decl))
	case b == nil:
		return t.add(cutlass.Buffer{Name: s.name, Place: at}, nil)
	default:
		if !b.Declared && at.File == b.File {
			b.Line = min(b.Line, at.Line)
		}
		return b
	}
}

// stagesIn finds the stage count that a layout mentions, in the nearest definition that has one.
func (t *bufferTable) stagesIn(layout typeRef) (stages cutlass.Stages) {
	queue, seen := []typeRef{layout}, map[*cxx.Decl]bool{}
	for i := 0; i < len(queue) && i < 4*lookupFuel && stages.Expr == ""; i++ {
		scope := queue[i].scope
		queue[i].Walk(func(e *cxx.Expr) bool {
			if stages.Expr != "" {
				return false
			}
			if count := t.countIn(typeRef{e, scope}); count.Expr != "" {
				stages = count
			} else if d := t.lookup(typeRef{e, scope}); d != nil && !seen[d] {
				if seen[d] = true; d.Kind == cxx.Alias {
					queue = append(queue, typeOf(d))
				} else if d.Kind == cxx.Constant {
					queue = append(queue, typeRef{d.Init, d.In})
				}
			}
			if e.Kind != cxx.Name || e.X == nil {
				return true
			}
			for part := e; part != nil; part = part.X { // not into what qualifies it: Policy::Cluster says nothing of Policy's stages
				for _, argument := range part.Targs {
					queue = append(queue, typeRef{argument, scope})
				}
			}
			return false
		})
	}
	return stages
}

// countIn returns the stage count that an expression is. A bare number is one only as the third or later mode that ends a shape.
func (t *bufferTable) countIn(e typeRef) cutlass.Stages {
	modes := e.Targs
	if e.Kind == cxx.Call && e.X.Text == "make_shape" {
		modes = e.Args
	} else if e.Text != "Shape" {
		modes = nil
	}
	if len(modes) >= 3 {
		last := typeRef{modes[len(modes)-1], e.scope}
		if n, ok := t.constant(last); ok && t.counts[strconv.Itoa(n)] && (last.Targs == nil || last.Targs[0].Kind == cxx.Literal) {
			return cutlass.Stages{Expr: strconv.Itoa(n), Count: n}
		}
	}
	if (e.Kind == cxx.Name || e.Kind == cxx.Binary) && t.counts[e.String()] || e.Kind == cxx.Choice && t.counts[e.Args[0].String()] {
		return t.stages(e)
	}
	return cutlass.Stages{}
}

func (p *program) stages(count typeRef) cutlass.Stages {
	stages := cutlass.Stages{Expr: count.String()}
	if n, ok := p.constant(count); ok && n > 0 {
		stages.Count = n
	}
	return stages
}

// finish numbers the buffers in the order of the text.
func (t *bufferTable) finish(fileIndex map[string]int) (buffers []cutlass.Buffer) {
	sort.SliceStable(t.all, func(i, j int) bool {
		a, b := t.all[i], t.all[j]
		return cmp.Or(fileIndex[a.File]-fileIndex[b.File], a.Line-b.Line) < 0
	})
	names := distinct(len(t.all), func(i int) (name, origin string) {
		if owner := t.all[i].owner; owner != nil {
			origin = owner.Name
		}
		return t.all[i].Name, origin
	})
	for i, b := range t.all {
		b.Name, b.Layout = names[i], cmp.Or(b.Layout, b.size.String())
		b.index, buffers = i, append(buffers, b.Buffer)
	}
	return buffers
}

// distinct tells equal names apart by their origins, or failing that by number.
func distinct(n int, nameOf func(i int) (name, origin string)) []string {
	names, uses, taken := make([]string, n), map[[2]string]int{}, map[string]int{}
	for i := range names {
		name, origin := nameOf(i)
		uses[[2]string{name, ""}]++
		uses[[2]string{name, origin}] += truth(origin != "")
	}
	for i := range names {
		name, origin := nameOf(i)
		if uses[[2]string{name, ""}] > uses[[2]string{name, origin}] {
			name += " (" + origin + ")"
		}
		if taken[name]++; taken[name] > 1 {
			name += " #" + strconv.Itoa(taken[name])
		}
		names[i] = name
	}
	return names
}
