package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stagelight/parse/parsetest"
	"stagelight/www/samples/calyxgen"
)

func calyxCorpus(t *testing.T, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(parsetest.Shared(t, "calyx", "corpus", pattern))
	if len(paths) == 0 {
		t.Fatalf("no files match %s", pattern)
	}
	return paths
}

var layout = regexp.MustCompile(`(?s)\s+|import "[^"]*";|sourceinfo #\{.*|---STDERR---.*`)

// primitives matches those that come with an imported component.
var primitives = regexp.MustCompile(`(?ms)^extern .*?^\}`)

func sameProgram(t *testing.T, name, got, want string) {
	t.Helper()
	got, want = layout.ReplaceAllString(got, ""), layout.ReplaceAllString(want, "")
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	if from := max(at-60, 0); got != want {
		t.Errorf("%s:\n got %.120s\nwant %.120s", name, got[from:], want[from:])
	}
}

func TestCalyxPathsOfRealPrograms(t *testing.T) {
	for _, descriptors := range calyxCorpus(t, "*/*.descriptors.json") {
		stem := strings.TrimSuffix(descriptors, ".descriptors.json")
		got, stderr, _ := run(t, "calyx-paths", stem+".futil")
		if want := string(parsetest.Read(t, descriptors)) + string(parsetest.Read(t, stem+".threads.json")); got != want {
			t.Errorf("%s: %s\n%.400s", stem, stderr, got)
		}
		if want, err := os.ReadFile(stem + ".uniquefied.txt"); err == nil {
			got, _, _ := run(t, "calyx-paths", stem+".futil", "--emit", "-")
			sameProgram(t, stem, primitives.ReplaceAllString(got, ""), string(want))
		}
	}
}

func TestCalyxPathsOfUpstreamTests(t *testing.T) {
	for _, expected := range calyxCorpus(t, "upstream/uniquefy-enables/*.expect") {
		source, want := strings.TrimSuffix(expected, ".expect")+".futil", string(parsetest.Read(t, expected))
		args := []string{"calyx-paths", source}
		if _, files, numbered := strings.Cut(want, "---STDERR---\n"); numbered {
			args = append(args, "--number-positions")
			if got, _, _ := run(t, args...); got != files {
				t.Errorf("%s:\n%s", source, got)
			}
		}
		got, _, _ := run(t, append(args, "--emit", "-")...)
		sameProgram(t, source, got, want)
	}
}

func TestCalyxPathsWritesItsFiles(t *testing.T) {
	pimFolder(t, map[string]string{
		"lib.futil": `extern "x.sv" { static<2> primitive slow() -> (); } component leaf() -> () { cells {} wires {} }`,
		"main.futil": "\ufeff" + `import "lib.futil"; import "gone.futil";
component main() -> () { cells { s = slow(); } wires { group g { s.in = g[go] & (x.a | x.b) ? 4'xF; g[done] = 1'b1 ? bg[done]; } }
control { par { g; static invoke s()(); } } }`,
		"bad.futil": "component main() -> () {\n  cells { r = std_reg(1) }",
	})
	stdout, stderr, status := run(t, "calyx-paths", "main.futil", "--number-positions", "--path-descriptor-json", "d", "--par-thread-json", "t", "--emit", "e.futil")
	if stdout != "" || status != 0 || !strings.Contains(stderr, "gone.futil") {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
	for name, want := range map[string]string{
		"d": `{"leaf":{"enables":{},"control_pos":{}},"main":{"enables":{"gUG":"main.-0","invoke_s0UG":"main.-1"},"control_pos":{"main.-":[3]}}}`,
		"t": `{"leaf":{},"main":{"gUG":1,"invoke_s0UG":2}}`,
		"e.futil": `extern "x.sv" { static<2> primitive slow() -> (); }
			component main<"pos"={1}>(@go go: 1, @clk clk: 1, @reset reset: 1) -> (@done done: 1) { cells { s = slow(); } wires {
			group g<"pos"={2}> { s.in = g[go] & (x.a | x.b) ? 4'd15; g[done] = bg[done]; }
			group gUG<"pos"={2}> { s.in = gUG[go] & (x.a | x.b) ? 4'd15; gUG[done] = bg[done]; }
			comb group invoke_s0UG {} } control { @pos{3} par { gUG; static<2> invoke s()() with invoke_s0UG; } } }
			component leaf<"pos"={5}>(@go go: 1, @clk clk: 1, @reset reset: 1) -> (@done done: 1) { cells {} wires {} control {} }`,
	} {
		sameProgram(t, name, string(parsetest.Read(t, name)), want)
	}
	if _, stderr, status := run(t, "calyx-paths", "e.futil"); status != 0 {
		t.Errorf("the rewritten program cannot be read: %s", stderr)
	}
	if _, stderr, status := run(t, "calyx-paths", "bad.futil"); status != 2 || !strings.Contains(stderr, `bad.futil:2:26: expected ";", found "}"`) {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestCalyxStacksOfARange(t *testing.T) {
	generated, _ := calyxgen.Filter(2).Run(1)
	var waveform bytes.Buffer
	_ = generated.WriteVCD(&waveform)
	stdout, stderr, _ := run(t, "export", "--to", "folded", "--range", "0..2", parsetest.Write(t, "x.vcd", waveform.Bytes()))
	if stdout != "main 1\nmain;reset_i;i (primitive) 1\n" {
		t.Errorf("%s%s", stdout, stderr)
	}
}
