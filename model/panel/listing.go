package panel

import (
	"sort"
	"strconv"
	"strings"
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
	Lines []Line `json:"lines,omitempty"`
}

// A Line is what is known about a line of a file.
type Line struct {
	Number int     `json:"number"` // from 1
	Margin string  `json:"margin,omitempty"`
	Heat   float64 `json:"heat,omitzero"` // from 0 to 1
	Place  *Place  `json:"place,omitzero"`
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
	for _, file := range l.Files {
		table, text, seen := Table(file.Name, "#Line", l.Margin, "Source"), strings.Split(file.Text, "\n"), map[int]bool{}
		for _, line := range file.Lines {
			if n := line.Number; l.Margin != "" && line.Margin != "" && n >= 1 && n <= len(text) && !seen[n] {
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
