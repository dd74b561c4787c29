package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"stagelight/parse/parsetest"
	"stagelight/www/samples/pimgen"
)

func summaryOf(t *testing.T, args ...string) (summary map[string]any, stderr string, status int) {
	t.Helper()
	stdout, stderr, status := run(t, append([]string{"stats", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &summary); err != nil && status != 2 {
		t.Fatalf("%v: %v in %q", args, err, stdout)
	}
	return summary, stderr, status
}

func TestCorpusGivesTheExpectedFigures(t *testing.T) {
	var expected map[string]map[string]any
	if err := json.Unmarshal(parsetest.Read(t, parsetest.Shared(t, "kanata", "corpus", "expected.json")), &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		got, stderr, status := summaryOf(t, parsetest.Shared(t, "kanata", "corpus", name))
		if want["format"] == "none" {
			if status != 2 || !strings.Contains(stderr, "--debug-flags=O3PipeView") {
				t.Errorf("%s: status %d, %s", name, status, stderr)
			}
			continue
		}
		for _, key := range strings.Fields("format ops retired flushed unfinished first_cycle last_cycle threads dependencies ticks_per_cycle") {
			if !reflect.DeepEqual(got[key], want[key]) {
				t.Errorf("%s: %s is %v, want %v", name, key, got[key], want[key])
			}
		}
	}
}

func TestKanataCases(t *testing.T) {
	for name, want := range map[string]string{ // ops retired flushed unfinished first last dependencies warnings
		"02-dependency-without-x": "2 2 0 0 0 4 1 0", "03-dependency-open-x": "2 0 0 2 0 5 1 0", "05-ended-never-retired": "3 0 0 3 0 42 0 0",
		"07-zero-length": "2 1 1 0 10 13 0 0", "09-inconsistent-rtl-log": "3 2 1 0 1 5 0 4", "14-constant-retire-id": "3 3 0 0 5 10 0 0",
		"15-no-clock": "2 2 0 0 0 0 0 1",
	} {
		s, _, _ := summaryOf(t, parsetest.Shared(t, "kanata", "cases", name+".kanata"))
		if got := fmt.Sprint(s["ops"], s["retired"], s["flushed"], s["unfinished"], s["first_cycle"], s["last_cycle"], s["dependencies"], s["warnings"]); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

func TestStatsText(t *testing.T) {
	path := parsetest.Write(t, "a.log", []byte(parsetest.Kanata("C=,10|I,0,0,hart\x1b[2J|\x1b]0;x\x07|C,4|R,0,0,0")))
	stdout, stderr, status := run(t, "stats", path)
	if status != 0 || !strings.Contains(strings.Join(strings.Fields(stdout), " "), "Cycles 10 to 14 IPC 0.250") ||
		!strings.HasPrefix(stderr, path+":4: warning: skipped") || strings.ContainsAny(stdout+stderr, "\x1b\x07") {
		t.Errorf("status %d\n%s\n%s", status, stdout, stderr)
	}
}

func TestExitStatuses(t *testing.T) {
	deadlock, _ := pimgen.SingleFile(pimgen.Deadlock(1))
	program := parsetest.Write(t, "p.json", deadlock)
	if s, _, status := summaryOf(t, program); status != 1 || s["latency_ns"] != nil || len(s["deadlock"].([]any)) != 3 {
		t.Errorf("a deadlock gives status %d and %v", status, s)
	}
	arch := parsetest.Write(t, "arch.json", []byte(`{"chip_config": {"network_config": {"net_config_file_path": "gone.json"}}}`))
	for want, args := range map[string][]string{
		"no such file": {"stats", "absent"}, "holds no files": {"stats", t.TempDir()}, "at least 1": {"stats"}, "unknown flag": {"stats", "--jsn", program},
		"standard input: the file is empty": {"stats", "-"}, "gone.json": {"stats", program, arch},
	} {
		if stdout, stderr, status := run(t, args...); status != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%v: status %d, %q, %q", args, status, stdout, stderr)
		}
	}
}

func TestFailedRunKeepsTheEarlierOutput(t *testing.T) {
	output := parsetest.Write(t, "out.json", []byte("earlier"))
	_, _, status := run(t, "stats", "-o", output, "absent")
	if left, _ := os.ReadDir(filepath.Dir(output)); status != 2 || string(parsetest.Read(t, output)) != "earlier" || len(left) != 1 {
		t.Errorf("status %d, files %v", status, left)
	}
}

func TestResNetTakesTheWidthsOfItsFirstSetbw(t *testing.T) {
	paths := []string{parsetest.Shared(t, "pim/corpus/programs/resnet18-64-element.json.tar.gz"), parsetest.Shared(t, "pim/corpus/arch/mesh64.json")}
	for flag, want := range map[string]float64{"--zero-widths=false": 28_149_777, "--zero-widths": 3_337_510} {
		s, _, _ := summaryOf(t, append(paths, flag)...)
		if got := s["latency_ns"].(float64); got < want*0.99 || got > want*1.01 {
			t.Errorf("%s: %v ns, want %v", flag, got, want)
		}
	}
}

const smallSchedule = `{"block_time": [1, 1], "micro_num": 2, "comm": false}`

func TestAnUnreadableDocumentHidesNoOther(t *testing.T) {
	good, bad := parsetest.Write(t, "good.json", []byte(smallSchedule)), parsetest.Write(t, "bad.csv", []byte("0F0,0B0,0Q1\n1F0,1B0,1Q1"))
	stdout, stderr, status := run(t, "stats", "--json", good, bad, good)
	if status != 2 || strings.Count(stdout, `"end_time": 9`) != 2 || strings.Count(stderr, "\n") != 2 || !strings.Contains(stderr, "\n"+bad+":2:") {
		t.Errorf("status %d\n%s\n%s", status, stdout, stderr)
	}
}

func TestAFolderMayHoldALinkToAFolder(t *testing.T) {
	dir := filepath.Dir(parsetest.Write(t, "good.json", []byte(smallSchedule)))
	if err := os.Symlink(t.TempDir(), filepath.Join(dir, "latest")); err != nil {
		t.Skip(err)
	}
	if s, stderr, status := summaryOf(t, dir); status != 0 || s["end_time"] != 9.0 {
		t.Errorf("status %d, %s", status, stderr)
	}
}

func TestAPipeIsReadBesideOtherFiles(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	fmt.Fprint(w, smallSchedule)
	w.Close()
	pipe := fmt.Sprint("/dev/fd/", r.Fd())
	if _, err := os.Stat(pipe); err != nil {
		t.Skip(err)
	}
	stdout, stderr, status := run(t, "stats", "--json", pipe, parsetest.Write(t, "good.json", []byte(smallSchedule)))
	if status != 0 || strings.Count(stdout, `"end_time": 9`) != 2 {
		t.Errorf("status %d\n%s\n%s", status, stdout, stderr)
	}
}

func TestOutputMayLieInAFolderButReplacesNoInput(t *testing.T) {
	input := parsetest.Write(t, "good.json", []byte(smallSchedule))
	dir := filepath.Dir(input)
	for range 2 {
		if _, stderr, status := run(t, "export", "--to", "svg", "-o", filepath.Join(dir, "figure.svg"), dir); status != 0 {
			t.Errorf("status %d, %s", status, stderr)
		}
	}
	if _, stderr, status := run(t, "stats", "-o", input, dir); status != 2 || string(parsetest.Read(t, input)) != smallSchedule {
		t.Errorf("status %d, %s", status, stderr)
	}
}

func TestStandardOutputByNameIsNotReplaced(t *testing.T) {
	log, err := os.Open(parsetest.Write(t, "log", []byte("earlier")))
	if err != nil {
		t.Fatal(err)
	}
	defer func(own *os.File) { os.Stdout = own; log.Close() }(os.Stdout)
	os.Stdout = log
	stdout, _, _ := run(t, "stats", "--json", "-o", log.Name(), parsetest.Write(t, "good.json", []byte(smallSchedule)))
	if kept := string(parsetest.Read(t, log.Name())); kept != "earlier" || !strings.Contains(stdout, "end_time") {
		t.Errorf("the log holds %q, and the output is %q", kept, stdout)
	}
}
