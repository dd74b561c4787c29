package timeview

import (
	"hash/fnv"

	"stagelight/model"
	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// shades is the number of steps from no work to all work in the colour of merged spans.
const shades = 6

// A paint is how the spans of one style look.
type paint struct {
	style   *timeline.Style
	fill    scene.Color
	shades  [shades + 1]scene.Color // by share of work
	look    timeline.Look
	ghostly bool // pale and framed
}

// A palette makes the paints of a theme as they are needed.
type palette struct {
	t      *timeline.Timeline
	theme  *theme.Theme
	paints model.Cache[*paint] // by style
}

func (v *View) colors(f *viewer.Frame) *palette {
	if v.palette == nil || v.palette.theme != f.Theme {
		v.palette = &palette{t: v.t, theme: f.Theme}
		v.palette.paints = model.NewCache(min(v.t.Styles(), 1<<16), v.palette.mix)
	}
	return v.palette
}

// NameColor returns the fill that a name has wherever colours come from names.
func NameColor(t *theme.Theme, name string) scene.Color {
	const colors = 38 // after which the series repeats
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name))
	return t.Series(int(hash.Sum32()>>8%colors)).Mix(t.Neutral, 0.15)
}

func (p *palette) class(class int) scene.Color {
	t := p.theme
	switch c := &p.t.Classes[class]; {
	case c.Look == timeline.Waiting:
		return t.Neutral.Mix(t.Background, 0.55)
	case c.Look == timeline.Alarming:
		return t.Bad
	case c.Look == timeline.Ghost && c.Hue == 0:
		return t.Neutral.Mix(t.Background, 0.75)
	case c.Hue != 0 && c.Look == timeline.Outline:
		return scene.LCh(0.58, 0.17, c.Hue)
	case c.Hue != 0:
		return t.Fill(c.Hue)
	default:
		return t.Category(class)
	}
}

func (p *palette) paint(number int32) *paint { return p.paints.Get(int(number)) }

func (p *palette) mix(number int) *paint {
	style := p.t.Style(int32(number))
	paint := &paint{style: style}
	if paint.look = p.t.Classes[style.Class].Look; paint.look == timeline.Varied {
		paint.fill = NameColor(p.theme, style.Name)
	} else {
		paint.fill = p.class(style.Class)
	}
	if paint.ghostly = paint.look == timeline.Ghost && p.t.Classes[style.Class].Hue == 0; !paint.ghostly {
		paint.fill = paint.fill.Mix(theme.Light.Background, 0.62*float64(style.Shade))
	}
	for i := range paint.shades {
		if paint.shades[i] = paint.fill; (paint.look == timeline.Working || paint.look == timeline.Varied) && style.Shape == timeline.Block {
			paint.shades[i] = p.theme.Neutral.Mix(p.theme.Background, 0.7).Mix(paint.fill, 0.3+0.7*float64(i)/shades)
		}
	}
	return paint
}
