package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"stagelight/model"
	"stagelight/parse"
)

type stats struct {
	options parse.Options
	asJSON  bool
	output  string
	stuck   bool // some input deadlocks
}

func statsCommand() *cobra.Command {
	var s stats
	cmd := &cobra.Command{
		Use:   "stats [flags] PATH...",
		Short: "Print the summary and the analyses of a trace or a program",
		Long: `Print the summary and the analyses of a trace or a program.

PATH is a file, a folder or an archive; - is standard input. Several documents
get a summary each. Warnings go to standard error.
Exit status: 0 done, 1 the input deadlocks, 2 bad usage or unreadable input.`,
		Example: "  stagelight stats run.log.gz\n  stagelight stats --json build/pim arch.json\n  ./simulator | stagelight stats -",
		Args:    cobra.MinimumNArgs(1),
		RunE:    s.run,
	}
	cmd.Flags().BoolVar(&s.asJSON, "json", false, "print the summary alone, as JSON")
	cmd.Flags().BoolVar(&s.options.ZeroWidths, "zero-widths", false, "PIM: take widths as 0 until a core's first setbw, as pimsim-nn does")
	cmd.Flags().Int64Var(&s.options.TicksPerCycle, "ticks-per-cycle", 0, "gem5: take `N` ticks for a cycle instead of inferring them")
	cmd.Flags().StringVarP(&s.output, "output", "o", "", "write to `FILE` instead of standard output")
	return cmd
}

func (s *stats) run(cmd *cobra.Command, paths []string) error {
	if s.options.TicksPerCycle < 0 {
		return errors.New("--ticks-per-cycle must be positive")
	}
	if len(paths) > 1 && slices.Contains(paths, "-") {
		return errors.New("standard input (-) must be the only path")
	}
	files, err := inputFiles(cmd, paths)
	if err != nil {
		return err
	}
	s.options.Follow = func(path string) parse.File { return inputFile(cmd, path) }
	err = writeOutput(cmd, s.output, func(w io.Writer) error {
		for _, group := range parse.Plan(files) {
			if err := s.print(w, cmd.ErrOrStderr(), group.Name, group.Of(files)); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && s.stuck {
		return errFaulty
	}
	return err
}

func (s *stats) print(w, stderr io.Writer, name string, files []parse.File) error {
	sink := model.Discard
	if !s.asJSON {
		sink = &model.Memory{} // for the analyses to read
	}
	result, err := parse.Load(files, s.options, sink)
	if err != nil {
		return err
	}
	printReport(stderr, result.Report())
	if run, ok := result.Document.(model.Run); ok && run.Stuck() {
		s.stuck = true
	}
	if !s.asJSON {
		if err := fillPanels(result.Document); err != nil {
			return err
		}
		return printPanels(w, name+" ("+result.Format+")", result.Panels())
	}
	text, err := model.JSON(result.Summary(), jsontext.WithIndent("  "))
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", text)
	}
	return err
}

// fillPanels asks for the panels that the page would fill only when they are looked at.
func fillPanels(document model.Document) error {
	for i := range document.Panels() {
		if name := document.Panels()[i].Query; name != "" {
			if _, err := document.(model.Responder).Answer(model.Query{Name: name}, model.Discard, func(float64) error { return nil }); err != nil {
				return err
			}
		}
	}
	return nil
}
