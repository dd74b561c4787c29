package cutlass

import "strconv"

// A NodeKind says which list of a [Kernel] a [Node] is in.
type NodeKind uint8

// The kinds of node. Edges join only the first three.
const (
	OpNode NodeKind = iota
	BufferNode
	BarrierNode
	RingNode
	GroupNode
)

// A Node is a part of a [Kernel].
type Node struct {
	Kind  NodeKind
	Index int
}

// An EdgeKind is what an edge means. JSON may name others than these.
type EdgeKind string

// The edges of the dataflow JSON. A umma counts as a wgmma in them.
const (
	AcquireToLoad     EdgeKind = "acquire→tma"
	LoadToBuffer      EdgeKind = "tma→smem"
	LoadToCommit      EdgeKind = "tma→commit"
	LoadToBarrier     EdgeKind = "tma→mbarrier"
	BufferToWait      EdgeKind = "smem→wait"
	WaitToMultiply    EdgeKind = "wait→wgmma"
	MultiplyToRelease EdgeKind = "wgmma→release"
	ReleaseToAcquire  EdgeKind = "release→acquire"
)

// The edges that only C++ shows.
const (
	WriteToBuffer EdgeKind = "write→smem" // from a move
	BufferToRead  EdgeKind = "smem→read"  // to a move, or to a multiply of a buffer outside any ring
	Signal        EdgeKind = "signal"     // from a commit to the ring's barrier, and from that to a wait
	SameSlot      EdgeKind = "same slot"  // between other ops that hold one slot in turn
)

// An Edge joins two nodes.
type Edge struct {
	From, To Node
	Kind     EdgeKind
	Label    string
	Ring     int // -1 outside any ring
	Raw      string
}

// ID returns the name of a node in the dataflow JSON. Ops on one line of a group share theirs.
func (k *Kernel) ID(n Node) string {
	switch n.Kind {
	case OpNode:
		op := &k.Ops[n.Index]
		return k.Groups[op.Group].ID + "#L" + strconv.Itoa(op.Line)
	case BufferNode:
		return "buffer:" + k.Buffers[n.Index].Name
	case BarrierNode:
		return "mbarrier:" + k.Barriers[n.Index].Name
	case RingNode:
		return "pipeline:" + k.Rings[n.Index].Name
	}
	return k.Groups[n.Index].ID
}
