package pipeview

import (
	"stagelight/model/pipeline"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// A paint is how one kind of stage looks.
type paint struct {
	head, tail scene.Color // of its first cycle and of the rest
	ink        scene.Color
	count      scene.Color // of the cycle numbers on the tail
}

// A palette colours stages in their order of first appearance, which is
// pipeline order, so an op runs through the hues from left to right.
type palette struct {
	theme  *theme.Theme
	paints [][2]paint // by kind: kept, flushed
	next   int
}

// of returns the paint of a stage of an op.
func (p *palette) of(t *theme.Theme, kinds []pipeline.Kind, kind int32, fate pipeline.Fate) *paint {
	if p.theme != t {
		*p = palette{theme: t}
	}
	for len(p.paints) <= int(kind) {
		p.add(kinds[len(p.paints)])
	}
	if fate == pipeline.Flushed {
		return &p.paints[kind][1]
	}
	return &p.paints[kind][0]
}

func (p *palette) add(kind pipeline.Kind) {
	t := p.theme
	fill := t.Neutral
	if !kind.Stall() {
		fill = t.Series(p.next)
		p.next++
	}
	muted := t.Muted(fill)
	p.paints = append(p.paints, [2]paint{
		{fill, fill.Mix(t.Background, 0.58), t.Ink, t.Text.Mix(fill, 0.35)},
		{muted, muted.Mix(t.Background, 0.45), t.Dim, t.Dim.Mix(muted, 0.4)},
	})
}
