// Package views pairs each kind of model with the view that draws it.
package views

import (
	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/viewer"
	"stagelight/viewer/pipeview"
)

// A source is a model that is being fed records.
type source struct {
	apply func(record []byte)
	view  func() viewer.View // called after the first record
}

var kinds = map[model.Kind]func(model.Blobs) source{
	pipeline.Records: func(blobs model.Blobs) source {
		trace := pipeline.NewTrace(blobs)
		return source{trace.Apply, func() viewer.View { return pipeview.New(trace) }}
	},
}

// A Document is the reading end of a [model.Sink].
type Document struct {
	blobs   model.Blobs
	screen  *viewer.Screen
	sources map[model.Kind]source
	viewer  *viewer.Viewer
}

// NewDocument returns a document that has no view yet.
func NewDocument(blobs model.Blobs, screen *viewer.Screen) *Document {
	return &Document{blobs: blobs, screen: screen, sources: map[model.Kind]source{}}
}

// Apply takes the next record.
func (d *Document) Apply(record model.Record) {
	s, known := d.sources[record.Kind]
	if !known {
		s = kinds[record.Kind](d.blobs)
		d.sources[record.Kind] = s
	}
	if s.apply(record.Data); !known {
		d.viewer = viewer.New(s.view(), d.screen)
	}
}

// Viewer returns the viewer in use, or nil before the first record.
func (d *Document) Viewer() *viewer.Viewer { return d.viewer }
