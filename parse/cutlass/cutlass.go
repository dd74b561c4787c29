// Package cutlass reads the dataflow of a GPU kernel from C++ source or from JSON.
//
// C++ is read in three steps. Package cxx gives the structure of each file. A walker
// then runs the functions on values that say only which buffers, pipelines and barriers an
// expression can stand for, entering every lambda and function that the input defines;
// it leaves a graph of events in the order in which they can run. A builder makes an op of
// each place with events, and finds the edges by searching back through that graph.
// No name of a variable or a function means anything, but those of the libraries.
package cutlass

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/parse/cutlass/cxx"
)

// ReadSource reads the C++ files of one kernel. It fails if they hold no pipeline.
func ReadSource(sources []cutlass.Source, report *model.Report) (*cutlass.Kernel, error) {
	files := make([]*cxx.File, len(sources))
	for i, source := range sources {
		files[i] = parseFile(source.Text)
	}
	p := newProgram(sources, files)
	buffers := newBufferTable(p)
	w := newWalker(p, buffers)
	k := build(p, buffers, w.walkAll())
	first := p.reportProblems(report)
	at := slices.IndexFunc(k.Ops, func(op cutlass.Op) bool { return op.Kind.Role() != "" || op.Kind == cutlass.Load })
	if at < 0 {
		return nil, noPipeline(sources, first)
	}
	k.Missing = missing(sources, files)
	if k.Name = k.Ops[at].File; p.limit != "" {
		file, line := sources[p.fileOf[p.limitAt.Scope.File]].Name, p.limitAt.Line
		report.Flaw(file, int64(line), "%s:%d: %s, which is the limit. Edges may be wrong or missing.", file, line, p.limit)
	}
	return k, nil
}

func missing(sources []cutlass.Source, files []*cxx.File) (names []string) {
	known := map[string]bool{}
	for _, source := range sources {
		known[path.Base(source.Name)] = true
	}
	for _, file := range files {
		for _, included := range file.Includes {
			if name := path.Base(included); !known[name] {
				known[name], names = true, append(names, name)
			}
		}
	}
	return names
}

// parseFile reads a file, or statements that were cut out of a function.
func parseFile(text string) *cxx.File {
	file := cxx.Parse(text)
	if file.Funcs == nil {
		if excerpt := cxx.ParseBody("(excerpt)", text); slices.ContainsFunc(excerpt.Funcs[0].Mentions, isRingCall) {
			return excerpt
		}
	}
	return file
}

// reportProblems returns the first of them, or "".
func (p *program) reportProblems(report *model.Report) (first string) {
	sources, hiding := p.sources, hidingMacros(p.macros)
	for i, file := range p.files {
		for _, problem := range append(file.Problems, hiddenOps(sources[i].Text, hiding)...) {
			if report.Warn(sources[i].Name, int64(problem.Line), "%s", problem.Text); first == "" {
				first = fmt.Sprintf("%s:%d: %s", sources[i].Name, problem.Line, problem.Text)
				report.Notice("%s. What could be read is shown.", first)
			}
		}
	}
	return first
}

// hidingMacros returns those that have ops in them, or use one that has.
func hidingMacros(macros map[string][]string) map[string]bool {
	var found []string
	users := map[string][]string{}
	for macro, texts := range macros {
		for _, text := range texts {
			cxx.Words(text, func(name, next string, _ int) {
				if isRingCall(name) || batchCalls[name] != "" || (name == "gemm" || name == "with") && (next == "(" || next == "<") {
					found = append(found, macro)
				} else if macros[name] != nil {
					users[name] = append(users[name], macro)
				}
			})
		}
	}
	hiding := map[string]bool{}
	for i := 0; i < len(found); i++ {
		if !hiding[found[i]] {
			hiding[found[i]], found = true, append(found, users[found[i]]...)
		}
	}
	return hiding
}

// hiddenOps lists the first use in a file of each of some macros.
func hiddenOps(text string, hiding map[string]bool) (problems []cxx.Problem) {
	if len(hiding) == 0 {
		return nil
	}
	used := map[string]bool{}
	cxx.Words(text, func(name, _ string, line int) {
		if hiding[name] && !used[name] {
			used[name], problems = true, append(problems, cxx.Problem{Line: line, Text: "macros are not expanded, so the ops in " + name + " are left out"})
		}
	})
	return problems
}

func noPipeline(sources []cutlass.Source, problem string) error {
	subject, calls := sources[0].Name, make([]string, len(ringCalls))
	if len(sources) > 1 {
		subject += fmt.Sprintf(" and %d more", len(sources)-1)
	}
	for i, kind := range ringCalls {
		calls[i] = string(kind)
	}
	if problem != "" {
		problem = " (" + problem + ".)"
	}
	return fmt.Errorf("%s: found C++ with no pipeline. Looked for calls of %s on any object, and for TMA loads: copy(tma.with(barrier), from, to). "+
		"In CUTLASS these are in the collective, such as gemm/collective/sm90_mma_tma_gmma_ss_warpspecialized.hpp.%s", subject, strings.Join(calls, ", "), problem)
}
