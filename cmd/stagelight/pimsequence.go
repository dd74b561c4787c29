package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"stagelight/model/pim"
	"stagelight/model/pim/sequence"
	pimfile "stagelight/parse/pim"
	"stagelight/parse/unpack"
)

// pimSequenceCommand stands in for Raptor's pim_sequence_diagram.py.
func pimSequenceCommand() *cobra.Command {
	var cores, format, output string
	var all bool
	cmd := &cobra.Command{
		Use:   "pim-sequence DIR (--cores N... | --all-cores)",
		Short: "Write the sequence diagram of a PIM program, as text for sequencediagram.org",
		// pflag has no flag that takes several arguments, so they are joined before it sees them.
		DisableFlagParsing: true,
	}
	flags := cmd.Flags()
	flags.StringVar(&cores, "cores", "", "show the cores `N...`, in this order")
	flags.BoolVar(&all, "all-cores", false, "show every core that has code, by id")
	flags.StringVar(&format, "format", "auto", "read files of this `KIND`: json, pim, or auto for JSON where a core has both")
	flags.StringVarP(&output, "output", "o", "", "write to `FILE` instead of standard output")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := flags.Parse(scriptArguments(flags, args)); err != nil {
			return err
		}
		switch {
		case flags.Changed("help"):
			return cmd.Help()
		case flags.NArg() != 1:
			return fmt.Errorf("pim-sequence takes one folder, not %d", flags.NArg())
		case flags.Changed("cores") == all:
			return errors.New("give either --cores or --all-cores")
		case flags.Changed("cores") && cores == "":
			return errors.New("--cores needs at least one core id")
		case !slices.Contains([]string{"auto", "json", "pim"}, format):
			return fmt.Errorf("--format must be auto, json or pim, not %q", format)
		}
		diagram, err := buildSequence(flags.Arg(0), format, strings.Fields(cores))
		if err != nil {
			return err
		}
		return writeOutput(cmd, output, diagram.WriteText)
	}
	return cmd
}

// scriptArguments rewrites what Python's argparse allows into what pflag does:
// flags cut to a prefix, and the ids after --cores as arguments of their own.
func scriptArguments(flags *pflag.FlagSet, args []string) []string {
	var rewritten []string
	for len(args) > 0 && args[0] != "--" {
		arg := args[0]
		args = args[1:]
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") && name != "--" {
			// No two flags start with the same letter.
			flags.VisitAll(func(f *pflag.Flag) {
				if strings.HasPrefix("--"+f.Name, name) {
					arg = "--" + f.Name + arg[len(name):]
				}
			})
		}
		if arg == "--cores" {
			for arg += "="; len(args) > 0 && isInteger(args[0]); args = args[1:] {
				arg += args[0] + " "
			}
		}
		rewritten = append(rewritten, arg)
	}
	return append(rewritten, args...)
}

func isInteger(arg string) bool {
	_, err := strconv.Atoi(strings.TrimSpace(arg))
	return !errors.Is(err, strconv.ErrSyntax)
}

// buildSequence lays out the chosen cores of a folder, or all if none is chosen.
func buildSequence(dir, format string, chosen []string) (*sequence.Diagram, error) {
	var ids []int32
	for _, text := range chosen {
		id, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return nil, fmt.Errorf("--cores: %q is not a core id", text)
		}
		ids = append(ids, int32(id))
	}
	program, err := readCores(dir, format)
	if err != nil {
		return nil, err
	}
	if ids == nil {
		ids = program.Used()
	}
	diagram, err := sequence.Build(program, ids)
	if err != nil {
		return nil, fmt.Errorf("--cores: %w", err)
	}
	return diagram, diagram.Unmatched()
}

// coreFiles lists the files to read. Like the script, it knows only lower-case
// names and prefers JSON; unlike it, it does so core by core, and so loses none.
func coreFiles(dir, format string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	hasJSON := map[string]bool{}
	for _, kind := range []string{"json", "pim"} {
		for _, entry := range entries {
			digits, _, ok := pimfile.CoreFile(entry.Name())
			if !ok || entry.Name() != "core_"+digits+"."+kind || format != "auto" && format != kind {
				continue
			}
			if id := strings.TrimLeft(digits, "0"); kind == "json" || !hasJSON[id] {
				hasJSON[id] = kind == "json"
				names = append(names, filepath.Join(dir, entry.Name()))
			}
		}
	}
	if names == nil {
		return nil, fmt.Errorf("%s: no core_*.%s files found", dir, strings.Replace(format, "auto", "json or core_*.pim", 1))
	}
	return names, nil
}

// readCores reads the files of a folder in parallel. Of several errors it returns the first by name.
func readCores(dir, format string) (*pim.Program, error) {
	names, err := coreFiles(dir, format)
	if err != nil {
		return nil, err
	}
	loader := pimfile.Loader{Strict: true}
	failures := make([]error, len(names))
	var group errgroup.Group
	// Each reader keeps room for the longest core that it has met, so more would cost memory.
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for i, name := range names {
		group.Go(func() error {
			failures[i] = addCore(&loader, name)
			return failures[i]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(failures...)
	}
	result, err := loader.Finish()
	if err != nil {
		return nil, err
	}
	return result.Program, nil
}

func addCore(loader *pimfile.Loader, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	var in io.Reader = file
	if filepath.Ext(name) == ".json" {
		in = unpack.Text(bufio.NewReaderSize(file, 64<<10))
	}
	return errors.Join(loader.Add(filepath.ToSlash(name), in), file.Close())
}
