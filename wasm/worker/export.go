//go:build js

package main

import (
	"syscall/js"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
	"stagelight/model/export"
	"stagelight/model/panel"
	"stagelight/wasm/bridge"
)

// A hostFile is the file that goes to the page with the answer to a query.
type hostFile struct{ host js.Value }

func (f hostFile) Write(p []byte) (int, error) {
	f.host.Call("write", bridge.ToJS(p))
	return len(p), nil
}

// export writes the document in a format, or a table that the page has as CSV.
func (s *server) export(q model.Query) (count int, err error) {
	file, progress := hostFile{s.host}, s.progress()
	if q.Name == "table" {
		var table panel.Block
		if err := json.Unmarshal([]byte(q.Values["table"]), &table, jsontext.AllowInvalidUTF8(true)); err != nil {
			return 0, err
		}
		return len(table.Rows), export.CSV(file, table)
	}
	r, err := export.ParseRange(q.Values["range"])
	if err != nil {
		return 0, err
	}
	var timelines model.Stream
	if q.Other != nil {
		timelines = *q.Other
	}
	source, err := export.Open(s.result.Document, timelines, progress)
	if err != nil {
		return 0, err
	}
	return export.Write(file, source, q.Values["to"], r, progress)
}
