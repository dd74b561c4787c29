package explain

import (
	"cmp"
	"math"
	"slices"

	"stagelight/model"
	"stagelight/model/schedule"
	"stagelight/model/timeline"
)

func (d *Document) sheets() []*sheet { return append([]*sheet{d.own}, d.others...) }

func (d *Document) publish(sink model.Sink) {
	if sink == model.Discard {
		return
	}
	w := d.drawing()
	h := timeline.Header{Unit: "time, simulated", Tracks: rankNoun(&d.design.Design) + "s", Classes: d.classes()}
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
	end    float64
	tucked []int32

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
	for rank := range s.Ranks() {
		p.Track(capital(s.rankName(rank)), int32(s.firstKey+rank))
		p.addLine(rank)
		for _, id := range critical[rank] {
			if s.lefts[id] < s.rights[id] {
				p.Mark(s.lefts[id], s.rights[id])
			}
		}
	}
}

func (p *painter) addLine(rank int) {
	first, line, compact := p.First[rank], p.Line(rank), p.mode == compactMode
	lefts, rights, key := p.lefts[first:], p.rights[first:], int32(p.firstKey+rank)
	p.tucked = p.tucked[:0]
	for i := range line {
		b, item, lane := &line[i], int32(i), 0
		switch {
		case lefts[i] > p.end, i > 0 && line[i-1].Joined:
			continue
		case b.Kind.Computes():
		case !p.transfers && p.special[first+item] == 0:
			continue
		case lefts[i] == rights[i]:
			lane = timeline.Over
		}
		if compact && lane == timeline.Over {
			p.tucked = append(p.tucked, item)
		} else {
			p.AddNumbered(lane, lefts[i], rights[i], p.cellStyle(first+item, b), item, b.Micro)
		}
		if p.arrows && b.Kind.Sends() && p.Ran(first+item) {
			p.addArrow(first+item, timeline.End{Time: (lefts[i] + rights[i]) / 2, Key: key, Item: item})
		}
	}
	// A send that was put off is drawn in its block, and so out of turn.
	slices.SortFunc(p.tucked, func(a, b int32) int { return cmp.Or(cmp.Compare(lefts[a], lefts[b]), int(a-b)) })
	for _, item := range p.tucked {
		p.AddNumbered(timeline.Over, lefts[item], rights[item], p.cellStyle(first+item, &line[item]), item, line[item].Micro)
	}
}

func (p *painter) addArrow(send schedule.ID, from timeline.End) {
	receive := p.Partner(send)
	rank := p.Blocks[receive].Rank
	to := timeline.End{Time: (p.lefts[receive] + p.rights[receive]) / 2, Key: int32(p.firstKey) + int32(rank), Item: receive - p.First[rank]}
	if p.Reading == schedule.NonBlocking && p.mode == timelineMode {
		// The receive was posted at any time; the arrow shows when the data arrives.
		to.Time = from.Time + p.Delivers(send) - p.Ends[send]
	}
	p.Flow(timeline.Flow{From: from, To: to})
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
