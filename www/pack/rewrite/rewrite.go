// Package rewrite makes a WebAssembly module from the Go toolchain faster and smaller.
package rewrite

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const (
	header      = "\x00asm\x01\x00\x00\x00"
	codeSection = 10
	dataSection = 11
)

// Module returns the module with its functions and its data rewritten.
func Module(module []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(module, []byte(header))
	if !ok {
		return nil, errors.New("not a WebAssembly module")
	}
	out := []byte(header)
	for r := (&reader{rest: rest}); len(r.rest) > 0; {
		id, section := r.byte(), r.sized()
		switch id {
		case codeSection:
			section, ok = rewriteCode(section)
		case dataSection:
			section, ok = rewriteData(section)
		}
		if r.failed || !ok {
			return nil, errors.New("the WebAssembly module is cut short")
		}
		out = appendSized(append(out, id), section)
	}
	return out, nil
}

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}
