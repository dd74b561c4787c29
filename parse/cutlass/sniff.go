package cutlass

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// SniffJSON recognises the dataflow JSON by its top-level keys, even if one is missing.
func SniffJSON(head []byte) bool {
	if !bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) || !bytes.Contains(head, []byte(`"warp_groups"`)) && !bytes.Contains(head, []byte(`"buffers"`)) {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(head), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	_, err := decoder.ReadToken()
	for known := 0; err == nil && decoder.PeekKind() != '}'; {
		var key jsontext.Token
		if key, err = decoder.ReadToken(); err != nil {
			break
		}
		if known += truth(slices.Contains(knownKeys, key.String())); known == 3 || key.String() == "warp_groups" || key.String() == "stages_expr" {
			return true
		}
		err = decoder.SkipValue()
	}
	// It may be broken before its keys show.
	return err != nil && bytes.Contains(head, []byte(`"warp_groups"`)) && bytes.Contains(head, []byte(`"source_file"`))
}

// HasSourceName reports whether a file is named as C++ or CUDA is.
func HasSourceName(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".h", ".hpp", ".hh", ".hxx", ".inl", ".cuh", ".cu", ".cpp", ".cc", ".cxx":
		return true
	}
	return false
}

// SniffSource recognises C++ by a line that only C++ has. If the name says C++, any statement or comment will do.
func SniffSource(name string, head []byte) bool {
	const longest = 64 << 10
	if head = head[:min(len(head), longest)]; bytes.Count(head, []byte{0}) > len(head)/1000 {
		return false
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".rst", ".html", ".py", ".ipynb", ".patch", ".diff", ".futil", ".sv", ".v": // they may quote it
		return false
	}
	named := HasSourceName(name)
	for line := range bytes.Lines(head) {
		line = bytes.TrimSpace(line)
		statement := bytes.HasSuffix(line, []byte(";"))
		if named && (statement || startsWith(line, "//", "/*")) || statement && callsRing(line) ||
			startsWith(line, "#include <", "#include \"", "#pragma once", "template <", "template<", "using namespace ", "__global__ ", "__device__ ") {
			return true
		}
		if !named && startsWith(line, "Kanata\t", "O3PipeView:", "gem5 ") {
			return false
		}
	}
	return false
}

func startsWith(line []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix })
}

func callsRing(line []byte) bool {
	calls := []string{".producer_acquire(", "->producer_acquire(", ".consumer_wait(", "->consumer_wait("}
	return slices.ContainsFunc(calls, func(call string) bool { return bytes.Contains(line, []byte(call)) })
}

// MayHavePipeline judges C++ by its first bytes, which are all of it unless it is cut.
func MayHavePipeline(head []byte, cut bool) bool {
	return callsRing(head) || bytes.Contains(head, []byte("expect_tx(")) || cut && bytes.Contains(head, []byte("Pipeline"))
}
