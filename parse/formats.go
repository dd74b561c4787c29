package parse

import (
	"io"

	"stagelight/model"
	"stagelight/model/analysis/workbench"
	"stagelight/model/pipeline"
	"stagelight/parse/kanata"
	"stagelight/parse/o3pipeview"
)

// A role is what a file is to a document.
type role int

const (
	stranger  role = iota
	whole          // a document by itself
	part           // one of the files that make a document
	companion      // it adds to any document of its format, open or not
)

type format struct {
	name  string // in summaries
	title string // in messages
	// sniff judges a file by its name and its first bytes, of which the last line may be cut.
	sniff func(name string, head []byte) role
	start func(job) reader

	// The rest is optional, and concerns documents of several files.

	// byName gives the role of a file whose name says enough for planning, which spares opening it.
	byName func(name string) role
	// arrange sorts the format's parts and companions into documents. Without it, [byFolder] does.
	arrange func(members []member) []Group
	// byProduct knows the names of files that tools leave beside the parts. They say nothing
	// that the parts do not, so they are passed over in a document's folder or archive.
	byProduct func(name string) bool
	// kind is what a document that lacks such a file calls it, if not by its name; see [Joins].
	kind func(name string, head []byte) string
	// attach applies companions to an open document without reading it again.
	attach func(document model.Document, files []File, sink model.Sink) (model.Answer, error)
}

// A job is where one document goes.
type job struct {
	Options
	sink   model.Sink
	report *model.Report
}

// A reader is given the files of one document.
type reader interface {
	add(name string, r io.Reader) error
	finish() (model.Document, error)
}

var formats = []format{
	{name: "pim", title: "PIM programs", sniff: sniffPIM, start: startPIM, byName: coreByName, arrange: arrangePIM, attach: attachPIM},
	{name: "kanata", title: "Kanata logs", sniff: byContent(kanata.Sniff), start: cpuTrace(func(name string, r io.Reader, j job) *pipeline.Totals {
		return kanata.Read(name, r, j.sink, j.report)
	})},
	{name: "o3pipeview", title: "gem5 O3PipeView traces", sniff: byContent(o3pipeview.Sniff), start: cpuTrace(func(name string, r io.Reader, j job) *pipeline.Totals {
		return o3pipeview.Read(name, r, j.sink, j.report, o3pipeview.Options{TicksPerCycle: j.TicksPerCycle})
	})},
	{
		name: "calyx", title: "Calyx programs and their VCD waveforms", sniff: sniffCalyx, start: startCalyx,
		byName: calyxByName, arrange: arrangeCalyx, byProduct: profilerOutput.MatchString, kind: calyxKind,
	},
}

// named returns the format that knows a name, or nil.
func named(name string) (*format, role) {
	for i := range formats {
		if f := &formats[i]; f.byName != nil && f.byName(name) != stranger {
			return f, f.byName(name)
		}
	}
	return nil, stranger
}

func byContent(sniff func(head []byte) bool) func(string, []byte) role {
	return func(_ string, head []byte) role {
		if sniff(head) {
			return whole
		}
		return stranger
	}
}

// cpuTrace makes the reader of a format whose documents are one file of ops each.
func cpuTrace(read func(name string, r io.Reader, j job) *pipeline.Totals) func(job) reader {
	return func(j job) reader { return &streamReader{job: j, read: read} }
}

type streamReader struct {
	job
	read     func(name string, r io.Reader, j job) *pipeline.Totals
	document model.Document
}

func (s *streamReader) add(name string, r io.Reader) error {
	s.document = workbench.Read(s.sink, func(sink model.Sink) *pipeline.Totals {
		return s.read(name, r, job{s.Options, sink, s.report})
	})
	return nil
}

func (s *streamReader) finish() (model.Document, error) { return s.document, nil }
