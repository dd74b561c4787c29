package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

// Criteria say which rows [Filter] keeps: those that meet them all. The zero value keeps every row.
type Criteria struct {
	Thread  string  // a thread's name; empty for any
	Hide    [3]bool // by [pipeline.Fate]
	Pattern string  // as for [Search]
	// The op spends at least MinCycles, in all, in stages named Stage or, if that is empty, in those of any one name.
	Stage     string
	MinCycles int64
}

// The keys of the form whose query is "filter". Those of the fates are their names.
const (
	threadKey  = "thread"
	patternKey = "pattern"
	stageKey   = "stage"
	cyclesKey  = "cycles"

	anyChoice = "(any)"
)

var fates = [...]pipeline.Fate{pipeline.Retired, pipeline.Flushed, pipeline.Unfinished}

// Form returns a form that shows the criteria, with the choices that a trace offers.
func (c Criteria) Form(names *pipeline.Names) *panel.Form {
	stages := make([]string, len(names.Kinds))
	for i, kind := range names.Kinds {
		stages[i] = names.Name(kind)
	}
	form := &panel.Form{Query: "filter", Submit: "Filter", Fields: []panel.Field{
		{Key: patternKey, Label: "Text", Input: panel.InputText, Value: c.Pattern, Note: "a regular expression"},
		choice(stageKey, "Stage", c.Stage, stages),
		{Key: cyclesKey, Label: "Lasting at least", Input: panel.InputNumber, Value: strconv.FormatInt(c.MinCycles, 10), Note: "cycles"},
	}}
	if len(names.Threads) > 1 {
		form.Fields = append(form.Fields, choice(threadKey, "Thread", c.Thread, names.Threads))
	}
	for _, fate := range fates {
		form.Fields = append(form.Fields, panel.Switch(fate.String(), "Show "+fate.String()+" ops", !c.Hide[fate]))
	}
	return form
}

// choice offers a list of names or, if they are too many, a field to type one in.
func choice(key, label, value string, names []string) panel.Field {
	const most = 200
	if len(names) > most {
		return panel.Field{Key: key, Label: label, Input: panel.InputText, Value: value}
	}
	choices := []string{anyChoice}
	for _, name := range names {
		if !slices.Contains(choices, name) {
			choices = append(choices, name)
		}
	}
	return panel.Field{Key: key, Label: label, Input: panel.InputChoice, Value: cmp.Or(value, anyChoice), Choices: choices}
}

// ParseCriteria reads the values of [Criteria.Form]. A missing one hides nothing.
func ParseCriteria(values map[string]string) (Criteria, error) {
	chosen := func(key string) string {
		if values[key] == anyChoice {
			return ""
		}
		return values[key]
	}
	c := Criteria{Thread: chosen(threadKey), Pattern: values[patternKey], Stage: chosen(stageKey)}
	for _, fate := range fates {
		c.Hide[fate] = values[fate.String()] == "0"
	}
	var err error
	if c.MinCycles, err = formNumber(values[cyclesKey], "the number of cycles", 1e15); err != nil {
		return Criteria{}, fmt.Errorf("cannot filter: %w", err)
	}
	return c, nil
}
