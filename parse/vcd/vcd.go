// Package vcd streams a value change dump (IEEE 1364), and samples chosen one-bit
// signals on the rising edges of a clock. It keeps nothing of the other signals.
package vcd

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"stagelight/model"
	"stagelight/parse/lines"
)

// A Signal is the place of a watched variable in [Levels]. Variables that share a code share it.
type Signal int32

// Levels holds a bit for each signal. Unknown and floating values are low.
type Levels []uint64

// High returns the level of a signal.
func (l Levels) High(s Signal) bool { return l[s>>6]>>(s&63)&1 != 0 }

// A Listener says what is wanted of a dump, and takes it.
type Listener interface {
	// Keep says whether a one-bit variable is worth listing in its scope.
	Keep(scope string, name []byte) bool
	// Begin is given the declarations. It calls watch for the variables that it wants, and returns the clock.
	Begin(root *Scope, watch func(Var) Signal) (clock Signal, err error)
	// Rise is given the levels after all the changes of a time at which the clock rose.
	Rise(levels Levels)
}

// maxBanner is how much a simulator may have printed before its dump.
const maxBanner = 48 << 10

func opens(command []byte) bool {
	return slices.Contains([]string{"$date", "$version", "$timescale", "$comment", "$scope", "$var"}, string(command))
}

// Sniff reports whether a file that starts with head is a dump.
func Sniff(head []byte) bool {
	var d reader
	if command, rest := d.field(head); opens(command) {
		return len(rest) > 0
	}
	for rest, found := head[:min(len(head), maxBanner)], true; found; {
		if command, after := d.field(rest); opens(command) {
			return bytes.Contains(after, []byte("$end")) && bytes.Contains(after, []byte("$var"))
		}
		_, rest, found = bytes.Cut(bytes.TrimLeft(rest, " \t\r\n"), []byte("\n"))
	}
	return false
}

type reader struct {
	name     string
	listener Listener
	report   *model.Report
	line     int64 // the line feeds so far
	header
	changes
}

// Read reads a dump to its end. It fails only if it gets no further than the
// declarations; what is wrong after them goes to report.
func Read(name string, r io.Reader, listener Listener, report *model.Report) error {
	d := &reader{name: name, listener: listener, report: report, header: newHeader()}
	rest, err := lines.Read(r, d.parse)
	if rest = bytes.TrimSpace(rest); err == nil && d.levels == nil && len(rest) > 0 {
		err, rest = d.parse(append(rest, '\n')), nil
	}
	switch {
	case d.levels == nil && err == nil:
		return fmt.Errorf("%s:%d: the dump is cut short: it ends before $enddefinitions, so it has no cycles", name, d.line)
	case d.levels == nil:
		if fault, ok := errors.AsType[syntaxError](err); ok {
			return fmt.Errorf("%s:%d: %w", name, d.line+1, fault)
		}
		return fmt.Errorf("%s: %w", name, err)
	case err != nil:
		report.Flaw(name, d.line+1, "%s: %v; what comes before is shown", name, err)
	case len(rest) == 0 || rest[0] == '#' || rest[0] == '$':
		d.settle()
	case d.complete(rest):
		_ = d.parse(append(rest, '\n'))
		d.settle()
	default: // the last time may lack changes, so it is left out
		report.Flaw(name, d.line+1, "%s is cut short in the middle of a line; what comes before is shown", name)
	}
	return nil
}

// complete reports whether a last line that lacks its line feed is whole all the same.
// Only of the clock's fall can that be told, with which a simulator ends.
func (d *reader) complete(line []byte) bool {
	return line[0] == '0' && d.slot(line[1:]) == d.clock || d.wasHigh
}

func (d *reader) parse(block []byte) (err error) {
	if d.levels == nil {
		if block, err = d.declarations(block); err != nil || d.levels == nil {
			return err
		}
	}
	// Values are read in words, so a block with no room after it is copied. Only its end need be.
	cut := bytes.LastIndexByte(block[:max(len(block)-8, 0)], '\n') + 1
	d.values(block[:cut])
	d.values(block[cut:])
	return nil
}

// field returns the first run of bytes that are no white space, and what follows it.
// It counts the line feeds that come before.
func (d *reader) field(text []byte) (field, rest []byte) {
	start := 0
	for ; start < len(text) && text[start] <= ' '; start++ {
		if text[start] == '\n' {
			d.line++
		}
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}
