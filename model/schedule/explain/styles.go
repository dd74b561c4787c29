package explain

import (
	"cmp"
	"strconv"

	"stagelight/model/schedule"
	"stagelight/model/timeline"
)

// The classes of span. Those of compute blocks are their kinds.
const (
	classOverlap = iota + int(schedule.Weight) + 1
	classSharding
	classUnrun
	classFault
	classWarmup
	classCooldown
	classAwaited
	classMemory
)

// classes names the colours. With one run in the picture, the legend also gives its costs.
func (d *Document) classes() []timeline.Class {
	classes := []timeline.Class{
		schedule.Forward: {Name: "forward", Hue: 262}, schedule.Backward: {Name: "backward", Hue: 80},
		schedule.Input: {Name: "I", Hue: 195}, schedule.Weight: {Name: "W", Hue: 140},
		classOverlap:  {Name: "overlap", Look: timeline.Outline, Hue: 320},
		classSharding: {Name: "sharding", Look: timeline.Waiting},
		classUnrun:    {Name: "never runs", Look: timeline.Ghost},
		classFault:    {Name: "in the cycle", Look: timeline.Alarming},
		classWarmup:   {Name: "warm-up", Look: timeline.Outline, Hue: 230},
		classCooldown: {Name: "cool-down", Look: timeline.Outline, Hue: 160},
		classAwaited:  {Name: "awaited", Look: timeline.Outline, Hue: 25},
		classMemory:   {Hue: 290},
	}
	if d.own.Failure == schedule.Invalid {
		classes[classFault].Name = "at fault"
	} else if d.others == nil && !d.Stuck() {
		for kind := range schedule.Weight + 1 {
			classes[kind].Name += " " + d.own.costOf(kind)
		}
		classes[classOverlap].Name += " " + d.own.overlapCost()
	}
	return classes
}

// cellStyle returns the number of the style of a block, or of the cell that it starts.
func (p *painter) cellStyle(id schedule.ID, b *schedule.Block) int32 {
	if len(p.special) > 0 && p.special[id] != 0 {
		marked := p.styleOf(id)
		if p.special[id] == classFault {
			marked.Class, marked.Shade, marked.Edge = classFault, 0, 0
		} else {
			marked.Edge = classAwaited + 1
		}
		return p.Styled(marked)
	}
	style := p.plainStyle(id, b)
	if !b.Joined {
		return style
	}
	lower := &p.Blocks[id+1]
	key := [3]int32{style, p.plainStyle(id+1, lower), lower.Micro - b.Micro}
	if p.pairs[key] == 0 {
		p.pairs[key] = p.Styled(p.styleOf(id)) + 1
	}
	return p.pairs[key] - 1
}

// plainStyle returns the style of a block by itself.
func (p *painter) plainStyle(id schedule.ID, b *schedule.Block) int32 {
	key := ((int(b.Chunk)*int(schedule.NumKinds)+int(b.Kind))*int(schedule.NumPhases) + int(b.Phase)) * 2
	if p.unrun(id) {
		key++
	}
	if p.styles[key] == 0 {
		p.styles[key] = p.Styled(p.looks(id)) + 1
	}
	return p.styles[key] - 1
}

func (p *painter) unrun(id schedule.ID) bool { return p.cycle != nil && !p.Ran(id) }

// styleOf returns the style of a cell.
func (p *painter) styleOf(id schedule.ID) timeline.Style {
	style := p.looks(id)
	if b := &p.Blocks[id]; b.Joined {
		style.Name = "overlapped " + style.Name
		style.Lower, style.LowerBy, style.Edge = p.plainStyle(id+1, &p.Blocks[id+1])+1, p.Blocks[id+1].Micro-b.Micro, cmp.Or(style.Edge, classOverlap+1)
	}
	return style
}

func (p *painter) looks(id schedule.ID) timeline.Style {
	b := &p.Blocks[id]
	style := timeline.Style{Name: longNames[b.Kind], Class: int(b.Kind), Numbered: b.Kind.HasMicro(), Prefix: shortNames[b.Kind]}
	if p.hasLanes() {
		style.Name = "chunk " + strconv.Itoa(int(b.Chunk)) + " " + style.Name
		style.Shade = 0.85 * float32(b.Chunk) / float32(max(p.Design.Chunks-1, 1))
	}
	switch {
	case b.Kind.Transfers():
		if style.Class, style.Shape = int(schedule.Forward), timeline.Outgoing; b.Kind >= schedule.SendBackward {
			style.Class = int(schedule.Backward)
		}
		if b.Kind.Receives() {
			style.Shape = timeline.Incoming
		}
	case !b.Kind.Computes():
		style.Class, style.Shape, style.Shade = classSharding, timeline.Instant, 0
	case p.phases && b.Phase == schedule.Warmup:
		style.Edge = classWarmup + 1
	case p.phases && b.Phase == schedule.Cooldown:
		style.Edge = classCooldown + 1
	}
	if p.unrun(id) {
		style.Class = classUnrun
	}
	return style
}
