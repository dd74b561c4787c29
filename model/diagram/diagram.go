// Package diagram models boxes within boxes, and arrows between them. It knows no domain.
//
// A document says what there is, and the page lays it out, again after each
// fold. The outermost boxes stand in lanes, side by side. Edges run only in the
// channels between lanes and in corridors under boxes, so none can cross a box
// and no search for a route is needed. A tree is a diagram without edges.
package diagram

import (
	"stagelight/model"
	"stagelight/model/panel"
)

// Records is the kind of the record that [Diagram.Publish] writes and [Decode] reads.
const Records model.Kind = "diagram"

// None stands where an index has nothing to refer to.
const None = -1

// A Diagram is a forest of nodes, with edges.
type Diagram struct {
	Kinds     []Kind
	EdgeKinds []EdgeKind
	Lanes     []Lane // may be left out if none has a title
	Nodes     []Node // a parent before its children
	Edges     []Edge
	// Heat, Flag, Doubt and Assumed say in the legend what those marks of a node mean.
	Heat, Flag, Doubt, Assumed string
}

// A Hue is an angle of the Oklch colour wheel.
type Hue uint16

// Hues that are far enough apart.
const (
	Grey   Hue = 0
	Red    Hue = 25
	Amber  Hue = 75
	Green  Hue = 155
	Teal   Hue = 200
	Blue   Hue = 255
	Violet Hue = 300
	Pink   Hue = 350
)

// A Mark is a small shape before a label. It tells kinds apart where colour cannot.
type Mark uint8

// The marks.
const (
	NoMark Mark = iota
	Square
	Hollow // a square
	Diamond
	Right // triangles
	Left
	Down
	Up
	Rows    // three bars, one above the other
	Columns // two bars side by side
	Loop    // a ring
	Cross
)

// A Kind is how nodes look. One without a name is left out of the legend.
type Kind struct {
	Name   string
	Hue    Hue
	Mark   Mark
	Dashed bool // the outline
	Faint  bool // it is there for completeness
}

// A Dash is the pattern of a line.
type Dash uint8

// The dashes.
const (
	Solid Dash = iota
	Dashed
	Dotted
	DashDot
	Dashes // how many there are
)

// A Head is the end of an edge.
type Head uint8

// The heads.
const (
	Filled Head = iota
	Open
	Double
	Bar
	Lozenge
	Heads // how many there are
)

// An EdgeKind is how edges look. No two should have the same dash and head.
type EdgeKind struct {
	Name string
	Hue  Hue
	Dash Dash
	Head Head
}

// A Lane is a column of outermost nodes.
type Lane struct {
	Title string
	// Loose lets its nodes move up and down, and change order, to be near their neighbours.
	Loose bool
}

// A Flow says how a node's children are arranged.
type Flow uint8

// The flows.
const (
	Stacked  Flow = iota
	Sequence      // stacked, with an arrow from each to the next
	Across        // side by side, in several rows if they are many; not for nodes with edges
)

// A Node is a box. One with children is a group, which the user can fold.
type Node struct {
	Parent int // or [None]
	Lane   int // of a node with no parent
	Kind   int
	Flow   Flow

	// The first line holds the label, a dimmer detail, and a note at its right end.
	Label, Detail, Note string
	Lines               []string // more of them, dimmer
	Slots               int      // cells of a strip under the lines
	Assumed             bool     // the number of slots is
	Heat                float64  // from 0 to 1
	Flag                string   // a warning; the box shows a badge, and the tooltip the text
	Doubt               bool     // the flag is only about what is not known, and its badge is a quiet one
	Facts               []string // names and values in turn, for the tooltip

	Collapsed bool  // at first
	Related   []int // nodes that are lit with it, besides its neighbours
	// Place is what a click selects. A selection is matched by its Node if both have one.
	Place panel.Place
}

// An Edge is an arrow between two nodes.
type Edge struct {
	From, To int
	Kind     int
	Label    string
	// Under is for an edge that passes over a lane: the outermost node of that
	// lane under which it runs. With [None] it runs under the whole diagram.
	Under int
	Place panel.Place
}

// Add appends a node, and returns its index.
func (d *Diagram) Add(n Node) int {
	d.Nodes = append(d.Nodes, n)
	return len(d.Nodes) - 1
}
