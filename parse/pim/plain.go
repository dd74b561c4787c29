package pim

import "stagelight/model/pim"

// Nearly every instruction is plain: a known op with known keys and small whole
// numbers. Asking the decoder for each of its tokens takes twice as long as
// having it check the whole object and picking that apart here, which decides
// whether a large program is read eight times as fast as by Python. All else
// goes to [draft.read], and the two must agree.

// A word is a name of up to 16 bytes, packed so that comparing it needs no call.
type word struct{ high, low uint64 }

func (w word) then(c byte) word { return word{w.high<<8 | w.low>>56, w.low<<8 | uint64(c)} }

func (w word) hash() uint8 { return uint8((w.low ^ w.high) * 0x9E3779B97F4A7C15 >> 56) }

// A term is what a word means.
type term struct {
	word
	kind  uint8
	value uint8 // a key or an op
}

const (
	noTerm = iota
	operandTerm
	opTerm
	opKeyTerm
	offsetKeyTerm
)

// terms is a hash table with open addressing.
var terms [256]term

func define(name string, kind, value uint8) {
	var w word
	for i := range len(name) {
		w = w.then(name[i])
	}
	*find(w) = term{w, kind, value}
}

func find(w word) *term {
	slot := w.hash()
	for terms[slot].kind != noTerm && terms[slot].word != w {
		slot++
	}
	return &terms[slot]
}

// readPlain reads a valid JSON value if it is a plain instruction. If it returns false the draft is spoilt.
func (in *draft) readPlain(text []byte) bool {
	if text[0] != '{' {
		return false
	}
	var pending *term // the key whose value comes next
	inOffset := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c <= ' ' || c == ':' || c == ',':
		case c == '"':
			// A string with an escape may end early here, but no term has a backslash.
			var w word
			start := i
			for i++; text[i] != '"'; i++ {
				w = w.then(text[i])
			}
			switch t := find(w); {
			case i-start > 16 || t.kind == noTerm:
				return false
			case pending == nil && t.kind != opTerm && (!inOffset || t.kind == operandTerm && offsetKeys>>t.value&1 != 0):
				pending = t
			case pending != nil && pending.kind == opKeyTerm && t.kind == opTerm:
				in.op, pending = pim.Op(t.value), nil
			default:
				return false
			}
		case c == '}':
			inOffset = false
		case c == '{' && pending.kind == offsetKeyTerm:
			inOffset, pending = true, nil
		case c-'0' <= 9 && pending.kind == operandTerm:
			// A fraction or an exponent is refused at its first character.
			var n int32
			start := i
			for ; text[i]-'0' <= 9; i++ {
				n = 10*n + int32(text[i]-'0')
			}
			if i-start > 9 {
				return false
			}
			i--
			in.values[pending.value%maxKeys] = n
			in.given |= 1 << pending.value
			pending = nil
		default:
			return false
		}
	}
	return true
}
