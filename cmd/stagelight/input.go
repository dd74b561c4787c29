package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"stagelight/parse"
	"stagelight/parse/unpack"
)

// inputFiles returns the files at paths, and all those in folders.
func inputFiles(cmd *cobra.Command, paths []string) (files []parse.File, err error) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			files = append(files, inputFile(cmd, root))
			continue
		}
		before := len(files)
		if err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type()&^fs.ModeSymlink == 0 {
				files = append(files, inputFile(cmd, filepath.Join(root, name)))
				files[len(files)-1].InFolder = true
			}
			return err
		}); err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s: the folder holds no files", root)
		}
	}
	return files, nil
}

// inputFile returns the file at path; "-" is standard input.
func inputFile(cmd *cobra.Command, path string) parse.File {
	if path == "-" {
		return parse.File{Name: "standard input", Open: func() (io.ReadCloser, error) {
			return unpackAhead(io.NopCloser(cmd.InOrStdin())), nil
		}}
	}
	return parse.File{Name: filepath.ToSlash(path), Open: func() (io.ReadCloser, error) {
		file, err := os.Open(path)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, failure.Err // the caller names the file
		}
		return unpackAhead(file), err
	}}
}

// aheadReader is the reading end of a goroutine that unpacks while the parser parses.
type aheadReader struct {
	full, free chan []byte
	closed     chan struct{}
	err        error // set before full is closed
	block      []byte
	taken      int
}

func unpackAhead(file io.ReadCloser) io.ReadCloser {
	const blocks = 4
	a := &aheadReader{full: make(chan []byte, blocks), free: make(chan []byte, blocks), closed: make(chan struct{})}
	for range blocks {
		a.free <- nil
	}
	go func() {
		defer file.Close()
		defer close(a.full)
		a.err = a.fill(file)
	}()
	return a
}

func (a *aheadReader) fill(file io.Reader) error {
	r, err := unpack.Stream(file)
	for err == nil {
		select {
		case <-a.closed:
			return fs.ErrClosed
		case block := <-a.free:
			if block == nil {
				block = make([]byte, 256<<10)
			}
			block, err = unpack.Fill(r, block[:cap(block)])
			a.full <- block
		}
	}
	return err
}

func (a *aheadReader) Read(p []byte) (int, error) {
	for a.taken == len(a.block) {
		if a.block != nil {
			a.free <- a.block
		}
		var ok bool
		a.taken = 0
		if a.block, ok = <-a.full; !ok {
			return 0, a.err
		}
	}
	n := copy(p, a.block[a.taken:])
	a.taken += n
	return n, nil
}

func (a *aheadReader) Close() error {
	close(a.closed)
	return nil
}
