package main

import (
	"fmt"
	"io"

	"stagelight/model/schedule"
	"stagelight/www/browser"
)

func init() { suites = append(suites, suite{"schedule", (*bench).schedule}) }

// sappMilliseconds is the CPU time that SAPP-PPB took to simulate 16 x 4 x 128 with
// communication, without plotting, on a 2-core AMD EPYC. It is a record: SAPP-PPB is not run here.
const sappMilliseconds = 23_500

type scheduleSize struct {
	method                schedule.Method
	ranks, chunks, micros int
}

func (s scheduleSize) design() *schedule.Design {
	d := schedule.NewDesign()
	d.Method, d.Ranks, d.Chunks, d.Micros, d.Transfers = s.method, s.ranks, s.chunks, s.micros, s.method.DefaultReading()
	d.Values[schedule.ForwardTime] = schedule.Scalar(1)
	return &d
}

func (s scheduleSize) String() string {
	return fmt.Sprintf("%s-%dx%dx%d", s.method.Key(), s.ranks, s.chunks, s.micros)
}

// retype changes a field of the design as a key would, and returns the milliseconds until the new picture is drawn.
const retype = `(async (name, value) => {
  const field = document.querySelector("[name=" + name + "]"), before = JSON.stringify(await stagelight.summary()), start = performance.now();
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await stagelight.idle();
  const time = performance.now() - start, after = await stagelight.summary();
  if (after.error || JSON.stringify(after) === before) throw new Error(name + " = " + value + " gives no new schedule");
  return time;
})(%q, "%v")`

// edits returns the median time of edits to a design, which take turns to change
// the order and a cost, and the peak memory of the page from the load on.
func (b *bench) edits(size scheduleSize, count int) (l load, milliseconds float64, err error) {
	path, err := b.input(size.String()+".json", size.design().WriteJSON)
	if err != nil {
		return l, 0, err
	}
	s, err := stagelight.start()
	if err != nil {
		return l, 0, err
	}
	defer s.Close()
	memory, err := watchMemory(s.Tab)
	if err != nil {
		return l, 0, err
	}
	l, err = s.open(path)
	times := make([]float64, count)
	for i := 0; i < count && err == nil; i++ {
		script := fmt.Sprintf(retype, "comm_time", 0.11+float64(i)/100)
		if i%2 == 1 {
			script = fmt.Sprintf(retype, "micro_num", size.micros+size.ranks*((i+1)/2%2))
		}
		times[i], err = browser.Eval[float64](s.Tab, script)
	}
	l.peak, _ = memory()
	return l, median(times), err
}

func (b *bench) schedule() error {
	b.row("with communication\tblocks\topened and drawn\tedited and drawn\tpage's peak memory\tstats --json\tits peak memory")
	edited := map[scheduleSize]float64{}
	small, large, tenth := scheduleSize{schedule.Interleaved, 16, 4, 128}, scheduleSize{schedule.Interleaved, 64, 4, 1280}, scheduleSize{schedule.Interleaved, 64, 4, 128}
	for _, size := range []scheduleSize{small, {schedule.Interleaved, 64, 4, 1024}, tenth, large, {schedule.DualPipeV, 24, 2, 600}} {
		blocks := len(schedule.Simulate(*size.design()).Blocks)
		l, milliseconds, err := b.edits(size, min(max(2_000_000/blocks, 5), 15))
		if err != nil {
			return err
		}
		path, _ := b.input(size.String()+".json", func(io.Writer) error { return nil })
		command, peak, err := b.command("dist/stagelight", "stats", "--json", path)
		if edited[size] = milliseconds; err != nil {
			return err
		}
		b.row("%v\t%d\t%.0f ms\t%.0f ms\t%.0f MB\t%.0f ms\t%.0f MB", size, blocks, l.Ready, milliseconds, l.peak, command, peak)
	}
	b.row("\nten times the micro-batches, edited and drawn\t%.1fx the time", edited[large]/edited[tenth])
	b.row("%v against SAPP-PPB's recorded %d ms\t%.0fx", small, sappMilliseconds, sappMilliseconds/edited[small])
	return nil
}
