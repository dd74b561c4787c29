package pipeview

import (
	"cmp"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/viewer"
)

// Limits on what a panel shows of one op.
const (
	mostTitle       = 100
	mostRows        = 500
	mostText        = 1 << 20
	mostTooltipRows = 8
	mostTooltipText = 400
)

func title(op *pipeline.Op, label string) string {
	return cmp.Or(panel.Shorten(strings.Join(strings.Fields(panel.Shorten(label, 400)), " "), mostTitle), "Op "+strconv.FormatInt(op.ID, 10))
}

// span writes a range of cycles and its length.
func span(start, end int64, running bool) string {
	if running {
		return panel.Int(start) + " to the end (" + panel.Count(end-start, "cycle") + " and still open)"
	}
	return panel.Int(start) + " to " + panel.Int(end) + " (" + panel.Count(end-start, "cycle") + ")"
}

func (v *View) facts(op *pipeline.Op) panel.Block {
	e, fate := v.trace.Extent(op.Row), op.Fate.String()
	if op.Fate != pipeline.Unfinished {
		fate += " at cycle " + panel.Int(op.Done)
	}
	facts := panel.Facts("",
		"Op", strconv.FormatInt(op.ID, 10), "Fate", fate, "Cycles", span(e.Start, e.End, e.Running),
		"Simulator id", strconv.FormatInt(op.SimID, 10), "Thread", v.trace.Threads[op.Thread])
	if op.Fate == pipeline.Retired {
		facts.Add("Retire id", strconv.FormatInt(op.RetireID, 10))
	}
	if clock := v.trace.Clock(); clock.Period > 0 {
		facts.Add("First tick", panel.Int(clock.Tick(e.Start)))
	}
	if op.Line > 0 {
		facts.Add("Line in the log", panel.Int(op.Line))
	}
	return facts
}

func (v *View) stageName(s pipeline.Stage) string {
	name := panel.Shorten(v.trace.StageName(s.Kind), 100)
	if s.Lane > 0 {
		return name + " (lane " + panel.Shorten(v.trace.Lanes[s.Lane], 40) + ")"
	}
	return name
}

func (v *View) swatch(f *viewer.Frame, op *pipeline.Op, s pipeline.Stage) string {
	v.palette.prepare(f, v.palette.tint)
	return v.palette.fill(s.Kind, op.Thread).CSS()
}

// Tooltip implements [viewer.View].
func (v *View) Tooltip(f *viewer.Frame, place panel.Place, x, _ float64) panel.Panel {
	op, text := v.trace.Op(place.Row), v.trace.Text(place.Row)
	tip := panel.Panel{Title: title(op, text.Label)}
	if place.Item == panel.WholeRow {
		tip.Blocks = append(tip.Blocks, v.facts(op))
		if detail := strings.TrimSpace(text.Detail); detail != "" {
			tip.Blocks = append(tip.Blocks, panel.Code("", panel.Shorten(detail, mostTooltipText)))
		}
		return tip
	}
	facts := panel.Facts("", "Op", strconv.FormatInt(op.ID, 10)+", "+op.Fate.String(), "Cycle", panel.Int(v.cycle(f.Time(x))))
	stages := v.stagesAt(f, op, x)
	for _, i := range stages[:min(len(stages), mostTooltipRows)] {
		s := op.Stages[i]
		row := facts.Add(v.stageName(s), span(s.Start, v.trace.StageEnd(op, s), op.Running(s)))
		row.Swatch, row.Note = v.swatch(f, op, s), panel.Shorten(strings.TrimSpace(text.Notes[i]), mostTooltipText)
	}
	tip.Blocks = append(tip.Blocks, facts)
	return tip
}

// Details implements [viewer.Describer].
func (v *View) Details(f *viewer.Frame, place panel.Place) panel.Panel {
	op, text := v.trace.Op(place.Row), v.trace.Text(place.Row)
	details := panel.Panel{Title: title(op, text.Label), Blocks: []panel.Block{v.facts(op)}}
	if label := strings.TrimSpace(text.Label); label != "" && (len(label) > mostTitle || strings.Contains(label, "\n")) {
		details.Blocks = append(details.Blocks, panel.Code("Label", panel.Shorten(label, mostText)))
	}
	producers, consumers := v.dependencies(op)
	for _, table := range [...]panel.Block{v.stageTable(f, op, text, place.Item), v.chainOf(op.Row).Block, producers, consumers} {
		if len(table.Rows) > 0 {
			details.Blocks = append(details.Blocks, table)
		}
	}
	if detail := strings.TrimSpace(text.Detail); detail != "" {
		details.Blocks = append(details.Blocks, panel.Code("Text", panel.Shorten(detail, mostText)))
	}
	return details
}

// stageTable lists an op's stages or, if they are too many, those around the chosen one.
func (v *View) stageTable(f *viewer.Frame, op *pipeline.Op, text pipeline.Text, chosen int) panel.Block {
	table := panel.Table("Stages", "Stage", "#Start", "#Cycles")
	first := max(min(chosen-mostRows/2, len(op.Stages)-mostRows), 0)
	last := min(first+mostRows, len(op.Stages))
	if last-first < len(op.Stages) {
		table.Title = "Stages " + panel.Int(first+1) + " to " + panel.Int(last) + " of " + panel.Int(len(op.Stages))
	}
	for i := first; i < last; i++ {
		s := op.Stages[i]
		length := panel.Int(v.trace.StageEnd(op, s) - s.Start)
		if op.Running(s) {
			length += ", open"
		}
		row := table.Add(v.stageName(s), panel.Int(s.Start), length)
		row.Swatch, row.Note = v.swatch(f, op, s), panel.Shorten(strings.TrimSpace(text.Notes[i]), mostText/mostRows)
		row.Place = &panel.Place{Row: op.Row, Item: i}
	}
	return table
}

func (v *View) dependencies(op *pipeline.Op) (producers, consumers panel.Block) {
	producers = panel.Table("Depends on", "#Op", "Label")
	consumers = panel.Table("Needed by (among the next "+panel.Int(reach)+" ops)", "#Op", "Label")
	add := func(table *panel.Block, id int64, row int) {
		switch name := strconv.FormatInt(id, 10); {
		case len(table.Rows) == mostRows:
		case row == pipeline.NoRow || row >= v.trace.Rows():
			table.Add(name, "not in the trace")
		default:
			table.Add(name, panel.Shorten(v.trace.Label(row), 100)).Place = &panel.Place{Row: row, Item: panel.WholeRow}
		}
	}
	for _, dep := range op.Deps {
		add(&producers, dep.ID, dep.Row)
	}
	for row := op.Row + 1; row <= min(op.Row+reach, v.trace.Rows()-1); row++ {
		other := v.trace.Op(row)
		for _, dep := range other.Deps {
			if dep.Row == op.Row {
				add(&consumers, other.ID, row)
			}
		}
	}
	return producers, consumers
}
