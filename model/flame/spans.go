package flame

import (
	"slices"
	"sort"

	"stagelight/model/timeline"
)

// Stacks takes weights as a [Tree] does.
type Stacks interface {
	Child(parent, name, node int32) int32
	Add(frame int32, weight float64)
}

// A Nester turns tracks of nested spans into stacks.
type Nester struct {
	tree     Stacks
	from, to float64
	scaled   bool
	root     int32
	open     []openSpan
	stays    []stay // only if scaled
}

type openSpan struct {
	end, covered float64 // up to where its children reach
	frame        int32
}

// A stay is a time during which a frame is at the top of its stack.
type stay struct {
	start, end float64
	frame      int32
}

// NewNester returns a Nester that adds to a tree what lies between two times.
func NewNester(tree Stacks, from, to float64, scaled bool) *Nester {
	return &Nester{tree: tree, from: from, to: to, scaled: scaled}
}

// Track starts a track, whose outermost spans go under a frame.
func (n *Nester) Track(root int32) {
	for len(n.open) > 0 {
		n.pop()
	}
	n.root = root
}

// Span adds a span, in the order of [timeline.Builder.Nest].
func (n *Nester) Span(start, end float64, name, node int32) {
	if end <= n.from || start >= n.to || end <= start {
		return
	}
	for len(n.open) > 0 && !timeline.Contains(n.open[len(n.open)-1].end, start, end) {
		n.pop()
	}
	parent := n.root
	if len(n.open) > 0 {
		outer := &n.open[len(n.open)-1]
		if end > outer.end {
			end = outer.end
		}
		if n.count(outer.covered, start, outer.frame); end > outer.covered {
			outer.covered = end
		}
		parent = outer.frame
	}
	n.open = append(n.open, openSpan{end, start, n.tree.Child(parent, name, node)})
}

func (n *Nester) pop() {
	last := n.open[len(n.open)-1]
	n.open = n.open[:len(n.open)-1]
	n.count(last.covered, last.end, last.frame)
}

func (n *Nester) count(start, end float64, frame int32) {
	if start < n.from {
		start = n.from
	}
	if end > n.to {
		end = n.to
	}
	if end > start && n.scaled {
		n.stays = append(n.stays, stay{start, end, frame})
	} else if end > start {
		n.tree.Add(frame, end-start)
	}
}

// Close completes the tree.
func (n *Nester) Close() {
	n.Track(Root)
	starts, ends := make([]float64, len(n.stays)), make([]float64, len(n.stays))
	for i, s := range n.stays {
		starts[i], ends[i] = s.start, s.end
	}
	slices.Sort(starts)
	slices.Sort(ends)
	// A clock that runs slower by the number of active stacks is read at every start and end.
	atStart, atEnd := make([]float64, len(starts)), make([]float64, len(ends))
	var clock, last float64
	for started, ended := 0, 0; ended < len(ends); {
		now, starting := ends[ended], started < len(starts) && starts[started] < ends[ended]
		if starting {
			now = starts[started]
		}
		if started > ended {
			clock += (now - last) / float64(started-ended)
		}
		if last = now; starting {
			atStart[started], started = clock, started+1
		} else {
			atEnd[ended], ended = clock, ended+1
		}
	}
	for _, s := range n.stays {
		n.tree.Add(s.frame, atEnd[sort.SearchFloat64s(ends, s.end)]-atStart[sort.SearchFloat64s(starts, s.start)])
	}
}

// Of returns the stacks of any timeline: group, track and spans.
func Of(t *timeline.Timeline) Source { return timelineSource{t} }

type timelineSource struct{ *timeline.Timeline }

func (t timelineSource) Stacks(from, to float64, scaled bool) *Tree {
	tree := NewTree(t.Unit)
	n, names := NewNester(tree, from, to, scaled), make([]int32, t.Styles())
	for group, track := range t.AllTracks() {
		if track.Counter != nil {
			continue
		}
		root := int32(Root)
		if group.Name != "" && len(t.Groups) > 1 && group.Name != track.Name {
			root = tree.Child(root, tree.Name(group.Name), 0)
		}
		root = tree.Child(root, tree.Name(track.Name), 0)
		n.Track(root)
		for _, s := range t.Exact(track, from, to) {
			style := t.Style(s.Style)
			if names[s.Style] == 0 {
				names[s.Style] = tree.Name(style.Name)
			}
			if n.Span(s.Start, s.End, names[s.Style], style.Node); !track.Nested {
				n.Track(root)
			}
		}
	}
	n.Close()
	return tree
}
