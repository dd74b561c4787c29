package cutlass

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"stagelight/model/cutlass"
	"stagelight/parse/cutlass/cxx"
)

// A candidate is a pipeline variable of one run, until it is found to be the same ring as others.
type candidate struct {
	cutlass.Ring
	class *cxx.Scope
	alias *cxx.Decl // nil if the type says nothing of which ring it is
	first *thing
	made  bool // in the input, and not handed to it
	runs  map[*run]bool
	// It has ops of a side other than a tail.
	produced, consumed bool
	merged             []*candidate // those that it has become
	index              int
}

func (c *candidate) rings() (rings []int) {
	if c.merged == nil {
		return []int{c.index}
	}
	for _, into := range c.merged {
		rings = include(rings, into.rings()...)
	}
	return rings
}

// isPipeline reports whether a struct is one itself.
func isPipeline(class *cxx.Scope) bool {
	return class != nil && class.Methods[string(cutlass.Acquire)] != nil
}

func isPipelineType(t typeRef) bool {
	return strings.HasPrefix(t.Text, "Pipeline") && !strings.HasPrefix(t.Text, "PipelineState") && len(t.Targs) > 0
}

func (b *builder) newCandidate(t *thing) *candidate {
	c := &candidate{first: t, made: !t.input && t.of == nil, class: classOf(t.run.root.Scope), runs: map[*run]bool{t.run: true}}
	c.Name, c.Alias, c.Passed = t.name, t.typ.String(), t.passed || t.of != nil && t.of.passed || isPipeline(c.class)
	if d := b.lookup(t.typ); d != nil && d.Kind != cxx.Struct {
		if c.Place = b.place(d.In, d.Line); d.In.Func == nil || d.Kind == cxx.Alias {
			c.alias = b.original(t.typ)
		}
	} else if t.decl != nil {
		c.Place = b.place(t.decl.In, t.decl.Line)
	}
	b.alternatives(t.typ, func(typ typeRef) {
		if !isPipelineType(typ) {
			return
		}
		if !slices.Contains(c.Types, typ.Text) {
			c.Types = append(c.Types, typ.Text)
		}
		if stages := b.stages(typeRef{typ.Targs[0], typ.scope}); c.Expr == "" {
			c.Stages = stages
		} else if !slices.Contains(strings.Split(c.Expr, " | "), stages.Expr) {
			c.Stages = cutlass.Stages{Expr: c.Expr + " | " + stages.Expr}
		}
	})
	return c
}

func (c *candidate) absorb(other *candidate) {
	if other.merged = append(other.merged, c); other.made && !c.made || other.made == c.made && len(other.Name) > len(c.Name) {
		c.Name = other.Name // it says more
	}
	c.produced, c.consumed, c.Passed = c.produced || other.produced, c.consumed || other.consumed, c.Passed || other.Passed
	c.Buffers = include(c.Buffers, other.Buffers...)
	for r := range other.runs {
		c.runs[r] = true
	}
	if c.Types == nil && other.Types != nil || c.alias == nil && other.alias != nil && c.Types == nil || c.Alias == "" {
		c.alias, c.Alias, c.Types, c.Stages, c.Place = other.alias, other.Alias, other.Types, other.Stages, other.Place
	}
}

// findRings decides which pipeline variables are one ring, and numbers the rings.
func (b *builder) findRings() {
	candidates := map[*thing]*candidate{}
	var all []*candidate
	for _, e := range b.events {
		for _, a := range e.pipelines {
			c := candidates[a.thing]
			if c == nil {
				c = b.newCandidate(a.thing)
				candidates[a.thing], all = c, append(all, c)
			}
			c.produced = c.produced || e.kind.Role() == cutlass.Producer && e.kind != cutlass.Tail
			c.consumed = c.consumed || e.kind.Role() == cutlass.Consumer
			for _, target := range e.writes { // of a load
				c.Buffers = include(c.Buffers, buffersOf(target.possible(a.guards))...)
			}
		}
	}
	all = mergeCounterparts(mergeNamesakes(all))
	b.nameRings(all)
	b.ringsWith = map[runOp]map[int]bool{}
	for _, e := range b.events {
		for _, a := range e.pipelines {
			e.rings = include(e.rings, candidates[a.thing].rings()...)
		}
		key := runOp{e.run, e.kind}
		if b.ringsWith[key] == nil {
			b.ringsWith[key] = map[int]bool{}
		}
		for _, ring := range e.rings {
			b.ringsWith[key][ring] = true
		}
	}
}

func unmerged(all []*candidate) []*candidate {
	return slices.DeleteFunc(all, func(c *candidate) bool { return c.merged != nil })
}

// mergeNamesakes joins the variables of one name in the methods of a struct, unless they differ in type. Where the
// types are template parameters, they must differ in buffers too. A variable that fits several rings stands for each.
func mergeNamesakes(all []*candidate) []*candidate {
	type key struct {
		class *cxx.Scope
		name  string
	}
	vagueness := func(c *candidate) int { return truth(c.alias == nil) + truth(c.alias == nil && c.Buffers == nil) }
	byName := map[key][]*candidate{}
	sorted := slices.Clone(all)
	sort.SliceStable(sorted, func(i, j int) bool { return vagueness(sorted[i]) < vagueness(sorted[j]) })
	for _, c := range sorted {
		k := key{c.class, c.Name}
		fitting := slices.DeleteFunc(slices.Clone(byName[k]), func(other *candidate) bool { return c.Alias != other.Alias })
		if len(fitting) == 0 {
			fitting = slices.DeleteFunc(slices.Clone(byName[k]), c.differs)
		}
		for _, other := range fitting {
			other.absorb(c)
		}
		if len(fitting) == 0 && len(byName[k]) < maxCandidates {
			byName[k] = append(byName[k], c)
		}
	}
	return unmerged(all)
}

func (c *candidate) differs(other *candidate) bool {
	if c.alias != nil && other.alias != nil {
		return c.alias != other.alias
	}
	return c.Buffers != nil && other.Buffers != nil && !slices.Equal(c.Buffers, other.Buffers)
}

// mergeCounterparts joins two variables that only make sense together, such as the producer's
// and the consumer's, if they have one type or one name and neither has another such partner.
func mergeCounterparts(all []*candidate) []*candidate {
	for _, keyOf := range []func(*candidate) any{
		func(c *candidate) any { return c.alias },
		func(c *candidate) any { return c.Name },
	} {
		groups := map[any][]*candidate{}
		for _, c := range all {
			groups[keyOf(c)] = append(groups[keyOf(c)], c)
		}
		delete(groups, (*cxx.Decl)(nil))
		for _, c := range all {
			if group := groups[keyOf(c)]; len(group) <= maxCandidates {
				c.findPartners(group)
			}
		}
		all = unmerged(all)
	}
	return all
}

func (c *candidate) findPartners(group []*candidate) {
	for _, other := range group {
		rival := func(third *candidate) bool {
			return third != c && third != other && (third.completes(c) || third.completes(other)) && third.apart(c, other)
		}
		if other != c && c.completes(other) && !slices.ContainsFunc(group, rival) {
			c.absorb(other)
		}
	}
}

// apart reports whether a variable cannot be the same ring as both of two others.
func (c *candidate) apart(a, b *candidate) bool { return !c.completes(a) || !c.completes(b) }

func (c *candidate) completes(other *candidate) bool {
	for r := range other.runs {
		if c.runs[r] {
			return false
		}
	}
	if c.merged != nil || other.merged != nil || c.Types != nil && other.Types != nil && !slices.Equal(c.Types, other.Types) {
		return false
	}
	if c.class == other.class && c.alias != nil && other.alias != nil && c.alias != other.alias {
		return false
	}
	// An overload that is never called has a parameter for a pipeline that is made elsewhere.
	spare := c.alias != nil && c.alias == other.alias && c.made != other.made && c.class != other.class
	if c.Buffers != nil && other.Buffers != nil {
		return (c.class == other.class || spare) && slices.Equal(c.Buffers, other.Buffers)
	}
	return spare || (!c.produced || !other.produced) && (!c.consumed || !other.consumed || c.class == other.class && c.alias != nil)
}

func (b *builder) nameRings(all []*candidate) {
	line := func(c *candidate) int {
		if c.first.decl != nil {
			return c.first.decl.Line
		}
		return c.first.run.root.Line
	}
	file := func(c *candidate) int { return b.fileOf[c.first.run.root.Scope.File] }
	sort.SliceStable(all, func(i, j int) bool { return cmp.Or(file(all[i])-file(all[j]), line(all[i])-line(all[j])) < 0 })
	names := distinct(len(all), func(i int) (name, origin string) { return all[i].Name, all[i].Alias })
	for i, c := range all {
		c.Name = names[i]
		c.index, b.Rings = i, append(b.Rings, c.Ring)
		b.Stages = cmp.Or(b.Stages, c.Expr)
	}
}

// buffersOf returns those that a tensor is a view of.
func buffersOf(tensor value) (buffers []int) {
	for _, a := range tensor.of(shared) {
		buffers = include(buffers, a.buffer.index)
	}
	return buffers
}

// withOrigins adds to a tensor the buffers that were copied into it, if it is in registers.
func withOrigins(tensor value) value {
	for i := 0; i < len(tensor); i++ { // a value cannot grow beyond maxCandidates
		tensor = tensor.union(tensor[i].filled)
	}
	return tensor
}
