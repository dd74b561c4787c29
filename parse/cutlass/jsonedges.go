package cutlass

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/cutlass"
)

func (r *jsonReader) edge(e *entry) {
	kind := strings.ReplaceAll(r.text(e, "kind", "?"), "->", "→")
	edge := cutlass.Edge{Kind: cutlass.EdgeKind(kind), Label: e.get("label").String(), Ring: r.ringOf(e), Raw: e.raw}
	fromWord, toWord, _ := strings.Cut(kind, "→")
	var fromOK, toOK bool
	edge.From, fromOK = r.end(e, "src", fromWord)
	edge.To, toOK = r.end(e, "dst", toWord)
	if fromOK && toOK {
		r.Edges = append(r.Edges, edge)
	}
}

// end finds the node at one end of an edge. The word is that end's half of the edge's kind.
func (r *jsonReader) end(edge *entry, key, word string) (cutlass.Node, bool) {
	id := r.text(edge, key, "")
	if e := edge.get(key); e == nil || e.kind != '"' {
		return cutlass.Node{}, false
	}
	nth, _ := edge.get(key + "_nth").count()
	node, err := r.node(id, word, nth)
	if err != nil {
		r.warn(edge.get(key), "%s is %q, but %v. The edge is not drawn.", edge.get(key).path(), id, err)
	}
	return node, err == nil
}

func (r *jsonReader) node(id, word string, nth int) (cutlass.Node, error) {
	ops := r.opsByID[id]
	if ops == nil {
		switch prefix, name, _ := strings.Cut(id, ":"); prefix {
		case "mbarrier":
			return cutlass.Node{Kind: cutlass.BarrierNode, Index: r.barrier(name, -1)}, nil
		case "buffer":
			if buffer, ok := r.buffers[name]; ok {
				return cutlass.Node{Kind: cutlass.BufferNode, Index: buffer}, nil
			}
			return cutlass.Node{}, errors.New("no buffer has that name")
		}
		ops = r.opsByRole(id)
	}
	if nth > 0 && nth <= len(ops) {
		return cutlass.Node{Index: ops[nth-1]}, nil
	}
	if fitting := slices.DeleteFunc(slices.Clone(ops), func(op int) bool { return !fits(r.Ops[op].Kind, word) }); len(fitting) > 0 {
		ops = fitting
	}
	if len(ops) == 0 {
		return cutlass.Node{}, errors.New("no op has that id")
	}
	if first, last := r.Ops[ops[0]].Group, r.Ops[ops[len(ops)-1]].Group; first != last {
		return cutlass.Node{}, fmt.Errorf("that fits ops of both %s and %s", r.Groups[first].Function, r.Groups[last].Function)
	}
	return cutlass.Node{Index: ops[0]}, nil
}

// opsByRole reads an id whose group is spelled otherwise than in warp_groups, but starts with a role.
func (r *jsonReader) opsByRole(id string) (ops []int) {
	hash := strings.LastIndex(id, "#L")
	if hash < 0 {
		return nil
	}
	line, err := strconv.Atoi(id[hash+2:])
	if err != nil || r.groupIDs[id[:hash]] {
		return nil
	}
	for _, op := range r.opsByLine[line] {
		if role := r.Groups[r.Ops[op].Group].Role; (role == cutlass.Producer || role == cutlass.Consumer) && strings.HasPrefix(id, role) {
			ops = append(ops, op)
		}
	}
	return ops
}

func fits(kind cutlass.OpKind, word string) bool {
	switch word {
	case "tma":
		return kind == cutlass.Load
	case "wgmma":
		return kind.Multiplies()
	}
	return string(kind) == kind.Role()+"_"+word
}

func (r *jsonReader) barrier(name string, ring int) int {
	index, known := r.barriers[name]
	if !known {
		index = len(r.Barriers)
		r.barriers[name], r.Barriers = index, append(r.Barriers, cutlass.Barrier{Name: name, Ring: ring})
	}
	return index
}

// inferRings ties ops, buffers and edges to rings in JSON that has no such links. With
// one pipeline, all belong to it. With several, only an op whose detail names one does,
// and whatever edges join to that op.
func (r *jsonReader) inferRings() {
	ringOf := map[cutlass.Node]int{}
	var queue []cutlass.Node
	join := func(n cutlass.Node, ring int) {
		if _, known := ringOf[n]; !known {
			ringOf[n], queue = ring, append(queue, n)
		}
	}
	for i := range r.Ops {
		if rings := r.Ops[i].Rings; len(rings) > 0 {
			join(cutlass.Node{Index: i}, rings[0])
		} else if len(r.Rings) == 1 {
			join(cutlass.Node{Index: i}, 0)
		}
	}
	neighbours := map[cutlass.Node][]cutlass.Node{}
	for _, e := range r.Edges {
		neighbours[e.From], neighbours[e.To] = append(neighbours[e.From], e.To), append(neighbours[e.To], e.From)
		if e.From.Kind == cutlass.OpNode && e.To.Kind == cutlass.BufferNode {
			r.Ops[e.From.Index].Writes = include(r.Ops[e.From.Index].Writes, e.To.Index)
		}
	}
	for i := 0; i < len(queue); i++ {
		n, ring := queue[i], ringOf[queue[i]]
		for _, next := range neighbours[n] {
			join(next, ring)
		}
		switch n.Kind {
		case cutlass.OpNode:
			r.Ops[n.Index].Rings = include(r.Ops[n.Index].Rings, ring)
		case cutlass.BufferNode:
			r.Rings[ring].Buffers = include(r.Rings[ring].Buffers, n.Index)
		case cutlass.BarrierNode:
			r.Barriers[n.Index].Ring = ring
		}
	}
	for i := range r.Edges {
		if ring, known := ringOf[r.Edges[i].From]; known {
			r.Edges[i].Ring = ring
		}
	}
}

// include adds to a sorted set.
func include(set []int, members ...int) []int {
	for _, member := range members {
		if at, found := slices.BinarySearch(set, member); !found {
			set = slices.Insert(set, at, member)
		}
	}
	return set
}
