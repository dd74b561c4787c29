// Package schedule reads pipeline schedules: SAPP-PPB's JSON, of which design files
// are an extension, and the CSV of torch.distributed.pipelining.
package schedule

import (
	"fmt"
	"io"

	"stagelight/model"
	"stagelight/model/schedule"
)

// maxSize leaves room for the most blocks, quoted and padded.
const maxSize = 256 << 20

// Sniff reports whether a file that starts so is a schedule.
func Sniff(head []byte) bool { return sniffJSON(head) || sniffCSV(head) }

// Read reads a schedule of either format. The design has passed its check.
func Read(name string, r io.Reader, report *model.Report) (schedule.Design, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	switch {
	case err != nil:
		return schedule.Design{}, fmt.Errorf("%s: %w", name, err)
	case len(text) > maxSize:
		return schedule.Design{}, fmt.Errorf("%s: a schedule may have at most %d MiB", name, maxSize>>20)
	case sniffJSON(text):
		return readJSON(name, text, report)
	}
	return readCSV(name, text)
}
