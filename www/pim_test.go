package www_test

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stagelight/model/pim"
	"stagelight/parse/parsetest"
	"stagelight/www/samples/pimgen"
)

func programFolder(t *testing.T, program *pim.Program) string {
	dir := t.TempDir()
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(dir, name), data, 0o644) }
	if err := pimgen.Folder(program, pimgen.Binary, write); err != nil || write("memory.bin", []byte{0, 1, 2}) != nil {
		t.Fatal(err)
	}
	return dir
}

func TestPIMProgramIsExplored(t *testing.T) {
	p, dir := newPage(t), programFolder(t, pimgen.Network(48, 1))
	p.drop(dir)
	p.wantCommandAgrees(dir)
	p.wantText("#messages", "built-in preset")
	p.wantText("#panel", "matrix work", "lies on core 6")
	latency := p.summary()["latency_ns"].(float64)
	if v := p.view(); v.Start > 0 || v.End < latency || colours(p.screenshot(), image.Rect(200, 200, 1100, 500)) < 8 {
		t.Errorf("the run of %v ns is not shown whole: %+v", latency, v)
	}
	p.click("#panel tr", "Core 6")
	p.click("#panel-tabs button", "Details")
	if p.wantText("#panel", "mvmul", "Core 6", "Modelled times"); p.view().End-p.view().Start > latency/10 {
		t.Errorf("the instruction is not brought close: %+v", p.view())
	}

	if got, want := eval[float64](p, `(await stagelight.search("^send ")).count`), p.summary()["transfers"]; got != want {
		t.Errorf("%v sends found, want %v", got, want)
	}
	p.click("#panel-tabs button", "Details")
	p.click("#panel tr", "Go to core")
	p.wantText("#panel .panel-title", "recv")
	selected := p.text("#panel")
	p.click("#views button", "Sequence")
	if p.text("#panel") != selected || p.view().End > 13 {
		t.Errorf("the sequence diagram shows %+v with %s", p.view(), p.text("#panel"))
	}
	p.click("#views button", "Timeline")

	p.drag(500, rulerY, 900, rulerY)
	p.wantText("#panel", "Time of instructions in the range", "Core 6")
	p.drag(60, plotTop+22+10, 60, plotTop+22+10) // the group's heading
	p.click("#panel-tabs button", "Cores")
	p.set("cores", "6, 0-1")
	p.wantState("ready", 4)
	p.set("cores", "99")
	p.wantText("#panel-error", "no core 99")
}

func TestArchitectureIsEditedDroppedAndCompared(t *testing.T) {
	p, dir := newPage(t), programFolder(t, pimgen.Network(12, 1))
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	p.open(files...)
	p.open(files...)
	before := p.summary()["latency_ns"].(float64)
	p.click("#panel-tabs button", "Architecture")
	p.wantText("#panel", "assumed")
	p.set("core_config.matrix_config.adc_count", "8")
	if p.wantText("#panel", "Since the last change -"); p.summary()["latency_ns"].(float64) >= before {
		t.Errorf("more ADCs give %v, from %v", p.summary(), before)
	}
	p.set("core_config.period", "-1")
	p.wantText("#panel-error", "Clock period must be")

	p.click("#panel-tabs button", "Compare")
	p.set("other", "1. PIM program")
	p.wantText("#panel", "Difference -", "Core 11")

	arch := parsetest.Write(t, "chip.json", []byte(`{"chip_config": {"core_config": {"rob_size": 4}, "network_config": {"net_config_file_path": "net.json"}}}`))
	network := filepath.Join(filepath.Dir(arch), "net.json")
	if err := os.WriteFile(network, []byte(`{"latency": {"0": {"2": 900}}}`), 0o644); err != nil {
		t.Fatal(err)
	}
	p.open(arch)
	p.wantText("#messages", "net.json")
	p.open(network)
	if p.wantCommandAgrees(dir, arch); strings.Count(p.text("#tabs"), "×") != 2 {
		t.Errorf("tabs: %s", p.text("#tabs"))
	}
}

func TestDeadlockIsExplained(t *testing.T) {
	p, dir := newPage(t), programFolder(t, pimgen.Deadlock(1))
	p.drop(dir)
	p.wantCommandAgrees(dir)
	p.wantText("#panel", "A cycle of 3 cores", "Only waiting for the cores above Core Instruction Blocked because it Core 3")
	p.click("#views button", "Sequence")
	if colours(p.screenshot(), image.Rect(0, 120, 800, 800)) < 20 {
		t.Error("the sequence diagram is blank")
	}
}

func TestRealProgramsGiveWhatTheCommandGives(t *testing.T) {
	p, corpus := newPage(t), parsetest.Shared(t, "pim", "corpus")
	chip := []string{filepath.Join(corpus, "arch", "mesh64-rob8.json"), filepath.Join(corpus, "arch", "network_mesh_64.json")}
	programs, _ := filepath.Glob(filepath.Join(corpus, "programs", "squeezenet32-*"))
	cases, _ := filepath.Glob(parsetest.Shared(t, "pim", "cases", "*", "program"))
	for _, program := range append(programs, cases...) {
		paths := append([]string{program}, chip...)
		p.drop(paths...)
		p.wantCommandAgrees(paths...)
		p.click("#views button", "Sequence")
		p.click(".tab .close", "")
	}
}
