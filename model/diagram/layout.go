package diagram

import (
	"math"
	"slices"
	"sort"

	"stagelight/model/panel"
	"stagelight/model/pause"
)

// Sizes, in pixels at 100%.
const (
	Cell       = 7  // the width of a character
	RowHeight  = 20 // of a node's first line
	LineHeight = 15 // of the others, and of the slots
	Inset      = 7  // from a box's edge to what it holds
	MarkWidth  = 16 // of a mark, a badge, or the arrow that folds
	SlotWidth  = 16
	MostSlots  = 12 // that are drawn one by one

	// The most characters that a box makes room for.
	LabelCells  = 36
	DetailCells = 30
	lineCells   = 34

	stackGap, sequenceGap, acrossGap, rootGap = 3, 14, 8, 16
	widestRow                                 = 1500
	titleHeight                               = 24
)

// A Point is a position in pixels at 100%.
type Point struct{ X, Y float64 }

// A Box is an area in pixels at 100%.
type Box struct{ X0, Y0, X1, Y1 float64 }

func (b Box) middle() float64 { return (b.Y0 + b.Y1) / 2 }

// A Layout says where the parts of a diagram are.
type Layout struct {
	Width, Height float64
	Roots         []int
	Children      [][]int // by node
	// Shown is, by node, the node itself, or the folded group that hides it.
	Shown  []int
	Boxes  []Box // by node, for those shown
	Titles []Box // by lane; each as wide as its lane
	Routes []Route

	d     *Diagram
	cells func(string) int
	root  []int   // by node
	lanes [][]int // roots
}

// HeadHeight returns the height of a node without its children.
func (n *Node) HeadHeight() float64 {
	if lines := len(n.Lines) + min(n.Slots, 1); lines > 0 {
		return RowHeight + LineHeight*float64(lines) + 3
	}
	return RowHeight
}

// LayOut places the diagram as its nodes are now folded. Cells gives the width of a text in characters.
func (d *Diagram) LayOut(cells func(string) int) *Layout {
	count := len(d.Nodes)
	l := &Layout{
		Children: make([][]int, count), Shown: make([]int, count), Boxes: make([]Box, count),
		d: d, cells: cells, root: make([]int, count), lanes: make([][]int, len(d.Lanes)),
	}
	for i := range d.Nodes {
		pause.Step()
		n := &d.Nodes[i]
		if l.Shown[i], l.root[i] = i, i; n.Parent == None {
			l.lanes = append(l.lanes, make([][]int, max(n.Lane+1-len(l.lanes), 0))...)
			l.Roots, l.lanes[n.Lane] = append(l.Roots, i), append(l.lanes[n.Lane], i)
			continue
		}
		l.Children[n.Parent], l.root[i] = append(l.Children[n.Parent], i), l.root[n.Parent]
		if above := l.Shown[n.Parent]; d.Nodes[above].Collapsed {
			l.Shown[i] = above
		}
	}
	// Until stack, a box is relative to its parent.
	for i := count - 1; i >= 0; i-- {
		pause.Step()
		if l.Shown[i] == i {
			l.measure(i)
		}
	}
	r := newRouter(l)
	l.stack(r)
	r.plan()
	l.spread(r)
	l.Routes = r.routes()
	return l
}

// Open reports whether a node shows children.
func (l *Layout) Open(node int) bool { return len(l.Children[node]) > 0 && !l.d.Nodes[node].Collapsed }

func (l *Layout) lane(node int) int { return l.d.Nodes[l.root[node]].Lane }

// HeadWidth returns the width that a node needs without its children.
func (l *Layout) HeadWidth(node int) float64 {
	n := &l.d.Nodes[node]
	cells, marks := min(l.cells(n.Label), LabelCells), 0.0
	if n.Detail != "" {
		cells += 1 + min(l.cells(n.Detail), DetailCells)
	}
	if n.Note != "" {
		cells += 2 + min(l.cells(n.Note), LabelCells)
	}
	for _, has := range [...]bool{l.d.Kinds[n.Kind].Mark != NoMark, n.Flag != "", len(l.Children[node]) > 0} {
		if has {
			marks += MarkWidth
		}
	}
	width := marks + Cell*float64(cells)
	for _, line := range n.Lines {
		width = max(width, Cell*float64(min(l.cells(line), lineCells)))
	}
	if n.Slots > 0 {
		width = max(width, SlotWidth*float64(min(n.Slots, MostSlots))+Cell*float64(1+l.cells(n.SlotCaption())))
	}
	return width + 2*Inset
}

// measure sizes a node whose children have their sizes, and places them in it.
func (l *Layout) measure(node int) {
	n := &l.d.Nodes[node]
	size := Box{X1: l.HeadWidth(node), Y1: n.HeadHeight()}
	if l.Open(node) {
		x, y, leaves := float64(Inset), size.Y1+Inset-2, 0.0
		for _, child := range l.Children[node] {
			if !l.Open(child) && n.Flow != Across {
				leaves = max(leaves, l.Boxes[child].X1, size.X1-2*Inset)
			}
		}
		for _, child := range l.Children[node] {
			width, height := max(l.Boxes[child].X1, leaves), l.Boxes[child].Y1
			if n.Flow == Across && x > Inset && x+width > widestRow {
				x, y = Inset, size.Y1+acrossGap
			}
			l.Boxes[child] = Box{x, y, x + width, y + height}
			size.X1, size.Y1 = max(size.X1, x+width+Inset), max(size.Y1, y+height)
			switch n.Flow {
			case Across:
				x += width + acrossGap
			case Sequence:
				y += height + sequenceGap
			default:
				y += height + stackGap
			}
		}
		size.Y1 += Inset - 1
	}
	l.Boxes[node] = size
}

func (l *Layout) loose(lane int) bool { return lane < len(l.d.Lanes) && l.d.Lanes[lane].Loose }

// move shifts a node and all that it shows.
func (l *Layout) move(node int, dx, dy float64) {
	for pending := []int{node}; len(pending) > 0; {
		node, pending = pending[len(pending)-1], pending[:len(pending)-1]
		b := &l.Boxes[node]
		if *b = (Box{b.X0 + dx, b.Y0 + dy, b.X1 + dx, b.Y1 + dy}); l.Open(node) {
			pending = append(pending, l.Children[node]...)
		}
	}
}

// stack gives every box its height on the page.
func (l *Layout) stack(r *router) {
	for i, n := range l.d.Nodes {
		if b := &l.Boxes[i]; n.Parent != None && l.Shown[i] == i {
			p := l.Boxes[n.Parent]
			*b = Box{p.X0 + b.X0, p.Y0 + b.Y0, p.X0 + b.X1, p.Y0 + b.Y1}
		}
	}
	top := 0.0
	if slices.ContainsFunc(l.d.Lanes, func(lane Lane) bool { return lane.Title != "" }) {
		top = titleHeight
	}
	room := func(root int) float64 { return l.Boxes[root].Y1 - l.Boxes[root].Y0 + r.corridorRoom(root) + rootGap }
	for lane, roots := range l.lanes {
		y := top
		for _, root := range roots {
			if !l.loose(lane) {
				l.move(root, 0, y)
			}
			y += room(root)
		}
		l.Height = max(l.Height, y-rootGap)
	}
	wanted := r.pulls()
	for lane, roots := range l.lanes {
		if l.loose(lane) {
			l.float(roots, wanted, top, room)
		}
	}
}

// float sorts roots by the height that each wants. Those that would overlap form
// a run, which stands where its members are, on average, nearest to their wish.
func (l *Layout) float(roots []int, wanted map[int]float64, top float64, room func(root int) float64) {
	type run struct {
		first         int
		count, height float64
		sum           float64 // of where each member would have the run start
	}
	sort.SliceStable(roots, func(i, j int) bool { return wanted[roots[i]] < wanted[roots[j]] })
	var runs []run
	left := 0.0
	for i, root := range roots {
		r := run{i, 1, room(root), wanted[root] - l.Boxes[root].middle()}
		for left += r.height; len(runs) > 0; runs = runs[:len(runs)-1] {
			above := runs[len(runs)-1]
			if above.sum/above.count+above.height <= r.sum/r.count {
				break
			}
			r = run{above.first, above.count + r.count, above.height + r.height, above.sum + r.sum - r.count*above.height}
		}
		runs = append(runs, r)
	}
	y := top
	for _, r := range runs {
		y = max(y, min(math.Floor(r.sum/r.count), l.Height+rootGap-left))
		for _, root := range roots[r.first:][:int(r.count)] {
			l.move(root, 0, y)
			y, left = y+room(root), left-room(root)
		}
	}
}

// spread sets the lanes side by side, with room for the channels.
func (l *Layout) spread(r *router) {
	x := r.placeChannel(0, 0)
	for lane, roots := range l.lanes {
		width := 0.0
		if lane < len(l.d.Lanes) {
			width = Cell * float64(l.cells(l.d.Lanes[lane].Title))
		}
		for _, root := range roots {
			width = max(width, l.Boxes[root].X1)
			l.move(root, x, 0)
		}
		l.Titles = append(l.Titles, Box{x, 0, x + width, titleHeight - 6})
		x = r.placeChannel(lane+1, x+width)
	}
	if l.Width = x; len(l.d.Edges) == 0 && len(l.d.Lanes) == 0 {
		return
	}
	// Boxes fill their lane, so that the way from each to both channels is free.
	for i, n := range l.d.Nodes {
		if n.Parent == None {
			l.Boxes[i].X1 = l.Titles[n.Lane].X1
		} else if l.d.Nodes[n.Parent].Flow != Across {
			l.Boxes[i].X1 = l.Boxes[n.Parent].X1 - Inset
		}
	}
}

// SlotCaption returns what stands after a node's slots.
func (n *Node) SlotCaption() string {
	if n.Assumed {
		return panel.Int(n.Slots) + " assumed"
	}
	return panel.Count(n.Slots, "slot")
}
