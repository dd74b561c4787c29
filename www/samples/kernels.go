package samples

import (
	_ "embed"
	"io"
)

// Attention is the source of a small attention kernel, whose struct is AttentionMainloop.
//
//go:embed kernels/attention_mainloop.hpp
var Attention string

//go:embed kernels/cooperative_gemm.dataflow.json
var cooperativeGEMM string

var kernelSamples = []Sample{
	{
		"attention_mainloop.hpp", "CUTLASS kernel",
		"An attention header with a ring for keys and one for values. The ring model shows that two stages do not hide the load.",
		verbatim(Attention),
	},
	{
		"cooperative_gemm.dataflow.json", "Kernel dataflow",
		"The dataflow JSON of a GEMM in which one producer feeds two consumers. Click a box to light its neighbours.",
		verbatim(cooperativeGEMM),
	},
}

func verbatim(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}
