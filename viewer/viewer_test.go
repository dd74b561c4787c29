package viewer_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/parse/kanata"
	"stagelight/parse/parsetest"
	"stagelight/viewer"
	"stagelight/viewer/pipeview"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// The plot's top left corner.
const left, top = 300, 70

type bench struct {
	*viewer.Viewer
	screen *viewer.Screen
}

func show(trace *pipeline.Trace) bench {
	screen := &viewer.Screen{Width: 1300, Height: 790, Scale: 1, Settings: viewer.Settings{LabelWidth: left, ReducedMotion: true}}
	return bench{viewer.New(pipeview.New(trace, &screen.Settings), screen), screen}
}

func showLog(short string) bench {
	var stored model.Memory
	kanata.Read("log", strings.NewReader(parsetest.Kanata(short)), &stored, &model.Report{})
	return show(parsetest.Trace(&stored))
}

// diagonal has an op start in each cycle and last ten, but for one that lasts a thousand.
func diagonal(rows, slow int) bench {
	stored := &model.Memory{}
	b := pipeline.NewBuilder(stored)
	thread := b.Thread([]byte("0"))
	stage, _ := b.Stage([]byte("0"), []byte("X"))
	for row := range rows {
		op, length := b.Add(int64(row), 0, thread, int64(row)), 10
		if row == slow {
			length = 1000
		}
		b.Start(op, stage, op.Born)
		b.Finish(op, pipeline.Retired, 0, int64(row+length))
	}
	b.Close(int64(rows))
	return show(parsetest.Trace(stored))
}

func (b bench) send(e viewer.Event) viewer.Reply { return b.Handle(e, time.Time{}) }

func (b bench) key(key string) { b.send(viewer.Event{Type: "key", Key: key}) }

func (b bench) click(x, y float64) {
	b.send(viewer.Event{Type: "down", X: x, Y: y})
	b.send(viewer.Event{Type: "up", X: x, Y: y})
}

// drawn returns all layers as one.
func (b bench) drawn() (all scene.Layer, texts []string) {
	b.Draw(time.Time{})
	for _, l := range b.screen.Scene.Layers {
		all.Boxes, all.Lines, all.Triangles = append(all.Boxes, l.Boxes...), append(all.Lines, l.Lines...), append(all.Triangles, l.Triangles...)
		for _, text := range l.Texts {
			texts = append(texts, text.Text)
		}
	}
	return all, texts
}

// at returns the position of a time in the middle of a row, at the first zoom.
func at(cycles float64, row int) (x, y float64) {
	return left + viewer.Padding + cycles*32, top + 24*float64(row) + 12
}

func (b bench) hover(x, y float64) string {
	return fmt.Sprintf("%v", b.send(viewer.Event{Type: "move", X: x, Y: y}).Tooltip)
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func TestBoxesLabelsAndRuler(t *testing.T) {
	_, texts := showLog("C=,9007199254740993|I,42,0,0|L,42,0,加算 r1|S,42,0,Fetch|C,4|R,42,0,1").drawn()
	for _, want := range []string{"42", "加算 r1", "Fetch", "2", "3", "×", "9,007,199,254,741,000"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
}

func TestArrowsNeedNoClosedX(t *testing.T) {
	for log, want := range map[string][2]float64{ // the cycles in which the arrow starts and ends
		"I,0,0,0|S,0,0,EX|I,1,0,0|S,1,0,F|C,2|S,0,0,W|C,2|S,1,0,EX|C,1|W,1,0,0|R,0,0,0": {1, 4},
		"I,0,0,0|S,0,0,alu|I,1,0,0|S,1,0,f|C,3|R,0,0,0|W,1,0,0|C,1|R,1,0,0":             {2, 3},
		"I,0,0,0|S,0,0,X|C,3|I,1,0,0|S,1,0,X|W,1,0,0|C,2":                               {3, 3},
	} {
		all, _ := showLog(log).drawn()
		cycle := func(x float32) float64 { return math.Floor((float64(x) - left - viewer.Padding) / 32) }
		if len(all.Lines) != 1 || cycle(all.Lines[0].X0) != want[0] || cycle(all.Triangles[len(all.Triangles)-1].X[0]) != want[1] {
			t.Errorf("%s: lines %v, want one from cycle %v to %v", log, all.Lines, want[0], want[1])
		}
	}
}

func TestZeroLengthIsVisibleAndCanBeHovered(t *testing.T) {
	b := showLog("C=,10|I,0,0,0|S,0,0,fe|C,2|S,0,0,done|R,0,0,0|I,1,1,0|S,1,0,fe|R,1,0,1|C,1")
	if all, _ := b.drawn(); len(all.Triangles) != 8 {
		t.Errorf("%d triangles, want two diamonds with rims", len(all.Triangles))
	}
	for row, want := range []string{"done 12 to 12 (0 cycles)", "fe 12 to 12 (0 cycles)"} {
		if tip := b.hover(at(2, row)); !strings.Contains(tip, want) {
			t.Errorf("row %d: tooltip %s, want %s", row, tip, want)
		}
	}
}

func TestClickSelects(t *testing.T) {
	b := showLog(`I,0,0,0|L,0,1,a\nb|S,0,0,F|C,2|S,0,0,X|L,0,2,missed|C,40`)
	b.click(at(3, 0))
	details := fmt.Sprintf("%v", b.Details())
	for _, want := range []string{"unfinished", "[X 2 40, open]", "missed", "a\nb"} {
		if !strings.Contains(details, want) {
			t.Errorf("%q is not in %s", want, details)
		}
	}
	if b.click(at(3, 5)); b.Details() != nil {
		t.Error("a click on nothing kept the selection")
	}
}

func TestKeysAndWheel(t *testing.T) {
	for _, c := range []struct {
		event        viewer.Event
		cycles, rows float64
	}{
		{viewer.Event{Type: "key", Key: "ArrowDown"}, 3, 3},
		{viewer.Event{Type: "key", Key: "ArrowDown", Shift: true}, 0, 3},
		{viewer.Event{Type: "key", Key: "PageDown"}, 30, 30},
		{viewer.Event{Type: "key", Key: "PageDown", Mod: true}, 0, 30},
		{viewer.Event{Type: "key", Key: "ArrowRight"}, 6, 0},
		{viewer.Event{Type: "key", Key: "ArrowUp"}, 0, 0},
		{viewer.Event{Type: "wheel", DY: 120}, 3, 3},
		{viewer.Event{Type: "wheel", DX: 100}, 6, 0},
		{viewer.Event{Type: "wheel", DY: 24}, 1, 1},
	} {
		b := diagonal(500, -1)
		before := b.Window()
		b.send(c.event)
		if after := b.Window(); !near(after.Start-before.Start, c.cycles) || !near(after.FirstRow-before.FirstRow, c.rows) {
			t.Errorf("%+v: from %+v to %+v", c.event, before, after)
		}
	}
	if diagonal(1, -1).send(viewer.Event{Type: "key", Key: "Tab"}).Handled {
		t.Error("Tab is trapped")
	}
}

func TestDragPinchAndOverview(t *testing.T) {
	b := diagonal(5000, -1)
	b.click(left+500, 20)
	before := b.Window()
	if middle := (before.Start + before.End) / 2; math.Abs(middle-2505) > 5 || math.Abs(before.FirstRow+before.Rows/2-middle) > 2 {
		t.Errorf("the middle of the overview leads to %+v", before)
	}
	b.send(viewer.Event{Type: "down", X: 700, Y: 400})
	b.send(viewer.Event{Type: "move", X: 636, Y: 376})
	if after := b.Window(); !near(after.Start-before.Start, 2) || !near(after.FirstRow-before.FirstRow, 1) {
		t.Errorf("a drag leads from %+v to %+v", before, after)
	}
	b.send(viewer.Event{Type: "down", Pointer: 1, X: 736, Y: 376})
	b.send(viewer.Event{Type: "move", Pointer: 1, X: 836, Y: 376})
	if after := b.Window(); !near(after.Rows, before.Rows/2) {
		t.Errorf("fingers twice as far apart show %v rows, not half of %v", after.Rows, before.Rows)
	}
}

func TestZoomSpansOneCycleToEverything(t *testing.T) {
	b := diagonal(100_000, -1)
	for range 80 {
		b.key("-")
	}
	if w := b.Window(); w.Start > 0 || w.End < 100_009 || w.End > 102_000 || !near(w.FirstRow, 0) || !near(w.Rows, 100_000) {
		t.Errorf("all the way out is %+v", w)
	}
	for b.key("f"); b.Window().Rows > 40; {
		b.send(viewer.Event{Type: "wheel", DY: -120, Mod: true, X: left + 900, Y: top + 50})
	}
	if w := b.Window(); w.FirstRow > w.End || w.FirstRow+w.Rows < w.Start || !near((w.End-w.Start)/w.Rows, 1000.0/32/30) {
		t.Errorf("zooming in beside the diagonal ends at %+v", w)
	}
	for range 80 {
		b.key("+")
	}
	if w := b.Window(); !near(w.End-w.Start, 1) {
		t.Errorf("all the way in is %+v", w)
	}
}

func TestOneSlowOpInTenMillion(t *testing.T) {
	const rows, slow = 10_000_000, 6_543_210
	b := diagonal(rows, slow)
	b.key("f")
	all, texts := b.drawn()
	y := float32(math.Floor(top + 720.0*slow/rows))
	var long []scene.Box
	for _, box := range all.Boxes {
		if box.Color == theme.Light.Good.Mix(theme.Light.Pane, 0.3) && box.X1-box.X0 > 200 {
			long = append(long, box)
		}
	}
	if len(long) != 1 || long[0].Y0 < y-1 || long[0].Y0 > y+1 || !slices.Contains(texts, "longest op: 1,000 cycles") || len(all.Boxes) > 3000 {
		t.Fatalf("long bars %v, want one at %v; %d boxes; texts %q", long, y, len(all.Boxes), texts)
	}
	b.click(left/2, float64(y))
	if w := b.Window(); w.FirstRow > slow || w.FirstRow+w.Rows < slow || w.Rows > 40 {
		t.Errorf("a click on the bar leads to %+v", w)
	}
}

func TestGlideEndsAtTheTarget(t *testing.T) {
	b, start := diagonal(5000, -1), time.Unix(1, 0)
	b.screen.ReducedMotion = false
	b.Reveal(panel.Place{Row: 4000, Item: panel.WholeRow}, start)
	if !b.Draw(start.Add(20*time.Millisecond)) || b.Draw(start.Add(time.Second)) {
		t.Error("the view should move at first, and then rest")
	}
	if tip := b.hover(left/2, top+720/3+12); !strings.Contains(tip, "Op 4000") {
		t.Errorf("a third down the screen is %s", tip)
	}
}
