package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"

	"stagelight/parse"
)

// holdPipes keeps, compressed, the inputs that can be read only once.
func (in *input) holdPipes() error {
	for i, file := range in.files {
		if info, err := os.Stat(file.Name); file.Name != standardInput && (err != nil || info.Mode().IsRegular()) {
			continue
		}
		var packed bytes.Buffer
		if err := compress(&packed, copyOf(file, func(err error) {
			fmt.Fprintln(in.cmd.ErrOrStderr(), printable(file.Name+": warning: "+err.Error()))
		})); err != nil {
			return err
		}
		in.files[i].Open = func() (io.ReadCloser, error) { return unpackAhead(io.NopCloser(bytes.NewReader(packed.Bytes()))), nil }
	}
	return nil
}

// copyOf writes a file's contents. Of one that is cut short it writes what there is, and tells warn.
func copyOf(file parse.File, warn func(error)) func(io.Writer) error {
	return func(w io.Writer) error {
		contents, err := file.Open()
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		defer contents.Close()
		for block := make([]byte, 256<<10); ; {
			n, readErr := contents.Read(block)
			if readErr != nil && !errors.Is(readErr, io.EOF) {
				warn(readErr)
			}
			if _, err := w.Write(block[:n]); err != nil || readErr != nil {
				return err
			}
		}
	}
}

func compress(w io.Writer, write func(io.Writer) error) error {
	packer := gzip.NewWriter(w)
	return errors.Join(write(packer), packer.Close())
}
