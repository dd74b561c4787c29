// Command stagelight reads the files that the viewer reads, with the same code,
// and prints what it finds.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// version is set by the build.
var version = "dev"

// errFaulty ends a command whose result is written, but whose input deadlocks.
var errFaulty = errors.New("the input does not run to its end")

func main() { os.Exit(execute(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// execute runs the command and returns its exit status.
func execute(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "stagelight",
		Short: "See where the cycles go",
		Long: `Stagelight shows where the cycles go, in CPU pipeline traces, PIM programs, training schedules,
Calyx runs, Chrome traces and CUTLASS kernels. This command reads what the page reads, and uses no network.`,
		Example: `  stagelight html -o report.html run.log.gz     # the viewer and the trace, in one file
  stagelight stats run.log.gz
  stagelight export --to svg --range 1200..1260 -o figure.svg run.log.gz
  source <(stagelight completion bash)`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(statsCommand(), exportCommand(), htmlCommand(), pimSequenceCommand(), calyxPathsCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.Execute(); {
	case err == nil:
		return 0
	case errors.Is(err, errFaulty):
		return 1
	default:
		fmt.Fprint(stderr, "stagelight: ")
		for line := range strings.Lines(strings.ReplaceAll(err.Error(), "\n\t", "\n  ")) { // cobra indents its suggestions
			fmt.Fprintln(stderr, printable(strings.TrimSuffix(line, "\n")))
		}
		return 2
	}
}
