// Package timeline models anything that is tracks of spans over time, with flows
// between them. It knows no domain.
//
// Each lane is stored at several resolutions. In the level for a grain, spans
// shorter than the grain are merged with their neighbours and longer ones are kept
// as they are, so a frame reads a few spans per pixel at any zoom, and one long
// span or one lone short one is never averaged away. Buckets of fixed width would
// blur the edges of the first, and a tree over the spans would still decode most
// of them whenever long and short ones alternate.
package timeline

import "stagelight/model"

// Records is the kind of the record that a [Builder] publishes and [Decode] reads.
const Records model.Kind = "timeline"

// A Header describes a whole timeline, which runs from 0 to End.
type Header struct {
	Unit       string  // of time
	Resolution float64 // times are rounded to multiples of this
	End        float64
	Item       string // what [Span.Item] counts, such as "instruction"
	Tracks     string // what the tracks are, such as "cores"
	Marked     string // what marks stand for
	Classes    []Class
}

// A Look says how spans are drawn and counted.
type Look uint8

// The looks.
const (
	Working Look = iota
	Waiting
	Alarming // what went wrong: never merged away
)

// A Class is a colour of the legend.
type Class struct {
	Name string
	Look Look
}

// A Style is the name on a span, and its class.
type Style struct {
	Name  string
	Class int
}

// A Span covers [Start, End).
type Span struct {
	Start, End float64
	// Value is a counter's. In other lanes it is the share of the time that is work.
	Value float32
	Item  int32 // with the track's key, the place that a click selects
	Style int32
	// Count is the number of spans merged into this one. Item and Style are those of the weightiest.
	Count int32
}

// A Flow is an arrow between two tracks.
type Flow struct {
	From, To End
	Alarming bool
}

// An End is where a flow starts or arrives.
type End struct {
	Time      float64
	Key, Item int32
}

// A Track is one actor. Spans that overlap lie in different lanes.
type Track struct {
	Name  string
	Key   int32 // the row of its places
	Lanes []Lane
	Marks Lane
}

// A Group is a run of tracks that can be collapsed.
type Group struct {
	Name   string
	Tracks []Track
	Busy   Lane // a counter: the mean number of its lanes at work
}

// A Lane holds spans that do not overlap, at each resolution from the finest up.
type Lane struct{ levels []level }

type level struct {
	grain  float64 // 0 for the exact spans
	chunks []chunkRef
}

// A chunkRef names a blob and the time that its contents cover.
type chunkRef struct {
	blob       model.BlobID
	start, end float64
}
