package calyx

import "strconv"

// Paths is one component's entry in path-descriptors.json.
type Paths struct {
	Enables    map[string]string `json:"enables"`     // descriptors by unique name
	Containers map[string][]int  `json:"control_pos"` // position ids by descriptor
}

// Threads is one component's entry in enable-par-track.json: threads by unique name.
type Threads map[string]int

// Paths returns the descriptors of a component that has been through [Component.Uniquefy].
// Of the enables that share a name, the last counts.
func (c *Component) Paths() Paths {
	p := Paths{map[string]string{}, map[string][]int{}}
	c.Control.Walk(func(n *Node) {
		switch {
		case n.Descriptor == "":
		case n.Kind.IsContainer():
			p.Containers[n.Descriptor] = n.Attrs.Positions()
		default:
			p.Enables[n.Unique] = n.Descriptor
		}
	})
	return p
}

// Threads is like [Component.Paths].
func (c *Component) Threads() Threads {
	threads := Threads{}
	c.Control.Walk(func(n *Node) {
		if n.Thread != NoThread {
			threads[n.Unique] = n.Thread
		}
	})
	return threads
}

func (c *Component) describe() {
	path := c.Name + "."
	if !c.Control.compiled().Kind.IsContainer() {
		path += "0"
	}
	describe(c.Control, path)
}

func describe(n *Node, path string) {
	if n = n.compiled(); !n.Kind.IsContainer() {
		if n.Unique != "" {
			n.Descriptor = path
		}
		return
	}
	n.Descriptor = path + "-"
	if n.Cond != nil {
		n.Cond.Descriptor = n.Descriptor + "c"
	}
	for i, child := range n.Children {
		switch n.Kind {
		case Seq, Par:
			describe(child, n.Descriptor+strconv.Itoa(i))
		case If:
			describe(child, n.Descriptor+"tf"[i:i+1])
		default:
			describe(child, n.Descriptor+"b")
		}
	}
}

func (c *Component) assignThreads() {
	var t threader
	t.walk(c.Control, 0, 1)
}

type threader struct {
	leaves []*Node // in source order
}

// walk gives n the thread current, and returns the compiler's idea of the next free one.
func (t *threader) walk(n *Node, current, free int) int {
	n = n.compiled()
	body := current
	if n.Cond != nil {
		body = t.walk(n.Cond, current, free)
	}
	switch n.Kind {
	case Empty:
		return free
	case Seq:
		for _, child := range n.Children {
			free = max(free, t.walk(child, current, free))
		}
		return free
	case Par:
		return t.par(n, free)
	case If:
		return t.walk(n.Children[1], current, t.walk(n.Children[0], body, free))
	case While, Repeat:
		return t.walk(n.Children[0], body, free)
	}
	if n.Unique != "" {
		n.Thread, t.leaves = current, append(t.leaves, n)
	}
	return current + 1 // forgetting free, which is how threads come to collide
}

func (t *threader) par(n *Node, free int) int {
	earlier := map[int][]*Node{} // the leaves of the arms so far, by thread
	for _, child := range n.Children {
		first := len(t.leaves)
		free = t.walk(child, free, free+1)
		arm := t.leaves[first:]
		for _, leaf := range arm {
			if rivals := earlier[leaf.Thread]; rivals != nil {
				for _, rival := range rivals {
					rival.Rival = leaf
				}
				leaf.Rival, earlier[leaf.Thread] = rivals[0], rivals[:1]
			}
		}
		for _, leaf := range arm {
			earlier[leaf.Thread] = append(earlier[leaf.Thread], leaf)
		}
	}
	return free
}

// NumberPositions adds the position ids that the profiler's flow gives a program before it is named.
func (p *Program) NumberPositions() {
	last := p.Files[0].LastPosition
	number := func(attrs *Attrs) int {
		last++
		*attrs = append(*attrs, Attr{Name: "pos", Set: []int{last}})
		return last
	}
	for _, c := range p.Components() {
		number(&c.Attrs)
		for _, timing := range [...]Timing{Dynamic, Comb, Static} {
			for _, g := range c.Groups {
				if g.Timing == timing {
					number(&g.Attrs)
				}
			}
		}
		c.Control.Walk(func(n *Node) {
			if !n.Static && (n.Kind == Enable || n.Kind.IsContainer()) {
				n.Position = number(&n.Attrs)
			}
		})
	}
}

// Uniquefy names all components.
func (p *Program) Uniquefy() {
	for _, c := range p.Components() {
		c.Uniquefy()
	}
}
