package analysis

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

const mostRoleFields = 64

var categoryNames = [categories]string{"Retiring", "Squashed", "Front end", "Back end"}

const method = "Each cycle has as many slots as ops can retire in it. A slot that retires an op is Retiring. " +
	"An empty one is blamed on the next op to retire: on the stages in which that op took longer than usual, the latest first, " +
	"and so on the Front end or the Back end. What remains, it lost before it was fetched: " +
	"that is Front end too. After a flush, the time to fetch again and any wait in rename are Squashed. Each thread has its own slots, up to its last retirement."

// A part is one category's share of the slots.
type part struct {
	slots   float64
	reasons []reason // the costliest first
	worst   peak
}

func (r *Result) parts() (parts [categories]part, all float64) {
	parts[retiring] = part{slots: float64(r.inOrder), worst: r.firstOp[pipeline.Retired]}
	for i := range r.losses {
		why := reason(i) + refilling
		if slots := r.slotsLost(why); slots > 0 {
			p, worst := &parts[r.categoryOf(why)], r.losses[i].worst
			p.slots, p.reasons = p.slots+slots, append(p.reasons, why)
			p.worst.offer(worst.value, worst.place.Row, worst.place.Item)
		}
	}
	for _, p := range parts {
		all += p.slots
		slices.SortFunc(p.reasons, func(a, b reason) int { return cmp.Or(cmp.Compare(r.slotsLost(b), r.slotsLost(a)), cmp.Compare(a, b)) })
	}
	return parts, all
}

func (r *Result) slotTable() panel.Block {
	const mostReasons = 4
	table := panel.Table("", "Slots", "#Share", "#Cycles")
	parts, all := r.parts()
	if all == 0 {
		return table
	}
	for c, p := range parts {
		row := table.Add(categoryNames[c], panel.Percent(p.slots, all), panel.Int(int64(p.slots/float64(r.shape.width)+0.5)))
		row.Bar, row.Place = p.slots/all, p.worst.at()
		var notes []string
		for _, why := range p.reasons[:min(len(p.reasons), mostReasons)] {
			if slots := r.slotsLost(why); why >= 0 && slots >= all/1000 {
				notes = append(notes, panel.Percent(slots, all)+" in "+stageName(&r.trace.Names, int32(why)))
			} else if why == fetchedLate {
				notes = append(notes, panel.Percent(slots, all)+" before fetch")
			}
		}
		row.Note = strings.Join(notes, ", ")
	}
	return table
}

func (r *Result) rolesForm() panel.Block {
	form := &panel.Form{Query: "analyse", Fields: []panel.Field{{
		Key: widthKey, Label: "Retire width", Input: panel.InputNumber, Value: strconv.Itoa(r.shape.width), Note: "no less than the most seen",
	}}}
	for kind, role := range r.shape.roles[:min(len(r.shape.roles), mostRoleFields)] {
		form.Fields = append(form.Fields, panel.Field{
			Key: rolePrefix + strconv.Itoa(kind), Label: stageName(&r.trace.Names, int32(kind)), Group: "Stage roles",
			Input: panel.InputChoice, Value: role.String(), Choices: roleNames,
		})
	}
	return panel.Block{Kind: panel.KindForm, Form: form}
}

func (r *Result) topDownPanel() panel.Panel {
	table := r.slotTable()
	if early := r.ops[pipeline.Retired] - r.inOrder; early > 0 {
		table.Text = "Left out: " + panel.Count(early, "op") + " that retired before an older one."
	}
	return r.panelOf("Top-down", table, panel.Text("Method", method), r.rolesForm())
}
