package main

import (
	"fmt"
	"time"

	"stagelight/model/schedule"
	"stagelight/www/browser"
)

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

// timeEdits returns the median time of edits to a design, which take turns to change
// the order and a cost, and the peak memory of the page from the load on.
func timeEdits(path string, size scheduleSize, count int) (l load, milliseconds float64, err error) {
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
		time.Sleep(150 * time.Millisecond) // as between keys
		times[i], err = browser.Eval[float64](s.Tab, script)
	}
	l.peak, _ = memory()
	return l, median(times), err
}

// scheduleRows prints a row for each size, and returns the times of their edits.
func (b *bench) scheduleRows(sizes ...scheduleSize) ([]float64, error) {
	b.row("with communication\tblocks\topened and drawn\tedited and drawn\tpage's peak memory\tstats --json\tits peak memory")
	edited := make([]float64, len(sizes))
	for i, size := range sizes {
		path, err := b.input(size.String()+".json", size.design().WriteJSON)
		if err != nil {
			return nil, err
		}
		blocks := len(schedule.Simulate(*size.design()).Blocks)
		var l load
		if l, edited[i], err = timeEdits(path, size, min(max(2_000_000/blocks, 5), 21)); err != nil {
			return nil, err
		}
		command, peak, err := b.command("dist/stagelight", "stats", "--json", path)
		if err != nil {
			return nil, err
		}
		b.row("%v\t%d\t%.0f ms\t%.0f ms\t%.0f MB\t%.0f ms\t%.0f MB", size, blocks, l.Ready, edited[i], l.peak, command, peak)
	}
	return edited, nil
}

func (b *bench) schedules() error {
	edited, err := b.scheduleRows(scheduleSize{schedule.Interleaved, 16, 4, 128}, scheduleSize{schedule.Interleaved, 64, 4, 1024}, scheduleSize{schedule.DualPipeV, 24, 2, 600})
	if err == nil {
		b.row("\nAn edit of the first is %.0f times as fast as SAPP-PPB's recorded %d ms.", sappMilliseconds/edited[0], sappMilliseconds)
	}
	return err
}

func (b *bench) scheduleScale() error {
	edited, err := b.scheduleRows(scheduleSize{schedule.Interleaved, 32, 4, 288}, scheduleSize{schedule.Interleaved, 32, 4, 2880})
	if err == nil {
		b.row("\nTen times the micro-batches take %.1f times as long.", edited[1]/edited[0])
	}
	return err
}
