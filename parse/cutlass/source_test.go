package cutlass

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/parse/parsetest"
)

// fixture returns a file of testdata, or those of a folder there.
func fixture(t testing.TB, name string) (sources []cutlass.Source) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", name, "*"))
	if paths == nil {
		paths = []string{filepath.Join("testdata", name)}
	}
	for _, path := range paths {
		sources = append(sources, cutlass.Source{Name: filepath.Base(path), Text: string(parsetest.Read(t, path))})
	}
	return sources
}

func fixtureNames(t testing.TB) (names []string) {
	t.Helper()
	entries, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.Name() != "fuzz" {
			names = append(names, entry.Name())
		}
	}
	return names
}

func mustRead(t testing.TB, sources ...cutlass.Source) *cutlass.Kernel {
	t.Helper()
	var report model.Report
	k, err := ReadSource(sources, &report)
	if err != nil || report.Count > 0 {
		t.Fatal(err, report.Warnings)
	}
	return k
}

func same(t testing.TB, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// short writes an op as the marks in the fixtures do: its kind, @rings, >writes and <reads.
func short(k *cutlass.Kernel, op cutlass.Op) string {
	text := string(op.Kind)
	for i, names := range [][]string{k.RingNames(op.Rings), k.BufferNames(op.Writes), k.BufferNames(op.Reads)} {
		if names != nil {
			text += " " + "@><"[i:i+1] + strings.Join(names, ",")
		}
	}
	if op.Steady {
		text += " steady"
	}
	if op.Unresolved != nil {
		text += " unresolved"
	}
	return text
}

// Each line of a fixture that has ops ends in a comment that lists them.
func TestFixtures(t *testing.T) {
	for _, name := range fixtureNames(t) {
		for _, ending := range []string{"\n", "\r\n"} {
			sources := fixture(t, name)
			for i := range sources {
				sources[i].Text = strings.ReplaceAll(sources[i].Text, "\n", ending)
			}
			k, found := mustRead(t, sources...), map[cutlass.Place][]string{}
			for _, op := range k.Ops {
				found[op.Place] = append(found[op.Place], short(k, op))
			}
			for _, source := range sources {
				for i, line := range strings.Split(source.Text, ending) {
					_, want, _ := strings.Cut(line, "//= ")
					same(t, fmt.Sprintf("%s:%d", source.Name, i+1), strings.Join(found[cutlass.Place{File: source.Name, Line: i + 1}], "; "), want)
				}
			}
			for _, f := range k.Findings() {
				if f.Fault {
					t.Errorf("%s:%d: false alarm: %s", name, f.Line, f.Text)
				}
			}
		}
	}
}

func TestRingsAndBuffers(t *testing.T) {
	for name, want := range map[string][]string{
		"01-comments.hpp":     {"pipe: PipelineTmaAsync, 1'0 = 10 []"},
		"02-preprocessor.hpp": {"pipe: PipelineAsync, STAGES = 3 []"},
		"03-arms.hpp": {
			"one: PipelineTmaAsync, Stages [narrow]", "other: PipelineTmaAsync, Stages [wide]",
			"narrow: Shape<_64, _64, Int<Stages>>, Stages", "wide: Shape<_64, _64, Int<Stages>>, Stages",
		},
		"06-templates.hpp": {"pipe: PipelineAsync | PipelineTmaAsync, Depth [left right]", "left: Tile, Depth", "right: Tile, Depth"},
		"11-wrappers.hpp":  {"pipe: Pipe, ? [k]", "k: K, ?"},
		"aliases.hpp": {
			"main_pipeline: PipelineTmaUmmaAsync, Policy::Stages [smem_A smem_B smem_B_turned]", "sums: Sums, ? []",
			"smem_A: Staged, Policy::Stages", "smem_B: Staged, Policy::Stages", "smem_B_turned: Staged, Policy::Stages", "smem_bias: Single, ?",
		},
		"several": {"tiles: PipelineTmaUmmaAsync, config::Depth = 3 [tile]", "done: PipelineUmmaAsync, 2 []", "tile: config::Tile, Depth = 3"},
	} {
		k := mustRead(t, fixture(t, name)...)
		var got []string
		for _, r := range k.Rings {
			got = append(got, fmt.Sprintf("%s: %s, %s %v", r.Name, r.Type(), r.Stages, k.BufferNames(r.Buffers)))
		}
		for _, b := range k.Buffers {
			got = append(got, fmt.Sprintf("%s: %s, %s", b.Name, b.Layout, b.Stages))
		}
		same(t, name, got, want)
	}
}

func TestFunctionHeads(t *testing.T) {
	var got []string
	for _, g := range mustRead(t, fixture(t, "07-heads.hpp")...).Groups {
		got = append(got, fmt.Sprint(g.ID, " ", g.Line))
	}
	same(t, "groups", got, []string{"producer:Loop 7", "producer:step 14", "producer:step:2 19", "consumer:operator() 21", "consumer:drain 27", "helper:entry 28"})
}

func TestConditions(t *testing.T) {
	same(t, "#else", mustRead(t, fixture(t, "02-preprocessor.hpp")...).Ops[0].Conditions, []string{"#if defined(ARCH_90A)"})
	for body, want := range map[string]string{
		"if constexpr (N>1) {} else wait":        "!(N>1)",
		"if constexpr (is_v<T>) {} else wait":    "!is_v<T>",
		"\n#if A\n#elif !(B) || C\nwait\n#endif": "#if !A && (!(B) || C)",
	} {
		k, _ := readBody(t, strings.Replace(body, "wait", "p.consumer_wait(s);", 1))
		same(t, body, k.Ops[0].Conditions, []string{want})
	}
	same(t, "else if", mustRead(t, fixture(t, "03-arms.hpp")...).Ops[4].Conditions, []string{"!(Wide && Twice)", "not Wide"})
}

func edgeList(k *cutlass.Kernel) (edges []string) {
	end := func(n cutlass.Node) string { id := k.ID(n); return id[strings.LastIndexAny(id, ":#")+1:] }
	for _, e := range k.Edges {
		edges = append(edges, fmt.Sprint(end(e.From), " ", e.Kind, " ", end(e.To)))
	}
	slices.Sort(edges)
	return edges
}

func TestEdgesFollowRunOrder(t *testing.T) {
	same(t, "lambdas", edgeList(mustRead(t, fixture(t, "04-lambdas.hpp")...)), []string{
		"L13 wgmma→release L11", "L16 wait→wgmma L13", "L22 wait→wgmma L23", "L23 wgmma→release L26", "k smem→wait L16", "v smem→wait L22",
	})
	same(t, "an acquire after its commit", edgeList(mustRead(t, fixture(t, "10-order.hpp")...)), []string{
		"L16 same slot L17", "L17 same slot L18", "L18 release→acquire L7", "L19 same slot L20", "L19 write→smem d", "L20 signal out.full",
		"L22 same slot L19", "L7 acquire→tma L8", "L8 tma→commit L9", "L8 tma→mbarrier in.full", "L8 tma→smem c", "L9 signal in.full", "c smem→wait L16",
	})
}

func edited(t testing.TB, name string, pairs ...string) cutlass.Source {
	t.Helper()
	source := fixture(t, name)[0]
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(source.Text, pairs[i]) {
			t.Fatalf("%s has no %q", name, pairs[i])
		}
		source.Text = strings.ReplaceAll(source.Text, pairs[i], pairs[i+1])
	}
	return source
}

func lagging(prologue string) cutlass.Source {
	return cutlass.Source{Name: "a.hpp", Text: "void f(P p, State read) { State release = read;" + prologue +
		"while (more) { p.consumer_wait(read); p.consumer_release(release); ++read; ++release; } }"}
}

func TestReleaseLag(t *testing.T) {
	for _, c := range []struct {
		source cutlass.Source
		lag    int
		known  bool
	}{
		{edited(t, "09-repeats.hpp"), 2, true}, // and not the 7 of warpgroup_wait
		{edited(t, "09-repeats.hpp", "InFlight = 2", "InFlight = Policy::InFlight"), 1, false},
		{edited(t, "09-repeats.hpp", "pipe.consumer_release(release); //= consumer_release @pipe steady", "pipe.consumer_release(read);"), 0, true},
		{edited(t, "04-lambdas.hpp"), 0, true},
		{lagging("read += 1;"), 1, true},
		{lagging("read.advance(1);"), 1, true},
		{lagging("read.advance(n);"), 1, false},
		{lagging("auto step = [](State& s) { ++s; }; step(read);"), 1, true},
		{lagging("auto step = [](State s) { ++s; }; step(read);"), 0, true},
	} {
		r := mustRead(t, c.source).Rings[0]
		same(t, r.LagSource, []any{r.Lag, r.LagSource != ""}, []any{c.lag, c.known})
	}
}

func TestFindings(t *testing.T) {
	for want, source := range map[string]cutlass.Source{
		"fault 16: in is waited for but never released":       edited(t, "10-order.hpp", "in.consumer_release(read);", ""),
		"fault 18: in is released but never waited for":       edited(t, "10-order.hpp", "in.consumer_wait(read);", ""),
		"fault 8: in is loaded but never acquired":            edited(t, "10-order.hpp", "in.producer_acquire(write);", ""),
		"fault 11: pipe_a is acquired, but no commit":         edited(t, "registers.hpp", "pipe.producer_commit(write, cpasync_barrier_arrive);", ""),
		"fault 17: This load is tied to no barrier":           edited(t, "05-lines.hpp", "params.tma.with(*pipe.producer_get_barrier(write))", "params.tma"),
		"fault 3: pipe deadlocks":                             edited(t, "09-repeats.hpp", "Async<5>", "Async<2>"),
		"fault 19: No warpgroup_wait follows":                 edited(t, "09-repeats.hpp", "warpgroup_wait<7>();", ""),
		"fault 7: left has 2 stages, but its ring pipe has 3": edited(t, "06-templates.hpp", "Async<Depth>", "Async<3>", "Int<Depth>>>;", "_2>>; using Other = PipelineAsync<2>;"),
		"note 16: in is waited for but never released":        edited(t, "10-order.hpp", "in.consumer_release(read);", "finish(in, read);"),
		"note 4: No multiply or copy is visible":              edited(t, "11-wrappers.hpp"),
		"note 2: Only the consumer of pipe":                   edited(t, "11-wrappers.hpp"),
		"note 41: The destination smem_bias_view could not":   edited(t, "aliases.hpp"),
	} {
		var got []string
		for _, f := range mustRead(t, source).Findings() {
			got = append(got, fmt.Sprintf("%s %d: %s", map[bool]string{true: "fault", false: "note"}[f.Fault], f.Line, f.Text))
		}
		if !slices.ContainsFunc(got, func(text string) bool { return strings.HasPrefix(text, want) }) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestUnbalancedBrackets(t *testing.T) {
	whole := mustRead(t, fixture(t, "10-order.hpp")...).Summary(model.Head{})
	for want, source := range map[string]cutlass.Source{
		"5: this ( is never closed":  edited(t, "10-order.hpp", "storage.c.data()), C{});\n    uint64_t", "storage.c.data()), C{};\n    uint64_t"),
		"7: this ) closes nothing":   edited(t, "10-order.hpp", "in.producer_acquire(write);", "in.producer_acquire(write));"),
		"7: this { is never closed":  edited(t, "10-order.hpp", "in.producer_acquire(write);", "if (ready) { in.producer_acquire(write);"),
		"10: this } closes nothing":  edited(t, "10-order.hpp", "@in\n  }\n", "@in\n    } /*\n*/}", "  void store", "void store"),
		"1: the file ends before th": edited(t, "10-order.hpp", "\n};", "\n"),
	} {
		var report model.Report
		k, err := ReadSource([]cutlass.Source{source}, &report)
		if err != nil || report.Count != 1 || !strings.HasPrefix(fmt.Sprint(report.Warnings[0].Line, ": ", report.Warnings[0].Reason), want) {
			t.Fatalf("want %q, got %v %v", want, err, report.Warnings)
		}
		same(t, want, k.Summary(model.Head{}).Ops, whole.Ops)
	}
}

func TestMacroWithOps(t *testing.T) {
	var report model.Report
	_, err := ReadSource([]cutlass.Source{edited(t, "02-preprocessor.hpp", "pipe.consumer_try_wait(read);\n#endif", "#endif\nWAIT_TWICE(pipe, read);")}, &report)
	same(t, "warnings", []any{err, report.Warnings}, []any{nil, []model.Warning{
		{File: "02-preprocessor.hpp", Line: 30, Reason: "macros are not expanded, so the ops in WAIT_TWICE are left out"},
	}})
}

func TestNoPipeline(t *testing.T) {
	_, err := ReadSource([]cutlass.Source{{Name: "plain.cu", Text: "void f() { cute::gemm(mma, a, b, c); /* p.consumer_wait(s); */ }"}}, &model.Report{})
	if err == nil || !strings.Contains(err.Error(), "plain.cu") || !strings.Contains(err.Error(), "producer_acquire") {
		t.Error(err)
	}
}

func TestExcerpt(t *testing.T) {
	same(t, "through a pointer", SniffSource("cut.txt", []byte("p->consumer_wait(s);")), true)
	k := mustRead(t, cutlass.Source{Name: "cut.txt", Text: "for (; n > 0; --n) {\n  p.consumer_wait(s);\n}\np.consumer_release(s);"})
	same(t, "ops", k.Summary(model.Head{}).Ops, []cutlass.SummaryOp{{Op: cutlass.Wait, Line: 2, Function: "(excerpt)"}, {Op: cutlass.Release, Line: 4, Function: "(excerpt)"}})
}

func TestMissingIncludes(t *testing.T) {
	same(t, "missing", mustRead(t, fixture(t, "several")...).Missing, []string{"tensor.hpp"})
}

// use reads some text and asks all that a document would.
func use(text string) {
	if k, err := ReadSource([]cutlass.Source{{Name: "a.hpp", Text: text}}, &model.Report{}); err == nil {
		k.Findings()
		_ = k.WriteJSON(&bytes.Buffer{})
	}
}

func TestCutAnywhere(t *testing.T) {
	for _, name := range fixtureNames(t) {
		text := fixture(t, name)[0].Text
		for at := 0; at < len(text); at += 7 {
			use(text[:at])
			use(text[at:])
		}
	}
}

func TestDeepAndExplosiveInput(t *testing.T) {
	const n = 20_000
	doubling := "auto f0 = [&] { p.consumer_wait(s); };"
	for i := 1; i < 60; i++ {
		doubling += fmt.Sprintf("auto f%d = [&] { f%d(); f%d(); };", i, i-1, i-1)
	}
	for _, body := range []string{
		strings.Repeat("(", n) + strings.Repeat(")", n), strings.Repeat("a<", n) + strings.Repeat(">", n), strings.Repeat("if (a) ", n),
		strings.Repeat("!", n) + "a", strings.Repeat("a = ", n) + "a", strings.Repeat("\n#if A\n", n), doubling + "f59()",
	} {
		var report model.Report
		k, err := ReadSource([]cutlass.Source{{Name: "a.hpp", Text: "void f(P p) { p.consumer_wait(s); " + body + "; }"}}, &report)
		if err != nil || len(k.Ops) == 0 || report.Count == 0 {
			t.Errorf("%.20s: want the first op and a warning, got %v %v", body, err, report.Warnings)
		}
	}
}

func FuzzSource(f *testing.F) {
	for _, name := range fixtureNames(f) {
		f.Add(fixture(f, name)[0].Text)
	}
	f.Fuzz(func(_ *testing.T, text string) { use(text) })
}

// readBody reads the body of a function that has the pipelines p and q and the tensor a in shared memory.
func readBody(t *testing.T, body string) (k *cutlass.Kernel, warnings string) {
	t.Helper()
	var report model.Report
	k, err := ReadSource([]cutlass.Source{{Name: "a.hpp", Text: "void f(P p, Q q, S s) { auto a = make_smem_ptr(mem.a.data()); " + body + "\n}"}}, &report)
	if err != nil {
		t.Fatal(err)
	}
	return k, fmt.Sprint(report.Warnings)
}

func armChain(arms int) (text string) {
	for i := range arms {
		text += fmt.Sprintf("if constexpr (N == %d) { p.consumer_wait(s); } else ", i)
	}
	return text + "{}"
}

func TestLimitsAreReported(t *testing.T) {
	const wait, multiply = "p.consumer_wait(s);", "gemm(m, a, a, c);"
	for want, body := range map[string]string{
		"64 compile-time conditions": armChain(70),
		"more than 500 steps":        "q.consumer_wait(s);" + strings.Repeat(wait, 600) + multiply,
		"in more than 32 places":     strings.Repeat("p.producer_acquire(s);", 33),
		"#if is nested":              wait + strings.Repeat("\n#if A", 201) + strings.Repeat("\n#endif", 201),
	} {
		if _, got := readBody(t, body); !strings.Contains(got, want) {
			t.Errorf("want %q, got %s", want, got)
		}
	}
	for _, body := range []string{armChain(40), strings.Repeat(wait+multiply, 600), "p.producer_acquire(s);" + strings.Repeat(multiply, 600)} {
		if _, got := readBody(t, body); got != "[]" {
			t.Errorf("%.40s: %s", body, got)
		}
	}
}

func TestReleaseFreesEveryAcquire(t *testing.T) {
	k, _ := readBody(t, "p.consumer_release(s);"+strings.Repeat("p.producer_acquire(s);", 7))
	same(t, "edges", len(k.Edges), 7)
}

func TestExclusiveArms(t *testing.T) {
	spell := strings.NewReplacer("wait", "p.consumer_wait(s);", "release", "p.consumer_release(s);", "|", "\n")
	for body, want := range map[string]string{
		"|#if A|wait|#else|wait|#endif|release":                                        "L3 L7, L5 L7",
		"wait|#if A|wait|#elif B|wait|#endif|release":                                  "L1 L7, L3 L7, L5 L7",
		"wait|#if A|#else|wait|#endif|release":                                         "L1 L6, L4 L6",
		"|#if A|if (x) {|#else|if (y) {|#endif|wait }|#if !A|release|#endif":           "L7 L9",
		"wait|#if A|return;|#else|release|#endif":                                      "L1 L5",
		"|#ifdef A|wait|#else|wait|#endif|#ifndef A|release|#endif":                    "L5 L8",
		"if constexpr (A && B) wait|else wait|if constexpr (A && B) release":           "L1 L3",
		"if constexpr (A or B) wait|else wait|if constexpr (A or B) {} else release":   "L2 L3",
		"if constexpr (false) wait|else wait|if constexpr (true) release|else release": "L2 L3",
	} {
		k, _ := readBody(t, spell.Replace(body))
		edges := slices.DeleteFunc(edgeList(k), func(edge string) bool { return strings.Contains(edge, "signal") })
		same(t, body, strings.ReplaceAll(strings.Join(edges, ", "), " same slot", ""), want)
	}
	k, _ := readBody(t, spell.Replace("|#if A|auto b = a;|#else|auto b = make_smem_ptr(mem.b.data());|#endif|gemm(m, b, b, c); wait"))
	same(t, "a variable of each arm", k.BufferNames(k.Ops[0].Reads), []string{"a", "b"})
}

func TestMacrosOfAnotherFileHideOps(t *testing.T) {
	var report model.Report
	_, err := ReadSource([]cutlass.Source{
		{Name: "a.hpp", Text: "void f(P p) { p.consumer_wait(s);\nSTEP(p);\nLOAD;\nSHAPE x; }"},
		{Name: "b.hpp", Text: "#if A\n#define FREE(p)\n#else\n#define FREE(p) p.consumer_release(s)\n#endif\n#define STEP(p) FREE(p)\n" +
			"#define LOAD copy(tma.with(b), g, s)\n#define SHAPE cutlass::gemm::Shape"},
	}, &report)
	same(t, "warnings", []any{err, report.Warnings}, []any{nil, []model.Warning{
		{File: "a.hpp", Line: 2, Reason: "macros are not expanded, so the ops in STEP are left out"},
		{File: "a.hpp", Line: 3, Reason: "macros are not expanded, so the ops in LOAD are left out"},
	}})
}

func TestStagesOfAnotherFileAreNotTaken(t *testing.T) {
	for _, c := range []struct {
		first, second, stages string
		want                  int
	}{
		{"namespace x { constexpr int S = 2; }", "namespace y { constexpr int S = 3; }", "y::S", 0},
		{"constexpr int S = 2;", "constexpr int S = 3;", "S", 3},
		{"#define S 2", "#define S 3", "S", 3},
		{"#define S 2", "", "S", 2},
	} {
		first := cutlass.Source{Name: "a.hpp", Text: c.first}
		second := cutlass.Source{Name: "b.hpp", Text: c.second + "\nvoid f(PipelineAsync<" + c.stages + "> p) { p.consumer_wait(s); }"}
		same(t, c.second, []int{mustRead(t, first, second).Rings[0].Count, mustRead(t, second, first).Rings[0].Count}, []int{c.want, c.want})
	}
}

func TestRingThatIsFilledOnceNeedsNoRelease(t *testing.T) {
	k, _ := readBody(t, "q.consumer_wait(s); while (more) { p.consumer_wait(r); gemm(m, a(s.index()), b, c); p.consumer_release(r); }")
	same(t, "the multiply", short(k, k.Ops[2]), "wgmma @q <a steady unresolved")
	same(t, "a fault", k.Findings()[0].Fault, false)
}
