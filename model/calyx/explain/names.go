package explain

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"stagelight/model/calyx"
	"stagelight/model/calyx/profile"
	"stagelight/model/panel"
)

func thingPlace(id profile.ID) *panel.Place { return &panel.Place{Row: -1, Item: int(id), Node: id} }

func title(t profile.Thing) string {
	switch {
	case t.Node != nil:
		return t.Node.Label()
	case t.Group != "":
		return "group " + t.Group
	}
	return "component " + t.Component.Name
}

// lines returns those of a thing in its source, or zeros.
func lines(t profile.Thing) (first, last int) {
	switch {
	case t.Node != nil:
		return t.Node.Line, t.Node.EndLine
	case t.Declared != nil:
		return t.Declared.Line, t.Declared.EndLine
	case t.Group == "" && t.Component.Written():
		return t.Component.Source.Line, t.Component.Source.EndLine
	}
	return 0, 0
}

// where says as exactly as is known where a thing is.
func where(t profile.Thing) string {
	switch line, _ := lines(t); {
	case line > 0 && t.Component.Written():
		return path.Base(t.Component.Source.File.Name) + ":" + strconv.Itoa(line)
	case line > 0:
		return "line " + strconv.Itoa(line)
	case t.Node != nil:
		return t.Node.Descriptor
	}
	return t.Component.Name
}

// mention names a thing among others of its component.
func mention(t profile.Thing) string {
	if line, _ := lines(t); line > 0 {
		return title(t) + ", line " + strconv.Itoa(line)
	}
	if t.Node != nil {
		return title(t) + ", " + t.Node.Descriptor
	}
	return title(t)
}

func actorName(a *profile.Actor) string {
	switch {
	case a.Group != nil:
		return a.Group.Name
	case a.Control != nil:
		return a.Control.Label
	}
	return a.Instance.Name
}

// flag says what the compiler's pass does wrong to a statement, if anything.
func flag(n *calyx.Node) string {
	text := ""
	switch n.Damage {
	case calyx.KeepsName:
		text = "Inside static control the compiler does not rename it, so a run cannot tell it from other enables of " + n.Name + " there. "
		if n.Kind == calyx.Invoke {
			text = "The compiler's naming pass does not reach it, so a run does not show it. "
		}
	case calyx.Collapsed:
		text = fmt.Sprintf("For profiling, the compiler replaces this whole statement by one enable of %s (line %d), which changes what the program does. ", n.Survivor.Name, n.Survivor.Line)
	case calyx.Survives:
		text = "For profiling, the compiler puts this one enable in place of the static control around it. "
	case calyx.Dropped:
		text = "For profiling, the compiler drops it with the static control around it. "
	}
	if r := n.Rival; r != nil {
		text += fmt.Sprintf("Thread %d is also that of %s (line %d), in another arm of a par. ", n.Thread, r.Label(), r.Line)
	}
	return text[:max(len(text)-1, 0)]
}

func average(total, count int64) string {
	if count == 0 {
		return "–"
	}
	return strconv.FormatFloat(float64(total)/float64(count), 'f', 1, 64)
}

func share(part, whole int64) float64 { return min(float64(part)/float64(max(whole, 1)), 1) }

func percent(part, whole int64) string { return panel.Percent(float64(part), float64(whole)) }

// heaviestFirst sorts a table by its bars, and keeps at most so many rows.
func heaviestFirst(table *panel.Block, most int) {
	slices.SortStableFunc(table.Rows, func(a, b panel.Row) int { return cmp.Compare(b.Bar, a.Bar) })
	if len(table.Rows) > most {
		table.Title += " (the first " + panel.Int(most) + " of " + panel.Int(len(table.Rows)) + ")"
		table.Rows = table.Rows[:most]
	}
}

// filled leaves out the tables that have no rows.
func filled(blocks ...panel.Block) []panel.Block {
	return slices.DeleteFunc(blocks, func(b panel.Block) bool {
		return len(b.Rows) == 0 && (b.Kind == panel.KindTable || b.Kind == panel.KindFacts)
	})
}
