// Package explain is the document of a PIM program: it times the program, and
// turns the run into views, panels and the answers to a user's questions.
package explain

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim"
	"stagelight/model/pim/sequence"
	"stagelight/model/pim/timing"
	"stagelight/model/search"
	"stagelight/model/timeline"
)

// A Document is a program with its latest run. In its places, the row is a
// core's id and the item is the index of an instruction.
type Document struct {
	program *pim.Program
	options timing.Options
	cores   []int32 // those shown, in order
	chosen  string  // how the user wrote them

	run      *timing.Run
	path     timing.Path
	usage    []timing.Usage // by track
	finder   search.Finder
	previous float64 // the latency before the latest change, or 0
}

// New times a program and writes its views to sink.
func New(program *pim.Program, arch pim.Arch, options timing.Options, sink model.Sink) *Document {
	d := &Document{program: program, options: options, cores: program.Used()}
	d.time(arch)
	if sink != model.Discard {
		d.publishTimeline(sink)
	}
	return d
}

func (d *Document) time(arch pim.Arch) {
	if d.previous = 0; d.run != nil && d.run.Deadlock == nil {
		d.previous = d.run.End
	}
	d.run, d.path = nil, timing.Path{} // so that two runs need not fit into memory at once
	d.run = timing.Simulate(d.program, arch, d.options)
	d.path, d.usage = d.run.CriticalPath(), make([]timing.Usage, len(d.run.Tracks))
	for i := range d.run.Tracks {
		d.usage[i] = d.run.Tracks[i].Usage()
	}
}

// Arch returns the architecture in use.
func (d *Document) Arch() pim.Arch { return d.run.Arch }

// Retime runs the program on another architecture.
func (d *Document) Retime(arch pim.Arch, sink model.Sink) model.Answer {
	d.time(arch)
	d.publishTimeline(sink)
	return model.Answer{Revised: true}
}

// Summary implements [model.Document].
func (d *Document) Summary(head model.Head) any { return d.run.Summary(head) }

// Report implements [model.Run].
func (d *Document) Report(report *model.Report) {
	if d.Stuck() {
		report.Notice("The program deadlocks at %s. All that ran is shown.", panel.Duration(d.run.End))
	}
	d.run.Report(report)
}

// Stuck implements [model.Run].
func (d *Document) Stuck() bool { return d.run.Deadlock != nil }

// Panels implements [model.Document].
func (d *Document) Panels() []panel.Panel {
	why := d.slowPanel
	if d.Stuck() {
		why = d.deadlockPanel
	}
	return []panel.Panel{d.summaryPanel(), why(), d.coresPanel(), d.trafficPanel(), d.archPanel()}
}

// Views implements [model.Responder].
func (d *Document) Views() []model.View {
	return []model.View{
		{Kind: timeline.Records, Title: "Timeline"},
		{Kind: sequence.Records, Title: "Sequence", Query: "sequence", TextQuery: "sequence-text"},
	}
}

// Answer implements [model.Responder].
func (d *Document) Answer(q model.Query, sink model.Sink, progress model.Progress) (model.Answer, error) {
	switch q.Name {
	case "details":
		return d.details(q.Place)
	case "architecture":
		return d.editArch(q.Values, sink)
	case "cores":
		return d.chooseCores(q.Values["cores"], sink)
	case "sequence", "sequence-text":
		return d.sequence(q.Name == "sequence-text", sink)
	case "op":
		var at pim.Ref
		if _, err := fmt.Sscan(strings.NewReplacer(":", " ", ",", " ").Replace(q.Values["id"]), &at.Core, &at.PC); err != nil {
			return model.Answer{}, errors.New("name a core and an instruction, as in j 3:120")
		}
		if t := d.run.Track(at.Core); t != nil && len(t.Core.Code) > 0 && (at.PC < 0 || int(at.PC) >= len(t.Core.Code)) {
			return model.Answer{}, fmt.Errorf("the instructions of core %d are numbered from 0 to %d", at.Core, len(t.Core.Code)-1)
		}
		answer, err := d.details(&panel.Place{Row: int(at.Core), Item: int(at.PC)})
		return model.Answer{Place: answer.Place}, err
	case "range":
		return d.rangePanel(q.Place)
	case "prepare", "uncompare":
		return model.Answer{}, nil
	case "profile":
		return d.profile()
	case "compare":
		return d.compare(q.Values["name"], q.Values["profile"])
	}
	return d.finder.Answer(d.corpus(), q, progress)
}

func (d *Document) sequence(asText bool, sink model.Sink) (model.Answer, error) {
	diagram, err := sequence.Build(d.program, d.cores)
	if err != nil {
		return model.Answer{}, err
	}
	var text strings.Builder
	if asText {
		err = diagram.WriteText(&text)
	} else {
		diagram.Publish(sink)
	}
	return model.Answer{Text: text.String()}, err
}

// chooseCores shows only the cores of a list such as "3, 0-2". An empty list is all.
func (d *Document) chooseCores(list string, sink model.Sink) (model.Answer, error) {
	var cores []int32
	taken := map[int32]bool{}
	for _, word := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",; ", r) }) {
		low, high, isRange := strings.Cut(strings.ReplaceAll(word, "–", "-"), "-")
		if !isRange {
			high = low
		}
		first, firstErr := strconv.ParseInt(low, 10, 32)
		last, lastErr := strconv.ParseInt(high, 10, 32)
		if firstErr != nil || lastErr != nil {
			return model.Answer{}, fmt.Errorf("%q is neither a core nor a range such as 0-3", word)
		}
		found := false
		for _, c := range d.program.Cores {
			if id := int64(c.ID); id >= first && id <= last && (len(c.Code) > 0 || !isRange) {
				if found = true; !taken[c.ID] {
					cores, taken[c.ID] = append(cores, c.ID), true
				}
			}
		}
		if !found {
			return model.Answer{}, fmt.Errorf("the program has no core %s", word)
		}
	}
	if d.cores, d.chosen = cores, list; cores == nil {
		d.cores = d.program.Used()
	}
	d.publishTimeline(sink)
	_, err := d.sequence(false, sink)
	return model.Answer{Revised: true}, err
}

// place returns where an instruction is. One that is scalar lies in the gap
// before the next step, and one that is never reached at the end.
func (d *Document) place(at pim.Ref) *panel.Place {
	track := d.run.Track(at.Core)
	if track == nil || at.PC < 0 {
		return nil
	}
	p := &panel.Place{Row: int(at.Core), Item: int(at.PC), Start: track.Finish, End: track.Finish}
	switch i, isStep := track.Find(at.PC); {
	case isStep:
		p.Start, p.End = track.Steps[i].Issue, track.Steps[i].End
	case i < len(track.Steps):
		p.Start = track.Steps[i].Issue - float64(track.Steps[i].PC-at.PC)*d.run.Arch.Period
		p.End = p.Start + d.run.Arch.Period
	case d.blocked(track):
		p.Start, p.End = d.run.End, d.run.End
	}
	return p
}

func (d *Document) blocked(track *timing.Track) bool {
	return d.Stuck() && slices.ContainsFunc(track.Steps[max(len(track.Steps)-pim.MaxROBSize, 0):], func(s timing.Step) bool { return s.Blocked })
}

func coreName(id int32) string { return "Core " + strconv.Itoa(int(id)) }
