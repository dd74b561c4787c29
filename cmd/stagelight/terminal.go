package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"stagelight/model"
	"stagelight/model/panel"
)

// printable escapes whatever in a user's text a terminal would act on.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func printReport(w io.Writer, report *model.Report) {
	const most = 100
	listed := report.Warnings[:min(len(report.Warnings), most)]
	for _, warning := range listed {
		fmt.Fprintln(w, printable(warning.Place()+": warning: "+warning.Reason))
	}
	if more := report.Count - len(listed); more > 0 {
		fmt.Fprintln(w, "and", panel.Count(more, "more warning"))
	}
	for _, notice := range report.Notices {
		if !slices.ContainsFunc(listed, func(w model.Warning) bool { return w.Reason == notice }) {
			fmt.Fprintln(w, "note:", printable(notice))
		}
	}
}

// printedBlocks turns blocks into those that text can show, and leaves out the rest.
func printedBlocks(blocks []panel.Block) (printed []panel.Block) {
	for _, b := range blocks {
		switch {
		case b.Chart != nil:
			printed = append(printed, b.Chart.Table(b.Title))
		case b.Listing != nil:
			printed = append(printed, b.Listing.Tables()...)
		case b.Form != nil && b.Form.Live:
			printed = append(printed, b.Form.Facts(b.Title))
		case b.Form == nil && b.Grid == nil:
			printed = append(printed, b)
		}
	}
	return printed
}

func printPanels(w io.Writer, title string, panels []panel.Panel) error {
	const mostRows = 25
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = printable(cell)
		}
		fmt.Fprintln(out, "  "+strings.Join(cells, "\t"))
	}
	fmt.Fprintln(out, printable(title))
	for _, p := range panels {
		p.Blocks = printedBlocks(p.Blocks)
		if p.Title != "Summary" && len(p.Blocks) > 0 {
			fmt.Fprintf(out, "\n== %s\n", printable(p.Title))
		}
		for _, block := range p.Blocks {
			if block.Title != "" {
				fmt.Fprintf(out, "\n%s\n", printable(block.Title))
			}
			for text := range strings.Lines(block.Text) {
				line(strings.TrimSuffix(text, "\n"))
			}
			if len(block.Columns) > 0 {
				names := make([]string, len(block.Columns))
				for i, column := range block.Columns {
					names[i] = column.Name
				}
				line(names...)
			}
			for _, row := range block.Rows[:min(len(block.Rows), mostRows)] {
				cells := slices.Clone(row.Cells)
				if row.Note != "" {
					cells = append(cells, row.Note)
				}
				line(cells...)
			}
			if len(block.Rows) > mostRows {
				line("and " + panel.Count(len(block.Rows)-mostRows, "more row"))
			}
		}
	}
	return out.Flush()
}
