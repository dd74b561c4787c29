//go:build js

package main

import (
	"bytes"
	"errors"
	"io"
	"syscall/js"
	"time"

	"stagelight/model"
	"stagelight/model/export"
	"stagelight/model/panel"
	"stagelight/parse"
	"stagelight/parse/unpack"
	"stagelight/wasm/bridge"
)

// A server loads one document, and then answers the page's queries about it.
type server struct {
	host   js.Value
	result *parse.Result
}

// loaded is what the page knows of a document.
type loaded struct {
	Summary  any             `json:"summary"`
	Panels   []panel.Panel   `json:"panels"`
	Warnings *panel.Panel    `json:"warnings"`
	Notices  []string        `json:"notices"`
	Views    []model.View    `json:"views"`
	Formats  []export.Format `json:"formats"`
	Wants    []string        `json:"wants"`
}

func (s *server) describe() *loaded {
	report := s.result.Report()
	l := &loaded{Summary: s.result.Summary(), Panels: s.result.Panels(), Warnings: report.Panel(), Notices: report.Notices}
	l.Formats, l.Wants = export.Formats(s.result.Document), s.result.Wants()
	if responder, ok := s.result.Document.(model.Responder); ok {
		l.Views = responder.Views()
	}
	return l
}

// A source is a file that the reading worker can open; see www/js/protocol.js.
type source struct {
	Name     string `json:"name"`
	InFolder bool   `json:"inFolder"`
}

// load takes the sources as JSON, a function that opens one as a pipe, a pipe to the
// sealer, and what the open document wants. It reads the first document among them, and
// tells the host of the others, unless the files only add to the open document.
func (s *server) load(args []js.Value) (any, error) {
	var sources []source
	var wants []string
	if err := errors.Join(bridge.Decode(args[0], &sources), bridge.Decode(args[3], &wants)); err != nil {
		return nil, err
	}
	sink := &relaySink{borrowed: borrowed{host: s.host}, pipe: writeBlocks(args[2])}
	defer sink.pipe.flush()
	files := make([]parse.File, len(sources))
	for i, source := range sources {
		files[i] = parse.File{Name: source.Name, InFolder: source.InFolder, Open: func() (io.ReadCloser, error) {
			pipe := args[1].Invoke(i)
			return pipeCloser{readBlocks(pipe.Get("next"), sink.pipe.flush), pipe}, nil
		}}
	}
	if parse.Joins(wants, files) {
		return map[string]bool{"joins": true}, nil
	}
	groups := parse.Plan(files)
	s.host.Call("planned", bridge.Answer(func() (any, error) { return groups, nil }))
	var err error
	if s.result, err = parse.Load(groups[0].Of(files), parse.Options{}, sink); err != nil {
		if errors.Is(err, parse.ErrOnlyCompanions) {
			return map[string]string{"onlyCompanions": err.Error()}, nil
		}
		return nil, err
	}
	return s.describe(), nil
}

// reply is an answer, and the document's new state if that has changed.
type reply struct {
	model.Answer
	Loaded *loaded `json:"loaded,omitzero"`
}

// query takes a [model.Query] as JSON, an array of [name, bytes] to attach, and
// one of [kind, bytes]: the records of another document, or of the timeline to export.
func (s *server) query(args []js.Value) (any, error) {
	var q model.Query
	var r reply
	err := bridge.Decode(args[0], &q)
	if records := args[2]; records.Truthy() {
		q.Other = &model.Stream{Blobs: &borrowed{host: s.host, other: true}}
		for i := range records.Length() {
			q.Other.Records = append(q.Other.Records, bridge.ToGo(nil, records.Index(i).Index(1)))
		}
	}
	if sink := (&hostSink{host: s.host}); err == nil && q.Name == "attach" {
		r.Answer, err = s.result.Attach(attachments(args[1]), sink)
	} else if err == nil && (q.Name == "export" || q.Name == "table") {
		r.Count, err = s.export(q)
	} else if responder, ok := s.result.Document.(model.Responder); err == nil && ok {
		r.Answer, err = responder.Answer(q, sink, s.progress())
	}
	if r.Revised {
		r.Loaded = s.describe()
	}
	return r, err
}

func attachments(list js.Value) []parse.File {
	files := make([]parse.File, list.Length())
	for i := range files {
		files[i] = parse.File{Name: list.Index(i).Index(0).String(), Open: func() (io.ReadCloser, error) {
			stream, err := unpack.Stream(bytes.NewReader(bridge.ToGo(nil, list.Index(i).Index(1))))
			return io.NopCloser(stream), err
		}}
	}
	return files
}

// progress now and then lets the worker take its messages, one of which may cancel the query.
func (s *server) progress() model.Progress {
	last := time.Now()
	return func(share float64) error {
		if time.Since(last) < 200*time.Millisecond {
			return nil
		}
		_, err := bridge.Await(s.host.Call("pause", share))
		last = time.Now()
		return err
	}
}
