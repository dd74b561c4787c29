package diagram

import (
	"flag"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/panel"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

func cells(text string) int { return len(text) }

// random returns any diagram: with edges between any nodes, or else a tree of any flows.
func random(t *rapid.T) *Diagram {
	upTo := func(name string, most int) int { return rapid.IntRange(0, most).Draw(t, name) }
	text := func(name string) string { return strings.Repeat("x", upTo(name, 45)) }
	d, tree := &Diagram{Kinds: []Kind{{}, {Name: "k", Mark: Square}}, EdgeKinds: make([]EdgeKind, 3), Lanes: []Lane{}, Edges: []Edge{}}, upTo("tree", 2) == 0
	if !tree {
		d.Lanes = []Lane{{Title: text("title")}, {Loose: true}}
	}
	for i := range 1 + upTo("nodes", 40) {
		n := Node{
			Parent: upTo("parent", i) - 1, Lane: upTo("lane", 3), Kind: upTo("kind", 1), Flow: Flow(upTo("flow", 1)), Slots: upTo("slots", 1) * 20,
			Label: text("label"), Lines: make([]string, upTo("lines", 2)), Facts: []string{"a", "b"}, Related: []int{0},
			Collapsed: upTo("folded", 5) == 0, Heat: 0.5, Place: panel.Place{Row: -1, Item: i, End: 1.5, Node: int32(i + 1)},
		}
		if tree {
			n.Flow = Flow(upTo("flow", 2))
		}
		d.Add(n)
	}
	for last := len(d.Nodes) - 1; !tree && upTo("more", 30) > 0; {
		d.Edges = append(d.Edges, Edge{From: upTo("from", last), To: upTo("to", last), Kind: upTo("kind", 2), Under: upTo("under", last+1) - 1, Label: "label"[:5*upTo("label", 1)]})
	}
	return d
}

func overlap(a, b Box) bool { return a.X0 < b.X1 && b.X0 < a.X1 && a.Y0 < b.Y1 && b.Y0 < a.Y1 }

func within(a, b Box) bool { return a.X0 >= b.X0 && a.X1 <= b.X1 && a.Y0 >= b.Y0 && a.Y1 <= b.Y1 }

func (d *Diagram) holds(outer, inner int) bool {
	for inner != None && inner != outer {
		inner = d.Nodes[inner].Parent
	}
	return inner == outer
}

func TestBoxesNestAndNeverOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := random(t)
		l := d.LayOut(cells)
		for i, box := range l.Boxes {
			if l.Shown[i] != i {
				continue
			}
			if !within(box, Box{0, 0, l.Width, l.Height}) || box.X1-box.X0 < l.HeadWidth(i) {
				t.Fatalf("node %d is at %v in a diagram of %v x %v", i, box, l.Width, l.Height)
			}
			for j, earlier := range l.Boxes[:i] {
				if nested := d.holds(j, i); l.Shown[j] == j && (nested && !within(box, earlier) || !nested && overlap(box, earlier)) {
					t.Fatalf("node %d is at %v, and node %d at %v", i, box, j, earlier)
				}
			}
		}
	})
}

func TestEdgesJoinTheirEndsAndCrossNoBox(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := random(t)
		l := d.LayOut(cells)
		drawn := map[int]bool{}
		for _, r := range l.Routes {
			drawn[r.Edge] = true
			for end, p := range map[int]Point{r.From: r.Points[0], r.To: r.Points[len(r.Points)-1]} {
				if b := l.Boxes[end]; p.X != b.X0 && p.X != b.X1 || p.Y < b.Y0-1 || p.Y > b.Y1+1 {
					t.Fatalf("edge %d ends at %v, off %v", r.Edge, p, b)
				}
			}
			for i, b := range r.Points[1:] {
				a := r.Points[i]
				segment := Box{min(a.X, b.X), min(a.Y, b.Y), max(a.X, b.X), max(a.Y, b.Y)}
				if a.X != b.X && a.Y != b.Y || !within(segment, Box{0, -1, l.Width, l.Height + 1}) {
					t.Fatalf("edge %d runs from %v to %v", r.Edge, a, b)
				}
				for node, box := range l.Boxes {
					around := node != r.From && d.holds(node, r.From) || node != r.To && d.holds(node, r.To)
					if l.Shown[node] == node && !around && overlap(segment, box) {
						t.Fatalf("edge %d crosses node %d", r.Edge, node)
					}
				}
			}
		}
		for i, e := range d.Edges {
			if !drawn[i] && l.Shown[e.From] != l.Shown[e.To] {
				t.Fatalf("edge %d is lost", i)
			}
		}
	})
}

func TestRecordHoldsTheWholeDiagram(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stored model.Memory
		d := random(t)
		if d.Publish(&stored); !reflect.DeepEqual(Decode(stored.Records[0].Data), d) {
			t.Fatalf("%+v came back as %+v", d, Decode(stored.Records[0].Data))
		}
	})
}

func TestSharedLinesSuggestNoEdgeThatIsNotThere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := random(t)
		l := d.LayOut(cells)
		bundles, joined := l.bundles(), map[[3]int]bool{}
		for _, r := range l.Routes {
			joined[[3]int{r.From, r.To, d.Edges[r.Edge].Kind}] = true
		}
		for _, a := range l.Routes {
			for _, b := range l.Routes {
				if bundles[a.Edge] == bundles[b.Edge] && !joined[[3]int{a.From, b.To, d.Edges[a.Edge].Kind}] {
					t.Fatalf("edges %d and %d share a line", a.Edge, b.Edge)
				}
			}
		}
	})
}

func TestTrunksOfACrowdedChannelKeepApart(t *testing.T) {
	const count, overlapping = 1000, 200
	var c channel
	for i := range count {
		top := float64(i * 7 % count * 10)
		c.trunks = append(c.trunks, &trunk{top: top, bottom: top + 10*overlapping - clearance})
	}
	if c.assignTracks(); c.tracks > overlapping+64 {
		t.Errorf("%d tracks", c.tracks)
	}
	for i, a := range c.trunks {
		for _, b := range c.trunks[:i] {
			if a.track >= c.tracks || a.track == b.track && a.top < b.bottom+clearance && b.top < a.bottom+clearance {
				t.Fatalf("%+v meets %+v", a, b)
			}
		}
	}
}
