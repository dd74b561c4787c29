package pim

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/csv"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/pim"
	"stagelight/model/pim/sequence"
	"stagelight/model/pim/timing"
	"stagelight/parse/parsetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// references lists reference files, and skips the test if the folder is absent.
func references(t testing.TB, pattern string) []string {
	return must(filepath.Glob(parsetest.Shared(t, "pim", pattern)))
}

func readJSON[T any](t testing.TB, name string) (value T) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile(name)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func unzipped(name string) io.Reader {
	data := bytes.NewReader(must(os.ReadFile(name)))
	if !strings.HasSuffix(name, ".gz") {
		return data
	}
	return must(gzip.NewReader(data))
}

// loaderOf adds files, gzipped files and archives.
func loaderOf(t testing.TB, names ...string) *Loader {
	t.Helper()
	l := &Loader{}
	add := func(name string, in io.Reader) {
		head := must(io.ReadAll(io.LimitReader(in, 64<<10)))
		if !Claims(name, head) {
			t.Fatalf("%s is not claimed", name)
		}
		if err := l.Add(name, io.MultiReader(bytes.NewReader(head), in)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range names {
		if !strings.HasSuffix(name, ".tar.gz") {
			add(filepath.ToSlash(name), unzipped(name))
			continue
		}
		archive := tar.NewReader(unzipped(name))
		for header, err := archive.Next(); !errors.Is(err, io.EOF); header, err = archive.Next() {
			if must(header, err).Typeflag == tar.TypeReg {
				add(header.Name, archive)
			}
		}
	}
	return l
}

// referenceArch reads an architecture, and then the network file that it asks for.
func referenceArch(t testing.TB, name string) pim.Arch {
	arch := must(loaderOf(t, parsetest.Shared(t, "pim", "corpus/arch", name)).Apply(pim.Preset()))
	return must(loaderOf(t, arch.WantedNetwork()).Apply(arch))
}

func within(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*want }

func TestCorpus(t *testing.T) {
	for _, dir := range references(t, "corpus/expected/*") {
		name := filepath.Base(dir)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			binary := must(loaderOf(t, references(t, "corpus/programs/"+name+".pim.tar.gz")...).Finish()).Program
			checkDiagrams(t, dir, binary)
			for _, file := range must(filepath.Glob(dir + "/timing.*.json")) {
				checkTiming(t, file, binary)
			}
			for _, file := range references(t, "corpus/programs/"+name+".*json*") {
				checkForm(t, file, binary)
			}
		})
	}
}

// checkForm compares a JSON form of a program with the binary one.
func checkForm(t *testing.T, file string, binary *pim.Program) {
	result := must(loaderOf(t, file).Finish())
	program, raw := result.Program, strings.Contains(file, ".raw.")
	if program.Raw != raw || result.Report.Count > 0 || !slices.Equal(program.Used(), binary.Used()) {
		t.Fatalf("%s: raw %v, cores %v, warnings %v", file, program.Raw, program.Used(), result.Report.Warnings)
	}
	for _, id := range binary.Used() {
		got, want := &program.Cores[program.Index(id)], &binary.Cores[binary.Index(id)]
		same := slices.EqualFunc(got.Code, want.Code, func(a, b pim.Instr) bool {
			if a.Op == pim.Mvmul {
				a.C, _ = program.Crossbars(got, &a)
				b.C, _ = binary.Crossbars(want, &b)
			}
			return a == b
		})
		if !same {
			t.Errorf("%s: core %d differs from its binary form", file, id)
		}
	}
}

func checkDiagrams(t *testing.T, dir string, program *pim.Program) {
	type diagram struct {
		Args   []string `json:"args"`
		SHA256 string   `json:"sha256"`
	}
	for name, want := range readJSON[map[string]diagram](t, dir+"/diagrams.json") {
		var cores []int32
		for _, id := range want.Args[1:] {
			cores = append(cores, int32(must(strconv.Atoi(id))))
		}
		if cores == nil {
			cores = program.Used()
		}
		d, hash := must(sequence.Build(program, cores)), sha256.New()
		if err := errors.Join(d.Unmatched(), d.WriteText(hash)); err != nil || hex.EncodeToString(hash.Sum(nil)) != want.SHA256 {
			t.Errorf("diagram %s differs from the script's (error: %v)", name, err)
		}
	}
}

func checkTiming(t *testing.T, file string, program *pim.Program) {
	want := readJSON[struct {
		Arch    string            `json:"arch"`
		Latency float64           `json:"latency_ns"`
		Finish  map[int32]float64 `json:"core_finish_ns"`
	}](t, file)
	run := timing.Simulate(program, referenceArch(t, want.Arch), timing.Options{ZeroWidths: true})
	worst := 0.0
	for id, finish := range want.Finish {
		worst = max(worst, math.Abs(run.Track(id).Finish/finish-1))
	}
	t.Logf("%s: latency %+.3f%%, worst core %.2f%%", want.Arch, 100*(run.End/want.Latency-1), 100*worst)
	if !within(run.End, want.Latency, 0.01) || run.Deadlock != nil || run.FindingCount > 0 {
		t.Errorf("%s: %v ns, want %v; deadlock %v, findings %v", want.Arch, run.End, want.Latency, run.Deadlock, run.Findings)
	}

	facts := readJSON[struct {
		Cores        int   `json:"cores_with_code"`
		Instructions int   `json:"instructions"`
		Transfers    int   `json:"transfers"`
		Bytes        int64 `json:"transfer_bytes"`
		Pairs        int   `json:"directed_core_pairs"`
	}](t, filepath.Dir(file)+"/facts.json")
	if s := run.Summary(model.Head{}); s.Cores != facts.Cores || s.Instructions != facts.Instructions ||
		s.Transfers != facts.Transfers || s.TransferBytes != facts.Bytes || len(run.Traffic) != facts.Pairs {
		t.Errorf("summary %+v with %d pairs, want %+v", s, len(run.Traffic), facts)
	}

	sum := 0.0
	for _, share := range run.CriticalPath().ByCause {
		sum += share.Time
	}
	if !within(sum, run.End, 1e-9) {
		t.Errorf("%s: the critical path sums to %v ns of %v", want.Arch, sum, run.End)
	}

	for _, trace := range must(filepath.Glob(filepath.Dir(file) + "/trace." + strings.TrimSuffix(want.Arch, "json") + "csv.gz")) {
		for _, row := range must(csv.NewReader(unzipped(trace)).ReadAll())[1:] {
			number := func(i int) float64 { return must(strconv.ParseFloat(row[i], 64)) }
			checkStep(t, run, [4]float64{number(0), number(1), number(2), number(3)})
		}
	}
}

// checkStep compares with pimsim-nn's core, index, issue and commit of one
// instruction. Work within a core must take as long, to one cycle.
func checkStep(t *testing.T, run *timing.Run, want [4]float64) {
	track := run.Track(int32(want[0]))
	i, found := track.Find(int32(want[1]))
	if !found {
		t.Fatalf("no step for %v", want)
	}
	step := track.Steps[i]
	work := timing.Work(step.Op)
	if run.Arch.ROBSize == 1 && work != timing.GlobalWork && work != timing.NetworkWork &&
		math.Abs(step.Commit-step.Issue-(want[3]-want[2])) > run.Arch.Period {
		t.Fatalf("%+v, want %v", step, want)
	}
}

func TestDefaultWidthsOnCorpus(t *testing.T) {
	program := must(loaderOf(t, references(t, "corpus/programs/resnet18-64-element.raw.json.gz")...).Finish()).Program
	run := timing.Simulate(program, referenceArch(t, "mesh64.json"), timing.Options{})
	if !within(run.End, 28_149_777, 0.001) || len(run.Notices) != 1 || !strings.Contains(run.Notices[0], "37 cores") {
		t.Errorf("%v ns, with notices %q", run.End, run.Notices)
	}
}

func TestCaseTimings(t *testing.T) {
	deadlocks := map[string][]pim.Ref{
		"07": {{Core: 0, PC: 1}, {Core: 1, PC: 1}},
		"08": {{Core: 0, PC: 1}, {Core: 1, PC: 1}, {Core: 2, PC: 1}},
		"12": {{Core: 0, PC: 1}},
	}
	findings := map[string]int{"02": 4, "06": 1, "09": 2}
	for _, dir := range references(t, "cases/[0-9]*") {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			number := filepath.Base(dir)[:2]
			files := must(filepath.Glob(dir + "/program/*"))
			if number == "10" { // its binary form is cut short
				files = must(filepath.Glob(dir + "/program/*.json"))
			}
			run := timing.Simulate(must(loaderOf(t, files...).Finish()).Program, referenceArch(t, "mesh64.json"), timing.Options{ZeroWidths: true})
			var causes []pim.Ref
			if run.Deadlock != nil {
				causes = run.Deadlock.Causes()
			}
			if !slices.Equal(causes, deadlocks[number]) || run.FindingCount != findings[number] {
				t.Errorf("deadlock %+v, findings %v", run.Deadlock, run.Findings)
			}
			want := readJSON[struct {
				Simulator struct {
					Rows [][4]float64 `json:"core_pc_issue_commit_ns"`
				} `json:"pimsim_nn_mesh64"`
			}](t, dir+"/expected.json")
			latency := 0.0
			for _, row := range want.Simulator.Rows {
				if latency = max(latency, row[3]); row[3] > 0 {
					checkStep(t, run, row)
				}
			}
			// In tiny programs pimsim-nn sees most ends a cycle late.
			if slack := float64(len(want.Simulator.Rows)); causes == nil && latency > 0 && math.Abs(run.End-latency) > slack {
				t.Errorf("%v ns, want %v", run.End, latency)
			}
		})
	}
}

func BenchmarkSimulateResNet(b *testing.B) {
	program := must(loaderOf(b, references(b, "corpus/programs/resnet18-224*.pim.tar.gz")...).Finish()).Program
	arch := referenceArch(b, "slowmem136.json")
	for _, slots := range []float64{1, 8} {
		b.Run("rob"+strconv.Itoa(int(slots)), func(b *testing.B) {
			b.ReportAllocs()
			for arch.ROBSize = slots; b.Loop(); {
				timing.Simulate(program, arch, timing.Options{})
			}
		})
	}
	arch.ROBSize = 1
	run := timing.Simulate(program, arch, timing.Options{})
	b.Run("explain", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			run.CriticalPath()
			for i := range run.Tracks {
				run.Tracks[i].Usage()
			}
		}
	})
}
