package folded

import (
	"stagelight/model/flame"
	"stagelight/parse/lines"
)

// differential takes a tree for one of lines with two weights, of which the first was read as the end of a name.
// Given the frame in which each line ends, it returns the tree of the second weights and the sum of the first.
//
// It returns nil if the numbers do belong to the names: if one such name is a caller's too, or if
// only the numbers tell two stacks apart, since difffolded.pl writes each stack once.
func differential(read *flame.Tree, ends []int32) (tree *flame.Tree, before float64) {
	calls := make([]bool, len(read.Names))
	for _, f := range read.Frames {
		calls[read.Frames[f.Parent].Name] = true
	}
	tree = flame.NewTree(read.Unit)
	frames, taken := make([]int32, len(read.Frames)), make([]bool, len(read.Frames))
	for i := 1; i < len(frames); i++ {
		f := read.Frames[i]
		name, isEnd := read.Names[f.Name], len(ends) > 0 && int(ends[0]) == i
		if isEnd {
			bare, weight, _ := split(lines.Trim([]byte(name)))
			name, before, ends = string(bare), before+weight, ends[1:]
		}
		number := tree.Name(name)
		if frames[i] = tree.Child(frames[f.Parent], number, number); !isEnd {
			continue
		}
		if calls[f.Name] || taken[frames[i]] {
			return nil, 0
		}
		taken[frames[i]] = true
		tree.Add(frames[i], f.Self)
	}
	return tree, before
}
