package trace

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/panel"
)

// listed is the most rows in a table.
const listed = 300

// An entry is the time that the spans or frames of one name take.
type entry struct {
	// Total counts once the time that a span shares with another of its name on its track.
	Total, Self float64
	Count       int32

	longest int32 // the number of a span among all
}

// A tally is time by name.
type tally struct {
	entries []entry // by the number of the name
	name    func(number int32) string
	node    int32 // that of name 0
	unit    string
	counted string // what Count counts
	write   func(time float64) string
}

func (t *tally) place(name int32) *panel.Place {
	return &panel.Place{Row: -1, Item: panel.WholeRow, Node: t.node + name}
}

// ranked returns the names that count anything, the most self time first.
func (t *tally) ranked() []int32 {
	used := make([]int32, 0, len(t.entries))
	for i := range t.entries {
		if t.entries[i].Count > 0 {
			used = append(used, int32(i))
		}
	}
	return reorder(used, largestFirst(len(used), func(i int) float64 { return t.entries[used[i]].Self }))
}

// largestFirst is [byTime] for lengths of time. The bits of numbers that are not negative are in their order.
func largestFirst(n int, length func(i int) float64) []int32 {
	return byTime(n, func(i int) int64 { return -int64(math.Float64bits(length(i))) })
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
	for rank, name := range ranked[:min(len(ranked), listed)] {
		e := &t.entries[name]
		row := table.Add(short(t.name(name)), t.write(e.Self), t.write(e.Total), panel.Int(e.Count))
		row.Keys, row.Place = []float64{float64(rank), e.Self, e.Total, float64(e.Count)}, t.place(name)
		if e.Self > 0 {
			row.Bar = e.Self / t.entries[ranked[0]].Self
		}
	}
	return table
}

// A compared is an entry as another document needs it.
type compared struct {
	Name  string
	Self  float64
	Count int32
}

// nanoseconds has the units of time that convert to each other.
var nanoseconds = map[string]float64{"ns": 1, "µs": 1e3}

// compare answers the query "profile" with the tally, and "compare" by setting it against another's.
func (t *tally) compare(q model.Query) (model.Answer, error) {
	ranked := t.ranked()
	own := func(name int32) compared { return compared{t.name(name), t.entries[name].Self, t.entries[name].Count} }
	if q.Name == "profile" {
		// The profile is an array, so that no other kind of document takes it for its own.
		ours := append(make([]compared, 0, len(ranked)+1), compared{Name: t.unit})
		for _, name := range ranked {
			ours = append(ours, own(name))
		}
		text, err := model.JSON(ours)
		return model.Answer{Text: string(text)}, err
	}
	var theirs []compared
	if json.Unmarshal([]byte(q.Values["profile"]), &theirs) != nil || len(theirs) == 0 {
		return model.Answer{}, errors.New(q.Values["name"] + " cannot be compared: it is another kind of document")
	}
	from, to := 1.0, 1.0
	if unit := theirs[0].Name; unit != t.unit {
		if from, to = nanoseconds[unit], nanoseconds[t.unit]; from*to == 0 {
			return model.Answer{}, fmt.Errorf("%s cannot be compared: it counts %s, not %s", q.Values["name"], unit, t.unit)
		}
	}
	type pair struct {
		a, b  compared
		place int32 // the number of our name, or -1
	}
	pairs, index := make([]pair, len(ranked)), make(map[string]int, len(ranked))
	for i, name := range ranked {
		pairs[i], index[t.name(name)] = pair{a: own(name), place: name}, i
	}
	for _, b := range theirs[1:] {
		b.Self = b.Self * from / to
		if i, shared := index[b.Name]; shared {
			pairs[i].b = b
		} else {
			pairs = append(pairs, pair{compared{Name: b.Name}, b, -1})
		}
	}
	reorder(pairs, largestFirst(len(pairs), func(i int) float64 { return math.Abs(pairs[i].a.Self - pairs[i].b.Self) }))
	table := panel.Table(heading("Self time, by its change", len(pairs)), "Name", "#A", "#B", "#A − B", "#"+t.counted)
	table.Sortable = true
	for rank, p := range pairs[:min(len(pairs), listed)] {
		a, b := p.a, p.b
		row := table.Add(short(a.Name), t.write(a.Self), t.write(b.Self), t.write(a.Self-b.Self), fmt.Sprintf("%+d", a.Count-b.Count))
		if row.Keys = []float64{float64(rank), a.Self, b.Self, a.Self - b.Self, float64(a.Count - b.Count)}; p.place >= 0 {
			row.Place = t.place(p.place)
		}
	}
	return model.Answer{Panels: []panel.Panel{{Title: "Compare", Blocks: []panel.Block{table}}}}, nil
}
