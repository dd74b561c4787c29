package search

import (
	"errors"
	"fmt"

	"stagelight/model"
	"stagelight/model/panel"
)

// A Corpus is a document as a search sees it: things that are numbered from 0.
type Corpus interface {
	// Len returns the number of things.
	Len() int
	// Find returns those of the things [first, end) that match, in order.
	Find(m *Matcher, first, end int, progress model.Progress) ([]int32, error)
	// Number returns the thing at a place.
	Number(place panel.Place) int32
	// Time returns when a thing starts, as its view counts.
	Time(n int32) float64
	// Describe returns a thing's place, its name and the start of its text.
	Describe(n int32) (place *panel.Place, name, text string)
}

// A Finder answers the queries "search-form", "search", "next", "previous" and
// "search-more", and keeps the hits between them.
type Finder struct {
	results
	current int32 // the hit last led to
}

// Answer leads to the hit after (or before) the query's place, wrapping round. If a part
// of the answer will do, it searches no further than that hit, and "search-more" goes on.
// It returns [errors.ErrUnsupported] for other queries.
func (f *Finder) Answer(corpus Corpus, q model.Query, progress model.Progress) (answer model.Answer, err error) {
	next := *f // a search that fails leaves the one before it
	switch q.Name {
	case "search":
		if next.results, err = newResults(q.Values["pattern"], corpus.Len()); err == nil {
			err = next.lead(corpus, q, progress)
		}
	case "next", "previous", "search-form":
		err = next.lead(corpus, q, progress)
	case "search-more":
		err = next.searchMore(corpus, int(f.current), progress)
	default:
		err = fmt.Errorf("%s: %w for this kind of document", q.Name, errors.ErrUnsupported)
	}
	for err == nil && !q.Partial && !next.whole() {
		err = next.searchMore(corpus, 0, progress)
	}
	if err != nil {
		return answer, err
	}
	*f = next
	return f.answer(corpus, q.Name), nil
}

func (f *Finder) lead(corpus Corpus, q model.Query, progress model.Progress) (err error) {
	from, backwards := 0, false
	if q.Place != nil && len(f.parts) > 0 {
		if from, backwards = int(corpus.Number(*q.Place)), q.Name == "previous"; q.Name == "next" {
			from++
		}
	}
	f.current, err = f.seek(corpus, from, backwards, progress)
	return err
}

func (f *Finder) answer(corpus Corpus, query string) model.Answer {
	answer := model.Answer{Count: f.count()}
	if !f.whole() {
		answer.More = &model.More{Query: "search-more", Share: f.share()}
		if query == "search-more" {
			return answer
		}
	}
	if query == "search" || query == "search-more" {
		answer.Marks = f.marks()
	}
	if query != "search-more" && answer.Count > 0 {
		answer.Place = f.Current(corpus)
	}
	answer.Panels = []panel.Panel{f.panel(corpus)}
	return answer
}

// Current returns the place of the hit last led to. There must be one.
func (f *Finder) Current(corpus Corpus) *panel.Place {
	place, _, _ := corpus.Describe(f.current)
	return place
}

// form returns the field in which a search is typed.
func form(pattern string) panel.Block {
	return panel.Block{Kind: panel.KindForm, Form: &panel.Form{Query: "search", Submit: "Find", Fields: []panel.Field{
		{Key: "pattern", Label: "Pattern", Input: panel.InputText, Value: pattern},
	}}}
}

// panel lists the hits around the current one.
func (f *Finder) panel(corpus Corpus) panel.Panel {
	const before, most = 3, 100
	p, count := panel.Panel{Title: "Search", Blocks: []panel.Block{form(f.pattern)}}, f.count()
	if f.pattern == "" && count == 0 {
		p.Blocks = append(p.Blocks, panel.Text("", "A regular expression over all text. Letter case matters unless it starts with (?i)."))
		return p
	}
	if count == 0 {
		p.Blocks = append(p.Blocks, panel.Text("", "No hits."))
		return p
	}
	at := f.rank(f.current)
	title := "Hit " + panel.Int(at+1) + " of " + panel.Int(count)
	if !f.whole() {
		title = panel.Int(count) + " found so far"
	}
	list := panel.Table(title + " (F3: next, Shift+F3: previous)")
	list.Kind = panel.KindFacts
	for _, n := range f.Hits(max(at-before, 0), most) {
		place, name, text := corpus.Describe(n)
		row := list.Add(name, panel.Shorten(text, 120))
		if row.Place = place; n == f.current {
			row.Bar = 1
		}
	}
	p.Blocks = append(p.Blocks, list)
	return p
}
