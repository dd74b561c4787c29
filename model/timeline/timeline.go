// Package timeline models anything that is tracks of spans over time, with flows
// between them and counters beside them. It knows no domain.
//
// Each lane is a tree of chunks. The leaves hold the spans as they are. A parent
// holds those of its children at the finest grain that halves their number: spans
// shorter than the grain are merged with their neighbours and longer ones are kept.
// A frame descends only while a node is coarser than its pixels, so it reads a few
// spans per pixel at any zoom however uneven the lane is, and one long span or one
// lone short one is never averaged away. Buckets of fixed width would blur the
// edges of the first, and levels of one grain each would leave a burst unmerged.
package timeline

import "stagelight/model"

// Records is the kind of the record that a [Builder] publishes and [Decode] reads.
const Records model.Kind = "timeline"

// A Header describes a whole timeline, which runs from 0 to End.
type Header struct {
	Unit string // of time
	// Resolution is what times are rounded to. With 0 they come back exactly as given.
	Resolution float64
	// Tick is the smallest step of the ruler, of markers and of ranges; 0 stands for 1.
	Tick float64
	// Epoch is what the document's clock shows at time 0. Spans, flows and their
	// places count from it; ranges, marks on the overview and exports do not.
	Epoch int64
	End   float64

	Item    string // what [Span.Item] counts, such as "instruction"; empty if users need not see it
	Tracks  string // what the tracks are, such as "cores"
	Marked  string // what marks stand for
	Gaps    string // what the time between spans is, such as "idle"; if empty, it cannot be selected
	Caption string // shown beside the legend
	Classes []Class
}

// Gap is the item of a place between two spans.
const Gap = -2

// A Look says how spans are drawn and counted.
type Look uint8

// The looks.
const (
	Working Look = iota
	Waiting
	Alarming // what went wrong: never merged away
	Varied   // work whose colour comes from its name; left out of the legend
	Ghost    // not counted as work; pale and framed, unless its class has a hue
	Outline  // not of spans, but of their edges
)

// A Class is a colour of the legend.
type Class struct {
	Name string
	Look Look
	Hue  float64 // in degrees of Oklch, for the nearest of the theme's fills; 0 leaves the choice to it
}

// A Shape is the outline of a span. Only blocks count as work.
type Shape uint8

// The shapes.
const (
	Block    Shape = iota
	Outgoing       // a triangle that points right
	Incoming       // a triangle that points left
	Instant        // a pointer at the span's start
)

// A Style is what spans have in common.
type Style struct {
	Name  string
	Class int
	Shape Shape
	Shade float32 // from 0, the class's own colour, to 1, the palest
	Edge  int     // the class whose colour outlines the span, plus one
	// Numbered spans are labelled with Prefix and their number, and named with Name and their number.
	Numbered bool
	Prefix   string
	// Lower is, plus one, the style of the span's lower half: two things that run
	// as one. The lower half's number is the span's plus LowerBy.
	Lower, LowerBy int32
	Node           int32 // the [panel.Place.Node] of its spans
}

// A Span covers [Start, End).
type Span struct {
	Start, End float64
	// Value is a counter's. In other lanes it is the share of the time that is work.
	Value float64
	Item  int32 // with the track's key, the place that a click selects
	Style int32
	// Count is the number of spans merged into this one. Item and Style are those of the weightiest.
	Count  int32
	Number int32 // if the style is numbered
}

// A Flow is an arrow between two tracks.
type Flow struct {
	From, To End
	Alarming bool
}

// An End is where a flow starts or arrives.
type End struct {
	Time            float64
	Key, Item, Lane int32
}

// A Track is one actor, or one counter. Spans that overlap lie in different lanes.
type Track struct {
	Name  string
	Key   int32 // the row of its places
	Lanes []Lane
	Over  Lane // drawn on top of the first lane
	Marks Lane
	// Nested says that a span which lies within one of an earlier lane is a part of it.
	Nested  bool
	Counter *Counter // nil unless the track is one; it then has no lanes

	starts Lane // of a track with many lanes; see [Timeline.LaneOf]
}

// A Counter is a value that changes in steps.
type Counter struct {
	Unit  string
	Class int
	Cap   float64 // drawn as a line, unless 0
	Top   float64 // the least that the scale reaches, so that counters can share one
	Rows  int     // its height; 2 if 0

	// The rest is filled in by the [Builder].
	Low, Peak float64
	PeakTime  float64 // when the peak is first reached
	// Steps has a span for each value. Where they are merged, the lowest and the highest remain.
	Steps Lane
}

// A Group is a run of tracks that can be collapsed. Without a name it has no heading.
type Group struct {
	Name      string
	Collapsed bool // at first
	Tracks    []Track
	Busy      Lane // as a counter's steps: the mean number of its lanes at work
}

// A Lane holds spans that do not overlap. The zero Lane is empty.
type Lane struct{ root int32 }
