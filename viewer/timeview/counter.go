package timeview

import (
	"math"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/timeline"
	"stagelight/viewer/scene"
)

// amount writes a counter's value.
func amount(value float64, c *timeline.Counter) string {
	text := panel.Number(value)
	if size := math.Abs(value); size > 0 && size < 0.1 || size >= 1e18 {
		text = strconv.FormatFloat(value, 'g', 4, 64)
	}
	return strings.TrimSpace(text + " " + c.Unit)
}

// drawCounter adds the steps of a counter between two heights, its cap and its peak.
func (p *painter) drawCounter(c *timeline.Counter, top, bottom float64) {
	f, low, high := p.f, min(c.Low, 0), max(c.Peak, c.Cap, c.Top, 0)
	top, bottom = top+3, bottom-1
	y := func(value float64) float64 {
		if high == low {
			return bottom
		}
		return bottom - (bottom-top)*(value/2-low/2)/(high/2-low/2)
	}
	line := f.Theme.Good
	if c.Class < len(p.t.Classes) && p.t.Classes[c.Class].Look != timeline.Varied {
		line = p.colors.class(c.Class)
	}
	fill, zero, capY := line.Mix(f.Theme.Background, 0.6), y(0), y(c.Cap)
	line = line.Mix(f.Theme.Text, 0.25)
	var box scene.Rect // of the steps within one pixel, or of one wide step
	flush := func() {
		p.plot.Fill(scene.Rect{X0: box.X0, Y0: min(box.Y0, zero), X1: box.X1, Y1: max(box.Y1, zero)}, fill)
		if c.Cap != 0 && box.Y0 < capY {
			p.plot.Fill(scene.Rect{X0: box.X0, Y0: box.Y0, X1: box.X1, Y1: capY}, f.Theme.Bad)
		} else {
			p.plot.Fill(scene.Rect{X0: box.X0, Y0: box.Y0, X1: box.X1, Y1: box.Y1 + 1}, line)
		}
	}
	started, before := false, 0.0
	for steps := range p.t.Spans(c.Steps, p.from, p.to, p.grain) {
		for i := range steps {
			x0, x1, at := f.X(steps[i].Start), f.X(steps[i].End), y(steps[i].Value)
			y0, y1 := at, at
			if started && steps[i].Count > 1 { // the two extremes of merged steps show as a band
				y0, y1 = min(at, before), max(at, before)
			}
			if before = at; started && x1-box.X0 <= 2 {
				box.X1, box.Y0, box.Y1 = x1, min(box.Y0, y0), max(box.Y1, y1)
				continue
			}
			if started {
				flush()
				x0 = max(x0, min(box.X0+1, x1-1)) // a brief extreme keeps its pixel
			}
			box, started = scene.Rect{X0: x0, Y0: y0, X1: x1, Y1: y1}, true
		}
	}
	if !started {
		return
	}
	if flush(); c.Cap != 0 {
		for x := f.Plot.X0; x < f.Plot.X1; x += 14 {
			p.front.Fill(scene.Rect{X0: x, Y0: capY, X1: x + 9, Y1: capY + 1}, f.Theme.Bad)
		}
	}
	p.drawPeak(c, min(max(y(c.Peak), top+5), bottom-7))
}

// drawPeak labels the peak where it is first reached, or at the nearer edge of the plot.
func (p *painter) drawPeak(c *timeline.Counter, y float64) {
	f, label, ink := p.f, "peak "+amount(c.Peak, c), p.f.Theme.Text
	if c.Cap != 0 && c.Peak > c.Cap {
		label, ink = label+", over the cap of "+amount(c.Cap, c), f.Theme.Bad
	}
	width, at := float64(scene.Cells(label))*p.font.Width+6, f.X(c.PeakTime)
	x := max(at+4, f.Plot.X0+2)
	if x+width > f.Plot.X1-12 {
		x = min(at-4, f.Plot.X1-12) - width
	}
	p.front.Fill(scene.Rect{X0: at - 1, Y0: y - 6, X1: at + 1, Y1: y + 6}, ink)
	p.front.Fill(scene.Rect{X0: x, Y0: y - 6, X1: x + width, Y1: y + 6}, f.Theme.Background.Fade(0.8))
	p.front.Text(x, x+width, y, scene.Centre, p.font, ink, label)
}
