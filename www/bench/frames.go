package main

import (
	"fmt"
	"path/filepath"

	"stagelight/www/browser"
)

// gesture sends one wheel event per frame, and returns the times between frames.
// Zooming goes out (1) or in (-1) for 30 frames and back, as a trackpad's pinch does.
const gesture = `(async (surface, zooms) => {
  const times = [];
  for (let i = 0, before; i <= 120; i++) {
    const deltaY = !zooms ? 120 : zooms * (i %% 60 < 30 ? 20 : -20);
    surface.dispatchEvent(new WheelEvent("wheel", { deltaY, ctrlKey: zooms !== 0, clientX: 560, clientY: 200, bubbles: true, cancelable: true }));
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    if (before) times.push(now - before);
    before = now;
  }
  return times;
})(document.querySelector(%q), %d)`

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v / float64(len(values))
	}
	return sum
}

// gestures returns the frame times while scrolling and while zooming, and what the load cost.
func gestures(v *viewer, paths ...string) (times [2][]float64, loaded load, err error) {
	if v == nil {
		return times, loaded, nil
	}
	err = v.with(func(s *session, l load) error {
		loaded = l
		for i := 0; i < len(times) && err == nil; i++ {
			times[i], err = browser.Eval[[]float64](s.Tab, fmt.Sprintf(gesture, s.surface, i))
		}
		return err
	}, paths...)
	return times, loaded, err
}

func (b *bench) frames() error { return b.compareFrames(stagelight, b.konata) }

// flatFrames measures the 2D canvas.
func (b *bench) flatFrames() error {
	gem5, err := b.gem5Traces()
	if err != nil {
		return err
	}
	return b.compareFrames(stagelight.withoutGPU(), b.konata.withoutGPU(), gem5[0])
}

func (b *bench) compareFrames(viewer, peer *viewer, more ...string) error {
	traces, err := b.largeTraces()
	if err != nil {
		return err
	}
	b.row("\tStagelight\tKonata\tratio")
	for _, path := range append(traces, more...) {
		ours, _, err := gestures(viewer, path)
		if err != nil {
			return err
		}
		ourLoad, err := b.load(viewer, path)
		if err != nil {
			return err
		}
		theirs, theirLoad, err := gestures(peer, path)
		if err != nil {
			return err
		}
		b.compare(filepath.Base(path)+": loaded and drawn", "ms", ourLoad.Ready, theirLoad.Ready)
		for i, what := range []string{"scrolling", "zooming"} {
			b.compare(filepath.Base(path)+": median frame, "+what, "ms", median(ours[i]), median(theirs[i]))
			b.compare(filepath.Base(path)+": mean frame, "+what, "ms", mean(ours[i]), mean(theirs[i]))
		}
	}
	return nil
}

// sweep scrolls a little at each zoom, from the whole document inwards by factors
// of two, and returns for each the times that Go took to build the frames.
const sweep = `(async () => {
  const stage = document.getElementById("stage"), levels = [];
  const wheel = (deltaY, ctrlKey) =>
    stage.dispatchEvent(new WheelEvent("wheel", { deltaY, ctrlKey, clientX: 980, clientY: 500, cancelable: true }));
  let last;
  addEventListener("stagelight-frame", (event) => { last = event.detail.milliseconds; });
  dispatchEvent(new KeyboardEvent("keydown", { key: "f" }));
  await stagelight.idle();
  for (let before; ; wheel(-35, true), wheel(-35, true)) {
    const { start, end, rows } = await stagelight.getView(), size = ((end - start) * rows).toPrecision(6);
    if (size === before || Math.max(end - start, rows) < 20) break;
    before = size;
    const times = [];
    for (let i = 0; i < 9; i++) {
      wheel(i < 5 ? 20 : -25, false);
      await stagelight.idle();
      times.push(last);
    }
    levels.push(times);
  }
  return levels;
})()`

const countIdleFrames = `new Promise((resolve) => {
  let frames = 0;
  addEventListener("stagelight-frame", () => frames++);
  setTimeout(() => resolve(frames), 2000);
})`

// sweepRow prints a load, the frames that follow it unasked, and Go's time per frame over all zooms.
func (b *bench) sweepRow(name string, s *session, l load) error {
	idle, err := browser.Eval[int](s.Tab, countIdleFrames)
	if err != nil {
		return err
	}
	levels, err := browser.Eval[[][]float64](s.Tab, sweep)
	medians := make([]float64, len(levels))
	for i, times := range levels {
		medians[i] = median(times)
	}
	if err != nil {
		return err
	}
	frames, err := browser.Eval[[]float64](s.Tab, `(dispatchEvent(new KeyboardEvent("keydown", { key: "f" })), await stagelight.idle(), `+
		fmt.Sprintf(gesture, s.surface, -1)+")")
	b.row("%s\t%.0f ms\t%.0f MB\t%d\t%.1f ms\t%.1f ms\t%.1f ms", name, l.Ready, l.peak, idle, median(medians), quantile(medians, 1), median(frames))
	return err
}

const sweepHeader = "\tloaded\tpeak memory\tidle frames\tGo per frame, median zoom\tworst zoom\tframe, zooming in from whole"

func (b *bench) scale() error {
	b.row(sweepHeader)
	for _, megabytes := range []int64{20, 200, 2000} {
		path, err := b.generated(megabytes)
		if err != nil {
			return err
		}
		if err := stagelight.with(func(s *session, l load) error { return b.sweepRow(filepath.Base(path), s, l) }, path); err != nil {
			return err
		}
	}
	return nil
}
