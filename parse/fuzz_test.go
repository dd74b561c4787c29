package parse_test

import (
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"stagelight/model"
	"stagelight/model/export"
	"stagelight/parse"
	"stagelight/parse/parsetest"
	"stagelight/viewer"
	"stagelight/viewer/svgpaint"
	"stagelight/viewer/views"
	"stagelight/www/samples"
	"stagelight/www/samples/calyxgen"
	"stagelight/www/samples/pimgen"
	"stagelight/www/samples/tracegen"
)

// use takes files the whole way: summary, panels, every view and every export. It returns the
// error of loading. Later steps may refuse too, as when there is nothing to export.
func use(t *testing.T, files []parse.File) error {
	const patience = 20 * time.Second
	watchdog := time.AfterFunc(patience, func() { panic(t.Name() + " hangs") })
	defer watchdog.Stop()

	var stored model.Memory
	result, err := parse.Load(files, parse.Options{}, &stored)
	if err != nil {
		return err
	}
	progress := func(float64) error { return nil }
	responder := result.Document.(model.Responder)
	shown := []any{result.Summary(), result.Panels(), result.Report().Panel()}
	for _, p := range result.Panels() {
		if p.Query != "" {
			answer, _ := responder.Answer(model.Query{Name: p.Query}, model.Discard, progress)
			shown = append(shown, answer)
		}
	}
	if _, err := model.JSON(shown); err != nil {
		t.Errorf("the page cannot be sent the panels: %v", err)
	}

	for _, view := range responder.Views() {
		_ = stored.Require(responder, view, progress)
	}
	drawn := views.NewDocument(&viewer.Screen{Settings: viewer.Settings{LabelWidth: 150}, Width: 600, Height: 400, Scale: 1})
	for _, record := range stored.Records {
		drawn.Apply(record, &stored)
	}
	for i, view := range responder.Views() {
		if drawn.Show(view.Kind, time.Time{}); drawn.Viewer() == nil {
			t.Fatal("the document has no view")
		}
		drawn.Viewer().Draw(time.Time{})
		if i > 0 {
			continue
		}
		if figure, err := drawn.Viewer().FigureOf(math.Inf(-1), math.Inf(1), 600, 1); err == nil {
			svgpaint.Append(nil, figure.Scene, "")
		}
	}

	if source, err := export.OpenStored(result.Document, &stored, progress); err == nil {
		for _, format := range export.Formats(result.Document) {
			_, _ = export.Write(io.Discard, source, format.Name, export.Everything, progress)
		}
	}
	return nil
}

// fuzz changes the first of some files, starting from its contents and from further seeds.
func fuzz(f *testing.F, files []saved, seeds ...string) {
	for _, seed := range append(seeds, files[0].contents) {
		if _, err := load(filesOf(append([]saved{{files[0].name, seed}}, files[1:]...))...); err != nil {
			f.Fatal(err)
		}
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = use(t, filesOf(append([]saved{{files[0].name, string(data)}}, files[1:]...)))
	})
}

func sample(f *testing.F, name string) saved {
	return saved{name, written(f, samples.All[slices.IndexFunc(samples.All, func(s samples.Sample) bool { return s.File == name })].Write)}
}

func FuzzKanata(f *testing.F) {
	fuzz(f, []saved{{"log", parsetest.Kanata("C=,3|I,0,0,0|L,0,0,add|S,0,0,F|C,1|I,1,1,1|S,1,0,F|S,0,0,X|S,1,1,stl|W,1,0,0|C,2|E,1,1,stl|L,1,2,note|R,0,0,0|R,1,1,1")}})
}

func FuzzO3PipeView(f *testing.F) {
	spell := strings.NewReplacer("|", "\n", "@", "O3PipeView:").Replace
	fuzz(f, []saved{{"log", spell("@fetch:10:0x4:0:1:sd|@decode:20|@rename:30|@dispatch:40|@issue:50|@complete:60|@retire:70:store:85|@deps:0:2:1|@fetch:20:0x8:1:2:nop|@retire:0:store:0|")}},
		spell("1; @fetch:10:0x4:0:1:nop|2; @fetch:20:0x8:0:2:nop|2; @retire:40:store: 0|@new:50:c:0:3:LD|@sched:60|@flush:70|"),
		spell("30: cpu0.rename: Processing instruction [sn:1] with PC (0x4=>0x8)|30: cpu0.rename: (a) to physical reg 7|40: cpu0.rename: [sn:2] got phys reg 7 (a)|"+
			"50: cpu1.memDep0: [tid:1] Completed mem [sn:1]|@fetch:10:0x4:0:1:a|@rename:30|@complete:40|@fetch:20:0x4:0:1:b|@rename:30|@retire:90|@fetch:20:0x8:0:2:c|@complete:60|"))
}

func FuzzPIMJSON(f *testing.F) {
	fuzz(f, []saved{{"program", `{"config":{"core_cnt":2,"adc_count":2,"array_group_map":{"core0":[2]}},` +
		`"core0":[{"op":"sldi","rd":1,"imm":8},{"op":"setbw","ibiw":8,"obiw":8},{"op":"ld","size":8},{"op":"mvmul","group":0},{"op":"send","core":1,"size":8}],` +
		`"core1":[{"op":"recv","core":0,"size":8},{"op":"vvadd","len":4,"offset":{"offset_value":4}},{"op":"st","size":8}]}`}})
}

func FuzzPIMBinary(f *testing.F) {
	var files []saved
	if err := pimgen.Folder(pimgen.Deadlock(1), pimgen.Binary, func(name string, data []byte) error {
		files = append(files, saved{name, string(data)})
		return nil
	}); err != nil {
		f.Fatal(err)
	}
	fuzz(f, slices.DeleteFunc(files, func(s saved) bool { return !s.is(".pim") }))
}

func FuzzPIMChip(f *testing.F) {
	fuzz(f, []saved{{"chip", `{"chip_config":{"core_config":{"period":2,"rob_size":4,"matrix_config":{"xbar_size":[64,256]}}}}`}, {"core_0.json", core0}, {"core_1.json", core1}},
		`{"latency":{"0":{"1":2.5,"-10":40}}}`)
}

func FuzzScheduleJSON(f *testing.F) {
	fuzz(f, []saved{sample(f, "deadlock.schedule.json")}, sample(f, "uneven.schedule.json").contents)
}

func FuzzScheduleCSV(f *testing.F) {
	fuzz(f, []saved{{"order.csv", "0F0,0F1,,0B0,0I1,0W1\n,1F0,1B0,1F1,1B1,\n"}}, "0F0,0SEND_F0,0RECV_B0,0B0\n1RECV_F0,1F0,1B0,1SEND_B0\n")
}

// calyxRun returns the files of a short run, with that of an extension first.
func calyxRun(f *testing.F, extension string) []saved {
	run, err := calyxgen.Filter(2).Run(1)
	if err != nil {
		f.Fatal(err)
	}
	files := unpacked(f, saved{"run", written(f, func(w io.Writer) error { return run.WriteArchive(w, "filter.futil") })})
	i := slices.IndexFunc(files, func(s saved) bool { return s.is(extension) })
	files[0], files[i] = files[i], files[0]
	return files
}

func FuzzCalyxSource(f *testing.F) { fuzz(f, calyxRun(f, ".futil")[:1], calyxgen.Faults) }

func FuzzCalyxWaveform(f *testing.F) { fuzz(f, calyxRun(f, ".vcd")) }

func FuzzCalyxControls(f *testing.F) { fuzz(f, calyxRun(f, ".json")) }

func FuzzChromeTrace(f *testing.F) {
	fuzz(f, []saved{{"trace", `{"traceEvents":[{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"t"}},{"ph":"X","pid":1,"tid":1,"ts":1,"dur":9.5,"name":"a"},` +
		`{"ph":"B","pid":1,"tid":2,"ts":2,"name":"b"},{"ph":"s","pid":1,"tid":1,"ts":2,"id":1},{"ph":"f","pid":1,"tid":2,"ts":3,"id":1,"bp":"e"},{"ph":"E","pid":1,"tid":2,"ts":4},` +
		`{"ph":"C","pid":1,"ts":3,"name":"c","args":{"v":2}},{"ph":"i","pid":1,"tid":1,"ts":5,"name":"d"},{"ph":"b","pid":1,"ts":5,"id":2,"name":"e"},{"ph":"e","pid":1,"ts":7,"id":2,"name":"e"}]}`}})
}

func FuzzPerfetto(f *testing.F) {
	fuzz(f, []saved{{"trace", written(f, func(w io.Writer) error { return tracegen.Perfetto(w, 1<<10) })}})
}

func FuzzFolded(f *testing.F) {
	fuzz(f, []saved{{"stacks.folded", "main;parse 12\nmain;parse;read 0.5\nmain;draw 3\n"}})
}

func FuzzKernelSource(f *testing.F) { fuzz(f, []saved{sample(f, "attention_mainloop.hpp")}) }

func FuzzKernelJSON(f *testing.F) { fuzz(f, []saved{sample(f, "cooperative_gemm.dataflow.json")}) }

func FuzzArchive(f *testing.F) {
	fuzz(f, []saved{{"archive", zipOf("core_0.json", core0, "core_1.json", core1)}}, tarOf("log", log), gz(log), zst(log))
}
