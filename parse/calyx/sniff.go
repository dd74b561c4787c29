package calyx

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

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
	case start[0] == '{' || start[0] == '[':
		return sideKind(strings.ToLower(path.Base(name)), start[:min(len(start), 2<<10)])
	case vcd.Sniff(head):
		return explain.KindWaveform
	case startsProgram(head):
		return explain.KindSource
	case strings.EqualFold(path.Ext(name), ".futil") && bytes.IndexByte(head, 0) < 0:
		return explain.KindSource // with a syntax error to report
	}
	return ""
}

var programStart = regexp.MustCompile(`^(import\s*"[^"\n]*\.futil"\s*;|extern\s*"[^"\n]*\.s?v"\s*\{|((comb|static\s*<\s*\d+\s*>)\s*)*(component|primitive)\s+[\w'-]+\s*(\[|<\s*"|\(\s*(\)\s*->|@|[\w'-]+\s*:)))`)

func startsProgram(head []byte) bool {
	if first := bytes.TrimSpace(head)[0]; first != '/' {
		head = head[:min(len(head), 64<<10)] // no comment comes first
	}
	l := lexer{text: string(head)}
	l.skipSpace()
	return programStart.MatchString(l.text[l.at:min(l.at+1024, len(l.text))])
}

// Parts of patterns for JSON, in which ~ stands for any white space.
const (
	key        = `~"[^"]+"~:~`
	firstEntry = `^\{(` + key + `\[~\]~,)*` + key + `\[~\{~`
	threads    = `(` + key + `\d+~,?)*`
)

// sideFiles are known by their names or, if they were renamed, by what they start with.
var sideFiles = sync.OnceValue(func() map[string]*regexp.Regexp {
	patterns := map[string]*regexp.Regexp{}
	for name, pattern := range map[string]string{
		profile.PathsFile:     `^\{` + key + `\{~"(enables|control_pos)"~:~\{`,
		profile.ThreadsFile:   `^\{(` + key + `\{` + threads + `~\}~,)*` + key + `\{` + threads + `~"[^"]+UG\d*"~:~\d`,
		profile.PositionsFile: firstEntry + `"(pos_num|linenum|ctrl_node)"`,
		profile.SharedFile:    firstEntry + `"original"~:~"[^"]+"~,~"new"`,
		profile.CellsFile:     `^\[~\{~"component"~:~"[^"]+"~,~"is_main_component"`,
		profile.ControlsFile:  `^\[~\{~"(Fsm|Par|SingleEnable)"~:~\{`,
	} {
		patterns[name] = regexp.MustCompile(strings.ReplaceAll(pattern, "~", `\s*`))
	}
	return patterns
})

func sideKind(base string, start []byte) string {
	if sideFiles()[base] != nil {
		return base
	}
	for name, pattern := range sideFiles() {
		if pattern.Match(start) {
			return name
		}
	}
	return ""
}
