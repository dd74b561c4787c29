package kanata

import (
	"strconv"

	"stagelight/model"
	"stagelight/model/pipeline"
)

const flushType = 1

func (p *parser) setClock(cycle int64) {
	if cycle < -pipeline.MaxTime || cycle > pipeline.MaxTime {
		p.warn("skipped: the clock would pass the limit of ±2^61 cycles")
		return
	}
	if cycle < p.clock && p.trace.Rows() > 0 {
		p.warn("time goes back from cycle %d to %d", p.clock, cycle)
	}
	p.clock, p.clocked = cycle, true
}

// find returns the latest op with an id, or nil.
func (p *parser) find(id int64) *pipeline.Op {
	if op := p.ops.recent(id); op != nil {
		return op
	}
	if row := p.ops.row(id); row != pipeline.NoRow {
		op := p.trace.Recall(row)
		p.ops.touch(op)
		return op
	}
	return nil
}

// subject is find for the op that a command is about.
func (p *parser) subject(command byte, id int64) *pipeline.Op {
	op := p.find(id)
	if op == nil {
		p.warn("skipped %c: no I line has created op %d", command, id)
	}
	return op
}

// triple carries out one of the commands that take three numbers.
func (p *parser) triple(command byte, id, second, third int64) {
	switch command {
	case 'I':
		if p.mayCreate(id) {
			p.create(id, second, p.thread(third))
		}
	case 'R':
		p.finish(id, second, third)
	case 'W':
		p.depend(id, second, third)
	}
}

// mayCreate refuses the id of a live op, unless a new log has begun since.
func (p *parser) mayCreate(id int64) bool {
	if row := p.ops.row(id); row >= p.logRow && p.trace.Recall(row).Fate == pipeline.Unfinished {
		p.warn("skipped I: op %d exists and has not finished", id)
		return false
	}
	return true
}

func (p *parser) create(id, simID int64, thread int32) {
	op := p.trace.Add(id, simID, thread, p.clock)
	op.Line = p.line
	p.ops.add(op)
	p.waits.resolve(p.trace, id, op.Row)
}

func (p *parser) thread(number int64) int32 {
	usual := uint64(number) < uint64(len(p.threads))
	if usual && p.threads[number] != 0 {
		return p.threads[number] - 1
	}
	var digits [20]byte
	index := p.trace.Thread(strconv.AppendInt(digits[:0], number, 10))
	if usual {
		p.threads[number] = index + 1
	}
	return index
}

func (p *parser) finish(id, retireID, kind int64) {
	switch op := p.subject('R', id); {
	case op == nil:
	case op.Fate != pipeline.Unfinished:
		p.warn("skipped R: op %d has finished already", id)
	case kind == flushType:
		p.trace.Finish(op, pipeline.Flushed, retireID, p.clock)
	default:
		p.trace.Finish(op, pipeline.Retired, retireID, p.clock)
	}
}

func (p *parser) stage(command byte, id int64, lane, name []byte) {
	op := p.subject(command, id)
	if op == nil {
		return
	}
	if command == 'E' {
		if stage, known := p.trace.KnownStage(lane, name); !known || !p.trace.End(op, stage, p.clock) {
			p.warn("skipped E: op %d has no open stage %s in lane %s", id, model.Excerpt(name), model.Excerpt(lane))
		}
	} else if stage, ok := p.trace.Stage(lane, name); ok {
		p.trace.Start(op, stage, p.clock)
	} else {
		p.warn("skipped S: lane %s is past the limit of %d lanes", model.Excerpt(lane), pipeline.MaxLanes)
	}
}

func (p *parser) label(op *pipeline.Op, id int64, kind pipeline.TextKind, text []byte) {
	p.trace.Write(op, kind, text)
	p.labelLine, p.labelID, p.labelKind = p.line, id, kind
}

func (p *parser) depend(id, producer, kind int64) {
	op := p.subject('W', id)
	if op == nil {
		return
	}
	dep := pipeline.Dependency{Row: p.ops.row(producer), ID: producer, Type: kind, At: p.clock}
	if dep.Row > op.Row || dep.Row == pipeline.NoRow && producer > id {
		p.warn("op %d depends on op %d, which comes after it", id, producer)
	}
	if dep.Row == pipeline.NoRow {
		p.waits.add(op.Row, dep)
	} else {
		p.trace.Depend(op, dep)
	}
}
