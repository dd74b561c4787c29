package pim

import (
	"slices"

	"stagelight/model/pim"
)

// A key is the name of an operand, as an index into keyNames.
type key uint8

const maxKeys = 32

// A keySet has a bit for each key.
type keySet uint32

// These tables turn the operands of each op around, for looking up by name.
var (
	keyNames []string
	keyOf    = map[string]key{}
	opOf     = map[string]pim.Op{}
	takes    [pim.NumOps]keySet
	slotOf   [pim.NumOps][maxKeys]pim.Slot

	keyCore, keySize, keyLen key
	registerKeys, offsetKeys keySet
)

func init() {
	for op := range pim.NumOps {
		opOf[op.String()] = op
		define(op.String(), opTerm, uint8(op))
		// Every record has room for both registers, and compilers use them freely.
		registers := []pim.Operand{{Name: "rd", Slot: pim.SlotRd}, {Name: "rs1", Slot: pim.SlotRs1}}
		for _, o := range slices.Concat(registers, op.Operands()) {
			k, known := keyOf[o.Name]
			if !known {
				k = key(len(keyNames))
				keyOf[o.Name], keyNames = k, append(keyNames, o.Name)
				define(o.Name, operandTerm, uint8(k))
			}
			takes[op] |= 1 << k
			slotOf[op][k] = o.Slot
		}
	}
	define("op", opKeyTerm, 0)
	define("offset", offsetKeyTerm, 0)
	keyCore, keySize, keyLen = keyOf["core"], keyOf["size"], keyOf["len"]
	registerKeys = 1<<keyOf["rd"] | 1<<keyOf["rs1"]
	offsetKeys = 1<<keyOf["offset_select"] | 1<<keyOf["offset_value"]
}
