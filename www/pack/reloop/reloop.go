// Package reloop gives the jumps in a WebAssembly module from the Go compiler
// their structure back.
//
// So that a goroutine can resume anywhere, the compiler cuts each function into
// segments and makes every jump go through one table:
//
//	loop
//	  block block ... br_table(pc) end
//	  segment 0 end
//	  segment 1 end ... a jump is: pc = target, br loop
//	end
//
// A browser then pays an indirect branch per if and per iteration, and cannot keep
// values in registers across any of them. Here a forward jump becomes a plain br,
// a backward jump gets a loop of its own, and tables remain only for the places
// where a goroutine can really resume. The segments' code is not changed, and a
// function of any other shape is left as it is.
package reloop

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const (
	header      = "\x00asm\x01\x00\x00\x00"
	codeSection = 10
)

// Module returns the module with its functions rewritten.
func Module(module []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(module, []byte(header))
	if !ok {
		return nil, errors.New("not a WebAssembly module")
	}
	out := []byte(header)
	for r := (&reader{rest: rest}); len(r.rest) > 0; {
		id, section := r.byte(), r.sized()
		if id == codeSection {
			section, ok = rewriteCode(section)
		}
		if r.failed || !ok {
			return nil, errors.New("the WebAssembly module is cut short")
		}
		out = appendSized(append(out, id), section)
	}
	return out, nil
}

func rewriteCode(section []byte) ([]byte, bool) {
	r := &reader{rest: section}
	count := r.number()
	out := binary.AppendUvarint(nil, uint64(count))
	for i := 0; i < count && !r.failed; i++ {
		body := r.sized()
		if f := decode(body); f != nil {
			body = f.encode()
		}
		out = appendSized(out, body)
	}
	return out, !r.failed
}

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}
