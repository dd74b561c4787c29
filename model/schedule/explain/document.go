// Package explain is the document of a pipeline schedule: it simulates a design, and
// turns the run into a timeline, panels and the answers to a user's questions.
package explain

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
	"stagelight/model/search"
	"stagelight/model/timeline"
)

// A Document is a design with its latest run, and those that are drawn beneath it.
type Document struct {
	file   string
	design *draft
	chosen *drawing // nil while the run decides

	own     *sheet
	others  []*sheet
	beneath [schedule.Written + 1]bool // by method
	partner *profile                   // of another document
	crowded bool                       // some of those that were asked for are left out

	ranking []candidate // nil until asked for
	finder  search.Finder
}

// New simulates a design that has passed its check, and writes its timeline to sink.
func New(file string, design schedule.Design, sink model.Sink) *Document {
	d := &Document{file: file, design: newDraft(design)}
	d.simulate(sink)
	return d
}

func (d *Document) simulate(sink model.Sink) {
	large := d.own != nil && len(d.own.Blocks) > 500_000
	if d.own, d.others, d.ranking, d.finder = nil, nil, nil, (search.Finder{}); large {
		runtime.GC() // so that the next run takes the place of the last: a heap in WebAssembly never shrinks
	}
	d.own = newSheet(d.design.Title(), d.design.Design)
	d.gatherOthers()
	d.publish(sink)
}

// A summary has the keys of SAPP-PPB's results. A run that fails has no figures.
type summary struct {
	model.Head
	Method    string            `json:"method"`
	Ranks     int               `json:"pp"`
	Chunks    int               `json:"vp"`
	Micros    int               `json:"micro_num"`
	Blocks    int               `json:"blocks"`
	Error     *schedule.Failure `json:"error"`
	Completed []int             `json:"completed,omitzero"`
	End       *float64          `json:"end_time,omitzero"`
	Bubbles   *schedule.Bubbles `json:"bubbles,omitzero"`
	Peaks     []float64         `json:"peak_memory,omitzero"`
	Idle      []float64         `json:"idle,omitzero"`
}

// Summary implements [model.Document].
func (d *Document) Summary(head model.Head) any {
	r := d.own
	s := summary{Head: head, Method: d.design.Method.Key(), Ranks: r.Ranks(), Chunks: d.design.Chunks, Micros: r.Micros, Blocks: len(r.Blocks)}
	if d.Stuck() {
		s.Error = &r.Failure
	} else {
		s.End, s.Bubbles = &r.End, r.bubbles()
	}
	for rank, u := range r.usage {
		if !d.Stuck() {
			s.Peaks, s.Idle = append(s.Peaks, u.Peak), append(s.Idle, r.idle(rank))
		} else if r.Failure != schedule.Invalid {
			s.Completed = append(s.Completed, int(r.Cursors[rank]-r.First[rank]))
		}
	}
	return s
}

// Stuck implements [model.Run].
func (d *Document) Stuck() bool { return d.own.Failure != "" }

// Report implements [model.Run].
func (d *Document) Report(report *model.Report) {
	switch r := d.own; r.Failure {
	case schedule.Invalid:
		for _, f := range d.design.Faults {
			report.Warn(d.file, f.Line, "%s", faultText(f))
		}
		report.Notice("The schedule is not valid: %s.", faultText(d.design.Faults[0]))
	case schedule.ComputeDeadlock:
		report.Notice("The schedule deadlocks whatever its transfers do: the order of its compute blocks has a cycle.")
	case schedule.TransferDeadlock:
		report.Notice("The schedule deadlocks because its transfers wait. With free transfers it would run.")
	}
	if d.crowded {
		report.Notice("Not all of the compared schedules are drawn: together they have more than %s blocks.", panel.Int(schedule.MaxBlocks))
	}
}

func faultText(f schedule.Fault) string { return strings.TrimPrefix(f.Where+": "+f.Reason, ": ") }

// Panels implements [model.Document].
func (d *Document) Panels() []panel.Panel {
	panels := []panel.Panel{d.summaryPanel(), d.designPanel()}
	switch d.own.Failure {
	case "":
		panels = append(panels, d.slowPanel(), d.ranksPanel())
	case schedule.Invalid:
		panels = append(panels, d.faultsPanel())
	default:
		panels = append(panels, d.deadlockPanel())
	}
	return append(panels, d.rankingPanel(), d.drawingPanel())
}

// Views implements [model.Responder].
func (d *Document) Views() []model.View {
	return []model.View{{Kind: timeline.Records, Title: "Schedule"}}
}

// Products implements [model.Producer].
func (d *Document) Products() []model.Product {
	return []model.Product{
		{Name: "design", Title: "Design file", Suffix: ".schedule.json", Write: d.design.WriteJSON},
		{Name: "pytorch", Title: "PyTorch schedule CSV", Suffix: ".schedule.csv", Write: d.design.WriteCSV},
	}
}

// Answer implements [model.Responder].
func (d *Document) Answer(q model.Query, sink model.Sink, progress model.Progress) (model.Answer, error) {
	switch q.Name {
	case "design":
		return d.edit(q.Values, sink)
	case "drawing":
		return d.editDrawing(q.Values, sink)
	case "ranking":
		return d.rank(progress)
	case "beneath":
		return d.chooseBeneath(q.Values, sink)
	case "details":
		return d.details(q.Place, sink)
	case "range":
		return d.rangePanel(q.Place)
	case "op":
		return d.goToMicro(q.Values["id"])
	case "profile":
		return d.profile()
	case "compare":
		return d.compare(q.Values["name"], q.Values["profile"], sink)
	case "uncompare":
		d.setPartner(nil, sink)
		return model.Answer{}, nil
	case "prepare":
		return model.Answer{}, nil
	}
	return d.finder.Answer(corpus{d.own}, q, progress)
}

func (d *Document) goToMicro(text string) (model.Answer, error) {
	micro, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || micro < 0 || micro >= d.own.Micros {
		return model.Answer{}, fmt.Errorf("name a micro-batch from 0 to %d", d.own.Micros-1)
	}
	blocks := d.own.microBlocks(int32(micro))
	if blocks == nil {
		return model.Answer{}, errors.New("the schedule has no block of that micro-batch")
	}
	return model.Answer{Place: d.own.place(blocks[0])}, nil
}

// amount writes a time or a size, which may be in any unit.
func amount(v float64) string {
	if size := math.Abs(v); size > 0 && size < 1 {
		return strconv.FormatFloat(v, 'g', 4, 64)
	}
	return panel.Number(v)
}

// fraction writes a bubble as SAPP-PPB does.
func fraction(v float64) string {
	return strings.Replace(strconv.FormatFloat(v, 'f', 4, 64), "-0.0000", "0.0000", 1)
}
