package explain

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"stagelight/model"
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
		classCooldown: {Name: "cool-down", Look: timeline.Outline, Hue: 60},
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

func (d *Document) sheets() []*sheet { return append([]*sheet{d.own}, d.others...) }

func (d *Document) publish(sink model.Sink) {
	if sink == model.Discard {
		return
	}
	w := d.drawing()
	h := timeline.Header{Unit: "time, simulated", Tracks: rankNoun(&d.design) + "s", Classes: d.classes()}
	for i, s := range d.sheets() {
		s.firstKey = i * keysPerSheet
		h.End = max(h.End, s.layOut(w))
	}
	h.Tick = math.Pow10(int(math.Floor(math.Log10(max(h.End, 1/schedule.MaxValue)/float64(len(d.own.Line(0))))) - 2))
	h.Resolution = min(h.Tick, 0.001) // rounded times seal faster; the details and the exports have the exact ones
	if !w.showsTime() {
		h.Unit = "width, " + w.mode
	}
	if w.mode == timelineMode {
		h.Gaps = "idle"
	}
	if !d.Stuck() {
		if h.Caption = "end " + amount(d.own.End) + ", bubble " + fraction(d.own.bubbles().Real); w.critical {
			h.Marked = "critical path"
		}
		if d.own.hasLanes() {
			h.Caption += "; later chunks are paler"
		}
	} else if slices.Max(d.own.rights) > h.End {
		h.Caption = "later blocks are left out"
	}
	p := painter{Builder: timeline.NewBuilder(sink, h), drawing: w, end: h.End}
	for _, s := range d.sheets() {
		if d.others == nil {
			p.Group("")
		} else {
			p.Group(s.name + ": " + s.outcome())
		}
		p.addSheet(s)
	}
	if w.memory && !d.Stuck() {
		if d.others == nil {
			p.Group("Memory")
		} else {
			p.Group("Memory: " + d.own.name)
		}
		p.addMemory(d.own)
	}
	p.Close()
}

// A painter writes sheets to a timeline.
type painter struct {
	*timeline.Builder
	drawing
	end float64

	// Of the sheet in hand:
	*sheet
	styles  []int32 // by chunk, kind, phase and whether it ran; plus one
	pairs   map[[3]int32]int32
	special map[schedule.ID]int // the class that marks a block of a fault or a cycle
}

func (p *painter) addSheet(s *sheet) {
	p.sheet, p.pairs, p.special = s, map[[3]int32]int32{}, map[schedule.ID]int{}
	p.styles = make([]int32, max(s.Design.Chunks, 2)*int(schedule.NumKinds)*int(schedule.NumPhases)*2)
	if s.Failure == schedule.Invalid {
		for _, f := range s.Design.Faults {
			p.mark(f.At, classFault)
		}
	}
	for _, w := range s.cycle {
		if s.Blocks[w.Awaited].Kind.Computes() {
			p.mark(w.Awaited, classAwaited)
		} else {
			p.mark(w.Awaited, classFault) // a triangle has no edge
		}
	}
	for _, w := range s.cycle {
		p.mark(w.Blocked, classFault)
		p.Flow(timeline.Flow{From: s.middle(w.Blocked), To: s.middle(w.Awaited), Alarming: true})
	}
	critical := make([][]schedule.ID, s.Ranks())
	if p.critical {
		for _, segment := range s.criticalPath() {
			rank := s.Blocks[segment.Node].Rank
			critical[rank] = append(critical[rank], segment.Node)
		}
	}
	var tucked []schedule.ID
	for rank := range s.Ranks() {
		p.Track(capital(s.rankName(rank)), int32(s.firstKey+rank))
		tucked = tucked[:0]
		for id := s.First[rank]; id < s.First[rank+1]; id++ {
			switch b := &s.Blocks[id]; {
			case s.lefts[id] > p.end, id > 0 && s.Blocks[id-1].Joined:
			case b.Kind.Computes():
				p.addBlock(0, id)
			case !p.transfers && p.special[id] == 0:
			case p.mode == compactMode:
				tucked = append(tucked, id)
			case s.lefts[id] == s.rights[id]:
				p.addBlock(timeline.Over, id)
			default:
				p.addBlock(0, id)
			}
		}
		slices.SortFunc(tucked, func(a, b schedule.ID) int { return cmp.Or(cmp.Compare(s.lefts[a], s.lefts[b]), int(a-b)) })
		for _, id := range tucked {
			p.addBlock(timeline.Over, id)
		}
		for _, id := range critical[rank] {
			if s.lefts[id] < s.rights[id] {
				p.Mark(s.lefts[id], s.rights[id])
			}
		}
	}
}

func (p *painter) mark(id schedule.ID, class int) {
	if id != schedule.None {
		id, _ = p.Cell(id)
		p.special[id] = class
	}
}

// middle returns where an arrow meets a block.
func (s *sheet) middle(id schedule.ID) timeline.End {
	rank := int(s.Blocks[id].Rank)
	first, _ := s.Cell(id)
	return timeline.End{Time: (s.lefts[id] + s.rights[id]) / 2, Key: int32(s.firstKey + rank), Item: first - s.First[rank]}
}

func (p *painter) addBlock(lane int, id schedule.ID) {
	b := &p.Blocks[id]
	style := p.plainStyle(id)
	if b.Joined {
		key := [3]int32{style, p.plainStyle(id + 1), p.Blocks[id+1].Micro - b.Micro}
		if style = p.pairs[key] - 1; style < 0 {
			style = p.Styled(p.styleOf(id))
			p.pairs[key] = style + 1
		}
	}
	if p.Failure != "" {
		if class := p.special[id]; class != 0 {
			marked := p.styleOf(id)
			if class == classFault {
				marked.Class, marked.Shade, marked.Edge = classFault, 0, 0
			} else {
				marked.Edge = classAwaited + 1
			}
			style = p.Styled(marked)
		}
	}
	p.AddNumbered(lane, p.lefts[id], min(p.rights[id], p.end), style, id-p.First[b.Rank], b.Micro)
	if !p.arrows || !b.Kind.Sends() || p.Failure != "" && !p.Ran(id) {
		return
	}
	flow := timeline.Flow{From: p.middle(id), To: p.middle(p.Partner(id))}
	if p.Reading == schedule.NonBlocking && p.mode == timelineMode {
		// The receive was posted at any time; the arrow shows when the data arrives.
		flow.To.Time = flow.From.Time + p.Delivers(id) - p.Ends[id]
	}
	p.Flow(flow)
}

// plainStyle returns the style of a block by itself.
func (p *painter) plainStyle(id schedule.ID) int32 {
	b := &p.Blocks[id]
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
		style.Lower, style.LowerBy, style.Edge = p.plainStyle(id+1)+1, p.Blocks[id+1].Micro-b.Micro, cmp.Or(style.Edge, classOverlap+1)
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

func (p *painter) addMemory(s *sheet) {
	_, top := s.peak()
	counter := timeline.Counter{Class: classMemory, Cap: s.Design.Values[schedule.MemoryCap].Float(), Top: top, Rows: 2}
	if s.Ranks() > 8 {
		counter.Rows = 1
	}
	for rank := range s.Ranks() {
		p.Counter(capital(s.rankName(rank)), int32(schedule.MaxRanks+rank), counter)
		p.Step(0, s.Resting(rank))
		for id, level := range s.Memory(rank) {
			p.Step(s.rights[id], level)
		}
	}
}
