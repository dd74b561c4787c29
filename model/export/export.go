// Package export writes documents as files for other tools. It knows the two models, pipeline and
// timeline, and no format. Every export streams: its memory follows what is in flight, not the output.
package export

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/model/pipeline"
	"stagelight/model/timeline"
)

// A Range is the times from Start up to End, in a document's own numbers.
type Range struct{ Start, End float64 }

// Everything is the range of a whole document.
var Everything = Range{math.Inf(-1), math.Inf(1)}

// ParseRange reads START..END, of which either may be left out. An empty text is [Everything].
func ParseRange(text string) (Range, error) {
	r := Everything
	if strings.TrimSpace(text) == "" {
		return r, nil
	}
	start, end, ok := strings.Cut(strings.NewReplacer(",", "", "_", "", " ", "").Replace(text), "..")
	read := func(number string, into *float64) {
		if number != "" {
			var err error
			*into, err = strconv.ParseFloat(number, 64)
			ok = ok && err == nil && math.Abs(*into) < math.MaxInt64
		}
	}
	read(start, &r.Start)
	read(end, &r.End)
	switch {
	case !ok:
		return r, fmt.Errorf("%q is not a range such as 1200..1260", text)
	case r.End <= r.Start:
		return r, fmt.Errorf("the range %s must end after it starts", text)
	}
	return r, nil
}

func (r Range) String() string {
	edge := func(t float64) string {
		if math.IsInf(t, 0) {
			return ""
		}
		return strconv.FormatFloat(t, 'f', -1, 64)
	}
	return edge(r.Start) + ".." + edge(r.End)
}

// touches reports whether any of a span lies in the range. One of no length counts where it is.
func (r Range) touches(start, end float64) bool {
	return start < r.End && (end > r.Start || start >= r.Start)
}

// A Source is a document, and the model behind its views if it has one of the two.
type Source struct {
	Document model.Document
	Trace    *pipeline.Trace
	Timeline *timeline.Timeline
}

// times returns where the source's clock starts and how long it runs, which is 0 if it has none.
func (s Source) times() (start int64, length float64) {
	switch {
	case s.Trace != nil:
		return s.Trace.Start, float64(s.Trace.End - s.Trace.Start)
	case s.Timeline != nil:
		return s.Timeline.Epoch, s.Timeline.End
	}
	return 0, 0
}

// Bounded returns a range with the source's own start and end in place of those that are left out.
func (s Source) Bounded(r Range) Range {
	start, length := s.times()
	if math.IsInf(r.Start, 0) {
		r.Start = float64(start)
	}
	if math.IsInf(r.End, 0) {
		r.End = float64(start) + length
	}
	return r
}

// traced is the document of a CPU trace.
type traced interface {
	Trace(model.Progress) (*pipeline.Trace, error)
}

// Cuts reports whether a range of a document can be written as a document of its own: a Kanata log.
func Cuts(document model.Document) bool {
	_, ok := document.(traced)
	return ok
}

// Open returns the source of a document, given the stream of its latest timeline, which may be empty.
func Open(document model.Document, timelines model.Stream, progress model.Progress) (s Source, err error) {
	s.Document = document
	if ops, ok := document.(traced); ok {
		s.Trace, err = ops.Trace(progress)
	} else if n := len(timelines.Records); n > 0 {
		s.Timeline = timeline.Decode(timelines.Records[n-1], timelines.Blobs)
	}
	return s, err
}

// OpenStored is [Open] for a document that was loaded into memory.
func OpenStored(document model.Document, stored *model.Memory, progress model.Progress) (Source, error) {
	if responder, ok := document.(model.Responder); ok {
		for _, view := range responder.Views() {
			if view.Kind != timeline.Records {
				continue
			}
			if err := stored.Require(responder, view, progress); err != nil {
				return Source{}, err
			}
		}
	}
	timelines := model.Stream{Blobs: stored}
	for _, record := range stored.Records {
		if record.Kind == timeline.Records {
			timelines.Records = append(timelines.Records, record.Data)
		}
	}
	return Open(document, timelines, progress)
}

// A Format is a kind of file that a document can be written as.
type Format struct {
	Name   string `json:"name"` // as in `export --to NAME`
	Title  string `json:"title"`
	Suffix string `json:"suffix"`
	Ranged bool   `json:"ranged"` // it can hold a part of the time
	// OfTimeline says that it can be written only of a document that has a timeline.
	OfTimeline bool `json:"ofTimeline"`

	write func(*job) error
}

// Formats lists what a document can be written as.
func Formats(document model.Document) []Format {
	_, stacked := document.(flame.Source)
	ops := Cuts(document)
	formats := []Format{
		{"perfetto", "Chrome trace JSON, for Perfetto", ".trace.json", true, !ops, writePerfetto},
		{"jsonl", "JSON Lines", ".jsonl", true, !ops, writeLines},
		{"folded", "Folded stacks, for flame graphs", ".folded", true, !ops && !stacked, writeFolded},
	}
	if ops {
		formats = append(formats, Format{"kanata", "Kanata log", ".kanata", true, false, writeKanata})
	}
	if producer, ok := document.(model.Producer); ok {
		for _, p := range producer.Products() {
			formats = append(formats, Format{p.Name, p.Title, p.Suffix, false, false, func(j *job) error { return p.Write(j.w) }})
		}
	}
	return formats
}

// ErrEmpty is the error of an export whose range holds nothing.
var ErrEmpty = errors.New("nothing happens in that range")

var errNoTimes = errors.New("this document has no spans of time to export")

// Write writes what of a source touches a range, in the format of a name. Spans and ops are not cut
// at the edges. It returns the number of spans or ops.
func Write(w io.Writer, s Source, name string, r Range, progress model.Progress) (count int, err error) {
	var names []string
	for _, format := range Formats(s.Document) {
		if names = append(names, format.Name); format.Name != name {
			continue
		}
		if !format.Ranged && r != Everything {
			return 0, fmt.Errorf("%s holds the whole document, and takes no range", name)
		}
		j := &job{Source: s, Range: r, w: w, progress: progress}
		if err := format.write(j); err != nil {
			return 0, err
		}
		return j.count, j.flush()
	}
	return 0, fmt.Errorf("this document cannot be written as %q; besides svg and csv it has %s", name, strings.Join(names, ", "))
}

// A job is one export under way.
type job struct {
	Source
	Range
	progress model.Progress
	count    int

	w   io.Writer
	out []byte // what is still to go to w
}

// advance is called between items. It passes on the output once there is enough.
func (j *job) advance(share float64) error {
	const enough = 256 << 10
	if len(j.out) < enough {
		return nil
	}
	return errors.Join(j.flush(), j.progress(share))
}

func (j *job) flush() error {
	_, err := j.w.Write(j.out)
	j.out = j.out[:0]
	return err
}
