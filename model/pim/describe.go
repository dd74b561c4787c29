package pim

import (
	"slices"
	"strconv"
)

// A Field is an operand of an instruction, or a key that the reader did not know.
type Field struct{ Name, Value string }

// Effect says in a few words what op does.
func (op Op) Effect() string {
	if op < NumOps {
		return ops[op].effect
	}
	return "is not a known op"
}

// Fields decodes an instruction: its operands, then its extras.
func (c *Core) Fields(pc int32) []Field {
	var fields []Field
	c.decode(pc, func(name string, value int32) {
		fields = append(fields, Field{name, strconv.Itoa(int(value))})
	}, func(name, value string) {
		fields = append(fields, Field{name, value})
	})
	return fields
}

// Text returns an instruction on one line, such as "send rd=0 core=3 size=64".
func (c *Core) Text(pc int32) string { return string(c.AppendText(nil, pc)) }

// AppendText appends [Core.Text] to dst. It allocates nothing for an
// instruction without extras, so a search can afford it on millions.
func (c *Core) AppendText(dst []byte, pc int32) []byte {
	dst = append(dst, c.Name(pc)...)
	key := func(name string) []byte { return append(append(append(dst, ' '), name...), '=') }
	c.decode(pc, func(name string, value int32) {
		dst = strconv.AppendInt(key(name), int64(value), 10)
	}, func(name, value string) {
		dst = append(key(name), value...)
	})
	return dst
}

// decode passes on the fields of an instruction. Offsets of 0 are left out, as
// nearly all are; so is an operand whose exact value is among the extras.
func (c *Core) decode(pc int32, number func(name string, value int32), text func(name, value string)) {
	in := &c.Code[pc]
	var extras []Field
	named := false
	for name, value := range c.Extras.Of(pc) {
		if name == "op" {
			named = true
		} else {
			extras = append(extras, Field{name, value})
		}
	}
	operand := func(o Operand) {
		if !slices.ContainsFunc(extras, func(f Field) bool { return f.Name == o.Name }) {
			number(o.Name, in.Get(o.Slot))
		}
	}
	var operands []Operand
	if !named {
		operands = in.Op.Operands()
	}
	for _, o := range operands {
		if o != offsetSelect && o != offsetValue || in.B != 0 || in.C != 0 {
			operand(o)
		}
	}
	// Compilers disagree on which register holds the address of a send.
	for _, o := range [...]Operand{rd, rs1} {
		if in.Get(o.Slot) != 0 && !slices.Contains(operands, o) {
			operand(o)
		}
	}
	if in.Flags != 0 {
		number("flags", int32(in.Flags))
	}
	for _, f := range extras {
		text(f.Name, f.Value)
	}
}
