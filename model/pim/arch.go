package pim

import (
	"fmt"
	"math"
)

// An Arch describes a chip. Start from [Preset] and change it through
// [Parameters], which keep it valid. It is a value: a copy can be edited alone.
// Times are in ns, sizes in bytes and latencies in cycles of their own clock.
// All are float64, counts too, because the cost formulas multiply them beyond
// the range of any integer.
type Arch struct {
	File string // of the architecture; empty for the preset

	Cores, Period, ROBSize     float64
	VectorWidth, VectorLatency float64
	Local, Global              Memory
	Matrix                     Matrix
	BusWidth                   float64
	MemoryNode                 float64 // the id of global memory in the network table

	// NetworkPath is the network file that File names, as a slash path joined to File's folder.
	NetworkPath string
	// Network holds the link latencies. Where it is nil, Mesh gives them.
	Network *Network
	Mesh    Mesh

	sources [maxParameters]Source
}

// A Memory is the local memory of each core, or the global one.
type Memory struct{ Width, Period, ReadLatency, WriteLatency float64 }

// A Matrix is the matrix unit of each core.
type Matrix struct {
	Period, Pipelined                  float64 // Pipelined is 0 or 1
	Rows, Columns, Crossbars, CellBits float64
	CrossbarTime                       float64
	DACBits, DACs, ADCs                float64

	InputLatency, DACLatency, SampleLatency, ADCLatency, ShiftAddLatency, OutputLatency float64
}

// A Network is a table of link latencies. It is not changed once read.
type Network struct {
	File    string
	Latency map[Link]float64 // ns per flit; a missing link costs nothing
}

// A Link leads from one core to another, or to [Arch.MemoryNode].
type Link struct{ From, To int32 }

// A Mesh stands in for a network file. Cores fill its rows in order of id.
type Mesh struct {
	Columns             float64
	HopTime, MemoryTime float64 // per flit
}

// Preset returns the architecture that is assumed where no file gives one:
// the defaults of pimsim-nn, on a mesh.
func Preset() Arch {
	var a Arch
	for _, p := range Parameters {
		*p.field(&a) = p.Default
	}
	return a
}

// LinkTime returns the ns that a flit takes between two cores.
func (a *Arch) LinkTime(from, to int32) float64 {
	if a.Network != nil {
		return a.Network.Latency[Link{from, to}]
	}
	columns := int32(a.Mesh.Columns)
	hops := math.Abs(float64(from/columns)-float64(to/columns)) + math.Abs(float64(from%columns-to%columns))
	return hops * a.Mesh.HopTime
}

// MemoryLinkTime returns the ns that a flit takes from a core to global memory.
func (a *Arch) MemoryLinkTime(from int32) float64 {
	if a.Network != nil {
		return a.LinkTime(from, int32(a.MemoryNode))
	}
	return a.Mesh.MemoryTime
}

// WantedNetwork returns the path of the network file that the architecture
// names and does not have yet, or "".
func (a *Arch) WantedNetwork() string {
	if a.Network != nil {
		return ""
	}
	return a.NetworkPath
}

// String states the link latencies of the mesh.
func (m Mesh) String() string {
	return fmt.Sprintf("a mesh of %g columns, where a flit takes %g ns per hop and %g ns to global memory",
		m.Columns, m.HopTime, m.MemoryTime)
}
