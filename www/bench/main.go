// Command bench measures the built page in Chromium, beside Konata where
// KONATA_HTML names a build of it. It runs at the root of the repository.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"text/tabwriter"
)

type bench struct {
	dir    string // holds the generated inputs
	runs   int
	konata *viewer // nil without KONATA_HTML
	out    *tabwriter.Writer
}

type suite struct {
	name string
	run  func(*bench) error
}

var suites = []suite{
	{"load", (*bench).loading},
	{"frames", (*bench).frames},
	{"flat", (*bench).flatFrames},
	{"scale", (*bench).scale},
	{"gem5", (*bench).gem5},
	{"search", (*bench).search},
	{"queries", (*bench).queries},
	{"pim", (*bench).pim},
	{"schedule", (*bench).schedules},
	{"schedule-scale", (*bench).scheduleScale},
	{"calyx", (*bench).calyx},
	{"traces", (*bench).traces},
	{"cutlass", (*bench).kernels},
	{"shapes", (*bench).shapes},
	{"reopen", (*bench).reopen},
	{"huge", (*bench).huge},
	{"start", (*bench).startUp},
	{"url", (*bench).fromURL},
	{"export", (*bench).exports},
}

func main() {
	log.SetFlags(0)
	b := &bench{out: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	only := flag.String("only", "", "run the suites that match this `pattern`")
	flag.IntVar(&b.runs, "runs", 3, "take the median of this many runs")
	konataRuns := flag.Int("konata-runs", 3, "and of at most this many of Konata, which take half a minute each")
	flag.StringVar(&b.dir, "inputs", filepath.Join("dist", "bench"), "keep generated inputs in this `folder`")
	flag.Parse()
	if path := os.Getenv("KONATA_HTML"); path != "" {
		b.konata = konata(path, *konataRuns)
	}
	pattern, err := regexp.Compile(*only)
	if err == nil {
		err = os.MkdirAll(b.dir, 0o755)
	}
	for _, suite := range suites {
		if err == nil && pattern.MatchString(suite.name) {
			fmt.Println("\n==", suite.name)
			if err = suite.run(b); err == nil {
				err = b.out.Flush()
			}
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) row(format string, args ...any) { fmt.Fprintf(b.out, format+"\n", args...) }

// compare prints our figure and, if there is one, the peer's and how many times ours it is.
func (b *bench) compare(what, unit string, ours, peers float64) {
	if peers == 0 {
		b.row("%s\t%.1f %s", what, ours, unit)
	} else {
		b.row("%s\t%.1f %s\t%.1f %s\t%.1fx", what, ours, unit, peers, unit, peers/ours)
	}
}

func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[min(int(share*float64(len(values))), len(values)-1)]
}

func median(values []float64) float64 { return quantile(values, 0.5) }
