package schedule

import "slices"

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
	order := p.turns(p.Producer)
	if order == nil {
		return nil
	}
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
	ends := slices.Clone(full.First)
	place := func(b Block) {
		full.Blocks[ends[b.Rank]] = b
		ends[b.Rank]++
	}
	for len(order) > 0 {
		first, end := p.Cell(order[0])
		for _, b := range p.Blocks[first:end] {
			place(b)
		}
		for id := first; id < end; id++ {
			if consumer := p.neighbour(&p.Blocks[id], 1); consumer != None {
				place(p.Blocks[id].transfer(false))
				place(p.Blocks[consumer].transfer(true))
			}
		}
		order = order[end-first:]
	}
	return full.indexed()
}

// turns returns the blocks in the order that they are placed if, round after round, each rank places its
// next cell once the needs of that are placed; or nil for a deadlock. Playing the rounds would ask every
// rank in each, and a serial order has about as many as it has blocks, so each cell's round is worked out instead.
func (p *Plan) turns(needs func(ID) ID) []ID {
	rounds, cursors, waiting := make([]int32, len(p.Blocks)), slices.Clone(p.First), make([]bool, p.Ranks())
	var reach func(target ID) bool
	reach = func(target ID) bool {
		rank := p.Blocks[target].Rank
		for cursors[rank] <= target {
			if waiting[rank] {
				return false
			}
			waiting[rank] = true
			first, end := p.Cell(cursors[rank])
			var round int32
			if first > p.First[rank] {
				round = rounds[first-1] + 1
			}
			for id := first; id < end && p.Blocks[id].Kind.Computes(); id++ {
				switch need := needs(id); {
				case need == None || need >= first && need <= id:
				case !reach(need):
					return false
				case p.Blocks[need].Rank > rank: // whose turn comes later in a round
					round = max(round, rounds[need]+1)
				default:
					round = max(round, rounds[need])
				}
			}
			for id := first; id < end; id++ {
				rounds[id] = round
			}
			cursors[rank], waiting[rank] = end, false
		}
		return true
	}
	for id := range p.Blocks {
		if !reach(ID(id)) {
			return nil
		}
	}
	next, order := make([]int32, slices.Max(rounds)+2), make([]ID, len(rounds))
	for _, round := range rounds {
		next[round+1]++
	}
	for round := 1; round < len(next); round++ {
		next[round] += next[round-1]
	}
	for id, round := range rounds {
		order[next[round]] = ID(id)
		next[round]++
	}
	return order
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
