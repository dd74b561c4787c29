package pim

import (
	"fmt"
	"math"
	"strconv"
)

// A Source says where the value of a parameter came from.
type Source uint8

// The sources.
const (
	Assumed     Source = iota
	FromProgram        // the config of a program, in the absence of an architecture file
	FromFile
	Edited
)

func (s Source) String() string {
	return [...]string{"assumed", "from the program", "from the file", "edited"}[s]
}

// A Range is the values that a parameter accepts.
type Range struct {
	Min, Max float64
	Whole    bool
}

// Switch is the range of a parameter that is off (0) or on (1).
var Switch = Range{0, 1, true}

// MaxROBSize bounds the reorder buffer, which each instruction searches for hazards.
const MaxROBSize = 1024

var (
	count    = Range{1, 1 << 30, true}
	cycles   = Range{0, 1e9, true}
	period   = Range{0.001, 1e9, false} // times are kept to the picosecond
	duration = Range{0, 1e9, false}
)

// A Parameter is one number of an [Arch], for a form or a file to set.
type Parameter struct {
	// Key is the dotted path of the value under chip_config in an architecture
	// file. The two that start with "mesh." are not pimsim-nn's.
	Key                string
	Group, Label, Unit string
	Default            float64
	Range

	field func(*Arch) *float64
	index int
}

// Get returns the value in a.
func (p *Parameter) Get(a *Arch) float64 { return *p.field(a) }

// Source returns where the value in a came from.
func (p *Parameter) Source(a *Arch) Source { return a.sources[p.index] }

// Applies reports whether the value matters in a: the mesh gives way to a network file.
func (p *Parameter) Applies(a *Arch) bool { return p.Group != meshGroup || a.Network == nil }

// Set changes the value in a, unless it is out of range.
func (p *Parameter) Set(a *Arch, value float64, source Source) error {
	if value >= p.Min && value <= p.Max && (!p.Whole || value == math.Trunc(value)) {
		*p.field(a), a.sources[p.index] = value, source
		return nil
	}
	kind := "a number"
	if p.Whole {
		kind = "a whole number"
	}
	plain := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	return fmt.Errorf("%s must be %s from %s to %s, not %g", p.Label, kind, plain(p.Min), plain(p.Max), value)
}

// FindParameter returns the parameter with a key, or nil.
func FindParameter(key string) *Parameter {
	for _, p := range Parameters {
		if p.Key == key {
			return p
		}
	}
	return nil
}

// Keys that are needed by name.
const (
	KeyCores      = "core_cnt"
	KeyMatrix     = "core_config.matrix_config." // a prefix
	KeyCrossbars  = KeyMatrix + "xbar_array_count"
	KeyMemoryNode = "core_config.global_memory_switch_id"
)

const (
	maxParameters = 40
	meshGroup     = "Built-in mesh"
)

// Parameters lists every number of an [Arch], group by group.
var Parameters = listParameters()

func listParameters() []*Parameter {
	var list []*Parameter
	var group, prefix string
	add := func(key, label, unit string, preset float64, accepts Range, field func(*Arch) *float64) {
		list = append(list, &Parameter{prefix + key, group, label, unit, preset, accepts, field, len(list)})
	}
	memory := func(of func(*Arch) *Memory) {
		add("data_width", group+" width", "bytes", 16, count, func(a *Arch) *float64 { return &of(a).Width })
		add("period", group+" period", "ns", 1, period, func(a *Arch) *float64 { return &of(a).Period })
		add("read_latency_cycle", group+" read", "cycles", 8, cycles, func(a *Arch) *float64 { return &of(a).ReadLatency })
		add("write_latency_cycle", group+" write", "cycles", 10, cycles, func(a *Arch) *float64 { return &of(a).WriteLatency })
	}

	group, prefix = "Core", "core_config."
	add("period", "Clock period", "ns", 1, period, func(a *Arch) *float64 { return &a.Period })
	add("rob_size", "ROB size", "slots", 1, Range{1, MaxROBSize, true}, func(a *Arch) *float64 { return &a.ROBSize })
	add("vector_width", "Vector width", "elements", 16, count, func(a *Arch) *float64 { return &a.VectorWidth })
	// Despite its key, pimsim-nn does not scale this one by the clock.
	add("vector_latency_cycle", "Vector latency", "ns", 8, duration, func(a *Arch) *float64 { return &a.VectorLatency })

	group, prefix = "Matrix unit", KeyMatrix
	add("period", "Matrix period", "ns", 1/1.28, period, func(a *Arch) *float64 { return &a.Matrix.Period })
	add("pipeline_mode", "Pipelined", "", 1, Switch, func(a *Arch) *float64 { return &a.Matrix.Pipelined })
	add("adc_count", "ADCs", "", 1, count, func(a *Arch) *float64 { return &a.Matrix.ADCs })
	add("adc_latency_cycle", "ADC latency", "cycles", 1, cycles, func(a *Arch) *float64 { return &a.Matrix.ADCLatency })
	add("dac_count", "DACs", "", 128, count, func(a *Arch) *float64 { return &a.Matrix.DACs })
	add("dac_resolution", "DAC resolution", "bits", 1, count, func(a *Arch) *float64 { return &a.Matrix.DACBits })
	add("dac_latency_cycle", "DAC latency", "cycles", 1, cycles, func(a *Arch) *float64 { return &a.Matrix.DACLatency })
	add("xbar_size.0", "Crossbar rows", "", 128, count, func(a *Arch) *float64 { return &a.Matrix.Rows })
	add("xbar_size.1", "Crossbar columns", "", 128, count, func(a *Arch) *float64 { return &a.Matrix.Columns })
	add("xbar_array_count", "Crossbars per core", "", 1, count, func(a *Arch) *float64 { return &a.Matrix.Crossbars })
	add("cell_precision", "Cell precision", "bits", 2, count, func(a *Arch) *float64 { return &a.Matrix.CellBits })
	add("xbar_latency", "Crossbar latency", "ns", 30, duration, func(a *Arch) *float64 { return &a.Matrix.CrossbarTime })
	add("input_buffer_latency_cycle", "Input buffer", "cycles", 0, cycles, func(a *Arch) *float64 { return &a.Matrix.InputLatency })
	add("sample_hold_latency_cycle", "Sample and hold", "cycles", 1, cycles, func(a *Arch) *float64 { return &a.Matrix.SampleLatency })
	add("shift_adder_latency_cycle", "Shift and add", "cycles", 1, cycles, func(a *Arch) *float64 { return &a.Matrix.ShiftAddLatency })
	add("output_buffer_latency_cycle", "Output buffer", "cycles", 1, cycles, func(a *Arch) *float64 { return &a.Matrix.OutputLatency })

	group, prefix = "Local memory", "core_config.local_memory_config."
	memory(func(a *Arch) *Memory { return &a.Local })
	group, prefix = "Global memory", "global_memory_config."
	memory(func(a *Arch) *Memory { return &a.Global })

	group, prefix = "Network", ""
	add("network_config.bus_width", "Bus width", "bytes", 16, count, func(a *Arch) *float64 { return &a.BusWidth })
	add(KeyCores, "Cores (0 for any number)", "", 0, Range{0, count.Max, true}, func(a *Arch) *float64 { return &a.Cores })
	add(KeyMemoryNode, "Global memory node", "", -10, Range{-count.Max, count.Max, true}, func(a *Arch) *float64 { return &a.MemoryNode })

	group = meshGroup
	add("network_config.layout.1", "Mesh columns", "", 8, count, func(a *Arch) *float64 { return &a.Mesh.Columns })
	add("mesh.hop_latency", "Hop latency", "ns per flit", 4, duration, func(a *Arch) *float64 { return &a.Mesh.HopTime })
	add("mesh.memory_latency", "Link to global memory", "ns per flit", 15, duration, func(a *Arch) *float64 { return &a.Mesh.MemoryTime })
	return list
}
