package rewrite

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

// rewriteData makes the data compress better, by a tenth of the whole module. The linker skips
// every few zeros with a new segment, whose address costs more than the zeros would; and it keeps
// the source line of every instruction, which only a printed stack needs.
func rewriteData(section []byte) ([]byte, bool) {
	var memory []byte
	r := &reader{rest: section}
	for count := r.number(); count > 0 && !r.failed; count-- {
		if !r.skip(0, opI32Const) {
			return nil, false
		}
		address, _, data := r.number(), r.byte(), r.sized()
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	dropLines(memory)

	var segments []byte
	count, gap := 0, make([]byte, 4096)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		data, after, _ := bytes.Cut(rest, gap)
		segments = appendSized(append(appendNumber(append(segments, 0), opI32Const, len(memory)-len(rest)), opEnd), data)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(binary.AppendUvarint(nil, uint64(count)), segments...), !r.failed
}

// The layout of the runtime's function table since Go 1.20: see pcHeader and _func in its source.
const (
	tableMagic      = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	headerFunctions = 8
	headerValues    = 56
	headerRecords   = 64

	recordStack     = 16
	recordFile      = 20
	recordLine      = 24
	recordDataCount = 28
	recordUnit      = 32
	recordFirstLine = 36
	recordData      = 44
)

// dropLines removes the tables of files and lines, which the runtime then gives as "?". Functions
// keep their names, and all that the collector needs. Data of any other layout is left as it is.
func dropLines(memory []byte) {
	start := bytes.Index(memory, []byte(tableMagic))
	if start < 0 || bytes.Count(memory, []byte(tableMagic)) > 1 {
		return
	}
	table, le := memory[start:], binary.LittleEndian
	values, records := table[le.Uint64(table[headerValues:]):le.Uint64(table[headerRecords:])], table[le.Uint64(table[headerRecords:]):]

	users := map[uint32][][]byte{} // of each run of values, by its offset: the fields that are kept
	for i := range le.Uint64(table[headerFunctions:]) {
		record := records[le.Uint32(records[8*i+4:]):]
		kept := [][]byte{record[recordStack:]}
		for n := range le.Uint32(record[recordDataCount:]) {
			kept = append(kept, record[recordData+4*n:])
		}
		for _, field := range kept {
			users[le.Uint32(field)] = append(users[le.Uint32(field)], field)
		}
		for _, at := range []int{recordFile, recordLine} {
			users[le.Uint32(record[at:])] = slices.Clip(users[le.Uint32(record[at:])]) // it still ends the run before it
		}
		for _, at := range []int{recordFile, recordLine, recordUnit, recordFirstLine} {
			le.PutUint32(record[at:], 0)
		}
	}
	delete(users, 0) // which stands for none
	offsets, end := append(slices.Sorted(maps.Keys(users)), uint32(len(values))), 1
	for i, offset := range offsets[:len(offsets)-1] {
		for _, field := range users[offset] {
			le.PutUint32(field, uint32(end))
		}
		if len(users[offset]) > 0 {
			end += copy(values[end:], values[offset:offsets[i+1]])
		}
	}
	clear(values[end:])
}
