package pim

import "strconv"

// An Op is an opcode, numbered as in binary programs.
type Op uint8

// The known opcodes.
const (
	Nop Op = iota
	Sldi
	Sld
	Sadd
	Ssub
	Smul
	Saddi
	Smuli
	Setbw
	Mvmul
	Vvadd
	Vvsub
	Vvmul
	Vvdmul
	Vvmax
	Vvsll
	Vvsra
	Vavg
	Vrelu
	Vtanh
	Vsigm
	Vsoftmax
	Vmv
	Vrsu
	Vrsl
	Ld
	St
	Lldi
	Lmv
	Send
	Recv
	Wait
	Sync

	// NumOps is the first opcode that is not known.
	NumOps
	// Named stands for any op of a JSON program that is not known. See [Core.Name].
	Named Op = 255
)

// A Unit is the part of a core that executes an op.
type Unit uint8

// The units.
const (
	ScalarUnit Unit = iota
	MatrixUnit
	VectorUnit
	TransferUnit
	UnknownUnit // of an op that is not known
	NumUnits
)

func (u Unit) String() string {
	return [NumUnits]string{"scalar", "matrix", "vector", "transfer", "unknown"}[u]
}

// Unit returns the unit that executes op.
func (op Op) Unit() Unit {
	switch {
	case op < Mvmul:
		return ScalarUnit
	case op == Mvmul:
		return MatrixUnit
	case op < Ld:
		return VectorUnit
	case op < NumOps:
		return TransferUnit
	}
	return UnknownUnit
}

// HasReferenceCost reports whether the reference simulator, pimsim-nn, can time op.
func (op Op) HasReferenceCost() bool { return op < NumOps && op != Vsoftmax }

// HasSize reports whether field D of op counts bytes or elements.
func (op Op) HasSize() bool { return op >= Vvadd && op <= Recv }

// String returns the mnemonic, or opcode_N.
func (op Op) String() string {
	if op < NumOps {
		return ops[op].name
	}
	return "opcode_" + strconv.Itoa(int(op))
}

// A Slot is one of the fields of an [Instr] that hold operands.
type Slot uint8

// The slots.
const (
	SlotRd Slot = iota
	SlotRs1
	SlotA
	SlotB
	SlotC
	SlotD
)

// An Operand is a key of an instruction in JSON, and the slot that holds its value.
type Operand struct {
	Name string
	Slot Slot
}

// Operands lists what op takes; for an unknown op, every slot. The result must not be changed.
func (op Op) Operands() []Operand {
	if op < NumOps {
		return ops[op].operands
	}
	return everySlot
}

var (
	rd           = Operand{"rd", SlotRd}
	rs1          = Operand{"rs1", SlotRs1}
	rs2          = Operand{"rs2", SlotA}
	imm          = Operand{"imm", SlotA}
	peer         = Operand{"core", SlotA}
	counter      = Operand{"event_register", SlotB}
	offsetSelect = Operand{"offset_select", SlotB}
	offsetValue  = Operand{"offset_value", SlotC}
	length       = Operand{"len", SlotD}
	size         = Operand{"size", SlotD}

	everySlot  = []Operand{rd, rs1, {"A", SlotA}, {"B", SlotB}, {"C", SlotC}, {"D", SlotD}}
	twoVectors = []Operand{rd, rs1, rs2, length, offsetSelect, offsetValue}
	oneVector  = []Operand{rd, rs1, length, offsetSelect, offsetValue}
	global     = []Operand{rd, rs1, size, offsetSelect, offsetValue}
	message    = []Operand{rd, peer, size, offsetSelect, offsetValue}
)

var ops = [NumOps]struct {
	name, effect string
	operands     []Operand
}{
	Nop:      {"nop", "does nothing", nil},
	Sldi:     {"sldi", "loads a constant into a register", []Operand{rd, imm}},
	Sld:      {"sld", "loads a word of global memory into a register", []Operand{rd, rs1, offsetValue}},
	Sadd:     {"sadd", "adds two registers", []Operand{rd, rs1, rs2}},
	Ssub:     {"ssub", "subtracts two registers", []Operand{rd, rs1, rs2}},
	Smul:     {"smul", "multiplies two registers", []Operand{rd, rs1, rs2}},
	Saddi:    {"saddi", "adds a constant to a register", []Operand{rd, rs1, imm}},
	Smuli:    {"smuli", "multiplies a register by a constant", []Operand{rd, rs1, imm}},
	Setbw:    {"setbw", "sets the bit widths of input and output elements", []Operand{{"ibiw", SlotB}, {"obiw", SlotC}}},
	Mvmul:    {"mvmul", "multiplies a vector by the matrix of an array group", []Operand{rd, rs1, {"mbiw", SlotA}, {"relu", SlotB}, {"group", SlotC}}},
	Vvadd:    {"vvadd", "adds two vectors", twoVectors},
	Vvsub:    {"vvsub", "subtracts two vectors", twoVectors},
	Vvmul:    {"vvmul", "multiplies two vectors, element by element", twoVectors},
	Vvdmul:   {"vvdmul", "takes the dot product of two vectors", twoVectors},
	Vvmax:    {"vvmax", "takes the maximum of two vectors, element by element", twoVectors},
	Vvsll:    {"vvsll", "shifts a vector left by another", twoVectors},
	Vvsra:    {"vvsra", "shifts a vector right by another", twoVectors},
	Vavg:     {"vavg", "takes the mean of a vector", twoVectors},
	Vrelu:    {"vrelu", "applies ReLU to a vector", oneVector},
	Vtanh:    {"vtanh", "applies tanh to a vector", oneVector},
	Vsigm:    {"vsigm", "applies the sigmoid to a vector", oneVector},
	Vsoftmax: {"vsoftmax", "applies softmax to a vector", oneVector},
	Vmv:      {"vmv", "gathers a vector with a stride", []Operand{rd, rs1, rs2, length}},
	Vrsu:     {"vrsu", "changes the width of a vector, clamping above", twoVectors},
	Vrsl:     {"vrsl", "changes the width of a vector, clamping below", twoVectors},
	Ld:       {"ld", "loads from global into local memory", global},
	St:       {"st", "stores from local into global memory", global},
	Lldi:     {"lldi", "fills local memory with a constant", []Operand{rd, imm, length, offsetSelect, offsetValue}},
	Lmv:      {"lmv", "copies within local memory", oneVector},
	Send:     {"send", "sends to another core", message},
	Recv:     {"recv", "receives from another core", message},
	Wait:     {"wait", "waits until a counter reaches a value, then subtracts it", []Operand{counter, {"wait_value", SlotC}}},
	Sync:     {"sync", "adds 1 to a counter of another core", []Operand{peer, counter}},
}
