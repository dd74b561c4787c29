package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"stagelight/www/pack/rewrite"
)

// compile writes one of the two browser programs.
func compile(w io.Writer, program string) error {
	dir, err := os.MkdirTemp("", "stagelight")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	modFile, err := withWideLoads(dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, program+".wasm")
	if _, err := goTool(wasmEnv, "build", "-modfile", modFile, "-trimpath", "-ldflags=-w", "-o", path, "./wasm/"+program); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = rewrite.Module(data)
	}
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// withWideLoads returns a go.mod in dir under which the compression library takes WebAssembly for
// one of its little-endian 64-bit machines, as it is. Its list of those cannot be set by a tag.
func withWideLoads(dir string) (modFile string, err error) {
	const library, listEnd = "github.com/klauspost/compress", " || riscv64)"
	source, err := goTool(nil, "list", "-m", "-f", "{{.Dir}}", library)
	if err != nil {
		return "", err
	}
	lists := 0
	err = fs.WalkDir(os.DirFS(source), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") && name != "go.mod" {
			return err
		}
		return copyFile(filepath.Join(source, name), filepath.Join(dir, "compress", name), func(text []byte) []byte {
			if !strings.HasPrefix(name, "internal/le/") {
				return text
			}
			lists += bytes.Count(text, []byte(listEnd))
			return bytes.ReplaceAll(text, []byte(listEnd), []byte(" || wasm"+listEnd))
		})
	})
	if err == nil && lists != 2 {
		err = fmt.Errorf("%s no longer lists its machines in two files of internal/le", library)
	}
	modFile = filepath.Join(dir, "go.mod")
	return modFile, errors.Join(err, copyFile("go.sum", filepath.Join(dir, "go.sum"), bytes.Clone), copyFile("go.mod", modFile, func(text []byte) []byte {
		return fmt.Appendf(text, "\nreplace %s => %q\n", library, filepath.Join(dir, "compress"))
	}))
}

func copyFile(from, to string, edit func([]byte) []byte) error {
	text, err := os.ReadFile(from)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700)); err != nil {
		return err
	}
	return os.WriteFile(to, edit(text), 0o600)
}
