package cutlass

import (
	"slices"

	"stagelight/parse/cutlass/cxx"
)

// A thingKind is what an expression can stand for, as far as dataflow cares.
type thingKind uint8

const (
	symbol     thingKind = iota // an object whose making is not seen: a parameter, a member of one, a pipeline
	record                      // a tuple or a struct whose parts are known
	closure                     // a lambda
	shared                      // a view of a buffer
	fragment                    // a tensor in registers
	global                      // a tensor in global memory
	nowhere                     // a tensor with a null pointer, as those in tensor memory start
	slot                        // the index of the pipeline state `of`
	barrier                     // the full barrier of the pipeline `of`
	descriptor                  // a copy atom after a call of with()
)

type thing struct {
	kind thingKind
	name string // of the first variable that held it
	typ  typeRef
	of   *thing // for a symbol, the one that it is a member of
	// parts holds the fields of a record, and the members of a symbol that have been asked for.
	parts  map[string]value
	items  []value  // a record's parts by position
	labels []string // the variables that those came from
	class  *cxx.Scope

	decl   *cxx.Decl
	run    *run // that made a symbol
	input  bool // it is a parameter of its run's function
	passed bool // to code that is not seen
	isTMA  bool

	buffer *buffer
	lambda *lambda
	call   *call // of a descriptor

	filled   value // what has been copied into a fragment
	loaded   bool  // anything has
	doubtful bool  // the fragment was made from a tensor that is unknown
}

// An atom is a thing that an expression stands for if its guards hold.
type atom struct {
	*thing
	guards guards
}

// A value is all that an expression can stand for. Values are never changed in place.
type value []atom

const (
	maxCandidates = 32
	maxGuards     = 64
)

func only(t *thing) value { return value{{thing: t}} }

func (v value) union(other value) value {
	if len(v) == 0 {
		return other
	}
	v = slices.Clip(v)
	for _, a := range other {
		covers := func(b atom) bool { return a.thing == b.thing && a.guards.imply(b.guards) }
		if len(v) < maxCandidates && !slices.ContainsFunc(v, covers) {
			v = append(v, a)
		}
	}
	return v
}

// where returns the atoms that pass a test, and allocates nothing if all do.
func (v value) where(keep func(atom) bool) value {
	for i, a := range v {
		if !keep(a) {
			kept := slices.Clip(v[:i])
			for _, a := range v[i+1:] {
				if keep(a) {
					kept = append(kept, a)
				}
			}
			return kept
		}
	}
	return v
}

func (v value) of(kinds ...thingKind) value {
	return v.where(func(a atom) bool { return slices.Contains(kinds, a.kind) })
}

func (v value) has(kinds ...thingKind) bool {
	return slices.ContainsFunc(v, func(a atom) bool { return slices.Contains(kinds, a.kind) })
}

// possible drops what cannot be under some guards.
func (v value) possible(g guards) value {
	return v.where(func(a atom) bool { return !a.guards.contradict(g) })
}

// under returns the value as it is only where some guards hold.
func (v value) under(g guards) value {
	if len(g) == 0 || len(v) == 0 {
		return v
	}
	guarded := slices.Clone(v.possible(g))
	for i := range guarded {
		guarded[i].guards = guarded[i].guards.and(g)
	}
	return guarded
}

// each joins what f makes of each atom.
func (v value) each(f func(*thing) value) (result value) {
	for _, a := range v {
		result = result.union(f(a.thing).under(a.guards))
	}
	return result
}

// part returns a member of a symbol, or of anything else that has one of each name.
func (t *thing) part(key string, create func() *thing) value {
	if t.parts[key] == nil {
		t.set(key, only(create()))
	}
	return t.parts[key]
}

func (t *thing) set(key string, v value) {
	if t.parts == nil {
		t.parts = map[string]value{}
	}
	t.parts[key] = v
}

// Guards are compile-time conditions that hold, each a number whose negative is its opposite.
// They keep apart what exclusive arms of `if constexpr` do.
type guards []int32

func (g guards) and(more guards) guards {
	g = slices.Clip(g)
	for _, guard := range more {
		if len(g) < maxGuards && !slices.Contains(g, guard) {
			g = append(g, guard)
		}
	}
	return g
}

func (g guards) contradict(other guards) bool {
	return slices.ContainsFunc(g, func(guard int32) bool { return slices.Contains(other, -guard) })
}

func (g guards) imply(other guards) bool {
	return !slices.ContainsFunc(other, func(guard int32) bool { return !slices.Contains(g, guard) })
}
