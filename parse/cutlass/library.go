package cutlass

import (
	"strings"

	"stagelight/model/cutlass"
	"stagelight/parse/cutlass/cxx"
)

// ringCalls are the methods of a pipeline that are ops.
var ringCalls = []cutlass.OpKind{
	cutlass.TryAcquire, cutlass.Acquire, cutlass.GetBarrier, cutlass.Commit, cutlass.Tail,
	cutlass.TryWait, cutlass.TestWait, cutlass.Wait, cutlass.Release,
}

var batchCalls = map[string]cutlass.OpKind{
	"warpgroup_arrive": cutlass.BatchOpen, "warpgroup_commit_batch": cutlass.BatchClose, "warpgroup_wait": cutlass.BatchWait,
}

// ringCall returns the op that a method is or is a variant of, as producer_commit_local is; or "".
func ringCall(name string) cutlass.OpKind {
	for _, kind := range ringCalls {
		if rest, ok := strings.CutPrefix(name, string(kind)); ok && (rest == "" || rest[0] == '_') {
			return kind
		}
	}
	return ""
}

func isRingCall(name string) bool { return ringCall(name) != "" }

func isCopy(name string) bool { return name == "copy" || name == "copy_if" || name == "copy_aligned" }

func isOfInterest(name string) bool {
	return isRingCall(name) || batchCalls[name] != "" || isCopy(name) || name == "gemm" || name == "make_smem_ptr"
}

// library knows the calls of CuTe and CUTLASS, whether or not their headers are in the input.
func (w *walker) library(c *call) (result value, known bool) {
	if c.isMethod() {
		if result, known = w.libraryMethod(c); known {
			return result, true
		}
		return w.partition(c)
	}
	switch kind := batchCalls[c.name]; {
	case kind != "":
		w.batchOp(kind, c)
	case c.name == "gemm":
		return nil, w.multiply(c)
	case isCopy(c.name):
		return nil, w.copyOp(c)
	case c.name == "transform" && len(c.args) == 3 && c.arg(1).has(shared, fragment):
		w.transfer(c.Expr, nil, c.arg(0), c.arg(1))
	default:
		return w.libraryFunction(c)
	}
	return nil, true
}

func (w *walker) libraryMethod(c *call) (value, bool) {
	switch c.name {
	case "with":
		return only(&thing{kind: descriptor, name: lastName(c.X.X), call: c}), true
	case "data", "begin", "get", "compose", "tile":
		return c.receiver.each(func(t *thing) value {
			if t.kind == symbol && t.of != nil {
				if b := w.bufferOf(t); b != nil && b.Declared {
					return b.view
				}
			}
			return only(t)
		}), c.name != "get" || len(c.args) == 0
	case "index":
		return c.receiver.of(symbol, record).each(func(state *thing) value {
			return state.part("index()", func() *thing { return &thing{kind: slot, of: state} })
		}), true
	case "advance":
		if state := w.variableOf(c.X.X); state != nil && len(c.Args) == 1 {
			steps, known := w.constant(typeRef{c.Args[0], w.fn.Scope})
			w.advance(state, steps, known)
		}
	case "get_tma_tensor":
		markTMA(c.receiver)
		return inGlobal, true
	case "get_tma_descriptor":
		markTMA(c.receiver)
		return nil, true
	case "layout", "shape", "stride", "size":
		return nil, true
	}
	if kind := ringCall(c.name); kind != "" {
		return w.ringOp(kind, c), true
	}
	return nil, false
}

var inGlobal = only(&thing{kind: global})

func markTMA(v value) {
	for _, a := range v.of(symbol) {
		a.isTMA = true
	}
}

func registers() value { return only(&thing{kind: fragment}) }

// partition knows the methods of tiled copies and multiplies.
func (w *walker) partition(c *call) (value, bool) {
	switch c.name {
	case "partition_S", "partition_D", "partition_A", "partition_B", "partition_C", "retile", "retile_S", "retile_D":
		return c.arg(0), true
	case "make_fragment_A", "make_fragment_B", "make_fragment_E", "partition_fragment_A", "partition_fragment_B",
		"mma_partition_fragment_AB": // FlashAttention's
		// Descriptors of shared memory, unless something is copied into them.
		tensor := c.arg(len(c.args) - 1)
		return tensor.union(only(&thing{kind: fragment, doubtful: tensor.has(symbol) && !tensor.has(shared)})), true
	case "make_fragment_C", "partition_fragment_C":
		return registers(), true
	}
	return nil, false
}

func (w *walker) libraryFunction(c *call) (value, bool) {
	switch c.name {
	case "make_smem_ptr":
		if len(c.Args) == 1 && c.Args[0].Kind == cxx.Unary && c.Args[0].Text == "&" && c.Args[0].X.Kind == cxx.Member { // one object, such as a tensor map
			return nil, true
		}
		return c.arg(0).each(func(t *thing) value {
			if t.kind == symbol && t.name != "" && !isTensorMap(t.typ) && (t.of != nil && t.of.name != "" || t.decl != nil && t.decl.Shared) {
				return w.used(t, w.place(w.fn.Scope, int(c.Line))).view
			}
			return only(t)
		}), true
	case "make_gmem_ptr":
		return inGlobal, true
	case "make_tmem_ptr":
		return null, true
	case "make_tensor":
		return w.makeTensor(c), true
	case "make_fragment_like", "make_tensor_like", "make_rmem_ptr":
		return registers(), true
	case "group_modes", "as_position_independent_swizzle_tensor", "local_tile", "local_partition", "inner_partition", "outer_partition",
		"flat_divide", "zipped_divide", "tiled_divide", "logical_divide", "composition", "coalesce", "filter", "filter_zeros", "flatten",
		"take", "tensor", "recast", "recast_ptr", "raw_pointer_cast", "get_utccp_smem_desc_tensor",
		"const_cast", "move", "forward", "ref":
		return c.arg(0), true
	case "static_cast", "reinterpret_cast":
		for _, a := range c.arg(0).of(symbol) {
			if a.typ.Expr == nil && len(c.X.Targs) == 1 {
				a.typ = typeRef{c.X.Targs[0], w.fn.Scope}
			}
		}
		return c.arg(0), true
	case "domain_offset":
		return sliced(c.arg(1), c.args[:min(1, len(c.args))]), true
	case "make_zip_tensor":
		var all value
		for _, arg := range c.args {
			all = all.union(arg)
		}
		return all, true
	case "make_coord":
		return sliced(nil, c.args), true
	case "tma_partition": // (atom, ..., shared, global) gives [global, shared]
		markTMA(c.arg(0))
		return only(&thing{kind: record, items: []value{c.arg(len(c.args) - 1), c.arg(len(c.args) - 2)}}), true
	case "make_tuple", "make_pair", "tuple", "tie", "forward_as_tuple":
		return tuple(c.Args, c.args), true
	case "tuple_cat", "append":
		return concatenate(c), true
	case "get":
		return w.get(c), true
	case "conditional_return":
		return w.conditionalReturn(c), true
	case "size", "shape", "stride", "layout", "rank", "cosize", "clear", "fill", "print", "print_tensor", "prefetch", "warpgroup_fence_operand":
		return nil, true
	}
	return w.partition(c)
}

func (w *walker) makeTensor(c *call) value {
	if c.X.Targs != nil { // of a shape, or descriptors of a tensor
		return c.arg(0).of(shared).union(registers())
	}
	for _, a := range c.arg(0).of(shared) {
		if a.buffer.Layout == "" && len(c.Args) > 1 {
			a.buffer.Layout = strings.TrimSuffix(c.Args[1].String(), "{}")
		}
	}
	return c.arg(0)
}

func (w *walker) get(c *call) value {
	result := c.arg(0)
	for _, e := range c.X.Targs {
		index, known := w.constant(typeRef{e, w.fn.Scope})
		if !known || index < 0 {
			return nil
		}
		result = w.item(result, request{index: index})
	}
	return result
}

// concatenate joins tuples, or adds an item to one. It gives nothing if the length of one is unknown.
func concatenate(c *call) value {
	result := only(&thing{kind: record})
	for i, arg := range c.args {
		if c.name == "append" && i > 0 {
			arg = tuple(c.Args[i:i+1], c.args[i:i+1])
		}
		result = result.each(func(start *thing) value {
			return arg.of(record).each(func(rest *thing) value {
				if len(start.items)+len(rest.items) > lookupFuel {
					return nil
				}
				return only(&thing{kind: record, items: append(start.items[:len(start.items):len(start.items)], rest.items...)})
			})
		})
	}
	return result
}

func (w *walker) conditionalReturn(c *call) value {
	if len(c.X.Targs) != 1 || len(c.args) != 2 {
		return c.arg(len(c.args) - 2).union(c.arg(len(c.args) - 1))
	}
	cond := c.X.Targs[0]
	return c.args[0].under(w.guardsOf(cond, false)).union(c.args[1].under(w.guardsOf(cond, true))).possible(w.guards)
}

// lastName returns the name that an expression is about, such as tAsA of tAsA(_, stage).
func lastName(e *cxx.Expr) string {
	switch {
	case e == nil:
		return ""
	case e.Kind == cxx.Name || e.Kind == cxx.Member:
		return e.Text
	case e.Kind == cxx.Call && e.X.Text == "conditional_return" && len(e.Args) == 2, e.Kind == cxx.Choice:
		return lastName(e.Args[0]) + "|" + lastName(e.Args[1])
	case e.Kind == cxx.Call && e.X.Text == "get" && e.X.Targs != nil:
	case e.Kind == cxx.Call && len(e.Args) > 0 && (e.X.Text == "make_zip_tensor" || len(e.Args) == 1 && (e.X.Targs != nil || e.X.Kind == cxx.Name && e.X.X != nil)):
		return lastName(e.Args[0])
	case e.Kind == cxx.Call || e.Kind == cxx.Index || e.Kind == cxx.Unary:
		return lastName(e.X)
	}
	return e.String()
}
