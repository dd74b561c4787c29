package explain

import (
	"cmp"
	"slices"
	"strings"

	"stagelight/model/cutlass"
	"stagelight/model/diagram"
	"stagelight/model/panel"
)

// The kinds of box.
const (
	lookProducer = iota
	lookLoad
	lookConsumer
	lookMultiply
	lookMove
	lookOther
	lookBuffer
	lookBarrier
	lookRing
	lookGroup
	lookFrame
	lookAbsent
	lookProducerAside
	lookConsumerAside
	lookBatch
	lookWrapped
)

var kinds = []diagram.Kind{
	lookProducer: {Name: "acquire, commit", Hue: diagram.Violet, Mark: diagram.Right},
	lookLoad:     {Name: "TMA load", Hue: diagram.Blue, Mark: diagram.Down},
	lookConsumer: {Name: "wait, release", Hue: diagram.Green, Mark: diagram.Left},
	lookMultiply: {Name: "multiply", Hue: diagram.Amber, Mark: diagram.Cross},
	lookMove:     {Name: "other copy or call", Hue: diagram.Teal, Mark: diagram.Up, Faint: true},
	lookOther:    {Name: "other op", Mark: diagram.Hollow},
	lookBuffer:   {Name: "buffer", Hue: diagram.Pink, Mark: diagram.Square, Dashed: true},
	lookBarrier:  {Name: "barrier", Hue: diagram.Pink, Mark: diagram.Diamond},
	lookRing:     {Name: "ring", Mark: diagram.Loop},
	lookFrame:    {Faint: true},
	lookAbsent:   {Dashed: true, Faint: true},

	lookProducerAside: {Hue: diagram.Violet, Mark: diagram.Hollow, Faint: true},
	lookConsumerAside: {Hue: diagram.Green, Mark: diagram.Hollow, Faint: true},
	lookBatch:         {Hue: diagram.Amber, Mark: diagram.Hollow, Faint: true},
	lookWrapped:       {Mark: diagram.Hollow, Faint: true},
}

type opLook struct {
	label   string
	look    int
	meaning string
}

var opLooks = map[cutlass.OpKind]opLook{
	cutlass.TryAcquire: {"try acquire", lookProducerAside, "Looks whether the slot is empty, and takes nothing."},
	cutlass.Acquire:    {"acquire", lookProducer, "Blocks until the slot is empty."},
	cutlass.GetBarrier: {"get barrier", lookProducerAside, "Names the slot's full barrier, which ties a load to the ring."},
	cutlass.Load:       {"TMA", lookLoad, "Starts a copy into shared memory. The bytes that arrive complete its barrier."},
	cutlass.Commit:     {"commit", lookProducer, "Publishes a slot that has been filled."},
	cutlass.Tail:       {"tail", lookProducerAside, "Waits, before leaving, until every slot has been released."},
	cutlass.TryWait:    {"try wait", lookConsumerAside, "Looks whether a slot is full, and does not block."},
	cutlass.TestWait:   {"test wait", lookConsumerAside, "Looks whether a slot is full, and does not block."},
	cutlass.Wait:       {"wait", lookConsumer, "Blocks until the slot is full."},
	cutlass.Release:    {"release", lookConsumer, "Gives the slot back to the producer."},
	cutlass.WGMMA:      {"WGMMA", lookMultiply, "Starts a matrix multiply of a warp group."},
	cutlass.UMMA:       {"UMMA", lookMultiply, "Starts a matrix multiply into tensor memory."},
	cutlass.MMA:        {"MMA", lookMultiply, "A matrix multiply. The source does not show its instruction."},
	cutlass.BatchOpen:  {"wg.arrive", lookBatch, "Opens a batch of multiplies."},
	cutlass.BatchClose: {"wg.commit", lookBatch, "Closes a batch of multiplies."},
	cutlass.BatchWait:  {"wg.wait", lookBatch, "Blocks until no more than so many batches of multiplies are pending."},
	cutlass.AsyncCopy:  {"cp.async", lookMove, "Fills a buffer without TMA."},
	cutlass.SmemWrite:  {"write", lookMove, "Copies into a buffer."},
	cutlass.SmemRead:   {"read", lookMove, "Copies out of a buffer."},
	cutlass.Store:      {"TMA store", lookMove, "Copies a buffer out to global memory."},
	cutlass.Call:       {"call", lookMove, "Calls a function that the input does not define, which may hide ops."},
}

func lookOf(op *cutlass.Op) opLook {
	if look, known := opLooks[op.Kind]; known {
		return look
	}
	return opLook{label: string(op.Kind), look: lookOther}
}

// operands returns in a few words what an op acts on.
func (d *Document) operands(op *cutlass.Op) string {
	arrow := func(from, to string) string { return strings.TrimSpace(from + " → " + cmp.Or(to, "?")) }
	or := func(buffers []int) string { return strings.Join(d.k.BufferNames(buffers), "|") }
	switch {
	case op.Kind == cutlass.Load:
		// Where both do not fit, the buffer matters more.
		from, to := op.Get("tma_desc"), cmp.Or(or(op.Writes), op.Get("dst_buffer"))
		return arrow(panel.Shorten(from, max(diagram.DetailCells-len(to)-4, 0)), to)
	case op.Kind.Multiplies():
		return arrow(cmp.Or(op.Get("src_a"), "?")+" × "+cmp.Or(op.Get("src_b"), "?"), op.Get("accum"))
	case op.Kind == cutlass.Call:
		return op.Get("callee")
	case op.Move:
		return or(slices.Concat(op.Writes, op.Reads))
	case op.Kind.Role() == "" || len(d.k.Rings) < 2:
		return op.Get("pending")
	case len(op.Rings) == 1 && !op.Wrapped:
		return d.k.Rings[op.Rings[0]].Name
	}
	return op.Get("pipeline")
}

// edgeKinds begin with those of the dataflow JSON.
var edgeKinds = []diagram.EdgeKind{
	{Name: string(cutlass.AcquireToLoad), Hue: diagram.Violet},
	{Name: string(cutlass.LoadToBuffer), Hue: diagram.Blue, Head: diagram.Double},
	{Name: string(cutlass.LoadToCommit), Hue: diagram.Violet, Head: diagram.Bar},
	{Name: string(cutlass.LoadToBarrier), Hue: diagram.Pink, Dash: diagram.Dotted, Head: diagram.Lozenge},
	{Name: string(cutlass.BufferToWait), Hue: diagram.Green, Dash: diagram.Dashed},
	{Name: string(cutlass.WaitToMultiply), Hue: diagram.Amber, Head: diagram.Open},
	{Name: string(cutlass.MultiplyToRelease), Hue: diagram.Green, Head: diagram.Lozenge},
	{Name: string(cutlass.ReleaseToAcquire), Hue: diagram.Red, Dash: diagram.DashDot},
	{Name: string(cutlass.WriteToBuffer), Hue: diagram.Teal, Dash: diagram.Dashed, Head: diagram.Double},
	{Name: string(cutlass.BufferToRead), Hue: diagram.Teal, Dash: diagram.Dashed, Head: diagram.Open},
	{Name: string(cutlass.Signal), Hue: diagram.Pink, Dash: diagram.Dotted, Head: diagram.Open},
	{Name: string(cutlass.SameSlot), Dash: diagram.Dotted},
}

// edgeKind returns the style of a kind that only the input names: grey, and the nth that no other has.
// When those run out, they come round again.
func edgeKind(name string, n int) diagram.EdgeKind {
	var free []diagram.EdgeKind
	for head := range diagram.Heads {
		for dash := range diagram.Dashes {
			if !slices.ContainsFunc(edgeKinds, func(k diagram.EdgeKind) bool { return k.Dash == dash && k.Head == head }) {
				free = append(free, diagram.EdgeKind{Name: name, Dash: dash, Head: head})
			}
		}
	}
	return free[n%len(free)]
}
