package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stagelight/model"
	"stagelight/model/export"
	"stagelight/model/panel"
	"stagelight/parse"
)

type htmlWriter struct {
	input
	span, view string
}

func htmlCommand() *cobra.Command {
	var h htmlWriter
	cmd := &cobra.Command{
		Use:   "html [flags] -o FILE PATH...",
		Short: "Write one page that holds the viewer and the trace",
		Long: `Write one page that holds the viewer and the compressed files. It opens from a disk, needs no
network, and says what it holds.

With --range a CPU trace is cut to the ops that touch that range, and the page holds nothing of
the others. Any other document is held whole, and opens at that range.

` + pathsHelp,
		Example: `  stagelight html -o report.html run.log.gz
  stagelight html --range 1200..1260 -o bug.html run.log.gz
  stagelight html --view 't=1200..1260&row=800' -o figure.html run.log.gz`,
		Args: cobra.MinimumNArgs(1),
		RunE: h.run,
	}
	cmd.Flags().StringVar(&h.span, "range", "", "cut a CPU trace to the times `START..END`")
	cmd.Flags().StringVar(&h.view, "view", "", "open at this `VIEW`, written as in a link")
	cmd.Flags().StringVarP(&h.output, "output", "o", "", "write to `FILE`")
	_ = cmd.MarkFlagRequired("output")
	return cmd
}

func (h *htmlWriter) run(cmd *cobra.Command, paths []string) error {
	r, err := export.ParseRange(h.span)
	if err == nil && viewerPage == "" {
		err = errors.New("this command was built without the viewer; build it with ./build.sh")
	}
	if err == nil {
		err = h.find(cmd, paths)
	}
	if err == nil && len(h.files) == 1 { // several are held already
		err = h.holdPipes()
	}
	if err != nil {
		return err
	}
	m := &manifest{Version: 1, View: strings.TrimPrefix(h.view, "#")}
	if m.View == "" && !math.IsInf(r.End-r.Start, 0) {
		m.View = "t=" + r.String()
	}
	if err := h.collect(m, r); err != nil {
		return err
	}
	err = h.end(writeOutput(cmd, h.output, m.write))
	if err == nil || errors.Is(err, errFaulty) {
		fmt.Fprintln(cmd.ErrOrStderr(), "note:", printable(h.output+" holds "+m.Contents+"."))
	}
	return err
}

// collect reads every document, so that no page is written that would not open, and lists its files.
func (h *htmlWriter) collect(m *manifest, r export.Range) error {
	var whole, followed []parse.File
	var contents []string
	taken := map[string]bool{}
	h.options.Follow = func(path string) parse.File {
		followed = append(followed, h.file(path))
		return followed[len(followed)-1]
	}
	for _, group := range parse.Plan(h.files) {
		stored, sink := &model.Memory{}, model.Discard
		if r != export.Everything {
			sink = stored
		}
		result, err := h.load(group, sink)
		if err != nil {
			return err
		}
		if r == export.Everything || !export.Cuts(result.Document) {
			for _, file := range group.Of(h.files) {
				if !taken[file.Name] { // documents may share a companion
					whole, taken[file.Name] = append(whole, file), true
				}
			}
			continue
		}
		var cut bytes.Buffer
		var ops int
		if err := compress(&cut, func(w io.Writer) error {
			source, err := export.OpenStored(result.Document, stored, h.bar.step("Reading"))
			if err == nil {
				ops, err = export.Write(w, source, "kanata", r, h.bar.step("Cutting"))
			}
			return err
		}); err != nil {
			return fmt.Errorf("%s: %w", group.Name, err)
		}
		name := path.Base(group.Name)
		m.Files = append(m.Files, savedFile{Name: name, write: func(w io.Writer) error { _, err := cut.WriteTo(w); return err }})
		contents = append(contents, panel.Count(ops, "op")+" of "+name+", those that touch cycles "+r.String())
	}
	if whole = withFollowed(whole, followed); len(whole) > 0 {
		names := shortNames(whole)
		for i, name := range names {
			contents := copyOf(whole[i], func(error) {}) // loading has warned
			m.Files = append(m.Files, savedFile{name, whole[i].InFolder, func(w io.Writer) error { return compress(w, contents) }})
		}
		contents = append(contents, allOf(names))
	}
	m.Contents = strings.Join(contents, "; ")
	return nil
}

func allOf(names []string) string {
	const most = 5
	if len(names) > most {
		return "all of " + strings.Join(names[:most-1], ", ") + " and " + panel.Count(len(names)-most+1, "more file")
	}
	return "all of " + strings.Join(names, ", ")
}

// withFollowed adds those of the files named by others that belong to their documents. A path in a
// file from elsewhere could name anything, and must not carry that into a page.
func withFollowed(files, followed []parse.File) []parse.File {
	given := len(files)
	for _, file := range followed {
		if !slices.ContainsFunc(files, func(f parse.File) bool { return path.Clean(f.Name) == path.Clean(file.Name) }) {
			files = append(files, file)
		}
	}
	if len(files) == given {
		return files
	}
	kept := slices.Clone(files[:given])
	groups := parse.Plan(files)
	for i := given; i < len(files); i++ {
		if slices.ContainsFunc(groups, func(g parse.Group) bool { return slices.Contains(g.Files, i) && slices.Min(g.Files) < given }) {
			kept = append(kept, files[i])
		}
	}
	return kept
}

// shortNames returns the files' names without the folders that hold them all, which may name a person
// or a project. A folder that was given keeps its own name.
func shortNames(files []parse.File) []string {
	parts := make([][]string, len(files))
	common := -1
	for i, file := range files {
		absolute, err := filepath.Abs(file.Name)
		if err != nil {
			absolute = file.Name
		}
		parts[i] = strings.Split(filepath.ToSlash(absolute), "/")
		shared := 0
		for shared < min(len(parts[i]), len(parts[0]))-1 && parts[i][shared] == parts[0][shared] {
			shared++
		}
		if file.InFolder {
			shared = max(min(shared, len(parts[i])-2), 0)
		}
		if common < 0 || shared < common {
			common = shared
		}
	}
	names := make([]string, len(files))
	for i := range files {
		names[i] = path.Join(parts[i][common:]...)
	}
	return names
}
