package schedule

// transfer returns the send or the receive that serves a compute block.
func (b Block) transfer(receive bool) Block {
	b.Kind, _ = route(b.Kind)
	if b.Phase, b.Joined = NoPhase, false; receive {
		b.Kind++
	}
	return b
}

// withSAPPTransfers adds sends and receives to an order of SAPP-PPB's, where that simulator puts them.
func (p *Plan) withSAPPTransfers() *Plan {
	if p.Ranks() == 1 {
		return p
	}
	full, last := p.like(3*len(p.Blocks)), len(p.Homes)-1
	// The sends put off until after each compute block form a list, the latest first. Positions are counted from 1.
	heads, next := make([]int32, len(p.Line(0))), make([]int32, len(p.Line(0)))
	for rank := range p.Ranks() {
		line := p.Line(rank)
		clear(heads)
		for i, b := range line {
			entry, exit := 0, last
			if b.Kind == Backward {
				entry, exit = last, 0
			}
			if int(b.Stage) != entry {
				full.Blocks = append(full.Blocks, b.transfer(true))
			}
			full.Blocks = append(full.Blocks, b)
			for host := heads[i]; host != 0; host = next[host-1] {
				full.Blocks = append(full.Blocks, line[host-1].transfer(false))
			}
			if int(b.Stage) == exit {
				continue
			}
			if after := min(i+p.postponement(b), len(line)-1); after > i {
				heads[after], next[i] = int32(i+1), heads[after]
			} else {
				full.Blocks = append(full.Blocks, b.transfer(false))
			}
		}
		full.endLine()
	}
	full.indexed()
	for rank := range full.Ranks() {
		left := None
		for id := full.First[rank]; id < full.First[rank+1]; id++ {
			if full.Blocks[id].Kind.Computes() {
				if left != None {
					full.reorderGap(left, id)
				}
				left = id
			}
		}
	}
	return full
}

// postponement returns after how many more compute blocks the send of one comes.
func (p *Plan) postponement(b Block) int {
	ranks, micro := p.Ranks(), int(b.Micro)
	if len(p.Homes) == ranks {
		return 0
	}
	if wraps := b.Kind == Forward && int(b.Rank) == ranks-1 || b.Kind == Backward && b.Rank == 0; wraps {
		switch rest := p.Micros % ranks; {
		case rest == 0 || micro >= ranks+rest:
		case b.Kind == Forward:
			return rest + max(0, micro-ranks+1)
		case p.Micros < 2*ranks:
			return rest
		default:
			return rest + ranks
		}
	}
	if b.Phase == Stable {
		return 1
	}
	return 0
}

// reorderGap arranges the transfers between two compute blocks so that they tend to meet their partners.
func (p *Plan) reorderGap(left, right ID) {
	first, gap := left+1, p.Blocks[left+1:right]
	swap := func() {
		gap[0], gap[1] = gap[1], gap[0]
		*p.slot(gap[0].Kind, int(gap[0].Stage), gap[0].Micro) = first + 1
		*p.slot(gap[1].Kind, int(gap[1].Stage), gap[1].Micro) = first + 2
	}
	sameRank := func(a, b ID) bool { return p.Blocks[a].Rank == p.Blocks[b].Rank }
	switch len(gap) {
	case 2:
		odd := gap[0].Rank%2 == 1
		if gap[0].Kind.Sends() == odd && gap[1].Kind.Sends() != odd {
			if odd && p.Blocks[left].Phase == Warmup && p.Blocks[right].Phase == Cooldown {
				return
			}
			swap()
		}
		if a, b := p.Partner(first), p.Partner(first+1); a > b && sameRank(a, b) {
			swap()
		}
	case 3:
		if !gap[0].Kind.Sends() || !gap[1].Kind.Sends() || gap[2].Kind.Sends() {
			return
		}
		if a := p.Partner(first); sameRank(a, p.Partner(first+1)) && sameRank(a, p.Partner(first+2)) {
			swap()
		}
	}
}

// withTorchTransfers adds sends and receives as PyTorch's runtime does: the ranks take turns to
// place their next cell, and a result's send and receive join the ends of their lines at once.
// So the transfers of all ranks have one order, and add no deadlock. It returns nil if the plan has one already.
func (p *Plan) withTorchTransfers() *Plan {
	full := p.like(0)
	for rank := range p.Ranks() {
		size := p.First[rank+1] - p.First[rank]
		for id := p.First[rank]; id < p.First[rank+1]; id++ {
			for _, steps := range [...]int{-1, 1} {
				if p.neighbour(&p.Blocks[id], steps) != None {
					size++
				}
			}
		}
		full.First = append(full.First, full.First[rank]+size)
	}
	full.Blocks = make([]Block, full.First[p.Ranks()])
	cursors, ends := append([]ID(nil), p.First...), append([]ID(nil), full.First...)
	place := func(b Block) {
		full.Blocks[ends[b.Rank]] = b
		ends[b.Rank]++
	}
	for left := len(p.Blocks); left > 0; {
		before := left
		for rank := range p.Ranks() {
			if cursors[rank] == p.First[rank+1] {
				continue
			}
			first, end := p.Cell(cursors[rank])
			if p.unmet(first, end, cursors, p.Producer) != None {
				continue
			}
			for _, b := range p.Blocks[first:end] {
				place(b)
			}
			for id := first; id < end; id++ {
				if consumer := p.neighbour(&p.Blocks[id], 1); consumer != None {
					place(p.Blocks[id].transfer(false))
					place(p.Blocks[consumer].transfer(true))
				}
			}
			cursors[rank], left = end, left-int(end-first)
		}
		if left == before {
			return nil
		}
	}
	return full.indexed()
}

// unmet returns the first block of a cell whose need lies at or after its rank's cursor, or [None].
func (p *Plan) unmet(first, end ID, cursors []ID, needs func(ID) ID) ID {
	for id := first; id < end && p.Blocks[id].Kind.Computes(); id++ {
		if need := needs(id); need != None && need >= cursors[p.Blocks[need].Rank] && (need < first || need > id) {
			return id
		}
	}
	return None
}
