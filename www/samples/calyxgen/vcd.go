package calyxgen

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
)

// The codes that every run has.
const (
	clockCode = iota + 1
	doneCode
	countCode
	firstCode
)

func code(n int) string {
	text := ""
	for ; n > 0; n /= 94 {
		text += string(rune('!' + n%94))
	}
	return text
}

func (in *instance) declare(w io.Writer) {
	fmt.Fprintf(w, "$scope module %s $end\n$var wire 1 %s clk $end\n", in.name, code(clockCode))
	for _, name := range slices.Sorted(maps.Keys(in.bits)) {
		fmt.Fprintf(w, "$var wire 1 %s %s $end\n", code(in.bits[name]), name)
	}
	for _, name := range slices.Sorted(maps.Keys(in.values)) {
		fmt.Fprintf(w, "$var wire 32 %s %s_out [31:0] $end\n", code(in.values[name]), name)
	}
	if in.name == "main" {
		fmt.Fprintf(w, "$var wire 1 %s done $end\n", code(doneCode))
	}
	for _, name := range slices.Sorted(maps.Keys(in.inner)) {
		in.inner[name].declare(w)
	}
	fmt.Fprint(w, "$upscope $end\n")
}

// WriteVCD writes the waveform, with two cycles before the design starts.
func (r *Run) WriteVCD(out io.Writer) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "$timescale 1ps $end\n$scope module toplevel $end\n$var wire 64 %s cycle_count [63:0] $end\n", code(countCode))
	r.top.declare(w)
	fmt.Fprint(w, "$upscope $end\n$enddefinitions $end\n")
	edges := append(slices.Clone(r.edges), edge{int32(r.Cycles), doneCode, '1'})
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.cycle, b.cycle), cmp.Compare(a.value, b.value)) })
	for cycle := -2; cycle <= r.Cycles; cycle++ {
		fmt.Fprintf(w, "#%d\n", 20*(cycle+2))
		for ; len(edges) > 0 && int(edges[0].cycle) == cycle; edges = edges[1:] {
			if e := edges[0]; e.value == 'b' {
				fmt.Fprintf(w, "b%032b %s\n", cycle*int(e.code)%4093, code(int(e.code)))
			} else {
				fmt.Fprintf(w, "%c%s\n", e.value, code(int(e.code)))
			}
		}
		fmt.Fprintf(w, "b%064b %s\n1%s\n#%d\n0%[3]s\n", cycle+2, code(countCode), code(clockCode), 20*(cycle+2)+10)
	}
	return w.Flush()
}
