package mnemonic

import (
	"bytes"
	"strings"
	"sync"
)

// A Class is a kind of instruction that can start a flush.
type Class uint8

// The classes.
const (
	Other  Class = iota
	Branch       // conditional
	Jump         // unconditional, calls and returns too
	Store
	Classes // their number
)

// Whole mnemonics are listed, since no prefix is safe: bic is no branch, sh1add no store.
// The sets hardly collide, so the instruction set need not be known.
const (
	armConditions = "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le"
	x86Conditions = "a ae b be c e g ge l le o p s z"

	branches = "beq bne blt bge bgt ble bltu bgeu bgtu bleu beqz bnez bltz bgez bgtz blez " + // RISC-V
		"cbz cbnz tbz tbnz " + // Arm
		"beql bnel bltzl bgezl bgtzl blezl bltzal bgezal bltzall bgezall bc1t bc1f bc1tl bc1fl bc1eqz bc1nez " + // MIPS
		"beqc bnec bltc bgec bltuc bgeuc beqzc bnezc bltzc bgezc bgtzc blezc " +
		"blbc blbs fbeq fbne fblt fble fbgt fbge " + // Alpha
		"jcxz jecxz jrcxz jpe jpo loop loope loopne " + // x86
		"ibc fbc" // Onikiri2's op classes
	jumps = "j jal jalr jr call tail ret mret sret " +
		"b bl blr br bx blx bxj eret tbb tbh braa brab braaz brabz blraa blrab blraaz blrabz retaa retab " +
		"bal balc jalx jialc jic " +
		"bsr jmp jsr jsr_coroutine " +
		"jmpq callq retq " +
		"ibu ijump"
	stores = "sb sh sw sd sq swsp sdsp sqsp fsh fsw fsd fsq fswsp fsdsp sc " +
		"stur sturb sturh stp stnp stlr stlrb stlrh stlur stxr stxrb stxrh stxp stlxr stlxrb stlxrh stlxp sttr " +
		"strex strexb strexh strexd stm stmia stmib stmda stmdb stmfd stmea vstr vstm vstmia vstmdb " +
		"st1 st2 st3 st4 st1b st1h st1w st1d vst1 vst2 vst3 vst4 strxi strfpxi strqbfpxi strqtfpxi " +
		"swl swr sdl sdr scd swc1 sdc1 swxc1 sdxc1 " +
		"stb stw stl stq stl_c stq_c stq_u sts stt stf stg " +
		"st stis stul stupd stfp stfp87 stsplit stsplitul " +
		"ist fst"
)

var classes = sync.OnceValue(func() map[string]Class {
	table := map[string]Class{}
	add := func(class Class, prefixes, names, suffix string) {
		for prefix := range strings.SplitSeq(prefixes, " ") {
			for name := range strings.SplitSeq(names, " ") {
				table[prefix+name+suffix] = class
			}
		}
	}
	add(Branch, "", branches, "")
	add(Branch, "b bl bx blx", armConditions, "")
	add(Branch, "j jn", x86Conditions, "")
	add(Jump, "", jumps, "")
	add(Store, "", stores, "")
	add(Store, "str strb strh strd", " "+armConditions, "")
	add(Store, "vse vsse vsuxei vsoxei", "8 16 32 64", "")
	add(Store, "vs", "1 2 4 8", "r")
	return table
})

// Classify returns the class of a disassembly, as [Split] leaves it.
func Classify(text []byte) Class {
	// Onikiri2 names the result first: "r26 = bsr()".
	if results, rest, ok := bytes.Cut(text, []byte(" = ")); ok && (bytes.HasPrefix(results, []byte("(")) || !bytes.Contains(results, []byte(" "))) {
		text = rest
	}
	name, rest := firstWord(text)
	if encoding := strings.TrimPrefix(name, "0x"); len(encoding) >= 4 && hexDigits([]byte(encoding)) == len(encoding) && strings.ContainsAny(name, "0123456789") {
		name, rest = firstWord(skip(rest, ")]"))
	}
	if micro, ok := bytes.CutPrefix(rest, []byte(" : ")); ok {
		microName, _ := firstWord(micro)
		return classifyMicro(name, microName)
	}
	if strings.HasPrefix(name, "c_") || strings.HasPrefix(name, "c.") {
		name = name[2:]
	}
	name, suffix, _ := strings.Cut(strings.TrimSuffix(name, "_uop"), ".")
	if (name == "b" || name == "bc") && classes()["b"+suffix] == Branch {
		return Branch
	}
	if class, ok := classes()[name]; ok {
		return class
	}
	name, _, _ = strings.Cut(name, "_") // gem5 writes sc.w as sc_w
	return classes()[name]
}

// classifyMicro reads gem5's "JZ_I : wrip", in which one micro-op of several does the jumping.
func classifyMicro(macro, micro string) Class {
	macro, _, _ = strings.Cut(macro, "_")
	switch writesPC := micro == "wrip" || micro == "wripi"; {
	case micro == "br", writesPC && classes()[macro] == Branch:
		return Branch
	case writesPC:
		return Jump
	case classes()[micro] == Store:
		return Store
	}
	return Other
}

// firstWord returns a mnemonic in lower case.
func firstWord(text []byte) (word string, rest []byte) {
	text = skip(text, " \t:([")
	n := 0
	for n < len(text) && (isWord(text[n]) || text[n] == '.') {
		n++
	}
	return strings.ToLower(string(text[:n])), text[n:]
}
