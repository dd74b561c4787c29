package analysis

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

func TestChainFollowsTheLatestResult(t *testing.T) {
	// Op 2 retires after op 1, but its result is there long before.
	trace := short("I,0,0,0|I,1,1,0|I,2,2,0|I,3,3,0|I,4,4,0|I,5,5,0|L,0,0,lw|L,1,0,mul|W,1,0,0|W,3,1,0|W,3,2,0|W,4,3,0|" +
		"S,0,0,X|S,2,0,X|C,1|S,2,0,Cm|C,19|S,0,0,Cm|S,1,0,X|C,3|S,1,0,Cm|S,3,0,X|C,1|R,0,0,0|R,1,1,0|C,1|R,2,2,0|R,3,3,0")
	d := Chain(trace, 3)
	if got := fmt.Sprint(d.Producers, d.Consumers, d.Critical); got != "[0 1 2] [4] [1 0]" {
		t.Errorf("got %s", got)
	}
	expect(t, dump(panel.Panel{Blocks: []panel.Block{d.Block}}), "came from op 1, 23 cycles after", "1|23|3 mul\n0|20|20 lw")
	expect(t, Chain(trace, 5).Block.Text, "no dependencies")
}

func TestChainEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trace := drawTrace(t, true)
		row := rapid.IntRange(0, trace.Rows()-1).Draw(t, "row")
		seen := map[int]bool{}
		var visit func(int)
		visit = func(at int) {
			if !seen[at] && at != pipeline.NoRow && max(at-row, row-at) <= ChainReach {
				seen[at] = true
				for _, dep := range trace.Op(at).Deps {
					visit(dep.Row)
				}
			}
		}
		visit(row)
		d := Chain(trace, row)
		if want := rowsWhere(trace, func(at int) bool { return seen[at] && at != row }); !slices.Equal(d.Producers, want) {
			t.Fatalf("got %v, want %v", d.Producers, want)
		}
		for _, consumer := range d.Consumers[:min(len(d.Consumers), 3)] {
			if !slices.Contains(Chain(trace, int(consumer)).Producers, int32(row)) {
				t.Fatalf("row %d does not depend on row %d", consumer, row)
			}
		}
		checkPanels(t, trace, panel.Panel{Blocks: []panel.Block{d.Block}})
	})
}
