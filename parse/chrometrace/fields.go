package chrometrace

import (
	"encoding/binary"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/parse/lines"
)

// A field is a member of an event that matters.
type field uint8

const (
	fieldOther field = iota
	fieldPhase
	fieldName
	fieldCategory
	fieldTime
	fieldDuration
	fieldProcess
	fieldThread
	fieldArgs
	fieldID
	fieldID2
	fieldScope
	fieldBinding
	fieldFlow
	fieldFlowIn
	fieldFlowOut
	fields
)

var keys = [fields]string{"", "ph", "name", "cat", "ts", "dur", "pid", "tid", "args", "id", "id2", "scope", "bp", "bind_id", "flow_in", "flow_out"}

// byKey is a table of the keys as words, in which no two collide.
var byKey = func() (table [128]struct {
	key lines.Word
	field
}) {
	for f, key := range keys {
		word := keyWord([]byte(key))
		table[slot(word)].key, table[slot(word)].field = word, field(f)
	}
	return table
}()

func keyWord(key []byte) lines.Word {
	var padded [8]byte
	if len(key) <= len(padded) {
		copy(padded[:], key)
	}
	return lines.Word(binary.LittleEndian.Uint64(padded[:]))
}

func slot(key lines.Word) lines.Word { return key * 0x18e572a2c7df3ab1 >> 57 }

// An event says where in the scanner's text the value of each field is. A string is without its quotes.
type event struct {
	values           [fields]struct{ from, to int32 }
	present, escaped uint32 // a bit for each field
}

func (p *parser) has(f field) bool { return p.event.present&(1<<f) != 0 }

// get returns the text of a field; empty if it is absent.
func (p *parser) get(f field) []byte {
	at := &p.event.values[f%fields]
	return p.text[at.from:at.to]
}

func (p *parser) flag(f field) bool { return string(p.get(f)) == "true" }

// readEvent reads the object that is next. Short keys, plain strings and numbers are
// nearly all of a trace, so they are dealt with here, without a call.
func (p *parser) readEvent() error {
	e, text, at := &p.event, p.text, p.at+1
	*e, p.plain = event{}, p.plain[:0]
	for {
		for c := text[at]; (c == ',' || c <= ' ') && at < p.end; c = text[at] {
			if at++; c == '\n' {
				p.line++
			}
		}
		if text[at] == '}' {
			p.at = at + 1
			return nil
		}
		key := lines.At(text, at+1)
		if n := key.Index('"'); text[at] == '"' && n < key.Index('\\') && text[at+n+2] == ':' {
			key, at = key.First(n), at+n+3
		} else {
			p.at = at
			long, err := p.key()
			if err != nil {
				return err
			}
			key, at = keyWord(long), p.at
		}
		f := fieldOther
		if known := &byKey[slot(key)]; known.key == key {
			f = known.field % fields
		}
		if text[at] == ' ' {
			at++
		}
		from, to := at, at
		if text[at] == '"' {
			for from, at = at+1, at+1; at < p.end; at += 8 {
				word := lines.At(text, at)
				if n, escape := word.Index('"'), word.Index('\\'); n < escape {
					to = at + n
					break
				} else if escape < 8 {
					break
				}
			}
			if at = to + 1; to < from {
				at, to = from-1, -1
			}
		} else {
			for n := 8; n == 8; {
				if n = lines.At(text, at).Digits(); text[at+n] == '.' && n < 8 {
					at, n = at+n+1, 8
				} else {
					at += n
				}
			}
			if to = at; at == from || inWord[text[at]] {
				at, to = from, -1
			}
		}
		if to < 0 {
			p.at = at
			quoted := p.peek() == '"'
			from = p.at
			if _, err := p.value(); err != nil {
				return err
			}
			if at, to = p.at, p.at; quoted {
				from, to, e.escaped = from+1, to-1, e.escaped|1<<f
			}
		}
		e.values[f].from, e.values[f].to, e.present = int32(from), int32(to), e.present|1<<f
	}
}

// unescape rewrites the event's strings in place, once it is known that it need not be read again.
func (p *parser) unescape() {
	for f := fieldPhase; p.event.escaped>>f != 0; f++ {
		if at := &p.event.values[f]; p.event.escaped&(1<<f) != 0 {
			var err error
			if p.plain, err = jsontext.AppendUnquote(p.plain[:0], p.text[at.from-1:at.to+1]); err == nil {
				at.to = at.from + int32(copy(p.text[at.from:at.to], p.plain))
			}
		}
	}
}
