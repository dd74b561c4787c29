package cutlass

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"stagelight/model/cutlass"
	"stagelight/parse/parsetest"
)

// facts are the model-labelled facts of a real kernel.
type facts struct {
	Source struct{ Path, SHA256 string }
	Stages string `json:"stages_expr"`

	Pipelines []struct {
		Variable, Alias, Stages string
		Line                    int
		Types                   []string
	}
	Buffers []struct {
		Name, Layout, Stages string
		Line                 int
	}
	Functions []struct {
		Name, Role string
		Line       int
		Ops        []map[string]any
	}
	Moves []struct {
		Line    int
		Buffers []string
	} `json:"other_moves"`
}

// CUTLASS_KERNELS names a folder with the kernels of ../shared/cutlass/corpus/SOURCES.md, under their base names.
func TestRealKernels(t *testing.T) {
	folder := os.Getenv("CUTLASS_KERNELS")
	if folder == "" {
		t.Skip("no real kernels: CUTLASS_KERNELS is not set")
	}
	paths, _ := filepath.Glob(parsetest.Shared(t, "cutlass", "corpus", "expected", "*.json"))
	same(t, "kernels", len(paths), 8)
	for _, factsPath := range paths {
		t.Run(filepath.Base(factsPath), func(t *testing.T) {
			var want facts
			if err := json.Unmarshal(parsetest.Read(t, factsPath), &want, json.MatchCaseInsensitiveNames(true)); err != nil {
				t.Fatal(err)
			}
			text := parsetest.Read(t, filepath.Join(folder, path.Base(want.Source.Path)))
			if fmt.Sprintf("%x", sha256.Sum256(text)) != want.Source.SHA256 {
				t.Fatal("the kernel is not from the listed commit")
			}
			k := mustRead(t, cutlass.Source{Name: want.Source.Path, Text: string(text)})
			want.checkDeclarations(t, k)
			want.checkOps(t, k)
			for _, f := range k.Findings() {
				if f.Fault || f.Node.Kind == cutlass.OpNode && k.Ops[f.Node.Index].Unresolved != nil {
					t.Errorf("line %d: %s", f.Line, f.Text)
				}
			}
			checkRoundTrip(t, k)
		})
	}
}

func (want *facts) checkDeclarations(t *testing.T, k *cutlass.Kernel) {
	var got, wanted []string
	for _, r := range k.Rings {
		got = append(got, fmt.Sprintln(r.Name, r.Alias, r.Expr, r.Line, r.Types))
	}
	for _, r := range want.Pipelines {
		wanted = append(wanted, fmt.Sprintln(r.Variable, r.Alias, r.Stages, r.Line, r.Types))
	}
	for _, b := range k.Buffers {
		got = append(got, fmt.Sprintln(b.Name, b.Layout, b.Expr, b.Line))
	}
	for _, b := range want.Buffers {
		wanted = append(wanted, fmt.Sprintln(b.Name, b.Layout, b.Stages, b.Line))
	}
	for _, g := range k.Groups {
		got = append(got, fmt.Sprintln(g.Function, g.Role, g.Line))
	}
	for _, f := range want.Functions {
		wanted = append(wanted, fmt.Sprintln(f.Name, f.Role, f.Line))
	}
	same(t, "rings, buffers and functions", got, wanted)
	same(t, "stages", k.Stages, want.Stages)
}

func (want *facts) checkOps(t *testing.T, k *cutlass.Kernel) {
	left := slices.DeleteFunc(slices.Clone(k.Ops), func(op cutlass.Op) bool { return op.Move })
	for _, f := range want.Functions {
		for _, labels := range f.Ops {
			name := fmt.Sprint(labels["op"], " ", labels["line"])
			at := slices.IndexFunc(left, func(op cutlass.Op) bool { return fmt.Sprint(op.Kind, " ", op.Line) == name })
			if at < 0 {
				t.Errorf("%s is missing", name)
				continue
			}
			op := left[at]
			left = slices.Delete(left, at, at+1)
			same(t, name, k.Groups[op.Group].Function, f.Name)
			for key, label := range labels {
				checkLabel(t, k, op, key, label)
			}
		}
	}
	same(t, "other ops", len(left), 0)
	for _, move := range want.Moves {
		if !slices.ContainsFunc(k.Ops, func(op cutlass.Op) bool {
			return op.Move && op.Line == move.Line && slices.Equal(k.BufferNames(slices.Concat(op.Reads, op.Writes)), move.Buffers)
		}) {
			t.Errorf("no move of %v on line %d", move.Buffers, move.Line)
		}
	}
}

func checkLabel(t *testing.T, k *cutlass.Kernel, op cutlass.Op, key string, label any) {
	what := fmt.Sprint(op.Kind, " ", op.Line, " ", key)
	switch {
	case key == "op" || key == "line":
	case key == "dst_buffers" || key == "reads":
		names := strings.Fields(strings.Trim(fmt.Sprint(label), "[]"))
		same(t, what, slices.Sorted(slices.Values(k.BufferNames(slices.Concat(op.Writes, op.Reads)))), slices.Sorted(slices.Values(names)))
	case key == "wrapper_body":
		same(t, what, op.Wrapped, label)
	case key == "pipeline" && label == nil:
		same(t, what, len(op.Rings), 0)
	default:
		same(t, what, op.Get(key), label)
	}
	if key == "pipeline" && slices.ContainsFunc(k.Rings, func(r cutlass.Ring) bool { return r.Name == label }) && !op.Wrapped {
		same(t, what, k.RingNames(op.Rings), []string{label.(string)})
	}
}
