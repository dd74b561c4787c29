// Package cutlass holds the dataflow of a warp-specialised GPU kernel: who fills
// which buffer, who waits for it, and through which ring of stages.
//
// A [Kernel] comes from C++ source or from the dataflow JSON. Its parts refer to
// each other by index. A list of indexes with several entries holds every
// candidate that some branch of the source can reach.
package cutlass

import "strconv"

// A Kernel is the dataflow of one or more source files.
type Kernel struct {
	Name    string   // the path of the main source file
	Stages  string   // the stage count as written; empty if the input does not say
	Sources []Source // empty if the kernel came from JSON
	Missing []string // the base names of the files that they include and that are not among them
	Rings   []Ring
	Buffers []Buffer
	// Barriers holds the full barrier of each ring that is signalled, and those outside any ring.
	Barriers []Barrier
	Groups   []Group
	Ops      []Op // by group, and in the order of the text within one
	Edges    []Edge
	Extra    []Field // top-level keys of the JSON that mean nothing here
	Raw      string  // the JSON as it was read; empty if the kernel came from C++
}

// A Source is a file of C++.
type Source struct {
	Name, Text string // lines end in "\n" or "\r\n"
}

// A Place is a line of source. Its file is the name of a [Source], if there are any.
type Place struct {
	File string
	Line int // from 1; 0 if unknown
}

// A Field is a named fact, as text.
type Field struct {
	Key, Value string
}

// Stages is a number of slots.
type Stages struct {
	Expr  string // as written; empty if the input does not say
	Count int    // 0 if Expr has no known value
}

// String returns the expression with its value, or "?".
func (s Stages) String() string {
	switch count := strconv.Itoa(s.Count); {
	case s.Expr == "":
		return "?"
	case s.Count == 0 || s.Expr == count:
		return s.Expr
	default:
		return s.Expr + " = " + count
	}
}

// A Ring is a pipeline: a ring of slots, each with a full and an empty barrier.
type Ring struct {
	Name  string   // its variable; unique in the kernel
	Alias string   // the type of the variable as written
	Types []string // the Pipeline templates that the alias can stand for
	Place          // where the alias is declared
	Stages
	Buffers []int
	// Lag is how many later tiles the consumer starts before it returns a slot.
	// It is an assumption unless LagSource says how the input shows it.
	Lag       int
	LagSource string
	// Passed says that the pipeline is handed to code that the input does not hold, which may have ops on it.
	Passed bool
	Raw    string // its record in the JSON that was read
}

// A Buffer is a region of shared memory.
type Buffer struct {
	Name, Layout string
	Place
	Stages // zero if the buffer is not staged, or not Declared
	// Declared is false for a buffer that is known only from its use, which Place then gives.
	Declared bool
	Raw      string
}

// A Barrier is what a load or a commit signals.
type Barrier struct {
	Name string
	Ring int // -1 outside any ring
}

// The roles of a [Group]. JSON may name others.
const (
	Producer = "producer"
	Consumer = "consumer"
	Both     = "both"
	Helper   = "helper" // it has ops, but none on a ring
)

// A Group is a function that a warp group runs.
type Group struct {
	ID, Role, Function string
	Place
	Ops []int
	Raw string
}

// RoleOf returns the role of a group with these ops, going by its calls on rings.
func (k *Kernel) RoleOf(ops []int) string {
	role := Helper
	for _, op := range ops {
		switch side := k.Ops[op].Kind.Role(); {
		case side == "" || side == role:
		case role == Helper:
			role = side
		default:
			return Both
		}
	}
	return role
}
