package explain

import (
	"cmp"
	"slices"
	"strings"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/panel"
)

func (d *Document) details(place *panel.Place) model.Answer {
	if place == nil {
		return model.Answer{}
	}
	n, isNode := d.nodeAt(*place)
	p, moved, isSpan := d.spanDetails(*place)
	switch {
	case isSpan:
		place = moved
	case isNode:
		p = d.nodeDetails(n)
	default:
		return model.Answer{}
	}
	if isNode {
		at := d.where(n)
		if file := slices.IndexFunc(d.k.Sources, func(s cutlass.Source) bool { return s.Name == at.File }); file >= 0 && at.Line > 0 {
			p.At = &panel.Position{File: file, Line: at.Line}
		}
	}
	return model.Answer{Panels: []panel.Panel{p}, Place: place}
}

func (d *Document) opFacts(op *cutlass.Op) []string {
	pairs := facts(
		"Op", string(op.Kind), "Function", functionName(&d.k.Groups[op.Group]), "Ring", list(d.k.RingNames(op.Rings)),
		"Writes", list(d.k.BufferNames(op.Writes)), "Reads", list(d.k.BufferNames(op.Reads)),
	)
	for _, condition := range op.Conditions {
		pairs = append(pairs, "Only if", condition)
	}
	return pairs
}

func (d *Document) stagesText(stages *cutlass.Stages) string {
	if count, assumed := d.slots(stages); assumed {
		return stages.String() + " (" + panel.Int(count) + " assumed)"
	}
	return stages.String()
}

func (d *Document) bufferStages(b *cutlass.Buffer) string {
	switch {
	case b.Stages != cutlass.Stages{}:
		return d.stagesText(&b.Stages)
	case b.Declared && len(d.k.Sources) > 0:
		return "not staged"
	}
	return "not stated"
}

func (d *Document) bufferFacts(buffer int) []string {
	b := &d.k.Buffers[buffer]
	return facts("Layout", b.Layout, "Stages", d.bufferStages(b))
}

func (d *Document) ringFacts(ring int) []string {
	r := &d.k.Rings[ring]
	return facts("Type", r.Type(), "Stages", d.stagesText(&r.Stages), "Buffers", list(d.k.BufferNames(r.Buffers)))
}

func (d *Document) nodeDetails(n cutlass.Node) panel.Panel {
	switch n.Kind {
	case frameNode:
		fr := frameOf(&d.k.Ops[n.Index])
		p := panel.Panel{Title: fr.box(0).Label}
		if fr.lambda != "" {
			p.Blocks = append(p.Blocks, panel.Text("", "The lambda is drawn where it is defined. Its ops run where it is called."))
		}
		if fr.steady {
			p.Blocks = append(p.Blocks, panel.Text("", "These ops run in the loop over tiles: they are the steady state. Those outside it start the pipeline or drain it."))
		}
		return p
	case sideNode:
		return panel.Panel{Title: "One side only", Blocks: []panel.Block{panel.Text("", "The other side of the pipeline is in another file. Open the files together to see both.")}}
	case edgeNode:
		e := &d.k.Edges[n.Index]
		ends := panel.Facts("", facts("Label", e.Label)...)
		ends.Add("From", d.name(e.From)).Place = placeOf(e.From)
		ends.Add("To", d.name(e.To)).Place = placeOf(e.To)
		return panel.Panel{Title: d.name(n), Blocks: []panel.Block{ends, panel.Code("JSON", d.k.EdgeJSON(n.Index))}}
	}
	about, rings := d.about(n)
	if at := d.where(n); at.Line > 0 && n.Kind != cutlass.BarrierNode {
		about.Add("Where", d.lineName(at)).Note = d.sourceLine(at)
	}
	about.Add("Id", d.k.ID(n))
	blocks := []panel.Block{about}
	for _, finding := range d.findings {
		if finding.Node == n {
			blocks = append(blocks, panel.Text(findingKind(finding), finding.Text))
		}
	}
	for _, more := range [...]panel.Block{d.focusRows(rings), d.neighbours(n)} {
		if len(more.Rows) > 0 {
			blocks = append(blocks, more)
		}
	}
	return panel.Panel{Title: d.name(n), Blocks: append(blocks, panel.Code("JSON", d.k.JSON(n)))}
}

// about returns the facts of a node, and the rings that it belongs to.
func (d *Document) about(n cutlass.Node) (about panel.Block, rings []int) {
	switch k := d.k; n.Kind {
	case cutlass.OpNode:
		op := &k.Ops[n.Index]
		about = panel.Facts("", d.opFacts(op)[2:]...)
		for _, field := range op.Detail {
			about.Add(field.Key, field.Value)
		}
		if about.Text = lookOf(op).meaning; op.Wrapped {
			about.Text += " It is in a lambda that only passes a pipeline on; the calls of that lambda have the edges."
		}
		return about, op.Rings
	case cutlass.BufferNode:
		for i := range k.Rings {
			if slices.Contains(k.Rings[i].Buffers, n.Index) {
				rings = append(rings, i)
			}
		}
		about = panel.Facts("", append(d.bufferFacts(n.Index), facts("Ring", list(k.RingNames(rings)))...)...)
		if !k.Buffers[n.Index].Declared {
			about.Text = "It is known from its use; its declaration is not in the input."
		}
		return about, rings
	case cutlass.BarrierNode:
		if r := k.Barriers[n.Index].Ring; r != noRing {
			return panel.Facts("", "Full barrier of", k.Rings[r].Name), []int{r}
		}
		return panel.Facts("", "Ring", "none"), nil
	case cutlass.RingNode:
		r := &k.Rings[n.Index]
		return panel.Facts("", append(d.ringFacts(n.Index), facts("Alias", r.Alias, "Release lag", panel.Int(r.Lag)+", "+lagSource(r))...)...), []int{n.Index}
	}
	g := &d.k.Groups[n.Index]
	return panel.Facts("", facts("Role", g.Role, "Ops", d.countOps(g.Ops))...), nil
}

func lagSource(r *cutlass.Ring) string { return cmp.Or(r.LagSource, "assumed") }

func focusOn(name string) *panel.Ask {
	return &panel.Ask{Query: focusQuery, Values: map[string]string{"ring": name}}
}

// focusRows offers to focus the rings of a node, or to stop focusing.
func (d *Document) focusRows(rings []int) panel.Block {
	rows := panel.Facts("Diagram")
	for _, r := range rings {
		if name := d.k.Rings[r].Name; r != d.focused && len(d.k.Rings) > 1 {
			rows.Add("Show only", name).Ask = focusOn(name)
		}
	}
	if d.focused != noRing {
		rows.Add("Show", allRings).Ask = focusOn(allRings)
	}
	return rows
}

func (d *Document) neighbours(n cutlass.Node) panel.Block {
	table := panel.Table("Edges", "", "Node", "Kind")
	for _, e := range d.k.Edges {
		if e.To == n {
			table.Add("from", d.name(e.From), string(e.Kind)).Place = placeOf(e.From)
		} else if e.From == n {
			table.Add("to", d.name(e.To), string(e.Kind)).Place = placeOf(e.To)
		}
	}
	table.Kind, table.Columns = panel.KindFacts, nil
	return table
}

// sourceLine returns a line of the source without its indentation, or "".
func (d *Document) sourceLine(at cutlass.Place) string {
	if d.lines == nil {
		d.lines = map[string][]string{}
		for _, s := range d.k.Sources {
			d.lines[s.Name] = strings.Split(s.Text, "\n")
		}
	}
	if lines := d.lines[at.File]; at.Line >= 1 && at.Line <= len(lines) {
		return panel.Shorten(strings.TrimSpace(lines[at.Line-1]), 300)
	}
	return ""
}
