package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"stagelight/www/samples"
)

// An asset is something large that the page fetches or holds, gzipped.
type asset struct {
	name string
	data []byte
}

// path names the asset on a site. The hash keeps a cached page from meeting newer programs.
func (a asset) path() string {
	sum := sha256.Sum256(a.data)
	return fmt.Sprintf("%s-%x.bin", a.name, sum[:5])
}

func buildAssets() ([]asset, error) {
	var assets []asset
	add := func(name string, write func(io.Writer) error) error {
		var packed bytes.Buffer
		w, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		if err == nil {
			err = errors.Join(write(w), w.Close())
		}
		assets = append(assets, asset{name, packed.Bytes()})
		return err
	}
	for _, program := range []string{"page", "worker"} {
		if err := add(program, func(w io.Writer) error { return compile(w, program) }); err != nil {
			return nil, err
		}
	}
	for _, sample := range samples.All {
		if err := add(sample.File, sample.Write); err != nil {
			return nil, err
		}
	}
	return assets, nil
}
