package pim

import (
	"iter"
	"sort"
)

// Extras keeps what the instructions of a JSON program say beyond the fields of
// an [Instr]: unknown keys, values that fit no slot, and under the name "op" the
// mnemonic of an unknown op. A compiler may put such a key on every
// instruction, so the table holds no pointer for each.
type Extras struct {
	entries []extra
	text    []byte // each name, then its value
}

type extra struct {
	pc, nameLength int32
	end            int
}

// Add records a name and a value. Calls must come in program order.
func (e *Extras) Add(pc int32, name, value string) {
	e.text = append(append(e.text, name...), value...)
	e.entries = append(e.entries, extra{pc, int32(len(name)), len(e.text)})
}

// Of yields the names and values of one instruction.
func (e *Extras) Of(pc int32) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		i := sort.Search(len(e.entries), func(i int) bool { return e.entries[i].pc >= pc })
		start := 0
		if i > 0 {
			start = e.entries[i-1].end
		}
		for _, entry := range e.entries[i:] {
			split := start + int(entry.nameLength)
			if entry.pc != pc || !yield(string(e.text[start:split]), string(e.text[split:entry.end])) {
				return
			}
			start = entry.end
		}
	}
}
