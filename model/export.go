package model

import (
	"io"

	"stagelight/model/panel"
)

// An Attr is a fact about an [Event]. Its value is a string, a number or a bool.
type Attr struct {
	Key   string
	Value any
}

// An Event is a span or a stage as exports write it.
type Event struct {
	Track, Name string
	Start, End  float64 // in the document's own unit, from its timeline's epoch
	Attrs       []Attr
}

// An Annotator is a [Document] that knows more of its spans than its timeline holds.
type Annotator interface {
	// Annotate is given the span at a place as the timeline has it, and may change any of it.
	Annotate(place panel.Place, event *Event)
}

// A Product is a file that only one kind of document can give, such as a schedule's design.
type Product struct {
	Name   string `json:"name"`   // as in `export --to NAME`
	Title  string `json:"title"`  // in the page's list of exports
	Suffix string `json:"suffix"` // of the file's name, from its first dot
	// Write fails before writing anything if the document cannot be put that way.
	Write func(io.Writer) error `json:"-"`
}

// A Producer is a [Document] with products.
type Producer interface {
	Products() []Product
}
