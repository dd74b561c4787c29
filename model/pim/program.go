// Package pim holds programs for processing-in-memory chips and the
// architectures that they run on. Each core runs one list of instructions with
// no branches, so both the timeline (package timing) and the sequence diagram
// (package sequence) follow from these alone.
package pim

import (
	"cmp"
	"fmt"
	"slices"
)

// NumRegisters is the number of registers of a core, and of its event counters.
const NumRegisters = 32

// An Instr is an instruction, with the fields of a record of a binary program.
// [Op.Operands] says what A to D mean.
type Instr struct {
	Op             Op
	Rd, Rs1, Flags uint8
	A, B, C, D     int32
}

// Peer returns the core that a send, recv or sync names.
func (in *Instr) Peer() int32 { return in.A }

// Size returns the bytes or elements of an op that [Op.HasSize].
func (in *Instr) Size() int32 { return in.D }

// Get returns the value of a slot.
func (in *Instr) Get(slot Slot) int32 {
	return [...]int32{int32(in.Rd), int32(in.Rs1), in.A, in.B, in.C, in.D}[slot]
}

// A Ref names an instruction by the id of its core and its index there, from 0.
type Ref struct {
	Core int32 `json:"core"`
	PC   int32 `json:"instruction"`
}

// NoRef names no instruction.
var NoRef = Ref{-1, -1}

func (r Ref) String() string { return fmt.Sprintf("core %d, instruction %d", r.Core, r.PC) }

// A Core is the code of one core. It may be empty.
type Core struct {
	ID     int32
	File   string
	Code   []Instr
	Extras Extras
	// Groups holds the crossbars of each array group. It is nil if no map lists the core.
	Groups []int32
}

// Name returns the mnemonic of an instruction, known or not.
func (c *Core) Name(pc int32) string {
	op := c.Code[pc].Op
	if op == Named {
		for name, value := range c.Extras.Of(pc) {
			if name == "op" {
				return value
			}
		}
	}
	return op.String()
}

// A Program is the code of all cores.
type Program struct {
	// Cores is sorted by id. Ids may have gaps, and instructions may name cores that are not here.
	Cores []Core
	// Raw is set for PIMCOMP-NN's own dialect, in which the group of an mvmul
	// is a number of crossbars and not an index into [Core.Groups].
	Raw bool
}

// Index returns the place of a core in [Program.Cores], or -1.
func (p *Program) Index(id int32) int {
	if id >= 0 && int(id) < len(p.Cores) && p.Cores[id].ID == id {
		return int(id)
	}
	i, found := slices.BinarySearchFunc(p.Cores, id, func(c Core, id int32) int { return cmp.Compare(c.ID, id) })
	if !found {
		return -1
	}
	return i
}

// Used returns the ids of the cores that have code, in order.
func (p *Program) Used() []int32 {
	var ids []int32
	for i := range p.Cores {
		if len(p.Cores[i].Code) > 0 {
			ids = append(ids, p.Cores[i].ID)
		}
	}
	return ids
}

// Instructions counts the instructions of all cores.
func (p *Program) Instructions() int {
	n := 0
	for i := range p.Cores {
		n += len(p.Cores[i].Code)
	}
	return n
}

// Crossbars returns the size of the array group that an mvmul on core c uses.
// Where the program does not say, it returns 1 and false.
func (p *Program) Crossbars(c *Core, in *Instr) (n int32, known bool) {
	if n = in.C; !p.Raw {
		n = 0
		if in.C >= 0 && int(in.C) < len(c.Groups) {
			n = c.Groups[in.C]
		}
	}
	return max(n, 1), n > 0
}
