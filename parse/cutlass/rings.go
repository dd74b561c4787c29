package cutlass

import (
	"cmp"
	"slices"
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
	runs  map[*run]bool
	// It has ops of a side other than a tail.
	produced, consumed bool
	merged             *candidate
	index              int
}

func (c *candidate) root() *candidate {
	for c.merged != nil {
		c = c.merged
	}
	return c
}

func isPipelineType(t typeRef) bool {
	return strings.HasPrefix(t.Text, "Pipeline") && !strings.HasPrefix(t.Text, "PipelineState") && len(t.Targs) > 0
}

func (b *builder) newCandidate(t *thing) *candidate {
	c := &candidate{first: t, class: classOf(t.run.root.Scope), runs: map[*run]bool{t.run: true}}
	c.Name, c.Alias, c.Passed = t.name, t.typ.String(), t.passed || t.of != nil && t.of.passed
	if d := b.lookup(t.typ); d != nil && d.Kind != cxx.Struct {
		if c.Place = b.place(d.In, d.Line); d.In.Func == nil || d.Kind == cxx.Alias {
			c.alias = d
		}
	} else if t.decl != nil {
		c.Place = b.place(t.decl.In, t.decl.Line)
	}
	b.alternatives(t.typ, func(typ typeRef) {
		if isPipelineType(typ) && !slices.Contains(c.Types, typ.Text) {
			if c.Types = append(c.Types, typ.Text); c.Expr == "" {
				c.Stages = b.stages(typeRef{typ.Targs[0], typ.scope})
			}
		}
	})
	return c
}

func (c *candidate) absorb(other *candidate) {
	other.merged = c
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
			for _, target := range e.writes {
				c.Buffers = include(c.Buffers, buffersOf(target.possible(a.guards))...)
			}
		}
	}
	all = mergeCounterparts(mergeNamesakes(all))
	b.nameRings(all)
	for _, e := range b.events {
		for _, a := range e.pipelines {
			e.rings = include(e.rings, candidates[a.thing].root().index)
		}
	}
}

func unmerged(all []*candidate) []*candidate {
	return slices.DeleteFunc(all, func(c *candidate) bool { return c.merged != nil })
}

// mergeNamesakes joins the variables of one name in the methods of a struct, unless their types differ.
func mergeNamesakes(all []*candidate) []*candidate {
	type key struct {
		class *cxx.Scope
		name  string
	}
	byName := map[key][]*candidate{}
	for _, c := range all {
		k := key{c.class, c.Name}
		at := slices.IndexFunc(byName[k], func(other *candidate) bool {
			return c.alias == nil || other.alias == nil || c.Alias == other.Alias || c.alias == other.alias
		})
		if at >= 0 {
			byName[k][at].absorb(c)
		} else if len(byName[k]) < maxCandidates {
			byName[k] = append(byName[k], c)
		}
	}
	return unmerged(all)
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
	if c.Buffers != nil && other.Buffers != nil {
		return c.class == other.class && slices.Equal(c.Buffers, other.Buffers)
	}
	return !(c.produced && other.produced) && (!(c.consumed && other.consumed) || c.class == other.class && c.alias != nil)
}

func (b *builder) nameRings(all []*candidate) {
	line := func(c *candidate) int {
		if c.first.decl != nil {
			return c.first.decl.Line
		}
		return c.first.run.root.Line
	}
	file := func(c *candidate) int { return b.fileOf[c.first.run.root.Scope.File] }
	slices.SortStableFunc(all, func(x, y *candidate) int { return cmp.Or(file(x)-file(y), line(x)-line(y)) })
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
