// Package workbench is the document of a CPU trace. It answers a user's queries
// by running analyses over the chunks that the parser has sealed.
package workbench

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/analysis"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/model/search"
)

// A Document reads its trace back only when it is first asked something, if only to "prepare".
type Document struct {
	totals *pipeline.Totals
	stream model.Stream
	trace  *pipeline.Trace
	period int64 // ticks per cycle, where the user has set them

	result   *analysis.Result // of the whole trace
	criteria analysis.Criteria
	counters Counters
	compared bool
	finder   search.Finder
}

// A recorder stores blobs in a sink, and keeps the records.
type recorder struct {
	model.Sink
	records   [][]byte
	publishes bool // it passes them on too
}

func (r *recorder) Publish(kind model.Kind, record []byte) {
	if r.records = append(r.records, slices.Clone(record)); r.publishes {
		r.Sink.Publish(kind, record)
	}
}

// Read returns the document of what parse writes to sink. It can answer queries
// only if sink is a [model.Blobs] too.
func Read(sink model.Sink, parse func(model.Sink) *pipeline.Totals) model.Document {
	blobs, readable := sink.(model.Blobs)
	if !readable {
		return parse(sink)
	}
	r := &recorder{Sink: sink, publishes: true}
	totals := parse(r)
	return &Document{totals: totals, stream: model.Stream{Records: r.records, Blobs: blobs}}
}

func open(stream model.Stream, period int64, progress model.Progress) (*pipeline.Trace, error) {
	trace := pipeline.NewTrace(stream.Blobs)
	for _, record := range stream.Records {
		if err := progress(0); err != nil {
			return nil, err
		}
		trace.Apply(record)
	}
	if period > 0 {
		trace.SetPeriod(period)
	}
	return trace, nil
}

// Trace returns the document's ops.
func (d *Document) Trace(progress model.Progress) (trace *pipeline.Trace, err error) {
	if d.trace == nil {
		d.trace, err = open(d.stream, d.period, progress)
	}
	return d.trace, err
}

// Summary implements [model.Document].
func (d *Document) Summary(head model.Head) any { return d.totals.WithPeriod(d.period).Summary(head) }

// Panels implements [model.Document].
func (d *Document) Panels() []panel.Panel {
	totals := d.totals.WithPeriod(d.period)
	panels := totals.Panels()
	if summary := &panels[0]; totals.Clock.Period > 0 {
		summary.Blocks = append(summary.Blocks, form("", &panel.Form{Query: "period", Fields: []panel.Field{{
			Key: "ticks", Label: "Set ticks per cycle", Input: panel.InputNumber, Value: strconv.FormatInt(d.period, 10), Note: "0 infers them",
		}}}))
	}
	if d.result != nil {
		panels = append(panels, d.result.Panels()...)
	} else {
		for _, title := range analysis.Titles {
			panels = append(panels, panel.Panel{Title: title, Query: "analyse"})
		}
	}
	return append(panels, panel.Panel{Title: "Filter", Blocks: []panel.Block{
		form("Show only the ops that have all of these", d.criteria.Form(&d.totals.Names)),
		form("Counters under the ruler", d.countersForm()),
	}})
}

func form(title string, f *panel.Form) panel.Block {
	return panel.Block{Kind: panel.KindForm, Title: title, Form: f}
}

// Views implements [model.Responder].
func (d *Document) Views() []model.View {
	views := []model.View{{Kind: pipeline.Records, Title: "All ops"}}
	if d.criteria != (analysis.Criteria{}) {
		views = append(views, model.View{Kind: FilteredRecords, Title: "Filtered"})
	}
	if d.compared {
		views = append(views, model.View{Kind: ComparedRecords, Title: "Compared"})
	}
	return views
}

// Answer implements [model.Responder].
func (d *Document) Answer(q model.Query, sink model.Sink, progress model.Progress) (answer model.Answer, err error) {
	switch {
	case q.Name == "profile":
		return model.Answer{Text: strconv.FormatInt(d.period, 10)}, nil
	case q.Name == "uncompare":
		d.compared = false
		return model.Answer{Revised: true}, nil
	case q.Name != "search-form":
		if _, err = d.Trace(progress); err != nil {
			return answer, err
		}
	}
	switch tell := analysis.Progress(progress); q.Name {
	case "prepare":
		return answer, nil
	case "analyse":
		return d.analyse(q.Values, tell)
	case "range":
		return d.analyseRange(q.Place, tell)
	case "op", "retired":
		return d.goTo(q.Name, q.Values["id"], tell)
	case "period":
		return d.setPeriod(q.Values["ticks"], sink)
	case "filter":
		criteria, err := analysis.ParseCriteria(q.Values)
		if err != nil {
			return answer, err
		}
		return d.filter(criteria, sink, tell)
	case "hide-flushed":
		criteria := d.criteria
		criteria.Hide[pipeline.Flushed] = !criteria.Hide[pipeline.Flushed]
		return d.filter(criteria, sink, tell)
	case "counters":
		return d.count(q.Values, sink, tell)
	case "compare":
		return d.compare(q, sink, progress)
	}
	return d.finder.Answer(corpus{d.trace}, q, progress)
}

func (d *Document) analyse(values map[string]string, progress analysis.Progress) (model.Answer, error) {
	options, err := analysis.ParseOptions(values)
	if err != nil {
		return model.Answer{}, err
	}
	if d.result == nil || len(values) > 0 {
		result, err := analysis.Analyse(d.trace, options, progress)
		if err != nil {
			return model.Answer{}, err
		}
		d.result = result
	}
	return model.Answer{Revised: true}, nil
}

func (d *Document) analyseRange(span *panel.Place, progress analysis.Progress) (model.Answer, error) {
	if span == nil || span.End <= span.Start {
		return model.Answer{}, errors.New("no range is selected")
	}
	var options analysis.Options
	if d.result != nil {
		options = d.result.Options()
	}
	options.From, options.To = int64(span.Start), int64(span.End)
	result, err := analysis.Analyse(d.trace, options, progress)
	if err != nil {
		return model.Answer{}, err
	}
	return model.Answer{Panels: result.Panels()}, nil
}

func wholeNumber(text string) (int64, error) {
	digits, base := strings.ReplaceAll(strings.TrimSpace(text), ",", ""), 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseInt(digits, base, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return n, nil
}

func (d *Document) goTo(kind, text string, progress analysis.Progress) (model.Answer, error) {
	find, what := analysis.FindID, "id"
	if kind == "retired" {
		find, what = analysis.FindRetired, "retire id"
	}
	id, err := wholeNumber(text)
	if err != nil {
		return model.Answer{}, err
	}
	row, err := find(d.trace, id, progress)
	if err == nil && row == pipeline.NoRow {
		err = fmt.Errorf("no op has the %s %d", what, id)
	}
	return model.Answer{Place: &panel.Place{Row: row, Item: panel.WholeRow}}, err
}

// A corpus has a thing for each row.
type corpus struct{ *pipeline.Trace }

func (c corpus) Len() int { return c.Rows() }

func (c corpus) Find(m *search.Matcher, first, end int, progress model.Progress) ([]int32, error) {
	return analysis.Search(c.Trace, m, first, end, analysis.Progress(progress))
}

func (c corpus) Number(place panel.Place) int32 { return int32(place.Row) }

func (c corpus) Time(n int32) float64 { return float64(c.Extent(int(n)).Start) }

func (c corpus) Describe(n int32) (place *panel.Place, name, text string) {
	return &panel.Place{Row: int(n), Item: panel.WholeRow}, "Op " + strconv.FormatInt(c.Op(int(n)).ID, 10), c.Label(int(n))
}
