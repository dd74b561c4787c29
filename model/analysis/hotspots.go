package analysis

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

const mostHotSpots = 200

// explain words a reason so that it can follow a number of cycles.
func (l *ledger) explain(why reason) string {
	switch why {
	case refilling:
		return "recovering from flushes"
	case fetchedLate:
		return "waiting to be fetched"
	}
	return "in " + stageName(&l.trace.Names, int32(why)) + " (" + l.shape.roles[why].String() + ")"
}

// chiefCosts returns the few reasons that make up most of what a site costs.
func (s *site) chiefCosts() []cost {
	costs := slices.SortedStableFunc(slices.Values(s.costs), func(a, b cost) int { return cmp.Compare(b.cycles, a.cycles) })
	n := min(len(costs), 1)
	for n < min(len(costs), 3) && costs[n].cycles >= (s.held+9)/10 {
		n++
	}
	return costs[:n]
}

// why lists the chief reasons for a site's cost.
func (l *ledger) why(s *site) string {
	var parts []string
	for i, c := range s.chiefCosts() {
		cycles := panel.Int(c.cycles)
		if i == 0 {
			cycles = panel.Count(c.cycles, "cycle")
		}
		parts = append(parts, cycles+" "+l.explain(c.reason))
	}
	return strings.Join(parts, ", ")
}

func (l *ledger) onThread(s *site) string {
	if len(l.trace.Threads) < 2 {
		return ""
	}
	return " on thread " + panel.Shorten(l.trace.Threads[s.thread], 20)
}

// caption completes [site.name].
func (l *ledger) caption(s *site) string { return strings.TrimSpace(s.text + l.onThread(s)) }

func (r *Result) siteTable(most int) panel.Block {
	table := panel.Table("", "PC", "#Held", "#Count", "#Flushes", "#Latency", "#Worst")
	for _, s := range r.ranked[:min(len(r.ranked), most)] {
		retired := s.ops[pipeline.Retired]
		row := table.Add(s.name(), panel.Int(s.held), panel.Int(retired), panel.Int(s.flushes), ratio(s.latency, float64(retired), 1), panel.Int(s.slowest.value))
		row.Note = joinNote(r.caption(s), r.why(s))
		row.Bar, row.Place = share(float64(s.held), float64(r.ranked[0].held)), s.place()
	}
	return table
}

// verdict says which instruction costs the most cycles, and why.
func (r *Result) verdict() panel.Block {
	const title = "Costliest instruction"
	if len(r.ranked) == 0 || r.ranked[0].held == 0 {
		return panel.Text(title, "None stands out: no instruction holds up retirement for a whole cycle.")
	}
	s, facts := r.ranked[0], panel.Facts(title)
	retired := s.ops[pipeline.Retired]
	facts.Add("Instruction", s.title()+r.onThread(s)).Place = s.place()
	facts.Add("Cost", panel.Count(s.held, "cycle")+" in which nothing retires, "+panel.Percent(float64(s.held), float64(r.cycles()))+" of the run").Place = s.place()
	facts.Add("Why", r.why(s)).Place = s.place()
	runs := panel.Count(retired, "time")
	if s.flushes > 0 {
		runs += ", causing " + countFlushes(s.flushes) + " of " + panel.Count(s.flushedOps, "op")
	}
	facts.Add("Retires", runs).Place = s.first.at()
	facts.Add("Latency", ratio(s.latency, float64(retired), 1)+" cycles on average, "+panel.Int(s.slowest.value)+" at worst").Place = s.slowest.at()
	return facts
}

// context names the largest loss of all, which may be spread too thinly to head the table.
func (r *Result) context() panel.Block {
	facts, chief := panel.Facts("All instructions together"), refilling
	for i := range r.losses {
		if why := reason(i) + refilling; r.slotsLost(why) > r.slotsLost(chief) {
			chief = why
		}
	}
	if _, all := r.parts(); r.slotsLost(chief) > 0 {
		facts.Add("Largest loss", panel.Percent(r.slotsLost(chief), all)+" of the run "+r.explain(chief)).Place = r.losses[chief-refilling].worst.at()
	}
	return facts
}

// hang points at a core that has stopped, which no retired op can be blamed for.
func (r *Result) hang() panel.Block {
	facts, idle := panel.Facts("Retirement stops"), r.trace.End-1-r.lastCycle.value
	if idle > max(r.cycles()/10, 100) && (len(r.gaps) == 0 || idle > r.gaps[0].cycles) {
		row := facts.Add("At cycle "+panel.Int(r.lastCycle.value+1), "Nothing retires in the last "+panel.Count(idle, "cycle")+", which no table counts.")
		row.Place = wholeRow(min(r.lastCycle.place.Row+1, r.trace.Rows()-1))
	}
	return facts
}

func (r *Result) hotSpotsPanel() panel.Panel {
	table := r.siteTable(mostHotSpots)
	table.Title, table.Sortable = "Instructions", true
	table.Text = "Held: cycles in which nothing retires because of this instruction. Latency: mean cycles from fetch to retirement."
	if len(r.ranked) > mostHotSpots {
		table.Title = "The costliest " + strconv.Itoa(mostHotSpots) + " of " + panel.Count(len(r.ranked), "instruction")
	}
	if len(r.sites.byKey) == maxSites {
		table.Text += " Only the first " + panel.Int(maxSites) + " different instructions are told apart."
	}
	return r.panelOf("Hot spots", r.hang(), r.verdict(), r.context(), table)
}
