package samples

import (
	"io"

	"stagelight/www/samples/calyxgen"
)

var calyxSamples = []Sample{
	{
		File: "filter.calyx.tar", Title: "Calyx accelerator",
		Hint: "Source and waveform. Click a slice to reach its line; Pars names the arm that the others wait for.",
		Write: func(w io.Writer) error {
			run, err := calyxgen.Filter(24).Run(3)
			if err != nil {
				return err
			}
			return run.WriteArchive(w, "filter.futil")
		},
	},
	{
		File: "faults.futil", Title: "Calyx control tree",
		Hint: "Source alone, with descriptors and threads. Badges mark the statements that a profile would get wrong.",
		Write: func(w io.Writer) error {
			_, err := io.WriteString(w, calyxgen.Faults)
			return err
		},
	},
}
