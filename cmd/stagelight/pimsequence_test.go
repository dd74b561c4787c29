package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"stagelight/parse/parsetest"
)

// pimFolder makes a folder of files the working directory.
func pimFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// pimStore is a binary core of one st.
var pimStore = "PIMB\x01\x00\x00\x00\x01\x00\x00\x00\x1a" + strings.Repeat("\x00", 19)

func TestPIMSequenceArguments(t *testing.T) {
	pimFolder(t, map[string]string{
		"core_1.json": "\ufeff" + `[{"op": "send", "core": 3, "size": 8}]`,
		"core_3.json": `[{"op": "recv", "core": 1, "size": 8}]`,
		"config.json": "not read",
	})
	const want = "participant \"Core 3\" as C3\nparticipant \"Core 1\" as C1\nactivate C1\nC1->(1)C3:8 B\nactivate C3\ndeactivate C1\ndeactivateafter C3\n"
	for _, args := range []string{
		". --cores 3 1", "--cores 3 1 --format json .", "--cores 03 +1 .", "--form=auto . --co 1 --cores 3 1", "--cores 3 1 -- .",
	} {
		if stdout, stderr, status := run(t, strings.Fields("pim-sequence "+args)...); stdout != want || status != 0 {
			t.Errorf("%s: status %d\n%s%s", args, status, stdout, stderr)
		}
	}
	stdout, _, _ := run(t, "pim-sequence", ".", "--cores", "3", "1", "-o", "out.txt")
	if written, err := os.ReadFile("out.txt"); stdout != "" || string(written) != want {
		t.Errorf("wrote %q: %v", written, err)
	}
	if stdout, _, status := run(t, "pim-sequence", "-h"); status != 0 || !strings.Contains(stdout, "--all-cores") {
		t.Errorf("help: %s", stdout)
	}
	for args, want := range map[string]string{
		".":                          "either --cores or --all-cores",
		". --all-cores --cores 1":    "either --cores or --all-cores",
		". --cores":                  "at least one core id",
		". --cores=x":                `"x" is not a core id`,
		". --cores 1 1":              "core 1 is chosen twice",
		". --cores 1 -2 7":           "no core -2, 7",
		"--all-cores":                "one folder",
		"core_1.json --all-cores":    "not a directory",
		". --all-cores --format xml": "auto, json or pim",
		". --all-cores --format pim": "no core_*.pim files",
	} {
		if stdout, stderr, status := run(t, strings.Fields("pim-sequence "+args)...); status != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %s", args, status, stderr)
		}
	}
}

func TestPIMSequenceLosesNoCore(t *testing.T) {
	pimFolder(t, map[string]string{"core_0.json": `[{"op": "ld"}]`, "core_00.pim": pimStore, "core_1.pim": pimStore})
	stdout, stderr, _ := run(t, "pim-sequence", ".", "--all-cores")
	if !strings.Contains(stdout, "note over C0:\"\"1x ld\"\"\nnote over C1:\"\"1x st\"\"\n") {
		t.Error(stdout, stderr)
	}
}

func TestPIMSequenceRefuses(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"core 0, instruction 1 (send of 8 B to core 1) is blocked": {"core_0.json": `[{}, {"op": "send", "core": 1, "size": 8}]`, "core_1.json": "[]"},
		"core 1 is also in":            {"core_1.pim": pimStore, "core_01.pim": pimStore},
		"core_1.pim: offset 32: more ": {"core_1.pim": pimStore + "x"},
	} {
		pimFolder(t, files)
		_, stderr, status := run(t, "pim-sequence", ".", "--all-cores", "-o", "out.txt")
		if _, err := os.Stat("out.txt"); status != 2 || err == nil || !strings.Contains(stderr, want) {
			t.Errorf("status %d, %s; want %s", status, stderr, want)
		}
	}
}

func TestPIMSequenceMatchesTheScript(t *testing.T) {
	records, _ := filepath.Glob(parsetest.Shared(t, "pim", "cases", "*", "expected.json"))
	for _, record := range records {
		t.Run(filepath.Base(filepath.Dir(record)), func(t *testing.T) {
			var expected struct {
				Script []struct {
					Args   []string `json:"args"`
					Exit   int      `json:"exit"`
					Stdout string   `json:"stdout"`
				} `json:"script"`
			}
			data, err := os.ReadFile(record)
			if err != nil || json.Unmarshal(data, &expected) != nil || expected.Script == nil {
				t.Fatalf("%s is unreadable: %v", record, err)
			}
			t.Chdir(filepath.Dir(record))
			for _, want := range expected.Script {
				if stdout, stderr, status := run(t, append([]string{"pim-sequence"}, want.Args...)...); stdout != want.Stdout || status != want.Exit {
					t.Errorf("%v: status %d\n%s%s", want.Args, status, stdout, stderr)
				}
			}
		})
	}
}
