package pim

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	coreFile = regexp.MustCompile(`(?i)^core_([0-9]+)\.(json|pim)$`)
	coreKey  = regexp.MustCompile(`^core([0-9]+)$`)

	// Signatures match the paths of values that only our files hold.
	programSignature = regexp.MustCompile(`^/(array_group_map/|config/(core_cnt$|array_group_map/)|core[0-9]+/0/op$)`)
	chipSignature    = regexp.MustCompile(`^/(chip_config/|(latency|energy)/-?[0-9]+/-?[0-9]+$)`)
)

// Claims reports whether a file belongs to a PIM program or its architecture.
// name is a slash path, and head is the start of the file.
func Claims(name string, head []byte) bool {
	return InFolder(name) || holds(head, programSignature) || DescribesChip(head)
}

// InFolder reports whether a name is that of a file of a program's folder.
func InFolder(name string) bool {
	base := path.Base(name)
	return coreFile.MatchString(base) || strings.EqualFold(base, "config.json")
}

// DescribesChip reports whether a file is an architecture or a network.
func DescribesChip(head []byte) bool { return holds(head, chipSignature) }

func holds(head []byte, signature *regexp.Regexp) bool {
	d := jsontext.NewDecoder(bytes.NewReader(head), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if d.PeekKind() != '{' {
		return false
	}
	const deepest = 3 // of the signatures
	for {
		if _, err := d.ReadToken(); err != nil || d.StackDepth() == 0 {
			return false
		}
		if d.StackDepth() <= deepest && signature.MatchString(string(d.StackPointer())) {
			return true
		}
	}
}

// CoreFile splits a name such as "dir/core_12.pim" into "12" and "pim". ok is false for any other file.
func CoreFile(name string) (digits, extension string, ok bool) {
	match := coreFile.FindStringSubmatch(path.Base(name))
	if match == nil {
		return "", "", false
	}
	return match[1], strings.ToLower(match[2]), true
}
