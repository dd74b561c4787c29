// Package o3pipeview reads the O3PipeView traces of gem5, and of the simulators
// that imitate them.
//
// A line is read in one of two ways. quick.go takes records as gem5 spells them, a
// word at a time, and declines all others; line.go takes any. Both fill in the op
// of op.go. Whole ops wait in the window of window.go, which puts nearly all of
// them in order, and rows.go turns them into stages. What other lines say of an op
// (debug.go) waits for it in the ledger of ledger.go, and cpus.go tells whose it is.
// producers.go finds the producers of one core among those of all.
package o3pipeview

import (
	"bytes"
	"fmt"
	"io"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/parse/lines"
)

// Options adjust [Read]. The zero value suits nearly every file.
type Options struct {
	// TicksPerCycle is the clock period. If it is not positive, the period is the
	// greatest common divisor of the differences between the stages' ticks.
	TicksPerCycle int64
}

type parser struct {
	file   string
	report *model.Report
	line   int64

	current *op     // the op of the latest block; nil if that had no good first line
	heading heading // of the quick path, where clearing a new one costs WebAssembly a call
	ops     int
	tagged  taggedOps
	pool    pool
	window  window
	lines   ledger // of debug lines
	deps    ledger // of deps records
	debug   debugState
	clock   clock
	rows    rowWriter

	numbers     numberSet
	repeats     int
	firstRepeat int64 // a line
}

// Read parses a trace into sink. Whatever goes wrong with the input is reported,
// and all that came before it is kept.
func Read(file string, r io.Reader, sink model.Sink, report *model.Report, options Options) *pipeline.Totals {
	p := &parser{file: file, report: report, clock: clock{override: max(options.TicksPerCycle, 0)}}
	p.rows.trace = pipeline.NewRunBuilder(sink, p.clock.guess)
	p.window.release, p.window.span = p.release, maxSpan
	p.lines.cpus, p.deps.cpus = newCPUSet(), newCPUSet()
	ending := lines.ReadAll(r, report, p.parseBlock, p.parseLast)
	cutBlock := p.current != nil && p.current.fate == pipeline.Unfinished
	p.closeBlock()
	p.releaseTagged(0)
	p.window.flush()
	totals := p.rows.trace.Close(p.clock.high)

	if !ending.Report(report, file, p.line, totals.Retired+totals.Flushed < totals.Ops) && cutBlock {
		report.Notice("The file seems to be cut short: its last op has no retire record. All that it holds is shown.")
	}
	if totals.Ops == 0 {
		report.Flaw(file, 0, "The trace has no fetch records, so there are no ops to show.")
	}
	if p.repeats > 0 {
		report.Flaw(file, p.firstRepeat, "Sequence numbers repeat, as when several CPUs log to one file: %s with a number already used, the first on line %d. All are shown, and the analyses take them for one CPU's.",
			panel.Count(p.repeats, "op"), p.firstRepeat)
	}
	if p.lines.cpus.tooMany || p.deps.cpus.tooMany {
		report.Flaw(file, 0, "The log names more than %s CPUs, which is the limit. Notes and dependencies of the rest may be at other ops.", panel.Int(maxCPUs))
	}
	if lost := p.lines.lost(&p.numbers); lost > 0 {
		report.Warn(file, 0, "skipped debug lines about %s: they were logged too far from the op's own records, or agree with none", panel.Count(lost, "op"))
	}
	if lost := p.deps.lost(&p.numbers); lost > 0 {
		report.Warn(file, 0, "skipped the dependencies of %s: they were logged too far from the op's own records", panel.Count(lost, "op"))
	}
	return totals
}

func (p *parser) parseBlock(block []byte) error {
	if p.ops > pipeline.MaxRows-len(block) {
		return fmt.Errorf("the trace reaches the limit of %d ops", pipeline.MaxRows)
	}
	for {
		if block = block[p.parseQuickly(block):]; len(block) == 0 {
			return nil
		}
		end := bytes.IndexByte(block, '\n')
		p.line++
		p.parseLine(block[:end], false)
		block = block[end+1:]
	}
}

func (p *parser) parseLast(line []byte) {
	p.line++
	p.parseLine(line, true)
}

func (p *parser) warn(format string, args ...any) { p.report.Warn(p.file, p.line, format, args...) }

// Sniff reports whether a file that starts with head is an O3PipeView trace:
// somewhere it has a stage or dependency record with its first number.
func Sniff(head []byte) bool {
	for found := true; found; {
		_, head, found = bytes.Cut(head, []byte(prefix))
		f := fields{rest: head[:min(len(head), 64)], more: true}
		if _, known := records[string(f.next())]; known && f.more {
			if rest := lines.Trim(f.rest); len(rest) > 0 && lines.IsDigit(rest[0]) {
				return true
			}
		}
	}
	return false
}

// LacksFlag reports whether a file that starts with head is a gem5 debug log that
// was made without the O3PipeView flag.
func LacksFlag(head []byte) bool {
	const enough = 16
	var debug, others int
	for line := range bytes.Lines(head) {
		if d, ok := splitDebug(line); ok && d.fromGem5() {
			debug++
		} else {
			others++
		}
		if debug >= enough {
			break
		}
	}
	return (debug >= enough || debug > others) && !Sniff(head)
}
