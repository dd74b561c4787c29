// Package folded reads folded stacks: on each line, frames between semicolons and then a weight.
package folded

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/model/panel"
	"stagelight/model/trace"
	"stagelight/parse/lines"
)

// MaxFrames is the size of the largest tree.
const MaxFrames = 4_000_000

// split returns the parts of a line. Frames may hold spaces, so the weight is what follows the last.
func split(line []byte) (stack []byte, weight float64, ok bool) {
	at := bytes.LastIndexAny(line, " \t")
	if at < 0 || line[at+1]-'0' > 9 && line[at+1] != '.' {
		return nil, 0, false
	}
	weight, err := strconv.ParseFloat(string(line[at+1:]), 64)
	return lines.Trim(line[:at]), weight, err == nil && weight < 1e100
}

func isRemark(line []byte) bool { return len(line) == 0 || line[0] == '#' }

// Sniff reports whether nearly all lines of a file are stacks with weights. Unless its name says so, some must have several frames.
func Sniff(name string, head []byte) bool {
	extension := strings.ToLower(path.Ext(name))
	named, deep, good, bad := extension == ".folded" || extension == ".collapsed", 0, 0, 0
	if bytes.IndexByte(head, 0) >= 0 {
		return false
	}
	for text := range bytes.Lines(head) {
		line := lines.Trim(text)
		if stack, _, ok := split(line); ok {
			if good++; bytes.IndexByte(stack, ';') > 0 && !bytes.HasSuffix(stack, []byte(";")) {
				deep++
			}
		} else if !isRemark(line) && text[len(text)-1] == '\n' {
			if bad++; bad > 2+good/10 {
				return false
			}
		}
	}
	return good > 0 && (named || good > bad && 3*deep >= good)
}

// Read returns the document of a file. It fails only where there is nothing to show.
func Read(name string, r io.Reader, sink model.Sink, report *model.Report) (model.Document, error) {
	p := parser{name: name, report: report, tree: flame.NewTree("units")}
	rest, err := lines.Read(r, func(block []byte) error {
		for line := range bytes.Lines(block) {
			if p.add(lines.Trim(line)); p.full() {
				return fmt.Errorf("the stacks reach the limit of %s different frames", panel.Int(MaxFrames))
			}
		}
		return nil
	})
	if err == nil { // a line that a fault cuts may have lost digits of its weight
		p.add(lines.Trim(rest))
	}
	if len(p.tree.Frames) == 1 {
		if err == nil {
			return nil, fmt.Errorf("%s: no line is a stack with a weight, such as \"main;parse 12\"", name)
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err != nil {
		report.Flaw(name, p.line, "%s is shown up to line %d: %v.", name, p.line, err)
	}
	if !p.plain && len(p.ends) > 0 {
		if tree, before := differential(p.tree, p.ends); tree != nil {
			p.tree = tree
			report.Notice("Each stack has two weights, as in a differential profile. The second are shown; the first add up to %s.", panel.Number(before))
		}
	}
	return trace.NewProfile(p.tree, sink), nil
}

type parser struct {
	name   string
	report *model.Report
	line   int64
	tree   *flame.Tree
	path   []int32 // the frames of the line before, with which most lines start
	plain  bool    // some line cannot be one of a differential profile
	ends   []int32 // until then, the last frame of each line
}

func (p *parser) full() bool { return len(p.tree.Frames) > MaxFrames }

func (p *parser) add(line []byte) {
	p.line++
	stack, weight, ok := split(line)
	if isRemark(line) && (!ok || len(line) > 1 && line[1] == ' ') {
		return
	}
	if !ok {
		p.report.Warn(p.name, p.line, "expected a stack, a space and a weight that is not negative, found %s", model.Excerpt(line))
		return
	}
	frame, depth, known := int32(flame.Root), 0, len(p.tree.Frames)
	for name := range bytes.SplitSeq(stack, []byte(";")) {
		if len(name) == 0 || p.full() {
			continue
		}
		if depth >= len(p.path) || p.tree.Names[p.tree.Frames[p.path[depth]].Name] != string(name) {
			number := p.tree.Name(string(name))
			p.path = append(p.path[:depth], p.tree.Child(frame, number, number))
		}
		frame, depth = p.path[depth], depth+1
	}
	if frame == flame.Root {
		p.report.Warn(p.name, p.line, "the stack has no frames")
		return
	}
	if p.tree.Add(frame, weight); !p.plain && !p.full() {
		_, _, paired := split(lines.Trim([]byte(p.tree.Names[p.tree.Frames[frame].Name])))
		p.plain, p.ends = !paired || int(frame) < known, append(model.Doubled(p.ends), frame)
	}
}
