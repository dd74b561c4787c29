// Package flame sums up stacks: where the time of a run, or of a part of it, went.
//
// In a flat graph every stack counts for as long as it is active, so what runs in
// parallel adds up to more than the run. In a scaled one, stacks that are active
// together share that time equally.
package flame

import (
	"hash/maphash"

	"stagelight/model"
)

// Root is the frame that holds all stacks.
const Root = 0

// A Frame is a name at the end of one path from the root.
type Frame struct {
	Parent, Name int32
	Node         int32   // the [panel.Place.Node] of what it stands for
	Self         float64 // the weight of the stack that ends here
}

// A Tree is a set of weighted stacks. A frame comes after its parent.
type Tree struct {
	Unit   string // of the weights
	Names  []string
	Frames []Frame

	names, children model.Index
}

// NewTree returns a tree with only its root.
func NewTree(unit string) *Tree {
	return &Tree{Unit: unit, Names: []string{"all"}, Frames: make([]Frame, 1)}
}

// Name returns the number of a name.
func (t *Tree) Name(name string) int32 {
	hash := maphash.String(model.Seed, name)
	n, ok := t.names.Find(hash, func(n int32) bool { return t.Names[n] == name })
	if !ok {
		n = int32(len(t.Names))
		t.Names = append(model.Doubled(t.Names), name)
		t.names.Add(hash, n)
	}
	return n
}

// Child returns the frame under parent that has a name and a node, and adds it if it is new.
func (t *Tree) Child(parent, name, node int32) int32 {
	hash := maphash.Comparable(model.Seed, [3]int32{parent, name, node})
	n, ok := t.children.Find(hash, func(n int32) bool {
		f := &t.Frames[n]
		return f.Parent == parent && f.Name == name && f.Node == node
	})
	if !ok {
		n = int32(len(t.Frames))
		t.Frames = append(model.Doubled(t.Frames), Frame{Parent: parent, Name: name, Node: node})
		t.children.Add(hash, n)
	}
	return n
}

// Add adds to the weight of the stack that ends in a frame.
func (t *Tree) Add(frame int32, weight float64) { t.Frames[frame].Self += weight }

// Totals returns the weight of each frame with all that is under it.
func (t *Tree) Totals() []float64 {
	totals := make([]float64, len(t.Frames))
	for i := len(totals) - 1; i >= 0; i-- {
		if totals[i] += t.Frames[i].Self; i != Root {
			totals[t.Frames[i].Parent] += totals[i]
		}
	}
	return totals
}

// TotalsByName returns the weight of the stacks in which each name occurs, once or more.
func (t *Tree) TotalsByName() []float64 {
	byName, open, totals := make([]float64, len(t.Names)), make([]int, len(t.Names)), t.Totals()
	children := t.sortChildren(func(_, _ int32) int { return 0 })
	for todo := []int32{Root}; len(todo) > 0; {
		last := len(todo) - 1
		frame := todo[last]
		if frame < 0 { // all under it is done
			open[t.Frames[^frame].Name]--
			todo = todo[:last]
			continue
		}
		name := t.Frames[frame].Name
		if open[name]++; open[name] == 1 {
			byName[name] += totals[frame]
		}
		todo = append(append(todo[:last], ^frame), children.of(frame)...)
	}
	return byName
}

// A Source is a document that supplies its own stacks.
type Source interface {
	// Stacks returns those between two times, which count from the timeline's epoch and may be infinite.
	Stacks(from, to float64, scaled bool) *Tree
}
