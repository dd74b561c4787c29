package viewer

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/viewer/scene"
)

// RoundStep returns the smallest of 1, 2, 5, 10, 20... that is at least least.
func RoundStep(least float64) int64 {
	for power := int64(1); power < 1e18; power *= 10 {
		for _, step := range [...]int64{power, 2 * power, 5 * power} {
			if float64(step) >= least {
				return step
			}
		}
	}
	return 1e18
}

// DrawRuler adds round numbers of the document's own clock, with a grid line under each.
func (f *Frame) DrawRuler(b Bounds) {
	ruler, grid := f.Scene.Layer(scene.Rect{Y0: f.Ruler.Y0, X1: f.Ruler.X1, Y1: f.Ruler.Y1}), f.Scene.Layer(f.Plot)
	font, y := ruler.Font(SmallText), (f.Ruler.Y0+f.Ruler.Y1)/2-0.5
	caption := b.Unit
	if b.Epoch != b.rulerEpoch() {
		if caption += " from " + panel.Int(b.Epoch); float64(scene.Cells(caption))*font.Width > f.Ruler.X0-2*Padding-2 {
			caption = b.Unit + " from the start"
		}
	}
	ruler.Text(Padding, f.Ruler.X0-Padding-2, y, scene.Right, font, f.Theme.Dim, caption)

	// Ticks are counted in the largest power of ten, up to 1, that may have to be told apart.
	const narrowest = 40
	unit := min(max(math.Pow10(int(math.Floor(math.Log10(narrowest/f.Camera.X.Scale)))), b.step()), 1)
	whole := func(x float64) int64 {
		return b.rulerEpoch() + int64(math.Floor(min(max(f.Time(x)/unit, -1<<61), 1<<61)))
	}
	first, last := whole(f.Plot.X0), whole(f.Plot.X1)
	room := float64(max(len(decimal(first|1, unit)), len(decimal(last|1, unit))))*font.Width + 10
	step := RoundStep(room / f.Camera.X.Scale / unit)
	for tick := first - (first%step+step)%step; tick <= last; tick += step {
		x := f.X(float64(tick-b.rulerEpoch()) * unit)
		if x >= f.Plot.X0 {
			ruler.Fill(scene.Rect{X0: x, Y0: f.Ruler.Y0 + 5, X1: x + 1, Y1: f.Ruler.Y1}, f.Theme.Border)
			grid.Fill(scene.Rect{X0: x, Y0: f.Plot.Y0, X1: x + 1, Y1: f.Plot.Y1}, f.Theme.Grid)
		} else if step > 1 || x+f.Camera.X.Scale*unit-f.Plot.X0 < room {
			continue
		}
		// A number that the edge cuts would read as another.
		if x, label := max(x, f.Plot.X0)+5, decimal(tick, unit); x+float64(len(label))*font.Width <= f.Ruler.X1 {
			ruler.Text(x, x+room, y, scene.Left, font, f.Theme.Dim, label)
		}
	}
}

// decimal writes count times a unit, which is 1 or a power of ten below it.
func decimal(count int64, unit float64) string {
	per := int64(math.Round(1 / unit))
	whole, rest, sign := count/per, count%per, ""
	if rest == 0 {
		return panel.Int(whole)
	}
	if rest < 0 {
		whole, rest, sign = -whole, -rest, "-"
	}
	return sign + panel.Int(whole) + "." + strings.TrimRight(strconv.FormatInt(per+rest, 10)[1:], "0")
}

// A Span is a range of time, counted from the document's epoch.
type Span struct{ Start, End float64 }

// measures are what the user has put on the ruler.
type measures struct {
	markers []float64 // in order
	span    Span      // empty if there is none
	anchor  float64   // where the drag that makes the span began
	cursor  *float64  // under the pointer, while that is on the ruler
}

// toggleMarker removes the marker within slack of a time, or else adds one there.
func (m *measures) toggleMarker(time, slack float64) {
	if near := slices.IndexFunc(m.markers, func(t float64) bool { return math.Abs(t-time) <= slack }); near >= 0 {
		m.markers = slices.Delete(m.markers, near, near+1)
	} else {
		m.markers = append(m.markers, time)
		slices.Sort(m.markers)
	}
}

// draw adds the span, and lines at the markers and the cursor with the time between neighbours.
func (m *measures) draw(f *Frame, b Bounds) {
	area := scene.Rect{X0: f.Plot.X0, Y0: f.Ruler.Y0, X1: f.Plot.X1, Y1: f.Plot.Y1}
	lines, tags := f.Scene.Layer(area), f.Scene.Layer(area)
	font := tags.Font(SmallText)
	line := func(time float64, c scene.Color) {
		lines.Fill(scene.Rect{X0: f.X(time), Y0: area.Y0, X1: f.X(time) + 1, Y1: area.Y1}, c)
	}
	tag := func(x0, x1, y float64, align scene.Align, text string) {
		x0, x1 = max(x0, area.X0), min(x1, area.X1)
		width := float64(scene.Cells(text))*font.Width + 8
		if x := x0 + max(x1-x0-width, 0)*float64(align); x1 > x0 {
			tags.Fill(scene.Rect{X0: x, Y0: y - 8, X1: x + width, Y1: y + 8}, f.Theme.Accent)
			tags.Text(x, x+width, y, scene.Centre, font, f.Theme.Background, text)
		}
	}
	write := func(epoch int64, time float64) string {
		return decimal(epoch+int64(math.Round(time/b.step())), b.step())
	}
	onRuler := (f.Ruler.Y0 + f.Ruler.Y1) / 2
	if s := m.span; s.End > s.Start {
		lines.Fill(scene.Rect{X0: f.X(s.Start), Y0: area.Y0, X1: f.X(s.End), Y1: area.Y1}, f.Theme.Accent.Fade(0.1))
		line(s.Start, f.Theme.Accent)
		line(s.End, f.Theme.Accent)
		tag(f.X(s.Start), f.X(s.End), onRuler, scene.Centre, "Δ "+write(0, s.End-s.Start))
	}
	times := m.markers
	if m.cursor != nil && !slices.Contains(times, *m.cursor) {
		times = append(slices.Clone(times), *m.cursor)
		slices.Sort(times)
	}
	for i, time := range times {
		line(time, f.Theme.Accent)
		if x := f.X(time); x >= area.X0 {
			tag(x, x+1, onRuler, scene.Left, write(b.rulerEpoch(), time))
		}
		if i > 0 {
			x0, x1, y := f.X(times[i-1]), f.X(time), f.Plot.Y0+12
			lines.Fill(scene.Rect{X0: x0, Y0: y, X1: x1, Y1: y + 1}, f.Theme.Accent)
			tag(x0, x1, y, scene.Centre, "Δ "+write(0, time-times[i-1]))
		}
	}
}
