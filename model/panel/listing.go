package panel

import (
	"sort"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Listing shows source files with line numbers and a margin.
type Listing struct {
	Margin string       `json:"margin,omitempty"` // what the margin holds, such as "Cycles"
	Files  []ListedFile `json:"files"`
}

// A ListedFile is one file of a [Listing].
type ListedFile struct {
	Name string `json:"name"`
	Text string `json:"text"` // lines end in LF or CRLF
	// Lines are those with a margin or a place. A line may come more than once: clicks
	// then take its places in turn, and it shows the first margin and the highest heat.
	Lines Lines `json:"lines,omitzero"`
}

// A Line is what is known about a line of a file.
type Line struct {
	Number int // from 1
	Margin string
	Heat   float64 // from 0 to 1
	Place  *Place  // of a thing as such: it has a node, and no times
}

// Lines can be so many that the page must not make an object of each.
type Lines []Line

// MarshalJSONTo writes a list for each field. Steps has four numbers for each line: how far its
// number and the row, item and node of its place are from those before. The others end at their last value.
func (lines Lines) MarshalJSONTo(to *jsontext.Encoder) error {
	columns := struct {
		Steps   []int32   `json:"steps"`
		Margins []string  `json:"margins"`
		Heats   []float64 `json:"heats"`
	}{Steps: make([]int32, 0, 4*len(lines))}
	var before Place
	number := 0
	for i, line := range lines {
		var place Place
		if line.Place != nil {
			place = *line.Place
		}
		columns.Steps = append(columns.Steps, int32(line.Number-number), int32(place.Row-before.Row), int32(place.Item-before.Item), place.Node-before.Node)
		if number, before = line.Number, place; line.Margin != "" {
			columns.Margins = append(append(columns.Margins, make([]string, i-len(columns.Margins))...), line.Margin)
		}
		if line.Heat != 0 {
			columns.Heats = append(append(columns.Heats, make([]float64, i-len(columns.Heats))...), line.Heat)
		}
	}
	return json.MarshalEncode(to, columns)
}

// A Position is a line of a [Listing].
type Position struct {
	File int `json:"file"` // an index of [Listing.Files]
	Line int `json:"line"` // from 1
}

// Source returns a listing, which should be the last block of its panel.
func Source(margin string, files ...ListedFile) Block {
	return Block{Kind: KindListing, Listing: &Listing{margin, files}}
}

// Tables returns, for each file that has any, the lines with something in the margin, the hottest first.
// A margin with no caption is only a guide for the eye, and gives none.
func (l *Listing) Tables() (tables []Block) {
	if l.Margin == "" {
		return nil
	}
	for _, file := range l.Files {
		table, text, seen := Table(file.Name, "#Line", l.Margin, "Source"), strings.Split(file.Text, "\n"), map[int]bool{}
		for _, line := range file.Lines {
			if n := line.Number; line.Margin != "" && n >= 1 && n <= len(text) && !seen[n] {
				seen[n] = true
				table.Add(strconv.Itoa(n), line.Margin, Shorten(strings.Join(strings.Fields(text[n-1]), " "), 100)).Bar = line.Heat
			}
		}
		if rows := table.Rows; len(rows) > 0 {
			sort.SliceStable(rows, func(i, j int) bool { return rows[i].Bar > rows[j].Bar })
			tables = append(tables, table)
		}
	}
	return tables
}
