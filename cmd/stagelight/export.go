package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stagelight/model"
	"stagelight/model/export"
	"stagelight/model/panel"
	"stagelight/viewer"
	"stagelight/viewer/svgpaint"
	"stagelight/viewer/views"
)

type exporter struct {
	input
	to, span, view, table string
	width                 int

	document model.Document
	stored   model.Memory
}

func exportCommand() *cobra.Command {
	var e exporter
	cmd := &cobra.Command{
		Use:   "export --to FORMAT [flags] PATH...",
		Short: "Write a figure, a trace for Perfetto, JSON Lines or a table",
		Long: `Write one document in another format:

  svg       a figure with real text, of --range or of everything
  perfetto  Chrome trace JSON, with flows
  jsonl     one span or stage a line
  folded    stacks for a flame graph
  kanata    a CPU trace; with --range it holds nothing of the other ops
  csv       the table that --table names

Schedules and kernels have further formats, which a wrong name lists.

` + pathsHelp,
		Example: `  stagelight export --to svg --range 1200..1260 -o figure.svg run.log.gz
  stagelight export --to kanata --range 1200..1260 run.log.gz | gzip > cut.log.gz
  stagelight export --to perfetto -o run.json build/pim
  stagelight export --to csv --table "hot spots" run.log.gz`,
		Args: cobra.MinimumNArgs(1),
		RunE: e.run,
	}
	cmd.Flags().StringVar(&e.to, "to", "", "the `FORMAT` to write")
	cmd.Flags().StringVar(&e.span, "range", "", "only what touches the times `START..END`; either may be left out")
	cmd.Flags().StringVar(&e.view, "view", "", "svg: draw the view of this `TITLE` instead of the first")
	cmd.Flags().IntVar(&e.width, "width", viewer.FigureWidth, "svg: the width in `PIXELS`")
	cmd.Flags().StringVar(&e.table, "table", "", "csv: write the table whose name has these `WORDS`")
	e.addFlags(cmd)
	_ = cmd.MarkFlagRequired("to")
	_ = cmd.RegisterFlagCompletionFunc("to", cobra.FixedCompletions([]string{"svg", "perfetto", "jsonl", "folded", "kanata", "csv"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (e *exporter) run(cmd *cobra.Command, paths []string) error {
	const narrowest, widest = 200, 20000
	r, err := export.ParseRange(e.span)
	switch e.to = strings.ToLower(e.to); {
	case err != nil:
		return err
	case e.width < narrowest || e.width > widest:
		return fmt.Errorf("--width must be from %d to %d", narrowest, widest)
	case e.to == "png":
		return errors.New("only the page writes PNG; here, use --to svg")
	}
	e.options.OnlyStacks = strings.HasSuffix(e.to, "folded")
	if err := e.find(cmd, paths); err != nil {
		return err
	}
	group, err := e.only()
	if err != nil {
		return err
	}
	result, err := e.load(group, &e.stored)
	if err != nil {
		return err
	}
	e.document = result.Document
	return e.end(writeOutput(cmd, e.output, func(w io.Writer) error {
		switch e.to {
		case "svg":
			return e.writeFigure(w, path.Base(group.Name), r)
		case "csv":
			return e.writeTable(w, r)
		}
		source, err := export.OpenStored(e.document, &e.stored, e.bar.step("Reading"))
		if err == nil {
			_, err = export.Write(w, source, e.to, r, e.bar.step("Writing"))
		}
		return err
	}))
}

// choose returns the index of the one name that is some words, or else has them all.
func choose(what, words string, names []string) (int, error) {
	var found []int
	for i, name := range names {
		if strings.EqualFold(name, words) {
			return i, nil
		}
		if !slices.ContainsFunc(strings.Fields(strings.ToLower(words)), func(w string) bool { return !strings.Contains(strings.ToLower(name), w) }) {
			found = append(found, i)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	return 0, fmt.Errorf("%s must name one of: %s", what, strings.Join(names, "; "))
}

func (e *exporter) writeFigure(w io.Writer, title string, r export.Range) error {
	all := e.document.(model.Responder).Views()
	titles := make([]string, len(all))
	for i, view := range all {
		titles[i] = view.Title
	}
	index, err := choose("--view", cmp.Or(e.view, titles[0]), titles)
	if err == nil {
		err = e.stored.Require(e.document.(model.Responder), all[index], e.bar.step("Drawing"))
	}
	if err != nil {
		return err
	}
	drawn := views.NewDocument(&viewer.Screen{Settings: viewer.Settings{LabelWidth: float64(e.width) / 4}, Width: e.width, Height: e.width, Scale: 1})
	for _, record := range e.stored.Records {
		drawn.Apply(record, &e.stored)
	}
	drawn.Show(all[index].Kind, time.Time{})
	figure, err := drawn.Viewer().FigureOf(r.Start, r.End, float64(e.width), 1)
	if err != nil {
		return err
	}
	if figure.LeftOut > 0 {
		fmt.Fprintln(e.cmd.ErrOrStderr(), "note: the figure has no room for the last", panel.Count(figure.LeftOut, "row"))
	}
	_, err = w.Write(svgpaint.Append(nil, figure.Scene, title))
	return err
}

func (e *exporter) writeTable(w io.Writer, r export.Range) error {
	panels, err := e.panelsOf(r)
	if err != nil {
		return err
	}
	var tables []panel.Block
	var names []string
	for _, p := range panels {
		for _, block := range p.Blocks {
			if block.Kind == panel.KindTable || block.Kind == panel.KindFacts {
				tables, names = append(tables, block), append(names, strings.TrimSuffix(p.Title+": "+block.Title, ": "))
			}
		}
	}
	index, err := choose("--table", e.table, names)
	if err != nil {
		return err
	}
	return export.CSV(w, tables[index])
}

func (e *exporter) panelsOf(r export.Range) ([]panel.Panel, error) {
	progress := e.bar.step("Analysing")
	if r == export.Everything {
		return filledPanels(e.document, progress)
	}
	source, err := export.OpenStored(e.document, &e.stored, progress)
	if err != nil {
		return nil, err
	}
	if r = source.Bounded(r); r.End <= r.Start && (source.Trace != nil || source.Timeline != nil) {
		return nil, export.ErrEmpty
	}
	place := &panel.Place{Start: r.Start, End: r.End}
	answer, err := e.document.(model.Responder).Answer(model.Query{Name: "range", Place: place}, model.Discard, progress)
	return answer.Panels, err
}
