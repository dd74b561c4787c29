package viewer

import (
	"math"
	"time"

	"stagelight/viewer/camera"
)

// Steps are the same distance on screen at any zoom.
const (
	rowStep  = 72  // three rows at 100%
	sideStep = 192 // six cycles
	pageStep = 10 * rowStep
)

// ReadableRow is the height in pixels from which a row can hold text.
const ReadableRow = 9

// keys names the command of each key; a prefix is the modifier that must be held.
var keys = map[string]string{
	"ArrowUp": "up", "ArrowDown": "down", "ArrowLeft": "left", "ArrowRight": "right",
	"Shift+ArrowUp": "straight-up", "Shift+ArrowDown": "straight-down",
	"PageUp": "page-up", "PageDown": "page-down",
	"Mod+PageUp": "straight-page-up", "Mod+PageDown": "straight-page-down",
	"+": "zoom-in", "=": "zoom-in", "-": "zoom-out", "Mod+ArrowUp": "zoom-in", "Mod+ArrowDown": "zoom-out",
	"f": "fit", "a": "adjust", "r": "reset", "Home": "first", "End": "last", "Escape": "deselect", "m": "mark",
}

func commandFor(e Event) string {
	switch {
	case e.Alt:
		return ""
	case e.Mod:
		return keys["Mod+"+e.Key]
	case e.Shift && keys["Shift+"+e.Key] != "":
		return keys["Shift+"+e.Key]
	}
	return keys[e.Key]
}

// command carries out a named command, and reports whether there is one.
func (v *Viewer) command(name string, now time.Time) bool {
	l, plot, c := v.limits(), v.frame().Plot, v.target
	switch name {
	case "up", "straight-up":
		c = v.scrolled(-rowStep, name == "up")
	case "down", "straight-down":
		c = v.scrolled(rowStep, name == "down")
	case "page-up", "straight-page-up":
		c = v.scrolled(-pageStep, name == "page-up")
	case "page-down", "straight-page-down":
		c = v.scrolled(pageStep, name == "page-down")
	case "left":
		c = l.Pan(c, -sideStep, 0)
	case "right":
		c = l.Pan(c, sideStep, 0)
	case "zoom-in":
		c = v.zoomed(c, math.Exp2(v.screen.zoomStep()), (plot.X0+plot.X1)/2, (plot.Y0+plot.Y1)/2)
	case "zoom-out":
		c = v.zoomed(c, math.Exp2(-v.screen.zoomStep()), (plot.X0+plot.X1)/2, (plot.Y0+plot.Y1)/2)
	case "fit":
		c = l.Fit()
	case "reset":
		c = v.home()
	case "adjust":
		c = v.atRow(c.Y.Origin)
	case "first":
		c = v.atRow(0)
	case "last":
		c = v.atRow(l.Y.Max - l.Y.Pixels/c.Y.Scale)
	case "deselect":
		v.selection, v.measures = nil, measures{}
	case "mark":
		if v.selection != nil {
			w, _ := v.view.Locate(*v.selection)
			step := v.view.Bounds().step()
			v.measures.toggleMarker(math.Floor(w.Start/step+1e-3)*step, 0)
		}
	default:
		return false
	}
	v.glide(c, now)
	return true
}

// rowStart returns when a row starts, if rows form a diagonal. Rows past either end count as the outermost.
func (v *Viewer) rowStart(row float64) (float64, bool) {
	d, ok := v.view.(Diagonal)
	rows := v.view.Bounds().Rows
	if !ok || rows == 0 {
		return 0, false
	}
	return d.RowStart(int(min(max(row, 0), rows-1) + 1e-6)), true
}

// atRow puts a row at the top, and its start at the left edge.
func (v *Viewer) atRow(row float64) camera.Camera {
	c := v.target
	c.Y.Origin = max(min(row, v.view.Bounds().Rows-1), 0)
	if start, ok := v.rowStart(row); ok {
		c.X.Origin = start - Padding/c.X.Scale
	}
	return c
}

// scrolled moves down by pixels and, if asked, sideways with the diagonal.
func (v *Viewer) scrolled(pixels float64, follow bool) camera.Camera {
	c := v.limits().Pan(v.target, 0, pixels)
	c.Y.Origin = max(c.Y.Origin, min(v.target.Y.Origin, 0))
	if before, ok := v.rowStart(v.target.Y.Origin); ok && follow {
		after, _ := v.rowStart(c.Y.Origin)
		c.X.Origin += after - before
	}
	return c
}

// zoomed scales about a point on screen. Far out the diagonal is too thin to aim
// at, so it is kept in view where it would slip away.
func (v *Viewer) zoomed(c camera.Camera, factor, x, y float64) camera.Camera {
	l, plot := v.limits(), v.frame().Plot
	x, y = max(x-plot.X0, 0), max(y-plot.Y0, 0)
	far := c.Y.Scale < ReadableRow
	c = l.Zoom(c, factor, x, y)
	if start, ok := v.rowStart(c.Y.Unit(y)); ok && far && factor > 1 {
		if at := c.X.Pixel(start); at < 0 || at > l.X.Pixels {
			c.X.Origin = start - x/c.X.Scale
		}
	}
	return c
}

// centredOn puts a time in the middle of the screen, with the rows that start there.
func (v *Viewer) centredOn(time float64) camera.Camera {
	l, c := v.limits(), v.target
	c.X.Origin = time - l.X.Pixels/2/c.X.Scale
	if d, ok := v.view.(Diagonal); ok {
		c.Y.Origin = max(float64(d.RowAt(time))-l.Y.Pixels/2/c.Y.Scale, 0)
	}
	return c
}
