package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"stagelight/www/browser"
	"stagelight/www/samples/tracegen"
)

// counted matches what must differ between the copies of a trace.
var counted = regexp.MustCompile(`"(?:ts|id)": ?(\d+)`)

// tileTrace repeats the events of a real trace up to a size, each copy a minute after the last.
func tileTrace(to io.Writer, name string, size int) error {
	text, err := os.ReadFile(filepath.Join(shared, "calyx", "corpus", "chrome-trace", name))
	if err != nil {
		return err
	}
	events := regexp.MustCompile(`(?s)"traceEvents": ?\[(.*\})\s*\]`).FindSubmatch(text)[1]
	w, numbers := bufio.NewWriter(to), counted.FindAllSubmatchIndex(events, -1)
	fmt.Fprint(w, "[")
	for copies := 0; copies*len(events) < size; copies++ {
		from := 0
		for _, at := range numbers {
			n, _ := strconv.Atoi(string(events[at[2]:at[3]]))
			fmt.Fprintf(w, "%s%d", events[from:at[2]], n+copies*60_000_000)
			from = at[3]
		}
		fmt.Fprintf(w, "%s,\n", events[from:])
	}
	return w.Flush()
}

// timedView switches to a view, and returns the milliseconds until it is drawn.
const timedView = `(async (title) => {
  const start = performance.now();
  [...document.querySelectorAll("#views button")].find((b) => b.textContent === title).click();
  await stagelight.idle();
  return performance.now() - start;
})(%q)`

const timedSearch = `(async (start) => (await stagelight.search("[Ll]aunch.*7"), performance.now() - start))(performance.now())`

func (b *bench) traces() error {
	const size = 200e6
	type input struct {
		name  string
		write func(io.Writer) error
	}
	inputs := []input{
		{"generated-200.json", func(w io.Writer) error { return tracegen.Chrome(w, size) }},
		{"generated-50.pftrace", func(w io.Writer) error { return tracegen.Perfetto(w, size/4) }},
	}
	for _, name := range []string{"pytorch-alexnet", "chrome116-devtools"} {
		if haveShared() {
			inputs = append(inputs, input{name + "-200.json", func(w io.Writer) error { return tileTrace(w, name+".json", size) }})
		}
	}
	for i, input := range inputs {
		path, err := b.input(input.name, input.write)
		if err != nil {
			return err
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		l, err := b.load(stagelight, path)
		if err != nil {
			return err
		}
		b.row("%s: loaded and drawn\t%.0f ms\t%.0f MB/s\tpeak %.0f MB", input.name, l.Ready, float64(info.Size())/1e3/l.Ready, l.peak)
		if i == 0 {
			if err := stagelight.with(b.exploreTrace, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) exploreTrace(s *session, _ load) error {
	times, err := browser.Eval[[]float64](s.Tab, fmt.Sprintf(gesture, s.surface, -1))
	if err != nil {
		return err
	}
	b.row("  a frame while zooming\t%.1f ms", median(times))
	for _, step := range [...][2]string{
		{"search", timedSearch}, {"flame graph", fmt.Sprintf(timedView, "Flame")}, {"scaled flame graph", fmt.Sprintf(timedView, "Scaled flame")},
	} {
		time, err := browser.Eval[float64](s.Tab, step[1])
		if err != nil {
			return err
		}
		b.row("  %s\t%.0f ms", step[0], time)
	}
	return nil
}
