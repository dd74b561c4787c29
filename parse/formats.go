package parse

import (
	"io"

	"stagelight/model"
	"stagelight/parse/chrometrace"
	"stagelight/parse/cutlass"
	"stagelight/parse/folded"
	"stagelight/parse/kanata"
	"stagelight/parse/o3pipeview"
	"stagelight/parse/pftrace"
	"stagelight/parse/schedule"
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
	// readsBack says that the document's panels need what it wrote to its sink.
	readsBack bool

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

// formats are asked in this order. A schedule or a dataflow may be called config.json, a name that
// PIM programs claim, so they come before those.
var formats = []format{
	{name: "schedule", title: "pipeline schedules", sniff: byContent(schedule.Sniff), start: oneFile(readSchedule)},
	{
		name: "cutlass", title: "kernel dataflow JSON", sniff: byContent(cutlass.SniffJSON), start: startKernel(readKernelJSON),
		byProduct: cutlass.HasSourceName, // so that in an archive, C++ comes after any other document
	},
	{name: "pim", title: "PIM programs", sniff: sniffPIM, start: startPIM, byName: coreByName, arrange: arrangePIM, attach: attachPIM},
	{name: "kanata", title: "Kanata logs", sniff: byContent(kanata.Sniff), start: oneFile(readKanata), readsBack: true},
	{name: "o3pipeview", title: "gem5 O3PipeView traces", sniff: byContent(o3pipeview.Sniff), start: oneFile(readO3PipeView), readsBack: true},
	{
		name: "calyx", title: "Calyx programs and their VCD waveforms", sniff: sniffCalyx, start: startCalyx,
		byName: calyxByName, arrange: arrangeCalyx, byProduct: profilerOutput.MatchString, kind: calyxKind,
	},
	{name: "cutlass", title: "CUTLASS kernels in C++", sniff: sniffKernelSource, start: startKernel(cutlass.ReadSource), arrange: arrangeKernels},
	{name: "chrometrace", title: "Chrome trace JSON", sniff: byContent(chrometrace.Sniff), start: oneFile(withoutOptions(chrometrace.Read))},
	{name: "pftrace", title: "Perfetto traces", sniff: byContent(pftrace.Sniff), start: oneFile(withoutOptions(pftrace.Read))},
	{name: "folded", title: "folded stacks", sniff: sniffFolded, start: oneFile(withoutOptions(folded.Read))},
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
