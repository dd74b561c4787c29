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
