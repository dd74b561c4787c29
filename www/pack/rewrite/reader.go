package rewrite

import "encoding/binary"

// The opcodes that matter here.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opFirstStore   = 0x36
	opLastStore    = 0x3e
	opI32Const     = 0x41
	opI64Const     = 0x42
	opI32Eqz       = 0x45
	opI32Eq        = 0x46
	opI64Eqz       = 0x50
	opI32Sub       = 0x6b
	opI64Add       = 0x7c
	opWrap         = 0xa7 // i64 to i32
	opExtend       = 0xad // i32 to i64, unsigned

	noResult   = 0x40 // a block's type
	pcLocal    = 0    // the parameter that says where to resume
	stackLocal = 1    // a copy of Go's stack pointer
)

// A reader stops at the first thing that it does not understand.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.rest, r.failed = nil, true
		return []byte{0}
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

// number reads a LEB128 number. Its value is right only if it is not negative.
func (r *reader) number() int {
	n := 0
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if n |= int(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (r *reader) sized() []byte { return r.take(r.number()) }

// An instruction has its last immediate, if that is a number, in arg.
type instruction struct {
	op   byte
	arg  int
	code []byte
}

func (r *reader) instruction() instruction {
	start := r.rest
	in := instruction{op: r.byte()}
	switch op := in.op; {
	case op >= opBlock && op <= opIf, op == opBr, op == opBrIf, op == opCall,
		op >= opLocalGet && op <= opGlobalSet, op >= 0x3f && op <= 0x42: // memory size and growth, integer constants
		in.arg = r.number()
	case op == opCallIndirect, op >= opFirstLoad && op <= opLastStore:
		r.number()
		in.arg = r.number()
	case op == 0x43:
		r.take(4)
	case op == 0x44:
		r.take(8)
	case op == 0xfc: // saturating conversions, then memory.copy and memory.fill
		if sub := r.number(); sub == 10 || sub == 11 {
			r.take(12 - sub)
		} else if sub > 7 {
			r.failed = true
		}
	case op <= opNop, op == 0x05, op == opEnd, op == opReturn, op == 0x1a, op == opSelect, op >= opI32Eqz && op <= 0xc4:
	default:
		r.failed = true
	}
	in.code = start[:len(start)-len(r.rest)]
	return in
}

// skip passes over the given bytes if they come next.
func (r *reader) skip(code ...byte) bool {
	if len(r.rest) < len(code) || string(r.rest[:len(code)]) != string(code) {
		return false
	}
	r.take(len(code))
	return true
}

func appendNumber(out []byte, op byte, n int) []byte {
	out = binary.AppendUvarint(append(out, op), uint64(n))
	if last := len(out) - 1; op == opI32Const && out[last]&0x40 != 0 { // it would read as negative
		out = append(out[:last], out[last]|0x80, 0)
	}
	return out
}
