package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"stagelight/parse/unpack"
	"stagelight/www/samples/calyxgen"
)

var queues = filepath.Join(shared, "calyx", "corpus", "runs", "queues-first-20000")

// pythonProfiler is the milliseconds that Calyx's Python profiler takes for the run of queues on
// the machine of docs/performance.md. It is not run here.
const pythonProfiler = 7100

// tileWaveform repeats the changes of a dump, at ever later times, up to a size.
func tileWaveform(out io.Writer, path string, size int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	stream, err := unpack.Stream(file)
	if err != nil {
		return err
	}
	dump, err := io.ReadAll(stream)
	if err != nil {
		return err
	}
	start := bytes.Index(dump, []byte("\n#")) + 1
	w, time := bufio.NewWriter(out), int64(0)
	written, _ := w.Write(dump[:start])
	for written < size {
		for line := range bytes.Lines(dump[start:]) {
			if line[0] == '#' {
				line, time = append(strconv.AppendInt([]byte("#"), time, 10), '\n'), time+10
			}
			_, _ = w.Write(line) // Flush reports it
			written += len(line)
		}
	}
	return w.Flush()
}

// calyxRun measures a waveform with its other files. peer is the time to set it against, or 0.
func (b *bench) calyxRun(what string, peer float64, waveform string, others ...string) error {
	files := append([]string{waveform}, others...)
	native, peak, nativeErr := b.command("dist/stagelight", append([]string{"export", "--to", "folded"}, files...)...)
	tables, _, tablesErr := b.command("dist/stagelight", append([]string{"stats"}, files...)...)
	page, err := b.load(stagelight, files...)
	info, statErr := os.Stat(waveform)
	if err := errors.Join(nativeErr, tablesErr, err, statErr); err != nil {
		return err
	}
	for _, row := range []struct {
		name         string
		milliseconds float64
	}{{"export --to folded", native}, {"stats, with all tables", tables}, {"the page, loaded and drawn", page.Ready}} {
		if peer > 0 {
			b.compare(what+": "+row.name, "ms", row.milliseconds, peer)
		} else {
			b.compare(what+": "+row.name, "MB/s", float64(info.Size())/1e3/row.milliseconds, 0)
		}
	}
	b.compare(what+": peak memory of the command", "MB", peak, 0)
	b.compare(what+": peak memory of the page", "MB", page.peak, 0)
	return nil
}

func (b *bench) calyx() error {
	b.row("\tStagelight\tthe Python profiler, as recorded\tratio")
	design := calyxgen.Filter(48_000)
	source, err := b.input("filter.futil", func(w io.Writer) error { _, err := io.WriteString(w, design.Source); return err })
	if err != nil {
		return err
	}
	generated, err := b.input("filter-200.vcd", func(w io.Writer) error {
		run, err := design.Run(1)
		if err != nil {
			return err
		}
		return run.WriteVCD(w)
	})
	if err != nil {
		return err
	}
	if err := b.calyxRun("generated, 200 MB", 0, generated, source); err != nil || !haveShared() {
		fmt.Println("Only the generated run is measured.")
		return err
	}
	original := filepath.Join(queues, "instrumented.vcd.gz")
	others, _ := filepath.Glob(filepath.Join(queues, "*.json"))
	others = append(others, filepath.Join(queues, "program.futil"))
	if err := b.calyxRun("queues-first-20000", pythonProfiler, original, others...); err != nil {
		return err
	}
	tiled, err := b.input("queues-200.vcd", func(w io.Writer) error { return tileWaveform(w, original, 200e6) })
	if err != nil {
		return err
	}
	return b.calyxRun("queues, tiled to 200 MB", 0, tiled, others...)
}
