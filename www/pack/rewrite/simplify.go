package rewrite

import (
	"encoding/binary"
	"slices"
)

// starts reports whether code begins with these opcodes.
func starts(code []instruction, ops ...byte) bool {
	return len(code) >= len(ops) && slices.EqualFunc(code[:len(ops)], ops, func(in instruction, op byte) bool { return in.op == op })
}

func plain(op byte) instruction { return instruction{op: op, code: []byte{op}} }

// simplify shortens the compiler's idioms in a segment, and overwrites code. Above all it ends the
// path at a final call: a browser that expects a nil check to return saves every register for it.
func simplify(code []instruction, finals functionSet) []instruction {
	code = slices.DeleteFunc(code, func(in instruction) bool { return in.op == opNop })
	out := code[:0]
	for len(code) > 0 {
		taken := 1
		switch in := code[0]; {
		case starts(code, opCall, opGlobalGet, opLocalSet, opUnwind) && finals[in.arg]:
			out, taken = append(out, in, plain(opReturn)), 4
		case starts(code, opI32Eqz, opI32Eqz) && (starts(code[2:], opIf) || starts(code[2:], opSelect)):
			taken = 2
		case starts(code, opExtend, opI64Eqz):
			code[1] = plain(opI32Eqz)
		case starts(code, opExtend, opWrap):
			taken = 2
		case starts(code, opLocalGet, opExtend, opI64Const, opI64Add, opWrap) && in.arg == stackLocal && foldOffset(code[5:], code[2].arg):
			out, taken = append(out, in), 5
		default:
			out = append(out, in)
		}
		code = code[taken:]
	}
	return out
}

// foldOffset adds to the offset of the load or store that takes its address from the top of the stack, if there is one.
func foldOffset(code []instruction, offset int) bool {
	above := 0 // values on top of the address
	for i, in := range code {
		takes, gives, known := arity(in.op)
		if !known {
			return false
		}
		if takes <= above {
			above += gives - takes
			continue
		}
		if in.op < opFirstLoad || in.op > opLastStore || takes != above+1 {
			return false
		}
		code[i].arg += offset
		code[i].code = binary.AppendUvarint(slices.Clone(in.code[:2]), uint64(code[i].arg))
		return true
	}
	return false
}

// arity returns how many values an instruction takes from the stack and gives to it, for those that only compute.
func arity(op byte) (takes, gives int, known bool) {
	switch {
	case op == opLocalGet, op == opGlobalGet, op >= opI32Const && op <= 0x44:
		return 0, 1, true
	case op >= opFirstStore && op <= opLastStore:
		return 2, 0, true
	case op >= opFirstLoad && op < opFirstStore, op == opLocalTee, op == opI32Eqz, op == opI64Eqz, op >= opWrap && op <= 0xc4: // conversions
		return 1, 1, true
	case op > opI32Eqz && op <= 0x66, op >= opI64Add && op <= 0x8a: // comparisons, and arithmetic on i64
		return 2, 1, true
	case op == opSelect:
		return 3, 1, true
	}
	return 0, 0, false
}
