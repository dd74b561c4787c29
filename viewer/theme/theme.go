// Package theme holds the colours of the canvas. Those of the DOM around it are in the style sheet.
package theme

import (
	"math"

	"stagelight/viewer/scene"
)

// A Theme is a set of colours.
type Theme struct {
	Background, Pane scene.Color // of the plot, and of the labels, ruler and overview
	Grid, Border     scene.Color
	Text, Dim        scene.Color
	Ink              scene.Color // text on a filled box
	Accent, Selected scene.Color // the selection's outline and its row
	Good, Bad, Warn  scene.Color // work that counted, work thrown away, work left open
	Neutral          scene.Color // stalls and waiting

	lightness, chroma float64 // of fills
	stroke            float64 // the lightness of lines
}

// The two themes.
var (
	Light = &Theme{
		Background: scene.Hex(0xffffff), Pane: scene.Hex(0xf7f8fa), Grid: scene.Hex(0xeef0f4), Border: scene.Hex(0xd9dde5),
		Text: scene.Hex(0x1d2330), Dim: scene.Hex(0x6b7385), Ink: scene.Hex(0x161b26),
		Accent: scene.Hex(0x2457e6), Selected: scene.Hex(0xe4ecff),
		Good: scene.Hex(0x4f83e8), Bad: scene.Hex(0xe0603a), Warn: scene.Hex(0xb57d00), Neutral: scene.Hex(0xaab1bf),
		lightness: 0.80, chroma: 0.115, stroke: 0.58,
	}
	Dark = &Theme{
		Background: scene.Hex(0x11141a), Pane: scene.Hex(0x171b23), Grid: scene.Hex(0x1d222c), Border: scene.Hex(0x2b3240),
		Text: scene.Hex(0xdde2ec), Dim: scene.Hex(0x8891a4), Ink: scene.Hex(0x0d1016),
		Accent: scene.Hex(0x8fb1ff), Selected: scene.Hex(0x1f2b47),
		Good: scene.Hex(0x5f93f5), Bad: scene.Hex(0xf2805a), Warn: scene.Hex(0xe3b341), Neutral: scene.Hex(0x737c8e),
		lightness: 0.745, chroma: 0.12, stroke: 0.73,
	}
)

// Series returns the nth of an endless series of fills. Neighbours differ in
// lightness as well as hue, so they stay apart in grey and for colour-blind readers.
func (t *Theme) Series(n int) scene.Color {
	const firstHue, hueStep = 275, -38
	return scene.LCh(t.lightness+0.09*(float64(n%2)-0.5), t.chroma, float64(firstHue+n*hueStep%360))
}

// categories differ in lightness enough to stay apart with any one kind of cone missing.
var categories = [...]struct{ lightness, chroma, hue float64 }{
	{0.69, 0.13, 265}, {0.87, 0.13, 155}, {0.81, 0.15, 79}, {0.82, 0.12, 305}, {0.75, 0.12, 190}, {0.64, 0.11, 345},
}

// Category returns the nth of a few fills that have no order, as far apart as they can be.
func (t *Theme) Category(n int) scene.Color {
	c := categories[n%len(categories)]
	return scene.LCh(c.lightness, c.chroma, c.hue+float64(n/len(categories))*25)
}

// Fill returns the category that is nearest to a hue, in degrees.
func (t *Theme) Fill(hue float64) scene.Color {
	away := func(n int) float64 { return math.Abs(math.Remainder(categories[n].hue-hue, 360)) }
	nearest := 0
	for n := range categories {
		if away(n) < away(nearest) {
			nearest = n
		}
	}
	return t.Category(nearest)
}

// Stroke returns a colour of a hue, in degrees, for thin lines on the background. Hue 0 is grey.
func (t *Theme) Stroke(hue float64) scene.Color {
	if hue == 0 {
		return t.Dim
	}
	return scene.LCh(t.stroke, t.chroma+0.03, hue)
}

// InkOn returns a colour for text on a fill.
func (t *Theme) InkOn(fill scene.Color) scene.Color {
	if 2*int(fill.R)+7*int(fill.G)+int(fill.B) < 1150 {
		return Light.Background
	}
	return t.Ink
}

// Muted returns a fill as it looks on work that was thrown away.
func (t *Theme) Muted(c scene.Color) scene.Color {
	return c.Mix(t.Neutral, 0.55).Mix(t.Background, 0.6)
}
