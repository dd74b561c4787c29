// Package parse turns files into documents. It knows every format by content,
// never by name.
package parse

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"stagelight/model"
	"stagelight/parse/unpack"
)

// A File is one input.
type File struct {
	Name string
	// Open returns the contents as [unpack.Stream] gives them. That step is the
	// caller's so that it can run beside the parser, in a goroutine or a worker.
	Open func() (io.ReadCloser, error)
}

// A Result is a document and what is known of its input.
type Result struct {
	model.Document
	Format string
	Report model.Report
}

// Summary returns the value behind `stats --json`.
func (r *Result) Summary() any {
	return r.Document.Summary(model.Head{Format: r.Format, Warnings: r.Report.Count})
}

// Load reads a file into sink. It fails only where there is nothing to show.
func Load(file File, sink model.Sink) (*Result, error) {
	contents, err := file.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	defer contents.Close()
	f, r, err := identify(unpack.Text(contents))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	result := &Result{Format: f.name}
	result.Document = f.read(file.Name, r, sink, &result.Report)
	return result, nil
}

// Nearly every file shows its format in the first bytes. The rest of the limit is
// for what a simulator prints before its trace.
const (
	firstLook = 64 << 10
	lastLook  = 16 << 20
)

// identify returns the format of r, and a reader that starts over.
func identify(r io.Reader) (*format, io.Reader, error) {
	var head bytes.Buffer
	for size := firstLook; ; size *= 4 {
		_, err := io.CopyN(&head, r, int64(size-head.Len()))
		for i := range formats {
			if formats[i].sniff(head.Bytes()) {
				return &formats[i], io.MultiReader(&head, r), nil
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, nil, err
		}
		if err != nil || size >= lastLook {
			return nil, nil, unknown(head.Bytes())
		}
	}
}
