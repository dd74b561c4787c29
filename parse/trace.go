package parse

import (
	"io"

	"stagelight/model"
	"stagelight/parse/chrometrace"
	"stagelight/parse/folded"
	"stagelight/parse/pftrace"
)

func init() {
	formats = append(formats,
		format{name: "chrometrace", title: "Chrome trace JSON", sniff: byContent(chrometrace.Sniff), start: oneFile(chrometrace.Read)},
		format{name: "pftrace", title: "Perfetto traces", sniff: byContent(pftrace.Sniff), start: oneFile(pftrace.Read)},
		format{name: "folded", title: "folded stacks", sniff: sniffFolded, start: oneFile(folded.Read)},
	)
}

func sniffFolded(name string, head []byte) role {
	if folded.Sniff(name, head) {
		return whole
	}
	return stranger
}

type readFile func(name string, r io.Reader, sink model.Sink, report *model.Report) (model.Document, error)

// oneFile makes the reader of a format whose documents are one file each.
func oneFile(read readFile) func(job) reader {
	return func(j job) reader { return &fileReader{job: j, read: read} }
}

type fileReader struct {
	job
	read     readFile
	document model.Document
}

func (f *fileReader) add(name string, r io.Reader) (err error) {
	f.document, err = f.read(name, r, f.sink, f.report)
	return err
}

func (f *fileReader) finish() (model.Document, error) { return f.document, nil }
