package causal

import (
	"flag"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

func TestCriticalPath(t *testing.T) {
	tasks := map[string]struct {
		start float64
		after string
	}{"load": {0, ""}, "gate": {2, "load"}, "long": {2, "gate"}, "last": {9, "long"}}
	path := CriticalPath("last", 10, func(name string, _ float64) (float64, string, bool) {
		return tasks[name].start, tasks[name].after, tasks[name].after != ""
	})
	if want := []Segment[string]{{"load", 0, 2}, {"long", 2, 9}, {"last", 9, 10}}; !slices.Equal(path, want) {
		t.Fatalf("path %v, want %v", path, want)
	}
	shares := Shares(path, func(name string) byte { return name[1] })
	if want := []Share[byte, string]{{'o', 9, 2, path[1]}, {'a', 1, 1, path[2]}}; !slices.Equal(shares, want) {
		t.Errorf("shares %v, want %v", shares, want)
	}
}

func TestDeadlock(t *testing.T) {
	got := Deadlock([][]int{0: {3}, 1: {4}, 2: {1}, 3: {2}, 4: {2}, 5: {5}, 6: nil, 7: {6, 0}})
	want := Blame{Cycles: [][]int{{1, 4, 2}, {5}}, Stranded: []int{6}, Victims: []int{0, 3, 7}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, want %+v", got, want)
	}
}

func TestLongRing(t *testing.T) {
	ring := make([][]int, 500_000)
	for i := range ring {
		ring[i] = []int{(i + 1) % len(ring)}
	}
	if cycles := Deadlock(ring).Cycles; len(cycles) != 1 || len(cycles[0]) != len(ring) || !slices.IsSorted(cycles[0]) {
		t.Errorf("%d cycles", len(cycles))
	}
}

func TestCyclesAreTheNodesThatReachEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const n = 8
		edges := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, n-1), 0, 2), n, n).Draw(t, "edges")
		var reaches [n][n]bool
		for from := range n {
			for _, to := range edges[from] {
				reaches[from][to] = true
			}
		}
		for via := range n {
			for pair := range n * n {
				from, to := pair/n, pair%n
				reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
			}
		}
		blame := Deadlock(edges)
		var cycleOf [n]int
		for i, cycle := range blame.Cycles {
			for _, node := range cycle {
				cycleOf[node] = i + 1
			}
		}
		for pair := range n * n {
			a, b := pair/n, pair%n
			if together := cycleOf[a] > 0 && cycleOf[a] == cycleOf[b]; together != (reaches[a][b] && reaches[b][a]) {
				t.Fatalf("nodes %d and %d in %+v", a, b, blame)
			}
		}
		if listed := len(slices.Concat(blame.Cycles...)) + len(blame.Stranded) + len(blame.Victims); listed != n {
			t.Fatalf("%+v lists %d nodes", blame, listed)
		}
	})
}
