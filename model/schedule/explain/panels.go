package explain

import (
	"fmt"
	"slices"

	"stagelight/model/causal"
	"stagelight/model/panel"
	"stagelight/model/schedule"
)

func (s *sheet) peakText() string {
	rank, level := s.peak()
	if s.overCap(level) {
		return amount(level) + " on " + s.rankName(rank) + ", over the cap"
	}
	return amount(level) + " on " + s.rankName(rank)
}

func (s *sheet) sizes() string {
	micros := panel.Int(s.Micros) + " micro-batch"
	if s.Micros > 1 {
		micros += "es"
	}
	return panel.Count(s.Ranks(), rankNoun(&s.Design)) + " × " + panel.Count(s.Design.Chunks, "chunk") + " × " + micros
}

func (d *Document) summaryPanel() panel.Panel {
	s := d.own
	facts := panel.Facts("", "Schedule", s.name, "Sizes", s.sizes(), "Blocks", panel.Int(len(s.Blocks)), "End time", s.outcome())
	if d.Stuck() {
		return panel.Panel{Title: "Summary", Blocks: []panel.Block{facts, s.costs()}}
	}
	peak := facts.Add("Peak memory", s.peakText())
	if d.design.Method.InSAPP() && d.design.Chunks > 1 && !d.design.Values[schedule.ParameterMemory].IsZero() {
		peak.Note = "as in SAPP-PPB, only the parameters of chunk 0 count"
	}
	return panel.Panel{Title: "Summary", Blocks: []panel.Block{facts, s.bubbleTable(), s.costs()}}
}

func (s *sheet) costs() panel.Block {
	facts := panel.Facts("Costs of a block", "Forward (F)", s.costOf(schedule.Forward), "Backward (B)", s.costOf(schedule.Backward))
	if recompute := s.timeRange(func(c *schedule.Costs) float64 { return c.Recompute }); recompute != "0" {
		facts.Add("Recompute, within B", recompute)
	}
	if s.Design.Method.Splits() {
		facts.Add("Input gradient (I)", s.costOf(schedule.Input))
		facts.Add("Weight gradient (W)", s.costOf(schedule.Weight))
	}
	if s.Design.Method.Overlaps() {
		facts.Add("Overlapped F and B", s.overlapCost())
	}
	if reading := s.Design.Transfers; reading == schedule.Free {
		facts.Add("Transfer", reading.String())
	} else {
		facts.Add("Transfer", amount(s.Design.Values[schedule.CommTime].Float())+", "+reading.String())
	}
	return facts
}

func (s *sheet) bubbleTable() panel.Block {
	b, table := s.bubbles(), panel.Table("Bubble, as a fraction of useful work", "Part", "#Bubble", "#Time")
	perRank := schedule.Useful(s.usage) / float64(s.Ranks())
	add := func(name string, part *float64, note string) {
		if part == nil {
			return
		}
		row := table.Add(name, fraction(*part), "0")
		if row.Note = note; fraction(*part) != fraction(0) {
			row.Cells[2], row.Bar = amount(*part*perRank), min(max(*part/max(b.Real, *part), 0), 1)
		}
	}
	comm := "the time gained with free transfers"
	if s.Estimated() {
		comm = "SAPP-PPB's estimate, from the sizes alone"
	}
	add("Real", &b.Real, "")
	add("Ideal", &b.Ideal, "with equal stages, no recompute and free transfers")
	add("Imbalance", &b.Imbalance, "what the other parts leave")
	add("Communication", b.Comm, comm)
	add("Recompute", b.Recompute, "")
	return table
}

// activity says what kind of work a block is.
func (s *sheet) activity(id schedule.ID) string {
	switch first, end := s.Cell(id); {
	case end-first > 1:
		return "overlapped blocks"
	case s.Blocks[id].Kind.Transfers():
		return "transfers"
	}
	return longNames[s.Blocks[id].Kind]
}

// shares sums a chain by a name for each block, and leads to the longest block of each.
func (s *sheet) shares(title, column string, chain []schedule.Segment, name func(schedule.ID) string) panel.Block {
	table, whole := panel.Table(title, column, "#Time", "#Share"), chain[len(chain)-1].End-chain[0].Start
	for _, share := range causal.Shares(chain, name) {
		row := table.Add(capital(share.Key), amount(share.Time), panel.Percent(share.Time, whole))
		row.Bar, row.Place = share.Time/whole, s.place(share.Longest.Node)
	}
	return table
}

func (d *Document) slowPanel() panel.Panel {
	s, p := d.own, panel.Panel{Title: "Why slow"}
	path := s.criticalPath()
	if len(path) == 0 {
		p.Blocks = append(p.Blocks, panel.Text("", "No block takes any time."))
		return p
	}
	names := make([]string, s.Ranks())
	busiest := 0
	for rank, u := range s.usage {
		if names[rank] = s.rankName(rank); u.Compute > s.usage[busiest].Compute {
			busiest = rank
		}
	}
	byRank := s.shares("Critical path by "+rankNoun(&s.Design), capital(rankNoun(&s.Design)), path, func(id schedule.ID) string { return names[s.Blocks[id].Rank] })
	p.Blocks = append(p.Blocks, panel.Text("", fmt.Sprintf(
		"The critical path is the chain of blocks that sets the end time of %s; only shortening it helps. No order can end before %s, the compute time of %s.",
		amount(s.End), amount(s.usage[busiest].Compute), names[busiest])),
		s.shares("Critical path by work", "Work", path, s.activity), byRank)
	return p
}

func (d *Document) ranksPanel() panel.Panel {
	s, noun := d.own, capital(rankNoun(&d.design.Design))
	table := panel.Table("", noun, "#Compute", "#Transfer", "#Idle", "#Peak memory")
	table.Sortable = true
	for rank, u := range s.usage {
		row := table.Add(capital(s.rankName(rank)), amount(u.Compute), amount(u.Transfer), amount(s.idle(rank)), amount(u.Peak))
		row.Keys, row.Place = []float64{float64(rank), u.Compute, u.Transfer, s.idle(rank), u.Peak}, s.place(u.PeakAt)
		if s.End > 0 {
			row.Bar = u.Compute / s.End
		}
		if s.overCap(u.Peak) {
			row.Note = "over the cap"
		}
	}
	return panel.Panel{Title: noun + "s", Blocks: []panel.Block{table}}
}

// why says what a block wants of the one that it waits for.
func (s *sheet) why(w schedule.Wait) string {
	switch kind := s.Blocks[w.Blocked].Kind; {
	case kind.Computes():
		return "needs " + s.describe(w.Awaited)
	case s.Reading == schedule.Blocking:
		return "must meet " + s.describe(w.Awaited)
	}
	return "waits for " + s.describe(w.Awaited)
}

// cycleSteps lists the cycle. Its steps alternate: a wait for another rank, and that rank's own order.
func (s *sheet) cycleSteps() panel.Block {
	steps := panel.Table("The cycle")
	add := func(id schedule.ID, reason string) {
		steps.Add(panel.Int(len(steps.Rows)+1) + ". " + s.describe(id) + " " + reason).Place = s.place(id)
	}
	for i, w := range s.cycle {
		add(w.Blocked, s.why(w))
		next := s.cycle[(i+1)%len(s.cycle)].Blocked
		if first, end := s.Cell(next); w.Awaited >= end {
			add(w.Awaited, "comes "+panel.Count(w.Awaited-end+1, "block")+" after "+s.blockName(next))
		} else if w.Awaited != next && w.Awaited >= first {
			add(w.Awaited, "overlaps with "+s.blockName(next))
		}
	}
	return steps
}

func (d *Document) deadlockPanel() panel.Panel {
	s, noun := d.own, rankNoun(&d.design.Design)
	ran := 0
	for rank, cursor := range s.Cursors {
		ran += int(cursor - s.First[rank])
	}
	p := panel.Panel{Title: "Why it hangs", Open: true, Blocks: []panel.Block{panel.Text("", fmt.Sprintf(
		"%s of %s blocks run. Then each step below waits for the next, and the last for the first. Times do not matter: only the order does.",
		panel.Int(ran), panel.Int(len(s.Blocks)))), s.cycleSteps()}}
	if s.victims != nil {
		rest := panel.Table("Other " + noun + "s that are stuck")
		for _, w := range s.victims {
			rest.Add(s.describe(w.Blocked) + " " + s.why(w)).Place = s.place(w.Blocked)
		}
		p.Blocks = append(p.Blocks, rest)
	}
	return p
}

func (d *Document) faultsPanel() panel.Panel {
	table := panel.Table("What PyTorch would refuse, or hang on")
	if len(d.design.Faults) == schedule.MaxFaults {
		table.Title = "The first " + panel.Int(schedule.MaxFaults) + " faults"
	}
	for _, f := range d.design.Faults {
		if row := table.Add(f.Reason); f.At != schedule.None {
			row.Note, row.Place = f.Where, d.own.place(f.At)
		}
	}
	return panel.Panel{Title: "Faults", Open: true, Blocks: []panel.Block{table}}
}

// faultsOf returns what is wrong with the blocks of a cell.
func (s *sheet) faultsOf(first, end schedule.ID) []schedule.Fault {
	return slices.DeleteFunc(slices.Clone(s.Design.Faults), func(f schedule.Fault) bool { return f.At < first || f.At >= end })
}
