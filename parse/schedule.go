package parse

import (
	"io"
	"slices"

	"stagelight/model"
	"stagelight/model/schedule/explain"
	"stagelight/parse/schedule"
)

// A schedule may well be called config.json, a name that PIM programs claim, so it is asked first.
func init() {
	formats = slices.Insert(formats, 0, format{name: "schedule", title: "pipeline schedules", sniff: byContent(schedule.Sniff), start: startSchedule})
}

type scheduleReader struct {
	job
	document model.Document
}

func startSchedule(j job) reader { return &scheduleReader{job: j} }

func (s *scheduleReader) add(name string, r io.Reader) error {
	design, err := schedule.Read(name, r, s.report)
	if err == nil {
		s.document = explain.New(name, design, s.sink)
	}
	return err
}

func (s *scheduleReader) finish() (model.Document, error) { return s.document, nil }
