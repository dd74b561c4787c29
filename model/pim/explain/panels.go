package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim"
	"stagelight/model/pim/timing"
)

// mostRows bounds the tables that could have a row for each pair of cores.
const mostRows = 20

func (d *Document) latency() string {
	if d.Stuck() {
		return "none: deadlock at " + panel.Duration(d.run.End)
	}
	return panel.Duration(d.run.End)
}

func (d *Document) summaryPanel() panel.Panel {
	s := d.run.Summary(model.Head{})
	p := panel.Panel{Title: "Summary", Blocks: []panel.Block{panel.Facts("",
		"Latency (modelled)", d.latency(),
		"Cores with code", panel.Int(s.Cores),
		"Instructions", panel.Int(s.Instructions),
		"Transfers", panel.Int(s.Transfers)+" ("+panel.Count(s.TransferBytes, "byte")+")",
		"Architecture", cmp.Or(d.run.Arch.File, "built-in preset"),
	)}}
	if len(d.run.Findings) > 0 {
		findings := panel.Table("Findings", "Where", "What")
		for _, f := range d.run.Findings {
			findings.Add(f.At.String(), f.Text).Place = d.place(f.At)
		}
		p.Blocks = append(p.Blocks, findings)
	}
	return p
}

// addShare adds a row that leads to the longest stretch of some time.
func (d *Document) addShare(table *panel.Block, name string, time float64, longest timing.Segment) {
	row := table.Add(name, panel.Duration(time), panel.Percent(time, d.run.End))
	row.Bar, row.Place = time/d.run.End, d.place(longest.Node.Ref)
}

func (d *Document) slowPanel() panel.Panel {
	p := panel.Panel{Title: "Why slow", Open: true}
	if len(d.path.ByCore) == 0 {
		p.Blocks = append(p.Blocks, panel.Text("", "No instruction takes any time."))
		return p
	}
	byCause, byCore := panel.Table("Critical path by cause", "Cause", "#Time", "#Share"), panel.Table("Critical path by core", "Core", "#Time", "#Share")
	for _, share := range d.path.ByCause {
		d.addShare(&byCause, share.Key.String(), share.Time, share.Longest)
	}
	for _, share := range d.path.ByCore {
		d.addShare(&byCore, coreName(share.Key), share.Time, share.Longest)
	}
	cause, core := d.path.ByCause[0], d.path.ByCore[0]
	p.Blocks = append(p.Blocks, panel.Text("", fmt.Sprintf(
		"The critical path is the chain of work that sets the latency of %s; only shortening it helps. %s of it is %v, and %s lies on core %d.",
		panel.Duration(d.run.End), panel.Percent(cause.Time, d.run.End), cause.Key, panel.Percent(core.Time, d.run.End), core.Key)), byCause, byCore)
	return p
}

func (d *Document) deadlockPanel() panel.Panel {
	p := panel.Panel{Title: "Why it hangs", Open: true}
	add := func(title string, list []timing.Blocked) {
		table := panel.Table(title, "Core", "#Instruction", "Blocked because it")
		for _, b := range list {
			table.Add(coreName(b.At.Core), strconv.Itoa(int(b.At.PC)), b.Reason).Place = d.place(b.At)
		}
		if len(list) > 0 {
			p.Blocks = append(p.Blocks, table)
		}
	}
	for _, cycle := range d.run.Deadlock.Cycles {
		add("A cycle of "+panel.Count(len(cycle), "core")+": each waits for the next", cycle)
	}
	add("Waiting for what never comes", d.run.Deadlock.Stranded)
	add("Only waiting for the cores above", d.run.Deadlock.Victims)
	return p
}

func (d *Document) coresPanel() panel.Panel {
	table := panel.Table("Busy and stalled time", "Core", "#Busy", "#Stalled", "Mostly on")
	table.Sortable = true
	for i, usage := range d.usage {
		track := &d.run.Tracks[i]
		if len(track.Core.Code) == 0 {
			continue
		}
		row := table.Add(coreName(track.Core.ID), panel.Duration(usage.Busy), panel.Duration(usage.Stalled), "–")
		row.Keys, row.Place = []float64{float64(track.Core.ID), usage.Busy, usage.Stalled}, d.place(pim.Ref{Core: track.Core.ID})
		if len(usage.Stalls) > 0 {
			row.Cells[3], row.Place = usage.Stalls[0].Key.String(), d.place(usage.Stalls[0].Longest.Node.Ref)
		}
		if d.run.End > 0 {
			row.Bar = usage.Busy / d.run.End
		}
	}
	return panel.Panel{Title: "Cores", Blocks: []panel.Block{{Kind: panel.KindForm, Form: &panel.Form{Query: "cores", Fields: []panel.Field{
		{Key: "cores", Label: "Show only", Input: panel.InputText, Value: d.chosen, Note: "such as 0-3, 7"},
	}}}, table}}
}

func (d *Document) trafficPanel() panel.Panel {
	p := panel.Panel{Title: "Traffic"}
	traffic := slices.Clone(d.run.Traffic)
	if len(traffic) == 0 {
		p.Blocks = append(p.Blocks, panel.Text("", "No core sends to another."))
		return p
	}
	slices.SortStableFunc(traffic, func(a, b timing.Traffic) int { return cmp.Compare(b.Bytes, a.Bytes) })
	index := map[int32]int{}
	for _, t := range traffic {
		index[t.From], index[t.To] = 0, 0
	}
	grid, heaviest := &panel.Grid{}, panel.Table("Heaviest links", "Link", "#Transfers", "#Bytes")
	for i, id := range slices.Sorted(maps.Keys(index)) {
		index[id], grid.Labels = i, append(grid.Labels, strconv.Itoa(int(id)))
	}
	for i, t := range traffic {
		link, heat := fmt.Sprintf("Core %d → %d", t.From, t.To), float64(t.Bytes)/float64(max(traffic[0].Bytes, 1))
		grid.Cells = append(grid.Cells, panel.Cell{
			Row: index[t.From], Column: index[t.To], Heat: heat, Place: d.place(t.First),
			Text: link + ": " + panel.Count(t.Transfers, "transfer") + ", " + panel.Count(t.Bytes, "byte"),
		})
		if i < mostRows {
			row := heaviest.Add(link, panel.Int(t.Transfers), panel.Int(t.Bytes))
			row.Bar, row.Place = heat, d.place(t.First)
		}
	}
	p.Blocks = append(p.Blocks, panel.Block{Kind: panel.KindGrid, Title: "Bytes from each core (row) to each (column)", Grid: grid}, heaviest)
	return p
}
