package coregen

import (
	"bufio"
	"strconv"
)

// A log writes Kanata lines without the cost of fmt.
type log struct {
	*bufio.Writer
	pending []byte
	written int64
	err     error
}

func (l *log) header() {
	l.line("Kanata").text("0004").end()
	l.line("C=", 0).end()
}

func (l *log) line(command string, numbers ...int64) *log {
	l.pending = append(l.pending[:0], command...)
	for _, n := range numbers {
		l.pending = strconv.AppendInt(append(l.pending, '\t'), n, 10)
	}
	return l
}

func (l *log) text(field string) *log {
	l.pending = append(append(l.pending, '\t'), field...)
	return l
}

func (l *log) hex(prefix string, n uint64) *log {
	l.pending = strconv.AppendUint(append(append(l.pending, prefix...), "0x"...), n, 16)
	return l
}

func (l *log) end() {
	l.pending = append(l.pending, '\n')
	l.written += int64(len(l.pending))
	_, l.err = l.Write(l.pending)
}
