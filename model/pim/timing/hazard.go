package timing

import (
	"math"

	"stagelight/model/pim"
)

// An extent is a range of local addresses. Both ends are included, as in
// pimsim-nn, so neighbouring buffers collide.
type extent struct{ low, high float64 }

var nowhere = extent{math.Inf(1), math.Inf(-1)}

func (a extent) meets(b extent) bool { return a.low <= b.high && b.low <= a.high }

// A footprint is the local memory that the ROB takes an instruction to touch.
type footprint struct{ write, read1, read2 extent }

// collides ignores a write against a write, as pimsim-nn does.
func (a *footprint) collides(b *footprint) bool {
	return a.write.meets(b.read1) || a.write.meets(b.read2) || b.write.meets(a.read1) || b.write.meets(a.read2)
}

// footprint follows the operands, with the oddities of pimsim-nn's hazard check.
func (s *simulator) footprint(c *core, in *pim.Instr) footprint {
	w, size := &c.widths, float64(in.Size())
	// pimsim-nn looks for the bits of rs1 and rs2 in the offset's value, not in its selector.
	offsetBits := in.B&1 | in.C&6
	offsetIn, offsetOut := float64(in.C), float64(in.C)
	if in.Op == pim.Mvmul {
		offsetBits = 0
	} else if in.Op.Unit() == pim.VectorUnit {
		offsetIn, offsetOut = offsetIn*w.in, offsetOut*w.out
	}
	at := func(register, bit int32, offset, bytes float64) extent {
		address := float64(c.register(register))
		if offsetBits&bit != 0 {
			address += offset
		}
		return extent{address, address + bytes}
	}
	rd := func(bytes float64) extent { return at(int32(in.Rd), 1, offsetOut, bytes) }
	rs1 := func(bytes float64) extent { return at(int32(in.Rs1), 2, offsetIn, bytes) }
	rs2 := func(bytes float64) extent { return at(in.A, 4, offsetIn, bytes) }

	switch in.Op {
	case pim.Mvmul:
		crossbars, _ := s.run.Program.Crossbars(c.Core, in)
		return footprint{rd(s.matrixOutput(in, crossbars, w)), rs1(s.arch.Matrix.Rows * w.in), nowhere}
	case pim.Vvadd, pim.Vvsub, pim.Vvmax:
		return footprint{rd(size * w.in), rs1(size * w.in), rs2(size * w.in)}
	case pim.Vvmul, pim.Vvdmul, pim.Vvsll, pim.Vvsra, pim.Vrsu, pim.Vrsl:
		return footprint{rd(size * w.out), rs1(size * w.in), rs2(size * w.in)}
	case pim.Vavg:
		return footprint{rd(w.out), rs1(size * w.in), nowhere}
	case pim.Vrelu, pim.Vtanh, pim.Vsigm, pim.Vsoftmax:
		return footprint{rd(size * w.out), rs1(size * w.in), nowhere}
	case pim.Ld:
		return footprint{extent{0, size}, nowhere, nowhere}
	case pim.St:
		return footprint{nowhere, extent{0, size}, nowhere}
	case pim.Lldi:
		return footprint{rd(1), nowhere, nowhere}
	case pim.Lmv:
		return footprint{rd(0), rs1(0), nowhere}
	case pim.Send:
		return footprint{nowhere, rs1(size), nowhere}
	case pim.Recv:
		return footprint{rd(size), nowhere, nowhere}
	}
	return footprint{nowhere, nowhere, nowhere}
}
