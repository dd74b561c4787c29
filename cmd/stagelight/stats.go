package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/parse"
)

type stats struct {
	input
	asJSON bool
}

func statsCommand() *cobra.Command {
	var s stats
	cmd := &cobra.Command{
		Use:     "stats [flags] PATH...",
		Short:   "Print the summary and the analyses of a trace or a program",
		Long:    "Print the summary and the analyses of each document.\n\n" + pathsHelp,
		Example: "  stagelight stats run.log.gz\n  stagelight stats --json build/pim arch.json\n  ./simulator | stagelight stats -",
		Args:    cobra.MinimumNArgs(1),
		RunE:    s.run,
	}
	cmd.Flags().BoolVar(&s.asJSON, "json", false, "print the summary alone, as JSON")
	s.addFlags(cmd)
	return cmd
}

func (s *stats) run(cmd *cobra.Command, paths []string) error {
	s.options.OnlyPanels = true
	if err := s.find(cmd, paths); err != nil {
		return err
	}
	return s.end(writeOutput(cmd, s.output, func(w io.Writer) error {
		var failures []error
		for _, group := range parse.Plan(s.files) {
			failures = append(failures, s.print(w, group))
		}
		return errors.Join(failures...)
	}))
}

func (s *stats) print(w io.Writer, group parse.Group) error {
	sink := model.Discard
	if !s.asJSON {
		sink = &model.Memory{} // for the analyses to read
	}
	result, err := s.load(group, sink)
	if err != nil {
		return err
	}
	if !s.asJSON {
		panels, err := filledPanels(result.Document, s.bar.step("Analysing"))
		if s.bar.clear(); err != nil {
			return err
		}
		return printPanels(w, group.Name+" ("+result.Format+")", panels)
	}
	text, err := model.JSON(result.Summary(), jsontext.WithIndent("  "))
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", text)
	}
	return err
}

// filledPanels also asks for the panels that the page would fill only when they are looked at.
func filledPanels(document model.Document, progress model.Progress) ([]panel.Panel, error) {
	var answers []panel.Panel
	panels := document.Panels()
	for i := range panels {
		if name := panels[i].Query; name != "" {
			answer, err := document.(model.Responder).Answer(model.Query{Name: name}, model.Discard, progress)
			if err != nil {
				return nil, err
			}
			answers, panels = append(answers, answer.Panels...), document.Panels() // one answer may fill several
		}
	}
	for _, answer := range answers {
		if i := slices.IndexFunc(panels, func(p panel.Panel) bool { return p.Title == answer.Title }); i >= 0 {
			panels[i] = answer
		}
	}
	return panels, nil
}
