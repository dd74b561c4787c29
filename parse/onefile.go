package parse

import (
	"io"

	"stagelight/model"
	"stagelight/model/analysis/workbench"
	"stagelight/model/pipeline"
	"stagelight/model/schedule/explain"
	"stagelight/parse/folded"
	"stagelight/parse/kanata"
	"stagelight/parse/o3pipeview"
	"stagelight/parse/schedule"
)

// This file starts the formats whose documents are one file each.

type readFile func(name string, r io.Reader, j job) (model.Document, error)

func oneFile(read readFile) func(job) reader {
	return func(j job) reader { return &fileReader{job: j, read: read} }
}

type fileReader struct {
	job
	read     readFile
	document model.Document
}

func (f *fileReader) add(name string, r io.Reader) error {
	document, err := f.read(name, r, f.job)
	if err == nil {
		f.document = document
	}
	return err
}

func (f *fileReader) finish() (model.Document, error) { return f.document, nil }

func withoutOptions(read func(string, io.Reader, model.Sink, *model.Report) (model.Document, error)) readFile {
	return func(name string, r io.Reader, j job) (model.Document, error) { return read(name, r, j.sink, j.report) }
}

func readKanata(name string, r io.Reader, j job) (model.Document, error) {
	return workbench.Read(j.sink, func(sink model.Sink) *pipeline.Totals { return kanata.Read(name, r, sink, j.report) }), nil
}

func readO3PipeView(name string, r io.Reader, j job) (model.Document, error) {
	return workbench.Read(j.sink, func(sink model.Sink) *pipeline.Totals {
		return o3pipeview.Read(name, r, sink, j.report, o3pipeview.Options{TicksPerCycle: j.TicksPerCycle})
	}), nil
}

func readSchedule(name string, r io.Reader, j job) (model.Document, error) {
	design, err := schedule.Read(name, r, j.report)
	if err != nil {
		return nil, err
	}
	return explain.New(name, design, j.sink), nil
}

func sniffFolded(name string, head []byte) role {
	if folded.Sniff(name, head) {
		return whole
	}
	return stranger
}
