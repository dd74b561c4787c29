// Package views pairs each kind of record with the view that draws it.
package views

import (
	"time"

	"stagelight/model"
	"stagelight/model/analysis/workbench"
	"stagelight/model/diagram"
	"stagelight/model/flame"
	"stagelight/model/pim/sequence"
	"stagelight/model/pipeline"
	"stagelight/model/timeline"
	"stagelight/viewer"
	"stagelight/viewer/diagramview"
	"stagelight/viewer/flameview"
	"stagelight/viewer/pipeview"
	"stagelight/viewer/seqview"
	"stagelight/viewer/timeview"
)

// A Document is the reading end of the sinks of one document. It has a viewer for
// each kind of view, and they share a selection.
type Document struct {
	// Partner is the document that a comparison refers to.
	Partner *Document

	screen  *viewer.Screen
	viewers map[model.Kind]*viewer.Viewer
	current *viewer.Viewer

	// Of a CPU trace:
	trace *pipeline.Trace
	ops   *pipeview.View
}

// NewDocument returns a document that has no view yet.
func NewDocument(screen *viewer.Screen) *Document {
	return &Document{screen: screen, viewers: map[model.Kind]*viewer.Viewer{}}
}

// Apply takes the next record, and the blobs of its stream.
func (d *Document) Apply(record model.Record, blobs model.Blobs) {
	view := d.read(record, blobs)
	if view == nil {
		return
	}
	if v := d.viewers[record.Kind]; v != nil {
		v.Replace(view)
	} else if d.viewers[record.Kind] = viewer.New(view, d.screen); d.current == nil {
		d.current = d.viewers[record.Kind]
	}
}

// decoders has the views that one record makes by itself.
var decoders = map[model.Kind]func(record []byte, blobs model.Blobs) viewer.View{
	timeline.Records:    func(r []byte, blobs model.Blobs) viewer.View { return timeview.New(timeline.Decode(r, blobs)) },
	sequence.Records:    func(r []byte, _ model.Blobs) viewer.View { return seqview.New(sequence.Decode(r)) },
	diagram.Records:     func(r []byte, _ model.Blobs) viewer.View { return diagramview.New(diagram.Decode(r)) },
	flame.Records:       decodeFlame,
	flame.ScaledRecords: decodeFlame,
}

func decodeFlame(record []byte, _ model.Blobs) viewer.View {
	return flameview.New(flame.Decode(record))
}

// read returns the view that a record makes, or nil if it only changes one.
func (d *Document) read(record model.Record, blobs model.Blobs) viewer.View {
	if decode := decoders[record.Kind]; decode != nil {
		return decode(record.Data, blobs)
	}
	switch data := record.Data; record.Kind {
	case pipeline.Records:
		if d.trace == nil {
			d.trace = pipeline.NewTrace(blobs)
		}
		if d.trace.Apply(data); d.ops == nil {
			d.ops = pipeview.New(d.trace, &d.screen.Settings)
			return d.ops
		}
	case timeline.HighlightRecords:
		d.highlight(data)
	case workbench.FilteredRecords:
		trace, sources := workbench.DecodeFiltered(data, blobs)
		return pipeview.NewFiltered(d.ops, trace, sources)
	case workbench.ComparedRecords:
		return pipeview.NewCompared(d.trace, d.Partner.trace, workbench.DecodeCompared(data), &d.screen.Settings)
	case workbench.CountersRecords:
		d.ops.SetCounters(workbench.DecodeCounters(data))
	case workbench.PeriodRecords:
		d.trace.SetPeriod(workbench.DecodePeriod(data))
		d.viewers[pipeline.Records].Replace(d.ops)
	}
	return nil
}

// Show switches to the view of a kind, if there is one, at the selection or else at the same time.
func (d *Document) Show(kind model.Kind, now time.Time) {
	if next := d.viewers[kind]; next != nil && next != d.current {
		next.Follow(d.current, now)
		next.TakeMeasures(d.current)
		d.current = next
	}
}

// Viewer returns the viewer in use, or nil before the first record.
func (d *Document) Viewer() *viewer.Viewer { return d.current }
