package parse_test

import (
	"io"
	"testing"

	"stagelight/model"
	"stagelight/parse"
	"stagelight/www/samples/calyxgen"
	"stagelight/www/samples/coregen"
	"stagelight/www/samples/pimgen"
	"stagelight/www/samples/tracegen"
)

// BenchmarkProfile is the work from which ./build.sh profile tells the compiler what to inline.
func BenchmarkProfile(b *testing.B) {
	const size, seed = 16 << 20, 77
	run, err := calyxgen.Filter(2000).Run(seed)
	if err != nil {
		b.Fatal(err)
	}
	program, err := pimgen.SingleFile(pimgen.Network(2000, seed))
	if err != nil {
		b.Fatal(err)
	}
	for _, s := range []saved{
		{"kanata", written(b, func(w io.Writer) error { return coregen.Write(w, seed, size) })},
		{"gem5", written(b, func(w io.Writer) error { return coregen.WriteO3(w, seed, size) })},
		{"pim", string(program)},
		{"schedule", `{"block_time": [[1, 2, 1, 1, 1, 2, 1, 1], [2, 1, 1, 2, 1, 1, 1, 1]], "micro_num": 800, "comm_time": 0.1}`},
		{"calyx", written(b, func(w io.Writer) error { return run.WriteArchive(w, "filter.futil") })},
		{"chrome", written(b, func(w io.Writer) error { return tracegen.Chrome(w, size) })},
		{"perfetto", written(b, func(w io.Writer) error { return tracegen.Perfetto(w, size/4) })},
	} {
		b.Run(s.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				result, err := parse.Load(filesOf([]saved{s}), parse.Options{}, &model.Memory{})
				if err != nil {
					b.Fatal(err)
				}
				if i%3 == 0 { // only CPU traces have this query
					_, _ = result.Document.(model.Responder).Answer(model.Query{Name: "analyse"}, model.Discard, func(float64) error { return nil })
				}
			}
		})
	}
}
