package flame

import (
	"bufio"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/timeline"
)

// WriteFolded writes the flat stacks of a document between two times: its own if
// it is a [Source], or else those of its timeline, which may be nil.
func WriteFolded(w io.Writer, document model.Document, t *timeline.Timeline, from, to float64) error {
	source, ok := document.(Source)
	if !ok && t == nil {
		return errors.New("folded stacks come from a timeline, and this document has none")
	} else if !ok {
		source = Of(t)
	} else if t == nil && !(math.IsInf(from, 0) && math.IsInf(to, 0)) {
		return errors.New("this document has no times, so it has no range")
	}
	return source.Stacks(from, to, false).WriteFolded(w)
}

// oneFrame keeps a name from being read as several frames or lines.
var oneFrame = strings.NewReplacer(";", ":", "\n", " ", "\r", " ")

// WriteFolded writes a line for each stack that has a weight, in order of names.
func (t *Tree) WriteFolded(w io.Writer) error {
	// Frames that differ only in their nodes become one.
	merged, names, frames := NewTree(""), make([]int32, len(t.Names)), make([]int32, len(t.Frames))
	for i, name := range t.Names {
		names[i] = merged.Name(oneFrame.Replace(name))
	}
	for i := 1; i < len(frames); i++ {
		frames[i] = merged.Child(frames[t.Frames[i].Parent], names[t.Frames[i].Name], 0)
		merged.Add(frames[i], t.Frames[i].Self)
	}
	name := func(frame int32) string { return merged.Names[merged.Frames[frame].Name] }
	children := merged.sortChildren(func(a, b int32) int { return strings.Compare(name(b), name(a)) })
	out, pathEnd := bufio.NewWriter(w), make([]int, len(merged.Frames))
	var path []byte
	for todo := slices.Clone(children.of(Root)); len(todo) > 0; {
		frame := todo[len(todo)-1]
		todo = append(todo[:len(todo)-1], children.of(frame)...)
		path = append(path[:pathEnd[merged.Frames[frame].Parent]], name(frame)...)
		if self := merged.Frames[frame].Self; self > 0 {
			if _, err := out.Write(append(strconv.AppendFloat(append(path, ' '), Round(self), 'f', -1, 64), '\n')); err != nil {
				return err
			}
		}
		path = append(path, ';')
		pathEnd[frame] = len(path)
	}
	return out.Flush()
}

// Round leaves out the last digits of a fraction, which are noise from adding.
func Round(weight float64) float64 {
	if scale := 1e6; weight != math.Floor(weight) {
		for weight*scale < 1e3 && scale < 1e30 {
			scale *= 1e3
		}
		weight = math.Round(weight*scale) / scale
	}
	return weight
}

// A family lists the children of every frame.
type family struct{ order, firsts []int32 }

func (f family) of(frame int32) []int32 { return f.order[f.firsts[frame]:f.firsts[frame+1]] }

func (t *Tree) sortChildren(compare func(a, b int32) int) family {
	f := family{make([]int32, len(t.Frames)-1), make([]int32, len(t.Frames)+2)}
	for _, frame := range t.Frames[1:] {
		f.firsts[frame.Parent+2]++
	}
	for i := range t.Frames {
		f.firsts[i+2] += f.firsts[i+1]
	}
	for i := 1; i < len(t.Frames); i++ {
		next := &f.firsts[t.Frames[i].Parent+1]
		f.order[*next] = int32(i)
		*next++
	}
	for i := range t.Frames {
		slices.SortFunc(f.of(int32(i)), compare)
	}
	return f
}
