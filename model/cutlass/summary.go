package cutlass

import "stagelight/model"

// A Summary is the value behind `stats --json`.
type Summary struct {
	model.Head
	Ops       []SummaryOp `json:"ops"`
	Buffers   []string    `json:"buffers"`
	Pipelines []string    `json:"pipelines"`
}

// A SummaryOp is an op in a [Summary].
type SummaryOp struct {
	Op       OpKind `json:"op"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	File     string `json:"file,omitempty"` // unless it is the kernel's only one
}

// Summary lists the ops, without the moves, and the names of the buffers and rings.
func (k *Kernel) Summary(head model.Head) Summary {
	s := Summary{Head: head}
	several := k.SeveralFiles()
	for i := range k.Ops {
		if op := &k.Ops[i]; !op.Move {
			listed := SummaryOp{Op: op.Kind, Line: op.Line, Function: k.Groups[op.Group].Function}
			if several {
				listed.File = op.File
			}
			s.Ops = append(s.Ops, listed)
		}
	}
	for i := range k.Buffers {
		s.Buffers = append(s.Buffers, k.Buffers[i].Name)
	}
	for i := range k.Rings {
		s.Pipelines = append(s.Pipelines, k.Rings[i].Name)
	}
	return s
}

// SeveralFiles reports whether a line number needs the name of its file.
func (k *Kernel) SeveralFiles() bool {
	for i := range k.Groups {
		if k.Groups[i].File != k.Name {
			return true
		}
	}
	return len(k.Sources) > 1
}
