package kanata

import (
	"bytes"

	"stagelight/model"
	"stagelight/parse/lines"
)

// fields walks through what follows a command. The first fault sticks, so a
// command reads all its fields and checks once.
type fields struct {
	rest   []byte
	blanks bool // separated by runs of blanks instead of single tabs
	more   bool

	missing bool
	bad     []byte // a field that should have been a number
}

// splitCommand cuts a line after its first word.
func splitCommand(line []byte) (name []byte, f fields) {
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	line = skipBlanks(line)
	end := wordEnd(line)
	name, line = line[:end], line[end:]
	for len(line) > 0 && line[0] == ' ' {
		line = line[1:]
	}
	if len(line) > 0 && line[0] == '\t' {
		return name, fields{rest: line[1:], more: true}
	}
	return name, fields{rest: line, blanks: true, more: len(line) > 0}
}

func skipBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

func wordEnd(text []byte) int {
	end := 0
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return end
}

// next returns the next field, trimmed.
func (f *fields) next() (field []byte) {
	switch {
	case !f.more:
		f.missing = true
	case f.blanks:
		end := wordEnd(f.rest)
		field, f.rest = f.rest[:end], skipBlanks(f.rest[end:])
		f.more = len(f.rest) > 0
	default:
		if tab := bytes.IndexByte(f.rest, '\t'); tab >= 0 {
			field, f.rest = f.rest[:tab], f.rest[tab+1:]
		} else {
			field, f.rest, f.more = f.rest, nil, false
		}
	}
	return lines.Trim(field)
}

func (f *fields) number() int64 { return f.numberIn(f.next()) }

func (f *fields) numberIn(field []byte) int64 {
	n, ok := lines.Number(field)
	if !ok && f.ok() {
		f.bad, f.missing = field, len(field) == 0
	}
	return n
}

// text returns the rest of the line, without empty fields or a comment at its end.
func (f *fields) text() []byte {
	f.missing = f.missing || !f.more
	text, commented := f.rest, false
	for {
		tab := bytes.LastIndexByte(text, '\t')
		last := lines.Trim(text[tab+1:])
		comment := !commented && bytes.HasPrefix(last, []byte("//"))
		if tab < 0 || len(last) > 0 && !comment {
			return text
		}
		text, commented = text[:tab], commented || comment
	}
}

// done reports whether nothing but a comment is left.
func (f *fields) done() bool { return isComment(skipBlanks(f.rest)) }

func (f *fields) ok() bool { return !f.missing && f.bad == nil }

func (f *fields) fault() string {
	if len(f.bad) > 0 {
		return model.Excerpt(f.bad) + " is not a number"
	}
	return "a field is missing"
}

func (f fields) startsWithNumber() bool {
	f.number()
	return f.ok()
}

func (f fields) count() (n int) {
	for ; f.more; n++ {
		f.next()
	}
	return n
}

// isComment is true of a line's first word if the line is to be passed over in silence.
func isComment(word []byte) bool {
	return len(word) == 0 || word[0] == '#' || bytes.HasPrefix(word, []byte("//"))
}

// isHeader takes either spelling of the name, in any case, alone or before a version.
func isHeader(word, rest []byte) bool {
	const size = len("Kanata")
	if len(word) < size || !bytes.EqualFold(word[:size], []byte("Kanata")) && !bytes.EqualFold(word[:size], []byte("Konata")) {
		return false
	}
	version := word[size:]
	if len(version) == 0 {
		version = skipBlanks(rest)
	}
	return isComment(version) || version[0]-'0' <= 9
}

// setCommand stands for "C=".
const setCommand = '='

// commandOf returns the letter of a command, or 0. Toooba's commands are stamped:
// "KONATA" comes before the letter, and the cycle after it.
func commandOf(word []byte) (command byte, stamped bool) {
	word, stamped = bytes.CutPrefix(word, []byte("KONATA"))
	switch {
	case len(word) == 2 && word[0]&^0x20 == 'C' && word[1] == '=':
		return setCommand, false
	case len(word) == 1 && bytes.IndexByte([]byte("SELICRW"), word[0]&^0x20) >= 0:
		command = word[0] &^ 0x20
		return command, stamped && command != 'C'
	}
	return 0, false
}
