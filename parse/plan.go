package parse

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"

	"stagelight/parse/unpack"
)

// A Group is the files of one document.
type Group struct {
	Name  string `json:"name"`
	Files []int  `json:"files"` // indexes into the planned files

	// companionsOnly says that the files can only add to another document.
	companionsOnly bool
	// doubtful says that the files were not chosen one by one, and may be of no use.
	doubtful bool
}

// Of returns the group's own among the planned files.
func (g Group) Of(planned []File) []File {
	files := make([]File, len(g.Files))
	for i, index := range g.Files {
		files[i] = planned[index]
	}
	return files
}

// A member is a planned file, with what its first bytes tell.
type member struct {
	File
	index  int
	format *format // nil for a stranger, an archive, and a file that cannot be read
	role   role
	head   []byte // of a part or a companion that was opened
}

func (m member) dir() string { return path.Dir(m.Name) }

func (m member) alone() Group { return Group{Name: m.Name, Files: []int{m.index}} }

func inFolders(members []member) map[string][]member {
	byDir := map[string][]member{}
	for _, m := range members {
		byDir[m.dir()] = append(byDir[m.dir()], m)
	}
	return byDir
}

func groupOf(name string, members []member) Group {
	g := Group{Name: name}
	for _, m := range members {
		g.Files = append(g.Files, m.index)
	}
	return g
}

// Plan sorts the files that were given together into documents: one for each trace or
// archive, and as many as each format makes of its parts. A file of no known format gets
// a group, and so its error message, unless it merely lies beside files that can be opened.
func Plan(files []File) []Group {
	if len(files) == 1 {
		return []Group{{Name: files[0].Name, Files: []int{0}}} // unopened, as it may be a pipe
	}
	return plan(inspect(files))
}

func plan(members []member) []Group {
	homes := partFolders(members)
	var groups []Group
	var archives []int // among groups
	var strangers []member
	byFormat := map[*format][]member{}
	for _, m := range members {
		switch {
		case homes.leave(m):
		case m.role == stranger:
			strangers = append(strangers, m)
		case m.format == nil:
			archives, groups = append(archives, len(groups)), append(groups, m.alone())
		default:
			byFormat[m.format] = append(byFormat[m.format], m)
		}
	}
	for i := range formats {
		groups = formats[i].plan(byFormat[&formats[i]], groups, archives)
	}
	if slices.ContainsFunc(groups, func(g Group) bool { return !g.doubtful }) {
		groups = slices.DeleteFunc(groups, func(g Group) bool { return g.doubtful })
	}
	rank := func(g Group) int {
		if g.companionsOnly {
			return len(members)
		}
		return g.Files[0]
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(rank(a), rank(b)) })
	for _, m := range strangers {
		if len(groups) == 0 || homes[m.dir()] == nil && !m.InFolder {
			groups = append(groups, m.alone())
		}
	}
	return groups
}

// plan adds the format's documents to groups. Archives, of which nothing is known yet,
// get the companions that are tied to no folder.
func (f *format) plan(members []member, groups []Group, archives []int) []Group {
	arrange := f.arrange
	if arrange == nil {
		arrange = func(members []member) []Group { return byFolder(members, tabName) }
	}
	own := arrange(members)
	for _, g := range own {
		if g.companionsOnly {
			for _, i := range archives {
				groups[i].Files = append(groups[i].Files, g.Files...)
			}
		}
		if !g.companionsOnly || len(archives) == 0 && len(own) == 1 {
			groups = append(groups, g)
		}
	}
	return groups
}

// byFolder makes a document of each whole file, and of the parts in each folder. A companion
// goes with the parts in its own folder, or else with all, and into a last group of such companions.
func byFolder(members []member, name func(dir string, parts []member) string) []Group {
	var groups []Group
	parts := inFolders(slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.role != part }))
	homes := map[string]int{}
	for _, m := range members {
		if m.role == whole {
			groups = append(groups, m.alone())
		} else if own := parts[m.dir()]; m.role == part && own[0].index == m.index {
			homes[m.dir()], groups = len(groups), append(groups, groupOf(name(m.dir(), own), own))
		}
	}
	var homeless []member
	for _, m := range members {
		if home, known := homes[m.dir()]; m.role == companion && known && m.InFolder {
			groups[home].Files = append(groups[home].Files, m.index)
		} else if m.role == companion {
			homeless = append(homeless, m)
		}
	}
	if len(homeless) == 0 {
		return groups
	}
	shared := companionsGroup(homeless)
	for i := range groups {
		groups[i].Files = append(groups[i].Files, shared.Files...)
	}
	return append(groups, shared)
}

func companionsGroup(members []member) Group {
	g := groupOf(members[0].Name, members)
	g.companionsOnly = true
	return g
}

// chosenTogether is [byFolder], but parts that were chosen one by one make one document wherever they lie.
func chosenTogether(members []member) []Group {
	members = slices.Clone(members)
	for i, m := range members {
		if m.role == part && !m.InFolder {
			members[i].Name = path.Base(m.Name)
		}
	}
	return byFolder(members, tabName)
}

func tabName(dir string, parts []member) string {
	switch {
	case len(parts) == 1:
		return parts[0].Name
	case parts[0].InFolder && dir != ".":
		return dir
	}
	return fmt.Sprintf("%s and %d more", parts[0].Name, len(parts)-1)
}

// folders holds the formats that have parts in each folder.
type folders map[string][]*format

func partFolders(members []member) folders {
	homes := folders{}
	for _, m := range members {
		if m.role == part && !slices.Contains(homes[m.dir()], m.format) {
			homes[m.dir()] = append(homes[m.dir()], m.format)
		}
	}
	return homes
}

// leave reports whether a file is a by-product of the parts in its folder or one above it.
func (homes folders) leave(m member) bool {
	for dir := m.dir(); ; dir = path.Dir(dir) {
		if slices.ContainsFunc(homes[dir], func(f *format) bool { return f != m.format && f.leaves(m.Name) }) {
			return true
		}
		if dir == path.Dir(dir) {
			return false
		}
	}
}

// inspect takes an archive, and a file that cannot be read, for a whole document.
func inspect(files []File) []member {
	members := make([]member, len(files))
	var scratch bytes.Buffer
	for i, file := range files {
		m := &members[i]
		*m = member{File: file, index: i, role: whole}
		if f, role := named(plainName(file.Name, part)); f != nil {
			m.format, m.role = f, role
			continue
		}
		_ = file.read(func(contents io.Reader) error {
			r := bufio.NewReader(contents)
			if head, _ := r.Peek(unpack.ArchiveMagicSize); unpack.Archive(head) {
				return nil
			}
			f, role, text, err := identify(file.Name, r, &scratch)
			if f != nil || isUnknown(err) {
				m.format, m.role = f, role
			}
			if role == part || role == companion {
				var head bytes.Buffer
				_, _ = io.CopyN(&head, text, firstLook)
				m.head = head.Bytes()
			}
			return nil
		})
	}
	return members
}
