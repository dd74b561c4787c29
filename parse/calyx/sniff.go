package calyx

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"stagelight/model/calyx"
	"stagelight/model/calyx/explain"
	"stagelight/model/calyx/profile"
	"stagelight/parse/vcd"
)

// Kind says which of a profile's files one is, given its name and its start: [explain.KindSource],
// [explain.KindWaveform], the usual name of a side file, or "" for none.
func Kind(name string, head []byte) string {
	switch start := bytes.TrimSpace(head); {
	case len(start) == 0:
		return ""
	case vcd.Sniff(head):
		return explain.KindWaveform
	case start[0] == '{' || start[0] == '[':
		return sideKind(name, start[:min(len(start), 2<<10)])
	case startsProgram(head):
		return explain.KindSource
	case strings.EqualFold(path.Ext(name), ".futil") && bytes.IndexByte(head, 0) < 0:
		return explain.KindSource // with a syntax error to report
	}
	return ""
}

// startsProgram reports whether a text opens with an import, an extern block or a definition.
func startsProgram(head []byte) bool {
	if bytes.TrimSpace(head)[0] != '/' { // no comment comes first
		head = head[:min(len(head), 4<<10)]
	}
	p := parser{lexer: newLexer("", string(head))}
	if p.take("import") {
		return strings.HasSuffix(p.quoted(""), ".futil") && p.is(";")
	}
	if p.take("extern") {
		file := p.quoted("")
		return (strings.HasSuffix(file, ".sv") || strings.HasSuffix(file, ".v")) && p.is("{")
	}
	if p.modifiers(); !p.take("component") && !p.take("primitive") {
		return false
	}
	p.word("")
	if p.angleAttrs(); p.is("[") {
		return true
	}
	p.need("(")
	return p.is("@") || p.peek() == ":" || p.peek() == "->"
}

// Parts of patterns for JSON, in which ~ stands for any white space.
const (
	key        = `~"[^"]+"~:~`
	firstEntry = `^\{(` + key + `\[~\]~,)*` + key + `\[~\{~`
	threads    = `(` + key + `\d+~,?)*`
)

// sideFiles are known by their names or, if they were renamed, by what they start with.
// A pattern is compiled only for a file that holds its hint.
var sideFiles = []struct{ name, hint, pattern string }{
	{profile.PathsFile, `"enables"`, `^\{` + key + `\{~"(enables|control_pos)"~:~\{`},
	{profile.ThreadsFile, calyx.Suffix, `^\{(` + key + `\{` + threads + `~\}~,)*` + key + `\{` + threads + `~"[^"]+UG\d*"~:~\d`},
	{profile.PositionsFile, `"pos_num"`, firstEntry + `"(pos_num|linenum|ctrl_node)"`},
	{profile.SharedFile, `"original"`, firstEntry + `"original"~:~"[^"]+"~,~"new"`},
	{profile.CellsFile, `"is_main_component"`, `^\[~\{~"component"~:~"[^"]+"~,~"is_main_component"`},
	{profile.ControlsFile, `"component"`, `^\[~\{~"(Fsm|Par|SingleEnable)"~:~\{`},
}

// KindByName is [Kind] for the names that the profiler's flow gives its files, and "" for all others.
func KindByName(name string) string {
	base := strings.ToLower(path.Base(name))
	for _, file := range sideFiles {
		if base == file.name {
			return base
		}
	}
	if base == UsualWaveform {
		return explain.KindWaveform
	}
	return ""
}

func sideKind(name string, start []byte) string {
	if kind := KindByName(name); kind != "" && kind != explain.KindWaveform {
		return kind
	}
	for _, file := range sideFiles {
		if bytes.Contains(start, []byte(file.hint)) && regexp.MustCompile(strings.ReplaceAll(file.pattern, "~", `\s*`)).Match(start) {
			return file.name
		}
	}
	return ""
}
