package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"stagelight/parse"
)

// writeOutput calls write on standard output or, given a path, on a file that
// replaces the one there only once it is whole.
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" || isStandardOutput(path) {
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
	defer removeInTheEnd(draft)()
	err := writeFile(draft, os.O_CREATE|os.O_EXCL, mode, write)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == draft {
		return fmt.Errorf("%s: %w", path, failure.Err)
	} else if err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// isStandardOutput knows names such as /dev/stdout. The file behind one may be a log that is appended to.
func isStandardOutput(path string) bool {
	named, err := os.Stat(path)
	if err != nil {
		return false
	}
	own, err := os.Stdout.Stat()
	return err == nil && os.SameFile(named, own)
}

// removeInTheEnd removes a file when the function that it returns is called, or the program is interrupted.
func removeInTheEnd(path string) func() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		if s, interrupted := <-signals; interrupted {
			os.Remove(path)
			os.Exit(128 + int(s.(syscall.Signal)))
		}
	}()
	return func() {
		os.Remove(path)
		signal.Stop(signals)
		close(signals)
	}
}

// refuseToOverwrite fails if the output is one of the inputs.
func refuseToOverwrite(output string, inputs []parse.File) error {
	target, err := os.Stat(output)
	if err == nil && target.Mode().IsRegular() && slices.ContainsFunc(inputs, func(f parse.File) bool {
		info, err := os.Stat(f.Name)
		return err == nil && os.SameFile(info, target)
	}) {
		return fmt.Errorf("%s is an input, and would be overwritten", output)
	}
	return nil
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
	return cmp.Or(write(buffered), buffered.Flush())
}
