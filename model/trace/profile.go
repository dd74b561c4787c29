package trace

import (
	"errors"
	"slices"
	"strings"

	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/model/panel"
	"stagelight/model/search"
)

// A Profile is the document of stacks that have weights but no times. The node of each frame is its name.
type Profile struct {
	tree   *flame.Tree
	totals []float64 // by frame
	stacks int
	names  *tally
	finder search.Finder
}

// NewProfile publishes the flame graph of a tree that is complete.
func NewProfile(built *flame.Tree, sink model.Sink) *Profile {
	tree := &flame.Tree{Unit: built.Unit, Names: built.Names, Frames: built.Frames} // without its indexes, which are most of it
	name := func(number int32) string { return tree.Names[number] }
	p := &Profile{tree: tree, totals: tree.Totals(), names: &tally{make([]entry, len(tree.Names)), name, 0, tree.Unit, "Places", panel.Number}}
	for name, total := range tree.TotalsByName() {
		p.names.entries[name].Total = total
	}
	for _, frame := range tree.Frames[1:] {
		e := &p.names.entries[frame.Name]
		if e.Self, e.Count = e.Self+frame.Self, e.Count+1; frame.Self > 0 {
			p.stacks++
		}
	}
	if sink != model.Discard {
		tree.Publish(sink, flame.Records, "as the file weighs its stacks")
	}
	return p
}

// Summary implements [model.Document].
func (p *Profile) Summary(head model.Head) any {
	return struct {
		model.Head
		Stacks int     `json:"stacks"`
		Total  float64 `json:"total"`
	}{head, p.stacks, flame.Round(p.totals[flame.Root])}
}

// Panels implements [model.Document].
func (p *Profile) Panels() []panel.Panel {
	facts := panel.Facts("", "Stacks", panel.Int(p.stacks), "Total", panel.Number(p.totals[flame.Root]))
	return []panel.Panel{{Title: "Summary", Blocks: []panel.Block{facts, p.names.table()}, Open: true}}
}

// Stacks implements [flame.Source].
func (p *Profile) Stacks(_, _ float64, _ bool) *flame.Tree { return p.tree }

// Views implements [model.Responder].
func (p *Profile) Views() []model.View { return []model.View{{Kind: flame.Records, Title: "Flame"}} }

// Answer implements [model.Responder].
func (p *Profile) Answer(q model.Query, _ model.Sink, progress model.Progress) (model.Answer, error) {
	switch q.Name {
	case "details", "prepare", "uncompare":
		return model.Answer{}, nil
	case "range", "op":
		return model.Answer{}, errors.New("folded stacks have no times or numbers; search for a name instead")
	case "profile", "compare":
		return p.names.compare(q)
	}
	answer, err := p.finder.Answer(frames{p}, q, progress)
	answer.Marks = nil
	return answer, err
}

// frames is a profile as a search sees it.
type frames struct{ *Profile }

func (f frames) Len() int { return len(f.tree.Frames) }

func (f frames) Find(m *search.Matcher, first, end int, progress model.Progress) ([]int32, error) {
	hits, err := m.Rows(first, end, func(dst []byte, n int) []byte { return append(dst, f.tree.Names[f.tree.Frames[n].Name]...) }, progress)
	return slices.DeleteFunc(hits, func(n int32) bool { return n == flame.Root || f.totals[n] == 0 }), err
}

func (frames) Number(place panel.Place) int32 { return int32(place.Item) }

func (frames) Time(int32) float64 { return 0 }

func (f frames) Describe(n int32) (place *panel.Place, name, text string) {
	var path []string
	for frame := n; frame != flame.Root && len(path) < 4; frame = f.tree.Frames[frame].Parent {
		path = append(path, f.tree.Names[f.tree.Frames[frame].Name])
	}
	place = &panel.Place{Row: flame.Row, Item: int(n), Node: f.tree.Frames[n].Node}
	return place, panel.Percent(f.totals[n], f.totals[flame.Root]), strings.Join(path, " ‹ ")
}
