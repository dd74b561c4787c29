package explain

import (
	"slices"
	"strconv"

	"stagelight/model/calyx"
	"stagelight/model/calyx/profile"
	"stagelight/model/diagram"
	"stagelight/model/panel"
)

// looks is by [calyx.Kind]. The place of the empty statement, which has no box, is the component's.
var looks = []diagram.Kind{
	calyx.Empty:     {Name: "component", Hue: diagram.Grey},
	calyx.Enable:    {Name: "group", Hue: diagram.Green, Mark: diagram.Square},
	calyx.Invoke:    {Name: "invoke", Hue: diagram.Teal, Mark: diagram.Right},
	calyx.Condition: {Name: "condition", Hue: diagram.Green, Mark: diagram.Hollow, Dashed: true},
	calyx.Seq:       {Name: "seq", Hue: diagram.Grey, Mark: diagram.Rows},
	calyx.Par:       {Name: "par", Hue: diagram.Blue, Mark: diagram.Columns},
	calyx.If:        {Name: "if", Hue: diagram.Pink, Mark: diagram.Diamond},
	calyx.While:     {Name: "while", Hue: diagram.Violet, Mark: diagram.Loop},
	calyx.Repeat:    {Name: "repeat", Hue: diagram.Violet, Mark: diagram.Loop, Dashed: true},
	calyx.Block:     {Name: "seq or par", Hue: diagram.Grey, Dashed: true},
	calyx.Loop:      {Name: "while or repeat", Hue: diagram.Violet, Mark: diagram.Loop},
}

// openBoxes is about how many boxes of a component are unfolded at first.
const openBoxes = 120

func (d *Document) tree() *diagram.Diagram {
	tree := &diagram.Diagram{Kinds: slices.Clone(looks), Nodes: make([]diagram.Node, 0, len(d.Things))}
	if d.ran() {
		tree.Heat = "cycles"
	}
	components := slices.DeleteFunc(slices.Clone(d.Components), func(c *profile.Component) bool { return c.Source == nil })
	rank := func(c *profile.Component) int {
		if len(c.Instances) > 0 {
			return int(c.Instances[0].Index) - len(d.Actors)
		} else if c.Source.IsTop() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(components, func(a, b *profile.Component) int { return rank(a) - rank(b) })
	for _, c := range components {
		root := d.box(c.ID)
		root.Parent = diagram.None
		if d.ran() && len(c.Instances) == 0 {
			root.Note, root.Collapsed = "not in the run", d.Instances[0].Component.Written()
		}
		first := tree.Add(root)
		d.addBoxes(tree, c, c.Source.Control, first)
		fold(tree.Nodes[first:], first)
	}
	used := make([]bool, len(looks))
	for _, n := range tree.Nodes {
		if used[n.Kind] = true; n.Flag != "" {
			tree.Flag = "affected by a fault of the compiler's naming"
		}
	}
	for kind := range used {
		if !used[kind] {
			tree.Kinds[kind].Name = ""
		}
	}
	return tree
}

func (d *Document) box(id profile.ID) diagram.Node {
	t := d.Things[id]
	box := diagram.Node{Label: t.Component.Name, Place: *thingPlace(id)}
	if t.Node != nil {
		box.Label = t.Node.Label()
	}
	facts := make([]string, 0, 10)
	if t.Component.Written() {
		facts = append(facts, "Source", where(t))
	}
	box.Facts = slices.Clone(d.appendFacts(facts, id))
	if len(t.Component.Instances) > 0 {
		cycles := d.Whole().Things[id]
		box.Note, box.Heat = panel.Int(cycles), share(cycles, d.Whole().Cycles)
	}
	return box
}

func (d *Document) addBoxes(tree *diagram.Diagram, c *profile.Component, n *calyx.Node, parent int) {
	if n == nil || n.Kind == calyx.Empty {
		return
	}
	box := d.box(c.Of(n))
	box.Parent, box.Kind, box.Flag, box.Detail = parent, int(n.Kind), flag(n), detail(n)
	if arm := d.Things[c.Of(n)].Arm; n.Parent != nil && n.Parent.Kind == calyx.If && arm > 0 {
		box.Label = "else: " + box.Label
	}
	switch n.Kind {
	case calyx.Seq, calyx.While:
		box.Flow = diagram.Sequence
	case calyx.Par:
		box.Flow = diagram.Across
	}
	index := tree.Add(box)
	d.addBoxes(tree, c, n.Cond, index)
	for _, child := range n.Children {
		d.addBoxes(tree, c, child, index)
	}
}

// detail keeps the end of a long descriptor, which is what tells it from its neighbours.
func detail(n *calyx.Node) string {
	const most = diagram.DetailCells
	text := []rune(n.Descriptor)
	if n.Thread != calyx.NoThread {
		text = append(text, []rune(" · thread "+strconv.Itoa(n.Thread))...)
	}
	if len(text) > most {
		return "…" + string(text[len(text)-most+1:])
	}
	return string(text)
}

// fold collapses the boxes of a component that lie too deep to be shown at first.
func fold(boxes []diagram.Node, offset int) {
	depths, counts := make([]int, len(boxes)), []int{1}
	for i := 1; i < len(boxes); i++ {
		if depths[i] = depths[boxes[i].Parent-offset] + 1; depths[i] == len(counts) {
			counts = append(counts, 0)
		}
		counts[depths[i]]++
	}
	deepest, shown := 0, 1
	for ; deepest+1 < len(counts) && (deepest < 2 || shown+counts[deepest+1] <= openBoxes); deepest++ {
		shown += counts[deepest+1]
	}
	for i := 1; i < len(boxes); i++ {
		if depths[i] > deepest {
			boxes[boxes[i].Parent-offset].Collapsed = true
		}
	}
}
