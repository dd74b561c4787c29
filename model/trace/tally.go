package trace

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/panel"
)

// listed is the most rows in a table.
const listed = 300

// An entry is the time that the spans or frames of one name take.
type entry struct {
	Name string
	// Total counts once the time that a span shares with another of its name on its track.
	Total, Self float64
	Count       int

	node    int32
	longest ref
}

// A tally is time by name.
type tally struct {
	entries []entry // by the number of the name
	unit    string
	counted string // what Count counts
	write   func(time float64) string
}

// ranked returns the entries that count anything, the most self time first.
func (t *tally) ranked() []*entry {
	var used []*entry
	for i := range t.entries {
		if t.entries[i].Count > 0 {
			used = append(used, &t.entries[i])
		}
	}
	// The bits of times that are not negative are in their order.
	return reorder(used, byTime(len(used), func(i int) int64 { return -int64(math.Float64bits(used[i].Self)) }))
}

// short cuts a name to a few lines. Those of kernels and templates run to thousands of characters.
func short(name string) string { return panel.Shorten(name, 100) }

// heading says how much of a list a table holds.
func heading(title string, rows int) string {
	if rows > listed {
		return title + ": the first " + panel.Int(listed) + " of " + panel.Int(rows)
	}
	return title
}

func (t *tally) table() panel.Block {
	ranked := t.ranked()
	table := panel.Table(heading("By self time", len(ranked)), "Name", "#Self", "#Total", "#"+t.counted)
	table.Sortable = true
	for rank, e := range ranked[:min(len(ranked), listed)] {
		row := table.Add(short(e.Name), t.write(e.Self), t.write(e.Total), panel.Int(e.Count))
		row.Keys, row.Place = []float64{float64(rank), e.Self, e.Total, float64(e.Count)}, &panel.Place{Row: -1, Item: panel.WholeRow, Node: e.node}
		if e.Self > 0 {
			row.Bar = e.Self / ranked[0].Self
		}
	}
	return table
}

// compare answers the query "profile" with the tally, and "compare" by setting it against another's.
func (t *tally) compare(q model.Query) (model.Answer, error) {
	// The profile is an array, so that no other kind of document takes it for its own.
	ours := append([]*entry{{Name: t.unit}}, t.ranked()...)
	if q.Name == "profile" {
		text, err := model.JSON(ours)
		return model.Answer{Text: string(text)}, err
	}
	var theirs []*entry
	if json.Unmarshal([]byte(q.Values["profile"]), &theirs) != nil || len(theirs) == 0 || slices.Contains(theirs, nil) {
		return model.Answer{}, errors.New(q.Values["name"] + " cannot be compared: it is another kind of document")
	}
	if theirs[0].Name != t.unit {
		return model.Answer{}, fmt.Errorf("%s cannot be compared: it counts %s, not %s", q.Values["name"], theirs[0].Name, t.unit)
	}
	other := map[string]*entry{}
	for _, e := range theirs[1:] {
		other[e.Name] = e
	}
	var pairs [][2]*entry
	for _, e := range ours[1:] {
		pairs = append(pairs, [2]*entry{e, cmp.Or(other[e.Name], &entry{})})
		delete(other, e.Name)
	}
	for _, e := range theirs[1:] {
		if other[e.Name] != nil {
			pairs = append(pairs, [2]*entry{{Name: e.Name}, e})
		}
	}
	change := func(pair [2]*entry) float64 { return max(pair[0].Self-pair[1].Self, pair[1].Self-pair[0].Self) }
	sort.SliceStable(pairs, func(i, j int) bool { return change(pairs[i]) > change(pairs[j]) })
	table := panel.Table(heading("Self time, by its change", len(pairs)), "Name", "#A", "#B", "#A − B", "#"+t.counted)
	table.Sortable = true
	for rank, pair := range pairs[:min(len(pairs), listed)] {
		a, b := pair[0], pair[1]
		row := table.Add(short(a.Name), t.write(a.Self), t.write(b.Self), t.write(a.Self-b.Self), fmt.Sprintf("%+d", a.Count-b.Count))
		if row.Keys = []float64{float64(rank), a.Self, b.Self, a.Self - b.Self, float64(a.Count - b.Count)}; a.node != 0 {
			row.Place = &panel.Place{Row: -1, Item: panel.WholeRow, Node: a.node}
		}
	}
	return model.Answer{Panels: []panel.Panel{{Title: "Compare", Blocks: []panel.Block{table}}}}, nil
}
