package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stagelight/model"
	"stagelight/parse"
)

const pathsHelp = `PATH is a file, a folder or an archive; - is standard input. Warnings go to standard error.
Exit status: 0 done, 1 the input deadlocks (the result is still written), 2 bad usage or
unreadable input.`

// An input is the files that a command is given, and how to read them.
type input struct {
	options parse.Options
	output  string
	cmd     *cobra.Command
	files   []parse.File
	bar     *progressBar
	stuck   bool // some document deadlocks
}

func (in *input) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&in.options.ZeroWidths, "zero-widths", false, "PIM: take widths as 0 until a core's first setbw, as pimsim-nn does")
	cmd.Flags().Int64Var(&in.options.TicksPerCycle, "ticks-per-cycle", 0, "gem5: take `N` ticks for a cycle instead of inferring them")
	cmd.Flags().StringVarP(&in.output, "output", "o", "", "write to `FILE` instead of standard output")
}

// find lists the files at paths, and all those in folders.
func (in *input) find(cmd *cobra.Command, paths []string) error {
	if in.options.TicksPerCycle < 0 {
		return errors.New("--ticks-per-cycle must be positive")
	}
	if len(paths) > 1 && slices.Contains(paths, "-") {
		return errors.New("standard input (-) must be the only path")
	}
	in.cmd, in.bar, in.options.Follow = cmd, newProgressBar(cmd.ErrOrStderr()), in.file
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			in.files = append(in.files, in.given(root))
			continue
		}
		before := len(in.files)
		if err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && isFile(filepath.Join(root, name), entry) {
				in.files = append(in.files, in.given(filepath.Join(root, name)))
				in.files[len(in.files)-1].InFolder = true
			}
			return err
		}); err != nil {
			return fmt.Errorf("%s: %w", root, err)
		}
		if len(in.files) == before {
			return fmt.Errorf("%s: the folder holds no files", root)
		}
	}
	named := slices.DeleteFunc(slices.Clone(in.files), func(f parse.File) bool { return f.InFolder })
	if err := refuseToOverwrite(in.output, named); err != nil || len(in.files) == 1 {
		return err
	}
	return in.holdPipes() // sorting several files into documents reads the start of each
}

// isFile reports whether an entry of a folder is a plain file or a link to one. A broken link
// counts, so that it is reported.
func isFile(path string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.Type().IsRegular()
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

const standardInput = "standard input"

// given returns a file that the user has named; "-" is standard input.
func (in *input) given(path string) parse.File {
	if path != "-" {
		return in.file(path)
	}
	return parse.File{Name: standardInput, Open: func() (io.ReadCloser, error) {
		return unpackAhead(in.bar.watch(io.NopCloser(in.cmd.InOrStdin()), standardInput, 0)), nil
	}}
}

// inputFile returns a small file for a command that reads only that.
func inputFile(cmd *cobra.Command, path string) parse.File {
	return (&input{cmd: cmd, bar: &progressBar{}}).given(path)
}

func (in *input) file(path string) parse.File {
	return parse.File{Name: filepath.ToSlash(path), Open: func() (io.ReadCloser, error) {
		file, err := os.Open(path)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, failure.Err // the caller names the file
		}
		info, err := file.Stat()
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return unpackAhead(in.bar.watch(file, info.Name(), info.Size())), nil
	}}
}

// only returns the one document among the files.
func (in *input) only() (parse.Group, error) {
	groups := parse.Plan(in.files)
	if len(groups) == 1 {
		return groups[0], nil
	}
	const most = 3
	var names []string
	for _, group := range groups[:min(len(groups), most)] {
		names = append(names, group.Name)
	}
	return parse.Group{}, fmt.Errorf("this takes one document, but the paths hold %d, such as %s", len(groups), strings.Join(names, ", "))
}

// load reads a document and prints its warnings.
func (in *input) load(group parse.Group, sink model.Sink) (*parse.Result, error) {
	if err := refuseToOverwrite(in.output, group.Of(in.files)); err != nil { // only now is it known which files of a folder are read
		return nil, err
	}
	result, err := parse.Load(group.Of(in.files), in.options, sink)
	if in.bar.clear(); err != nil {
		return nil, err
	}
	printReport(in.cmd.ErrOrStderr(), result.Report())
	if run, ok := result.Document.(model.Run); ok && run.Stuck() {
		in.stuck = true
	}
	return result, nil
}

// end returns the outcome of a command whose own work has ended with err.
func (in *input) end(err error) error {
	if in.bar.clear(); err == nil && in.stuck {
		return errFaulty
	}
	return err
}
