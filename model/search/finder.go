package search

import (
	"errors"
	"fmt"
	"slices"

	"stagelight/model"
	"stagelight/model/panel"
)

// A Corpus is a document as a search sees it: things that are numbered from 0.
type Corpus interface {
	// Find returns the things that match, in order.
	Find(m *Matcher, progress model.Progress) ([]int32, error)
	// Number returns the thing at a place.
	Number(place panel.Place) int32
	// Time returns when a thing starts, as its view counts.
	Time(n int32) float64
	// Describe returns a thing's place, its name and the start of its text.
	Describe(n int32) (place *panel.Place, name, text string)
}

// A Finder answers the queries "search-form", "search", "next" and "previous", and keeps the hits between them.
type Finder struct {
	pattern string
	hits    []int32
}

// Answer leads to the hit after (or before) the query's place, wrapping round.
// It returns [errors.ErrUnsupported] for other queries.
func (f *Finder) Answer(corpus Corpus, q model.Query, progress model.Progress) (answer model.Answer, err error) {
	switch q.Name {
	case "search":
		m, err := Compile(q.Values["pattern"])
		if err != nil {
			return answer, err
		}
		hits, err := corpus.Find(m, progress)
		if err != nil {
			return answer, err
		}
		*f = Finder{q.Values["pattern"], hits}
		answer.Marks = marks(corpus, hits)
	case "next", "previous", "search-form":
	default:
		return answer, fmt.Errorf("%s: %w for this kind of document", q.Name, errors.ErrUnsupported)
	}
	at := 0
	if answer.Count = len(f.hits); answer.Count > 0 {
		if q.Place != nil {
			var isHit bool
			if at, isHit = slices.BinarySearch(f.hits, corpus.Number(*q.Place)); q.Name == "previous" {
				at--
			} else if isHit && q.Name == "next" {
				at++
			}
		}
		at = (at + len(f.hits)) % len(f.hits)
		answer.Place, _, _ = corpus.Describe(f.hits[at])
	}
	answer.Panels = []panel.Panel{f.panel(corpus, at)}
	return answer, nil
}

// Hits returns what the latest search found.
func (f *Finder) Hits() []int32 { return f.hits }

// marks returns the times of the hits, but only one in each of the overview's columns.
func marks(corpus Corpus, hits []int32) []float64 {
	const columns = 2048
	if len(hits) == 0 {
		return nil
	}
	times := make([]float64, len(hits))
	for i, n := range hits {
		times[i] = corpus.Time(n)
	}
	first := slices.Min(times)
	width := max((slices.Max(times)-first)/columns, 1e-9)
	var taken [columns + 1]bool
	return slices.Clone(slices.DeleteFunc(times, func(time float64) bool {
		column := &taken[min(int((time-first)/width), columns)]
		defer func() { *column = true }()
		return *column
	}))
}

// form returns the field in which a search is typed.
func form(pattern string) panel.Block {
	return panel.Block{Kind: panel.KindForm, Form: &panel.Form{Query: "search", Submit: "Find", Fields: []panel.Field{
		{Key: "pattern", Label: "Pattern", Input: panel.InputText, Value: pattern},
	}}}
}

// panel lists the hits around one.
func (f *Finder) panel(corpus Corpus, at int) panel.Panel {
	const before, most = 3, 100
	p := panel.Panel{Title: "Search", Blocks: []panel.Block{form(f.pattern)}}
	if f.pattern == "" && len(f.hits) == 0 {
		p.Blocks = append(p.Blocks, panel.Text("", "A regular expression over all text. Letter case matters unless it starts with (?i)."))
		return p
	}
	if len(f.hits) == 0 {
		p.Blocks = append(p.Blocks, panel.Text("", "No hits."))
		return p
	}
	first := max(at-before, 0)
	list := panel.Table("Hit " + panel.Int(at+1) + " of " + panel.Int(len(f.hits)) + " (F3: next, Shift+F3: previous)")
	list.Kind = panel.KindFacts
	for i, n := range f.hits[first:min(first+most, len(f.hits))] {
		place, name, text := corpus.Describe(n)
		row := list.Add(name, panel.Shorten(text, 120))
		if row.Place = place; first+i == at {
			row.Bar = 1
		}
	}
	p.Blocks = append(p.Blocks, list)
	return p
}
