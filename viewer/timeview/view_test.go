package timeview_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
	"stagelight/viewer/timeview"
)

// A bench is a view that keeps the frame in which it was last drawn.
type bench struct {
	*timeview.View
	viewer *viewer.Viewer
	f      *viewer.Frame
}

func (b *bench) Draw(f *viewer.Frame) {
	b.f = f
	b.View.Draw(f)
}

func show(fill func(b *timeline.Builder)) *bench {
	stored := &model.Memory{}
	builder := timeline.NewBuilder(stored, timeline.Header{End: 100, Unit: "ms", Gaps: "idle", Classes: []timeline.Class{{Name: "work"}}})
	builder.Group("all")
	fill(builder)
	builder.Close()
	b := &bench{View: timeview.New(timeline.Decode(stored.Records[0].Data, stored))}
	b.viewer = viewer.New(b, &viewer.Screen{Width: 1200, Height: 700, Scale: 1, Settings: viewer.Settings{LabelWidth: 300}})
	b.viewer.Draw(time.Now())
	return b
}

func sample() *bench {
	return show(func(b *timeline.Builder) {
		b.Track("stage", 7)
		forward := b.Styled(timeline.Style{Name: "forward", Numbered: true, Prefix: "F", Node: 1})
		b.AddNumbered(b.Nest(0, 40), 0, 40, forward, 0, 3)
		b.Add(b.Nest(10, 20), 10, 20, b.Styled(timeline.Style{Name: "part", Node: 2}), 1)
		b.AddNumbered(b.Nest(60, 100), 60, 100, forward, 2, 4)
		b.Add(timeline.Over, 30, 32, b.Styled(timeline.Style{Name: "send", Shape: timeline.Outgoing}), 3)
		b.Counter("memory", 8, timeline.Counter{Unit: "GB", Cap: 2})
		b.Step(0, 1)
		b.Step(50, 2.5)
	})
}

// fill returns the colour on top at a time and a row.
func (b *bench) fill(at, row float64) (color scene.Color) {
	b.viewer.Draw(time.Now())
	x, y := float32(b.f.X(at)), float32(b.f.Y(row))
	for _, layer := range b.f.Scene.Layers {
		for _, box := range layer.Boxes {
			if box.X0 <= x && x < box.X1 && box.Y0 <= y && y < box.Y1 {
				color = box.Color
			}
		}
	}
	return color
}

func TestLabelsAndPicks(t *testing.T) {
	b := sample()
	var texts []string
	for _, layer := range b.f.Scene.Layers {
		for _, text := range layer.Texts {
			texts = append(texts, text.Text)
		}
	}
	for _, want := range []string{"F3", "F4", "part", "peak 2.5 GB, over the cap of 2 GB"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no %q in %q", want, texts)
		}
	}
	for _, c := range []struct {
		at, row float64
		title   string
		place   panel.Place
	}{
		{31, 1.3, "forward 3", panel.Place{Row: 7, End: 40, Node: 1}},
		{31, 1.8, "send", panel.Place{Row: 7, Item: 3, Start: 30, End: 32}},
		{15, 2.5, "part", panel.Place{Row: 7, Item: 1, Start: 10, End: 20, Node: 2}},
		{50, 1.5, "idle", panel.Place{Row: 7, Item: timeline.Gap, Start: 40, End: 60}},
		{70, 4.5, "memory", panel.Place{Row: 8, Item: 1, Start: 50, End: 100}},
	} {
		x, y := b.f.X(c.at), b.f.Y(c.row)
		place, _ := b.Pick(b.f, x, y)
		if area, found := b.Area(b.f, place); place != c.place || b.Tooltip(b.f, place, x, y).Title != c.title || !found || !area.Contains(x, y) {
			t.Errorf("%+v: picked %+v in %+v", c, place, area)
		}
	}
}

func TestWhatIsNotLitIsDimmed(t *testing.T) {
	b := sample()
	plain := b.fill(5, 1.5)
	lit := func() [3]bool {
		return [3]bool{b.fill(5, 1.5) == plain, b.fill(12, 2.5) == plain, b.fill(65, 1.5) == plain}
	}
	foreign := panel.Place{Row: -1, Node: 2}
	b.viewer.Select(&foreign)
	if w, found := b.Locate(foreign); lit() != [3]bool{false, true, false} || !found || w.Start != 10 || w.FirstRow != 2 {
		t.Errorf("a node lights %v, and leads to %+v", lit(), w)
	}
	first := panel.Place{Row: 7, End: 40, Node: 1}
	b.SetHighlight(timeline.Highlight{While: &first, Places: []panel.Place{first}})
	if b.viewer.Select(&first); lit() != [3]bool{true, false, false} {
		t.Errorf("a highlight lights %v", lit())
	}
	for _, place := range []*panel.Place{nil, {Row: math.MaxInt, Item: -9, Start: math.Inf(1)}, {Row: 8, Item: math.MinInt, Node: 77}} {
		if b.viewer.Select(place); lit() != [3]bool{true, true, true} {
			t.Errorf("%+v lights %v", place, lit())
		}
	}
}

func TestAFrameCostsPixels(t *testing.T) {
	const count = 300_000
	b := show(func(b *timeline.Builder) {
		b.Track("busy", 0)
		for i := range count {
			at := 100 * float64(i) / count
			b.Add(0, at, at+1e-4, b.Styled(timeline.Style{Name: "a", Shade: float32(i%3) / 2, Shape: timeline.Shape(i / 1000 % 4)}), int32(i))
		}
		b.Counter("noise", 1, timeline.Counter{})
		for i := range count {
			b.Step(100*float64(i)/count, float64(i%7))
		}
	})
	shapes := 0
	for _, layer := range b.f.Scene.Layers {
		shapes += len(layer.Boxes) + len(layer.Triangles)
	}
	if shapes > 6000 {
		t.Errorf("%d shapes are drawn", shapes)
	}
}

func TestFoldsOutliveAnEdit(t *testing.T) {
	before, after := sample(), sample()
	before.Fold(before.f, before.f.Y(0.5))
	if after.Inherit(before.View); after.Bounds().Rows != 1 {
		t.Errorf("%v rows", after.Bounds().Rows)
	}
}
