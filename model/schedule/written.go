package schedule

import (
	"fmt"
	"strconv"

	"stagelight/model/panel"
)

// A Fault is a break of the rules for a written order.
type Fault struct {
	At     ID // [None] for something that is missing
	Reason string
	// Where and Line place it in its file, if it came from one.
	Where string
	Line  int64
}

// MaxFaults is the number of faults at which checking stops.
const MaxFaults = 100

// NewWritten returns the design of a given order, with the costs that PyTorch draws. Rank r has
// the blocks from first[r] up to first[r+1], of which the kind, stage, micro-batch and
// overlap must be set. Faults leave the order fit to be drawn; the error is for one that is not.
func NewWritten(blocks []Block, first []ID) (Design, error) {
	p := &Plan{Blocks: blocks, First: first, Micros: 1}
	stages, computes := 1, false
	for _, b := range blocks {
		stages, p.Micros, computes = max(stages, int(b.Stage)+1), max(p.Micros, int(b.Micro)+1), computes || b.Kind.Computes()
	}
	if !computes {
		return Design{}, fmt.Errorf("the schedule has no %v, %v, %v or %v action", Forward, Backward, Input, Weight)
	}
	if stages*p.Micros > max(2*len(blocks), 1<<16) {
		return Design{}, fmt.Errorf("the schedule counts up to stage %d and micro-batch %d, but has only %s", stages-1, p.Micros-1, panel.Count(len(blocks), "action"))
	}
	c := checker{Plan: p}
	if err := c.settle(stages); err != nil {
		return Design{}, err
	}
	p.indexed()
	c.check()

	d := NewDesign()
	d.Order, d.Faults, d.Transfers = p, c.faults, Free
	if d.UseMethod(Written); p.HasTransfers() {
		d.Transfers = NonBlocking
	}
	d.Values[ForwardTime], d.Values[CommTime] = Scalar(1), Scalar(0)
	d.Values[ActivationMemory] = Value{Row, Scalar(1).Spread(d.Ranks, 1).Rows}
	return d, nil
}

type checker struct {
	*Plan
	faults []Fault
}

func (c *checker) fault(at ID, format string, args ...any) {
	if len(c.faults) < MaxFaults {
		reason := fmt.Sprintf(format, args...)
		if at != None {
			reason = c.Blocks[at].String() + " " + reason
		}
		c.faults = append(c.faults, Fault{At: at, Reason: reason})
	}
}

// settle gives each stage to the row that has most of its blocks, and numbers the chunks of each row.
func (c *checker) settle(stages int) error {
	c.Homes = make([]Home, stages)
	most, count := make([]int, stages), make([]int, stages)
	for rank := range c.Ranks() {
		clear(count)
		for _, b := range c.Line(rank) {
			if count[b.Stage]++; count[b.Stage] > most[b.Stage] {
				most[b.Stage], c.Homes[b.Stage].Rank = count[b.Stage], rank
			}
		}
	}
	chunks := make([]int, c.Ranks())
	for stage := range c.Homes {
		if h := &c.Homes[stage]; most[stage] > 0 {
			h.Chunk = chunks[h.Rank]
			if chunks[h.Rank]++; chunks[h.Rank] > MaxChunks {
				return fmt.Errorf("row %d has more than %d stages, which is the limit", h.Rank, MaxChunks)
			}
		}
	}
	for rank := range c.Ranks() {
		line := c.Line(rank)
		for i := range line {
			line[i].Rank, line[i].Chunk = uint16(rank), uint8(c.Homes[line[i].Stage].Chunk)
		}
		markPhases(line)
	}
	return nil
}

// check lists the blocks that are out of place, then those that lack a sequel, then what is missing altogether.
func (c *checker) check() {
	for id := range c.Blocks {
		c.checkPlace(ID(id))
	}
	transfers := c.HasTransfers()
	for id := range c.Blocks {
		c.checkSequel(ID(id), transfers)
	}
	for stage := range c.Homes {
		first, missing := 0, 0
		for micro := c.Micros - 1; micro >= 0; micro-- {
			if c.Find(Forward, stage, int32(micro)) == None && c.Find(Backward, stage, int32(micro)) == None {
				first, missing = micro, missing+1
			}
		}
		if more := ""; missing > 0 {
			if missing > 1 {
				more = " and " + strconv.Itoa(missing-1) + " more"
			}
			c.fault(None, "stage %d lacks micro-batch %d%s, of the %d that the highest number implies", stage, first, more, c.Micros)
		}
	}
}

func (c *checker) checkPlace(id ID) {
	b := c.Blocks[id]
	if home := c.Homes[b.Stage].Rank; home != int(b.Rank) {
		c.fault(id, "belongs to stage %d, which is in row %d", b.Stage, home)
		return
	}
	if !b.Kind.HasMicro() {
		return
	}
	find := func(kind Kind) ID { return c.Find(kind, int(b.Stage), b.Micro) }
	before := func(other ID) bool { return other != None && other < id }
	switch first := find(b.Kind); {
	case first != id:
		c.fault(id, "repeats %v", c.Blocks[first])
	case (b.Kind == Backward || b.Kind == Input) && !before(find(Forward)):
		c.fault(id, "has no forward before it")
	case b.Kind == Weight && (!before(find(Input)) || c.Blocks[find(Input)].Kind != Input):
		c.fault(id, "has no input gradient (I) before it")
	case b.Kind.Transfers() && c.Partner(id) == None:
		c.fault(id, "has no %v on stage %d to pair with", partners[b.Kind].kind, int(b.Stage)+partners[b.Kind].step)
	case b.Kind.Sends() && !before(c.Host(id)):
		c.fault(id, "comes before the action whose result it sends")
	case b.Kind.Receives() && before(c.Host(id)):
		c.fault(id, "comes after %v, which needs its data", c.Blocks[c.Host(id)])
	}
}

func (c *checker) checkSequel(id ID, transfers bool) {
	b := &c.Blocks[id]
	if b.Kind > Input {
		return
	}
	lacks := func(kind Kind, step int) bool { return c.Find(kind, int(b.Stage)+step, b.Micro) == None }
	switch send, step := route(b.Kind); {
	case b.Kind == Forward && lacks(Backward, 0):
		c.fault(id, "has no backward after it")
	case b.Kind == Input && lacks(Weight, 0):
		c.fault(id, "has no weight gradient (W) after it")
	case transfers && c.neighbour(b, 1) != None && lacks(send, 0) && lacks(send+1, step):
		c.fault(id, "has no %v, though its result is needed in another row", send)
	}
}
