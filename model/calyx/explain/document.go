// Package explain is the document of a Calyx program, of a run of one, or of both:
// their views, their panels, and the answers to a user's questions.
//
// All views share one selection through the ids of [profile.Thing]. The place of a slice
// has its track as row and its index as item; that of a thing as such has no row.
package explain

import (
	"errors"
	"math"
	"path"
	"slices"

	"stagelight/model"
	"stagelight/model/calyx"
	"stagelight/model/calyx/profile"
	"stagelight/model/diagram"
	"stagelight/model/flame"
	"stagelight/model/panel"
	"stagelight/model/search"
	"stagelight/model/timeline"
)

// The kinds of file that a document can lack, besides side files and imports.
const (
	KindSource   = "*.futil"
	KindWaveform = "*.vcd"
)

// PrintedSource is the copy of the program that the profiler's flow leaves in its folder.
const PrintedSource = "metadata-calyx.futil"

// A Document is a profile, with what has been worked out of it so far.
type Document struct {
	*profile.Profile
	graphs flame.Graphs
	finder search.Finder

	cut     *profile.Slices
	pars    []*profile.Par
	hasPars bool
}

// New writes the first view of a profile to sink.
func New(p *profile.Profile, sink model.Sink) *Document {
	d := &Document{Profile: p}
	d.graphs = flame.Graphs{Source: d, Unit: "cycles"}
	switch {
	case sink == model.Discard:
	case d.ran():
		d.publishTimeline(sink)
	default:
		d.tree().Publish(sink)
	}
	return d
}

func (d *Document) ran() bool { return d.Recording != nil }

func (d *Document) slices() *profile.Slices {
	if d.cut == nil {
		d.cut = d.Slices()
	}
	return d.cut
}

func (d *Document) parRuns() []*profile.Par {
	if !d.hasPars {
		d.pars, d.hasPars = d.Pars(), true
	}
	return d.pars
}

// Summary implements [model.Document].
func (d *Document) Summary(head model.Head) any {
	summary := struct {
		model.Head
		Cycles     *int32 `json:"cycles"`
		Components int    `json:"components"`
	}{Head: head, Components: d.componentCount()}
	if d.ran() {
		summary.Cycles = new(d.Cycles())
	}
	return summary
}

func (d *Document) componentCount() int {
	names := map[string]bool{}
	for _, c := range d.Components {
		names[c.Name] = true
	}
	return len(names)
}

// Report implements [model.Run].
func (d *Document) Report(report *model.Report) {
	switch {
	case !d.ran():
		return
	case d.Cycles() == 0:
		report.Notice("The waveform has no cycles: it ends before the design starts.")
	case !d.Recording.Finished:
		report.Notice("The waveform ends before the design is done. Its %s are shown.", panel.Count(d.Cycles(), "cycle"))
	}
	if unseen := d.Unseen(); unseen != nil {
		report.Notice("These instances run without a group that drives them, so they are on no stack and have no slices: %s.", calyx.List(unseen))
	}
	var collapsed []string
	for _, t := range d.Things {
		if t.Node != nil && t.Node.Damage == calyx.Collapsed && len(t.Component.Instances) > 0 {
			collapsed = append(collapsed, where(t))
		}
	}
	if collapsed != nil {
		report.Notice("This run is not of the program as written: for profiling, the compiler replaced static control by a single enable (%s).", calyx.List(collapsed))
	}
}

// Stuck implements [model.Run].
func (*Document) Stuck() bool { return false }

// Lacks returns the files that would add to the document.
func (d *Document) Lacks() []string {
	lacks := d.Side.Lacks()
	if !d.ran() {
		lacks = append(lacks, KindWaveform)
	}
	if d.Program == nil {
		return append(lacks, KindSource)
	}
	if d.Misfits || path.Base(d.Program.Files[0].Name) == PrintedSource {
		lacks = append(lacks, KindSource)
	}
	for _, missing := range d.Program.Missing() {
		lacks = append(lacks, path.Base(missing))
	}
	return lacks
}

// Panels implements [model.Document].
func (d *Document) Panels() []panel.Panel {
	panels := append([]panel.Panel{d.summaryPanel()}, d.sourcePanels()...)
	if d.ran() {
		panels = append(panels, d.groupsPanel(), d.cellsPanel(), d.overheadPanel(), d.parsPanel())
	}
	return panels
}

func (d *Document) hasTree() bool {
	return slices.ContainsFunc(d.Components, func(c *profile.Component) bool { return c.Source != nil })
}

// Views implements [model.Responder].
func (d *Document) Views() []model.View {
	tree := model.View{Kind: diagram.Records, Title: "Control tree"}
	if !d.ran() {
		return []model.View{tree}
	}
	views := []model.View{{Kind: timeline.Records, Title: "Timeline"}}
	if tree.Query = "tree"; d.hasTree() {
		views = append(views, tree)
	}
	return append(views, d.graphs.Views()...)
}

var errNoRun = errors.New("there is no run: open the program's waveform (instrumented.vcd) with it")

// Answer implements [model.Responder].
func (d *Document) Answer(q model.Query, sink model.Sink, progress model.Progress) (model.Answer, error) {
	switch q.Name {
	case "details":
		return d.details(q.Place, sink), nil
	case "source":
		return model.Answer{Panels: d.sourcePanels()}, nil
	case "prepare", "uncompare":
		return model.Answer{}, nil
	case "search", "search-form", "search-more", "next", "previous":
		return d.finder.Answer(corpus{d}, q, progress)
	}
	if !d.ran() {
		return model.Answer{}, errNoRun
	}
	switch q.Name {
	case "tree":
		d.tree().Publish(sink)
		return model.Answer{}, nil
	case "pars":
		d.parRuns()
		return model.Answer{Panels: []panel.Panel{d.parsPanel()}}, nil
	case "range":
		return d.rangePanel(q.Place, sink)
	case "op":
		return d.goToCycle(q.Values["id"])
	case "profile":
		text, err := model.JSON(d.digest())
		return model.Answer{Text: string(text)}, err
	case "compare":
		return d.compare(q.Values["name"], q.Values["profile"])
	}
	return d.graphs.Answer(q, sink)
}

// Products implements [model.Producer].
func (d *Document) Products() []model.Product {
	if !d.ran() {
		return nil
	}
	return d.graphs.Products()
}

// cycles returns the whole cycles that a range of time touches.
func (d *Document) cycles(from, to float64) (first, end int32) {
	clamp := func(time float64) int32 {
		if time > 0 {
			return int32(min(time, float64(d.Cycles())))
		}
		return 0
	}
	return clamp(math.Floor(from)), clamp(math.Ceil(to))
}

// Stacks implements [flame.Source].
func (d *Document) Stacks(from, to float64, scaled bool) *flame.Tree {
	tally, tree := d.Tally(d.cycles(from, to)), flame.NewTree("cycles")
	frames := make([]int32, len(tally.Flat))
	var add func(i int32) int32
	add = func(i int32) int32 {
		if i < 0 {
			return flame.Root
		}
		if f := d.Frames[i]; frames[i] == 0 {
			frames[i] = tree.Child(add(f.Parent), tree.Name(f.Label), f.Thing)
		}
		return frames[i]
	}
	for i, cycles := range tally.Flat {
		if cycles > 0 && scaled {
			tree.Add(add(int32(i)), tally.Scaled[i])
		} else if cycles > 0 {
			tree.Add(add(int32(i)), float64(cycles))
		}
	}
	return tree
}
