package mnemonic_test

import (
	"strings"
	"testing"

	"stagelight/model/analysis/mnemonic"
)

func TestSplit(t *testing.T) {
	for label, want := range map[string]string{
		"00001000: jal zero, 0x10":   "1000|jal zero, 0x10",
		"0x0040e940.2: JZ_I : wrip":  "40e940.2|JZ_I : wrip",
		"0x00000000: ":               "0|",
		"12000d918 iBC(r17)":         "12000d918|iBC(r17)",
		"PC 0000005cInstr bits: 413": "5c|Instr bits: 413",
		" [pc=0xFFFFA0] ret":         "FFFFA0|ret",
		"ffffffc0 sd a0, 0(sp)":      "ffffffc0|sd a0, 0(sp)",
		"8: nop":                     "8|nop",
		"add a0, a1":                 "|add a0, a1",
		"fadd f0, f1":                "|fadd f0, f1",
		"seq=0 in_lane=0":            "|seq=0 in_lane=0",
		"pcmpeqb xmm0":               "|pcmpeqb xmm0",
		"":                           "|",
	} {
		if pc, text := mnemonic.Split([]byte(label)); string(pc)+"|"+string(text) != want {
			t.Errorf("%q: got %q and %q, want %q", label, pc, text, want)
		}
	}
}

func TestClassify(t *testing.T) {
	for class, texts := range map[mnemonic.Class]string{
		mnemonic.Branch: "bne a3, zero|c_bnez a5, 8|c.beqz a0|cbz x0|tbnz w1|b.ne 0x40|bls 8|bne.w 8|bgezal|bc1t|blbc r1|iBC(r17)|" +
			"JZ_I : wrip , t1, t2|JNBE_I : wrip|LOOP_I : wrip|MOVS_E_M_M : br 0x5|jnz 40|fe069ce3 bnez a3|(0xfe069ce3) bnez a3",
		mnemonic.Jump: "jal zero|c_jr ra|c.j 8|ret|b 0x40|b.w 8|bl f|blr x1|bx lr|r26 = bsr()|br r31|jalr|JMP_I : wrip|" +
			"CALL_NEAR_I : wrip|RET_NEAR : wripi",
		mnemonic.Store: "sd a0|c_sdsp ra|c.sw a0|fsd f0|sc_w a0|sc.d.aq a0|vse32.v v0|str x0|strbeq r0|stp x29|swc1|stq_u r1|" +
			"PUSH_R : stis rbp|CALL_NEAR_I : stis t7|MOV_M_R : st rax|DEC_LOCKED_P : stul",
		mnemonic.Other: "bic r0|push {r4}|stall|addi a0, b0|add b1f0|bset a0|bswap|brk 0|sh1add a0|shl eax|sub sp|sdiv x0|swi 0|ecall|" +
			"JZ_I : rdip t1|CALL_NEAR_I : limm|STOS_M : subi|DEC_P : ldst|r1 = addq(r2, r3)|",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got := mnemonic.Classify([]byte(text)); got != class {
				t.Errorf("%q is of class %d, want %d", text, got, class)
			}
		}
	}
}
