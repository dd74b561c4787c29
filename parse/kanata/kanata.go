// Package kanata reads Kanata 0004 pipeline logs, in all the dialects that
// simulators write.
//
// A line is read in one of two ways. quick.go takes lines in the common spelling,
// a word at a time, and declines all others; line.go takes any. Both end in the
// commands of commands.go, which alone say what a line means.
package kanata

import (
	"bytes"
	"fmt"
	"io"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/parse/lines"
)

type parser struct {
	file   string
	report *model.Report
	trace  *pipeline.Builder

	line    int64
	clock   int64
	clocked bool // a line has set or advanced the clock
	stamped bool // commands carry their cycle, amid a simulator's other output
	logRow  int  // the first row after the latest header

	ops     opIndex
	waits   pendingDeps
	stages  stageMemo
	threads [64]int32 // the index plus one of the usual thread numbers

	// The latest label, which a line may continue.
	labelLine, labelID int64
	labelKind          pipeline.TextKind
}

// Read parses a log into sink. Whatever goes wrong with the input is reported,
// and all that came before it is kept.
func Read(file string, r io.Reader, sink model.Sink, report *model.Report) *pipeline.Totals {
	p := &parser{file: file, report: report, trace: pipeline.NewBuilder(sink), labelLine: -1}
	ending := lines.ReadAll(r, report, p.parseBlock, func(last []byte) {
		p.line++
		p.parseLine(last)
	})
	p.waits.abandon(p.trace)
	totals := p.trace.Close(p.clock)

	ending.Report(report, file, p.line, totals.Retired+totals.Flushed < totals.Ops)
	if totals.Ops == 0 {
		report.Flaw(file, 0, "The log has no I lines, so there are no ops to show.")
	} else if !p.clocked {
		report.Flaw(file, 0, "The log has no C lines, so everything happens in cycle 0.")
	}
	return totals
}

func (p *parser) parseBlock(block []byte) error {
	if p.trace.Rows() > pipeline.MaxRows-len(block) {
		return fmt.Errorf("the log reaches the limit of %d ops", pipeline.MaxRows)
	}
	for {
		if block = block[p.parseQuickly(block):]; len(block) == 0 {
			return nil
		}
		end := bytes.IndexByte(block, '\n')
		p.line++
		p.parseLine(block[:end])
		block = block[end+1:]
	}
}

func (p *parser) warn(format string, args ...any) { p.report.Warn(p.file, p.line, format, args...) }

// Sniff reports whether a file that starts with head is a Kanata log: it has the
// header, perhaps below a banner, or else it creates ops and has other commands.
func Sniff(head []byte) bool {
	const enough = 32
	var creates, commands, others int
	for line := range bytes.Lines(head) {
		name, f := splitCommand(bytes.TrimSuffix(line, []byte("\n")))
		command, stamped := commandOf(name)
		switch {
		case isHeader(name, f.rest):
			return true
		case isComment(name):
		case command == 0 || !f.startsWithNumber() && command != 'C':
			others++
		case command == 'I' && f.count() >= 3, stamped:
			creates++
			fallthrough
		default:
			commands++
		}
		if creates > 0 && commands >= enough {
			return true
		}
	}
	return creates > 0 && commands > others
}
