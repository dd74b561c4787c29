package model

import "stagelight/model/panel"

// A Query is something that the user asks of an open document.
type Query struct {
	Name   string            `json:"name"`
	Values map[string]string `json:"values"` // a form's fields, for one
	Place  *panel.Place      `json:"place"`  // the selection, if any
	// Partial says that the user is waiting, and would rather have a part of the answer soon; see [Answer.More].
	Partial bool `json:"partial"`
	// Other is a second document, lent for a comparison.
	Other *Stream `json:"-"`
}

// An Answer says what the page should show. All of it is optional.
type Answer struct {
	Panels []panel.Panel `json:"panels,omitempty"` // each replaces the one of its title
	Place  *panel.Place  `json:"place,omitzero"`   // to select
	Text   string        `json:"text,omitempty"`
	View   Kind          `json:"view,omitempty"` // to switch to
	Count  int           `json:"count"`
	Marks  []float64     `json:"marks,omitempty"` // times to mark on the overview
	More   *More         `json:"more,omitzero"`   // if the answer is partial
	// Revised says that the summary, the panels and the report have changed.
	Revised bool `json:"-"`
}

// More is what is left of a long job. Other queries can be answered between its steps.
type More struct {
	Query string  `json:"query"` // takes the next step
	Share float64 `json:"share"` // that is done
}

// Progress is told the share of a job that is done. Its error stops the job.
type Progress func(share float64) error

// A View is one of several ways to draw a document.
type View struct {
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	// Query publishes the view, if loading does not.
	Query string `json:"query,omitempty"`
	// TextQuery gives it as text, if it can be.
	TextQuery string `json:"textQuery,omitempty"`
}

// A Responder answers queries. Views that an answer changes are written to sink anew.
type Responder interface {
	Views() []View
	Answer(q Query, sink Sink, progress Progress) (Answer, error)
}

// A Run is a [Document] that was computed from its input, and may have found fault with it.
type Run interface {
	Document
	// Report adds the findings, and what was assumed.
	Report(report *Report)
	// Stuck reports whether the input cannot run to its end.
	Stuck() bool
}
