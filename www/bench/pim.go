package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"stagelight/parse/pim"
	"stagelight/parse/unpack"
	"stagelight/www/browser"
	"stagelight/www/samples/pimgen"
)

var (
	pimCorpus = filepath.Join(shared, "pim", "corpus")
	resnet    = filepath.Join(pimCorpus, "programs", "resnet18-224-element-slowmem.pim.tar.gz")
)

// resnetFolder returns the program as a folder of one form.
func (b *bench) resnetFolder(form pimgen.Form) (string, error) {
	dir := filepath.Join(b.dir, "resnet18-224-"+string(form))
	_, err := b.input(filepath.Base(dir)+".done", func(io.Writer) error {
		file, err := os.Open(resnet)
		if err != nil {
			return err
		}
		defer file.Close()
		archive, err := unpack.Stream(file)
		if err != nil {
			return err
		}
		var loader pim.Loader
		if err := errors.Join(unpack.Members(resnet, nil, archive, loader.Add), os.MkdirAll(dir, 0o755)); err != nil {
			return err
		}
		result, err := loader.Finish()
		if err != nil {
			return err
		}
		return pimgen.Folder(result.Program, form, func(name string, data []byte) error { return os.WriteFile(filepath.Join(dir, name), data, 0o644) })
	})
	return dir, err
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// command returns the median milliseconds and peak megabytes of a command.
func (b *bench) command(name string, args ...string) (milliseconds, megabytes float64, err error) {
	var times, peaks []float64
	for range b.runs {
		cmd, start, peak, done := exec.Command(name, args...), time.Now(), 0.0, make(chan error)
		if err := cmd.Start(); err != nil {
			return 0, 0, err
		}
		go func() { done <- cmd.Wait() }()
		for running := true; running; {
			select {
			case err = <-done:
				running = false
			case <-time.After(5 * time.Millisecond):
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
				if match := highWater.FindSubmatch(status); match != nil {
					peak, _ = strconv.ParseFloat(string(match[1]), 64)
				}
			}
		}
		if err != nil {
			return 0, 0, fmt.Errorf("%s: %w", name, err)
		}
		times, peaks = append(times, time.Since(start).Seconds()*1000), append(peaks, peak*1024/1e6)
	}
	return median(times), median(peaks), nil
}

// pimCommand sets pim-sequence against the script, and returns the script's time.
func (b *bench) pimCommand(form pimgen.Form) (float64, error) {
	dir, err := b.resnetFolder(form)
	if err != nil {
		return 0, err
	}
	ours, ourPeak, ourErr := b.command("dist/stagelight", "pim-sequence", dir, "--all-cores")
	theirs, theirPeak, err := b.command("python3", filepath.Join(shared, "pim", "reference", "pim_sequence_diagram.py"), dir, "--all-cores")
	b.compare("pim-sequence, "+string(form)+" cores", "ms", ours, theirs)
	b.compare("pim-sequence, "+string(form)+" cores: peak memory", "MB", ourPeak, theirPeak)
	return theirs, errors.Join(ourErr, err)
}

func (b *bench) pim() error {
	if !haveShared() {
		fmt.Println("Skipped: the programs and the script are in", shared)
		return nil
	}
	b.row("resnet18-224\tStagelight\tthe script\tratio")
	script, err := b.pimCommand(pimgen.Binary)
	if err != nil {
		return err
	}
	if _, err := b.pimCommand(pimgen.JSON); err != nil {
		return err
	}
	files := []string{resnet, filepath.Join(pimCorpus, "arch", "slowmem136.json"), filepath.Join(pimCorpus, "arch", "network.json")}
	page, err := b.load(stagelight, files...)
	if err != nil {
		return err
	}
	b.compare("the page, from tar.gz: timed and drawn", "ms", page.Ready, script)
	b.compare("the page: peak memory", "MB", page.peak, 0)
	b.row("\n" + sweepHeader)
	return stagelight.with(func(s *session, l load) error {
		if err := b.sweepRow("timeline", s, l); err != nil {
			return err
		}
		switched, err := browser.Eval[[2]float64](s.Tab, fmt.Sprintf(timed, `(document.querySelector("#views button:last-child").click(), stagelight.idle())`))
		if err != nil {
			return err
		}
		return b.sweepRow("sequence diagram", s, load{Ready: switched[0]})
	}, files...)
}
