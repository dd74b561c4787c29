package viewer

import (
	"math"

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

// drawRuler adds round numbers of the document's own clock, with a grid line under each.
func drawRuler(f *Frame, l layout, b Bounds) {
	ruler, grid := f.Scene.Layer(scene.Rect{Y0: l.ruler.Y0, X1: l.ruler.X1, Y1: l.ruler.Y1}), f.Scene.Layer(l.plot)
	font, y := ruler.Font(SmallText), (l.ruler.Y0+l.ruler.Y1)/2-0.5
	ruler.Text(Padding, l.caption.X1-Padding-2, y, scene.Right, font, f.Theme.Dim, b.Unit)

	whole := func(x float64) int64 { return b.Epoch + int64(math.Floor(min(max(f.Time(x), -1<<61), 1<<61))) }
	first, last := whole(l.plot.X0), whole(l.plot.X1)
	room := float64(max(len(panel.Int(first)), len(panel.Int(last))))*font.Width + 10
	step := RoundStep(room / f.Camera.X.Scale)
	for tick := first - (first%step+step)%step; tick <= last; tick += step {
		x := f.X(float64(tick - b.Epoch))
		if x >= l.plot.X0 {
			ruler.Fill(scene.Rect{X0: x, Y0: l.ruler.Y0 + 5, X1: x + 1, Y1: l.ruler.Y1}, f.Theme.Border)
			grid.Fill(scene.Rect{X0: x, Y0: l.plot.Y0, X1: x + 1, Y1: l.plot.Y1}, f.Theme.Grid)
		} else if step > 1 || x+f.Camera.X.Scale-l.plot.X0 < room {
			continue
		}
		x = max(x, l.plot.X0) + 5
		ruler.Text(x, x+room, y, scene.Left, font, f.Theme.Dim, panel.Int(tick))
	}
}
