package parse

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"stagelight/model"
	program "stagelight/model/calyx"
	"stagelight/model/calyx/explain"
	"stagelight/model/timeline"
	"stagelight/parse/calyx"
	"stagelight/parse/unpack"
)

func sniffCalyx(name string, head []byte) role { return calyxRole(calyx.Kind(name, head)) }

func calyxByName(name string) role { return calyxRole(calyx.KindByName(name)) }

// calyxKind is that of a planned file, which has no head if its name says enough.
func calyxKind(name string, head []byte) string {
	return cmp.Or(calyx.KindByName(plainName(name, part)), calyx.Kind(plainName(name, part), head))
}

func calyxRole(kind string) role {
	switch kind {
	case "":
		return stranger
	case explain.KindSource, explain.KindWaveform:
		return part
	}
	return companion
}

// profilerOutput matches what the flow of Calyx's profiler leaves beside its waveform.
var profilerOutput = regexp.MustCompile(`(^|/)((profiler-out|verilator-out|sim_data)/.*|flamegraph\.folded|[\w-]*-flame\.folded|\w*timeline_trace\.pftrace|timeline(-dump)?\.json)$`)

type calyxReader struct {
	job
	loader calyx.Loader
}

func startCalyx(j job) reader {
	return &calyxReader{j, calyx.Loader{Library: calyxLibrary(j.Follow), Report: j.report}}
}

func calyxLibrary(follow func(path string) File) (library calyx.Library) {
	if follow != nil {
		library.Open = func(path string) (string, error) { return follow(path).calyxText() }
	}
	return library
}

func (f File) calyxText() (text string, err error) {
	err = f.read(func(r io.Reader) error {
		if text, err = calyx.ReadText(unpack.Text(r)); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
		return nil
	})
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text, err
}

func (c *calyxReader) add(name string, r io.Reader) error {
	return c.loader.Add(plainName(name, part), r)
}

func (c *calyxReader) finish() (model.Document, error) {
	profile, err := c.loader.Finish()
	if errors.Is(err, calyx.ErrNothingToShow) {
		return nil, onlyCompanions(err.Error())
	} else if err != nil {
		return nil, err
	}
	if c.OnlyStacks && profile.Recording == nil {
		return nil, fmt.Errorf("%s: stacks come from a run: give the program's %s too", profile.Program.Files[0].Name, calyx.UsualWaveform)
	} else if c.OnlyStacks { // a timeline without tracks gives a range its meaning
		timeline.NewBuilder(c.sink, timeline.Header{Unit: "cycles", Resolution: 1, End: float64(profile.Cycles())}).Close()
		c.sink = model.Discard
	}
	return explain.New(profile, c.sink), nil
}

// CalyxProgram reads a source file with its imports, which follow opens beside it or under one of roots.
func CalyxProgram(file File, follow func(path string) File, roots []string, report *model.Report) (*program.Program, error) {
	text, err := file.calyxText()
	if err != nil {
		return nil, err
	}
	library := calyxLibrary(follow)
	library.Roots = roots
	p, err := library.Load(file.Name, text)
	if err == nil {
		calyx.NoteMissing(p, report)
	}
	return p, err
}

// calyxFiles are the members of a plan, by what they are to a profile.
type calyxFiles struct {
	waveforms, sides []member
	programs         []member // sources that may have a top component
	libraries        []member // the other sources
}

var topComponent = regexp.MustCompile(`component\s+main\b|"toplevel"`)

func sortCalyx(members []member) (files calyxFiles) {
	var names []string
	sources := map[string]member{}
	for _, m := range members {
		switch calyxKind(m.Name, m.head) {
		case explain.KindWaveform:
			files.waveforms = append(files.waveforms, m)
		case explain.KindSource, "":
			names, sources[m.Name] = append(names, m.Name), m
		default:
			files.sides = append(files.sides, m)
		}
	}
	roots := calyx.Unimported(names, func(name string) []string { return calyx.Imports(string(sources[name].head)) })
	for _, name := range names {
		m := sources[name]
		if topless := len(m.head) < firstLook && !topComponent.Match(m.head); topless || !slices.Contains(roots, name) {
			files.libraries = append(files.libraries, m)
		} else {
			files.programs = append(files.programs, m)
		}
	}
	if files.programs == nil && files.waveforms == nil {
		for _, name := range roots {
			files.programs = append(files.programs, sources[name])
		}
		files.libraries = slices.DeleteFunc(files.libraries, func(m member) bool { return slices.Contains(roots, m.Name) })
	}
	return files
}

// elsewhere returns the members that lie beside none of the waveforms, given those by folder.
func elsewhere(members []member, waveforms map[string][]member) []member {
	return slices.DeleteFunc(slices.Clone(members), func(m member) bool { return waveforms[m.dir()] != nil })
}

// arrangeCalyx makes a document of each waveform, with the sources and side files in its folder or,
// where it has none, those of no other waveform. Each program that is left over is a document too.
// The waveforms of a folder that was chosen whole are taken for the same run.
func arrangeCalyx(members []member) (groups []Group) {
	files := sortCalyx(members)
	waveforms, programsIn, sidesIn := inFolders(files.waveforms), inFolders(files.programs), inFolders(files.sides)
	strays, straySides, taken := elsewhere(files.programs, waveforms), elsewhere(files.sides, waveforms), false
	for _, m := range files.waveforms {
		own := []member{m}
		if m.InFolder {
			if own = slices.DeleteFunc(slices.Clone(waveforms[m.dir()]), func(w member) bool { return !w.InFolder }); own[0].index != m.index {
				continue
			}
			if i := slices.IndexFunc(own, func(w member) bool { return path.Base(w.Name) == calyx.UsualWaveform }); i > 0 {
				own[0], own[i] = own[i], own[0]
			}
		}
		sources, sides := programsIn[m.dir()], sidesIn[m.dir()]
		if len(sources) == 0 || len(sources) == 1 && path.Base(sources[0].Name) == explain.PrintedSource {
			sources, taken = slices.Concat(sources, strays), true
		}
		if len(sides) == 0 {
			sides = straySides
		}
		g := groupOf(runName(m, sources, len(files.waveforms)), slices.Concat(own, sources, files.libraries, sides))
		g.doubtful = m.InFolder && len(sources)+len(sides) == 0 && m.head != nil && !bytes.Contains(m.head, []byte("_probe"))
		groups = append(groups, g)
	}
	for _, m := range strays {
		if own := append([]member{m}, files.libraries...); !taken && len(strays) == 1 {
			groups = append(groups, groupOf(m.Name, append(own, straySides...)))
		} else if !taken {
			groups = append(groups, groupOf(m.Name, own))
		}
	}
	if len(groups) == 0 && len(files.sides) > 0 {
		return []Group{companionsGroup(files.sides)}
	}
	return groups
}

// runName names a tab after what tells it best from others: the profiler calls all its waveforms alike.
func runName(waveform member, sources []member, runs int) string {
	switch {
	case len(sources) == 1 && runs == 1 && !sources[0].InFolder:
		return sources[0].Name
	case waveform.InFolder && waveform.dir() != ".":
		return waveform.dir()
	}
	return waveform.Name
}
