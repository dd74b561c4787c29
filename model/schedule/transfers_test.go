package schedule

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// playTurns is [Plan.turns] by its definition.
func playTurns(p *Plan, needs func(ID) ID) (order []ID) {
	for cursors := slices.Clone(p.First); len(order) < len(p.Blocks); {
		before := len(order)
		for rank := range p.Ranks() {
			if cursors[rank] == p.First[rank+1] {
				continue
			}
			if first, end := p.Cell(cursors[rank]); p.unmet(first, end, cursors, needs) == None {
				for ; cursors[rank] < end; cursors[rank]++ {
					order = append(order, cursors[rank])
				}
			}
		}
		if len(order) == before {
			return nil
		}
	}
	return order
}

func TestTurnsAreThoseOfPlayingEveryRound(t *testing.T) {
	random, deadlocks := rand.New(rand.NewPCG(1, 1)), 0
	for method := range Written {
		for ranks := 2; ranks <= 8; ranks += 2 {
			d := NewDesign()
			d.Ranks, d.Chunks, d.Micros = ranks, 2, 2*ranks
			d.UseMethod(method)
			p := d.ComputeOrder()
			for range 20 {
				want := playTurns(p, p.Producer)
				if got := p.turns(p.Producer); !slices.Equal(got, want) {
					t.Fatalf("%v on %d ranks: %v, want %v", method, ranks, got, want)
				} else if want == nil {
					deadlocks++
				}
				line := p.Line(random.IntN(ranks))
				i := random.IntN(len(line) - 1)
				line[i], line[i+1] = line[i+1], line[i]
				line[len(line)-1].Joined, p.index = false, nil
				p.indexed()
			}
		}
	}
	if deadlocks == 0 {
		t.Error("no order had a deadlock")
	}
}

func TestASerialOrderAsksOnceForEachBlock(t *testing.T) {
	p := (&Plan{Homes: make([]Home, 100), Micros: 10}).like(0)
	for rank := range uint16(len(p.Homes)) {
		for micro := range int32(p.Micros) {
			p.Blocks = append(p.Blocks, Block{Micro: micro, Stage: rank, Rank: rank}, Block{Micro: micro, Stage: rank, Rank: rank, Kind: Backward})
		}
		p.endLine()
	}
	p.indexed()
	asked := 0
	needs := func(id ID) ID { asked++; return p.Producer(id) }
	want := playTurns(p, needs)
	t.Logf("playing the rounds asks %d times for %d blocks", asked, len(p.Blocks))
	if asked = 0; !slices.Equal(p.turns(needs), want) || asked != len(p.Blocks) || want == nil {
		t.Errorf("%d questions for %d blocks", asked, len(p.Blocks))
	}
}
