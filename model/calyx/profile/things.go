package profile

import (
	"slices"

	"stagelight/model/calyx"
)

// An ID names a [Thing] in every view. 0 is none.
type ID = int32

// A Thing is what a user can select: a component, one of its statements, or one of its groups.
type Thing struct {
	Component *Component
	Node      *calyx.Node  // of a statement
	Group     string       // the name of a group
	Declared  *calyx.Group // where that group is written, if the source is known
	Parent    ID           // of a statement: the one around it, or the component
	Arm       int          // its place among the children of that statement; -1 for a condition
}

// A Component is one that the source or the run has.
type Component struct {
	Name string
	ID   ID
	// Source is its control: as written or, failing that, as descriptors tell it. It may be nil.
	Source *calyx.Component
	// Instances is empty for a component that the run does not have, or has in another form.
	Instances []*Instance

	last     ID // its things are numbered from ID to this
	ids      map[*calyx.Node]ID
	groupIDs map[string]ID
	groups   map[string]*Group // by unique name
	controls []*Control        // outermost first
	merged   map[string]string
	types    map[string]string // of its cells, as far as they are known
}

// Of returns the id of one of the component's statements.
func (c *Component) Of(n *calyx.Node) ID { return c.ids[n] }

// OfGroup returns the id of one of the component's groups.
func (c *Component) OfGroup(name string) ID { return c.groupIDs[name] }

// Size returns the number of the things that the component's source has, itself included.
func (c *Component) Size() int { return int(c.last-c.ID) + 1 }

// Written reports whether the component comes from a source file.
func (c *Component) Written() bool { return c.Source != nil && c.Source.File != nil }

// A Group is what one group probe stands for.
type Group struct {
	Unique string
	Name   string // as in the source; an invoke's is its unique name without the suffix
	Thread int
	// Nodes are the statements that have this name: one, unless they are in static control,
	// and none for a group that only other groups start.
	Nodes    []*calyx.Node
	Thing    ID // what a click on a slice selects
	Declared ID // the group as such; 0 for an invoke that has none

	within ID // the innermost statement that holds all the nodes

	descriptor string
	controls   []int // the component's that enclose it, outermost first
}

// A Control is a group that the compiler made to run a statement.
type Control struct {
	Name, Label string
	Thing       ID

	descriptor string
	around     []int // the component's that enclose it, outermost first
}

// newComponent numbers a component and what its source has.
func (p *Profile) newComponent(name string, source *calyx.Component) *Component {
	statements := 0
	if source != nil {
		source.Control.Walk(func(*calyx.Node) { statements++ })
		p.Things = slices.Grow(p.Things, 1+statements+len(source.Groups))
	}
	c := &Component{Name: name, Source: source, ids: make(map[*calyx.Node]ID, statements), groupIDs: map[string]ID{}}
	c.ID = p.add(Thing{Component: c})
	p.Components = append(p.Components, c)
	if source != nil {
		p.addStatement(c, source.Control, c.ID, 0)
		for _, g := range source.Groups {
			c.groupIDs[g.Name] = p.add(Thing{Component: c, Group: g.Name, Declared: g})
		}
	}
	c.last = ID(len(p.Things) - 1)
	return c
}

func (p *Profile) addStatement(c *Component, n *calyx.Node, parent ID, arm int) {
	if n == nil || n.Kind == calyx.Empty {
		return
	}
	id := p.add(Thing{Component: c, Node: n, Parent: parent, Arm: arm})
	c.ids[n] = id
	p.addStatement(c, n.Cond, id, -1)
	for i, child := range n.Children {
		p.addStatement(c, child, id, i)
	}
}

func (p *Profile) add(t Thing) ID {
	p.Things = append(p.Things, t)
	return ID(len(p.Things) - 1)
}

// around returns the innermost thing that holds two statements of a component.
// Things are numbered in source order, so that the later one is never around the other.
func (p *Profile) around(a, b ID) ID {
	for a != b {
		a, b = min(a, b), p.Things[max(a, b)].Parent
	}
	return a
}
