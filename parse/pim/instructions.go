package pim

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
	"stagelight/model/pim"
)

// A draft is an instruction whose members are being read. They come in any
// order, so what they mean is known only at the end.
type draft struct {
	op      pim.Op
	given   keySet
	inexact keySet // given as anything but a whole number that fits; see texts
	values  [maxKeys]int32

	name   string // of an unknown op
	texts  [maxKeys]string
	others []pim.Field
}

// instructions reads an array of instructions into r.code.
func (r *reader) instructions(d decoder, c *pim.Core) error {
	if err := d.open('[', "an array of instructions"); err != nil {
		return err
	}
	var next draft
	var element bytes.Buffer
	inner := newDecoder(&element)
	read := func(out *pim.Instr) error {
		text, err := d.ReadValue()
		if err != nil {
			return err
		}
		if next.reset(); !next.readPlain(text) {
			next.reset()
			element = *bytes.NewBuffer(text)
			inner.Reset(&element, lastNameWins)
			if err := next.read(inner); err != nil {
				return err
			}
		}
		return r.finish(&next, c, out)
	}
	for d.PeekKind() != ']' {
		room, err := r.code.room()
		if err == nil {
			err = read(&room[0])
		}
		if err != nil {
			return fmt.Errorf("instruction %d: %w", r.code.length, err)
		}
		r.code.length++
	}
	_, err := d.ReadToken()
	return err
}

func (in *draft) reset() {
	in.op, in.name, in.given, in.inexact, in.others = pim.Named, "unknown", 0, 0, in.others[:0]
}

// read takes one element of the array. One that is not an object counts as an unknown op.
func (in *draft) read(d decoder) error {
	if d.PeekKind() != '{' {
		return in.other(d, "value")
	}
	return d.members("", func(name []byte) error {
		if k, known := keyOf[string(name)]; known {
			return in.operand(d, k)
		}
		switch {
		case string(name) == "op":
			return in.opcode(d)
		case string(name) != "offset":
			return in.other(d, string(name))
		case d.PeekKind() != '{':
			return in.other(d, "offset")
		}
		return d.members("", func(name []byte) error {
			if k, known := keyOf[string(name)]; known && offsetKeys>>k&1 != 0 {
				return in.operand(d, k)
			}
			return in.other(d, "offset."+string(name))
		})
	})
}

// pythonNames is how pim_sequence_diagram.py shows a literal in the place of a mnemonic.
var pythonNames = map[jsontext.Kind]string{'n': "None", 't': "True", 'f': "False"}

func (in *draft) opcode(d decoder) error {
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	if name, literal := pythonNames[value.Kind()]; literal {
		value = []byte(name)
	} else if value.Kind() == '"' {
		value = unquote(value)
	}
	var known bool
	if in.op, known = opOf[string(value)]; !known {
		in.op, in.name = pim.Named, string(value)
	}
	return nil
}

func (in *draft) operand(d decoder, k key) error {
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	in.given |= 1 << k
	in.inexact &^= 1 << k
	if n, err := strconv.Atoi(string(value)); err == nil && n == int(int32(n)) {
		in.values[k] = int32(n)
		return nil
	}
	if f, err := strconv.ParseFloat(string(value), 64); err == nil && fits(f) && f == math.Trunc(f) {
		in.values[k] = int32(f)
		return nil
	}
	in.inexact |= 1 << k
	in.texts[k], err = compact(value)
	return err
}

func fits(f float64) bool { return f >= math.MinInt32 && f <= math.MaxInt32 }

func (in *draft) other(d decoder, name string) error {
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	text, err := compact(value)
	in.others = append(in.others, pim.Field{Name: name, Value: text})
	return err
}

// compact puts a value on one line.
func compact(value jsontext.Value) (text string, err error) {
	if kind := value.Kind(); kind == '{' || kind == '[' {
		value = value.Clone()
		err = value.Compact(lastNameWins)
	}
	return string(value), err
}

// finish turns a draft into the instruction at r.code.length of core c.
func (r *reader) finish(in *draft, c *pim.Core, out *pim.Instr) error {
	pc := int32(r.code.length)
	keep := func(name, value string) { c.Extras.Add(pc, name, value) }
	var taken keySet
	if in.op == pim.Named {
		keep("op", in.name)
	} else {
		taken = takes[in.op]
	}
	if required := keySet(1<<keyCore | 1<<keySize); (in.op == pim.Send || in.op == pim.Recv) && in.given&required != required {
		if r.loader.Strict {
			return fmt.Errorf("%v needs both a core and a size", in.op)
		}
		r.report.Warn(r.name, 0, "%v: %v lacks its core or its size, which is taken as 0", pim.Ref{Core: c.ID, PC: pc}, in.op)
	}

	var slots [pim.SlotD + 1]int32
	for rest := in.given; rest != 0; rest &= rest - 1 {
		k := key(bits.TrailingZeros32(uint32(rest)))
		value, exact := in.values[k], in.inexact>>k&1 == 0
		if exact && taken>>k&1 != 0 && (registerKeys>>k&1 == 0 || value == int32(uint8(value))) {
			slots[slotOf[in.op][k]] = value
			continue
		}
		if exact {
			in.texts[k] = strconv.Itoa(int(value))
		}
		keep(keyNames[k], in.texts[k])
		if taken>>k&1 == 0 {
			continue
		}
		value, err := approximate(in.op, k, in.texts[k])
		if err != nil {
			return fmt.Errorf("the %s of %v is %s, which %w", keyNames[k], in.op, model.Excerpt([]byte(in.texts[k])), err)
		}
		// The constant of an lldi is often a fraction, and has no effect on time.
		if slots[slotOf[in.op][k]] = value; in.op != pim.Lldi || keyNames[k] != "imm" {
			r.report.Warn(r.name, 0, "%v: the %s of %v is %s; taken as %d",
				pim.Ref{Core: c.ID, PC: pc}, keyNames[k], in.op, model.Excerpt([]byte(in.texts[k])), value)
		}
	}
	for _, f := range in.others {
		keep(f.Name, f.Value)
	}
	*out = pim.Instr{
		Op: in.op, Rd: uint8(slots[pim.SlotRd]), Rs1: uint8(slots[pim.SlotRs1]),
		A: slots[pim.SlotA], B: slots[pim.SlotB], C: slots[pim.SlotC], D: slots[pim.SlotD],
	}
	if out.Size() < 0 {
		return fmt.Errorf("%v has a negative size, %d", in.op, out.Size())
	}
	return nil
}

// approximate makes do with an operand that its slot cannot hold as it is. Like
// pim_sequence_diagram.py it reads quoted numbers and drops fractions. It refuses
// only where a guess would change who sends how much to whom.
func approximate(op pim.Op, k key, text string) (int32, error) {
	f, err := strconv.ParseFloat(strings.Trim(text, `" `), 64)
	isSize := k == keySize || k == keyLen
	vital := isSize || k == keyCore && op != pim.Sync
	switch {
	case vital && (errors.Is(err, strconv.ErrSyntax) || math.IsNaN(f)):
		return 0, errors.New("is not a number")
	case isSize && f < 0:
		return 0, errors.New("is negative")
	case isSize && f != math.Trunc(f):
		return 0, errors.New("is fractional")
	case vital && !fits(f):
		return 0, fmt.Errorf("is past the limit of %d", MaxSize)
	case !fits(f) || registerKeys>>k&1 != 0 && (f < 0 || f > math.MaxUint8):
		return 0, nil
	}
	return int32(f), nil
}
