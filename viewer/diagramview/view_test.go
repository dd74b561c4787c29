package diagramview

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"stagelight/model/diagram"
	"stagelight/model/panel"
	"stagelight/viewer"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// A stage is a viewer of a diagram, used as a user would: by what is written on the screen.
type stage struct {
	*viewer.Viewer
	t      *testing.T
	screen *viewer.Screen
}

func place(node int) panel.Place { return panel.Place{Row: -1, Item: node, Node: int32(node + 1)} }

func numbered(d *diagram.Diagram) *View {
	for i := range d.Nodes {
		d.Nodes[i].Place = place(i)
	}
	return New(d)
}

func show(t *testing.T, d *diagram.Diagram) *stage {
	screen := &viewer.Screen{Width: 1000, Height: 600, Scale: 1, Settings: viewer.Settings{ReducedMotion: true, LabelWidth: 300}}
	return &stage{viewer.New(numbered(d), screen), t, screen}
}

func (s *stage) find(text string) (found scene.Text, ok bool) {
	s.Draw(time.Now())
	for _, l := range s.screen.Scene.Layers {
		if i := slices.IndexFunc(l.Texts, func(t scene.Text) bool { return t.Text == text && t.Y > l.Clip.Y0 && t.Y < l.Clip.Y1 }); i >= 0 {
			return l.Texts[i], true
		}
	}
	return found, false
}

func (s *stage) text(text string) scene.Text {
	s.t.Helper()
	found, ok := s.find(text)
	if !ok {
		s.t.Fatalf("%q is not on screen", text)
	}
	return found
}

// click clicks some pixels right of the start of a text.
func (s *stage) click(text string, dx float64) {
	s.t.Helper()
	at := s.text(text)
	for _, kind := range [...]string{"down", "up"} {
		s.Handle(viewer.Event{Type: kind, X: float64(at.X) + dx, Y: float64(at.Y)}, time.Now())
	}
}

func graph() *diagram.Diagram {
	return &diagram.Diagram{
		Kinds: []diagram.Kind{{Name: "thing"}}, EdgeKinds: []diagram.EdgeKind{{Name: "feeds"}},
		Nodes: []diagram.Node{
			{Parent: diagram.None, Label: "group"}, {Label: "source"}, {Label: "bystander"},
			{Parent: diagram.None, Lane: 1, Label: "sink<T>"},
		},
		Edges: []diagram.Edge{{From: 1, To: 3, Under: diagram.None, Label: "bytes", Place: place(9)}},
	}
}

func tree(groups, leaves int) *diagram.Diagram {
	d := &diagram.Diagram{Kinds: []diagram.Kind{{}}}
	root := d.Add(diagram.Node{Parent: diagram.None, Label: "root", Flow: diagram.Sequence})
	for range groups {
		group := d.Add(diagram.Node{Parent: root, Label: "n" + strconv.Itoa(len(d.Nodes)), Flow: diagram.Across})
		for range leaves {
			d.Add(diagram.Node{Parent: group, Label: "n" + strconv.Itoa(len(d.Nodes))})
		}
	}
	return d
}

func TestClickLightsNeighbours(t *testing.T) {
	s := show(t, graph())
	s.text("thing")
	s.text("feeds")
	s.click("source", 5)
	if got := s.Selection(); got == nil || *got != place(1) {
		t.Fatalf("the selection is %v", got)
	}
	for text, lit := range map[string]bool{"source": true, "sink<T>": true, "group": true, "bystander": false} {
		if got := s.text(text).Color == theme.Light.Text; got != lit {
			t.Errorf("%s is lit: %v", text, got)
		}
	}
	label := s.text("bytes")
	if tip := s.Handle(viewer.Event{Type: "move", X: float64(label.X) + 5, Y: float64(label.Y) + 8}, time.Now()).Tooltip; tip == nil || tip.Title != "feeds" {
		t.Errorf("the edge's tooltip is %+v", tip)
	}
}

func TestGroupFoldsUnderThePointerAndOpensForASelection(t *testing.T) {
	s := show(t, graph())
	before := s.text("group")
	s.click("group", -14)
	if _, shown := s.find("source"); shown || s.text("group") != before || s.Selection() != nil {
		t.Errorf("after folding, the group is at %+v, from %+v; its child shows: %v", s.text("group"), before, shown)
	}
	s.text("bytes")
	s.Replace(numbered(graph()))
	if _, shown := s.find("source"); shown {
		t.Error("a new version of the diagram is unfolded")
	}
	s.Reveal(panel.Place{Row: 7, Item: 7, Node: place(1).Node}, time.Now())
	s.text("source")
}

func TestAxesKeepOneZoom(t *testing.T) {
	s := show(t, tree(200, 3))
	check := func(after string) {
		t.Helper()
		if w := s.Window(); math.Abs((w.End-w.Start)/(w.Rows*diagram.RowHeight)-1000.0/600) > 1e-6 {
			t.Errorf("after %s the window is %+v", after, w)
		}
	}
	s.text("root")
	for _, command := range []string{"zoom-in", "zoom-in", "zoom-in", "zoom-in", "fit", "zoom-out", "zoom-in", "reset", "last"} {
		s.Handle(viewer.Event{Type: "command", Key: command}, time.Now())
		check(command)
	}
	s.Handle(viewer.Event{Type: "wheel", DY: -120, Alt: true, X: 500, Y: 300}, time.Now())
	check("Alt and the wheel")
	w := s.Window()
	if w.End = w.Start + 100; s.SetWindow(w) != nil || math.Abs(s.Window().End-w.End) > 1e-6 {
		t.Errorf("%+v is shown as %+v", w, s.Window())
	}
	check("SetWindow")
	s.Handle(viewer.Event{Type: "command", Key: "fit"}, time.Now())
	s.Reveal(place(402), time.Now())
	s.text("n402")
}

func TestFrameCostsPixelsNotNodes(t *testing.T) {
	s := show(t, tree(20_000, 4))
	for _, command := range []string{"reset", "fit"} {
		s.Handle(viewer.Event{Type: "command", Key: command}, time.Now())
		s.Draw(time.Now())
		shapes := 0
		for _, l := range s.screen.Scene.Layers {
			shapes += len(l.Boxes) + len(l.Texts) + len(l.Lines)
		}
		if shapes < 100 || shapes > 5000 {
			t.Errorf("%s draws %d shapes", command, shapes)
		}
	}
}

// ladder joins each node on the left to one on the right, and to the first.
func ladder(rungs int) *diagram.Diagram {
	d := &diagram.Diagram{Kinds: []diagram.Kind{{}}, EdgeKinds: []diagram.EdgeKind{{}, {Dash: diagram.Dotted}}}
	for range rungs {
		from, to := d.Add(diagram.Node{Parent: diagram.None}), d.Add(diagram.Node{Parent: diagram.None, Lane: 1})
		d.Edges = append(d.Edges, diagram.Edge{From: from, To: to, Under: diagram.None}, diagram.Edge{From: from, To: 1, Kind: 1, Under: diagram.None})
	}
	return d
}

// reached counts the parts that any frame has come to.
func (b *bunch) reached() int {
	if b.halves == nil {
		return 1
	}
	return 1 + b.halves[0].reached() + b.halves[1].reached()
}

func TestFrameCostsPixelsNotEdges(t *testing.T) {
	work := func(rungs int) (parts int) {
		v := numbered(ladder(rungs))
		s := viewer.New(v, show(t, graph()).screen)
		for _, command := range []string{"reset", "last", "fit"} {
			s.Handle(viewer.Event{Type: "command", Key: command}, time.Now())
			s.Draw(time.Now())
		}
		for _, sheaf := range v.routes {
			for _, b := range sheaf.bunches {
				parts += b.reached()
			}
		}
		return parts
	}
	if few, many := work(4000), work(40_000); few < 100 || many > 2*few {
		t.Errorf("frames reach %d parts, and %d with ten times the edges", few, many)
	}
}

func TestEveryRouteInSightIsDrawn(t *testing.T) {
	d := ladder(60)
	d.EdgeKinds[1].Dash = diagram.Solid
	v := numbered(d)
	for _, zoom := range []float64{0.1, 0.5, 1, 3} {
		s := show(t, graph())
		s.Draw(time.Now())
		clip := scene.Rect{X1: 1000, Y1: 600}
		p := newPen(&s.screen.Scene, theme.Light, clip, zoom, diagram.Point{X: 10, Y: -100})
		v.drawRoutes(p, &focus{}, false)
		for _, route := range v.l.Routes {
			for j, end := range route.Points[1:] {
				a, b := p.point(route.Points[j]), p.point(end)
				x, y := (a.X+b.X)/2, (a.Y+b.Y)/2
				covers := func(box scene.Box) bool {
					return grown(scene.Rect{X0: float64(box.X0), Y0: float64(box.Y0), X1: float64(box.X1), Y1: float64(box.Y1)}, 1).Contains(x, y)
				}
				if a != b && clip.Contains(x, y) && !slices.ContainsFunc(p.Boxes, covers) {
					t.Fatalf("at zoom %v, edge %d is not drawn from %v to %v", zoom, route.Edge, a, b)
				}
			}
		}
	}
}
