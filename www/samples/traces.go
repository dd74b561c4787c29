package samples

import (
	"io"

	"stagelight/www/samples/tracegen"
)

var traceSamples = []Sample{
	{
		"training-steps.json", "Chrome trace",
		"Training steps on a host and a device. Find the gaps in which the device waits for the loader, and click a kernel for its launch.",
		func(w io.Writer) error { return tracegen.Chrome(w, 110<<10) },
	},
	{
		"training-steps.pftrace", "Perfetto trace",
		"Such steps as protobuf. Drag over the ruler, then open the flame graph of that range.",
		func(w io.Writer) error { return tracegen.Perfetto(w, 40<<10) },
	},
	{
		"training-steps.folded", "Folded stacks",
		"A flame graph of forty steps. Double-click a frame to zoom to it.",
		func(w io.Writer) error { return tracegen.Folded(w, 40) },
	},
}
