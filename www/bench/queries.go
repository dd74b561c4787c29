package main

import (
	"fmt"
	"io"
	"path/filepath"

	"stagelight/www/browser"
	"stagelight/www/samples/coregen"
)

func (b *bench) gem5Traces() ([]string, error) {
	generated, err := b.input("generated-200.o3", func(w io.Writer) error { return coregen.WriteO3(w, 1, 200e6) })
	if err != nil || !haveShared() {
		return []string{generated}, err
	}
	tiled, err := b.tiled("gem5-riscv", "gem5-riscv-compiler-test.out.gz", 200)
	return []string{tiled, generated}, err
}

func (b *bench) gem5() error {
	traces, err := b.gem5Traces()
	b.row("\tStagelight\tKonata\tratio")
	for i := 0; i < len(traces) && err == nil; i++ {
		err = b.compareLoads(traces[i], i == 0) // Konata refuses the generated trace's deps records
	}
	return err
}

// timed runs an expression and returns its milliseconds, and the longest time for which the page did not respond.
const timed = `(async () => {
  let last = performance.now(), stall = 0;
  const start = last, timer = setInterval(() => { stall = Math.max(stall, performance.now() - last); last = performance.now(); }, 4);
  await (%s);
  clearInterval(timer);
  return [performance.now() - start, stall];
})()`

const konataSearch = `(async (pattern) => {
  const until = async (test) => { while (!test()) await new Promise((done) => setTimeout(done, 10)); };
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "F1", bubbles: true }));
  await until(() => document.querySelector(".command-palette input"));
  const input = document.querySelector(".command-palette input");
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, "f " + pattern);
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  await until(() => document.body.textContent.includes(pattern + '" was not found'));
})(%q)`

// searches returns the time of each search, in a fresh page.
func searches(v *viewer, expression, path string, patterns ...string) ([]float64, error) {
	times := make([]float64, len(patterns))
	if v == nil {
		return times, nil
	}
	return times, v.with(func(s *session, _ load) error {
		for i, pattern := range patterns {
			result, err := browser.Eval[[2]float64](s.Tab, fmt.Sprintf(timed, fmt.Sprintf(expression, pattern)))
			if times[i] = result[0]; err != nil {
				return err
			}
		}
		return nil
	}, path)
}

func (b *bench) search() error {
	path, err := b.generated(100)
	if haveShared() {
		path, err = b.tiled("rsd-dhrystone", "rsd-dhrystone.log.gz", 100)
	}
	if err != nil {
		return err
	}
	patterns := []string{"nowhere", `[q-z]{7}\d{3}`}
	ours, err := searches(stagelight, "stagelight.search(%q)", path, patterns...)
	if err != nil {
		return err
	}
	theirs, err := searches(b.konata, konataSearch, path, patterns...)
	b.row("\tStagelight\tKonata\tratio")
	for i, pattern := range patterns {
		b.compare(filepath.Base(path)+": "+pattern, "ms", ours[i], theirs[i])
	}
	return err
}

// questions are asked in this order, as a user would; the first also pays for the worker's index.
var questions = []struct{ name, expression string }{
	{"tables", `(document.querySelector("[data-action=sidebar]").click(), [...document.querySelectorAll("#panel-tabs button")].find((b) => b.title === "Hot spots").click())`},
	{"whole range", `(dispatchEvent(new KeyboardEvent("keydown", { key: "f" })), await stagelight.idle(), [["down", 370], ["move", 1120], ["up", 1120]].forEach(([type, clientX]) =>
		document.getElementById("stage").dispatchEvent(new PointerEvent("pointer" + type, { clientX, clientY: 102 }))))`},
	{"hide flushed", `dispatchEvent(new KeyboardEvent("keydown", { key: "h" }))`},
	{"counters", `dispatchEvent(new KeyboardEvent("keydown", { key: "c" }))`},
}

func (b *bench) queries() error {
	traces, err := b.largeTraces()
	if err != nil {
		return err
	}
	gem5, err := b.gem5Traces()
	b.row("\ttime\tload time\tratio\tlongest stall of the page")
	for _, path := range append(traces, gem5...) {
		if err != nil {
			return err
		}
		err = stagelight.with(func(s *session, l load) error {
			for _, q := range questions {
				result, err := browser.Eval[[2]float64](s.Tab, fmt.Sprintf(timed, "("+q.expression+", stagelight.idle())"))
				if err != nil {
					return err
				}
				b.row("%s: %s\t%.0f ms\t%.0f ms\t%.2f\t%.0f ms", filepath.Base(path), q.name, result[0], l.Ready, result[0]/l.Ready, result[1])
			}
			return nil
		}, path)
	}
	return err
}
