// Package rewrite makes a WebAssembly module from the Go toolchain faster and smaller.
package rewrite

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const (
	header        = "\x00asm\x01\x00\x00\x00"
	customSection = 0
	codeSection   = 10
	dataSection   = 11
)

var errCut = errors.New("the WebAssembly module is cut short")

type section struct {
	id   byte
	data []byte
}

// Module returns the module with its functions and its data rewritten. It needs the
// names of the functions, which it leaves out.
func Module(module []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(module, []byte(header))
	if !ok {
		return nil, errors.New("not a WebAssembly module")
	}
	var sections []section
	var functions known
	for r := (&reader{rest: rest}); len(r.rest) > 0; {
		s := section{r.byte(), r.sized()}
		if r.failed {
			return nil, errCut
		}
		if named := (&reader{rest: s.data}); s.id == customSection && string(named.sized()) == "name" {
			functions = readNames(named)
		} else {
			sections = append(sections, s)
		}
	}
	out := []byte(header)
	for _, s := range sections {
		switch s.id {
		case codeSection:
			s.data, ok = rewriteCode(s.data, functions)
		case dataSection:
			s.data, ok = rewriteData(s.data)
		}
		if !ok {
			return nil, errCut
		}
		out = appendSized(append(out, s.id), s.data)
	}
	return out, nil
}

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}
