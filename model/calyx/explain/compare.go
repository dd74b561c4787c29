package explain

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/panel"
)

// A digest is what one open run needs to know of another, which lives in another worker.
type digest struct {
	Cycles, Useful int64
	CalyxGroups    map[string]int64 // cycles by name
}

func (d *Document) digest() digest {
	own := digest{d.Whole().Cycles, d.Whole().Useful, map[string]int64{}}
	for _, g := range d.groupTotals() {
		own.CalyxGroups[g.name] = g.Total
	}
	return own
}

// compare sets this run against the digest of another.
func (d *Document) compare(name, text string) (model.Answer, error) {
	ours, theirs := d.digest(), digest{}
	if json.Unmarshal([]byte(text), &theirs) != nil || theirs.CalyxGroups == nil {
		return model.Answer{}, fmt.Errorf("%s is no Calyx run, so it cannot be compared with this one", name)
	}
	add := func(table *panel.Block, what string, a, b int64) *panel.Row {
		return table.Add(what, panel.Int(a), panel.Int(b), fmt.Sprintf("%+d", a-b))
	}
	totals, groups := panel.Table("", "Cycles", "#A", "#B", "#A − B"), panel.Table("Groups that differ", "Group", "#A", "#B", "#A − B")
	add(&totals, "All", ours.Cycles, theirs.Cycles)
	add(&totals, "Useful", ours.Useful, theirs.Useful)
	add(&totals, "Only control", ours.Cycles-ours.Useful, theirs.Cycles-theirs.Useful)
	places := map[string]*panel.Place{}
	for name := range theirs.CalyxGroups {
		places[name] = nil
	}
	for _, g := range d.groupTotals() {
		places[g.name] = thingPlace(g.thing)
	}
	for _, name := range slices.Sorted(maps.Keys(places)) {
		if a, b := ours.CalyxGroups[name], theirs.CalyxGroups[name]; a != b {
			row := add(&groups, name, a, b)
			row.Bar, row.Place = share(int64(math.Abs(float64(a-b))), max(ours.Cycles, theirs.Cycles)), places[name]
		}
	}
	groups.Sortable = true
	heaviestFirst(&groups, maxRows)
	return model.Answer{Panels: []panel.Panel{{Title: "Compare", Blocks: filled(totals, groups)}}}, nil
}
