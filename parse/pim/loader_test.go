package pim

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"stagelight/model/pim"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

// add takes names and contents in turn.
func add(l *Loader, files ...string) error {
	for file := range slices.Chunk(files, 2) {
		if err := l.Add(file[0], strings.NewReader(file[1])); err != nil {
			return err
		}
	}
	return nil
}

func load(files ...string) (*Result, error) {
	var l Loader
	if err := add(&l, files...); err != nil {
		return nil, err
	}
	return l.Finish()
}

func binaryCore(count uint32, code ...pim.Instr) string {
	header := must(binary.Append([]byte(magic), binary.LittleEndian, []uint32{version, count}))
	return string(must(binary.Append(header, binary.LittleEndian, code)))
}

func TestClaims(t *testing.T) {
	for _, test := range []struct {
		name, head string
		want       bool
	}{
		{"out/core_12.pim", "", true},
		{"CORE_3.JSON", "", true},
		{"a/config.json", "{}", true},
		{"net", `{"config": {"adc_count": 2, "core_cnt": 21, "xbar`, true},
		{"net", `{"note": [[1]], "core10": [{"imm": 0, "op": "sldi"`, true},
		{"chip", `{"sim_config": {}, "chip_config": {"core_cnt": 4}}`, true},
		{"links", `{"energy": {"-10": {"0": 1.5, `, true},
		{"links", `{"latency": {"0": {"1": 4}}}`, true},
		{"trace.json", `{"traceEvents": [{"op": "send"}], "config": {"a": 1}, "latency": {"p50": 3}}`, false},
		{"list.json", `[{"chip_config": {"a": 1}}]`, false},
		{"memory.bin", "\x00\x01", false},
		{"._core_0.json", "\x00\x05", false},
	} {
		if got := Claims(test.name, []byte(test.head)); got != test.want {
			t.Errorf("%s %s: %v", test.name, test.head, got)
		}
	}
}

func TestBadInput(t *testing.T) {
	two := binaryCore(2, pim.Instr{}, pim.Instr{})
	sending := func(size string) string { return `[{"op":"nop"},{"op":"send","core":1,"size":` + size + `}]` }
	for want, files := range map[string][]string{
		"core_0.pim: offset 45: the file is truncated at instruction 1":   {"core_0.pim", two[:45]},
		"core_0.pim: offset 7: the file is truncated within":              {"core_0.pim", two[:7]},
		`core_0.pim: offset 0: the magic is "PIMX"`:                       {"core_0.pim", "PIMX" + two[4:]},
		"core_0.pim: offset 4: version 2":                                 {"core_0.pim", "PIMB\x02" + two[5:]},
		"offset 12: the file is truncated at instruction 0: its header":   {"core_0.pim", binaryCore(1<<32 - 1)},
		"offset 32: instruction 1: ld has a negative size, -4":            {"core_0.pim", binaryCore(2, pim.Instr{D: -1}, pim.Instr{Op: pim.Ld, D: -4})},
		"core_0.json: offset 47: instruction 1: send has a negative size": {"core_0.json", sending("-64")},
		`instruction 1: the size of send is "1.9", which is fractional`:   {"core_0.json", sending("1.9")},
		`is "-0.5", which is negative`:                                    {"core_0.json", sending("-0.5")},
		`is "1e999", which is past the limit`:                             {"core_0.json", sending("1e999")},
		`is "null", which is not a number`:                                {"core_0.json", sending("null")},
		"core_0.json: offset 43: invalid JSON":                            {"core_0.json", sending("Infinity")},
		"offset 13: invalid JSON: unexpected EOF":                         {"core_0.json", `[{"op":"nop"}`},
		"invalid JSON: more follows":                                      {"core_0.json", `[] []`},
		"invalid JSON: the file is empty":                                 {"core_0.json", ""},
		"expected an array of instructions":                               {"core_0.json", `{}`},
		fmt.Sprintf("offset %d: the JSON is nested", MaxNesting):          {"core_0.json", strings.Repeat("[", 1<<20)},
		"core_01.json: offset 0: core 1 is also in core_1.json":           {"core_1.json", "[]", "core_01.json", "[]"},
		"core1: core 1 is also in a.json":                                 {"a.json", `{"core1":[],"core1":[]}`},
		`core id "99999999999" is past the limit`:                         {"core_99999999999.pim", two},
		"a.json: offset 32: core3: instruction 0: lmv has a negative":     {"a.json", `{"core3":[{"op":"lmv","len":-10}]}`},
		"expected a whole number as core_cnt":                             {"config.json", `{"core_cnt":"four"}`},
		"chip_config.core_config.rob_size: ROB size must be a whole":      {"a.json", `{"chip_config":{"core_config":{"rob_size":0}}}`},
		"chip_config.core_config.period: expected a number":               {"a.json", `{"chip_config":{"core_config":7}}`},
		"the latency from 0 to 1 must be":                                 {"a.json", `{"latency":{"0":{"1":-3}}}`},
		"a and b are both architecture files":                             {"b", `{"chip_config":{}}`, "a", `{"chip_config":{}}`, "core_0.json", "[]"},
		ErrNoProgram.Error():                                              {"config.json", `{"core_cnt":2}`},
	} {
		if _, err := load(files...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTooManyCores(t *testing.T) {
	var text strings.Builder
	for id := range MaxCores + 1 {
		fmt.Fprintf(&text, `,"core%d":[]`, id)
	}
	if _, err := load("a.json", "{"+text.String()[1:]+"}"); err == nil || !strings.Contains(err.Error(), "more than 65,536 cores") {
		t.Error(err)
	}
}

func TestReadErrorsAreKept(t *testing.T) {
	broken := errors.New("broken")
	for name, start := range map[string]string{"core_0.json": `[{"op"`, "core_0.pim": binaryCore(1)} {
		var l Loader
		added := l.Add(name, io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken)))
		if _, err := l.Finish(); added != nil || !errors.Is(err, broken) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheIntactFormStandsIn(t *testing.T) {
	const text = `[{"op":"st"}]`
	records := binaryCore(1, pim.Instr{Op: pim.St})
	for intact, files := range map[string][]string{
		"core_0.json": {"core_0.pim", records[:20], "core_0.json", text},
		"core_0.pim":  {"core_0.pim", records, "core_0.json", text + "]"},
	} {
		for _, files := range [][]string{files, slices.Concat(files[2:], files[:2])} {
			result := must(load(files...))
			want := []pim.Core{{File: intact, Code: []pim.Instr{{Op: pim.St}}}}
			if w := result.Report.Warnings; !reflect.DeepEqual(result.Program.Cores, want) || len(w) != 1 || w[0].File == intact || !strings.Contains(w[0].Reason, intact) {
				t.Errorf("%+v, %v", result.Program.Cores, w)
			}
		}
	}
	if _, err := load("core_0.pim", records[:20], "core_0.json", "[", "core_1.json", text); err == nil || !strings.HasPrefix(err.Error(), "core_0.json: offset") {
		t.Errorf("both forms broken: %v", err)
	}
}

func TestOnlyStrictRefuses(t *testing.T) {
	for name, content := range map[string]string{"core_0.pim": binaryCore(0) + "x", "core_0.json": `[{"op":"recv","size":4}]`} {
		if result := must(load(name, content)); result.Report.Count != 1 || add(&Loader{Strict: true}, name, content) == nil {
			t.Errorf("%s: %v", name, result.Report)
		}
	}
}

func TestOddInstructionsAreKept(t *testing.T) {
	result := must(load("core_0.json", `[
		{"size": 64.0, "op": "s\u0065nd", "core": "3", "rs1": 2, "tag": {"a": [1, 2]}},
		{"op": "lldi", "imm": 0.25, "len": 8, "offset": {"offset_value": 4, "step": 1}},
		{"op": "vfoo", "len": 3}, {"op": "lmv", "size": 5, "rd": 300}, {"op": "sldi", "imm": 1, "imm": -7}, {}, 17]`))
	var got []string
	core := &result.Program.Cores[0]
	for pc := range core.Code {
		got = append(got, core.Text(int32(pc)))
	}
	want := []string{
		`send rd=0 size=64 rs1=2 core="3" tag={"a":[1,2]}`, "lldi rd=0 len=8 offset_select=0 offset_value=4 imm=0.25 offset.step=1",
		"vfoo len=3", "lmv rs1=0 len=0 rd=300 size=5", "sldi rd=0 imm=-7", "unknown", "unknown value=17",
	}
	if !slices.Equal(got, want) || core.Code[0].Peer() != 3 || result.Report.Count != 2 {
		t.Errorf("%q with warnings %v", got, result.Report.Warnings)
	}
}

func TestMixedFolderInAnyOrder(t *testing.T) {
	files := [][]string{
		{"d/core_0.json", `[{"op":"sldi"}]`}, {"d/core_0.pim", binaryCore(1, pim.Instr{Op: pim.St})},
		{"d/core_5.json", `[{"op":"ld"}]`}, {"d/core_2.pim", binaryCore(0)},
		{"d/config.json", `{"core_cnt": 5, "array_group_map": {"core0": [2, 4]}}`},
	}
	want := &pim.Program{Cores: []pim.Core{
		{ID: 0, File: "d/core_0.pim", Code: []pim.Instr{{Op: pim.St}}, Groups: []int32{2, 4}},
		{ID: 2, File: "d/core_2.pim"},
		{ID: 5, File: "d/core_5.json", Code: []pim.Instr{{Op: pim.Ld}}},
	}}
	rapid.Check(t, func(t *rapid.T) {
		got := must(load(slices.Concat(rapid.Permutation(files).Draw(t, "files")...)...))
		if !reflect.DeepEqual(got.Program, want) || got.Report.Count != 1 {
			t.Fatalf("%+v, %v", got.Program, got.Report)
		}
	})
}

func TestDialects(t *testing.T) {
	const code = `{"core7": [{"op": "mvmul", "group": 1}], "config": `
	for config, want := range map[string]int32{`{"core_cnt": 1, "adc_count": 4}}`: 1, `{"adc_count": 4, "array_group_map": {"core7": [2, 3]}}}`: 3} {
		result := must(load("net.json", code+config))
		core := &result.Program.Cores[0]
		adcs := pim.FindParameter(pim.KeyMatrix + "adc_count")
		if n, known := result.Program.Crossbars(core, &core.Code[0]); n != want || !known || result.Report.Count > 0 ||
			adcs.Get(&result.Arch) != 4 || adcs.Source(&result.Arch) != pim.FromProgram {
			t.Errorf("%s: %d crossbars, %+v", config, n, result)
		}
	}
}

func TestCompanions(t *testing.T) {
	const (
		chip = `{"chip_config": {"global_memory_switch_id": -3, "network_config": {"net_config_file_path": "../links.json"},
			"core_config": {"period": 2, "power": "any", "matrix_config": {"pipeline_mode": false, "xbar_size": [64, 256]}}}}`
		links = `{"energy": {"0": {"1": 99}}, "latency": {"0": {"1": 2.5, "-3": 40}}}`
	)
	result := must(load("a/b/config.json", chip, "core_0.json", "[]"))
	arch := result.Arch
	if arch.Period != 2 || arch.Matrix.Pipelined != 0 || arch.Matrix.Rows != 64 || arch.Matrix.Columns != 256 || arch.WantedNetwork() != "a/links.json" ||
		pim.FindParameter("core_config.period").Source(&arch) != pim.FromFile || pim.FindParameter("core_config.rob_size").Source(&arch) != pim.Assumed {
		t.Fatalf("%+v", arch)
	}
	later := func(open pim.Arch, files ...string) pim.Arch {
		var l Loader
		return must(l.Apply(must(open, add(&l, files...))))
	}
	for name, got := range map[string]pim.Arch{
		"network last":  later(arch, "renamed.json", links),
		"network first": later(later(pim.Preset(), "renamed.json", links), "chip.json", chip),
		"two networks":  later(arch, "a.json", `{"latency": {}}`, "links.json", links),
	} {
		if got.Period != 2 || got.LinkTime(0, 1) != 2.5 || got.MemoryLinkTime(0) != 40 || got.WantedNetwork() != "" {
			t.Errorf("%s: %+v", name, got)
		}
	}
	if other := later(later(arch, "links.json", links), "chip.json", strings.Replace(chip, "../links", "other", 1)); other.WantedNetwork() != "other.json" {
		t.Errorf("%+v", other)
	}
}

func TestPlainReadingAgreesWithTheDecoder(t *testing.T) {
	names := rapid.SampledFrom(append([]string{"op", "op", "op", "offset", "offset", "send", "", `r\u0064`, `a\"`, "xxxxxxxxxxxxxxxxxxrd"}, keyNames...))
	scalars := rapid.SampledFrom([]string{
		"0", "7", "64", "300", "999999999", "4294967297", "-1", "0.5", "1e2", "null", "[1]", `"send"`, `"sldi"`, `"rd"`, `"vfoo"`, `"\""`, `"\u0000ld"`,
	})
	space := rapid.SampledFrom([]string{"", "", " ", "\n\t"})
	var object func(t *rapid.T, depth int) string
	object = func(t *rapid.T, depth int) string {
		var members []string
		for range rapid.IntRange(0, 3).Draw(t, "members") {
			name, value := names.Draw(t, "name"), scalars.Draw(t, "value")
			if depth < 2 && (name == "offset" || value == "null") {
				value = object(t, depth+1)
			}
			members = append(members, `"`+name+`"`+space.Draw(t, "space")+":"+value+space.Draw(t, "space"))
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			text := object(t, 0)
			var quick, full draft
			quick.reset()
			full.reset()
			if err := full.read(newDecoder(strings.NewReader(text))); err != nil {
				t.Fatal(err)
			}
			if quick.readPlain([]byte(text)) && !reflect.DeepEqual(quick, full) {
				t.Fatalf("%s: %+v, want %+v", text, quick, full)
			}
		}
	})
}
