package vcd

import (
	"bytes"
	"slices"

	"stagelight/model"
	"stagelight/parse/lines"
)

// A slot is a signal plus firstSlot. All that is not watched has the slot 0, in a word
// of its own, so that a change is stored without asking whether anyone wants it.
type slot = int32

const firstSlot = 64

// shortCode is the length of the codes that are looked up by index. It allows for 839,514 signals.
const shortCode = 3

// changes is the state of reading values.
type changes struct {
	levels  []uint64 // by slot; nil until the declarations are read
	short   []slot   // by the index of a code; the last stands for all beyond it
	slots   map[string]slot
	clock   slot
	wasHigh bool
	time    []byte
	pending byte // of a value whose code is yet to come: its last digit
	comment bool
}

// index packs the seven bits of each character of a short code.
func index(code lines.Word) int { return int(code&0x7f | code>>1&0x3f80 | code>>2&0x1fc000) }

func (d *reader) begin(root *Scope) error {
	d.slots = map[string]slot{}
	clock, err := d.listener.Begin(root, func(v Var) Signal {
		if d.slots[v.code] == 0 {
			d.slots[v.code] = slot(firstSlot + len(d.slots))
		}
		return Signal(d.slots[v.code] - firstSlot)
	})
	if err != nil {
		return err
	}
	for code, s := range d.slots {
		if len(code) <= shortCode {
			i := index(lines.At(append([]byte(code), make([]byte, 8)...), 0))
			d.short = append(d.short, make([]slot, max(i+1-len(d.short), 0))...)
			d.short[i] = s
		}
	}
	d.short, d.clock = append(d.short, 0), slot(clock)+firstSlot
	d.levels, d.header = make([]uint64, (firstSlot+len(d.slots)+63)/64), header{}
	return nil
}

func (d *reader) slot(code []byte) slot { return d.slots[string(code)] }

func set(levels []uint64, s slot, digit byte) {
	high := (uint64(digit^'1') - 1) >> 63
	levels[s>>6] = levels[s>>6]&^(1<<(s&63)) | high<<(s&63)
}

// settle ends a time.
func (d *reader) settle() {
	high := Levels(d.levels).High(Signal(d.clock))
	if high && !d.wasHigh {
		d.listener.Rise(d.levels[1:])
	}
	d.wasHigh = high
}

func (d *reader) timestamp(time []byte) {
	if !bytes.Equal(time, d.time) {
		d.settle()
		d.time = append(d.time[:0], time...)
	}
}

// values reads a block of whole lines.
func (d *reader) values(block []byte) {
	end := len(block)
	block = slices.Grow(block, 8)[:end+8] // for words that reach past the end
	for i := 0; i < end; {
		if d.pending == 0 && !d.comment {
			i = d.usual(block, i, end)
		}
		field, rest := d.field(block[i:end])
		if i = end - len(rest); len(field) > 0 {
			d.unusual(field)
		}
		if len(rest) > 1 && rest[0] == '\r' && rest[1] == '\n' {
			i, d.line = i+2, d.line+1
		} else if len(rest) > 0 && rest[0] == '\n' {
			i, d.line = i+1, d.line+1
		}
	}
}

// usual reads lines as simulators write them, and returns where it meets anything else.
func (d *reader) usual(block []byte, i, end int) int {
	levels, short, count := d.levels, d.short, int64(0)
	for i < end {
		w, at := lines.At(block, i), i
		digit := byte(w)
		if digit&^1 != '0' {
			if digit != 'b' && digit != '#' {
				break
			}
			n := w.IndexBelow('!')
			for n == 8 {
				at += 8
				n = lines.At(block, at).IndexBelow('!')
			}
			if at += n; digit == '#' && block[at] == '\n' {
				d.timestamp(block[i:at])
				i, count = at+1, count+1
				continue
			}
			if digit == '#' || block[at] != ' ' {
				break
			}
			w, digit = lines.At(block, at), block[at-1]
		}
		w >>= 8
		n := w.IndexBelow('!')
		if after := byte(w >> (n * 8 & 63)); uint(n-1) >= shortCode || after != '\n' {
			if uint(n-1) >= shortCode || after != '\r' || block[at+n+2] != '\n' {
				break
			}
			at++
		}
		set(levels, short[min(index(w&(1<<(n*8&63)-1)), len(short)-1)], digit)
		i, count = at+n+2, count+1
	}
	d.line += count
	return i
}

// unusual reads one field of any layout.
func (d *reader) unusual(field []byte) {
	switch first := field[0]; {
	case d.comment:
		d.comment = string(field) != "$end"
	case d.pending != 0:
		set(d.levels, d.slot(field), d.pending)
		d.pending = 0
	case first == '#':
		d.timestamp(field)
	case first == '$': // the changes in $dumpvars and its like count as any others
		d.comment = string(field) == "$comment"
	case bytes.IndexByte([]byte("bBrRsS"), first) >= 0:
		d.pending = field[len(field)-1]
	case len(field) > 1 && bytes.IndexByte([]byte("01xXzZuUwWlLhH-"), first) >= 0:
		set(d.levels, d.slot(field[1:]), first)
	default:
		d.report.Warn(d.name, d.line+1, "expected a time or a change of value, found %s", model.Excerpt(field))
	}
}
