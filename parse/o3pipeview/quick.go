package o3pipeview

import "stagelight/parse/lines"

// lookahead is how far past the start of a line parseQuickly reads unchecked.
const lookahead = 128

// A head is the start of a line. Positions in it are masked where that spares a bounds check.
type head = [lookahead]byte

// A spelling is how one of the common records starts, from its ninth byte on.
type spelling struct {
	middle, end, endMask lines.Word
	length               int // up to the first number
	meaning
}

// spellingSlot has a multiplier that gives each of the names below a slot of its own.
func spellingSlot(middle lines.Word) int { return int(middle * 0x9cc68a6c74163349 >> 60) }

var spellings = func() (table [16]spelling) {
	for _, name := range [...]string{"fetch", "decode", "rename", "dispatch", "issue", "complete", "retire", "deps", "memdeps"} {
		var text [24]byte
		length := copy(text[:], prefix+name+":")
		middle := lines.At(text[:], 8)
		table[spellingSlot(middle)] = spelling{middle, lines.At(text[:], 16), (^lines.Word(0)).First(length - 16), length, records[name]}
	}
	return table
}()

// The words "O3PipeVi" and ":store:" as [lines.At] reads them.
const (
	prefixWord lines.Word = 0x695665706950334f
	storeWord  lines.Word = 0x3a65726f74733a
)

// number reads the digits at a position below 112, and returns the position after them.
func number(line *head, at int) (value int64, end int) {
	value, digits := lines.Leading((*[16]byte)(line[at:]))
	return value, at + digits
}

// lineLength returns the position after the line ending at line[at], or 0 if there is none.
func lineLength(line []byte, at int) int {
	if line[at] == '\r' {
		at++
	}
	if line[at] == '\n' {
		return at + 1
	}
	return 0
}

// parseQuickly parses lines until one is not a common record with plain numbers
// in its proper place. It returns the number of bytes taken.
func (p *parser) parseQuickly(block []byte) int {
	text := block[:cap(block)] // reads may pass the last line feed; results never depend on what lies there
	limit := min(len(block), len(text)-lookahead)
	at := 0
	for at < limit {
		line := (*head)(text[at:])
		middle := lines.At(line[:], 8)
		s := &spellings[spellingSlot(middle)]
		if (lines.At(line[:], 0)^prefixWord)|(middle^s.middle)|(lines.At(line[:], 16)&s.endMask^s.end) != 0 || s.length == 0 {
			break
		}
		start := s.length & 31
		first, end := int64(0), start
		if c := line[start]; c == '0' {
			end++
		} else if low := lines.At(line[:], start); low.Digits() == 8 {
			// Most ticks are this long, and a call is dear.
			high := lines.At(line[:], start+8)
			digits := high.Digits() & 7
			first, end = high.Extend(low.Decimal(8), digits), start+8+digits
		} else if lines.IsDigit(c) {
			first, end = low.Decimal(low.Digits()), start+low.Digits()
		}

		var length int
		p.line++
		switch o := p.current; {
		case s.kind == fetchRecord:
			length = p.quickHeading(first, text[at:], end)
		case s.kind == depsRecord:
			length = p.quickDeps(line, line[start:end], end)
		case o == nil || o.scarab || o.logged.has(s.step):
		case s.kind == stageRecord:
			if length = lineLength(line[:], end&63); length > 0 {
				o.record(s.step, first)
			}
		default:
			length = quickRetire(o, first, line, end)
		}
		if length == 0 {
			p.line--
			break
		}
		at += length
	}
	return at
}

func quickRetire(o *op, tick int64, line *head, end int) int {
	var store int64
	if word := lines.At(line[:], end); word == storeWord|'0'<<56 {
		end += 8
	} else if word.First(7) == storeWord {
		if end += 7; lines.IsDigit(line[end]) {
			store, end = number(line, end)
		}
	}
	length := lineLength(line[:], end)
	if length > 0 {
		o.retire(tick, store)
	}
	return length
}

func (p *parser) quickHeading(tick int64, text []byte, end int) int {
	line, h := (*head)(text), &p.heading
	h.tick = tick
	if line[end] != ':' {
		return 0
	}
	// Hex digits, and the x before them, are all at or above '0'.
	start := end + 1
	for end = start; end < start+24; end += 8 {
		word := lines.At(line[:], end)
		if n := min(word.Index(':'), word.IndexBelow('0')); n < 8 {
			end += n
			break
		}
	}
	if h.pc = line[start:end]; line[end] != ':' || !lines.IsDigit(line[end+1]) {
		return 0
	}
	if line[end+2] == ':' {
		h.microPC, end = int64(line[end+1]-'0'), end+2
	} else {
		h.microPC, end = number(line, end+1)
	}
	if line[end] != ':' || !lines.IsDigit(line[end+1]) {
		return 0
	}
	if h.number, end = number(line, end+1); line[end] != ':' {
		return 0
	}
	for start = end + 1; end+8 <= len(text); end += 8 {
		if n := lines.At(text, end).Index('\n'); n < 8 {
			h.disassembly = text[start : end+n]
			p.openBlock(h)
			return end + n + 1
		}
	}
	return 0
}

// quickDeps may give up halfway, since adding a producer twice does no harm.
func (p *parser) quickDeps(line *head, core []byte, end int) int {
	if line[end] != ':' || !lines.IsDigit(line[end+1]) {
		return 0
	}
	consumer, end := number(line, end+1)
	for separator := byte(':'); line[end] == separator && end < lookahead-20 && lines.IsDigit(line[end+1]); separator = ',' {
		var producer int64
		producer, end = number(line, end+1)
		length := lineLength(line[:], end)
		if length == 0 && line[end] != ',' {
			break
		}
		if p.depsOf(core, consumer).addProducer(producer); length > 0 {
			return length
		}
	}
	return 0
}
