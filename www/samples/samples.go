// Package samples lists the traces that the empty page offers. All are generated or written for it.
package samples

import (
	"io"
	"slices"

	"stagelight/model/pim"
	"stagelight/www/samples/coregen"
	"stagelight/www/samples/pimgen"
)

// A Sample is one file.
type Sample struct {
	File  string                `json:"file"`
	Title string                `json:"title"`
	Hint  string                `json:"hint"` // what to look for
	Write func(io.Writer) error `json:"-"`
}

// All is in the order shown. Links name samples by their files, so those stay as they are.
var All = slices.Concat(chipSamples, scheduleSamples, calyxSamples, traceSamples, kernelSamples)

var chipSamples = []Sample{
	{
		"out-of-order-core.kanata", "Out-of-order core",
		"A Kanata log with cache misses, mispredicted branches and the dependencies that they hold up.",
		func(w io.Writer) error { return coregen.Write(w, 7, 1<<20) },
	},
	{
		"gem5-o3.out", "gem5 trace",
		"The same core as gem5 would log it. Open Hot spots to find the load that costs the most cycles.",
		func(w io.Writer) error { return coregen.WriteO3(w, 7, 600<<10) },
	},
	{
		"small-network.pim.json", "PIM network",
		"Six layers on twelve cores. Follow the critical path to the core that all others wait for.",
		program(func() *pim.Program { return pimgen.Network(48, 1) }),
	},
	{
		"deadlock.pim.json", "PIM deadlock",
		"Three cores in a ring all send first. A fourth only waits for them, and a fifth is unharmed.",
		program(func() *pim.Program { return pimgen.Deadlock(1) }),
	},
}

func program(generate func() *pim.Program) func(io.Writer) error {
	return func(w io.Writer) error {
		data, err := pimgen.SingleFile(generate())
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	}
}
