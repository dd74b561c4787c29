package explain

import (
	"cmp"
	"slices"
	"strings"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/diagram"
	"stagelight/model/panel"
)

// The lanes.
const (
	producers = iota
	memory
	consumers
)

// A dataflow is a diagram under construction.
type dataflow struct {
	*Document
	diagram.Diagram
	boxes  map[cutlass.Node]int
	flags  map[cutlass.Node]cutlass.Finding // all of a node's in one
	wanted map[cutlass.Node]bool            // nil unless a ring is focused
}

func (d *Document) publishDiagram(sink model.Sink) {
	f := &dataflow{Document: d, boxes: map[cutlass.Node]int{}, flags: map[cutlass.Node]cutlass.Finding{}}
	f.Diagram = diagram.Diagram{
		Kinds: kinds, Flag: "likely fault", Doubt: "not shown by the input", Assumed: "assumed slot",
		Lanes: []diagram.Lane{{Title: "producers"}, {Loose: true}, {Title: "consumers"}},
	}
	for _, finding := range d.findings {
		earlier := f.flags[finding.Node]
		f.flags[finding.Node] = cutlass.Finding{Fault: earlier.Fault || finding.Fault, Text: strings.TrimSpace(earlier.Text + " " + finding.Text)}
	}
	if d.focused != noRing {
		f.choose(d.focused)
	}
	for i := range d.k.Groups {
		f.addGroup(i)
	}
	f.addMemory()
	f.relate()
	f.addAbsent()
	f.addEdges()
	f.Publish(sink)
}

// choose narrows the diagram to a ring, with its ops, buffers and barriers.
func (f *dataflow) choose(ring int) {
	f.wanted = map[cutlass.Node]bool{ringNode(ring): true}
	for i := range f.k.Ops {
		f.wanted[opNode(i)] = f.k.Ops[i].On(ring)
	}
	for _, buffer := range f.k.Rings[ring].Buffers {
		f.wanted[bufferNode(buffer)] = true
	}
	for i, barrier := range f.k.Barriers {
		f.wanted[cutlass.Node{Kind: cutlass.BarrierNode, Index: i}] = barrier.Ring == ring
	}
	for _, e := range f.k.Edges {
		if e.Ring == ring {
			f.wanted[e.From], f.wanted[e.To] = true, true
		}
	}
}

func (f *dataflow) wants(n cutlass.Node) bool { return f.wanted == nil || f.wanted[n] }

func (f *dataflow) add(n cutlass.Node, box diagram.Node) int {
	box.Place, box.Flag, box.Doubt = *placeOf(n), f.flags[n].Text, !f.flags[n].Fault
	f.boxes[n] = f.Add(box)
	return f.boxes[n]
}

// laneOf puts a group that is on both sides, or on neither, among the producers if it fills shared memory.
func (f *dataflow) laneOf(g *cutlass.Group, ops []int) int {
	role := g.Role
	if f.focused != noRing && role == cutlass.Both {
		role = f.k.RoleOf(ops)
	}
	fills := func(i int) bool { return f.k.Ops[i].Kind == cutlass.Load || f.k.Ops[i].Kind == cutlass.AsyncCopy }
	if role == cutlass.Producer || role != cutlass.Consumer && slices.ContainsFunc(ops, fills) {
		return producers
	}
	return consumers
}

func (f *dataflow) addGroup(index int) {
	g := &f.k.Groups[index]
	ops := slices.DeleteFunc(slices.Clone(g.Ops), func(i int) bool { return !f.wants(opNode(i)) })
	if len(ops) == 0 && f.wanted != nil {
		return
	}
	lane := f.laneOf(g, ops)
	box := diagram.Node{
		Parent: diagram.None, Lane: lane, Kind: lookGroup, Label: functionName(g), Note: shortLine(g.Place),
		Facts: facts("Role", g.Role, "Id", g.ID, "Ops", f.countOps(g.Ops)),
	}
	if g.Role+"s" != f.Lanes[lane].Title {
		box.Detail = strings.Replace(g.Role, cutlass.Both, "both sides", 1)
	}
	if f.several {
		box.Lines = []string{baseName(g.File)}
	}
	group := f.add(cutlass.Node{Kind: cutlass.GroupNode, Index: index}, box)
	parent, within := group, frame{}
	for _, i := range ops {
		op := &f.k.Ops[i]
		if now := frameOf(op); now == (frame{}) {
			parent, within = group, now
		} else if now != within {
			parent, within = f.add(cutlass.Node{Kind: frameNode, Index: i}, now.box(group)), now
		}
		look := lookOf(op)
		if op.Wrapped {
			look.look = lookWrapped
		}
		f.add(opNode(i), diagram.Node{Parent: parent, Kind: look.look, Label: look.label, Detail: f.operands(op), Note: shortLine(op.Place), Facts: f.opFacts(op)})
	}
}

// A frame is what a run of ops has in common.
type frame struct {
	lambda string
	steady bool
}

func frameOf(op *cutlass.Op) frame { return frame{op.Get("lambda"), op.Steady && !op.Wrapped} }

func (fr frame) box(parent int) diagram.Node {
	box := diagram.Node{Parent: parent, Kind: lookFrame, Label: "for each tile"}
	if fr.lambda == "" {
		return box
	}
	if fr.steady {
		box.Note = box.Label
	}
	box.Label = "lambda " + fr.lambda
	return box
}

// staged gives a box the slots of a stage count.
func (f *dataflow) staged(box diagram.Node, stages *cutlass.Stages) diagram.Node {
	if box.Slots, box.Assumed = f.slots(stages); stages.Expr != panel.Int(box.Slots) {
		box.Lines = append(box.Lines, "stages: "+cmp.Or(stages.Expr, "?"))
	}
	return box
}

// addMemory adds the rings. A buffer that several of them fill stands in the first.
func (f *dataflow) addMemory() {
	k, buffers := f.k, 0
	addBuffer := func(i, parent int) {
		if _, added := f.boxes[bufferNode(i)]; added || !f.wants(bufferNode(i)) {
			return
		}
		b := &k.Buffers[i]
		box := diagram.Node{Parent: parent, Lane: memory, Kind: lookBuffer, Label: b.Name, Note: shortLine(b.Place), Facts: f.bufferFacts(i)}
		if b.Layout != "" {
			box.Lines = []string{b.Layout}
		}
		if b.Stages != (cutlass.Stages{}) {
			box = f.staged(box, &b.Stages)
		}
		f.add(bufferNode(i), box)
		buffers++
	}
	for i := range k.Rings {
		if r := &k.Rings[i]; f.wants(ringNode(i)) {
			box := diagram.Node{Parent: diagram.None, Lane: memory, Kind: lookRing, Label: r.Name, Note: shortLine(r.Place), Facts: f.ringFacts(i)}
			if kind := ringType(r); kind != r.Name && kind != "" {
				box.Lines = []string{kind}
			}
			// A buffer of its own shows the slots, and says it once.
			own := func(b int) bool {
				_, added := f.boxes[bufferNode(b)]
				return !added && k.Buffers[b].Stages == r.Stages && r.Stages != cutlass.Stages{}
			}
			if !slices.ContainsFunc(r.Buffers, own) {
				box = f.staged(box, &r.Stages)
			}
			ring := f.add(ringNode(i), box)
			for _, b := range r.Buffers {
				addBuffer(b, ring)
				f.Nodes[ring].Related = append(f.Nodes[ring].Related, f.boxes[bufferNode(b)])
			}
		}
	}
	for i := range k.Buffers {
		addBuffer(i, diagram.None)
	}
	for i, b := range k.Barriers {
		if n := (cutlass.Node{Kind: cutlass.BarrierNode, Index: i}); f.wants(n) {
			f.add(n, diagram.Node{Parent: f.ringBox(b.Ring), Lane: memory, Kind: lookBarrier, Label: b.Name})
		}
	}
	f.Lanes[memory].Title = "shared memory: " + panel.Count(buffers, "buffer")
}

// relate has a ring light its ops, and an op and the buffers that it touches light each other.
func (f *dataflow) relate() {
	link := func(from, to cutlass.Node) {
		a, hasA := f.boxes[from]
		if b, hasB := f.boxes[to]; hasA && hasB {
			f.Nodes[a].Related = append(f.Nodes[a].Related, b)
		}
	}
	for i := range f.k.Ops {
		op := &f.k.Ops[i]
		for _, r := range op.Rings {
			link(ringNode(r), opNode(i))
		}
		for _, b := range slices.Concat(op.Reads, op.Writes) {
			link(opNode(i), bufferNode(b))
			link(bufferNode(b), opNode(i))
		}
	}
}

// ringType names the template of a ring or, where that depends on the instance, its alias.
func ringType(r *cutlass.Ring) string {
	if len(r.Types) > 1 && r.Alias != "" {
		return r.Alias
	}
	return r.Type()
}

func (f *dataflow) ringBox(ring int) int {
	if box, shown := f.boxes[ringNode(ring)]; shown {
		return box
	}
	return diagram.None
}

// addAbsent says so where a lane is empty because the input holds only the other side.
func (f *dataflow) addAbsent() {
	for side, role := range [...]string{cutlass.Producer, cutlass.Consumer} {
		lane := [...]int{producers, consumers}[side]
		if slices.ContainsFunc(f.Nodes, func(n diagram.Node) bool { return n.Parent == diagram.None && n.Lane == lane }) {
			continue
		}
		present := false
		for i := range f.k.Ops {
			present = present || f.k.Ops[i].Kind.Role() == role && f.wants(opNode(i))
		}
		if f.Lanes[lane].Title = ""; present {
			f.Lanes[consumers-lane].Title = "producer and consumer"
			continue
		}
		f.add(cutlass.Node{Kind: sideNode, Index: side}, diagram.Node{Parent: diagram.None, Lane: lane, Kind: lookAbsent, Label: "no " + role + " in this input"})
	}
}

// addEdges adds those whose ends are shown. The legend lists only the kinds that occur.
func (f *dataflow) addEdges() {
	var names []cutlass.EdgeKind
	for i, e := range f.k.Edges {
		from, hasFrom := f.boxes[e.From]
		to, hasTo := f.boxes[e.To]
		if f.focused != noRing {
			e.Ring = f.focused
		}
		if hasFrom && hasTo {
			place := placeOf(cutlass.Node{Kind: edgeNode, Index: i})
			f.Edges, names = append(f.Edges, diagram.Edge{From: from, To: to, Label: e.Label, Under: f.ringBox(e.Ring), Place: *place}), append(names, e.Kind)
		}
	}
	numbers := map[cutlass.EdgeKind]int{}
	for _, kind := range edgeKinds {
		if name := cutlass.EdgeKind(kind.Name); slices.Contains(names, name) {
			numbers[name], f.EdgeKinds = len(f.EdgeKinds), append(f.EdgeKinds, kind)
		}
	}
	known := len(f.EdgeKinds)
	for i, name := range names {
		if _, has := numbers[name]; !has {
			numbers[name], f.EdgeKinds = len(f.EdgeKinds), append(f.EdgeKinds, edgeKind(string(name), len(f.EdgeKinds)-known))
		}
		f.Edges[i].Kind = numbers[name]
	}
}
