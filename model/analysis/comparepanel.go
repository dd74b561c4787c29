package analysis

import (
	"cmp"
	"slices"
	"strconv"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

const (
	mostChanges     = 10
	mostDifferences = 100
)

func (c *comparer) panel() panel.Panel {
	return panel.Panel{Title: "Compare", Blocks: withoutEmpty(
		c.totals(), c.divergence(),
		c.changes("Where B loses most", c.regressions, 1), c.changes("Where B gains most", c.gains, -1),
		c.differences(),
	)}
}

func (c *comparer) totals() panel.Block {
	a, b := c.a, c.b
	table := panel.Table("", "", "#A", "#B", "#B − A")
	add := func(name string, inA, inB int64, place peak) {
		table.Add(name, panel.Int(inA), panel.Int(inB), signed(inB-inA)).Place = place.at()
	}
	add("Cycles", a.cycles(), b.cycles(), a.lastCycle)
	add("Retired", a.ops[pipeline.Retired], b.ops[pipeline.Retired], a.firstOp[pipeline.Retired])
	add("Flushed", a.ops[pipeline.Flushed], b.ops[pipeline.Flushed], a.firstOp[pipeline.Flushed])
	add("Flushes", a.flushes, b.flushes, a.longest)
	table.Add("IPC", a.ipc(), b.ipc(), "").Place = a.lastCycle.at()

	switch lag, matched := c.last.Lag, "Over the "+panel.Count(c.matched, "op")+" that both retire, B "; {
	case c.matched == 0:
		table.Text = "The runs share no sequence of instructions, so they cannot be aligned."
	case lag > 0:
		table.Text = matched + "takes " + panel.Count(lag, "cycle") + " more than A."
	case lag < 0:
		table.Text = matched + "takes " + panel.Count(-lag, "cycle") + " less than A."
	default:
		table.Text = matched + "takes as long as A."
	}
	if len(a.trace.Threads) > 1 {
		table.Text += " Only thread " + panel.Shorten(a.trace.Threads[a.thread], 20) + " is aligned."
	}
	return table
}

func (c *comparer) divergence() panel.Block {
	facts, a := panel.Facts("First divergence"), c.a.trace
	if c.matched == 0 {
		return facts
	}
	retires := func(name string, trace *pipeline.Trace, row int) string {
		if row == pipeline.NoRow {
			return name + " has ended"
		}
		return name + ": " + oneLine(trace.Label(row))
	}
	if rowA := c.firstSplit[0]; c.divergences == 0 {
		facts.Add("Instructions", "the same throughout").Place = wholeRow(int(c.last.Row))
	} else {
		note := joinNote(retires("A", a, rowA), retires("B", c.b.trace, c.firstSplit[1]),
			"In all, "+panel.Count(c.unmatched[0], "op")+" only in A and "+panel.Int(c.unmatched[1])+" only in B")
		if rowA == pipeline.NoRow {
			rowA = int(c.last.Row)
		}
		row := facts.Add("Instructions", "at op "+strconv.FormatInt(a.Op(rowA).ID, 10))
		row.Note, row.Place = note, wholeRow(rowA)
	}
	if p := c.firstLag; p.Lag == 0 {
		facts.Add("Timing", "the same throughout").Place = wholeRow(int(c.last.Row))
	} else {
		when := panel.Count(p.Lag, "cycle") + " later"
		if p.Lag < 0 {
			when = panel.Count(-p.Lag, "cycle") + " sooner"
		}
		row := facts.Add("Timing", "op "+strconv.FormatInt(a.Op(int(p.Row)).ID, 10)+" retires "+when+" in B")
		row.Note, row.Place = oneLine(a.Label(int(p.Row))), wholeRow(int(p.Row))
	}
	return facts
}

func (c *comparer) changes(title string, list ranking, sign int64) panel.Block {
	table := panel.Table(title, "#Near op", "#Cycle in A", "#B − A")
	for _, change := range list[:min(len(list), mostChanges)] {
		op := c.a.trace.Op(change.place.Row)
		row := table.Add(strconv.FormatInt(op.ID, 10), panel.Int(op.Done), signed(sign*change.cycles))
		row.Note, row.Place = oneLine(c.a.trace.Label(op.Row)), &change.place
		row.Bar = share(float64(change.cycles), float64(list[0].cycles))
	}
	return table
}

// A difference is one instruction in both runs. In one of them it may be an empty site.
type difference struct{ a, b *site }

func (d difference) size() int64 { return max(d.b.held-d.a.held, d.a.held-d.b.held) }

// pairSites returns the instructions whose cost differs, by how much it does.
func (c *comparer) pairSites() []difference {
	type key struct{ thread, instruction string }
	keyOf := func(l *ledger, s *site) key {
		if len(c.a.trace.Threads) == 1 && len(c.b.trace.Threads) == 1 {
			return key{"", s.key[threadSize:]}
		}
		return key{l.trace.Threads[s.thread], s.key[threadSize:]}
	}
	var pairs []difference
	index, none := map[key]int{}, &site{}
	for _, s := range c.a.sites.ranked() {
		index[keyOf(c.a.ledger, s)] = len(pairs)
		pairs = append(pairs, difference{s, none})
	}
	for _, s := range c.b.sites.ranked() {
		if i, ok := index[keyOf(c.b.ledger, s)]; ok {
			pairs[i].b = s
		} else {
			pairs = append(pairs, difference{none, s})
		}
	}
	pairs = slices.DeleteFunc(pairs, func(d difference) bool { return d.size() == 0 })
	slices.SortStableFunc(pairs, func(d, e difference) int { return cmp.Compare(e.size(), d.size()) })
	return pairs
}

func (c *comparer) differences() panel.Block {
	table := panel.Table("Cycles held, by instruction", "PC", "#A", "#B", "#B − A")
	table.Sortable = true
	if c.RowsA == 0 {
		return table
	}
	pairs := c.pairSites()
	for _, d := range pairs[:min(len(pairs), mostDifferences)] {
		worse, book, name, place := d.a, c.a, "A", d.a.place()
		if d.b.held > d.a.held {
			worse, book, name, place = d.b, c.b, "B", wholeRow(c.ToA(d.b.place().Row))
		}
		row := table.Add(worse.name(), panel.Int(d.a.held), panel.Int(d.b.held), signed(d.b.held-d.a.held))
		row.Note = joinNote(book.caption(worse), name+": "+book.why(worse))
		row.Bar, row.Place = share(float64(d.size()), float64(pairs[0].size())), place
	}
	return table
}
