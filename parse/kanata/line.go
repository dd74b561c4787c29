package kanata

import (
	"bytes"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/parse/lines"
)

// parseLine reads a line in any dialect.
func (p *parser) parseLine(line []byte) {
	name, f := splitCommand(line)
	command, stamped := commandOf(name)
	if command == 0 {
		p.parseOther(line, name, f.rest)
		return
	}
	if stamped {
		if !p.stamped {
			p.stamped = true
			p.forgetBanner()
		}
		if cycle := f.number(); f.ok() {
			p.setClock(cycle)
		}
	}
	p.parseCommand(command, &f)
	if !f.ok() {
		p.warn("skipped %s: %s", model.Excerpt(line), f.fault())
	}
}

// parseCommand carries out a command unless one of its fields is at fault.
func (p *parser) parseCommand(command byte, f *fields) {
	if command == 'C' && f.done() {
		p.setClock(p.clock + 1)
		return
	}
	first := f.number()
	switch command {
	case setCommand, 'C':
		if command == 'C' {
			first += p.clock
		}
		if f.ok() {
			p.setClock(first)
		}
	case 'S', 'E':
		lane, name := f.next(), f.next()
		if f.missing = f.missing || len(name) == 0; f.ok() {
			p.stage(command, first, lane, name)
		}
	case 'L':
		kind := pipeline.Detail
		if n := f.number(); n == int64(pipeline.Label) || n == int64(pipeline.Note) {
			kind = pipeline.TextKind(n)
		}
		if text := f.text(); f.ok() {
			if op := p.subject(command, first); op != nil {
				p.label(op, first, kind, text)
			}
		}
	default:
		second, last := f.number(), f.next()
		// A thread may have a name. With more fields after it, it is rather a torn line.
		if _, numeric := lines.Number(last); command == 'I' && !numeric && len(last) > 0 && f.ok() && f.done() {
			if p.mayCreate(first) {
				p.create(first, second, p.trace.Thread(last))
			}
		} else if third := f.numberIn(last); f.ok() {
			p.triple(command, first, second, third)
		}
	}
}

// parseOther reads a line that is no command.
func (p *parser) parseOther(line, name, rest []byte) {
	switch {
	case isComment(name):
	case isHeader(name, rest):
		p.forgetBanner()
		p.logRow = p.trace.Rows()
	case p.line == p.labelLine+1 && bytes.HasPrefix(line, []byte(" = ")):
		// Onikiri2 breaks the line after the results of an op that has several.
		f := fields{rest: bytes.TrimRight(line, "\r"), more: true}
		p.label(p.find(p.labelID), p.labelID, p.labelKind, f.text())
	case !p.stamped:
		p.warn("skipped %s: not a Kanata command", model.Excerpt(line))
	}
}

// forgetBanner withdraws the warnings about whatever a simulator printed before its log.
func (p *parser) forgetBanner() {
	if p.trace.Rows() == 0 {
		*p.report = model.Report{}
	}
}
