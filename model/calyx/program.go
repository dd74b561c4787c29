// Package calyx holds a Calyx program, and computes what the compiler's pass
// uniquefy-enables does to it: the names, path descriptors and thread ids by which
// a profiled run refers to the source.
package calyx

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Program is a source file and those that it imports.
type Program struct {
	Files []*File // the first imports the others
}

// A File is one source file.
type File struct {
	Name, Text string
	Imports    []Import
	Externs    []Extern
	Components []*Component
	// Latencies holds those of the primitives that have one.
	Latencies map[string]uint64
	// Trailers is the text of the metadata and sourceinfo sections.
	Trailers string
	// LastPosition is the highest id in the table of positions.
	LastPosition int
}

// An Import names another file.
type Import struct {
	Path string
	Line int
	File *File // nil if it was not found
}

// An Extern is a block of primitives, or one that is defined in place.
type Extern struct {
	Path string // of the Verilog; empty for a primitive that is defined in place
	Text string // as written, from after the path
}

// A Component is a piece of hardware with its own control.
type Component struct {
	Name          string
	File          *File // nil for one that is known only from a run
	Line, EndLine int
	Comb          bool
	Latency       uint64 // 0 unless it is static
	Attrs         Attrs
	In, Out       []Port
	Cells         []Cell
	Groups        []*Group
	Machines      []Machine
	Wires         []Assignment
	Control       *Node

	// Clones are the groups that [Component.Uniquefy] adds.
	Clones []*Group
}

// A Port is an input or an output of a component.
type Port struct {
	Attrs       Attrs
	Name, Width string
}

// A Cell is an instance of a primitive or of a component.
type Cell struct {
	Attrs            Attrs
	Ref              bool
	Name, Type, Args string
	Line             int
}

// A Machine is an fsm block, which the pass leaves alone.
type Machine struct{ Name, Text string }

// A Timing says how long a group runs.
type Timing uint8

// The timings, in the order in which the compiler prints groups.
const (
	Dynamic Timing = iota
	Static
	Comb
)

// A Group is a named set of assignments.
type Group struct {
	Name          string
	Line, EndLine int
	Timing        Timing
	Latency       uint64 // of a static group
	Attrs         Attrs
	Assignments   []Assignment
	// Original is the group whose assignments a clone has. That of an invoke may have none.
	Original *Group
}

// An Assignment is held as the compiler prints it, without the semicolon.
type Assignment struct {
	Attrs Attrs
	Text  string
}

// An Attr is a number or, if Set is not nil, a set of them.
type Attr struct {
	Name  string
	Value uint64
	Set   []int
}

// Attrs are in source order.
type Attrs []Attr

// Number returns the value of an attribute that is no set.
func (attrs Attrs) Number(name string) (value uint64, ok bool) {
	for _, a := range attrs {
		if a.Name == name && a.Set == nil {
			return a.Value, true
		}
	}
	return 0, false
}

// Positions returns the ids of the pos set, ascending.
func (attrs Attrs) Positions() []int {
	ids := []int{}
	for _, a := range attrs {
		if a.Name == "pos" {
			ids = append(ids, a.Set...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Components returns all components in the compiler's order: the imported ones last.
func (p *Program) Components() []*Component {
	var all []*Component
	for _, f := range p.Files {
		all = append(all, f.Components...)
	}
	return all
}

// Missing returns the paths of the imports that were not found.
func (p *Program) Missing() []string {
	var paths []string
	for _, f := range p.Files {
		for _, imported := range f.Imports {
			if imported.File == nil {
				paths = append(paths, imported.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// standard reports whether an import is a file of Calyx's library, and gives the components that it defines.
func standard(file string) (components []string, ok bool) {
	name, inLibrary := strings.CutPrefix(path.Clean(file), "primitives/")
	switch strings.TrimSuffix(name, ".futil") {
	case "math":
		return []string{"pow"}, inLibrary
	case "tcam":
		return []string{"match_element", "comparator_element", "TCAM_IPv4"}, inLibrary
	case "binary_operators", "compile", "core", "float", "memories", "pipelined", "stallable", "sync", "unsynthesizable":
		return nil, inLibrary
	}
	return nil, inLibrary && (strings.HasPrefix(name, "float/") || strings.HasPrefix(name, "memories/"))
}

// Needed returns those of [Program.Missing] that may define components. Of Calyx's library it is
// known which do; with onlyUsed, such a file counts only if a cell is one of its components.
func (p *Program) Needed(onlyUsed bool) []string {
	undefined := map[string]bool{}
	for _, c := range p.Components() {
		for _, cell := range c.Cells {
			undefined[cell.Type] = true
		}
	}
	for _, c := range p.Components() {
		delete(undefined, c.Name)
	}
	return slices.DeleteFunc(p.Missing(), func(file string) bool {
		components, known := standard(file)
		return known && !slices.ContainsFunc(components, func(name string) bool { return !onlyUsed || undefined[name] })
	})
}

// IsTop reports whether a component is marked or named as the one that a run starts with.
func (c *Component) IsTop() bool {
	_, marked := c.Attrs.Number("toplevel")
	return marked || c.Name == "main"
}

// Suffix is what the pass appends to a group's name, before any number.
const Suffix = "UG"

// PlainName returns the name from which a unique one was made.
func PlainName(unique string) string {
	if name, cut := strings.CutSuffix(strings.TrimRight(unique, "0123456789"), Suffix); cut && name != "" {
		return name
	}
	return unique
}

// List joins the first few of some names, and counts the rest.
func List(names []string) string {
	const most = 12
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}

// TypeOf returns the type of one of the component's cells, or "".
func (c *Component) TypeOf(cell string) string {
	if i := slices.IndexFunc(c.Cells, func(each Cell) bool { return each.Name == cell }); i >= 0 {
		return c.Cells[i].Type
	}
	return ""
}
