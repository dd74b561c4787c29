package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
)

// writeArchive writes name.tar.gz into dist, with the given parts of dist in a folder of that name.
func writeArchive(dist, name string, parts ...string) error {
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	archive, files := tar.NewWriter(packer), os.DirFS(dist)
	add := func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, infoErr := entry.Info()
		data, readErr := fs.ReadFile(files, file)
		if err := errors.Join(infoErr, readErr); err != nil {
			return err
		}
		header := &tar.Header{Name: path.Join(name, file), Size: info.Size(), Mode: int64(info.Mode().Perm()), ModTime: info.ModTime()}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err = archive.Write(data)
		return err
	}
	for _, part := range parts {
		if err := fs.WalkDir(files, part, add); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), packer.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dist, name+".tar.gz"), out.Bytes(), 0o644)
}
