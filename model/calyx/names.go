package calyx

import (
	"slices"
	"strconv"
)

// Uniquefy gives every statement its unique name, descriptor and thread. It does so
// with the faults of the compiler, which real profiles carry, and notes them on the
// nodes; the tree itself stays as it was written.
func (c *Component) Uniquefy() {
	n := namer{component: c, groups: map[string]*Group{}, taken: map[string]bool{}, requests: map[string]int{}, invokes: map[string]int{}}
	for _, port := range slices.Concat(c.In, c.Out) {
		n.taken[port.Name] = true
	}
	for _, cell := range c.Cells {
		n.fresh(cell.Name)
	}
	for _, g := range c.Groups {
		n.fresh(g.Name)
		n.groups[g.Name] = g
	}
	c.Clones = nil
	c.Control.Walk(func(node *Node) { node.Thread = NoThread })
	n.dynamic(c.Control)
	c.describe()
	c.assignThreads()
}

type namer struct {
	component *Component
	groups    map[string]*Group
	taken     map[string]bool
	requests  map[string]int // by prefix
	invokes   map[string]int
}

// fresh is the compiler's generator of names. A proposal that is taken becomes the prefix.
func (n *namer) fresh(prefix string) string {
	for {
		name := prefix
		if earlier := n.requests[prefix]; earlier > 0 {
			name += strconv.Itoa(earlier - 1)
		}
		n.requests[prefix]++
		if !n.taken[name] {
			n.taken[name] = true
			return name
		}
		prefix = name
	}
}

func (n *namer) clone(name string) string {
	original := n.groups[name]
	clone := &Group{Name: n.fresh(name + Suffix), Timing: original.Timing, Latency: original.Latency, Attrs: original.Attrs, Original: original}
	n.component.Clones = append(n.component.Clones, clone)
	return clone.Name
}

// dynamic names a statement whose parent is dynamic.
func (n *namer) dynamic(node *Node) {
	switch {
	case node.Kind == Enable:
		node.Unique = n.clone(node.Name)
	case node.Kind == Invoke:
		n.invoke(node)
	case node.Static:
		node.Walk(func(inner *Node) {
			if inner.Kind == Enable || inner.Kind == Invoke {
				inner.Damage = KeepsName
			}
			if inner.Kind == Enable {
				inner.Unique = inner.Name
			}
		})
		if survivor, name := n.static(node); survivor != nil {
			node.Walk(func(inner *Node) { inner.Damage, inner.Unique = Dropped, "" })
			node.Damage, node.Survivor = Collapsed, survivor
			survivor.Damage, survivor.Unique = Survives, name
		}
	default:
		for _, child := range node.Children {
			n.dynamic(child)
		}
		if node.Cond != nil {
			node.Cond.Unique = n.clone(node.Cond.Name)
		}
	}
}

// static walks static control as the compiler does: the replacement of an enable is
// not applied but handed up, until a seq or a par discards it.
func (n *namer) static(node *Node) (enable *Node, name string) {
	switch node.Kind {
	case Enable:
		return node, n.clone(node.Name)
	case Invoke:
		node.Damage = Intact
		n.invoke(node)
	}
	for _, child := range node.Children {
		if enable, name := n.static(child); enable != nil && node.Kind != Seq && node.Kind != Par {
			return enable, name
		}
	}
	return nil, ""
}

func (n *namer) invoke(node *Node) {
	key := node.Name
	if node.With != "" && !node.Static {
		key += "_" + node.With
	}
	count := n.invokes[key]
	n.invokes[node.Name] = count + 1 // not under key, as in the compiler
	node.Unique = n.fresh("invoke_" + key + strconv.Itoa(count) + Suffix)
	n.component.Clones = append(n.component.Clones, &Group{Name: node.Unique, Timing: Comb, Original: n.groups[node.With]})
}
