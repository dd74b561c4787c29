package analysis

import (
	"slices"
	"strconv"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

// ChainReach is how many rows before and after an op [Chain] looks. It is more than a core has in flight.
const ChainReach = 1024

const mostSteps = 32

// Dependencies are the ops that one op waits for, and those that wait for it.
type Dependencies struct {
	Producers []int32 // direct and indirect, in order of rows
	Consumers []int32 // likewise
	// Critical starts with the op's producer whose result came last, and goes on
	// with that one's, for as long as each kept the one before it waiting.
	Critical []int32
	Block    panel.Block // "Why did this op wait"
}

// Chain follows an op's dependencies both ways, within [ChainReach] rows.
func Chain(trace *pipeline.Trace, row int) Dependencies {
	c := chain{trace, max(row-ChainReach, 0), min(row+ChainReach+1, trace.Rows())}
	d := Dependencies{Producers: c.producers(row), Consumers: c.consumers(row)}
	for op := c.lastProducer(trace.Op(row)); op != nil && len(d.Critical) < mostSteps; op = c.lastProducer(op) {
		if op.Row == row || slices.Contains(d.Critical, int32(op.Row)) {
			break
		}
		d.Critical = append(d.Critical, int32(op.Row))
	}
	d.Block = c.explain(trace.Op(row), &d)
	return d
}

// A chain is confined to the rows [first, end).
type chain struct {
	trace      *pipeline.Trace
	first, end int
}

func (c chain) holds(row int) bool { return row >= c.first && row < c.end }

func (c chain) producers(row int) []int32 {
	seen, found := make([]bool, c.end-c.first), []int32{int32(row)}
	seen[row-c.first] = true
	for i := 0; i < len(found); i++ {
		for _, dep := range c.trace.Op(int(found[i])).Deps {
			if c.holds(dep.Row) && !seen[dep.Row-c.first] {
				seen[dep.Row-c.first], found = true, append(found, int32(dep.Row))
			}
		}
	}
	slices.Sort(found[1:])
	return found[1:]
}

// consumers relies on their coming after their producers, as they do in a program.
func (c chain) consumers(row int) (found []int32) {
	reached := make([]bool, c.end-c.first)
	reached[row-c.first] = true
	follows := func(dep pipeline.Dependency) bool { return c.holds(dep.Row) && reached[dep.Row-c.first] }
	for next := row + 1; next < c.end; next++ {
		if slices.ContainsFunc(c.trace.Op(next).Deps, follows) {
			reached[next-c.first], found = true, append(found, int32(next))
		}
	}
	return found
}

// result returns when an op's result was ready, and the stage that made it: the
// last that executes, or else the last that issues, or else the one before its last.
func (c chain) result(op *pipeline.Op) (ready int64, stage int) {
	const mostStages = 64
	stage = panel.WholeRow
	for i := len(op.Stages) - 1; i >= max(len(op.Stages)-mostStages, 0); i-- {
		mark := landmarkOf(&c.trace.Names, c.trace.Kinds[op.Stages[i].Kind])
		if mark == executes {
			stage = i
			break
		}
		if mark == schedules && stage == panel.WholeRow {
			stage = i
		}
	}
	if stage == panel.WholeRow && len(op.Stages) > 1 {
		stage = len(op.Stages) - 2
	}
	if stage == panel.WholeRow {
		return c.trace.Extent(op.Row).End, stage
	}
	return c.trace.StageEnd(op, op.Stages[stage]), stage
}

// lastProducer returns the producer whose result came last, unless that was before op was fetched.
func (c chain) lastProducer(op *pipeline.Op) (last *pipeline.Op) {
	const mostProducers = 64
	latest := op.Born
	for _, dep := range op.Deps[max(len(op.Deps)-mostProducers, 0):] {
		if !c.holds(dep.Row) {
			continue
		}
		producer := c.trace.Op(dep.Row)
		if ready, _ := c.result(producer); ready > latest {
			last, latest = producer, ready
		}
	}
	return last
}

func (c chain) explain(op *pipeline.Op, d *Dependencies) panel.Block {
	const title = "Why did this op wait"
	reach := " Within " + panel.Int(ChainReach) + " rows it depends on " + panel.Count(len(d.Producers), "op") +
		" and feeds " + panel.Int(len(d.Consumers)) + ", directly or not."
	switch {
	case len(op.Deps) == 0 && len(d.Consumers) == 0:
		return panel.Text(title, "The trace records no dependencies for this op.")
	case len(d.Critical) == 0:
		return panel.Text(title, "Not for an operand: no producer was still at work when it was fetched."+reach)
	}
	table := panel.Table(title, "#Op", "#Result at", "#Adds")
	var longest int64
	adds := make([]int64, len(d.Critical))
	for i, row := range d.Critical {
		producer := c.trace.Op(int(row))
		ready, stage := c.result(producer)
		since := producer.Born
		if before := c.lastProducer(producer); before != nil {
			since, _ = c.result(before)
		}
		adds[i] = max(ready-since, 0)
		longest = max(longest, adds[i])
		line := table.Add(strconv.FormatInt(producer.ID, 10), panel.Int(ready), panel.Int(adds[i]))
		line.Note, line.Place = oneLine(c.trace.Label(producer.Row)), &panel.Place{Row: producer.Row, Item: stage}
		if i == 0 {
			table.Text = "Its last operand came from op " + line.Cells[0] + ", " + panel.Count(ready-op.Born, "cycle") +
				" after it was fetched. Each op below waited for the next, and adds its own cycles to the chain." + reach
		}
	}
	for i := range table.Rows {
		table.Rows[i].Bar = share(float64(adds[i]), float64(longest))
	}
	return table
}
