package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"stagelight/parse/unpack"
	"stagelight/www/samples/coregen"
)

// shared holds real traces, where they are at hand.
const shared = "../shared"

func haveShared() bool {
	_, err := os.Stat(shared)
	return err == nil
}

// input returns the path of a generated file, which it writes unless an earlier run has.
func (b *bench) input(name string, write func(io.Writer) error) (string, error) {
	path := filepath.Join(b.dir, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	file, err := os.Create(path + ".part")
	if err != nil {
		return "", err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(file.Name(), path)
}

func (b *bench) generated(megabytes int64) (string, error) {
	return b.input(fmt.Sprintf("generated-%d.log", megabytes), func(w io.Writer) error { return coregen.Write(w, 1, megabytes*1e6) })
}

// tiled repeats a real trace up to a size.
func (b *bench) tiled(name, source string, megabytes int) (string, error) {
	return b.input(fmt.Sprintf("%s-%d.log", name, megabytes), func(w io.Writer) error {
		file, err := os.Open(filepath.Join(shared, "kanata", "corpus", source))
		if err != nil {
			return err
		}
		defer file.Close()
		cmd := exec.Command("go", "run", filepath.Join(shared, "tools", "tile.go"), "-mb", strconv.Itoa(megabytes))
		if cmd.Stdin, err = unpack.Stream(file); err != nil {
			return err
		}
		cmd.Stdout, cmd.Stderr = w, os.Stderr
		return cmd.Run()
	})
}

// largeTraces returns the 200 MB inputs.
func (b *bench) largeTraces() ([]string, error) {
	generated, err := b.generated(200)
	if err != nil || !haveShared() {
		fmt.Println("No real traces in", shared+"; using the generated one alone.")
		return []string{generated}, err
	}
	tiled, err := b.tiled("rsd-dhrystone", "rsd-dhrystone.log.gz", 200)
	return []string{tiled, generated}, err
}

// packed returns a copy of a file that is compressed at the default level. The extension is gz or zst.
func (b *bench) packed(path, extension string) (string, error) {
	return b.input(filepath.Base(path)+"."+extension, func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		var packer io.WriteCloser = gzip.NewWriter(w)
		if extension == "zst" {
			if packer, err = zstd.NewWriter(w); err != nil {
				return err
			}
		}
		_, err = io.Copy(packer, file)
		return errors.Join(err, packer.Close())
	})
}
