package parse_test

import (
	"reflect"
	"strings"
	"testing"

	"stagelight/parse"
)

const (
	producerHeader = "#include \"sides/consumer.hpp\"\nvoid load(Pipe pipe, State s) {\n  pipe.producer_acquire(s);\n  pipe.producer_commit(s);\n}\n"
	consumerHeader = "void mma(Pipe pipe, State s) {\n  pipe.consumer_wait(s);\n  pipe.consumer_release(s);\n}\n"
	plainSource    = "#include <cutlass/cutlass.h>\nint main() { return 0; }\n"
	dataflow       = `{"source_file": "k.hpp", "pipelines": [], "buffers": [{"name": "tile", "layout": "L"}], "warp_groups": [], "edges": []}`
)

func TestKernelByContent(t *testing.T) {
	want := `{"format":"cutlass","warnings":0,"ops":[{"op":"consumer_wait","line":2,"function":"mma"},` +
		`{"op":"consumer_release","line":3,"function":"mma"}],"buffers":[],"pipelines":["pipe"]}`
	for name, text := range map[string]string{
		"a.hpp": consumerHeader, "a.txt": consumerHeader, "coloured.h": strings.ReplaceAll(consumerHeader, "void", "\x1b[1;31mvoid\x1b[0m"), "a.hpp.gz": gz(consumerHeader), "a.cuh": "\ufeff" + strings.ReplaceAll(consumerHeader, "\n", "\r\n"),
	} {
		if got := summary(t, file(name, text)); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
	if got := summary(t, file("config.json", dataflow)); !strings.Contains(got, `"buffers":["tile"]`) {
		t.Error(got)
	}
	if got := summary(t, file("trace.h", log)); !strings.Contains(got, "kanata") {
		t.Error(got)
	}
	if _, err := load(file("main.cpp", plainSource)); err == nil || !strings.Contains(err.Error(), "consumer_wait") {
		t.Error(err)
	}
}

func TestKernelOfSeveralFiles(t *testing.T) {
	files := []parse.File{file("producer.hpp", producerHeader), file("k.json", dataflow), file("consumer.hpp", consumerHeader), file("sim/main.cpp", plainSource)}
	var got [][]int
	for _, g := range parse.Plan(files) {
		got = append(got, g.Files)
	}
	if want := [][]int{{0, 2}, {1}}; !reflect.DeepEqual(got, want) {
		t.Fatalf("groups %v, want %v", got, want)
	}
	if got := summary(t, files[0], files[2]); !strings.Contains(got, `"function":"mma","file":"consumer.hpp"`) || !strings.Contains(got, `"pipelines":["pipe"]`) {
		t.Error(got)
	}
	if alone, err := load(files[0]); err != nil || !parse.Joins(alone.Wants(), files[2:3]) {
		t.Error("an included header does not join the kernel", err)
	}
}

func TestSourceInArchive(t *testing.T) {
	for want, second := range map[string][2]string{"kanata": {"run.log", log}, "cutlass": {"consumer.hpp", consumerHeader}} {
		if result, err := load(file("all.zip", zipOf("main.cpp", plainSource, second[0], second[1]))); err != nil || result.Format != want {
			t.Errorf("want %s, got %v %v", want, result, err)
		}
	}
}
