package www_test

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// endless writes a head and then a part, with its number for each #, until the reader has had enough.
func endless(head, part string) func(io.Writer) {
	return func(w io.Writer) {
		_, err := io.WriteString(w, head)
		numbered, block := strings.Contains(part, "#"), []byte(strings.Repeat(part, 1<<16/len(part)))
		for i := 0; err == nil; i++ {
			if numbered {
				block = []byte(strings.ReplaceAll(part, "#", fmt.Sprint(i)))
			}
			_, err = w.Write(block)
		}
	}
}

func numbered(n int, part string) (text string) {
	for i := range n {
		text += strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(part)
	}
	return text
}

func fixed(parts ...string) func(io.Writer) {
	return func(w io.Writer) { _, _ = io.WriteString(w, strings.Join(parts, "")) }
}

func endlessTar(w io.Writer) {
	archive := tar.NewWriter(w)
	for archive.WriteHeader(&tar.Header{Name: "d/", Typeflag: tar.TypeDir}) == nil {
		continue
	}
}

func TestPastALimitTheCommandStopsAndSaysSo(t *testing.T) {
	const (
		seconds, kilobytes = 120, 4 << 20 // as much memory as a worker has
		log                = "Kanata\t0004\nC=\t0\nI\t0\t0\t0\n"
		kernel             = "#include <cutlass/cutlass.h>\n__device__ void f(Pipeline p, State s, int n) { p.consumer_wait(s);\n"
		event              = `{"ph":"i","ts":1},`
	)
	for _, c := range []struct {
		want  string
		write func(io.Writer)
	}{
		{"found text that starts with", endless("", "booting\n")},
		{"limit of 64 MiB", endless(log, "x")},
		{"limit of 1024 lanes", fixed(log, numbered(1025, "S\t0\tlane#\tF\n"))},
		{"more than 1,024 CPUs", fixed(numbered(1025, "10: system.cpu#.rename: [sn:1] x\n"), "O3PipeView:fetch:10:0x4:0:1:nop\n")},
		{"window above the limit of 512 MiB", fixed("\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00x")},
		{"more than 200000 entries", endlessTar},
		{"a zip can be 1024 MiB at most", endless("PK\x03\x04", "x")},
		{"more than 65,536 cores", endless(`{"config":{"core_cnt":2},`, `"core#":[{"op":"ld","size":8}],`)},
		{"50,000,000 instructions", endless(`{"config":{"core_cnt":2},"core0":[`, `{"op":"sldi"},`)},
		{"more than 10,000 deep", endless(`{"config":{"core_cnt":2},"core0":[{"op":"ld","x":`, "[")},
		{"limit of 8,000,000 blocks", fixed(`{"block_time": [1, 1], "micro_num": 1e12}`)},
		{"256 MiB", endless("0F0,0B0\n1F0,1B0\n", "0F#,0B#\n")},
		{"64 MiB", endless("component main() -> () { cells {} wires {} control {", "a; ")},
		{"nested more than 1000 deep", endless("$date x $end\n", "$scope module a $end\n")},
		{"limit of 2,000,000", endless("$date x $end\n", "$scope module a# $end $upscope $end\n")},
		{"16,000,000", endless("[", event)},
		{"256 MiB", endless("["+event+`{"ph":"i","ts":1,"name":"`, "x")},
		{"nested more than 1000 deep", fixed("[", event, `{"args":`, strings.Repeat("[", 1e7))},
		{"4,000,000 different frames", endless("", "main;f#;a;b;c;d;e;f 1\n")},
		{"at most 16 MiB", endless(kernel, "n++;\n")},
		{"more than 200 deep", fixed(kernel, strings.Repeat("(", 1e6))},
		{"more than 500 steps", fixed(kernel, numbered(600, "if (n == #) p.producer_tail(s);\n"), "p.consumer_release(s); }")},
		{"32 meanings or more", fixed(kernel, "auto v = s;", numbered(40, "State s#; if (n == #) v = s#;\n"), "p.consumer_release(v); }")},
	} {
		t.Run(c.want, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), seconds*time.Second)
			defer cancel()
			cmd := exec.CommandContext(ctx, "sh", "-c", fmt.Sprintf("ulimit -d %d; exec ../dist/stagelight stats --json -", kilobytes))
			var said bytes.Buffer
			cmd.Stderr = &said
			input, err := cmd.StdinPipe()
			if err != nil {
				t.Fatal(err)
			}
			go func() {
				w := bufio.NewWriterSize(input, 1<<16)
				c.write(w)
				_, _ = w.Flush(), input.Close()
			}()
			if err := cmd.Run(); ctx.Err() != nil || !strings.Contains(said.String(), c.want) || strings.Contains(said.String(), "goroutine ") {
				t.Errorf("%v: %.600s", err, said.String())
			}
		})
	}
}
