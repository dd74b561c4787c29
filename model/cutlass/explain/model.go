package explain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/cutlass/ring"
	"stagelight/model/panel"
	"stagelight/model/timeline"
)

const (
	modelQuery    = "ring-model"
	assumedStages = 4
	// valuesOfKey names the ring that the form's stages and lag belong to. They do not carry over to another.
	valuesOfKey = "values_of"
)

// mainRing returns the first ring that feeds a multiply, or else the first of all.
func mainRing(k *cutlass.Kernel) int {
	main := len(k.Rings)
	for i := range k.Ops {
		for _, r := range k.Ops[i].Rings {
			if k.Ops[i].Kind.Multiplies() && len(k.Rings[r].Buffers) > 0 {
				main = min(main, r)
			}
		}
	}
	if main == len(k.Rings) {
		return min(0, main-1)
	}
	return main
}

// asWritten returns p with the stages and the lag that the input gives a ring, as far as the model can run them.
func (d *Document) asWritten(index int, p ring.Params) ring.Params {
	r := &d.k.Rings[index]
	p.Stages = min(max(cmp.Or(r.Count, max(assumedStages, r.Lag+1)), 1), ring.MaxStages)
	p.Lag = min(max(r.Lag, 0), p.Stages-1)
	return p
}

// params returns the inputs for the ring on the timeline. Rings with one stage expression have one count.
func (d *Document) params() ring.Params {
	if d.modelled == d.edited {
		return d.edits
	}
	p := d.asWritten(d.modelled, d.edits)
	if count, assumed := d.slots(&d.k.Rings[d.modelled].Stages); assumed {
		p.Stages = min(max(count, p.Lag+1), ring.MaxStages)
	}
	return p
}

// oneCount reports whether two stage counts of the kernel must be equal. Two that are not stated need not be.
func oneCount(a, b *cutlass.Stages) bool { return a == b || *a == *b && a.Expr != "" }

// slots returns the value of a stage count: its own, or else the one that the user has given it.
func (d *Document) slots(stages *cutlass.Stages) (count int, assumed bool) {
	switch {
	case stages.Count > 0:
		return stages.Count, false
	case d.edited != noRing && oneCount(&d.k.Rings[d.edited].Stages, stages):
		return d.edits.Stages, true
	}
	return assumedStages, true
}

// An input is a number of the form.
type input struct {
	key, label string
	whole      *int
	time       *float64
	slider     panel.Slider
}

func inputs(p *ring.Params) []input {
	return []input{
		{"stages", "Stages", &p.Stages, nil, panel.Slider{Min: 1, Max: 16, Step: 1}},
		{"lag", "Release lag", &p.Lag, nil, panel.Slider{Max: 4, Step: 1}},
		{"latency", "Load latency", nil, &p.Latency, panel.Slider{Max: 2000, Step: 10}},
		{"compute", "Compute per tile", nil, &p.Compute, panel.Slider{Min: 10, Max: 1000, Step: 10}},
		{"issue", "Gap between loads", nil, &p.Issue, panel.Slider{Max: 500, Step: 5}},
		{"tiles", "Tiles", &p.Tiles, nil, panel.Slider{Min: 1, Max: 128, Step: 1}},
	}
}

func (in input) read(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil:
		return fmt.Errorf("%s must be a number", in.label)
	case in.time != nil:
		*in.time = value
	case value != math.Trunc(value):
		return fmt.Errorf("%s must be a whole number, not %s", in.label, text)
	default:
		*in.whole = int(min(max(value, math.MinInt32), math.MaxInt32))
	}
	return nil
}

// remodel takes the values of the form. One bad value changes nothing.
func (d *Document) remodel(values map[string]string, sink model.Sink) (model.Answer, error) {
	index, err := d.ringNamed(values["ring"])
	if err != nil {
		return model.Answer{}, err
	}
	p := d.params()
	for _, in := range inputs(&p) {
		if text, given := values[in.key]; given {
			if err := in.read(text); err != nil {
				return model.Answer{}, err
			}
		}
	}
	if of, err := d.ringNamed(values[valuesOfKey]); err == nil && of != index {
		written := d.asWritten(index, p)
		if p.Lag = written.Lag; !oneCount(&d.k.Rings[of].Stages, &d.k.Rings[index].Stages) || p.Stages <= p.Lag {
			p.Stages = written.Stages
		}
	}
	if err := p.Check(); err != nil {
		return model.Answer{}, err
	}
	redraw := index != d.edited || index != d.modelled || p.Stages != d.edits.Stages
	if d.modelled, d.edited, d.edits = index, index, p; d.focused != noRing {
		d.focused = index
	}
	if redraw {
		d.publishDiagram(sink)
	}
	d.publishTimeline(sink)
	return model.Answer{Revised: true, View: timeline.Records}, nil
}

func (d *Document) form(p ring.Params) panel.Block {
	r := &d.k.Rings[d.modelled]
	choice := d.ringChoice("Ring", d.modelled)
	if len(d.k.Rings) == 1 {
		choice.Input, choice.Choices = panel.InputHidden, nil
	}
	fields := []panel.Field{choice, {Key: valuesOfKey, Input: panel.InputHidden, Value: r.Name}}
	for _, in := range inputs(&p) {
		if in.time != nil {
			fields = append(fields, panel.Slide(in.key, in.label, *in.time, in.slider))
			fields[len(fields)-1].Note = "cycles"
		} else {
			fields = append(fields, panel.Slide(in.key, in.label, float64(*in.whole), in.slider))
		}
	}
	return panel.Live("", modelQuery, fields...)
}

var limits = [...]struct{ name, formula, advice string }{
	ring.ByCompute:   {"compute", "compute", "Once the ring is full the consumer never waits. More stages gain nothing."},
	ring.ByIssue:     {"issuing loads", "gap", "The producer cannot start loads any faster. More stages gain nothing."},
	ring.ByRoundTrip: {"load latency", "(latency + compute) / stages", "Each slot must be loaded and computed before it can be loaded again, and there are too few to cover that."},
	ring.ByLag:       {"latency and release lag", "latency / (stages − lag)", "The slots that the consumer holds back hide no latency, and the others are too few."},
}

func cycles(time float64) string {
	if time == 1 {
		return "1 cycle"
	}
	return panel.Number(time) + " cycles"
}

func (d *Document) modelPanel() panel.Panel {
	p, r := d.params(), &d.k.Rings[d.modelled]
	period, limit := p.Period()
	form := d.form(p)
	verdict := panel.Facts("", "Bottleneck", limits[limit].name, "Period", cycles(period)+" per tile", "Consumer busy", panel.Percent(p.Compute, period),
		"Stages that hide the latency", panel.Int(p.Enough())+" or more")
	bounds := panel.Table("The period is the largest of", "Limit", "Formula", "#Cycles")
	bounds.Text = limits[limit].advice
	for i, bound := range p.Bounds() {
		bounds.Add(limits[i].name, limits[i].formula, panel.Number(bound)).Bar = bound / period
	}
	stages := r.String()
	if r.Count == 0 {
		stages += ", which has no value in the input"
	}
	basis := panel.Facts("This is a model", "Ring", r.Name, "Stages in the input", stages, "Lag in the input", panel.Int(r.Lag)+", "+lagSource(r))
	basis.Text = "The input holds no times: those above are yours to set, and the model has not been compared with hardware. " +
		"It covers one ring, and leaves out bandwidth, clusters, the epilogue, softmax, named barriers and other rings."
	return panel.Panel{Title: "Ring model", For: string(timeline.Records), Blocks: []panel.Block{form, verdict, periodPlot(p, form.Form), bounds, basis}}
}

// periodPlot shows the period for each stage count, some way past the fewest that are enough. A click on a point chooses it.
func periodPlot(p ring.Params, form *panel.Form) panel.Block {
	const mostPoints = 40
	values := map[string]string{}
	for _, field := range form.Fields {
		values[field.Key] = field.Value
	}
	current, enough := p.Stages, int(min(p.Enough(), ring.MaxStages+1))
	first, last := p.Lag+1, min(max(enough+2, current+1, 8), ring.MaxStages)
	var points []panel.Point
	for p.Stages = first; p.Stages <= last; p.Stages++ {
		if (p.Stages-first)%((last-first)/mostPoints+1) != 0 && p.Stages != current && p.Stages != enough {
			continue
		}
		period, _ := p.Period()
		point := panel.Point{X: float64(p.Stages), Y: period, Current: p.Stages == current, Ask: &panel.Ask{Query: modelQuery, Values: maps.Clone(values)}}
		if point.Ask.Values["stages"] = strconv.Itoa(p.Stages); p.Stages == enough {
			point.Mark = "fewest that hide the latency"
		}
		points = append(points, point)
	}
	return panel.Plot("Period against stage count", "Stages", "Cycles per tile", points...)
}
