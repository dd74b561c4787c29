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

	// signature matches the paths of values that only our files hold.
	signature = regexp.MustCompile(`^/(chip_config/|array_group_map/|config/(core_cnt$|array_group_map/)|` +
		`core[0-9]+/0/op$|(latency|energy)/-?[0-9]+/-?[0-9]+$)`)
)

// Claims reports whether a file belongs to a PIM program or its architecture.
// name is a slash path, and head is the start of the file.
func Claims(name string, head []byte) bool {
	if base := path.Base(name); coreFile.MatchString(base) || strings.EqualFold(base, "config.json") {
		return true
	}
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
