package export

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"stagelight/model/panel"
)

var number = regexp.MustCompile(`^[-+]?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?([eE][-+]?\d+)?%?$`)

// CSV writes a table or a list of facts. Numbers lose their separators of thousands, and text that a
// spreadsheet would run as a formula gets an apostrophe in front.
func CSV(w io.Writer, table panel.Block) error {
	header := []string{"Name", "Value"}
	if table.Kind == panel.KindTable {
		header = nil
		for _, column := range table.Columns {
			header = append(header, column.Name)
		}
	}
	noted := slices.ContainsFunc(table.Rows, func(r panel.Row) bool { return r.Note != "" })
	if noted {
		header = append(header, "Note")
	}
	records, ascii := [][]string{header}, true
	for _, row := range table.Rows {
		cells := make([]string, max(len(header), len(row.Cells)))
		if copy(cells, row.Cells); noted {
			cells[len(cells)-1] = row.Note
		}
		records = append(records, cells)
	}
	for _, cells := range records {
		for i, cell := range cells {
			numeric := i < len(table.Columns) && table.Columns[i].Numeric || table.Kind != panel.KindTable
			cells[i], ascii = inert(cell, numeric), ascii && len(cell) == utf8.RuneCountInString(cell)
		}
	}
	if !ascii { // without this mark Excel takes the file for a code page
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return err
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func inert(cell string, numeric bool) string {
	if numeric && number.MatchString(cell) {
		return strings.ReplaceAll(cell, ",", "")
	}
	if text := strings.TrimSpace(cell); text != "" && strings.IndexByte("=+-@", text[0]) >= 0 {
		return "'" + cell
	}
	return cell
}
