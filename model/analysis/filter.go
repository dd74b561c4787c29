package analysis

import (
	"slices"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/model/search"
)

// Filter writes the rows of a trace that meet the criteria into sink, as a trace
// with the same names, and returns the source row of each of its rows. Of their text
// it copies only the start of the labels: the rest is in the source. A bad pattern fails before anything is written.
func Filter(trace *pipeline.Trace, criteria Criteria, sink model.Sink, progress Progress) ([]int32, error) {
	texts := trace.ScanText()
	passes, err := criteria.compile(trace, texts)
	if err != nil {
		return nil, err
	}
	c := &copier{texts: texts, builder: pipeline.NewBuilderFrom(&trace.Names, sink)}
	scanner := trace.ScanOps(true)
	err = eachChunk(trace, []rowSpan{{0, trace.Rows()}}, progress, func(first, _ int) {
		ops := scanner.From(first)
		for i := range ops {
			if passes(&ops[i]) {
				c.copy(&ops[i])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	c.close(trace.End)
	return c.sources, nil
}

// compile returns a test that tries the cheap criteria first.
func (c Criteria) compile(trace *pipeline.Trace, texts *pipeline.TextScanner) (func(*pipeline.Op) bool, error) {
	matcher, err := search.Compile(c.Pattern)
	if err != nil {
		return nil, err
	}
	thread, summer := slices.Index(trace.Threads, c.Thread), newStaySummer(trace)
	longEnough := func(s stay) bool {
		return s.cycles >= c.MinCycles && (c.Stage == "" || trace.StageName(s.kind) == c.Stage)
	}
	var text []byte
	rows := newRowText(trace, texts, matcher)
	return func(op *pipeline.Op) bool {
		switch {
		case c.Hide[op.Fate], c.Thread != "" && int(op.Thread) != thread:
			return false
		case (c.Stage != "" || c.MinCycles > 0) && !slices.ContainsFunc(summer.of(trace, op), longEnough):
			return false
		case c.Pattern == "":
			return true
		}
		text = rows.append(text[:0], op.Row)
		return matcher.Match(text)
	}, nil
}

// A copier replays ops into a new trace.
type copier struct {
	texts   *pipeline.TextScanner
	builder *pipeline.Builder
	sources []int32
	label   []byte
	forward []forwardDependency
}

// A forwardDependency waits until it is known whether its producer, a later row, is kept.
type forwardDependency struct {
	consumer int
	pipeline.Dependency
}

func (c *copier) copy(op *pipeline.Op) {
	b, row := c.builder, len(c.sources)
	c.sources = append(c.sources, int32(op.Row))
	out := b.Add(op.ID, op.SimID, op.Thread, op.Born)
	out.Line = op.Line
	c.copyStages(out, op)
	c.label = c.texts.AppendLabel(c.label[:0], op.Row)
	b.Write(out, pipeline.Label, c.label)
	for _, dep := range op.Deps {
		if dep.Row > op.Row {
			c.forward = append(c.forward, forwardDependency{row, dep})
		} else {
			c.depend(out, dep)
		}
	}
	if op.Fate != pipeline.Unfinished {
		b.Finish(out, op.Fate, op.RetireID, op.Done)
	}
}

func (c *copier) copyStages(out, op *pipeline.Op) {
	if op.Fate != pipeline.Unfinished { // none is running
		out.Stages = append(out.Stages, op.Stages...)
		return
	}
	for _, s := range op.Stages {
		id := pipeline.StageID{Kind: s.Kind, Lane: s.Lane}
		if c.builder.Start(out, id, s.Start); !op.Running(s) {
			c.builder.End(out, id, s.End)
		}
	}
}

func (c *copier) depend(out *pipeline.Op, dep pipeline.Dependency) {
	// The producer is no further from the end than it was among the source's rows.
	first := min(max(len(c.sources)-1-(int(c.sources[len(c.sources)-1])-dep.Row), 0), len(c.sources))
	row, kept := slices.BinarySearch(c.sources[first:], int32(dep.Row))
	if dep.Row = first + row; !kept {
		dep.Row = pipeline.NoRow
	}
	c.builder.Depend(out, dep)
}

func (c *copier) close(end int64) {
	for _, dep := range c.forward {
		c.depend(c.builder.Recall(dep.consumer), dep.Dependency)
	}
	c.builder.Close(end)
}
