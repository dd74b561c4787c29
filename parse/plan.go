package parse

import (
	"bufio"
	"io"
	"path"
	"slices"

	"stagelight/parse/pim"
	"stagelight/parse/unpack"
)

// A Group is the files of one document.
type Group struct {
	Name  string `json:"name"`
	Files []int  `json:"files"` // indexes into the planned files

	takesCompanions bool
}

// Of returns the group's own among the planned files.
func (g Group) Of(planned []File) []File {
	files := make([]File, len(g.Files))
	for i, index := range g.Files {
		files[i] = planned[index]
	}
	return files
}

// Plan sorts the files that were given together into documents: one for each
// trace, archive or folder of parts. A companion goes with the program in its own
// folder, or else with all. A file of no known format gets a group, and so its error
// message, unless it merely lies beside files that can be opened.
func Plan(files []File) []Group {
	if len(files) == 1 {
		return []Group{{Name: files[0].Name, Files: []int{0}}} // unopened, as it may be a pipe
	}
	var groups []Group
	var companions, strangers []int
	folders := map[string]int{}
	for i, file := range files {
		switch role, takesCompanions := roleOf(file); role {
		case whole:
			groups = append(groups, Group{Name: file.Name, Files: []int{i}, takesCompanions: takesCompanions})
		case part:
			dir := path.Dir(file.Name)
			if _, known := folders[dir]; !known {
				folders[dir], groups = len(groups), append(groups, Group{Name: folderName(dir), takesCompanions: true})
			}
			groups[folders[dir]].Files = append(groups[folders[dir]].Files, i)
		case companion:
			companions = append(companions, i)
		case stranger:
			strangers = append(strangers, i)
		}
	}
	var homeless []int
	for _, i := range companions {
		if home, known := folders[path.Dir(files[i].Name)]; known && files[i].InFolder {
			groups[home].Files = append(groups[home].Files, i)
		} else {
			homeless = append(homeless, i)
		}
	}
	groups = share(groups, homeless, files)
	for _, i := range strangers {
		if _, beside := folders[path.Dir(files[i].Name)]; len(groups) == 0 || !beside && !files[i].InFolder {
			groups = append(groups, Group{Name: files[i].Name, Files: []int{i}})
		}
	}
	return groups
}

// share gives companions to every group that can use them, or else a group of their own.
func share(groups []Group, companions []int, files []File) []Group {
	if len(companions) > 0 && !slices.ContainsFunc(groups, func(g Group) bool { return g.takesCompanions }) {
		return append(groups, Group{Name: files[companions[0]].Name, Files: companions})
	}
	for i := range groups {
		if groups[i].takesCompanions {
			groups[i].Files = append(groups[i].Files, companions...)
		}
	}
	return groups
}

func folderName(dir string) string {
	if dir == "." {
		return "PIM program"
	}
	return dir
}

// roleOf takes an archive, and a file that cannot be read, for a document.
func roleOf(file File) (result role, takesCompanions bool) {
	if _, _, isCore := pim.CoreFile(file.Name); isCore { // there may be thousands
		return part, true
	}
	result = whole
	_ = file.read(func(contents io.Reader) error {
		r := bufio.NewReader(contents)
		if head, _ := r.Peek(unpack.ArchiveMagicSize); unpack.Archive(head) {
			takesCompanions = true
		} else if f, role, _, err := identify(file.Name, r); f != nil || isUnknown(err) {
			result, takesCompanions = role, f != nil && f.name == "pim"
		}
		return nil
	})
	return result, takesCompanions
}
