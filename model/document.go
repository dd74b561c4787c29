// Package model says what every document has in common, whatever its format:
// a summary, panels, a report of what was wrong with the input, and a stream
// of sealed bytes from which its views are drawn.
package model

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model/panel"
)

// A Document is what is left in the parser's hands once its input is read.
// The bulk of the data has gone to a [Sink] by then.
type Document interface {
	// Summary returns the value behind `stats --json`: a struct that embeds head.
	Summary(head Head) any
	// Panels describes the whole document, for the page and for `stats`.
	Panels() []panel.Panel
}

// Head holds the keys that every summary starts with.
type Head struct {
	Format   string `json:"format"`
	Warnings int    `json:"warnings"`
}

// JSON encodes v. Traces hold arbitrary bytes, so invalid UTF-8 becomes U+FFFD
// instead of an error.
func JSON(v any, options ...json.Options) ([]byte, error) {
	return json.Marshal(v, append(options, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))...)
}
