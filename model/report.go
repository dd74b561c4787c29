package model

import (
	"fmt"
	"slices"
	"strconv"

	"stagelight/model/panel"
)

// MaxListed is the number of warnings that keep their text. Later ones are only counted.
const MaxListed = 10_000

// A Warning is a piece of input that was skipped or repaired.
type Warning struct {
	File   string `json:"file"`
	Line   int64  `json:"line"` // from 1; 0 where it concerns no one line
	Reason string `json:"reason"`
}

// Place returns "file:line", or the file alone.
func (w Warning) Place() string {
	if w.Line == 0 {
		return w.File
	}
	return w.File + ":" + strconv.FormatInt(w.Line, 10)
}

// A Report collects what a user should know about the input of one document.
type Report struct {
	Warnings []Warning // the first [MaxListed]
	Count    int       // all warnings
	// Notices change how the whole picture is to be read, so they are shown above it.
	Notices []string
}

// Warn records a warning.
func (r *Report) Warn(file string, line int64, format string, args ...any) {
	r.Count++
	if len(r.Warnings) < MaxListed {
		r.Warnings = append(r.Warnings, Warning{file, line, fmt.Sprintf(format, args...)})
	}
}

// Notice records a notice.
func (r *Report) Notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// Flaw records a fault of a whole file: it is both a warning and a notice.
func (r *Report) Flaw(file string, line int64, format string, args ...any) {
	r.Warn(file, line, format, args...)
	r.Notice(format, args...)
}

// Add appends another report.
func (r *Report) Add(other *Report) {
	r.Warnings = append(r.Warnings, other.Warnings[:min(len(other.Warnings), MaxListed-len(r.Warnings))]...)
	r.Count, r.Notices = r.Count+other.Count, append(r.Notices, other.Notices...)
}

// Panel lists the warnings. It returns nil if there are none.
func (r *Report) Panel() *panel.Panel {
	if r.Count == 0 {
		return nil
	}
	table := panel.Table("", "#Line", "Reason")
	if r.Count > len(r.Warnings) {
		table.Title = "The first " + panel.Int(len(r.Warnings)) + " of " + panel.Int(r.Count)
	}
	oneFile := !slices.ContainsFunc(r.Warnings, func(w Warning) bool { return w.File != r.Warnings[0].File || w.Line == 0 })
	if !oneFile {
		table.Columns[0] = panel.Column{Name: "Where"}
	}
	for _, w := range r.Warnings {
		if oneFile {
			table.Add(strconv.FormatInt(w.Line, 10), w.Reason)
		} else {
			table.Add(w.Place(), w.Reason)
		}
	}
	return &panel.Panel{Title: "Warnings", Blocks: []panel.Block{table}}
}

// Excerpt quotes the start of some input for use in a message.
func Excerpt(text []byte) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "…"
	}
	return strconv.Quote(string(text))
}
