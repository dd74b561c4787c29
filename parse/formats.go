package parse

import (
	"io"

	"stagelight/model"
	"stagelight/parse/kanata"
)

type format struct {
	name  string // in summaries
	title string // in messages
	sniff func(head []byte) bool
	read  func(file string, r io.Reader, sink model.Sink, report *model.Report) model.Document
}

var formats = []format{
	{"kanata", "Kanata logs", kanata.Sniff, func(file string, r io.Reader, sink model.Sink, report *model.Report) model.Document {
		return kanata.Read(file, r, sink, report)
	}},
}
