package cutlass

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"stagelight/model/cutlass"
	"stagelight/parse/cutlass/cxx"
)

// A builder turns events into a kernel.
type builder struct {
	cutlass.Kernel
	*program
	events     []*event
	buffers    []*buffer
	groupFuncs []*cxx.Func
	ringsOf    [][]int // by buffer
	bare       []bool  // by buffer: it is filled outside any ring
	barriers   map[string]int
	connected  map[[2]cutlass.Node]bool
	ringsWith  map[runOp]map[int]bool // so that no search looks for what is not there

	mark  int // of the present search
	queue []*event
}

// A runOp is a kind of op in one run.
type runOp struct {
	run  *run
	kind cutlass.OpKind
}

func build(p *program, buffers *bufferTable, runs []*run) *cutlass.Kernel {
	b := &builder{program: p, buffers: buffers.all, barriers: map[string]int{}, connected: map[[2]cutlass.Node]bool{}}
	fileIndex := map[string]int{}
	for i, source := range p.sources {
		fileIndex[source.Name] = i
	}
	b.Sources, b.Buffers = p.sources, buffers.finish(fileIndex)
	for _, r := range runs {
		b.events = append(b.events, r.events...)
	}
	b.findRings()
	b.tie()
	b.events = slices.DeleteFunc(b.events, func(e *event) bool { return e.kind == cutlass.Call && e.rings == nil })
	b.findOps()
	b.nameMultiplies()
	b.findLags()
	b.findEdges()
	for _, e := range b.events {
		b.Ops[e.op].Rings = include(b.Ops[e.op].Rings, e.rings...)
	}
	b.tieBatches()
	b.stageSliced()
	return &b.Kernel
}

// findOps makes an op of each place with events, and a group of each function with ops.
func (b *builder) findOps() {
	sorted := slices.Clone(b.events)
	sort.SliceStable(sorted, func(i, j int) bool {
		x, y := sorted[i], sorted[j]
		return cmp.Or(b.fileOf[x.fn.Scope.File]-b.fileOf[y.fn.Scope.File], x.fn.Line-y.fn.Line, int(x.at.Offset-y.at.Offset)) < 0
	})
	var last *event
	for _, e := range sorted {
		if last == nil || e.fn != last.fn {
			b.Groups = append(b.Groups, cutlass.Group{Function: e.fn.Name, Place: b.place(e.fn.Scope, e.fn.Line)})
			b.groupFuncs = append(b.groupFuncs, e.fn)
		}
		if last == nil || e.at != last.at {
			b.addOp(e)
		}
		e.op, last = len(b.Ops)-1, e
		b.addEvent(&b.Ops[e.op], e)
	}
	taken := map[string]int{}
	for i := range b.Groups {
		g := &b.Groups[i]
		g.Role = b.RoleOf(g.Ops)
		g.ID = g.Role + ":" + g.Function
		if taken[g.ID]++; taken[g.ID] > 1 {
			g.ID += ":" + strconv.Itoa(taken[g.ID])
		}
	}
	for i := range b.Ops {
		if op := &b.Ops[i]; op.Kind == cutlass.Load && op.Writes != nil {
			op.Detail = append(op.Detail, cutlass.Field{Key: "dst_buffer", Value: strings.Join(b.BufferNames(op.Writes), "|")})
		}
	}
}

func (b *builder) addOp(e *event) {
	group := len(b.Groups) - 1
	op := cutlass.Op{
		Kind: e.kind, Group: group, Place: b.place(e.fn.Scope, int(e.at.Line)), Move: e.move,
		Detail: e.detail, Conditions: e.at.Arm.Conditions(), Wrapped: e.wrapped,
	}
	for _, c := range e.conditions {
		text := c.String()
		if c.negated {
			text = cxx.Not(text)
		}
		op.Conditions = append(op.Conditions, text)
	}
	b.Groups[group].Ops, b.Ops = append(b.Groups[group].Ops, len(b.Ops)), append(b.Ops, op)
}

func (b *builder) addEvent(op *cutlass.Op, e *event) {
	op.Steady = op.Steady || e.tileLoop() != nil
	unresolved := slices.Clip(e.unresolved)
	for _, tensor := range e.writes {
		if op.Writes = include(op.Writes, buffersOf(tensor)...); !tensor.has(shared) {
			unresolved = append(unresolved, "The destination "+op.Get("dst_tensor")+" could not be followed to a buffer.")
		}
	}
	for i, tensor := range e.reads {
		if e.kind.Multiplies() {
			tensor = withOrigins(tensor)
			if !slices.ContainsFunc(tensor, isKnownTensor) {
				unresolved = append(unresolved, "The operand "+op.Get([]string{"src_a", "src_b"}[i])+" could not be followed to its memory.")
			}
		}
		op.Reads = include(op.Reads, buffersOf(tensor)...)
	}
	for _, text := range unresolved {
		if !slices.Contains(op.Unresolved, text) {
			op.Unresolved = append(op.Unresolved, text)
		}
	}
}

func isKnownTensor(a atom) bool {
	return a.kind == shared || a.kind == nowhere || a.kind == fragment && !a.doubtful
}

// nameMultiplies tells the instruction of each plain gemm() by the nearest evidence.
func (b *builder) nameMultiplies() {
	ofGroup, ofFile := make([]cutlass.OpKind, len(b.Groups)), map[*cxx.File]cutlass.OpKind{}
	var ofAll cutlass.OpKind
	for i, f := range b.groupFuncs {
		if slices.ContainsFunc(f.Mentions, func(name string) bool { return batchCalls[name] != "" }) {
			ofGroup[i], ofFile[f.Scope.File], ofAll = cutlass.WGMMA, cutlass.WGMMA, cutlass.WGMMA
		} else if slices.Contains(f.Mentions, "UMMA") {
			ofGroup[i] = cutlass.UMMA
		}
	}
	for _, file := range b.files {
		if ofFile[file] == "" && file.Members["UMMA"] != nil {
			ofFile[file] = cutlass.UMMA
			ofAll = cmp.Or(ofAll, cutlass.UMMA)
		}
	}
	for ring := range b.Rings {
		if strings.Contains(b.Rings[ring].Type(), "Umma") {
			ofAll = cmp.Or(ofAll, cutlass.UMMA)
		}
	}
	for _, e := range b.events {
		if op := &b.Ops[e.op]; e.kind == cutlass.MMA {
			op.Kind = cmp.Or(ofGroup[op.Group], ofFile[e.fn.Scope.File], ofAll, cutlass.WGMMA)
			// Both asynchronous instructions read B from shared memory.
			if ofGroup[op.Group] == "" && slices.ContainsFunc(e.reads[1], func(a atom) bool { return a.loaded }) {
				op.Kind = cutlass.MMA
			}
		}
	}
}

// tieBatches gives the ops around a batch of multiplies the rings of the multiply that they open for
// or follow, or of the release that they make safe.
func (b *builder) tieBatches() {
	for _, g := range b.Groups {
		var last, all []int
		for _, i := range g.Ops {
			all = include(all, b.Ops[i].Rings...)
			if op := &b.Ops[i]; op.Kind.Multiplies() {
				last = op.Rings
			} else if op.Kind == cutlass.BatchClose || op.Kind == cutlass.BatchWait {
				op.Rings = last
			}
		}
		last = nil
		for _, i := range slices.Backward(g.Ops) {
			switch op := &b.Ops[i]; {
			case op.Kind.Multiplies():
				last = op.Rings
			case op.Kind == cutlass.BatchOpen:
				op.Rings = last
			case op.Kind == cutlass.BatchWait && i < g.Ops[len(g.Ops)-1] && b.Ops[i+1].Kind == cutlass.Release:
				op.Rings = b.Ops[i+1].Rings
			case op.Kind == cutlass.BatchWait && op.Rings == nil && len(all) == 1:
				op.Rings = all
			}
		}
	}
}

// stageSliced gives its ring's stage count to a buffer whose layout is defined out of sight, if a pipeline state slices it.
func (b *builder) stageSliced() {
	for _, e := range b.events {
		for _, tensor := range slices.Concat(e.writes, e.reads) {
			for _, index := range buffersOf(tensor) {
				if buffer, ring := &b.Buffers[index], b.ringWith(e, index); ring >= 0 && buffer.Declared && buffer.Expr == "" && tensor.has(slot) {
					buffer.Stages = b.Rings[ring].Stages
				}
			}
		}
	}
}
