package profile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/calyx"
)

// The names of the files that the compiler writes for its profiler.
const (
	PathsFile     = "path-descriptors.json"
	ThreadsFile   = "enable-par-track.json"
	PositionsFile = "ctrl-pos.json"
	CellsFile     = "cells.json"
	ControlsFile  = "fsm.json"
	SharedFile    = "shared-cells.json"
)

// Side holds what those files say. A field is nil where its file was not given. Maps are by component.
type Side struct {
	Paths     map[string]calyx.Paths
	Threads   map[string]calyx.Threads
	Positions map[string][]Position
	Cells     []Cells
	Controls  []map[string]ControlGroup // each under the name of its kind
	Shared    map[string][]Merge
}

// Lacks returns the names of the files that were not given.
func (s *Side) Lacks() []string {
	var names []string
	for name, lacking := range map[string]bool{
		PathsFile: s.Paths == nil, ThreadsFile: s.Threads == nil, PositionsFile: s.Positions == nil,
		CellsFile: s.Cells == nil, ControlsFile: s.Controls == nil, SharedFile: s.Shared == nil,
	} {
		if lacking {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// A Position is where a control statement is.
type Position struct {
	ID   int    `json:"pos_num"`
	Line int    `json:"linenum"`
	Kind string `json:"ctrl_node"`
}

// Cells lists the instances in a component.
type Cells struct {
	Component string `json:"component"`
	Instances []struct {
		Name      string `json:"cell_name"`
		Component string `json:"component_name"`
	} `json:"cell_info"`
}

// A ControlGroup is a group that the compiler makes to run a statement.
type ControlGroup struct {
	Component string `json:"component"`
	Group     string `json:"group"`
	ParGroup  string `json:"par_group"`
	Positions []int  `json:"pos"`
}

// A Merge says that the optimiser has one cell do the work of another.
type Merge struct {
	Original string `json:"original"`
	New      string `json:"new"`
}

// maxDescriptor is the length of the longest descriptor from which a tree is built.
const maxDescriptor = 4096

// A skeleton is the control of a component as far as descriptors tell it.
type skeleton struct {
	root  string
	nodes map[string]*calyx.Node // containers, by descriptor
	steps map[*calyx.Node]string // the last part of each path
}

// outline stands in for the source of a component.
func (s *Side) outline(name string) *calyx.Component {
	paths := s.Paths[name]
	c := &calyx.Component{Name: name, Control: &calyx.Node{Thread: calyx.NoThread}}
	k := skeleton{root: name + ".-", nodes: map[string]*calyx.Node{}, steps: map[*calyx.Node]string{}}
	usable := func(descriptor string) bool {
		return strings.HasPrefix(descriptor, k.root) && len(descriptor) <= maxDescriptor
	}
	for _, unique := range slices.Sorted(maps.Keys(paths.Enables)) {
		n := &calyx.Node{Kind: calyx.Enable, Name: calyx.PlainName(unique), Unique: unique, Descriptor: paths.Enables[unique], Thread: calyx.NoThread}
		if thread, known := s.Threads[name][unique]; known {
			n.Thread = thread
		}
		if usable(n.Descriptor) {
			k.attach(n, n.Descriptor)
		} else if n.Descriptor == name+".0" {
			c.Control = n
		}
	}
	positions := s.positions(name)
	for descriptor, ids := range paths.Containers {
		if !usable(descriptor) || !strings.HasSuffix(descriptor, "-") {
			continue
		}
		n := k.container(descriptor)
		for _, id := range ids {
			for kind := calyx.Seq; kind <= calyx.Repeat; kind++ {
				if at := positions[id]; at.Kind == kind.String() {
					n.Kind, n.Line, n.Position = kind, at.Line, id
				}
			}
		}
	}
	for _, n := range k.nodes {
		k.order(n)
	}
	c.Control = cmp.Or(k.nodes[k.root], c.Control)
	return c
}

func (s *Side) positions(component string) map[int]Position {
	byID := map[int]Position{}
	for _, at := range s.Positions[component] {
		byID[at.ID] = at
	}
	return byID
}

func (k *skeleton) container(descriptor string) *calyx.Node {
	n := k.nodes[descriptor]
	if n == nil {
		n = &calyx.Node{Kind: calyx.Block, Descriptor: descriptor, Thread: calyx.NoThread}
		if k.nodes[descriptor] = n; descriptor != k.root {
			k.attach(n, strings.TrimSuffix(descriptor, "-"))
		}
	}
	return n
}

func (k *skeleton) attach(n *calyx.Node, path string) {
	at := strings.LastIndexByte(path, '-') + 1
	n.Parent, k.steps[n] = k.container(path[:at]), path[at:]
	if path[at:] == "c" && n.Kind == calyx.Enable {
		n.Kind, n.Parent.Cond = calyx.Condition, n
	} else {
		n.Parent.Children = append(n.Parent.Children, n)
	}
}

// order sorts the children of n, and takes its kind from their paths if no file has told it.
func (k *skeleton) order(n *calyx.Node) {
	slices.SortFunc(n.Children, func(a, b *calyx.Node) int {
		x, _ := strconv.Atoi(k.steps[a])
		y, _ := strconv.Atoi(k.steps[b])
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(k.steps[b], k.steps[a])) // t before f
	})
	if len(n.Children) == 0 {
		return
	}
	switch step := k.steps[n.Children[0]]; {
	case step == "f":
		n.Kind, n.Children = calyx.If, slices.Insert(n.Children, 0, &calyx.Node{Parent: n, Thread: calyx.NoThread})
	case step == "t":
		n.Kind = calyx.If
	case step == "b" && n.Cond != nil:
		n.Kind = calyx.While
	case step == "b" && n.Kind == calyx.Block:
		n.Kind = calyx.Loop
	}
}
