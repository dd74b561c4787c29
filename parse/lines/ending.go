package lines

import (
	"io"

	"stagelight/model"
)

// An Ending is how an input came to its end.
type Ending struct {
	err    error
	open   bool // the last line has text and no line feed
	faulty bool // and it drew a warning
}

// ReadAll is [Read], after which a last line without a line feed goes to parseLast.
func ReadAll(r io.Reader, report *model.Report, parse func(block []byte) error, parseLast func(line []byte)) Ending {
	rest, err := Read(r, parse)
	if err != nil || len(rest) == 0 {
		return Ending{err: err}
	}
	warnings := report.Count
	parseLast(rest)
	return Ending{open: len(Trim(rest)) > 0, faulty: report.Count > warnings}
}

// Report tells the user if the input ended early, after the given number of lines,
// and returns whether it did. Many whole files lack their last line feed, so that
// counts only if the line was at fault or the parser was left with unfinished work.
func (e Ending) Report(report *model.Report, file string, lines int64, unfinished bool) bool {
	switch {
	case e.err != nil:
		report.Flaw(file, lines+1, "Reading stopped after line %d: %v. All before that is shown.", lines, e.err)
	case e.faulty || e.open && unfinished:
		report.Notice("The file seems to be cut short: line %d has no end. All that it holds is shown.", lines)
	default:
		return false
	}
	return true
}
