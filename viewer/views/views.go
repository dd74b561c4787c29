// Package views pairs each kind of model with the view that draws it.
package views

import (
	"time"

	"stagelight/model"
	"stagelight/model/pim/sequence"
	"stagelight/model/pipeline"
	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/pipeview"
	"stagelight/viewer/seqview"
	"stagelight/viewer/timeview"
)

// An opener makes a view from the first record of a stream. If the model takes
// further records, it returns what applies them too.
type opener func(record []byte, blobs model.Blobs) (view viewer.View, apply func(record []byte))

var kinds = map[model.Kind]opener{
	pipeline.Records: func(record []byte, blobs model.Blobs) (viewer.View, func([]byte)) {
		trace := pipeline.NewTrace(blobs)
		trace.Apply(record)
		return pipeview.New(trace), trace.Apply
	},
	timeline.Records: func(record []byte, blobs model.Blobs) (viewer.View, func([]byte)) {
		return timeview.New(timeline.Decode(record, blobs)), nil
	},
	sequence.Records: func(record []byte, _ model.Blobs) (viewer.View, func([]byte)) {
		return seqview.New(sequence.Decode(record)), nil
	},
}

type entry struct {
	viewer *viewer.Viewer
	stream model.Blobs
	apply  func(record []byte)
}

// A Document is the reading end of the sinks of one document. It has a viewer for
// each kind of record, and they share a selection.
type Document struct {
	screen  *viewer.Screen
	entries map[model.Kind]*entry
	current *entry
}

// NewDocument returns a document that has no view yet.
func NewDocument(screen *viewer.Screen) *Document {
	return &Document{screen: screen, entries: map[model.Kind]*entry{}}
}

// Apply takes the next record of a stream. A new stream replaces the view of its kind.
func (d *Document) Apply(record model.Record, stream model.Blobs) {
	e := d.entries[record.Kind]
	if e != nil && e.stream == stream && e.apply != nil {
		e.apply(record.Data)
		return
	}
	view, apply := kinds[record.Kind](record.Data, stream)
	if e == nil {
		e = &entry{viewer: viewer.New(view, d.screen)}
		d.entries[record.Kind] = e
	} else {
		e.viewer.Replace(view)
	}
	if e.stream, e.apply = stream, apply; d.current == nil {
		d.current = e
	}
}

// Show switches to the view of a kind, if there is one, and finds the selection in it.
func (d *Document) Show(kind model.Kind, now time.Time) {
	next := d.entries[kind]
	if next == nil || next == d.current {
		return
	}
	selection := d.current.viewer.Selection()
	if d.current = next; selection != nil {
		next.viewer.Reveal(*selection, now)
	} else {
		next.viewer.Select(nil)
	}
}

// Viewer returns the viewer in use, or nil before the first record.
func (d *Document) Viewer() *viewer.Viewer {
	if d.current == nil {
		return nil
	}
	return d.current.viewer
}
