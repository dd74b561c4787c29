package export

import (
	"bytes"
	"container/heap"
	"math"
	"strconv"

	"stagelight/model/pipeline"
)

// A kanataLog writes ops as a Kanata 0004 log. Ops come in the order of their rows, but a log is in
// the order of time: so each line waits with those of its cycle until an op is born after that.
//
// Ops are numbered from 0, since Konata takes an id for a row. A dependency on an op that is left
// out is left out too, so that a cut log says nothing of other ops.
type kanataLog struct {
	*job
	rows   []int32
	stages [][]byte // by kind: the lane and the name, as fields
	texts  *pipeline.TextScanner
	pieces []pipeline.Piece
	id     []byte

	clock   int64
	started bool
	waiting map[int64]*cycle
	recent  [1024]*cycle // a cache of waiting
	order   agenda
	spare   []*cycle
}

type cycle struct {
	time  int64
	lines []byte
}

func writeKanata(j *job) error {
	rows, err := j.rows()
	if err != nil {
		return err
	}
	t := j.Trace
	k := &kanataLog{job: j, rows: rows, texts: t.ScanText(), waiting: map[int64]*cycle{}}
	for _, kind := range t.Kinds {
		k.stages = append(k.stages, []byte(t.Lanes[kind.Lane]+"\t"+t.Name(kind)+"\n"))
	}
	j.out = append(j.out, "Kanata\t0004\n"...)
	running, born := false, int64(math.MinInt64)
	for i, row := range rows {
		op := t.Op(int(row))
		if k.release(op.Born - 1); op.Born < born { // rows keep their order where time runs backwards
			k.release(born)
		}
		k.add(i, op)
		running, born = running || op.Fate == pipeline.Unfinished, op.Born
		if err := j.advance(float64(i) / float64(len(rows))); err != nil {
			return err
		}
	}
	k.release(math.MaxInt64)
	if j.End >= float64(t.End) && len(rows) > 0 {
		k.setClock(max(t.End, k.clock))
	} else if running {
		k.setClock(max(int64(math.Ceil(j.End)), k.clock))
	}
	j.count = len(rows)
	return nil
}

// line starts a command about the op in hand among the lines of a cycle.
func (k *kanataLog) line(time int64, command byte) *cycle {
	slot := &k.recent[uint64(time)%uint64(len(k.recent))]
	if *slot == nil || (*slot).time != time {
		if *slot = k.waiting[time]; *slot == nil {
			if *slot = (&cycle{}); len(k.spare) > 0 {
				*slot, k.spare = k.spare[len(k.spare)-1], k.spare[:len(k.spare)-1]
			}
			(*slot).time, k.waiting[time] = time, *slot
			heap.Push(&k.order, due{time: time})
		}
	}
	c := *slot
	c.lines = append(append(c.lines, command), k.id...)
	return c
}

// release writes the lines of all cycles up to a time.
func (k *kanataLog) release(time int64) {
	for len(k.order) > 0 && k.order[0].time <= time {
		c := k.waiting[heap.Pop(&k.order).(due).time]
		k.setClock(c.time)
		k.out, c.lines = append(k.out, c.lines...), c.lines[:0]
		delete(k.waiting, c.time)
		k.recent[uint64(c.time)%uint64(len(k.recent))], k.spare = nil, append(k.spare, c)
	}
}

func (k *kanataLog) setClock(time int64) {
	if !k.started || time < k.clock {
		k.out = append(strconv.AppendInt(append(k.out, "C=\t"...), time, 10), '\n')
	} else if time > k.clock {
		k.out = append(strconv.AppendInt(append(k.out, "C\t"...), time-k.clock, 10), '\n')
	}
	k.clock, k.started = time, true
}

func (k *kanataLog) add(index int, op *pipeline.Op) {
	k.id = append(strconv.AppendInt(append(k.id[:0], '\t'), int64(index), 10), '\t')
	c := k.line(op.Born, 'I')
	c.lines = append(append(append(strconv.AppendInt(c.lines, op.SimID, 10), '\t'), k.Trace.Threads[op.Thread]...), '\n')
	k.pieces = k.texts.AppendPieces(k.pieces[:0], op.Row)
	for _, p := range k.pieces {
		if p.Kind != pipeline.Note {
			k.label(op.Born, p)
		}
	}
	notes := onlyNotes(k.pieces)
	for i, s := range op.Stages {
		time := max(s.Start, op.Born)
		c = k.line(time, 'S')
		c.lines = append(c.lines, k.stages[s.Kind]...)
		var own []pipeline.Piece
		own, notes = notesOf(notes, i)
		for _, p := range own {
			k.label(time, p)
		}
		if !op.Running(s) {
			c = k.line(max(s.End, time), 'E')
			c.lines = append(c.lines, k.stages[s.Kind]...)
		}
	}
	for _, dep := range op.Deps {
		if producer, kept := indexOf(k.rows, dep.Row); kept {
			k.line(max(dep.At, op.Born), 'W').numbers(int64(producer), dep.Type)
		}
	}
	if op.Fate != pipeline.Unfinished {
		k.line(op.Done, 'R').numbers(op.RetireID, int64(op.Fate-pipeline.Retired))
	}
}

func (c *cycle) numbers(a, b int64) {
	c.lines = append(strconv.AppendInt(append(strconv.AppendInt(c.lines, a, 10), '\t'), b, 10), '\n')
}

func (k *kanataLog) label(time int64, p pipeline.Piece) {
	c := k.line(time, 'L')
	if bytes.IndexByte(p.Text, '\n') >= 0 {
		p.Text = bytes.ReplaceAll(p.Text, []byte("\n"), []byte(`\n`))
	}
	c.lines = append(append(append(c.lines, '0'+byte(p.Kind), '\t'), p.Text...), '\n')
}
