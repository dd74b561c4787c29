package export

import (
	"cmp"
	"strings"

	"stagelight/model/flame"
)

// writeFolded writes the stacks of a flame graph.
func writeFolded(j *job) error {
	if j.Trace != nil {
		return j.foldOps()
	}
	epoch := 0.0
	if j.Timeline != nil {
		epoch = float64(j.Timeline.Epoch)
	}
	return flame.WriteFolded(j.w, j.Document, j.Timeline, j.Start-epoch, j.End-epoch)
}

// foldOps weighs each stage of each label by the cycles of the range that ops spend in it.
func (j *job) foldOps() error {
	rows, err := j.rows()
	if err != nil {
		return err
	}
	tree, texts, frames := flame.NewTree("cycles"), j.Trace.ScanText(), map[string]int32{}
	stages := make([]int32, len(j.Trace.Kinds))
	for i, kind := range j.Trace.Kinds {
		stages[i] = tree.Name(j.Trace.Name(kind))
	}
	var label []byte
	for i, row := range rows {
		label = texts.AppendLabel(label[:0], int(row))
		frame, known := frames[string(label)]
		if !known {
			frame = tree.Child(flame.Root, tree.Name(cmp.Or(strings.Join(strings.Fields(string(label)), " "), "no label")), 0)
			frames[string(label)] = frame
		}
		op := j.Trace.Op(int(row))
		for _, s := range op.Stages {
			if cycles := min(float64(j.Trace.StageEnd(op, s)), j.End) - max(float64(s.Start), j.Start); cycles > 0 {
				tree.Add(tree.Child(frame, stages[s.Kind], 0), cycles)
			}
		}
		if i%(1<<12) == 0 {
			if err := j.progress(float64(i) / float64(len(rows))); err != nil {
				return err
			}
		}
	}
	return tree.WriteFolded(j.w)
}
