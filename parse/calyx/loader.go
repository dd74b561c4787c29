package calyx

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
	"stagelight/model/calyx"
	"stagelight/model/calyx/explain"
	"stagelight/model/calyx/profile"
)

// ErrNothingToShow says that there were only side files.
var ErrNothingToShow = errors.New("these files only add to a Calyx run: open its instrumented.vcd with them")

// UsualWaveform is the name that the profiler's flow gives its dump.
const UsualWaveform = "instrumented.vcd"

// A Loader takes the files of one profile, in any order.
type Loader struct {
	Library
	Report *model.Report

	sources   []string
	side      profile.Side
	recording *profile.Recording
	// A waveform that is of no use, and why.
	refusedName string
	refused     error
}

// Add reads a file that [Kind] knows.
func (l *Loader) Add(name string, contents io.Reader) error {
	r := bufio.NewReaderSize(contents, 64<<10)
	head, _ := r.Peek(r.Size())
	kind := Kind(name, head)
	if kind == explain.KindWaveform {
		l.addWaveform(name, r)
		return nil
	}
	text, err := ReadText(r)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if kind != explain.KindSource && kind != "" {
		l.addSide(name, kind, text)
		return nil
	}
	if l.Given == nil {
		l.Given = map[string]string{}
	}
	l.Given[name], l.sources = text, append(l.sources, name)
	return nil
}

func (l *Loader) addWaveform(name string, r io.Reader) {
	other := name
	if l.recording == nil || path.Base(name) == UsualWaveform && path.Base(l.recording.File) != UsualWaveform {
		recording, err := ReadWaveform(name, r, l.Report)
		if err != nil {
			l.refusedName, l.refused = name, err
			return
		}
		if recording, l.recording = l.recording, recording; recording == nil {
			return
		}
		other = recording.File
	}
	l.Report.Notice("%s is not shown: choose it by itself to see that run.", other)
}

func (l *Loader) addSide(name, kind, text string) {
	side := l.side
	into := map[string]any{
		profile.PathsFile: &side.Paths, profile.ThreadsFile: &side.Threads, profile.PositionsFile: &side.Positions,
		profile.CellsFile: &side.Cells, profile.ControlsFile: &side.Controls, profile.SharedFile: &side.Shared,
	}[kind]
	if !slices.Contains(side.Lacks(), kind) {
		l.Report.Flaw(name, 0, "%s is not used: another %s came first.", name, kind)
		return
	}
	err := json.Unmarshal([]byte(text), into, jsontext.AllowDuplicateNames(true))
	if err == nil {
		l.side = side
		return
	}
	offset, reason := int64(len(text)), "it is cut short"
	if fault, ok := errors.AsType[*json.SemanticError](err); ok {
		offset, reason = fault.ByteOffset, fmt.Sprintf("the value at %q is not what %s has there", fault.JSONPointer, kind)
	} else if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		offset, reason = fault.ByteOffset, fault.Err.Error()
	}
	line := 1 + strings.Count(text[:min(offset, int64(len(text)))], "\n")
	l.Report.Flaw(name, int64(line), "%s is not used: on line %d, %s.", name, line, reason)
}

// Unimported returns those of some source files that none of the others imports.
// imports gives the paths that a file imports.
func Unimported(names []string, imports func(name string) []string) []string {
	imported := map[string]bool{}
	for _, name := range names {
		for _, wanted := range imports(name) {
			imported[Closest(names, name, wanted)] = true
		}
	}
	roots := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return imported[name] })
	if len(roots) == 0 { // they import each other
		return names[:min(len(names), 1)]
	}
	return roots
}

// program returns the source that fits the run best or, without a run, the first that has a top component.
func (l *Loader) program() (best *calyx.Program, err error) {
	var others []string
	least := 0
	for _, name := range Unimported(l.sources, func(name string) []string { return Imports(l.Given[name]) }) {
		program, failure := l.Load(name, l.Given[name])
		if failure != nil {
			err = cmp.Or(err, failure)
			continue
		}
		program.NumberPositions()
		program.Uniquefy()
		misfit := 0
		if l.recording != nil {
			misfit = 4 * l.recording.Misfit(program)
		}
		if !slices.ContainsFunc(program.Components(), (*calyx.Component).IsTop) {
			misfit += 2
		} else if path.Base(name) == explain.PrintedSource {
			misfit++
		} else {
			others = append(others, name)
		}
		if best == nil || misfit < least || misfit == least && misfit >= 4 { // of those that do not fit, the latest
			best, least = program, misfit
		}
	}
	if best == nil {
		return nil, err
	}
	if others = slices.DeleteFunc(others, func(name string) bool { return name == best.Files[0].Name }); len(others) > 0 {
		l.Report.Notice("The source shown is %s. Not shown: %s.", best.Files[0].Name, calyx.List(others))
	}
	noteImports(best.Needed(true), l.Report)
	return best, err
}

// Finish joins the files. It fails only if there is neither a program nor a run to show.
func (l *Loader) Finish() (*profile.Profile, error) {
	program, err := l.program()
	if program == nil && l.recording == nil || err != nil && l.recording == nil && len(program.Components()) == 0 {
		return nil, cmp.Or(errors.Join(err, l.refused), ErrNothingToShow)
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		l.Report.Flaw(fault.File, int64(fault.Line), "%v. That source is not shown.", fault)
	}
	if l.refused != nil {
		l.Report.Flaw(l.refusedName, 0, "%v.", l.refused)
	}
	return profile.New(program, l.recording, l.side, l.Report), nil
}
