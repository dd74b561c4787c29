package parsetest

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/timeline"
)

// An Opened is what a parser made of a file of spans or stacks.
type Opened struct {
	model.Document
	model.Report
	Stored *model.Memory
	Err    error
}

// A Parser reads a file that is a document by itself.
type Parser func(name string, r io.Reader, sink model.Sink, report *model.Report) (model.Document, error)

// Open reads a file that is named "t".
func (read Parser) Open(r io.Reader) *Opened {
	o := &Opened{Stored: &model.Memory{}}
	o.Document, o.Err = read("t", r, o.Stored, &o.Report)
	return o
}

// Survives checks that data gives an error or else a document whose panels, spans and views can all be had.
func (read Parser) Survives(t *testing.T, data []byte) {
	o := read.Open(bytes.NewReader(data))
	if o.Err != nil {
		return
	}
	o.Spans()
	if _, err := model.JSON([]any{o.Summary(model.Head{}), o.Panels()}); err != nil {
		t.Errorf("%q: %v", data, err)
	}
	responder := o.Document.(model.Responder)
	for _, view := range responder.Views()[1:] {
		if _, err := responder.Answer(model.Query{Name: view.Query}, o.Stored, nil); err != nil {
			t.Errorf("%q: %v", data, err)
		}
	}
}

// Timeline returns the document's timeline, or nil.
func (o *Opened) Timeline() *timeline.Timeline {
	if o.Err != nil || o.Stored.Records[0].Kind != timeline.Records {
		return nil
	}
	return timeline.Decode(o.Stored.Records[0].Data, o.Stored)
}

// Spans spells out the timeline: a line for each track with its spans or steps, and then one for each flow.
func (o *Opened) Spans() string {
	t, names := o.Timeline(), map[int32]string{}
	if t == nil {
		return fmt.Sprint(o.Err)
	}
	var text strings.Builder
	for group, track := range t.AllTracks() {
		names[track.Key] = track.Name
		fmt.Fprintf(&text, "\n%s/%s:", group.Name, track.Name)
		for lane, s := range t.Exact(track, math.Inf(-1), math.Inf(1)) {
			if track.Counter != nil {
				fmt.Fprintf(&text, " %v@%s", s.Value, t.AppendTime(nil, s.Start))
				continue
			}
			fmt.Fprintf(&text, " %s%s %s-%s", strings.Repeat(">", min(lane, 9)), t.Name(s), t.AppendTime(nil, s.Start), t.AppendTime(nil, s.End))
			var event model.Event
			o.Document.(model.Annotator).Annotate(t.Place(track, s), &event)
			for _, attr := range event.Attrs {
				fmt.Fprintf(&text, " %s=%v", attr.Key, attr.Value)
			}
		}
	}
	for f := range t.AllFlows(math.Inf(-1), math.Inf(1)) {
		fmt.Fprintf(&text, "\n%s#%d@%v -> %s#%d@%v", names[f.From.Key], f.From.Item, f.From.Time, names[f.To.Key], f.To.Item, f.To.Time)
	}
	return text.String()[1:]
}

// Complaints returns the warnings with their lines.
func (o *Opened) Complaints() string {
	var text strings.Builder
	for _, w := range o.Warnings {
		fmt.Fprintf(&text, "%s: %s\n", w.Place(), w.Reason)
	}
	return text.String()
}
