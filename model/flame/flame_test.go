package flame_test

import (
	"math"
	"runtime"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/model/timeline"
)

// twoThreads has a call of f within main, twice and once within itself, beside a worker.
func twoThreads() *timeline.Timeline {
	stored := &model.Memory{}
	b := timeline.NewBuilder(stored, timeline.Header{End: 100, Unit: "ns", Classes: []timeline.Class{{}}})
	add := func(name string, start, end float64) { b.Add(b.Nest(start, end), start, end, b.Style(name, 0), 0) }
	b.Group("all")
	b.Track("one", 0)
	add("main", 0, 100)
	add("f", 10, 40)
	add("f", 20, 30)
	add("f", 50, 60)
	b.Track("two", 1)
	add("a;b", 0, 20)
	b.Close()
	return timeline.Decode(stored.Records[0].Data, stored)
}

func folded(t *testing.T, tree *flame.Tree) string {
	var text strings.Builder
	if err := tree.WriteFolded(&text); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(text.String(), "\n", "|")
}

func TestStacksOfATimeline(t *testing.T) {
	for _, c := range []struct {
		from, to float64
		scaled   bool
		want     string
	}{
		{math.Inf(-1), math.Inf(1), false, "one;main 60|one;main;f 30|one;main;f;f 10|two;a:b 20|"},
		{0, 100, true, "one;main 55|one;main;f 25|one;main;f;f 10|two;a:b 10|"},
		{15, 25.5, false, "one;main;f 5|one;main;f;f 5.5|two;a:b 5|"},
		{200, 300, true, ""},
	} {
		if got := folded(t, flame.Of(twoThreads()).Stacks(c.from, c.to, c.scaled)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if err := flame.WriteFolded(&strings.Builder{}, nil, nil, 0, 1); err == nil {
		t.Error("stacks came from nothing")
	}
}

func TestRecursionCountsOnceInTotals(t *testing.T) {
	tree := flame.Of(twoThreads()).Stacks(0, 100, false)
	if got := tree.TotalsByName()[tree.Name("f")]; got != 40 {
		t.Errorf("f has %v", got)
	}
}

func TestFramesThatDifferInTheirNodeAreOneLine(t *testing.T) {
	tree := flame.NewTree("")
	for node := range int32(3) {
		tree.Add(tree.Child(flame.Root, tree.Name("a"), node), 0.1)
	}
	if got := folded(t, tree); got != "a 0.3|" || len(tree.Frames) != 4 {
		t.Errorf("got %s", got)
	}
}

func TestGraphsFollowTheRange(t *testing.T) {
	stored, graphs := &model.Memory{}, flame.Graphs{Source: flame.Of(twoThreads()), Unit: "ns"}
	latest := func() *flame.Graph { return flame.Decode(stored.Records[len(stored.Records)-1].Data) }
	if _, err := graphs.Answer(model.Query{Name: graphs.Views()[0].Query}, stored); err != nil {
		t.Fatal(err)
	}
	g := latest()
	if two := g.Boxes[2]; g.Boxes[0].Total != 120 || g.Names[two.Name] != "two" || two.Start != 100 || g.Boxes[two.FirstChild].Start != 100 {
		t.Errorf("the boxes are %+v", g.Boxes)
	}
	links := graphs.Range(45, 55, stored)
	if g = latest(); g.Boxes[0].Total != 10 || len(g.Boxes) != 4 || !strings.Contains(g.Caption, "45 to 55 ns") {
		t.Errorf("of a range: %+v", g)
	}
	whole := links.Rows[1].Ask
	if answer, err := graphs.Answer(model.Query{Name: whole.Query, Values: whole.Values}, stored); err != nil || answer.View != flame.Records || latest().Boxes[0].Total != 120 {
		t.Errorf("back to the whole: %+v, %v", answer, err)
	}
}

func TestPublishingCopiesNothing(t *testing.T) {
	const frames = 100_000
	tree := flame.NewTree("")
	for node := range int32(frames) {
		tree.Add(tree.Child(node/8, tree.Name("a"), node), 1)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tree.Publish(model.Discard, flame.Records, "")
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / frames; each > 60 {
		t.Errorf("%d bytes for each frame", each)
	}
}
