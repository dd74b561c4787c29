package timing

import (
	"math"

	"stagelight/model/pim"
)

// While it runs, the model counts whole picoseconds in float64. Sums of them are
// exact, so work that ends on a clock edge is seen on that edge, and absurd
// inputs lose precision instead of overflowing.
const psPerNS = 1000

func picoseconds(ns float64) float64 { return math.Floor(ns*psPerNS + 0.5) }

// A rate is the cost of moving bytes through a memory.
type rate struct{ width, time float64 }

func (r rate) of(bytes float64) float64 { return math.Ceil(bytes/r.width) * r.time }

// costs holds the formulas for the work of instructions, in picoseconds.
type costs struct {
	arch                    *pim.Arch
	period                  float64
	localRead, localWrite   rate
	globalRead, globalWrite rate
	vector                  rate
}

func newCosts(a *pim.Arch) costs {
	rates := func(m pim.Memory) (read, write rate) {
		return rate{m.Width, picoseconds(m.ReadLatency * m.Period)}, rate{m.Width, picoseconds(m.WriteLatency * m.Period)}
	}
	c := costs{arch: a, period: picoseconds(a.Period), vector: rate{a.VectorWidth, picoseconds(a.VectorLatency)}}
	c.localRead, c.localWrite = rates(a.Local)
	c.globalRead, c.globalWrite = rates(a.Global)
	return c
}

// edge returns the first clock edge at or after t.
func (c *costs) edge(t float64) float64 { return math.Ceil(t/c.period) * c.period }

// network returns the time of a message on a link that takes perFlit ns.
func (c *costs) network(perFlit, bytes float64) float64 {
	return math.Floor(math.Ceil(bytes/c.arch.BusWidth)*perFlit) * psPerNS
}

// widths is what follows from a setbw.
type widths struct {
	in, out float64 // bytes of an element
	matrix  float64 // time of a pass of all input bits through a crossbar
}

func (c *costs) widths(inBits, outBits int32) widths {
	in, out := float64(max(inBits, 0)), float64(max(outBits, 0))
	m := &c.arch.Matrix
	front := m.InputLatency + m.DACLatency + math.Ceil(m.CrossbarTime/m.Period) + m.SampleLatency
	drain := m.ShiftAddLatency + m.OutputLatency
	back := m.ADCLatency + drain + (math.Floor(m.Columns/m.ADCs)-1)*max(m.ADCLatency, drain)
	passes := math.Floor(in/m.DACBits) * math.Floor(m.Rows/m.DACs)
	cycles := passes * (front + back)
	if m.Pipelined != 0 {
		cycles = front + back + (passes-1)*max(front, back)
	}
	return widths{math.Ceil(in / 8), math.Ceil(out / 8), picoseconds(cycles * m.Period)}
}

// assumedBits stands in for a width that the program does not give.
const assumedBits = 8

// matrixOutput returns the bytes that an mvmul writes.
func (c *costs) matrixOutput(in *pim.Instr, crossbars int32, w *widths) float64 {
	weightBits := float64(in.A)
	if in.A <= 0 {
		weightBits = assumedBits
	}
	m := &c.arch.Matrix
	return math.Floor(m.Columns*m.CellBits/weightBits) * w.out * float64(crossbars)
}

// price sets the times of the local read, the computation and the local write of an instruction.
func (s *simulator) price(c *core, in *pim.Instr, j *job) {
	w, size := &c.widths, float64(in.Size())
	switch in.Op.Unit() {
	case pim.MatrixUnit:
		crossbars, _ := s.run.Program.Crossbars(c.Core, in)
		// The factor of 8 is pimsim-nn's: it reads as many bytes as there are bits.
		j.read = s.localRead.of(8 * s.arch.Matrix.Rows * w.in)
		j.compute = w.matrix
		j.write = s.localWrite.of(s.matrixOutput(in, crossbars, w))
	case pim.VectorUnit:
		written := w.in
		switch in.Op {
		case pim.Vvmul, pim.Vvsll, pim.Vvsra, pim.Vtanh, pim.Vsigm, pim.Vsoftmax, pim.Vrsu, pim.Vrsl:
			written = w.out
		}
		j.read, j.compute, j.write = s.localRead.of(size*w.in), s.vector.of(size), s.localWrite.of(size*written)
	default:
		j.read, j.write = s.localRead.of(size), s.localWrite.of(size)
	}
}
