package explain

import (
	"cmp"
	"slices"
	"strings"

	"stagelight/model/cutlass"
	"stagelight/model/diagram"
	"stagelight/model/panel"
)

const (
	opsTitle    = "Ops"
	sourceTitle = "Source"
	jsonTitle   = "JSON"
)

func (d *Document) summaryPanel() panel.Panel {
	k, ops := d.k, 0
	for i := range k.Ops {
		if !k.Ops[i].Move {
			ops++
		}
	}
	about := panel.Facts("", facts("Source", k.Name, "Stages", cmp.Or(k.Stages, "?"), "Ops", panel.Int(ops), "Other copies", count(len(k.Ops)-ops),
		"Edges", panel.Int(len(k.Edges)), "Barriers", count(len(k.Barriers)), "Findings", count(len(d.findings)))...)
	for _, field := range k.Extra {
		about.Add(field.Key, panel.Shorten(field.Value, 400))
	}
	rings := panel.Table("Rings", "Ring", "Buffers")
	for i := range k.Rings {
		r := &k.Rings[i]
		row := rings.Add(r.Name, list(k.BufferNames(r.Buffers)))
		if row.Place, row.Note = placeOf(ringNode(i)), "stages: "+r.String(); ringType(r) != r.Name && ringType(r) != "" {
			row.Note = ringType(r) + ", " + row.Note
		}
	}
	buffers := panel.Table("Buffers", "Buffer", "Layout", "Stages")
	for i := range k.Buffers {
		b := &k.Buffers[i]
		buffers.Add(b.Name, b.Layout, d.bufferStages(b)).Place = placeOf(bufferNode(i))
	}
	groups := panel.Table("Functions", "Function", "Role", "#Ops")
	for i := range k.Groups {
		g := &k.Groups[i]
		groups.Add(functionName(g), g.Role, d.countOps(g.Ops)).Place = placeOf(cutlass.Node{Kind: cutlass.GroupNode, Index: i})
	}
	blocks := slices.DeleteFunc([]panel.Block{about, rings, buffers, groups}, func(b panel.Block) bool { return len(b.Rows) == 0 })
	if len(k.Rings) > 1 {
		field := d.ringChoice("Show", d.focused, allRings)
		blocks = slices.Insert(blocks, 0, panel.Block{Kind: panel.KindForm, Form: &panel.Form{Query: focusQuery, Fields: []panel.Field{field}}})
	}
	return panel.Panel{Title: "Summary", Blocks: blocks, Open: true, For: string(diagram.Records)}
}

// countOps writes how many of some ops are not moves.
func (d *Document) countOps(ops []int) string {
	return panel.Int(len(slices.DeleteFunc(slices.Clone(ops), func(i int) bool { return d.k.Ops[i].Move })))
}

// count writes a number, but nothing for 0.
func count(n int) string {
	if n == 0 {
		return ""
	}
	return panel.Int(n)
}

// ringChoice returns a choice of the rings, after some others. With no ring, the first of those is chosen.
func (d *Document) ringChoice(label string, chosen int, others ...string) panel.Field {
	field := panel.Field{Key: "ring", Label: label, Input: panel.InputChoice, Choices: others}
	for i := range d.k.Rings {
		field.Choices = append(field.Choices, d.k.Rings[i].Name)
	}
	field.Value = field.Choices[len(others)+chosen]
	return field
}

func (d *Document) opsPanel() panel.Panel {
	table := panel.Table("", "#Line", "Op", "On", "In")
	table.Sortable = true
	for i := range d.k.Ops {
		op := &d.k.Ops[i]
		table.Add(count(op.Line), lookOf(op).label, d.operands(op), functionName(&d.k.Groups[op.Group])).Place = placeOf(opNode(i))
	}
	if len(table.Rows) == 0 {
		table = panel.Text("", "The input has no ops.")
	}
	return panel.Panel{Title: opsTitle, Blocks: []panel.Block{table}}
}

func findingKind(f cutlass.Finding) string {
	if f.Fault {
		return "Likely fault"
	}
	return "Not shown by the input"
}

func (d *Document) findingsPanel() panel.Panel {
	var blocks []panel.Block
	if !slices.ContainsFunc(d.findings, func(f cutlass.Finding) bool { return f.Fault }) {
		blocks = append(blocks, panel.Text("", "The input shows no fault. Only what its own text proves is reported, such as a wait with no release on its ring."))
	}
	for _, f := range d.findings {
		if title := findingKind(f); len(blocks) == 0 || blocks[len(blocks)-1].Title != title {
			blocks = append(blocks, panel.Table(title, "Where", "Finding"))
		}
		where := d.name(f.Node)
		if f.Line > 0 {
			where = d.lineName(f.Place)
		}
		blocks[len(blocks)-1].Add(where, f.Text).Place = placeOf(f.Node)
	}
	return panel.Panel{Title: "Findings", Blocks: blocks}
}

func (d *Document) sourcePanel() panel.Panel {
	files, numbers := make([]panel.ListedFile, len(d.k.Sources)), map[string]int{}
	for i, s := range d.k.Sources {
		files[i], numbers[s.Name] = panel.ListedFile{Name: s.Name, Text: s.Text}, i
	}
	faults := map[cutlass.Node]float64{}
	for _, f := range d.findings {
		if f.Fault {
			faults[f.Node] = 1
		}
	}
	for kind, margin := range [...]string{cutlass.OpNode: "", cutlass.BufferNode: "buffer", cutlass.RingNode: "ring", cutlass.GroupNode: "function"} {
		for i := range d.count(cutlass.NodeKind(kind)) {
			n := cutlass.Node{Kind: cutlass.NodeKind(kind), Index: i}
			if n.Kind == cutlass.BarrierNode {
				break
			}
			if n.Kind == cutlass.OpNode {
				margin = lookOf(&d.k.Ops[i]).label
			}
			at := d.where(n)
			if file, has := numbers[at.File]; has && at.Line > 0 {
				files[file].Lines = append(files[file].Lines, panel.Line{Number: at.Line, Margin: margin, Heat: faults[n], Place: placeOf(n)})
			}
		}
	}
	return panel.Panel{Title: sourceTitle, Blocks: []panel.Block{panel.Source("", files...)}}
}

func (d *Document) jsonPanel() (panel.Panel, error) {
	var text strings.Builder
	err := d.k.WriteJSON(&text)
	return panel.Panel{Title: jsonTitle, Blocks: []panel.Block{panel.Source("", panel.ListedFile{Name: "Dataflow JSON", Text: text.String()})}}, err
}
