package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"

	"stagelight/model/pim"
	"stagelight/www/browser"
	"stagelight/www/samples/pimgen"
)

// shapes are inputs that no simulator means to write, with n of the awkward thing.
var shapes = []struct {
	name  string
	write func(w io.Writer, n int) error
}{
	{"stages-of-one-op.log", func(w io.Writer, n int) error {
		fmt.Fprint(w, "Kanata\t0004\nC=\t0\nI\t0\t0\t0\n")
		for i := range n {
			fmt.Fprintf(w, "S\t0\t0\ts%d\nC\t%d\n", i%7, 1+i%3)
		}
		_, err := fmt.Fprint(w, "R\t0\t0\t0\n")
		return err
	}},
	{"ops-that-never-retire.log", opsOf("I\t%d\t%[1]d\t0\nL\t%[1]d\t0\t%[1]x: add\nS\t%[1]d\t0\tF\nC\t1\n")},
	{"stage-names.log", opsOf("I\t%d\t%[1]d\t0\nS\t%[1]d\t0\ts%[1]d\nC\t1\nR\t%[1]d\t%[1]d\t0\n")},
	{"overlapping-spans.json", func(w io.Writer, n int) error {
		random := rand.New(rand.NewPCG(1, 2))
		fmt.Fprint(w, "[")
		for i := range n {
			fmt.Fprintf(w, `{"ph":"X","name":"s%d","pid":1,"tid":1,"ts":%d,"dur":%d},`+"\n", i%50, i, n+random.IntN(n))
		}
		return nil
	}},
	{"span-names.json", func(w io.Writer, n int) error {
		fmt.Fprint(w, "[")
		for i := range n {
			fmt.Fprintf(w, `{"ph":"X","name":"request %d","pid":1,"tid":%d,"ts":%d,"dur":%d},`+"\n", i, i%16, i, 1+i%13)
		}
		return nil
	}},
	{"different-stacks.folded", func(w io.Writer, n int) error {
		for i := range n {
			fmt.Fprintf(w, "main;module%d;function%d %d\n", i%1000, i, 1+i%97)
		}
		return nil
	}},
	{"bytes-of-control.futil", func(w io.Writer, n int) error {
		fmt.Fprint(w, "component main() -> () { cells { r = std_reg(1); } wires { group g { g[done] = r.done; } } control { seq {\n")
		for range n / 25 {
			fmt.Fprint(w, "par { g; seq { g; g; } }\n")
		}
		_, err := fmt.Fprint(w, "} } }\n")
		return err
	}},
	{"thousands-of-cores.pim.json", func(w io.Writer, n int) error {
		program := &pim.Program{}
		for id, cores := int32(0), int32(n*1024/1e6); id < cores; id++ { // a chain that passes 500 blocks along
			core := pim.Core{ID: id}
			for block := range int32(500) {
				if id > 0 {
					core.Code = append(core.Code, pim.Instr{Op: pim.Recv, A: id - 1, D: 64 + block%9})
				}
				if id < cores-1 {
					core.Code = append(core.Code, pim.Instr{Op: pim.Send, A: id + 1, D: 64 + block%9})
				}
			}
			program.Cores = append(program.Cores, core)
		}
		data, err := pimgen.SingleFile(program)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	}},
}

func opsOf(lines string) func(io.Writer, int) error {
	return func(w io.Writer, n int) error {
		_, err := fmt.Fprint(w, "Kanata\t0004\nC=\t0\n")
		for i := range n {
			fmt.Fprintf(w, lines, i)
		}
		return err
	}
}

// explore does what a user would, and returns the milliseconds of each step and then the page's longest task since it opened.
// The fit ends with its last frame; the worker may still be building its index then. The first hit is that of a letter.
const explore = `(async () => {
  const stage = document.getElementById("stage"), times = [];
  const step = async (act, done = stagelight.idle) => { const start = performance.now(); await act(); await done(); await done(); times.push(performance.now() - start); };
  const point = (type) => stage.dispatchEvent(new PointerEvent(type, { clientX: 420, clientY: 150 }));
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const press = (key, more) => dispatchEvent(new KeyboardEvent("keydown", { key, ...more }));
  const pressed = performance.now();
  let frame = pressed;
  addEventListener("stagelight-frame", () => { frame = performance.now(); });
  for (press("f"); performance.now() - frame < 300; ) await sleep(10);
  times.push(frame - pressed);
  await stagelight.idle();
  press("f", { ctrlKey: true });
  await stagelight.idle();
  const field = document.querySelector("[name=pattern]");
  await step(() => ((field.value = "[a-z]"), field.form.requestSubmit()), async () => {
    while (!/F3: next|No hits/.test(document.getElementById("panel").textContent)) await sleep(1);
  });
  press("Escape");
  await stagelight.idle();
  await step(() => stagelight.search("nowhere"));
  await step(() => [...document.querySelectorAll("#panel-tabs button")][2].click());
  await step(() => (press("r"), ["pointermove", "pointerdown", "pointerup"].forEach(point)));
  const tasks = await new Promise((resolve) => {
    new PerformanceObserver((list) => resolve(list.getEntries())).observe({ type: "longtask", buffered: true });
    setTimeout(resolve, 200, []);
  });
  return [...times, Math.max(0, ...tasks.filter(({ startTime }) => startTime > window.chosenAt).map(({ duration }) => duration))];
})()`

const exploreHeader = "\tloaded\tpeak memory\tfit\tfirst hit\tno hit\tfirst analysis\tclick\tlongest task"

func (b *bench) exploreRow(name, path string) error {
	return stagelight.with(func(s *session, l load) error {
		t, err := browser.Eval[[6]float64](s.Tab, explore)
		b.row("%s\t%.0f ms\t%.0f MB\t%.0f ms\t%.0f ms\t%.0f ms\t%.0f ms\t%.0f ms\t%.0f ms", name, l.Ready, l.peak, t[0], t[1], t[2], t[3], t[4], t[5])
		return err
	}, path)
}

func (b *bench) shapes() error {
	b.row(exploreHeader)
	for _, shape := range shapes {
		for _, n := range []int{1e5, 1e6} {
			name := fmt.Sprint(n, "-", shape.name)
			path, err := b.input(name, func(w io.Writer) error {
				buffered := bufio.NewWriter(w)
				return errors.Join(shape.write(buffered, n), buffered.Flush())
			})
			if err == nil {
				err = b.exploreRow(name, path)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}
