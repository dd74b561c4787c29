package schedule

import (
	"fmt"
	"strings"
)

// A Method is a rule for the order of work.
type Method uint8

// The methods.
const (
	GPipe Method = iota
	OneFOneB
	Interleaved
	InterleavedLean
	ZBH1
	ZBV
	DualPipe
	DualPipeV
	Written // the order is given, block by block
)

var methods = [...]struct {
	key, title string
	chunks     int // 0 for any number
	splits     bool
	write      func(*lineWriter)
}{
	GPipe:           {"gpipe", "GPipe", 1, false, (*lineWriter).gpipe},
	OneFOneB:        {"1f1b", "1F1B", 1, false, (*lineWriter).interleaved},
	Interleaved:     {"vpp", "Interleaved 1F1B", 0, false, (*lineWriter).interleaved},
	InterleavedLean: {"vpp2", "Interleaved (vpp2)", 0, false, (*lineWriter).interleaved},
	ZBH1:            {"zb-h1", "ZB-H1", 1, true, (*lineWriter).zbH1},
	ZBV:             {"zb-v", "ZB-V", 2, true, (*lineWriter).zbV},
	DualPipe:        {"dualpipe", "DualPipe", 1, true, (*lineWriter).dualPipe},
	DualPipeV:       {"dualpipev", "DualPipeV", 2, true, (*lineWriter).dualPipe},
	Written:         {"csv", "As written", 0, true, nil},
}

// Key returns the method's name in files.
func (m Method) Key() string { return methods[m].key }

func (m Method) String() string { return methods[m].title }

// Chunks returns the number of chunks that the method needs on each rank, or 0 if any will do.
func (m Method) Chunks() int { return methods[m].chunks }

// Splits reports whether the method may run the two halves of a backward apart.
func (m Method) Splits() bool { return methods[m].splits }

// Overlaps reports whether the method may run a forward and a backward at once.
func (m Method) Overlaps() bool { return m >= DualPipe }

// InSAPP reports whether SAPP-PPB has the method, whose rules then apply.
func (m Method) InSAPP() bool { return m >= OneFOneB && m <= InterleavedLean }

var punctuation = strings.NewReplacer("-", "", "_", "", " ", "")

// SameName reports whether two names differ at most in letter case and punctuation.
func SameName(a, b string) bool {
	return strings.EqualFold(punctuation.Replace(a), punctuation.Replace(b))
}

// ParseMethod takes a method's key or title.
func ParseMethod(name string) (Method, error) {
	var keys []string
	for m, method := range methods {
		if SameName(name, method.key) || SameName(name, method.title) {
			return Method(m), nil
		}
		keys = append(keys, method.key)
	}
	return 0, keyError("method", "is %.40q, but must be one of %s", name, strings.Join(keys[:Written], ", "))
}

// checkSizes says what the method needs of the numbers of ranks and micro-batches.
func (d *Design) checkSizes() error {
	least, why := 1, ""
	switch {
	case d.Method.InSAPP():
		least, why = d.Ranks, ", one for each stage"
	case d.Method == DualPipe && d.Ranks%2 != 0:
		return keyError("method", "DualPipe needs an even number of stages, not %d", d.Ranks)
	case d.Method == DualPipe && d.Micros%2 != 0:
		return keyError("micro_num", "is %d, but DualPipe needs an even number of micro-batches", d.Micros)
	case d.Method == DualPipe || d.Method == DualPipeV:
		least, why = 2*d.Ranks, ", two for each stage"
	}
	if d.Micros < least {
		return keyError("micro_num", "is %d, but %v needs at least %d%s", d.Micros, d.Method, least, why)
	}
	if need := d.Method.Chunks(); need != 0 && d.Chunks != need {
		return keyError("method", "%q needs %s in block_time, which has %d", d.Method.Key(), []string{1: "one chunk", 2: "two chunks"}[need], d.Chunks)
	}
	return nil
}

// homes returns where each stage lives. DualPipe's stages also live on the opposite rank.
func (d *Design) homes() []Home {
	if d.Method == Written {
		return d.Order.Homes
	}
	homes := make([]Home, d.Ranks*d.Chunks)
	for stage := range homes {
		h := Home{stage / d.Ranks, stage % d.Ranks}
		if h.Chunk == 1 && (d.Method == ZBV || d.Method == DualPipeV) {
			h.Rank = d.Ranks - 1 - h.Rank
		}
		homes[stage] = h
	}
	return homes
}

// A Reading says what a transfer makes its two ranks do.
type Reading uint8

// The readings.
const (
	Free        Reading = iota // transfers are left out
	NonBlocking                // only the block that needs the data waits for it
	Stalling                   // a receive holds its rank until the data has come
	Blocking                   // both halves wait for each other
	NumReadings
)

func (r Reading) String() string {
	return [...]string{"free", "non-blocking", "receive waits", "both wait"}[r]
}

// ParseReading undoes [Reading.String].
func ParseReading(name string) (Reading, error) {
	for r := range NumReadings {
		if SameName(name, r.String()) {
			return r, nil
		}
	}
	return 0, keyError("transfers", "is %.40q, but must be %q, %q or %q", name, NonBlocking, Stalling, Blocking)
}

// A KeyError is a fault in the value of one key of a design.
type KeyError struct{ Key, Reason string }

func (e *KeyError) Error() string { return e.Key + " " + e.Reason }

func keyError(key, format string, args ...any) error {
	return &KeyError{key, fmt.Sprintf(format, args...)}
}
