package parse

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"stagelight/model"
)

// ErrOnlyCompanions matches the error of a load whose files could only add to an open document.
var ErrOnlyCompanions = errors.New("the files can only add to an open document")

// onlyCompanions is an [ErrOnlyCompanions] that says what is missing.
type onlyCompanions string

func (e onlyCompanions) Error() string { return string(e) }

func (onlyCompanions) Is(target error) bool { return target == ErrOnlyCompanions }

// Attach applies companions to an open document.
func (r *Result) Attach(files []File, sink model.Sink) (model.Answer, error) {
	if r.format.attach != nil && !slices.ContainsFunc(inspect(files), func(m member) bool { return m.format != nil && m.format != r.format }) {
		return r.format.attach(r.Document, files, sink)
	}
	_, err := Load(files, Options{}, model.Discard) // for its account of what they need
	if err == nil {
		err = errors.New("it does not add to the open document")
	}
	return model.Answer{}, fmt.Errorf("%s: %w", files[0].Name, err)
}

// An incomplete document would be read better with some more files.
type incomplete interface {
	// Lacks returns their base names, or their kinds as its format has them.
	Lacks() []string
}

// Wants returns what [Joins] needs to know of an open document. It is empty if that lacks nothing.
func (r *Result) Wants() []string {
	var wants []string
	if document, ok := r.Document.(incomplete); ok {
		for _, name := range document.Lacks() {
			wants = append(wants, r.Format+"/"+name)
		}
	}
	return wants
}

// Joins reports whether files are no document of their own, but what an open one wants.
// That is then to be loaded again, from its own files and these.
func Joins(wants []string, files []File) bool {
	if len(wants) == 0 {
		return false
	}
	members := inspect(files)
	groups := plan(members)
	wanted := func(index int) bool {
		m := members[index]
		return m.format != nil && (slices.Contains(wants, m.format.name+"/"+path.Base(plainName(m.Name, part))) ||
			m.format.kind != nil && slices.Contains(wants, m.format.name+"/"+m.format.kind(m.Name, m.head)))
	}
	for _, g := range groups {
		// A folder may hold more than is wanted, as a library does.
		if !slices.ContainsFunc(g.Files, wanted) && !members[g.Files[0]].InFolder {
			return false
		}
	}
	return slices.ContainsFunc(groups, func(g Group) bool {
		return !slices.ContainsFunc(g.Files, func(index int) bool { return !wanted(index) })
	})
}
