package export

import (
	"container/heap"
	"slices"
	"sort"
	"strconv"

	"stagelight/model/pipeline"
)

// rows returns the rows of the ops that touch the job's range, in order.
func (j *job) rows() (rows []int32, err error) {
	for row := range j.Trace.Rows() {
		if e := j.Trace.Extent(row); j.touches(float64(e.Start), float64(e.End)) {
			rows = append(rows, int32(row))
		}
		if row%(1<<16) == 0 {
			if err := j.progress(0); err != nil {
				return nil, err
			}
		}
	}
	if len(rows) == 0 && j.Range != Everything {
		return nil, ErrEmpty
	}
	return rows, nil
}

// indexOf returns where a row is among some rows.
func indexOf(rows []int32, row int) (int, bool) {
	if n := len(rows); n > 0 && int(rows[n-1]-rows[0]) == n-1 { // a whole run, as is usual
		i := row - int(rows[0])
		return i, i >= 0 && i < n
	}
	return slices.BinarySearch(rows, int32(row))
}

// slots gives each op a place that no other has while it lives, as a reorder buffer would. A thread
// for every op would be more than Perfetto can show.
func slots(trace *pipeline.Trace, rows []int32) []int32 {
	var free agenda
	taken := make([]int32, len(rows))
	for i, row := range rows {
		e := trace.Extent(int(row))
		if end := max(e.End, e.Start+1); len(free) > 0 && free[0].time <= e.Start {
			taken[i], free[0].time = free[0].slot, end
			heap.Fix(&free, 0)
		} else {
			taken[i] = int32(len(free))
			heap.Push(&free, due{end, taken[i]})
		}
	}
	return taken
}

// An opWalker tells a listener of a span for each stage.
type opWalker struct {
	*job
	listener
	rows, slots []int32
	names       [][]byte // quoted, by kind
	lanes       [][]byte // as a member of an object
	announced   map[thread]bool

	texts  *pipeline.TextScanner
	pieces []pipeline.Piece
	text   []byte
	next   span
}

func (j *job) walkOps(l listener) error {
	rows, err := j.rows()
	if err != nil {
		return err
	}
	w := &opWalker{job: j, listener: l, rows: rows, texts: j.Trace.ScanText(), announced: map[thread]bool{}}
	if l.thread != nil {
		w.slots = slots(j.Trace, rows)
	}
	for _, kind := range j.Trace.Kinds {
		w.names = append(w.names, quote(nil, j.Trace.Name(kind)))
	}
	for _, lane := range j.Trace.Lanes {
		w.lanes = append(w.lanes, quote([]byte(`,"lane":`), lane))
	}
	for i, row := range rows {
		op := j.Trace.Op(int(row))
		if w.stages(i, op); l.flow != nil {
			w.flows(i, op)
		}
		if err := j.advance(float64(i) / float64(len(rows))); err != nil {
			return err
		}
	}
	j.count = len(rows)
	return nil
}

// threadOf returns the thread of a lane of the op at an index of the rows.
func (w *opWalker) threadOf(index int, op *pipeline.Op, lane uint16) thread {
	if w.slots == nil {
		return thread{}
	}
	slot := int(w.slots[index])
	t := thread{int(op.Thread) + 1, (slot*len(w.lanes)+int(lane))*len(w.Trace.Threads) + int(op.Thread) + len(w.Trace.Threads) + 1}
	if !w.announced[t] {
		name := "slot " + strconv.Itoa(slot)
		if w.announced[t] = true; lane > 0 {
			name += ", lane " + w.Trace.Lanes[lane]
		}
		w.thread(t, "Thread "+w.Trace.Threads[op.Thread], name)
	}
	return t
}

// joined returns the op's text of a kind, with the notes of one stage only.
func (w *opWalker) joined(pieces []pipeline.Piece, kind pipeline.TextKind) []byte {
	w.text = w.text[:0]
	for _, p := range pieces {
		if p.Kind == kind {
			if kind == pipeline.Note && len(w.text) > 0 {
				w.text = append(w.text, '\n')
			}
			w.text = p.AppendText(w.text)
		}
	}
	return w.text
}

// notesOf splits the notes on a stage from the front of an op's notes.
func notesOf(notes []pipeline.Piece, stage int) (own, rest []pipeline.Piece) {
	n := 0
	for n < len(notes) && notes[n].Stage <= stage {
		n++
	}
	return notes[:n], notes[n:]
}

func onlyNotes(pieces []pipeline.Piece) []pipeline.Piece {
	return slices.DeleteFunc(pieces, func(p pipeline.Piece) bool { return p.Kind != pipeline.Note })
}

func (w *opWalker) stages(index int, op *pipeline.Op) {
	s := &w.next
	w.pieces = w.texts.AppendPieces(w.pieces[:0], op.Row)
	s.track = append(strconv.AppendInt(append(s.track[:0], `"op `...), op.ID, 10), '"')
	attrs := strconv.AppendInt(append(s.attrs[:0], `"op":`...), op.ID, 10)
	attrs = quote(append(attrs, `,"label":`...), w.joined(w.pieces, pipeline.Label))
	attrs = quote(append(attrs, `,"fate":`...), op.Fate.String())
	attrs = quote(append(attrs, `,"thread":`...), w.Trace.Threads[op.Thread])
	common := len(attrs)
	if detail := w.joined(w.pieces, pipeline.Detail); len(detail) > 0 { // on the first stage alone
		attrs = quote(append(attrs, `,"detail":`...), detail)
	}
	notes := onlyNotes(w.pieces)
	for i, stage := range op.Stages {
		var own []pipeline.Piece
		attrs = append(attrs, w.lanes[stage.Lane]...)
		if own, notes = notesOf(notes, i); len(own) > 0 {
			attrs = quote(append(attrs, `,"note":`...), w.joined(own, pipeline.Note))
		}
		s.thread, s.name, s.attrs = w.threadOf(index, op, stage.Lane), w.names[stage.Kind], attrs
		s.start, s.end = moment{whole: stage.Start}, moment{whole: w.Trace.StageEnd(op, stage)}
		w.span(s)
		attrs = attrs[:common]
	}
	s.attrs = attrs
}

// flows joins the stages that the view joins by arrows.
func (w *opWalker) flows(index int, op *pipeline.Op) {
	for _, dep := range op.Deps {
		from, kept := indexOf(w.rows, dep.Row)
		if !kept || len(op.Stages) == 0 {
			continue
		}
		if producer := w.Trace.Op(dep.Row); len(producer.Stages) > 0 {
			start, end := w.anchor(from, producer, dep.At), w.anchor(index, op, dep.At)
			if start.at.whole > end.at.whole { // Perfetto would turn round a flow that runs backwards
				start = w.anchorAt(from, producer, end.at.whole)
			}
			w.flow(start, end)
		}
	}
}

func (w *opWalker) anchor(index int, op *pipeline.Op, logged int64) anchor {
	if s := w.Trace.LastExecution(op, false); s != nil {
		return anchor{thread: w.threadOf(index, op, s.Lane), at: moment{whole: s.Start}}
	}
	return w.anchorAt(index, op, logged)
}

// anchorAt returns the start of the op's last stage that has begun by a time, or else of its first.
func (w *opWalker) anchorAt(index int, op *pipeline.Op, time int64) anchor {
	s := op.Stages[max(sort.Search(len(op.Stages), func(i int) bool { return op.Stages[i].Start > time })-1, 0)]
	return anchor{thread: w.threadOf(index, op, s.Lane), at: moment{whole: s.Start}}
}
