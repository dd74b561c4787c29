package cutlass

import (
	"fmt"
	"slices"
	"sort"
	"strings"
)

// A Finding is something about a kernel that its own text shows.
type Finding struct {
	// Fault marks a likely bug. Other findings say what the input leaves out.
	Fault bool
	Text  string // a sentence
	Node  Node
	Place
}

type finder struct {
	*Kernel
	found []Finding
	// first holds, by ring, the first op of each kind.
	first []map[OpKind]int
	// cycles says, by ring, that a loop over tiles takes its slots. One that is filled only once needs no release.
	cycles    []bool
	anyCycles bool
	// leaving holds the kinds of edge that leave each op.
	leaving [][]EdgeKind
}

// Findings returns the faults, and then the rest. An op that is missing is a fault only
// where the input holds enough to tell: it may be one side of a ring, or hand the ring to code elsewhere.
func (k *Kernel) Findings() []Finding {
	f := &finder{Kernel: k, first: make([]map[OpKind]int, len(k.Rings)), leaving: make([][]EdgeKind, len(k.Ops))}
	f.cycles = make([]bool, len(k.Rings))
	for ring := range f.first {
		f.first[ring] = map[OpKind]int{}
	}
	for i := range slices.Backward(k.Ops) {
		for _, ring := range k.Ops[i].Rings {
			f.cycles[ring] = f.cycles[ring] || takesSlots(&k.Ops[i])
			if _, known := f.first[ring][k.Ops[i].Kind]; !known || !k.Ops[i].Wrapped {
				f.first[ring][k.Ops[i].Kind] = i
			}
		}
	}
	f.anyCycles = slices.Contains(f.cycles, true)
	for _, e := range k.Edges {
		if e.From.Kind == OpNode {
			f.leaving[e.From.Index] = append(f.leaving[e.From.Index], e.Kind)
		}
	}
	for ring := range k.Rings {
		f.sides(ring)
		f.slots(ring)
	}
	for op := range k.Ops {
		f.op(op)
	}
	f.batches()
	sort.SliceStable(f.found, func(i, j int) bool { return f.found[i].Fault && !f.found[j].Fault })
	return f.found
}

// takesSlots reports whether an op takes a slot for each tile. An acquire that several rings share may loop for only one of them.
func takesSlots(op *Op) bool {
	return op.Steady && (op.Kind == Wait || op.Kind == Acquire && len(op.Rings) == 1)
}

func (f *finder) atOp(fault bool, op int, format string, args ...any) {
	f.found = append(f.found, Finding{fault, fmt.Sprintf(format, args...), Node{OpNode, op}, f.Ops[op].Place})
}

func (f *finder) atRing(fault bool, ring int, format string, args ...any) {
	f.found = append(f.found, Finding{fault, fmt.Sprintf(format, args...), Node{RingNode, ring}, f.Rings[ring].Place})
}

func (f *finder) has(ring int, kinds ...OpKind) bool {
	return slices.ContainsFunc(kinds, func(kind OpKind) bool { _, has := f.first[ring][kind]; return has })
}

// sides looks for the ops that each side of a ring needs.
func (f *finder) sides(ring int) {
	r := &f.Rings[ring]
	produced, consumed := f.has(ring, Acquire, Commit, Load), f.has(ring, Wait, Release)
	// With a buffer or both sides in view, the work on a slot is here, and so should its other ops be.
	whole := !r.Passed && (produced && consumed || r.Buffers != nil)
	lacks := func(kind OpKind, fault bool, needs []OpKind, what, consequence string) {
		if op, has := f.first[ring][kind]; has && !f.has(ring, needs...) {
			if !fault {
				consequence = "It may be in another file."
			}
			f.atOp(fault, op, "%s %s. %s", r.Name, what, consequence)
		}
	}
	lacks(Wait, whole && (f.cycles[ring] || !f.anyCycles), []OpKind{Release}, "is waited for but never released", "The producer will block once every slot is full.")
	lacks(Release, whole, []OpKind{Wait, TestWait}, "is released but never waited for", "A slot may be read before it is full.")
	lacks(Acquire, whole, []OpKind{Commit, Load, GetBarrier}, "is acquired, but no commit or TMA load completes the slot", "The consumer will wait for ever.")
	lacks(Load, whole, []OpKind{Acquire}, "is loaded but never acquired", "A slot may be overwritten while it is read.")
	if !f.has(ring, Load) {
		lacks(Commit, whole, []OpKind{Acquire}, "is committed but never acquired", "A slot may be overwritten while it is read.")
	}
	switch {
	case strings.Contains(r.Type(), "PipelineTmaStore"): // the hardware is its consumer
	case produced && !consumed:
		f.atRing(false, ring, "Only the producer of %s is in the input.", r.Name)
	case consumed && !produced:
		f.atRing(false, ring, "Only the consumer of %s is in the input.", r.Name)
	}
	if wait, has := f.first[ring][Wait]; has && r.Buffers != nil && !f.has(ring, WGMMA, UMMA, MMA, SmemRead, Store) {
		f.atOp(false, wait, "No multiply or copy is visible after the wait on %s. It may be in a function that is defined elsewhere.", r.Name)
	}
}

// slots compares the numbers that are known.
func (f *finder) slots(ring int) {
	r := &f.Rings[ring]
	if r.Count == 0 {
		return
	}
	if r.LagSource != "" && r.Lag >= r.Count {
		f.atRing(true, ring, "%s deadlocks: its release lag of %d needs at least %d stages, and it has %d.", r.Name, r.Lag, r.Lag+1, r.Count)
	}
	if len(r.Buffers) == 0 {
		return
	}
	total := 0 // buffers may take turns in a ring
	for _, buffer := range r.Buffers {
		if f.Buffers[buffer].Count == 0 {
			return
		}
		total += f.Buffers[buffer].Count
	}
	for _, buffer := range r.Buffers {
		if b := &f.Buffers[buffer]; b.Count < r.Count && total != r.Count {
			text := fmt.Sprintf("%s has %d stages, but its ring %s has %d.", b.Name, b.Count, r.Name, r.Count)
			f.found = append(f.found, Finding{true, text, Node{BufferNode, buffer}, b.Place})
		}
	}
}

func (f *finder) op(i int) {
	op := &f.Ops[i]
	if op.Kind == Load && !slices.Contains(f.leaving[i], LoadToBarrier) && !slices.Contains(f.leaving[i], LoadToCommit) {
		// In JSON that leaves barriers out altogether, a load without one says nothing.
		if fault := f.Sources != nil || f.Barriers != nil || op.Move; op.Unresolved == nil {
			f.atOp(fault, i, "This load is tied to no barrier, so nothing shows when its data have arrived.")
		}
	}
	for _, text := range op.Unresolved {
		f.atOp(false, i, "%s", text)
	}
}

// batches looks for a slot that is returned while the multiplies that read it may still run.
func (f *finder) batches() {
	commit := slices.IndexFunc(f.Ops, func(op Op) bool { return op.Kind == BatchClose })
	if commit >= 0 && !slices.ContainsFunc(f.Ops, func(op Op) bool { return op.Kind == BatchWait || op.Get("wg_wait") != "" }) &&
		slices.ContainsFunc(f.Ops[commit].Rings, func(ring int) bool { return f.has(ring, Release) && !f.Rings[ring].Passed }) {
		f.atOp(true, commit, "No warpgroup_wait follows these multiplies, so their slot may be released while they read it.")
	}
}
