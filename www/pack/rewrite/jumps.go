package rewrite

import "encoding/binary"

// This file gives jumps their structure back.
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
// values in registers across any of them. Here the segments are sorted, a forward jump
// becomes a plain br, a backward jump gets a loop of its own, and tables remain only for the places
// where a goroutine can really resume. A function of any other shape is left as it is.

func rewriteCode(section []byte, functions known) ([]byte, bool) {
	r := &reader{rest: section}
	count := r.number()
	out := binary.AppendUvarint(nil, uint64(count))
	for i := 0; i < count && !r.failed; i++ {
		body := r.sized()
		if f := decode(body, functions.finals); f != nil {
			body = f.encode(functions.twins[i])
		}
		out = appendSized(out, body)
	}
	return out, !r.failed
}
