package pipeview

import (
	"cmp"
	"maps"
	"strconv"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// A paint is how one kind of stage looks.
type paint struct {
	head, tail scene.Color // of its first cycle and of the rest
	ink        scene.Color
	count      scene.Color // of the cycle numbers on the tail
}

type paintKey struct {
	kind, thread int32
	flushed      bool
}

// A palette colours stages by the scheme that the user has chosen.
type palette struct {
	trace  *pipeline.Trace
	theme  *theme.Theme
	scheme string
	custom map[string]string
	// tint, if it is not transparent, is the colour of all stages.
	tint scene.Color

	recent [256]struct {
		key   paintKey
		paint *paint
	}
	ranks  []int // by kind: how many before it are not stalls
	depths map[int32]int
}

// prepare forgets all paints if the frame has another theme or scheme.
func (p *palette) prepare(f *viewer.Frame, tint scene.Color) {
	if s := f.Settings; p.theme != f.Theme || p.scheme != s.Scheme || p.tint != tint || !maps.Equal(p.custom, s.Colors) {
		*p = palette{trace: p.trace, theme: f.Theme, scheme: s.Scheme, custom: s.Colors, tint: tint}
	}
}

// of returns the paint of a stage of an op.
func (p *palette) of(kind int32, op *pipeline.Op) *paint {
	key := paintKey{kind: kind, flushed: op.Fate == pipeline.Flushed}
	slot := kind * 2
	if p.scheme == viewer.SchemeThread {
		key.thread, slot = op.Thread, slot+op.Thread*62
	}
	if key.flushed {
		slot++
	}
	entry := &p.recent[uint8(slot)]
	if entry.paint == nil || entry.key != key {
		entry.key, entry.paint = key, p.mix(key)
	}
	return entry.paint
}

func (p *palette) mix(key paintKey) *paint {
	t, fill := p.theme, p.fill(key.kind, key.thread)
	made := &paint{fill, fill.Mix(t.Background, 0.58), t.InkOn(fill), t.Text.Mix(fill, 0.35)}
	if muted := t.Muted(fill); key.flushed {
		made = &paint{muted, muted.Mix(t.Background, 0.45), t.Dim, t.Dim.Mix(muted, 0.4)}
	}
	if p.tint.A != 0 {
		opacity := float64(p.tint.A) / 255
		made = &paint{made.head.Fade(opacity), made.tail.Fade(opacity), made.ink.Fade(opacity), made.count.Fade(opacity)}
	}
	return made
}

func (p *palette) fill(kind, thread int32) scene.Color {
	t, k := p.theme, p.trace.Kinds[kind]
	if p.tint.A != 0 {
		return scene.Color{R: p.tint.R, G: p.tint.G, B: p.tint.B, A: 255}
	}
	switch p.scheme {
	case viewer.SchemeOrange:
		return scene.Hex(0xffa500)
	case viewer.SchemeBlue:
		return scene.Hex(0x4169e1)
	case viewer.SchemeThread:
		return t.Category(int(thread)).Mix(t.Background, 0.12*float64(p.depth(kind)%4))
	case viewer.SchemeCustom:
		if text := cmp.Or(p.custom[p.key(kind)], p.custom[viewer.OtherStages]); len(text) == len("#rrggbb") {
			if rgb, err := strconv.ParseUint(text[1:], 16, 32); err == nil {
				return scene.Hex(uint32(rgb))
			}
		}
	}
	switch {
	case k.Stall():
		return t.Neutral
	case p.scheme == viewer.SchemeDepth:
		return t.Series(p.depth(kind))
	}
	return t.Series(p.rank(kind))
}

// rank counts stages in their order of first appearance, which is pipeline
// order, so an op runs through the hues from left to right.
func (p *palette) rank(kind int32) int {
	for n := len(p.ranks); n <= int(kind); n++ {
		switch {
		case n == 0:
			p.ranks = append(p.ranks, 0)
		case p.trace.Kinds[n-1].Stall():
			p.ranks = append(p.ranks, p.ranks[n-1])
		default:
			p.ranks = append(p.ranks, p.ranks[n-1]+1)
		}
	}
	return p.ranks[kind]
}

// depth returns the fewest stages of any length that come before a stage in its
// lane, among the first ops.
func (p *palette) depth(kind int32) int {
	if p.depths == nil {
		p.depths = map[int32]int{}
		for row := range min(p.trace.Rows(), 4*reach) {
			before := map[uint16]int{}
			for _, s := range p.trace.Op(row).Stages {
				if depth, seen := p.depths[s.Kind]; !seen || before[s.Lane] < depth {
					p.depths[s.Kind] = before[s.Lane]
				}
				if s.End > s.Start {
					before[s.Lane]++
				}
			}
		}
	}
	if depth, seen := p.depths[kind]; seen {
		return depth
	}
	return p.rank(kind)
}

// key names a stage among the custom colours.
func (p *palette) key(kind int32) string {
	k := p.trace.Kinds[kind]
	return p.trace.Lanes[k.Lane] + "/" + p.trace.Name(k)
}

// Colors implements [viewer.Colored].
func (v *View) Colors(f *viewer.Frame) (fields []panel.Field) {
	const most = 64
	p := palette{trace: v.trace}
	p.prepare(f, scene.Color{})
	for kind := range int32(min(len(v.trace.Kinds), most)) {
		label := v.stageName(pipeline.Stage{Kind: kind, Lane: v.trace.Kinds[kind].Lane})
		fields = append(fields, panel.Field{Key: p.key(kind), Label: label, Input: panel.InputColor, Value: p.fill(kind, 0).CSS()[:len("#rrggbb")]})
	}
	return fields
}
