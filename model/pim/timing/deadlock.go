package timing

import (
	"fmt"
	"slices"

	"stagelight/model/causal"
	"stagelight/model/panel"
	"stagelight/model/pim"
)

// A Deadlock names the cores that never finish.
type Deadlock struct {
	// Cycles are the groups of cores that wait for each other. In a plain ring
	// each waits for the next, and the last for the first.
	Cycles [][]Blocked
	// Stranded cores wait for a peer that has ended, or for syncs that no core sends.
	Stranded []Blocked
	// Victims only wait for the cores above.
	Victims []Blocked
}

// Blocked is an instruction that never ends.
type Blocked struct {
	At pim.Ref
	// WaitsFor holds the blocked instructions of the cores that it needs.
	WaitsFor []pim.Ref
	Reason   string // a phrase to follow the name of the core
}

// Causes returns the blocked instructions without the victims, by core.
func (d *Deadlock) Causes() []pim.Ref {
	var causes []pim.Ref
	for _, b := range append(slices.Concat(d.Cycles...), d.Stranded...) {
		causes = append(causes, b.At)
	}
	slices.SortFunc(causes, compareRefs)
	return causes
}

// A pledge is the syncs that a blocked core has yet to send to one counter.
type pledge struct{ node, syncs int }

// deadlock explains the steps that are still parked when no event is left.
func (s *simulator) deadlock() *Deadlock {
	var stuck []*core
	nodes := map[int32]int{} // by core id
	pledges := map[counterID][]pledge{}
	for i := range s.cores {
		c := &s.cores[i]
		if c.parked == noStep {
			continue
		}
		node := len(stuck)
		nodes[c.Core.ID], stuck = node, append(stuck, c)
		for _, in := range c.Core.Code[c.pc:] {
			if in.Op != pim.Sync {
				continue
			}
			id := counterID{in.Peer(), in.B}
			list := pledges[id]
			if len(list) == 0 || list[len(list)-1].node != node {
				list = append(list, pledge{node: node})
				pledges[id] = list
			}
			list[len(list)-1].syncs++
		}
	}
	if stuck == nil {
		return nil
	}

	waitsFor := make([][]int, len(stuck))
	reasons := make([]string, len(stuck))
	for node, c := range stuck {
		in := c.instr(c.parked)
		if in.Op == pim.Wait {
			id := counterID{c.Core.ID, in.B}
			waitsFor[node], reasons[node] = explainWait(in, len(s.counter(id).arrivals), pledges[id])
			continue
		}
		reasons[node] = fmt.Sprintf("waits to send %d B to core %d", in.Size(), in.Peer())
		if in.Op == pim.Recv {
			reasons[node] = fmt.Sprintf("waits to receive %d B from core %d", in.Size(), in.Peer())
		}
		if peer, blocked := nodes[in.Peer()]; blocked {
			waitsFor[node] = []int{peer}
		} else {
			reasons[node] += ", which has ended"
		}
	}

	at := func(node int) pim.Ref { return stuck[node].Ref(int(stuck[node].parked)) }
	describe := func(nodes []int) (list []Blocked) {
		for _, node := range nodes {
			b := Blocked{At: at(node), Reason: reasons[node]}
			for _, other := range waitsFor[node] {
				b.WaitsFor = append(b.WaitsFor, at(other))
			}
			list = append(list, b)
		}
		return list
	}
	blame := causal.Deadlock(waitsFor)
	d := &Deadlock{Stranded: describe(blame.Stranded), Victims: describe(blame.Victims)}
	for _, cycle := range blame.Cycles {
		d.Cycles = append(d.Cycles, describe(cycle))
	}
	return d
}

// explainWait returns the nodes that a wait depends on: those without whose
// syncs the counter cannot suffice, or if no one is that, all that have some.
func explainWait(in *pim.Instr, arrived int, pledges []pledge) (waitsFor []int, reason string) {
	reason = fmt.Sprintf("waits for counter %d to reach %d, but it stands at %d", in.B, in.C, arrived)
	spare := arrived - int(in.C)
	for _, p := range pledges {
		spare += p.syncs
	}
	if len(pledges) == 0 {
		return nil, reason + " and no sync is left to raise it"
	} else if spare < 0 {
		return nil, reason + " with only " + panel.Count(spare+int(in.C)-arrived, "sync") + " left to raise it"
	}
	var all []int
	for _, p := range pledges {
		if all = append(all, p.node); p.syncs > spare {
			waitsFor = append(waitsFor, p.node)
		}
	}
	if waitsFor == nil {
		waitsFor = all
	}
	return waitsFor, reason
}
