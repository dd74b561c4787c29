package explain

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim"
)

// A profile is what one open program needs to know of another, which lives in another worker.
type profile struct {
	End   float64
	Stuck bool
	Cores map[int32]coreProfile
}

type coreProfile struct {
	Instructions          int
	Finish, Busy, Stalled float64
}

func (d *Document) ownProfile() profile {
	p := profile{d.run.End, d.Stuck(), map[int32]coreProfile{}}
	for i, usage := range d.usage {
		if t := &d.run.Tracks[i]; len(t.Core.Code) > 0 {
			p.Cores[t.Core.ID] = coreProfile{len(t.Core.Code), t.Finish, usage.Busy, usage.Stalled}
		}
	}
	return p
}

func (d *Document) profile() (model.Answer, error) {
	text, err := model.JSON(d.ownProfile())
	return model.Answer{Text: string(text)}, err
}

// compare sets this program against the profile of another.
func (d *Document) compare(name, text string) (model.Answer, error) {
	ours, theirs := d.ownProfile(), profile{}
	// The page offers any document that has a timeline.
	if json.Unmarshal([]byte(text), &theirs) != nil || theirs.Cores == nil {
		return model.Answer{}, fmt.Errorf("%s cannot be compared: it is no PIM program", name)
	}
	facts := panel.Facts("", "This program", d.latency(), name, "none: it deadlocks")
	if !theirs.Stuck {
		if facts.Rows[1].Cells[1] = panel.Duration(theirs.End); !ours.Stuck {
			facts.Add("Difference", change(theirs.End, ours.End))
		}
	}
	table := panel.Table("This program less the other", "Core", "#Finish", "#Busy", "#Stalled", "#Instr.")
	table.Sortable = true
	all := maps.Clone(ours.Cores)
	maps.Copy(all, theirs.Cores)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		a, inOurs := ours.Cores[id]
		b, inTheirs := theirs.Cores[id]
		keys := []float64{float64(id), a.Finish - b.Finish, a.Busy - b.Busy, a.Stalled - b.Stalled, float64(a.Instructions - b.Instructions)}
		row := table.Add(coreName(id), change(0, keys[1]), change(0, keys[2]), change(0, keys[3]), fmt.Sprintf("%+d", a.Instructions-b.Instructions))
		switch row.Keys = keys; {
		case !inOurs:
			row.Note = "only in the other program"
			continue
		case !inTheirs:
			row.Note = "only in this program"
		}
		row.Place = d.place(pim.Ref{Core: id, PC: int32(a.Instructions - 1)})
	}
	return model.Answer{Panels: []panel.Panel{{Title: "Compare", Blocks: []panel.Block{facts, table}}}}, nil
}
