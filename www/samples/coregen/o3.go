package coregen

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
)

// The clock of [WriteO3]: 2 GHz in gem5's picoseconds, and the tick of cycle 0.
const (
	TicksPerCycle = 500
	FirstTick     = 1_000_000
)

// WriteO3 logs a run of about size bytes as gem5's O3PipeView, with the deps
// extension. It is the run that [Write] logs for the same seed, as far as both go;
// an op's sequence number is its Kanata id plus one.
func WriteO3(w io.Writer, seed uint64, size int64) error {
	g := &o3Log{log: newLog(w, ':'), now: FirstTick, memory: rand.New(rand.NewPCG(seed, 1))}
	simulate(g, &g.log, seed, size)
	for len(g.stores) > 0 {
		g.ticked()
	}
	return g.Flush()
}

// An o3Log prints an op when gem5 would free it: at its squash, ahead of older ops,
// at its retirement, or when its store has been written, behind younger ones.
type o3Log struct {
	log
	now    int64
	stores []block    // retired, and being written
	memory *rand.Rand // apart from the core's, so that the run stays the same
}

type block struct {
	*op
	retire, store int64
}

func (g *o3Log) fetched(o *op)        { o.began[fetch] = g.now }
func (g *o3Log) moved(o *op, _ stage) { o.began[o.stage] = g.now }

// The format has no place for these.
func (g *o3Log) stalled(*op)          {}
func (g *o3Log) accessed(*op, uint64) {}
func (g *o3Log) computed(*op, uint64) {}
func (g *o3Log) mispredicted(*op)     {}

func (g *o3Log) issued(o *op) {
	if len(o.producers) == 0 {
		return
	}
	g.line("O3PipeView:deps", 0, o.id+1, o.producers[0].id+1)
	for _, p := range o.producers[1:] {
		g.numbers(',', p.id+1)
	}
	g.end()
}

func (g *o3Log) retired(o *op) {
	if o.class != store {
		g.print(block{o, g.now, 0})
		return
	}
	// A hit is answered on a clock edge, a miss just after one.
	delay := int64(2 * TicksPerCycle)
	if g.memory.IntN(8) == 0 {
		delay = (10+g.memory.Int64N(60))*TicksPerCycle + 1
	}
	g.stores = append(g.stores, block{o, g.now, g.now + delay})
}

func (g *o3Log) flushed(o *op) { g.print(block{op: o}) }

func (g *o3Log) ticked() {
	g.now += TicksPerCycle
	g.stores = slices.DeleteFunc(g.stores, func(b block) bool {
		if b.store <= g.now {
			g.print(b)
		}
		return b.store <= g.now
	})
}

func (g *o3Log) print(b block) {
	pc, disassembly, _ := strings.Cut(b.label, ": ")
	g.line("O3PipeView:fetch", b.began[fetch]).text("0x"+pc).numbers(':', 0, b.id+1).text(disassembly).end()
	g.line("O3PipeView:decode", b.began[decode]).end()
	g.line("O3PipeView:rename", b.began[rename]).end()
	g.line("O3PipeView:dispatch", b.began[schedule]).end()
	g.line("O3PipeView:issue", b.began[issue]).end()
	g.line("O3PipeView:complete", b.began[writeBack]).end()
	g.line("O3PipeView:retire", b.retire).text("store").numbers(':', b.store).end()
}
