package causal

import "slices"

// A Blame sorts blocked nodes into those that cause a deadlock and the rest.
type Blame struct {
	// Cycles are the groups of nodes that wait for each other, by lowest node.
	// Each starts at its lowest node, and in a plain ring every node waits for the next.
	Cycles [][]int
	// Stranded nodes wait for no blocked node: what they need will never come.
	Stranded []int
	// Victims only wait, directly or not, for a cycle or a stranded node.
	Victims []int
}

// Deadlock explains a wait-for graph in linear time. Its nodes, numbered from
// 0, are all blocked, and waitsFor lists the blocked nodes that each one needs.
func Deadlock(waitsFor [][]int) Blame {
	var blame Blame
	component := components(waitsFor)
	listed := make([]bool, len(waitsFor))
	for node, needs := range waitsFor {
		within := func(next int) bool { return component[next] == component[node] }
		switch {
		case listed[node]:
		case len(needs) == 0:
			blame.Stranded = append(blame.Stranded, node)
		case !slices.ContainsFunc(needs, within):
			blame.Victims = append(blame.Victims, node)
		default:
			listed[node] = true
			cycle := []int{node}
			for i := 0; i < len(cycle); i++ {
				for _, next := range waitsFor[cycle[i]] {
					if within(next) && !listed[next] {
						listed[next] = true
						cycle = append(cycle, next)
					}
				}
			}
			blame.Cycles = append(blame.Cycles, cycle)
		}
	}
	return blame
}

// components labels each node with its strongly connected component. It is
// Tarjan's algorithm on a stack of its own, since a chain can be as long as the graph.
func components(edges [][]int) []int {
	var (
		component = make([]int, len(edges)) // 0 until known
		order     = make([]int, len(edges)) // of discovery, from 1
		low       = make([]int, len(edges))
		followed  = make([]int, len(edges)) // how many of the node's edges
		trail     []int                     // from the root to the current node
		open      []int                     // discovered, with no component yet
		found     int
	)
	enter := func(node int) {
		found++
		order[node], low[node] = found, found
		trail, open = append(trail, node), append(open, node)
	}
	for root := range edges {
		if order[root] == 0 {
			enter(root)
		}
		for len(trail) > 0 {
			node := trail[len(trail)-1]
			if followed[node] < len(edges[node]) {
				next := edges[node][followed[node]]
				if order[next] == 0 {
					enter(next) // the edge is looked at again once next is done
					continue
				}
				if component[next] == 0 {
					low[node] = min(low[node], low[next])
				}
				followed[node]++
				continue
			}
			trail = trail[:len(trail)-1]
			for low[node] == order[node] && component[node] == 0 {
				component[open[len(open)-1]] = order[node]
				open = open[:len(open)-1]
			}
		}
	}
	return component
}
