package workbench

import (
	"errors"
	"slices"
	"strconv"

	"stagelight/model"
	"stagelight/model/analysis"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/model/wire"
)

// This file makes what the page draws beside the trace itself, and reads it back there.

// The kinds of record, each of which stands alone.
const (
	FilteredRecords model.Kind = "filtered"
	ComparedRecords model.Kind = "compared"
	CountersRecords model.Kind = "counters"
	PeriodRecords   model.Kind = "period"
)

// setPeriod starts over, since all that was derived is in the old cycles.
func (d *Document) setPeriod(text string, sink model.Sink) (model.Answer, error) {
	ticks, err := wholeNumber(text)
	if err != nil || ticks < 0 {
		return model.Answer{}, errors.Join(errors.New("ticks per cycle must be a whole number from 0"), err)
	}
	*d = Document{totals: d.totals, stream: d.stream, trace: d.trace, period: ticks}
	d.trace.SetPeriod(ticks)
	var w wire.Writer
	w.Int(ticks)
	sink.Publish(PeriodRecords, w)
	d.counters.publish(sink)
	return model.Answer{Revised: true}, nil
}

// DecodePeriod returns the argument for [pipeline.Trace.SetPeriod].
func DecodePeriod(record []byte) int64 { return new(wire.Reader(record)).Int() }

func (d *Document) filter(criteria analysis.Criteria, sink model.Sink, progress analysis.Progress) (model.Answer, error) {
	if criteria == (analysis.Criteria{}) {
		d.criteria = criteria
		return model.Answer{Revised: true}, nil
	}
	c := &recorder{Sink: sink}
	sources, err := analysis.Filter(d.trace, criteria, c, progress)
	if err != nil {
		return model.Answer{}, err
	}
	if len(sources) == 0 {
		return model.Answer{}, errors.New("no op passes this filter")
	}
	var w wire.Writer
	var before int32
	wire.Each(&w, c.records, w.Bytes)
	wire.Each(&w, sources, func(row int32) {
		w.Len(int(row - before))
		before = row
	})
	sink.Publish(FilteredRecords, w)
	d.criteria = criteria
	return model.Answer{Revised: true, View: FilteredRecords, Count: len(sources)}, nil
}

// DecodeFiltered returns a filtered trace, and the row that each of its rows has in the whole.
func DecodeFiltered(record []byte, blobs model.Blobs) (*pipeline.Trace, []int32) {
	r, trace := new(wire.Reader(record)), pipeline.NewTrace(blobs)
	for _, part := range wire.List(r, r.Bytes) {
		trace.Apply(part)
	}
	var row int32
	return trace, wire.List(r, func() int32 {
		row += int32(r.Len())
		return row
	})
}

func (d *Document) compare(q model.Query, sink model.Sink, progress model.Progress) (model.Answer, error) {
	period, err := wholeNumber(q.Values["profile"])
	if err != nil || q.Other == nil {
		return model.Answer{}, errors.New(q.Values["name"] + " is not a CPU trace")
	}
	other, err := open(*q.Other, period, progress)
	if err != nil {
		return model.Answer{}, err
	}
	c, err := analysis.Compare(d.trace, other, analysis.Progress(progress))
	if err != nil {
		return model.Answer{}, err
	}
	var w wire.Writer
	wire.Each(&w, c.Runs, func(run analysis.Run) {
		w.Len(int(run.A))
		w.Len(int(run.B))
		w.Len(int(run.Rows))
	})
	w.Len(c.RowsA)
	w.Len(c.RowsB)
	wire.Each(&w, c.Curve, func(p analysis.Point) {
		w.Int(p.Time)
		w.Int(p.Lag)
	})
	sink.Publish(ComparedRecords, w)
	d.compared = true
	return model.Answer{Revised: true, View: ComparedRecords, Panels: []panel.Panel{c.Panel}}, nil
}

// DecodeCompared returns a comparison without its panel.
func DecodeCompared(record []byte) *analysis.Comparison {
	r := new(wire.Reader(record))
	runs := wire.List(r, func() analysis.Run { return analysis.Run{A: int32(r.Len()), B: int32(r.Len()), Rows: int32(r.Len())} })
	return &analysis.Comparison{
		Alignment: analysis.Alignment{Runs: runs, RowsA: r.Len(), RowsB: r.Len()},
		Curve:     wire.List(r, func() analysis.Point { return analysis.Point{Time: r.Int(), Lag: r.Int()} }),
	}
}

// Counters are what is shown under the ruler.
type Counters struct {
	Shown bool
	Stage int32 // or [analysis.NoStage]
	// Whole covers the whole trace, for views of more rows than a frame can read.
	Whole analysis.Series
}

const (
	counterColumns = 1 << 15
	noStage        = "none"
)

func (d *Document) stageChoices() []string {
	const most = 200
	choices := []string{noStage}
	for _, kind := range d.totals.Kinds[:min(len(d.totals.Kinds), most)] {
		if choices = append(choices, d.totals.Name(kind)); kind.Lane > 0 {
			choices[len(choices)-1] += " (lane " + strconv.Quote(d.totals.Lanes[kind.Lane]) + ")"
		}
	}
	return choices
}

func (d *Document) countersForm() *panel.Form {
	stage := panel.Field{Key: "stage", Label: "Occupancy of", Input: panel.InputChoice, Value: noStage, Choices: d.stageChoices()}
	if d.counters.Shown {
		stage.Value = stage.Choices[d.counters.Stage+1]
	}
	return &panel.Form{Query: "counters", Fields: []panel.Field{panel.Switch("shown", "IPC and ops in flight", d.counters.Shown), stage}}
}

// count toggles the counters if it is given no values. Choosing a stage shows them.
func (d *Document) count(values map[string]string, sink model.Sink, progress analysis.Progress) (model.Answer, error) {
	c := Counters{Shown: !d.counters.Shown, Stage: int32(max(slices.Index(d.stageChoices(), values["stage"]), 0)) + analysis.NoStage}
	if shown, given := values["shown"]; given {
		c.Shown = shown == "1" || !d.counters.Shown && c.Stage != analysis.NoStage
	}
	if c.Shown {
		var err error
		if c.Whole, err = analysis.Counters(d.trace, c.Stage, d.trace.Start, max(d.trace.End, d.trace.Start+1), counterColumns, progress); err != nil {
			return model.Answer{}, err
		}
	}
	c.publish(sink)
	d.counters = Counters{Shown: c.Shown, Stage: c.Stage}
	return model.Answer{Revised: true}, nil
}

func (c *Counters) publish(sink model.Sink) {
	var w wire.Writer
	w.Bool(c.Shown)
	w.Int(int64(c.Stage))
	wire.Each(&w, c.Whole.Edges, w.Int)
	for _, values := range [...][]float64{c.Whole.IPC, c.Whole.InFlight, c.Whole.Occupancy} {
		wire.Each(&w, values, w.Float)
	}
	sink.Publish(CountersRecords, w)
}

// DecodeCounters reads a record of kind [CountersRecords].
func DecodeCounters(record []byte) Counters {
	r := new(wire.Reader(record))
	return Counters{r.Bool(), int32(r.Int()), analysis.Series{
		Edges: wire.List(r, r.Int), IPC: wire.List(r, r.Float), InFlight: wire.List(r, r.Float), Occupancy: wire.List(r, r.Float),
	}}
}
