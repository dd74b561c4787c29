// Package chrometrace reads the Trace Event Format: the JSON of chrome://tracing,
// which PyTorch, clang and many others write.
package chrometrace

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
)

// Sniff reports whether a file starts like a trace: an object with traceEvents, or events with or without a bracket before them.
func Sniff(head []byte) bool {
	if !bytes.Contains(head, []byte(`"traceEvents"`)) && !bytes.Contains(head, []byte(`"ph"`)) {
		return false
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(head), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	eventDepth := 1
	if d.PeekKind() == '[' {
		eventDepth = 2
	}
	for {
		token, err := d.ReadToken()
		if err != nil { // a NaN before the telling key, for one
			return !errors.Is(err, io.ErrUnexpectedEOF) && d.StackDepth() > 0 && bytes.Contains(head, []byte(`"traceEvents":`))
		}
		if d.StackDepth() == 0 {
			return false
		}
		if kind, read := d.StackIndex(d.StackDepth()); kind == '{' && read%2 == 1 && d.StackDepth() == eventDepth {
			if key := token.String(); key == "ph" || key == "traceEvents" && eventDepth == 1 {
				return true
			}
		}
	}
}

// Read returns the document of a trace. It fails only where there is nothing to show.
func Read(name string, r io.Reader, sink model.Sink, report *model.Report) (model.Document, error) {
	p := newParser(name, sink, report)
	p.scanner = scanner{r: r, line: 1}
	p.fill()
	err := p.file()
	if errors.Is(err, errShort) && !errors.Is(p.done, io.EOF) {
		err = p.done
	}
	p.warnOfSkipped()
	p.operations, p.flows = nil, nil // the heap is at its largest from here on
	document, empty := p.Close(name, p.clock(), report)
	switch {
	case empty != nil && err != nil:
		return nil, fmt.Errorf("%s:%d: %w", name, p.line, err)
	case empty != nil && report.Count > 0:
		return nil, fmt.Errorf("%s: %w: %s", report.Warnings[0].Place(), empty, report.Warnings[0].Reason)
	case empty != nil:
		return nil, fmt.Errorf("%s: %w", name, empty)
	case err != nil:
		report.Flaw(name, p.line, "%s is shown up to line %d: %v.", name, p.line, err)
	}
	return document, nil
}

// next returns the next byte that is neither blank nor a comma, or errShort.
func (p *parser) next() (byte, error) {
	for {
		if c := p.peek(); c == ',' {
			p.at++
		} else if c != 0 {
			return c, nil
		} else if p.done != nil {
			return 0, errShort
		} else {
			p.fill()
		}
	}
}

// file reads traces until the text ends: some tools append one to another.
func (p *parser) file() error {
	for {
		c, err := p.next()
		switch {
		case err != nil && errors.Is(p.done, io.EOF):
			return nil
		case err != nil:
		case c == '{' && !p.atEvent():
			p.at++
			err = p.object()
		case c == '{' || c == '[':
			if c == '[' {
				p.at++
			}
			// The format allows an array to be left open.
			if err = p.events(); errors.Is(err, errShort) && errors.Is(p.done, io.EOF) && p.at == p.end {
				return nil
			}
		default:
			err = p.expected("the end of the file")
		}
		if err != nil {
			return err
		}
	}
}

// atEvent reports whether the object that is next is an event, and not a whole trace.
func (p *parser) atEvent() bool {
	at, line := p.at, p.line
	defer func() { p.at, p.line = at, line }()
	p.at++
	for key, _ := p.key(); key != nil && string(key) != "traceEvents"; key, _ = p.key() {
		if _, err := p.value(); err != nil || string(key) == "ph" {
			return err == nil
		}
	}
	return false
}

// object reads the members of a whole trace.
func (p *parser) object() error {
	for {
		var key, value []byte
		var hasEvents bool
		if err := p.whole(func() (err error) {
			if key, err = p.key(); key == nil {
				return err
			}
			if hasEvents = string(key) == "traceEvents"; !hasEvents {
				value, err = p.value()
			} else if p.peek() != '[' {
				err = p.expected("an array of events")
			}
			return err
		}); err != nil || key == nil {
			return err
		}
		if string(key) == "otherData" {
			p.readUnit(value)
		} else if hasEvents {
			p.at++
			if err := p.events(); err != nil {
				return err
			}
		}
	}
}

// events reads to the end of an array. After damage it goes on with the next event that can be read.
func (p *parser) events() error {
	const mostFaults = 1000
	read, lost := p.readEvent, false
	for {
		c, err := p.next()
		if err != nil {
			return err
		}
		line := p.line
		if c == '{' {
			if err = p.Err(); err != nil {
				return err
			}
			err = p.whole(read)
		} else if c == ']' && (!lost || p.nearEnd()) {
			p.at++
			return nil
		} else if !lost {
			err = p.expected("an event")
		}
		switch {
		case c == '{' && err == nil && (!lost || p.has(fieldPhase)):
			p.add(line)
			lost = false
			continue
		case errors.Is(err, errShort):
			return err
		case err != nil && !lost:
			p.report.Warn(p.name, p.line, "an event is left out: %v", err)
		}
		if lost = true; c != '{' {
			p.at++
		} else if p.faults++; p.faults > mostFaults {
			return errors.New("too much of it is not JSON")
		}
	}
}

// nearEnd reports whether nothing that could be an event follows.
func (p *parser) nearEnd() bool {
	return p.done != nil && p.end-p.at < 4096 && !bytes.Contains(p.text[p.at:p.end], []byte(`"ph"`))
}
