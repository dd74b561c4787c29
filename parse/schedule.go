package parse

import (
	"fmt"
	"io"
	"slices"

	"stagelight/model"
	"stagelight/model/schedule/explain"
	"stagelight/parse/schedule"
)

// A schedule may well be called config.json, a name that PIM programs claim, so it is asked first.
func init() {
	formats = slices.Insert(formats, 0, format{name: "schedule", title: "pipeline schedules", sniff: byContent(sniffSchedule), start: startSchedule})
}

func sniffSchedule(head []byte) bool { return schedule.SniffJSON(head) || schedule.SniffCSV(head) }

// maxScheduleSize leaves room for the most blocks, quoted and padded.
const maxScheduleSize = 256 << 20

type scheduleReader struct {
	job
	document model.Document
}

func startSchedule(j job) reader { return &scheduleReader{job: j} }

func (s *scheduleReader) add(name string, r io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(r, maxScheduleSize+1))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	} else if len(text) > maxScheduleSize {
		return fmt.Errorf("%s: a schedule may have at most %d MB", name, maxScheduleSize>>20)
	}
	read := schedule.ReadCSV
	if schedule.SniffJSON(text) {
		read = schedule.ReadJSON
	}
	design, err := read(name, text, s.report)
	if err == nil {
		s.document = explain.New(name, design, s.sink)
	}
	return err
}

func (s *scheduleReader) finish() (model.Document, error) { return s.document, nil }
