package coregen

import (
	"bufio"
	"io"
	"strconv"
)

// A recorder is told what the core does, and logs it in one format.
type recorder interface {
	fetched(o *op)
	moved(o *op, from stage)
	stalled(o *op)
	issued(o *op) // after the move; its producers are known
	accessed(o *op, address uint64)
	computed(o *op, value uint64)
	mispredicted(o *op)
	retired(o *op)
	flushed(o *op)
	ticked()
}

// A log writes lines without the cost of fmt.
type log struct {
	*bufio.Writer
	separator byte
	pending   []byte
	written   int64
	err       error
}

func newLog(w io.Writer, separator byte) log {
	return log{Writer: bufio.NewWriterSize(w, 1<<16), separator: separator}
}

func (l *log) line(command string, numbers ...int64) *log {
	l.pending = append(l.pending[:0], command...)
	return l.numbers(l.separator, numbers...)
}

func (l *log) numbers(separator byte, numbers ...int64) *log {
	for _, n := range numbers {
		l.pending = strconv.AppendInt(append(l.pending, separator), n, 10)
	}
	return l
}

func (l *log) text(field string) *log {
	l.pending = append(append(l.pending, l.separator), field...)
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
