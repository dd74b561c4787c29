package calyx

import "strconv"

// A Kind is the kind of a control statement.
type Kind uint8

// The kinds. Those from [Seq] on are containers.
const (
	Empty Kind = iota
	Enable
	Invoke
	Condition // the group after the "with" of an if or a while
	Seq
	Par
	If
	While
	Repeat
	// Without the source, descriptors may leave it open what a container is.
	Block // a seq or a par
	Loop  // a while or a repeat
)

var kindNames = [...]string{"empty", "enable", "invoke", "condition", "seq", "par", "if", "while", "repeat", "block", "loop"}

func (k Kind) String() string { return kindNames[k] }

// IsContainer reports whether a statement of the kind holds others.
func (k Kind) IsContainer() bool { return k >= Seq }

// IsLoop reports whether a statement of the kind may run its body more than once.
func (k Kind) IsLoop() bool { return k == While || k == Repeat || k == Loop }

// A Damage is what the pass does wrong to a statement inside static control.
type Damage uint8

// The damages.
const (
	Intact    Damage = iota
	KeepsName        // it is not renamed, so a run cannot tell it from others of its group
	Collapsed        // the whole statement is replaced by one of its enables
	Survives         // it is that enable
	Dropped          // it is lost with a collapsed statement
)

// NoThread is the thread of a statement that has none.
const NoThread = -1

// A Node is a control statement, as the source has it.
type Node struct {
	Kind          Kind
	Static        bool
	Implicit      bool // a seq that is written as a bare block
	Attrs         Attrs
	Line, EndLine int // 0 where they are not known
	Column        int
	Name          string // the group of an enable or a condition, or the cell of an invoke
	With          string // an invoke's group
	Bindings      string // an invoke's, with their brackets
	Port          string // what an if or a while tests
	Count         uint64 // of a repeat
	Latency       uint64 // if it is written
	Cond          *Node
	Children      []*Node // of an if: the true branch and the false one
	Parent        *Node

	// What [Component.Uniquefy] finds.

	Unique     string // the name of a leaf's probes
	Descriptor string
	Thread     int
	Damage     Damage
	Survivor   *Node // of a collapsed statement
	// Rival is a leaf in another arm of a par that has been given the same thread.
	Rival *Node
	// Position is the id that [Program.NumberPositions] gives, or 0.
	Position int
}

// Walk visits n and all below it in source order, empty statements included.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	if n.Cond != nil {
		visit(n.Cond)
	}
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// Adopt makes n the parent of its condition and its children.
func (n *Node) Adopt() {
	if n.Cond != nil {
		n.Cond.Parent = n
	}
	for _, child := range n.Children {
		child.Parent = n
	}
}

// compiled returns what stands in n's place after the pass.
func (n *Node) compiled() *Node {
	if n.Survivor != nil {
		return n.Survivor
	}
	return n
}

// Label returns the statement without what it holds, such as "while lt.out".
func (n *Node) Label() string {
	label := n.Kind.String()
	switch {
	case n.Kind == Enable:
		return n.Name
	case n.Kind == Condition:
		return "with " + n.Name
	case n.Kind == Invoke:
		label += " " + n.Name
	case n.Kind == Repeat && n.Column > 0:
		label += " " + strconv.FormatUint(n.Count, 10)
	case n.Port != "":
		label += " " + n.Port
	}
	if n.Static {
		return "static " + label
	}
	return label
}
