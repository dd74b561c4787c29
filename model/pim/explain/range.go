package explain

import (
	"cmp"
	"errors"
	"slices"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim/timing"
)

// rangePanel says how each core spent the time of a place.
func (d *Document) rangePanel(span *panel.Place) (model.Answer, error) {
	if span == nil || span.End <= span.Start {
		return model.Answer{}, errors.New("no range is selected")
	}
	within := func(start, end float64) float64 { return max(min(end, span.End)-max(start, span.Start), 0) }
	table, issued, length := panel.Table("Time of instructions in the range", "Core", "#Issued", "#Working", "#Waiting"), 0, span.End-span.Start
	table.Sortable = true
	for _, id := range d.cores {
		track, first, count := d.run.Track(id), -1, 0
		var working, waiting float64
		for i := 0; i < len(track.Steps) && track.Steps[i].Issue < span.End; i++ {
			step := &track.Steps[i]
			if step.End < span.Start {
				continue
			}
			if first < 0 {
				first = i
			}
			if step.Issue >= span.Start {
				count++
			}
			working += within(step.Issue, step.End)
			for _, w := range track.WaitsOf(i) {
				working, waiting = working-within(w.Start, w.End), waiting+within(w.Start, w.End)
			}
		}
		if issued += count; first >= 0 {
			row := table.Add(coreName(id), panel.Int(count), panel.Duration(working), panel.Duration(waiting))
			row.Keys, row.Bar, row.Place = []float64{float64(id), float64(count), working, waiting}, min(working/length, 1), d.place(track.Ref(first))
		}
	}
	slices.SortStableFunc(table.Rows, func(a, b panel.Row) int { return cmp.Compare(b.Keys[2], a.Keys[2]) })
	var onPath [timing.NumCauses]float64
	for _, s := range d.path.Segments {
		onPath[s.Node.Cause] += within(s.Start, s.End)
	}
	facts := panel.Facts("", "From", panel.Number(span.Start)+" ns", "Length", panel.Duration(length), "Issued, but for scalars", panel.Int(issued))
	if most := slices.Max(onPath[:]); most > 0 {
		facts.Add("Critical path", panel.Percent(most, length)+" "+timing.Cause(slices.Index(onPath[:], most)).String())
	}
	return model.Answer{Panels: []panel.Panel{{Title: "Range", Blocks: []panel.Block{facts, table}}}}, nil
}
