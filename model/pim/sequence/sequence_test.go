package sequence

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model/pim"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

type code = []pim.Instr

func send(to, size int32) pim.Instr   { return pim.Instr{Op: pim.Send, A: to, D: size} }
func recv(from, size int32) pim.Instr { return pim.Instr{Op: pim.Recv, A: from, D: size} }

func programOf(cores ...code) *pim.Program {
	p := &pim.Program{}
	for id, c := range cores {
		p.Cores = append(p.Cores, pim.Core{ID: int32(id), Code: c})
	}
	return p
}

func build(t *testing.T, p *pim.Program, cores ...int32) (*Diagram, string) {
	t.Helper()
	d, err := Build(p, cores)
	var text strings.Builder
	if err != nil || d.WriteText(&text) != nil {
		t.Fatal(err)
	}
	return d, text.String()
}

func TestText(t *testing.T) {
	program := programOf(
		code{{Op: pim.Ld}, send(1, 64), {Op: pim.Lldi}, send(1, 32), {Op: pim.Vrelu}, send(1, 8)},
		code{{Op: pim.Sldi}, recv(0, 64), recv(0, 32), recv(0, 8), {Op: 200}, {Op: pim.St}, {Op: pim.Mvmul}, send(7, 1), send(7, 1)},
		slices.Concat(slices.Repeat(code{{Op: pim.Vvadd}}, 10), code{recv(7, 5), recv(7, 5)}),
	)
	d, text := build(t, program, 0, 1, 2)
	want := `participant "Core 0" as C0
participant "Core 1" as C1
participant "Core 2" as C2
activate C0
activate C2
note over C0:""1x ld""
space -4.1
note over C2:""10x vvadd""
C0->(1)C1:2 sends, 96 B
activate C1
note over C0:""1x vrelu""
[->(1)C2:5 B
C0->(1)C1:8 B
deactivate C0
note over C1:""1x st\n1x mvmul       1x opcode_200""
C1->(1)]:1 B
[->(1)C2:5 B
C1->(1)]:1 B
deactivate C1
deactivateafter C2
`
	if text != want || d.Unmatched() != nil {
		t.Errorf("got\n%s", text)
	}
	if got, want := d.Items[2], (Item{Top: 41, Bytes: 96, From: End{0, 0, 1, 3}, To: End{1, 1, 1, 2}, Count: 2}); got != want {
		t.Errorf("first arrow %+v, want %+v", got, want)
	}
	if got, want := d.Items[3].From, (End{0, 0, 4, 4}); got != want {
		t.Errorf("the note after it covers %+v, want %+v", got, want)
	}
}

func TestStreamsThatDoNotMatch(t *testing.T) {
	d, text := build(t, programOf(
		code{send(1, 64), send(1, 8), send(1, 4)}, code{recv(0, 32), recv(0, 8), {Op: pim.St}, send(0, 2)}, code{recv(3, 1)}, nil,
	), 0, 1)
	want := "C0->(1)C1:64 B, sizes differ\nactivate C1\nC0->(1)C1:8 B\nnote over C1:\"\"1x st\"\"\nC0-x(1)C1:4 B, blocked\nC1-x(1)C0:2 B, blocked\n"
	if !strings.Contains(text, want) {
		t.Errorf("got\n%s", text)
	}
	for _, part := range []string{
		"core 0, instruction 0 (send of 64 B to core 1) differs in size from core 1, instruction 0",
		"core 1, instruction 3 (send of 2 B to core 0) is blocked;",
		"core 2, instruction 0 (recv of 1 B from core 3) is blocked: its peer has no transfer left",
	} {
		if !strings.Contains(d.Unmatched().Error(), part) {
			t.Errorf("%v lacks %q", d.Unmatched(), part)
		}
	}
}

func TestBadChoices(t *testing.T) {
	for _, cores := range [][]int32{{0, 0}, {1}, {-1}} {
		if _, err := Build(programOf(nil), cores); err == nil {
			t.Errorf("%v is accepted", cores)
		}
	}
	if _, text := build(t, programOf(nil)); text != "\n" {
		t.Errorf("no cores give %q", text)
	}
}

// sweep matches transfers the slow and obvious way, and returns their sizes in order.
func sweep(cores []code) (sizes []int64) {
	for moved := true; moved; {
		moved = false
		for id := range cores {
			if len(cores[id]) == 0 {
				continue
			}
			mine := cores[id][0]
			if int(mine.A) < len(cores) {
				theirs := cores[mine.A]
				if len(theirs) == 0 || theirs[0].Op == mine.Op || int(theirs[0].A) != id {
					continue
				}
				cores[mine.A] = theirs[1:]
			}
			cores[id], sizes, moved = cores[id][1:], append(sizes, int64(mine.D)), true
		}
	}
	return sizes
}

func TestOrderAndLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const n = 6
		transfers, padded := make([]code, n+1), make([]code, n+1) // the last core is left out of the program
		add := func(core int32, in pim.Instr) {
			transfers[core], padded[core] = append(transfers[core], in), append(padded[core], in, pim.Instr{Op: pim.St})
		}
		for size := range rapid.Int32Range(0, 40).Draw(t, "transfers") {
			from := rapid.Int32Range(0, n).Draw(t, "from")
			to := (from + rapid.Int32Range(1, n).Draw(t, "to")) % (n + 1)
			add(from, send(to, size))
			add(to, recv(from, size))
		}
		d, err := Build(programOf(padded[:n]...), rapid.Permutation([]int32{0, 1, 2, 3, 4, 5}).Draw(t, "columns"))
		if err != nil {
			t.Fatal(err)
		}
		var sizes []int64
		var bottoms [2*n + 1]Length
		for _, item := range d.Items {
			from, to := max(2*item.From.Column+1, 0), 2*item.To.Column+1
			if item.Kind == Work {
				from, to = from-1, to+1
			} else if sizes = append(sizes, item.Bytes); to < 0 {
				to = 2 * n
			}
			lanes := bottoms[min(from, to) : max(from, to)+1]
			if item.Top != slices.Max(lanes) {
				t.Fatalf("%+v lies on %v", item, lanes)
			}
			for i := range lanes {
				lanes[i] = item.Top + d.HeightOf(&item)
			}
		}
		if want := sweep(transfers[:n]); !slices.Equal(sizes, want) || d.Height != slices.Max(bottoms[:]) {
			t.Fatalf("order %v, want %v; height %v", sizes, want, d.Height)
		}
	})
}
