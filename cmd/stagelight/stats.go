package main

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"stagelight/model"
	"stagelight/parse"
)

func statsCommand() *cobra.Command {
	var asJSON bool
	var output string
	cmd := &cobra.Command{
		Use:   "stats [--json] [-o FILE] PATH...",
		Short: "Print a summary of a trace",
		Long: "Print a summary of a trace. Warnings go to standard error.\n" +
			"Each further trace gets a summary of its own; - is standard input.",
		Example: "  stagelight stats run.log.gz\n  ./simulator | stagelight stats --json -",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return writeOutput(cmd, output, func(w io.Writer) error {
				for _, path := range paths {
					result, err := parse.Load(inputFile(cmd, path), model.Discard)
					if err != nil {
						return err
					}
					printReport(cmd.ErrOrStderr(), &result.Report)
					if asJSON {
						err = printJSON(w, result.Summary())
					} else {
						err = printPanels(w, path+" ("+result.Format+")", result.Panels())
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE` instead of standard output")
	return cmd
}

func printJSON(w io.Writer, v any) error {
	text, err := model.JSON(v, jsontext.WithIndent("  "))
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", text)
	}
	return err
}
