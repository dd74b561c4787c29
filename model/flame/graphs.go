package flame

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
)

// rangeQuery is that of the form in which the range is chosen.
const rangeQuery = "flame-range"

// Graphs gives a document its two flame graphs. Each is made when it is first looked at.
type Graphs struct {
	Source Source
	Unit   string // of time

	from, to float64
	ranged   bool
	shown    [2]bool
}

var views = [2]model.View{
	{Kind: Records, Title: "Flame", Query: string(Records)},
	{Kind: ScaledRecords, Title: "Scaled flame", Query: string(ScaledRecords)},
}

// Views returns what the document should add to its own.
func (g *Graphs) Views() []model.View { return views[:] }

// Products returns the scaled stacks as a file.
func (g *Graphs) Products() []model.Product {
	return []model.Product{{Name: "scaled-folded", Title: "Scaled folded stacks", Suffix: ".scaled.folded", Write: func(w io.Writer) error {
		return g.stacks(true).WriteFolded(w)
	}}}
}

func (g *Graphs) stacks(scaled bool) *Tree {
	if !g.ranged {
		return g.Source.Stacks(math.Inf(-1), math.Inf(1), scaled)
	}
	return g.Source.Stacks(g.from, g.to, scaled)
}

func (g *Graphs) extent() string {
	if !g.ranged {
		return "the whole run"
	}
	return panel.Number(g.from) + " to " + panel.Number(g.to) + " " + g.Unit
}

func (g *Graphs) publish(view int, sink model.Sink) {
	caption := [...]string{"Flat, for %s: stacks that run together each count in full", "Scaled, for %s: stacks that run together share the time"}
	g.stacks(view == 1).Publish(sink, views[view].Kind, fmt.Sprintf(caption[view], g.extent()))
	g.shown[view] = true
}

func (g *Graphs) choose(from, to float64, sink model.Sink) {
	g.from, g.to, g.ranged = from, to, to > from
	for view, shown := range g.shown {
		if shown {
			g.publish(view, sink)
		}
	}
}

// Range limits the graphs to the times that the user has dragged over. It returns
// a block for the panel of the range, from which they can be seen or made whole again.
func (g *Graphs) Range(from, to float64, sink model.Sink) panel.Block {
	g.choose(from, to, sink)
	exact := func(time float64) string { return strconv.FormatFloat(time, 'f', -1, 64) }
	b := panel.Facts("Flame graph", "Show", "this range", "Show", "the whole run")
	b.Rows[0].Ask = &panel.Ask{Query: rangeQuery, Values: map[string]string{"from": exact(from), "to": exact(to)}}
	b.Rows[1].Ask = &panel.Ask{Query: rangeQuery, Values: map[string]string{"from": "", "to": ""}}
	return b
}

// Answer returns [errors.ErrUnsupported] for queries that are not about the graphs.
func (g *Graphs) Answer(q model.Query, sink model.Sink) (model.Answer, error) {
	for view := range views {
		if q.Name == views[view].Query {
			g.publish(view, sink)
			return model.Answer{}, nil
		}
	}
	if q.Name != rangeQuery {
		return model.Answer{}, errors.ErrUnsupported
	}
	var times [2]float64
	for i, key := range [...]string{"from", "to"} {
		if text := strings.TrimSpace(q.Values[key]); text != "" {
			var err error
			if times[i], err = strconv.ParseFloat(text, 64); err != nil {
				return model.Answer{}, fmt.Errorf("%s: %q is not a time", key, text)
			}
		}
	}
	view := 0
	if g.shown[1] && !g.shown[0] {
		view = 1
	}
	g.shown[view] = true
	g.choose(times[0], times[1], sink)
	return model.Answer{View: views[view].Kind, Revised: true}, nil
}
