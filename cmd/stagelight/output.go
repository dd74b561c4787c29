package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"
)

// writeOutput calls write on standard output or, given a path, on a file that
// replaces the one there only once it is whole.
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" {
		return writeBuffered(cmd.OutOrStdout(), write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := os.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode(); !mode.IsRegular() { // a device or a pipe cannot be replaced
			return writeFile(path, 0, mode, write)
		}
	}
	draft := path + ".part" + strconv.Itoa(os.Getpid())
	defer os.Remove(draft)
	if err := writeFile(draft, os.O_CREATE|os.O_EXCL, mode, write); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func writeFile(path string, flags int, mode os.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	return errors.Join(writeBuffered(file, write), file.Close())
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
