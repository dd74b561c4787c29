// Package explain is the document of a kernel: its dataflow diagram, the modelled
// timeline of one ring, and the panels and answers that go with them.
package explain

import (
	"errors"
	"fmt"
	"strings"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/cutlass/ring"
	"stagelight/model/diagram"
	"stagelight/model/panel"
	"stagelight/model/search"
	"stagelight/model/timeline"
)

const noRing = -1

// A Document is a kernel, and what the user has chosen to see of it.
//
// What it shows follows from the latest values of the two forms and their order,
// and from nothing earlier, so that a link can replay it.
type Document struct {
	k        *cutlass.Kernel
	findings []cutlass.Finding
	finder   search.Finder
	several  bool                // files
	lines    map[string][]string // by file, once needed

	focused  int // the only ring in the diagram, or noRing
	modelled int // the ring on the timeline; noRing only if the kernel has none
	edited   int // the ring whose stages and lag are those of edits
	edits    ring.Params
	tiles    []ring.Tile
}

// New writes the views of a kernel to sink.
func New(k *cutlass.Kernel, sink model.Sink) *Document {
	d := &Document{k: k, findings: k.Findings(), several: k.SeveralFiles(), focused: noRing, modelled: mainRing(k)}
	d.edited, d.edits = d.modelled, ring.Params{Tiles: 16, Issue: 40, Latency: 600, Compute: 200}
	if d.modelled != noRing {
		d.edits = d.asWritten(d.modelled, d.edits)
	}
	if sink != model.Discard {
		d.publishDiagram(sink)
		d.publishTimeline(sink)
	}
	return d
}

// Summary implements [model.Document].
func (d *Document) Summary(head model.Head) any { return d.k.Summary(head) }

// Panels implements [model.Document].
func (d *Document) Panels() []panel.Panel {
	panels := []panel.Panel{d.summaryPanel(), {Title: opsTitle, Query: "ops"}}
	if len(d.k.Sources) > 0 {
		panels = append(panels, panel.Panel{Title: sourceTitle, Query: "source"})
	}
	if d.modelled != noRing {
		panels = append(panels, d.modelPanel())
	}
	return append(panels, d.findingsPanel(), panel.Panel{Title: jsonTitle, Query: "json"})
}

// Products implements [model.Producer].
func (d *Document) Products() []model.Product {
	return []model.Product{{Name: "dataflow", Title: "Dataflow JSON", Suffix: ".dataflow.json", Write: d.k.WriteJSON}}
}

// Lacks names the included headers that were not given. One that is opened later joins the kernel.
func (d *Document) Lacks() []string { return d.k.Missing }

// Views implements [model.Responder].
func (d *Document) Views() []model.View {
	views := []model.View{{Kind: diagram.Records, Title: "Dataflow"}}
	if d.modelled != noRing {
		views = append(views, model.View{Kind: timeline.Records, Title: "Ring model"})
	}
	return views
}

// Answer implements [model.Responder].
func (d *Document) Answer(q model.Query, sink model.Sink, progress model.Progress) (model.Answer, error) {
	switch q.Name {
	case "details":
		answer := d.details(q.Place)
		if answer.Place != nil && len(d.tiles) > 0 {
			d.highlight(answer.Place).Publish(sink)
		}
		return answer, nil
	case focusQuery:
		return d.focus(q.Values["ring"], sink)
	case modelQuery:
		return d.remodel(q.Values, sink)
	case "ops":
		return shows(d.opsPanel()), nil
	case "source":
		return shows(d.sourcePanel()), nil
	case "json":
		p, err := d.jsonPanel()
		return shows(p), err
	case "range":
		return d.rangePanel(q.Place)
	case "op":
		return d.goToLine(q.Values["id"])
	case "prepare", "uncompare":
		return model.Answer{}, nil
	case "profile":
		return d.profile(), nil
	case "compare":
		return d.compare(q.Values["name"], q.Values["profile"])
	}
	answer, err := d.finder.Answer(corpus{d}, q, progress)
	answer.Marks = nil // hits have no times
	return answer, err
}

func shows(p panel.Panel) model.Answer { return model.Answer{Panels: []panel.Panel{p}} }

const (
	focusQuery = "focus"
	allRings   = "all rings"
)

func (d *Document) ringNamed(name string) (int, error) {
	for i := range d.k.Rings {
		if d.k.Rings[i].Name == name {
			return i, nil
		}
	}
	return noRing, fmt.Errorf("the kernel has no ring %q", name)
}

// focus leaves one ring in the diagram, and puts it on the timeline.
func (d *Document) focus(name string, sink model.Sink) (model.Answer, error) {
	if name == allRings {
		d.focused, d.modelled = noRing, d.edited
	} else if r, err := d.ringNamed(name); err == nil {
		d.focused, d.modelled = r, r
	} else {
		return model.Answer{}, err
	}
	d.publishDiagram(sink)
	d.publishTimeline(sink)
	return model.Answer{Revised: true}, nil
}

// goToLine leads to the op that is nearest to a line.
func (d *Document) goToLine(text string) (model.Answer, error) {
	var line int
	if _, err := fmt.Sscan(strings.TrimLeft(text, "Ll "), &line); err != nil || len(d.k.Ops) == 0 {
		return model.Answer{}, errors.New("name the line of an op, as in j 120")
	}
	distance := func(op int) int { return max(d.k.Ops[op].Line-line, line-d.k.Ops[op].Line) }
	nearest := 0
	for i := range d.k.Ops {
		if distance(i) < distance(nearest) {
			nearest = i
		}
	}
	return model.Answer{Place: placeOf(opNode(nearest))}, nil
}
