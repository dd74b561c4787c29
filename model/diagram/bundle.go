package diagram

import (
	"slices"

	"stagelight/model/pause"
	"stagelight/model/wire"
)

// A bundle is a set of edges of one kind that can be drawn as one branching line
// without suggesting an edge that is not there: every start is joined to every end.
type bundle struct {
	kind             int
	hub              int // a node that they all meet, or one with the same spokes; None if the edge is not drawn
	toHub            bool
	fromLane, toLane int
	under            int    // for a corridor
	label            string // likewise
}

// bundles returns the bundle of each edge.
func (l *Layout) bundles() []bundle {
	degree := map[end]int{}
	for i := range l.d.Edges {
		pause.Step()
		from, to := l.ends(&l.d.Edges[i])
		degree[from]++
		degree[to]++
	}
	bundles, spokes, labelled := make([]bundle, len(l.d.Edges)), map[bundle][]int{}, map[bundle]bool{}
	for i := range l.d.Edges {
		pause.Step()
		e, b := &l.d.Edges[i], &bundles[i]
		from, to := l.ends(e)
		*b = bundle{kind: e.Kind, hub: None, under: None, fromLane: l.lane(from.node), toLane: l.lane(to.node)}
		if from.node == to.node && (from.node != e.From || to.node != e.To) {
			continue
		}
		if b.toHub = degree[to] > degree[from]; l.loose(b.fromLane) != l.loose(b.toLane) {
			b.toHub = l.loose(b.toLane)
		}
		if span := b.toLane - b.fromLane; max(span, -span) > 1 {
			if b.label, b.toHub = e.Label, true; e.Under != None && max(span, -span) == 2 && l.lane(e.Under) == b.fromLane+span/2 {
				b.under = l.root[e.Under]
			}
		}
		if b.toHub {
			from, to = to, from
		}
		b.hub = from.node
		spokes[*b], labelled[*b] = append(spokes[*b], to.node), labelled[*b] || e.Label != b.label
	}
	// Hubs with the same spokes become one, unless a label at a spoke would then be read as that of them all.
	type shape struct {
		bundle
		spokes string
	}
	firsts, merged := map[shape]int{}, map[bundle]int{}
	for i, b := range bundles {
		if _, known := merged[b]; !known {
			slices.Sort(spokes[b])
			var key wire.Writer
			wire.Each(&key, slices.Compact(spokes[b]), key.Len)
			s := shape{b, string(key)}
			if !labelled[b] {
				s.hub = None
			}
			if _, known := firsts[s]; !known {
				firsts[s] = b.hub
			}
			merged[b] = firsts[s]
		}
		bundles[i].hub = merged[b]
	}
	return bundles
}
