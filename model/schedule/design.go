package schedule

import (
	"slices"

	"stagelight/model/panel"
)

// The limits of a design.
const (
	MaxRanks  = 1024
	MaxChunks = 256
	MaxStages = 16384
	MaxBlocks = 8_000_000
	// MaxValue bounds every cost, and 1/MaxValue those that are not 0.
	MaxValue = 1e15
)

// A Parameter is a cost of a design.
type Parameter int

// The parameters. Those from CommTime on are single numbers.
const (
	ForwardTime Parameter = iota
	BackwardRatio
	BackwardTime
	RecomputeTime
	InputTime
	WeightTime
	OverlapTime
	ActivationMemory
	ParameterMemory
	CommTime
	ConstantMemory
	MemoryCap
	NumParameters
)

// Key returns the parameter's name in files.
func (p Parameter) Key() string {
	return [NumParameters]string{
		"block_time", "backward_ratio", "backward_time", "layer_recompute", "input_time", "weight_time", "overlap_time",
		"block_mem", "block_mem_par", "comm_time", "constant_mem", "memory_cap",
	}[p]
}

// IsFactor reports whether a single number is multiplied by each stage's forward time.
func (p Parameter) IsFactor() bool {
	return p == BackwardRatio || p == ActivationMemory || p == ParameterMemory
}

// A Design is all that decides a run.
type Design struct {
	Method                Method
	Ranks, Chunks, Micros int
	Transfers             Reading
	Values                [NumParameters]Value
	// Order is what [Written] runs, and Faults are what is wrong with it.
	Order  *Plan   `json:"-"`
	Faults []Fault `json:"-"`
}

// NewDesign returns a design with SAPP-PPB's defaults, and neither sizes nor forward times.
func NewDesign() Design {
	return Design{Method: Interleaved, Transfers: Blocking, Values: [NumParameters]Value{
		BackwardRatio: Scalar(2), ActivationMemory: Scalar(1), CommTime: Scalar(0.1),
	}}
}

// UseMethod switches to a method, and to the sizes that it fixes.
func (d *Design) UseMethod(m Method) {
	if d.Method = m; m == Written {
		d.Ranks, d.Chunks, d.Micros = d.Order.Ranks(), 1, d.Order.Micros
		for _, h := range d.Order.Homes {
			d.Chunks = max(d.Chunks, h.Chunk+1)
		}
	} else if m.Chunks() != 0 {
		d.Chunks = m.Chunks()
	}
}

// Title names the method as it works out: SAPP-PPB's are all 1F1B where there is one chunk.
func (d *Design) Title() string {
	if d.Method.InSAPP() && d.Chunks == 1 {
		return OneFOneB.String()
	}
	return d.Method.String()
}

// Uses reports whether a parameter can have an effect under the design's method.
func (d *Design) Uses(p Parameter) bool {
	switch p {
	case InputTime, WeightTime:
		return d.Method.Splits()
	case OverlapTime:
		return d.Method.Overlaps()
	case CommTime:
		return d.Transfers != Free
	}
	return true
}

// computeBlocks returns a bound on the number of blocks without transfers.
func (d *Design) computeBlocks() int {
	if d.Method == Written {
		return len(d.Order.Blocks)
	} else if d.Method.Splits() {
		return 3 * d.Ranks * d.Chunks * d.Micros
	}
	return 2 * d.Ranks * d.Chunks * d.Micros
}

// MostBlocks returns a bound on the number of blocks of a run.
func (d *Design) MostBlocks() int {
	if d.Transfers == Free || d.Ranks == 1 || d.Method == Written && d.Order.HasTransfers() {
		return d.computeBlocks()
	}
	return d.computeBlocks() + 4*(len(d.homes())-1)*d.Micros
}

// CheckLimits refuses sizes that are too large. Its error is a [*KeyError].
func (d *Design) CheckLimits() error {
	switch key := ForwardTime.Key(); {
	case d.Ranks < 1 || d.Ranks > MaxRanks:
		return keyError(key, "gives %s, but there must be 1 to %s", panel.Count(d.Ranks, "stage"), panel.Int(MaxRanks))
	case d.Chunks < 1 || d.Chunks > MaxChunks:
		return keyError(key, "gives %s, but there must be 1 to %d", panel.Count(d.Chunks, "chunk"), MaxChunks)
	case d.Method == Written:
		if d.MostBlocks() > MaxBlocks {
			return keyError("transfers", "would take the schedule past the limit of %s blocks", panel.Int(MaxBlocks))
		}
		return nil // its own blocks were counted as they were read
	case d.Ranks*d.Chunks > MaxStages:
		return keyError(key, "gives %d stages of %d chunks, but the limit is %s chunks in all", d.Ranks, d.Chunks, panel.Int(MaxStages))
	}
	one := *d
	one.Micros = 1
	if each := one.MostBlocks(); d.Micros > MaxBlocks/each {
		return keyError("micro_num", "is %s, but the limit of %s blocks allows %s micro-batches at these sizes",
			panel.Int(d.Micros), panel.Int(MaxBlocks), panel.Int(MaxBlocks/each))
	}
	return nil
}

// Check reports the first thing that keeps the design from being simulated, as a [*KeyError].
func (d *Design) Check() error {
	if err := d.CheckLimits(); err != nil {
		return err
	}
	for p := range NumParameters {
		if err := d.CheckValue(p, d.Values[p]); err != nil {
			return err
		}
	}
	if d.Faults != nil && d.Method == Written {
		return nil
	}
	if err := d.checkSizes(); err != nil {
		return err
	}
	work := 0.0
	for _, h := range d.homes() {
		c := d.costsAt(h)
		if d.Method.Splits() && min(c.Time[Input], c.Time[Weight]) < 0 {
			part := WeightTime
			if c.Time[Weight] < 0 {
				part = InputTime
			}
			return keyError(part.Key(), "is %v on stage %d, more than the whole backward of %v", d.Values[part].at(h), h.Rank, c.Time[Backward])
		}
		work += c.Time[Forward] + c.Time[Backward] - c.Recompute
	}
	if work <= 0 {
		return keyError(ForwardTime.Key(), "and the backward times, less recompute, must add up to more than 0")
	}
	return nil
}

// CheckValue reports whether a value will do for a parameter at the design's sizes.
func (d *Design) CheckValue(p Parameter, v Value) error {
	key := p.Key()
	switch {
	case v.Shape == Unset && p == ForwardTime:
		return keyError(key, "is missing: give each stage's forward time")
	case v.Shape == Unset && p == BackwardRatio:
		return keyError(key, "must be a number or a list")
	case v.Shape == True && p != RecomputeTime:
		return keyError(key, "must be a number, not true")
	case v.IsList() && p >= CommTime:
		return keyError(key, "must be one number, not a list")
	case v.Shape == Grid && len(v.Rows) != d.Chunks:
		return keyError(key, "has %s, but needs %d, one for each chunk", panel.Count(len(v.Rows), "list"), d.Chunks)
	}
	for chunk, row := range v.Rows {
		if v.IsList() && len(row) != d.Ranks {
			where := ""
			if v.Shape == Grid {
				where = " for chunk " + panel.Int(chunk)
			}
			return keyError(key, "has %s%s, but needs %d, one for each stage", panel.Count(len(row), "number"), where, d.Ranks)
		}
		if i := slices.IndexFunc(row, func(n float64) bool { return n != 0 && !(n >= 1/MaxValue && n <= MaxValue) }); i >= 0 {
			if row[i] < 0 {
				return keyError(key, "holds %v, but must not be negative", row[i])
			}
			return keyError(key, "holds %v, but must be 0 or lie between %g and %g", row[i], 1/MaxValue, MaxValue)
		}
	}
	return nil
}

// Costs are those of one stage.
type Costs struct {
	Time      [Weight + 1]float64 // by kind
	Recompute float64             // the part of Backward, and of Input, that repeats the forward
	// Overlap is the time of a cell that starts with this stage, or 0 if that is the sum of its parts.
	Overlap            float64
	Memory, Parameters float64
}

func (d *Design) costsAt(h Home) Costs {
	forward := d.Values[ForwardTime].at(h)
	get := func(p Parameter) (value float64, given bool) {
		switch v := d.Values[p]; {
		case v.Shape == True:
			return forward, true
		case v.Shape == Number && p.IsFactor() || p == BackwardRatio:
			return v.at(h) * forward, true
		default:
			return v.at(h), v.Shape != Unset && (p != BackwardTime || !v.IsZero())
		}
	}
	var c Costs
	c.Recompute, _ = get(RecomputeTime)
	c.Overlap, _ = get(OverlapTime)
	c.Memory, _ = get(ActivationMemory)
	c.Parameters, _ = get(ParameterMemory)
	input, hasInput := get(InputTime)
	weight, hasWeight := get(WeightTime)
	backward, hasBackward := get(BackwardTime)
	if !hasBackward && hasInput && hasWeight {
		backward = input + weight
	} else if !hasBackward {
		backward, _ = get(BackwardRatio)
		backward += c.Recompute
	}
	if !hasWeight && hasInput {
		weight = backward - input
	} else if !hasWeight {
		weight = max(backward-c.Recompute, 0) / 2
	}
	if !hasInput {
		input = backward - weight
	}
	c.Time = [...]float64{Forward: forward, Backward: backward, Input: input, Weight: weight}
	return c
}

// costs returns the costs of each stage.
func (d *Design) costs() []Costs {
	homes := d.homes()
	costs := make([]Costs, len(homes))
	for stage, h := range homes {
		costs[stage] = d.costsAt(h)
	}
	return costs
}

// parameterMemory returns what each rank holds for its parameters. SAPP-PPB counts
// the parameters of the first chunk alone, and DualPipe keeps every stage twice.
func (d *Design) parameterMemory() (parameters []float64) {
	parameters = make([]float64, d.Ranks)
	for _, h := range d.homes() {
		own := d.costsAt(h).Parameters
		if h.Chunk == 0 || !d.Method.InSAPP() {
			parameters[h.Rank] += own
		}
		if d.Method == DualPipe {
			parameters[d.Ranks-1-h.Rank] += own
		}
	}
	return parameters
}
