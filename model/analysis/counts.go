package analysis

import (
	"stagelight/model/analysis/mnemonic"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

// A classCount sums the sites of one class.
type classCount struct {
	fetched, retired, flushes, flushedOps int64
	commonest, worst                      peak
}

func (r *Result) classCounts() (counts [mnemonic.Classes]classCount) {
	for _, s := range r.sites.list {
		c, fetched := &counts[s.class], s.ops[pipeline.Retired]+s.ops[pipeline.Flushed]+s.ops[pipeline.Unfinished]
		c.fetched, c.retired = c.fetched+fetched, c.retired+s.ops[pipeline.Retired]
		c.flushes, c.flushedOps = c.flushes+s.flushes, c.flushedOps+s.flushedOps
		c.commonest.offer(fetched, s.first.place.Row, panel.WholeRow)
		if s.flushes > 0 {
			c.worst.offer(s.flushes, s.lastFlush, panel.WholeRow)
		}
	}
	return counts
}

func (r *Result) countsPanel() panel.Panel {
	retired := r.ops[pipeline.Retired]
	totals := panel.Facts("")
	fetched := totals.Add("Ops fetched", panel.Int(r.trace.Rows()))
	if r.trace.Rows() > 0 {
		fetched.Place = wholeRow(0)
	}
	totals.Add("Retired", panel.Int(retired)).Place = r.firstOp[pipeline.Retired].at()
	totals.Add("Flushed", panel.Int(r.ops[pipeline.Flushed])).Place = r.firstOp[pipeline.Flushed].at()
	totals.Add("Unfinished", panel.Int(r.ops[pipeline.Unfinished])).Place = r.firstOp[pipeline.Unfinished].at()
	totals.Add("Flushes", panel.Int(r.flushes)).Place = r.longest.at()
	totals.Add("Cycles", panel.Int(r.cycles())).Place = r.lastCycle.at()
	totals.Add("IPC", r.ipc()).Place = r.lastCycle.at()

	blocks, counts := []panel.Block{totals}, r.classCounts()
	for _, class := range [...]struct {
		mnemonic.Class
		title, flushes string
	}{
		{mnemonic.Branch, "Conditional branches", "Mispredicted"},
		{mnemonic.Jump, "Jumps, calls and returns", "Mispredicted"},
		{mnemonic.Store, "Stores", "Followed by a flush"},
		{mnemonic.Other, "Other ops", "Followed by a flush"},
	} {
		c, facts := &counts[class.Class], panel.Facts(class.title)
		facts.Add("Fetched", panel.Int(c.fetched)).Place = c.commonest.at()
		if c.fetched > 0 {
			facts.Add("Retired", panel.Int(c.retired)).Place = c.commonest.at()
			facts.Add(class.flushes, panel.Int(c.flushes)).Place = c.worst.at()
			facts.Add("Share of those retired", panel.Percent(float64(c.flushes), float64(c.retired))).Place = c.worst.at()
			facts.Add("Per 1,000 retired ops", ratio(1000*float64(c.flushes), float64(retired), 2)).Place = c.worst.at()
			facts.Add("Ops flushed", panel.Int(c.flushedOps)).Place = c.worst.at()
		}
		blocks = append(blocks, facts)
	}
	return panel.Panel{Title: "Counts", Blocks: append(blocks, panel.Text("",
		"A flush is a run of flushed ops in one thread, and is put down to the op before it. Classes come from the mnemonic in the label."))}
}
