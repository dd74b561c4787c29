package cutlass

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"stagelight/parse/cutlass/cxx"
)

// A collective's caller hands what load_init returns to load, and so on. Where that
// caller is not in the input, a parameter that is taken apart is matched with the
// method of the same struct that returns something of its form.

// A supplier is a method and a tuple or struct that it returns.
type supplier struct {
	fn *cxx.Func
	atom
}

// A request is how a parameter is taken apart: by a field, or by a position and perhaps the names of all parts.
type request struct {
	field string
	index int
	names []string
}

func (w *walker) suppliersOf(class *cxx.Scope) []supplier {
	if _, known := w.suppliers[class]; known || w.supplying {
		return w.suppliers[class]
	}
	var methods []*cxx.Func
	for _, overloads := range class.Methods {
		for _, f := range overloads {
			if !slices.ContainsFunc(f.Mentions, isRingCall) && (w.active[f] || slices.Contains(f.Mentions, "make_tuple")) {
				methods = append(methods, f)
			}
		}
	}
	sort.SliceStable(methods, func(i, j int) bool {
		return cmp.Or(methods[i].Line-methods[j].Line, strings.Compare(methods[i].Name, methods[j].Name)) < 0
	})
	var found []supplier
	w.supplying = true
	for _, f := range methods[:min(len(methods), 2*maxCandidates)] {
		_, result := w.start(f)
		for _, a := range result.of(record) {
			found = append(found, supplier{f, a})
		}
	}
	w.supplying, w.suppliers[class] = false, found
	return found
}

// supplied returns what a parameter is given, or nil if no method fits or several fit equally well.
func (w *walker) supplied(parameter *thing, r request) (result value) {
	if !parameter.input {
		return nil
	}
	user := parameter.run.root
	size := len(r.names)
	if size == 0 && r.field == "" {
		size = len(w.itemTypes(parameter))
	}
	var best *cxx.Func
	bestScore, tied := -1, false
	for _, s := range w.suppliersOf(user.Scope.Parent) {
		score := s.fit(parameter, r, size)
		if score < 0 || s.fn == user {
			continue
		}
		switch {
		case best != nil && s.fn.Name == best.Name:
			result, bestScore = result.union(value{s.atom}), max(score, bestScore)
		case score > bestScore:
			best, bestScore, tied, result = s.fn, score, false, value{s.atom}
		case score == bestScore:
			tied = true
		}
	}
	if tied {
		return nil
	}
	return result
}

// tensors keeps what a supplier is trusted with: its own unknowns say nothing of the user's.
func tensors(v value) value { return v.of(record, shared, fragment, global, nowhere) }

// fit scores a supplier, and is negative for one that cannot be meant. Size is 0 if unknown.
func (s supplier) fit(parameter *thing, r request, size int) (score int) {
	const sameType, pairedName = 1000, 100
	if s.class != nil && parameter.typ.Expr != nil && s.class.Name == parameter.typ.Text {
		score += sameType
	}
	if strings.Replace(s.fn.Name, "_init", "", 1) == parameter.run.root.Name {
		score += pairedName
	}
	switch {
	case r.field != "":
		if s.parts[r.field] == nil {
			return -1
		}
	case size == 0 && (score == 0 || r.index >= len(s.items)), size > 0 && size != s.size():
		return -1
	}
	for i := range min(len(r.names), len(s.labels)) {
		score += truth(r.names[i] == s.labels[i])
	}
	return score
}

func (t *thing) size() int {
	if t.class != nil {
		return len(t.class.Fields)
	}
	return len(t.items)
}
