// Package panel describes tables, facts and notes as plain data. The page turns
// them into DOM and the command into text, so an analysis is written once.
package panel

// A Panel is one tab of the side bar, or one tooltip.
type Panel struct {
	Title  string  `json:"title"`
	Blocks []Block `json:"blocks"`
	// Query fills a panel that is too costly to make before anyone looks at it.
	Query string `json:"query,omitempty"`
	// Open has the page show the panel as soon as the document is loaded.
	Open bool `json:"open,omitzero"`
	// For is the kind of the view that the panel goes with. A switch to that view turns to the panel.
	For string `json:"for,omitempty"`
	// At, in the details of a selection, is the line that a [Listing] should mark.
	// Without it, that is the line whose place has the selection's node, or its row and item.
	At *Position `json:"at,omitzero"`
}

// A Kind says how a [Block] is laid out.
type Kind string

// The kinds of block.
const (
	KindText  Kind = "text"  // a paragraph of ours
	KindCode  Kind = "code"  // the user's text, white space kept
	KindFacts Kind = "facts" // rows of a name and a value
	KindTable Kind = "table"
	KindForm  Kind = "form"
	KindGrid  Kind = "grid" // a heat map
	KindChart Kind = "chart"
	// KindListing makes its panel wide, and keeps it open when the selection changes.
	KindListing Kind = "listing"
)

// A Block is one part of a panel.
type Block struct {
	Kind    Kind     `json:"kind"`
	Title   string   `json:"title,omitempty"`
	Text    string   `json:"text,omitempty"`
	Columns []Column `json:"columns,omitempty"`
	Rows    []Row    `json:"rows,omitempty"`
	// Sortable lets the user reorder a table by any column.
	Sortable bool     `json:"sortable,omitzero"`
	Form     *Form    `json:"form,omitzero"`
	Grid     *Grid    `json:"grid,omitzero"`
	Chart    *Chart   `json:"chart,omitzero"`
	Listing  *Listing `json:"listing,omitzero"`
}

// A Column heads a table.
type Column struct {
	Name    string `json:"name"`
	Numeric bool   `json:"numeric,omitzero"`
}

// A Row is a line of a table or of a list of facts.
type Row struct {
	Cells  []string  `json:"cells"`
	Swatch string    `json:"swatch,omitempty"` // a CSS colour shown before the first cell
	Note   string    `json:"note,omitempty"`   // the user's text, shown under the row
	Keys   []float64 `json:"keys,omitempty"`   // what the first cells sort by, if not by the numbers in them
	Bar    float64   `json:"bar,omitzero"`     // from 0 to 1: drawn behind the row
	Place  *Place    `json:"place,omitzero"`   // where a click leads
	Ask    *Ask      `json:"ask,omitzero"`     // or else what it asks
}

// A Place is something in a view that can be selected and brought on screen.
type Place struct {
	Row  int `json:"row"`
	Item int `json:"item"` // within the row; [WholeRow] for the row itself
	// Start and End say when it is, for views that cannot find that from row and item.
	Start float64 `json:"start,omitzero"`
	End   float64 `json:"end,omitzero"`
	// Node numbers the thing at the place alike in all views of a document, from 1. A view
	// that has no such row and item shows whatever it has of that thing. 0 is none.
	Node int32 `json:"node,omitzero"`
}

// WholeRow is the [Place.Item] of a row as such.
const WholeRow = -1

// Text returns a paragraph.
func Text(title, text string) Block { return Block{Kind: KindText, Title: title, Text: text} }

// Code returns a block of verbatim text.
func Code(title, text string) Block { return Block{Kind: KindCode, Title: title, Text: text} }

// Facts returns a list from names and values in turn.
func Facts(title string, pairs ...string) Block {
	b := Block{Kind: KindFacts, Title: title}
	for i := 0; i+1 < len(pairs); i += 2 {
		b.Add(pairs[i], pairs[i+1])
	}
	return b
}

// Table returns an empty table. A column whose name starts with # is numeric.
func Table(title string, columns ...string) Block {
	b := Block{Kind: KindTable, Title: title}
	for _, name := range columns {
		if name != "" && name[0] == '#' {
			b.Columns = append(b.Columns, Column{name[1:], true})
		} else {
			b.Columns = append(b.Columns, Column{Name: name})
		}
	}
	return b
}

// Add appends a row. The result is valid until the next call.
func (b *Block) Add(cells ...string) *Row {
	b.Rows = append(b.Rows, Row{Cells: cells})
	return &b.Rows[len(b.Rows)-1]
}
