package parse_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"stagelight/parse"
)

const (
	futil   = `import "primitives/lib.futil"; component main() -> () { cells {} wires { group a {} } control { a; } }`
	library = `component helper() -> () { cells {} wires {} }`
	dump    = "$scope module main $end $var wire 1 ! clk $end $var wire 1 g go $end $var wire 1 g aUG___main_group_probe_out $end\n" +
		"$upscope $end $enddefinitions $end\n#0\n1!\n1g\n#1\n0!\n"
)

// calyxFiles makes each file from the end of its name. A name that starts with ! was chosen by itself.
func calyxFiles(names string) (files []parse.File) {
	for name := range strings.FieldsSeq(names) {
		contents := "main;a 1\n"
		for ending, text := range map[string]string{"main.futil": futil, "lib.futil": library, ".vcd": dump, "fsm.json": "[]", ".log": log, ".dump": "$date x $end"} {
			if strings.HasSuffix(name, ending) {
				contents = text
			}
		}
		f := file(strings.TrimPrefix(name, "!"), contents)
		f.InFolder = f.InFolder && name[0] != '!'
		files = append(files, f)
	}
	return files
}

func TestCalyxFilesAreGrouped(t *testing.T) {
	for names, want := range map[string]string{
		"a.vcd main.futil lib.futil fsm.json":                                             "main.futil[0 1 2 3]",
		"!src/main.futil out/a.vcd out/flamegraph.folded out/profiler-out/x out/fsm.json": "src/main.futil[1 0 4]",
		"d/a.vcd d/instrumented.vcd d/main.futil":                                         "d[1 0 2]",
		"a.vcd b.vcd main.futil":                                                          "a.vcd[0 2] b.vcd[1 2]",
		"x/a.vcd x/main.futil x/fsm.json y/a.vcd y/main.futil z/main.futil":               "x[0 1 2] y[3 4] z/main.futil[5]",
		"a-main.futil b-main.futil p/primitives/lib.futil":                                "a-main.futil[0 2] b-main.futil[1 2]",
		"d/cpu.log d/cpu.dump":                                                            "d/cpu.log[0]",
	} {
		var got []string
		for _, g := range parse.Plan(calyxFiles(names)) {
			got = append(got, fmt.Sprint(g.Name, g.Files))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %v, want %s", names, got, want)
		}
	}
}

func TestProfilerFolderInAnArchive(t *testing.T) {
	archive := zipOf("d/flamegraph.folded", "main;a 1\n", "d/fsm.json", "[]", "d/a.vcd.gz", gz(dump), "d/profiler-out/x.log", log, "main.futil", futil, "lib.futil", library)
	if got := summary(t, file("x", archive)); got != `{"format":"calyx","warnings":0,"cycles":1,"components":2}` {
		t.Error(got)
	}
	if got := summary(t, file("x", zipOf("fsm.json", "[]", "profiler-out/x.log", log))); !strings.Contains(got, "kanata") {
		t.Errorf("with no run, nothing is a by-product: %s", got)
	}
}

func TestLaterFilesJoinWhatLacksThem(t *testing.T) {
	for names, want := range map[string]bool{
		"main.futil | a.vcd": true, "main.futil | lib.futil": true, "main.futil | d/a.vcd d/fsm.json d/flamegraph.folded": true,
		"a.vcd | main.futil lib.futil": true, "a.vcd main.futil | p/lib.futil p/other-lib.futil": true, "a.vcd | fsm.json": true,
		"main.futil | other-main.futil": false, "a.vcd | b.vcd": false, "main.futil | a.vcd main.futil": false,
		"main.futil | x.log": false, "a.vcd main.futil lib.futil | main.futil": false, "x.log | a.vcd": false,
		"main.futil | d/a.vcd d/main.futil": false,
	} {
		first, later, _ := strings.Cut(names, "|")
		open, err := load(calyxFiles(first)...)
		if err != nil {
			t.Fatal(err)
		}
		if parse.Joins(open.Wants(), calyxFiles(later)) != want {
			t.Errorf("%s: want %v", names, want)
		}
	}
}

func TestManyRunsArePlannedInProportion(t *testing.T) {
	allocated := func(runs int) uint64 {
		var files []parse.File
		for i := range runs {
			files = append(files, file(fmt.Sprint(i, "/instrumented.vcd"), ""), file(fmt.Sprint(i, "/fsm.json"), ""))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		groups := parse.Plan(files)
		if runtime.ReadMemStats(&after); len(groups) != runs {
			t.Fatalf("%d documents of %d runs", len(groups), runs)
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(100), allocated(1000); many > 20*few {
		t.Errorf("%d bytes for ten times the runs of %d", many, few)
	}
}
