// Package schedule simulates pipeline-parallel training.
//
// A model is cut into stages, which live on ranks (devices); the stages of one rank are its
// chunks. A [Design] gives sizes, costs and a method. The method gives a [Plan], each rank's
// blocks in order, and [Simulate] times that. SAPP-PPB says "stage" for a rank, so its keys do too.
package schedule

import "strconv"

// A Kind is what a block does.
type Kind uint8

// The kinds. Those up to Weight compute.
const (
	Forward  Kind = iota
	Backward      // Input and Weight in one
	Input
	Weight
	SendForward
	ReceiveForward
	SendBackward
	ReceiveBackward
	Unshard
	Reshard
	ReduceGrad
	NumKinds
)

var kindNames = [NumKinds]string{"F", "B", "I", "W", "SEND_F", "RECV_F", "SEND_B", "RECV_B", "UNSHARD", "RESHARD", "REDUCE_GRAD"}

// String returns PyTorch's name.
func (k Kind) String() string { return kindNames[k] }

// Computes reports whether blocks of the kind do the model's arithmetic.
func (k Kind) Computes() bool { return k <= Weight }

// Sends reports whether the kind is the first half of a transfer.
func (k Kind) Sends() bool { return k == SendForward || k == SendBackward }

// Receives reports whether the kind is the second half of a transfer.
func (k Kind) Receives() bool { return k == ReceiveForward || k == ReceiveBackward }

// Transfers reports whether the kind is either half of a transfer.
func (k Kind) Transfers() bool { return k >= SendForward && k <= ReceiveBackward }

// HasMicro reports whether blocks of the kind belong to a micro-batch.
func (k Kind) HasMicro() bool { return k < Unshard }

// Letters returns the type and the state of a block as SAPP-PPB writes them. The type of what
// neither computes nor transfers is m, and the states of Input and Weight are i and w.
func (k Kind) Letters() (kind, state string) {
	return "ccccsrsrmmm"[k : k+1], [NumKinds]string{"f", "b", "i", "w", "f", "f", "b", "b"}[k]
}

// A Phase is the part of its rank's order in which a compute block lies.
type Phase uint8

// The phases.
const (
	NoPhase Phase = iota
	Warmup
	Stable
	Cooldown
	NumPhases
)

func (p Phase) String() string { return [...]string{"", "warmup", "stable", "cooldown"}[p] }

// A Block is one action of a rank.
type Block struct {
	Micro       int32
	Stage, Rank uint16
	Chunk       uint8
	Kind        Kind
	Phase       Phase
	Joined      bool // it overlaps with the next block: they start and end together
}

// AppendAction writes a block as PyTorch does, such as 2F0.
func (b Block) AppendAction(dst []byte) []byte {
	dst = append(strconv.AppendInt(dst, int64(b.Stage), 10), b.Kind.String()...)
	if b.Kind.HasMicro() {
		dst = strconv.AppendInt(dst, int64(b.Micro), 10)
	}
	return dst
}

func (b Block) String() string { return string(b.AppendAction(nil)) }

// An ID is the index of a block in its plan.
type ID = int32

// None stands for no block.
const None ID = -1

// A Home is the cell of a design's grids that holds the costs of a stage.
type Home struct{ Chunk, Rank int }

// A Plan is the order of work on every rank.
type Plan struct {
	Blocks []Block
	First  []ID   // rank r has the blocks from First[r] up to First[r+1]
	Homes  []Home // by stage
	Micros int

	index []ID // by stage, micro-batch and slot: an ID plus one
}

// A stage has at most one block of a micro-batch in each slot.
var slotOf = [Unshard]uint8{Forward: 0, Backward: 1, Input: 1, Weight: 2, SendForward: 3, ReceiveForward: 4, SendBackward: 5, ReceiveBackward: 6}

const slots = 7

// Ranks returns the number of ranks.
func (p *Plan) Ranks() int { return len(p.First) - 1 }

// Line returns the blocks of a rank.
func (p *Plan) Line(rank int) []Block { return p.Blocks[p.First[rank]:p.First[rank+1]] }

// like returns an empty plan for the same stages and micro-batches.
func (p *Plan) like(capacity int) *Plan {
	return &Plan{Blocks: make([]Block, 0, capacity), First: []ID{0}, Homes: p.Homes, Micros: p.Micros}
}

func (p *Plan) endLine() { p.First = append(p.First, ID(len(p.Blocks))) }

func (p *Plan) slot(kind Kind, stage int, micro int32) *ID {
	return &p.index[(stage*p.Micros+int(micro))*slots+int(slotOf[kind])]
}

// indexed prepares the plan for [Plan.Find]. Of blocks that repeat, the first counts.
func (p *Plan) indexed() *Plan {
	if p.index == nil {
		p.index = make([]ID, len(p.Homes)*p.Micros*slots)
		for id := len(p.Blocks) - 1; id >= 0; id-- {
			if b := &p.Blocks[id]; b.Kind.HasMicro() {
				*p.slot(b.Kind, int(b.Stage), b.Micro) = ID(id) + 1
			}
		}
	}
	return p
}

// Find returns a block, or [None]. Backward and Input stand for each other.
func (p *Plan) Find(kind Kind, stage int, micro int32) ID {
	if uint(stage) >= uint(len(p.Homes)) {
		return None
	}
	return *p.slot(kind, stage, micro) - 1
}

// A link is how a kind of block finds another of its micro-batch.
type link struct {
	kind Kind
	step int // in stages
}

func (p *Plan) follow(id ID, links *[Unshard]link) ID {
	b := &p.Blocks[id]
	return p.Find(links[b.Kind].kind, int(b.Stage)+links[b.Kind].step, b.Micro)
}

var (
	producers = [Unshard]link{Forward: {Forward, -1}, Backward: {Backward, 1}, Input: {Backward, 1}, Weight: {Input, 0}}
	partners  = [Unshard]link{
		SendForward: {ReceiveForward, 1}, ReceiveForward: {SendForward, -1}, SendBackward: {ReceiveBackward, -1}, ReceiveBackward: {SendBackward, 1},
	}
	hosts = [Unshard]link{SendForward: {Forward, 0}, ReceiveForward: {Forward, 0}, SendBackward: {Backward, 0}, ReceiveBackward: {Backward, 0}}
)

// Producer returns the block whose result a compute block starts from. The first stage's forward has none.
func (p *Plan) Producer(id ID) ID {
	if b := &p.Blocks[id]; int(b.Stage) == len(p.Homes)-1 && (b.Kind == Backward || b.Kind == Input) {
		return p.Find(Forward, int(b.Stage), b.Micro)
	}
	return p.follow(id, &producers)
}

// Partner returns the other half of a transfer.
func (p *Plan) Partner(id ID) ID { return p.follow(id, &partners) }

// Host returns the compute block that a transfer serves on its own rank.
func (p *Plan) Host(id ID) ID { return p.follow(id, &hosts) }

// route says how the result of a forward, backward or input block travels: by which kind of send, and how many stages on.
func route(kind Kind) (send Kind, step int) {
	if kind == Forward {
		return SendForward, 1
	}
	return SendBackward, -1
}

// neighbour returns the block of the same pass that is some stages on from a compute block, if it is on another rank.
func (p *Plan) neighbour(b *Block, steps int) ID {
	if b.Kind <= Input {
		_, step := route(b.Kind)
		if other := p.Find(b.Kind, int(b.Stage)+steps*step, b.Micro); other != None && p.Blocks[other].Rank != b.Rank {
			return other
		}
	}
	return None
}

// Cell returns the blocks that overlap with one, itself included, as the range [first, end).
func (p *Plan) Cell(id ID) (first, end ID) {
	for first = id; first > 0 && p.Blocks[first-1].Joined; {
		first--
	}
	for end = id; p.Blocks[end].Joined; {
		end++
	}
	return first, end + 1
}

// HasTransfers reports whether the plan holds sends or receives.
func (p *Plan) HasTransfers() bool {
	for i := range p.Blocks {
		if p.Blocks[i].Kind.Transfers() {
			return true
		}
	}
	return false
}

func (p *Plan) withoutTransfers() *Plan {
	if !p.HasTransfers() {
		return p
	}
	bare := p.like(len(p.Blocks))
	for rank := range p.Ranks() {
		for _, b := range p.Line(rank) {
			if !b.Kind.Transfers() {
				bare.Blocks = append(bare.Blocks, b)
			}
		}
		bare.endLine()
	}
	return bare.indexed()
}

// markPhases gives phases to a line of no known pattern: the steady part runs from
// the last forward before any backward to the last forward of all.
func markPhases(line []Block) {
	steady, last, seenBackward := 0, 0, false
	for i, b := range line {
		if b.Kind != Forward {
			seenBackward = seenBackward || b.Kind.Computes()
		} else if last = i; !seenBackward {
			steady = i
		}
	}
	if steady == last {
		steady++
	}
	for i := range line {
		switch b := &line[i]; {
		case !b.Kind.Computes():
		case i > 0 && line[i-1].Joined:
			b.Phase = line[i-1].Phase
		case i < steady:
			b.Phase = Warmup
		case i <= last:
			b.Phase = Stable
		default:
			b.Phase = Cooldown
		}
	}
}
