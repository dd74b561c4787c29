package main

import (
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"stagelight/model"
	"stagelight/model/calyx"
	"stagelight/parse"
)

type calyxPaths struct {
	numberPositions            bool
	descriptors, threads, emit string
	roots                      []string
}

func calyxPathsCommand() *cobra.Command {
	var c calyxPaths
	cmd := &cobra.Command{
		Use:   "calyx-paths [flags] FILE.futil",
		Short: "Name the enables of a Calyx program as its compiler does",
		Long: `Name the enables of a Calyx program as the compiler's pass uniquefy-enables does,
and write their path descriptors, their threads, or the rewritten program.

With no file to write, both JSON objects go to standard output, descriptors first.
A FILE of - is standard input or output.
Exit status: 0 done, 2 bad usage or unreadable input.`,
		Example: "  stagelight calyx-paths main.futil --number-positions --path-descriptor-json path-descriptors.json\n  stagelight calyx-paths main.futil --emit -",
		Args:    cobra.ExactArgs(1),
		RunE:    c.run,
	}
	cmd.Flags().BoolVar(&c.numberPositions, "number-positions", false, "first give out position ids, as the profiler's flow does")
	cmd.Flags().StringVar(&c.descriptors, "path-descriptor-json", "", "write the path descriptors to `FILE`")
	cmd.Flags().StringVar(&c.threads, "par-thread-json", "", "write the thread ids to `FILE`")
	cmd.Flags().StringVar(&c.emit, "emit", "", "write the rewritten program to `FILE`")
	cmd.Flags().StringArrayVarP(&c.roots, "lib-path", "l", nil, "look for imports in `DIR` too")
	return cmd
}

func (c *calyxPaths) run(cmd *cobra.Command, args []string) error {
	var report model.Report
	program, err := parse.CalyxProgram(inputFile(cmd, args[0]), func(path string) parse.File { return inputFile(cmd, path) }, c.roots, &report)
	if err != nil {
		return err
	}
	printReport(cmd.ErrOrStderr(), &report)
	if c.numberPositions {
		program.NumberPositions()
	}
	program.Uniquefy()
	paths, threads := map[string]calyx.Paths{}, map[string]calyx.Threads{}
	for _, component := range program.Components() {
		paths[component.Name], threads[component.Name] = component.Paths(), component.Threads()
	}
	if c.descriptors+c.threads+c.emit == "" {
		c.descriptors, c.threads = "-", "-"
	}
	asJSON := func(v any) func() ([]byte, error) {
		return func() ([]byte, error) { return model.JSON(v, jsontext.WithIndent("  ")) }
	}
	for _, output := range []struct {
		path string
		text func() ([]byte, error)
	}{
		{c.descriptors, asJSON(paths)},
		{c.threads, asJSON(threads)},
		{c.emit, func() ([]byte, error) { return []byte(program.Emit()), nil }},
	} {
		switch output.path {
		case "":
			continue
		case "-":
			output.path = ""
		}
		if err := writeOutput(cmd, output.path, func(w io.Writer) error {
			text, err := output.text()
			if err == nil {
				_, err = w.Write(text)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
