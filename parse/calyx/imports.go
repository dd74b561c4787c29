package calyx

import (
	"fmt"
	"io"
	"path"
	"strings"

	"stagelight/model"
	"stagelight/model/calyx"
)

// A Library finds imported files.
type Library struct {
	// Given holds the texts of the files that the user gave, by name.
	Given map[string]string
	// Open reads a file at a path. It is nil where there are no paths.
	Open func(path string) (string, error)
	// Roots are searched after the folder of the importing file.
	Roots []string
}

// maxClimb is how many folders above a file are searched, as a checkout has primitives/ at its top.
const maxClimb = 6

// ReadText reads a file of at most [MaxFileSize].
func ReadText(r io.Reader) (string, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(r, MaxFileSize+1)); err != nil {
		return "", err
	}
	if text.Len() > MaxFileSize {
		return "", fmt.Errorf("it is larger than the limit of %d MiB", MaxFileSize>>20)
	}
	return text.String(), nil
}

// Imports returns the paths that a source file imports, given its start.
func Imports(head string) []string {
	var paths []string
	l := newLexer("", head)
	for _, imported := range l.imports() {
		paths = append(paths, imported.Path)
	}
	return paths
}

// Closest returns which of names the file importer means by a path: the one beside it,
// or else the one with the longest ending in common. It returns "" if there is none.
func Closest(names []string, importer, imported string) string {
	best, most := "", 0
	beside, wanted := path.Join(path.Dir(importer), imported), "/"+path.Clean(imported)
	for _, name := range names {
		if path.Clean(name) == beside {
			return name
		}
		common := 0
		for a, b := "/"+name, wanted; name != importer && a != "/" && b != "/" && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
			common++
		}
		if common > most || common == most && name < best {
			best, most = name, common
		}
	}
	return best
}

func (l *Library) find(importer, imported string) (name, text string, found bool) {
	if l.Open != nil {
		dirs := append([]string{path.Dir(importer)}, l.Roots...)
		for i := range maxClimb {
			dirs = append(dirs, path.Join(dirs[0], strings.Repeat("../", i+1)))
		}
		for _, dir := range append(dirs, ".") {
			if name = path.Join(dir, imported); path.IsAbs(imported) {
				name = imported
			}
			if text, given := l.Given[name]; given {
				return name, text, true
			}
			if text, err := l.Open(name); err == nil {
				return name, text, true
			}
		}
	}
	names := make([]string, 0, len(l.Given))
	for name := range l.Given {
		names = append(names, name)
	}
	name = Closest(names, importer, imported)
	return name, l.Given[name], name != ""
}

// Load parses a file and all that it imports, in the compiler's order.
func (l *Library) Load(name, text string) (*calyx.Program, error) {
	first, err := Parse(name, text)
	if err != nil {
		return nil, err
	}
	program := &calyx.Program{}
	// Files go by their text, since several paths can lead to one.
	files, listed := map[string]*calyx.File{text: first}, map[*calyx.File]bool{}
	for stack := []*calyx.File{first}; len(stack) > 0; {
		f := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; listed[f] {
			continue
		}
		listed[f], program.Files = true, append(program.Files, f)
		for i, imported := range f.Imports {
			name, text, found := l.find(f.Name, imported.Path)
			if !found {
				continue
			}
			if files[text] == nil {
				if files[text], err = Parse(name, text); err != nil {
					return nil, err
				}
			}
			f.Imports[i].File, stack = files[text], append(stack, files[text])
		}
	}
	defined := map[string]*calyx.Component{}
	for _, c := range program.Components() {
		if other := defined[c.Name]; other != nil {
			return nil, &Error{c.File.Name, c.Line, 1, fmt.Sprintf("the component %s is defined already, at %s:%d", c.Name, other.File.Name, other.Line)}
		}
		defined[c.Name] = c
	}
	return program, nil
}

// NoteMissing adds a notice of the imports that were not found, and whose components the compiler would name too.
func NoteMissing(program *calyx.Program, report *model.Report) {
	noteImports(program.Needed(false), report)
}

func noteImports(missing []string, report *model.Report) {
	if len(missing) > 0 {
		report.Notice("Imports not found: %s. Their cells are taken as primitives; add a file if it defines components.", calyx.List(missing))
	}
}
