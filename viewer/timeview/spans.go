package timeview

import (
	"strconv"

	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

const (
	triangleShare = 0.6  // of a row's height
	overHeight    = 7    // pixels, of a triangle on top of other spans
	dimming       = 0.78 // how far what is not lit fades into the background
)

func (p *painter) drawLane(track *timeline.Track, lane timeline.Lane, area scene.Rect, over bool) {
	f, thin, pixel := p.f, area.Height()*0.3, p.plot.Pixel()
	// Neighbours that look the same become one box, and a box that adds no pixel is dropped.
	var box scene.Rect
	var fill scene.Color
	var boxLit bool
	var shape timeline.Shape // the latest but for blocks, and where it is
	var lastShape float64
	flush := func() {
		if fill.A != 0 {
			p.plot.Fill(box, fill)
		}
	}
	for spans := range p.t.Spans(lane, p.from, p.to, p.grain) {
		for i := range spans {
			s := &spans[i]
			paint := p.colors.paint(s.Style)
			style := paint.style
			next := scene.Rect{X0: f.X(s.Start), Y0: area.Y0, X1: f.X(s.End), Y1: area.Y1}
			color, wide := paint.shades[int(s.Value*shades+0.5)], next.Width() > 2*grainPixels
			lit := p.lit != nil && p.lit(track, s)
			dimmed := p.lit != nil && !lit
			if dimmed {
				color = color.Mix(f.Theme.Background, dimming)
			}
			if style.Shape == timeline.Instant && (s.Count == 1 || !wide) || style.Shape != timeline.Block && s.Count == 1 && (next.Width() >= grainPixels || s.Start == s.End) {
				if next.X0 >= lastShape+grainPixels || style.Shape != shape || lit {
					p.drawShape(style.Shape, next, color, over)
					shape, lastShape = style.Shape, next.X0
				}
				continue
			}
			minor := paint.look == timeline.Waiting || style.Shape != timeline.Block
			if minor {
				next.Y0, next.Y1 = next.Y0+thin, next.Y1-thin
			}
			if !wide && (minor && !lit || dimmed && boxLit) && next.X1 <= box.X1 || over && !wide && s.Count > 1 {
				continue
			}
			if wide && s.Count == 1 {
				next.X1--
				p.decorate(s, next, dimmed)
			}
			if !wide && color == fill && next.X0 <= box.X1+0.5 && next.Y0 == box.Y0 {
				if next.X1 > box.X1 {
					box.X1 = next.X1
				}
				continue
			}
			if flush(); (minor || dimmed && boxLit) && fill.A != 0 {
				next.X0 = max(next.X0, min(box.X1, box.X0+1))
			}
			if box, fill, boxLit = next, color, lit; box.X1 < box.X0+pixel {
				box.X1 = box.X0 + pixel
			}
		}
	}
	flush()
}

func (p *painter) drawShape(shape timeline.Shape, box scene.Rect, color scene.Color, over bool) {
	if over { // along the bottom, clear of the label
		color = color.Mix(p.f.Theme.Ink, 0.4)
		box.Y0, box.Y1 = box.Y1-overHeight/triangleShare*0.8+1, box.Y1+overHeight/triangleShare*0.2+1
	}
	if shape == timeline.Instant {
		p.front.Triangle(box.X0, box.Y0+2, box.X0-4, box.Y1-2, box.X0+4, box.Y1-2, color.Mix(p.f.Theme.Text, 0.2))
		return
	}
	if box.Width() == 0 && shape == timeline.Outgoing {
		box.X0 -= 2 * grainPixels
	} else if box.Width() == 0 {
		box.X1 += 2 * grainPixels
	}
	// A triangle is drawn only if it lies within the plot, so its corners are moved there.
	plot := p.f.Plot
	x := func(at float64) float64 { return min(max(at, plot.X0+1), plot.X1-1) }
	y := func(share float64) float64 { return min(max(box.Y0+share*box.Height(), plot.Y0+1), plot.Y1-1) }
	base, tip := x(box.X0), x(box.X1)
	if shape == timeline.Incoming {
		base, tip = tip, base
	}
	p.front.Triangle(base, y(0.5-triangleShare/2), base, y(0.5+triangleShare/2), tip, y(0.5), color)
}

// decorate adds the label, the lower half and the edge of a span that is wide enough for them.
func (p *painter) decorate(s *timeline.Span, box scene.Rect, dimmed bool) {
	style, upper := p.t.Style(s.Style), box
	fade := func(c scene.Color) scene.Color {
		if dimmed {
			return c.Mix(p.f.Theme.Background, dimming)
		}
		return c
	}
	if style.Lower != 0 {
		lower := box
		lower.Y0, upper.Y1 = (box.Y0+box.Y1)/2, (box.Y0+box.Y1)/2
		p.front.Fill(lower, fade(p.colors.paint(style.Lower-1).fill))
		p.drawLabel(lower, style.Lower-1, s.Number+style.LowerBy, dimmed)
	}
	if p.drawLabel(upper, s.Style, s.Number, dimmed); style.Edge != 0 {
		p.front.Outline(box, 2, fade(p.colors.class(style.Edge-1)))
	} else if p.colors.paint(s.Style).ghostly {
		p.front.Outline(box, 1, fade(p.f.Theme.Neutral))
	}
}

func (p *painter) drawLabel(box scene.Rect, number, ordinal int32, dimmed bool) {
	style, font := p.t.Style(number), p.font
	x0, x1, ink := box.X0, box.X1, p.f.Theme.Ink
	if x0 < p.f.Plot.X0 || x1 > p.f.Plot.X1 {
		x0, x1 = max(x0, p.f.Plot.X0), min(x1, p.f.Plot.X1)
	}
	label, room := style.Name, 3.0
	if p.colors.paint(number).look == timeline.Waiting {
		ink, room = p.f.Theme.Dim, float64(len(label))+4
	} else if box.Height() < viewer.SmallText {
		font = p.front.Font(max(box.Height()+1, 8))
	}
	if style.Numbered {
		if label = strconv.Itoa(int(ordinal)); float64(len(style.Prefix)+len(label))*font.Width+2 <= x1-x0 {
			label = style.Prefix + label
		}
		room = float64(scene.Cells(label))
	} else {
		x0, x1 = x0+2, x1-1
	}
	if dimmed {
		ink = p.f.Theme.Dim.Fade(0.7)
	} else if p.colors.paint(number).ghostly {
		ink = p.f.Theme.Dim
	}
	if x1-x0 >= room*font.Width && p.f.Camera.Y.Scale >= viewer.ReadableRow {
		p.front.Text(x0, x1, (box.Y0+box.Y1)/2, scene.Centre, font, ink, label)
	}
}
