// Package samples lists the traces that the empty page offers. All are generated.
package samples

import (
	"io"

	"stagelight/www/samples/coregen"
)

// A Sample is one file.
type Sample struct {
	File  string                `json:"file"`
	Title string                `json:"title"`
	Hint  string                `json:"hint"` // what to look for
	Write func(io.Writer) error `json:"-"`
}

// All is in the order shown.
var All = []Sample{
	{
		"out-of-order-core.kanata", "Out-of-order core",
		"A Kanata log with cache misses, mispredicted branches and the dependencies that they hold up.",
		func(w io.Writer) error { return coregen.Write(w, 7, 1<<20) },
	},
}
