package schedule

// ComputeOrder returns the design's order without transfers. The design must have passed [Design.Check].
func (d *Design) ComputeOrder() *Plan {
	if d.Method == Written {
		return d.Order.withoutTransfers()
	}
	p := (&Plan{Homes: d.homes(), Micros: d.Micros}).like(d.computeBlocks())
	for rank := range d.Ranks {
		w := lineWriter{Design: d, plan: p, rank: rank, lanes: make([]lane, max(d.Chunks, 2))}
		for chunk := range d.Chunks {
			w.lanes[chunk] = lane{stage: chunk*d.Ranks + rank, micros: d.Micros}
		}
		methods[d.Method].write(&w)
		if p.endLine(); !d.Method.InSAPP() {
			markPhases(p.Line(rank))
		}
	}
	return p.indexed()
}

// A lane is a stage on a rank. Each kind of block takes the lane's micro-batches in rising order.
type lane struct {
	stage         int
	first, micros int
	taken         [slots]int
}

// A lineWriter appends the blocks of one rank to a plan.
type lineWriter struct {
	*Design
	plan  *Plan
	rank  int
	lanes []lane
}

// add appends a lane's next block of a kind, if it has one left.
func (w *lineWriter) add(kind Kind, chunk int) {
	l := &w.lanes[chunk]
	if taken := &l.taken[slotOf[kind]]; *taken < l.micros {
		w.plan.Blocks = append(w.plan.Blocks, Block{
			Micro: int32(l.first + *taken), Stage: uint16(l.stage), Rank: uint16(w.rank), Chunk: uint8(chunk), Kind: kind,
		})
		*taken++
	}
}

func (w *lineWriter) last() *Block { return &w.plan.Blocks[len(w.plan.Blocks)-1] }

// A step is a kind of block on a lane.
type step struct {
	kind Kind
	lane int
}

var (
	f0, f1 = step{Forward, 0}, step{Forward, 1}
	b0, b1 = step{Backward, 0}, step{Backward, 1}
	i0, i1 = step{Input, 0}, step{Input, 1}
	w0, w1 = step{Weight, 0}, step{Weight, 1}
)

func (w *lineWriter) repeat(times int, steps ...step) {
	for range times {
		for _, s := range steps {
			w.add(s.kind, s.lane)
		}
	}
}

func (w *lineWriter) gpipe() {
	w.repeat(w.Micros, f0)
	w.repeat(w.Micros, b0)
}

// interleaved writes SAPP-PPB's orders. Micro-batches go through the chunks in groups of
// as many as there are ranks, and the first group also takes the remainder.
func (w *lineWriter) interleaved() {
	ranks, chunks, total, rest := w.Ranks, w.Chunks, w.Chunks*w.Micros, w.Micros%w.Ranks
	warmup := chunks*ranks - w.rank - 1
	if w.Method == Interleaved && chunks > 1 {
		warmup = (chunks+1)*ranks - 2*w.rank - 2 + rest*(chunks-1)
	}
	warmup = min(warmup, total)
	chunkOf := func(n int) int { // of the nth forward
		if first := ranks + rest; n >= first*chunks {
			return (n - first*chunks) / ranks % chunks
		}
		return n / (ranks + rest)
	}
	for n := range total + warmup {
		if n < total {
			w.add(Forward, chunkOf(n))
			if w.last().Phase = Stable; n < warmup {
				w.last().Phase = Warmup
			}
		}
		if n >= warmup {
			w.add(Backward, chunks-1-chunkOf(n-warmup))
			if w.last().Phase = Stable; n >= total-1 {
				w.last().Phase = Cooldown
			}
		}
	}
}

func (w *lineWriter) zbH1() {
	w.repeat(w.Ranks-w.rank-1, f0)
	w.repeat(w.rank, f0, i0)
	w.repeat(w.Micros-w.rank, f0, i0, w0)
	w.repeat(w.rank, w0)
}

// foldBack puts the second lane on the way back up a V.
func (w *lineWriter) foldBack() { w.lanes[1].stage = 2*w.Ranks - 1 - w.rank }

func (w *lineWriter) zbV() {
	w.foldBack()
	below, planned := w.Ranks-w.rank, max(w.Micros, 2*w.Ranks-1)
	w.repeat(2*below-1, f0)
	w.repeat(w.rank, f1, f0)
	w.repeat(below, f1, i1, w1)
	w.repeat(planned-w.Ranks, f0, i0, w0, f1, i1, w1)
	w.repeat(w.rank, i0, i1)
	w.repeat(below, i0, w0)
	w.repeat(w.rank, w1)
	w.repeat(w.rank, w0)
}

// dualPipe writes DualPipeV, or DualPipe, in which each half of the ranks works as a V does.
func (w *lineWriter) dualPipe() {
	half, depth, micros := w.Ranks, w.rank, w.Micros
	if w.foldBack(); w.Method == DualPipe {
		half, depth, micros = w.Ranks/2, min(w.rank, w.Ranks-1-w.rank), w.Micros/2
		near, far := 0, micros
		if w.rank >= half {
			near, far = far, near
		}
		w.lanes[0], w.lanes[1] = lane{stage: depth, first: near, micros: micros}, lane{stage: w.Ranks - 1 - depth, first: far, micros: micros}
	}
	var owed []Block // the weight blocks of the inputs so far, oldest first
	input := func(lane int) {
		w.add(Input, lane)
		owed = append(owed, *w.last())
	}
	weight := func() {
		w.plan.Blocks, owed = append(w.plan.Blocks, owed[0]), owed[1:]
		w.last().Kind = Weight
	}
	pair := func(forward, backward step, overlapped bool) {
		w.repeat(1, forward)
		w.last().Joined = overlapped
		w.repeat(1, backward)
	}
	below := half - depth - 1
	w.repeat(2*below, f0)
	w.repeat(depth+1, f0, f1)
	for range below {
		input(1)
		weight()
		w.repeat(1, f1)
	}
	for n := range micros - 2*half + depth + 1 {
		pair(f0, b1, n > 0 || below > 0)
		pair(f1, b0, true)
	}
	for range below {
		w.repeat(1, b1)
		pair(f1, b0, true)
	}
	for n := range 2 * (depth + 1) {
		if n <= depth {
			w.add(Backward, 1-n%2)
		} else {
			input(1 - n%2)
		}
	}
	for range below {
		weight()
		input(0)
	}
	for range depth + 1 {
		weight()
	}
}
