package explain

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/diagram"
	"stagelight/model/panel"
	"stagelight/model/timeline"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

// kernel has a ring of 3 stages and two whose count is not known. Each has a function for either side.
func kernel() *cutlass.Kernel {
	k := &cutlass.Kernel{Name: "k.hpp", Sources: []cutlass.Source{{Name: "k.hpp", Text: strings.Repeat("f<T>();\n", 99)}}}
	for r, stages := range []cutlass.Stages{{Expr: "3", Count: 3}, {Expr: "kStages"}, {Expr: "kStages"}} {
		name, first := "ring"+strconv.Itoa(r), len(k.Ops)
		k.Rings = append(k.Rings, cutlass.Ring{Name: name, Stages: stages, Buffers: []int{r}, Lag: 1})
		k.Buffers = append(k.Buffers, cutlass.Buffer{Name: "smem" + strconv.Itoa(r), Layout: "Layout<T>", Stages: stages, Declared: true})
		k.Barriers = append(k.Barriers, cutlass.Barrier{Name: name + ".full", Ring: r})
		for side, kinds := range [][]cutlass.OpKind{{cutlass.Acquire, cutlass.Load}, {cutlass.Wait, cutlass.WGMMA, cutlass.Release}} {
			g := cutlass.Group{ID: fmt.Sprint(name, side), Function: fmt.Sprint(name, side), Role: kinds[0].Role(), Place: cutlass.Place{File: "k.hpp"}}
			for _, kind := range kinds {
				g.Ops = append(g.Ops, len(k.Ops))
				k.Ops = append(k.Ops, cutlass.Op{Kind: kind, Group: len(k.Groups), Rings: []int{r}, Place: cutlass.Place{File: "k.hpp", Line: 10*r + 1 + side}})
			}
			k.Groups = append(k.Groups, g)
		}
		for _, e := range []cutlass.Edge{
			{From: opNode(first), To: opNode(first + 1), Kind: cutlass.AcquireToLoad},
			{From: opNode(first + 1), To: bufferNode(r), Kind: cutlass.LoadToBuffer},
			{From: bufferNode(r), To: opNode(first + 2), Kind: cutlass.BufferToWait},
			{From: opNode(first + 4), To: opNode(first), Kind: cutlass.EdgeKind("odd" + name)},
		} {
			e.Ring = r
			k.Edges = append(k.Edges, e)
		}
	}
	return k
}

type session struct {
	*Document
	model.Memory
}

func open(k *cutlass.Kernel) *session {
	s := &session{}
	s.Document = New(k, &s.Memory)
	return s
}

func (s *session) ask(name string, values map[string]string, place *panel.Place) (model.Answer, error) {
	return s.Answer(model.Query{Name: name, Values: values, Place: place}, &s.Memory, func(float64) error { return nil })
}

func (s *session) latest(kind model.Kind) []byte {
	for _, r := range slices.Backward(s.Records) {
		if r.Kind == kind {
			return r.Data
		}
	}
	return nil
}

func (s *session) diagram() *diagram.Diagram { return diagram.Decode(s.latest(diagram.Records)) }

// editedForm returns what the form sends once a field is changed.
func (s *session) editedForm(key, value string) map[string]string {
	values := map[string]string{}
	for _, field := range s.modelPanel().Blocks[0].Form.Fields {
		values[field.Key] = field.Value
	}
	values[key] = value
	return values
}

func (s *session) edit(t *testing.T, key, value string) {
	t.Helper()
	if _, err := s.ask(modelQuery, s.editedForm(key, value), nil); err != nil {
		t.Fatal(err)
	}
}

func (s *session) slotsShown() (slots []string) {
	for _, n := range s.diagram().Nodes {
		if n.Slots > 0 {
			slots = append(slots, n.SlotCaption())
		}
	}
	return slots
}

func wantText(t *testing.T, value any, parts ...string) {
	t.Helper()
	text, _ := model.JSON(value)
	for _, part := range parts {
		if !strings.Contains(string(text), part) {
			t.Errorf("%q is not in %s", part, text)
		}
	}
}

func TestDiagramHasEveryPartOnce(t *testing.T) {
	k := kernel()
	d := open(k).diagram()
	places, styles := map[panel.Place]bool{}, map[[2]int]bool{}
	for _, n := range d.Nodes {
		places[n.Place] = true
	}
	if want := len(k.Ops) + len(k.Groups) + len(k.Rings) + len(k.Buffers) + len(k.Barriers); len(places) != want || len(d.Nodes) != want || len(d.Edges) != len(k.Edges) {
		t.Errorf("%d nodes at %d places and %d edges; want %d and %d", len(d.Nodes), len(places), len(d.Edges), want, len(k.Edges))
	}
	for _, kind := range slices.Concat(edgeKinds, d.EdgeKinds[3:]) {
		if style := [2]int{int(kind.Dash), int(kind.Head)}; styles[style] {
			t.Errorf("only colour tells %s from another kind", kind.Name)
		} else {
			styles[style] = true
		}
	}
}

func TestUnknownStageCountsAreAssumedUntilChosen(t *testing.T) {
	s := open(kernel())
	for _, step := range [][3]string{
		{"stages", "7", "3 slots, 4 assumed, 4 assumed"},
		{"ring", "ring1", "3 slots, 4 assumed, 4 assumed"},
		{"stages", "2", "3 slots, 2 assumed, 2 assumed"},
		{"ring", "ring2", "3 slots, 2 assumed, 2 assumed"},
	} {
		if s.edit(t, step[0], step[1]); list(s.slotsShown()) != step[2] {
			t.Errorf("%v gives %v", step, s.slotsShown())
		}
	}
}

func TestFocusLeavesOneRing(t *testing.T) {
	s := open(kernel())
	if _, err := s.ask(focusQuery, map[string]string{"ring": "ring1"}, nil); err != nil {
		t.Fatal(err)
	}
	var labels []string
	for _, n := range s.diagram().Nodes {
		labels = append(labels, n.Label)
	}
	if want := "ring10, acquire, TMA, ring11, wait, WGMMA, release, ring1, smem1, ring1.full"; list(labels) != want || len(s.diagram().Edges) != 4 {
		t.Errorf("the diagram has %v", labels)
	}
	wantText(t, s.modelPanel(), `["Ring","ring1"]`)
	if _, err := s.ask(focusQuery, map[string]string{"ring": "other"}, nil); err == nil {
		t.Error("a ring that does not exist is focused")
	}
}

func TestMissingSideIsNamed(t *testing.T) {
	k := kernel()
	k.Ops, k.Groups, k.Edges = k.Ops[:2], k.Groups[:1], k.Edges[:2]
	wantText(t, open(k).diagram(), "no consumer in this input")
	if s := open(&cutlass.Kernel{}); len(s.Views()) != 1 || len(s.diagram().Nodes) != 2 || len(s.Panels()) == 0 {
		t.Errorf("an empty kernel has %v and %+v", s.Views(), s.diagram())
	}
}

func TestBottleneckAndStallsAreExplained(t *testing.T) {
	s := open(kernel())
	wantText(t, s.modelPanel(), `["Bottleneck","latency and release lag"]`, "300 cycles per tile", `{"x":4,"y":200,"mark":"fewest`)
	line := timeline.Decode(s.latest(timeline.Records), &s.Memory)
	stalled := map[string]float64{}
	for _, track := range line.AllTracks() {
		end := 0.0
		for _, span := range line.Exact(track, math.Inf(-1), math.Inf(1)) {
			if span.Start != end {
				t.Errorf("%s has a gap before %v", track.Name, span.Start)
			}
			end, stalled[line.Name(span)] = span.End, span.End-span.Start
			if place := line.Place(track, span); *s.details(&place).Place != place {
				t.Errorf("the details of %+v are of %+v", place, s.details(&place).Place)
			}
		}
	}
	if got := stalled["stall: no data for tile 3"]; got != 200 {
		t.Errorf("tile 3 is awaited for %v", got)
	}
	wantText(t, s.details(s.spanPlace(s.params(), 3, awaitingData)), "until tile 0 gave up slot 0", "consumer_wait, line 2", `"at":{"file":0,"line":2}`)
	want := timeline.Flow{From: timeline.End{Time: 1400, Key: firstSlotRow, Item: 3*int32(phases) + int32(loading)}, To: timeline.End{Time: 1400, Key: consumerRow, Item: 3*int32(phases) + int32(awaitingData)}}
	if h := s.highlight(s.spanPlace(s.params(), 3, awaitingData)); !slices.Equal(h.Flows, []timeline.Flow{want}) {
		t.Errorf("the stall's arrows are %+v", h.Flows)
	}
	if own, other := s.highlight(placeOf(opNode(3))), s.highlight(placeOf(opNode(8))); !slices.Equal(own.Styles, []int32{int32(working), int32(computing)}) || other.Styles != nil {
		t.Errorf("the multiplies of two rings light %v and %v", own.Styles, other.Styles)
	}
	s.edit(t, "stages", "4")
	wantText(t, s.modelPanel(), `["Bottleneck","compute"]`, `["Consumer busy","100.0%"]`)
}

func TestBadEditChangesNothing(t *testing.T) {
	s := open(kernel())
	before := s.modelPanel()
	for _, c := range [][3]string{
		{"lag", "3", "deadlocks"}, {"stages", "2.5", "whole number"}, {"stages", "1e99", "from 1 to 256"},
		{"latency", "", "must be a number"}, {"compute", "NaN", "compute per tile"}, {"ring", "x", "no ring"},
	} {
		if _, err := s.ask(modelQuery, s.editedForm(c[0], c[1]), nil); err == nil || !strings.Contains(err.Error(), c[2]) || !reflect.DeepEqual(s.modelPanel(), before) {
			t.Errorf("%v: %v", c, err)
		}
	}
}

// A link holds only the last values of each form, in order of last use.
func TestLastEditsReplayToTheSameState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := open(kernel())
		var log []model.Query
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			name, number := rapid.SampledFrom([]string{"ring0", "ring1", "ring2", allRings}).Draw(t, "ring"), strconv.Itoa(rapid.IntRange(0, 6).Draw(t, "number"))
			q := rapid.SampledFrom([]model.Query{
				{Name: focusQuery, Values: map[string]string{"ring": name}}, {Name: modelQuery, Values: s.editedForm("ring", name)},
				{Name: modelQuery, Values: s.editedForm("stages", number)}, {Name: modelQuery, Values: s.editedForm("lag", number)},
			}).Draw(t, "query")
			if _, err := s.ask(q.Name, maps.Clone(q.Values), nil); err == nil {
				log = append(slices.DeleteFunc(log, func(old model.Query) bool { return old.Name == q.Name }), q)
			}
		}
		again := open(kernel())
		for _, q := range log {
			if _, err := again.ask(q.Name, q.Values, nil); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(again.Panels(), s.Panels()) || !reflect.DeepEqual(again.diagram(), s.diagram()) {
			t.Fatalf("%v gives another state", log)
		}
	})
}

func TestEveryPlaceHasDetailsOrNone(t *testing.T) {
	s := open(kernel())
	d := s.diagram()
	for _, n := range d.Nodes {
		wantText(t, s.details(&n.Place), `"title":"JSON"`)
	}
	for _, e := range d.Edges {
		wantText(t, s.details(&e.Place), `\"kind\"`)
	}
	for _, n := range []int{math.MinInt32, -1, 0, 7, 8, 143, 144, math.MaxInt32} {
		for _, place := range []panel.Place{{Row: n, Item: n, Node: int32(n)}, {Item: n}, {Row: -1, Node: int32(n)}} {
			if answer, err := s.ask("details", nil, &place); err != nil || (answer.Place == nil) != (answer.Panels == nil) {
				t.Errorf("%+v gives %+v, %v", place, answer, err)
			}
		}
	}
}

func TestSearchSourceAndComparison(t *testing.T) {
	s := open(kernel())
	for pattern, want := range map[string]int{"consumer_wait": 3, "Layout<T>": 3, `ring2\.full`: 1, "f<T>": 15, "nothing": 0} {
		if answer, err := s.ask("search", map[string]string{"pattern": pattern}, nil); err != nil || answer.Count != want {
			t.Errorf("%s has %d hits, want %d: %v", pattern, answer.Count, want, err)
		}
	}
	if answer, err := s.ask("op", map[string]string{"id": "13"}, nil); err != nil || *answer.Place != *placeOf(opNode(7)) {
		t.Errorf("line 13 leads to %+v: %v", answer.Place, err)
	}
	wantText(t, s.sourcePanel().Blocks[0], `"margins":["acquire","TMA",`)
	answer, _ := open(&cutlass.Kernel{}).compare("other", s.profile().Text)
	wantText(t, answer, `["wgmma","0","3","-3"]`)
}
