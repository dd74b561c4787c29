package explain

import (
	"maps"
	"slices"
	"strconv"

	"stagelight/model/calyx"
	"stagelight/model/calyx/profile"
	"stagelight/model/panel"
)

// maxRows is the length of the longest table.
const maxRows = 5000

func (d *Document) summaryPanel() panel.Panel {
	facts := panel.Facts("", "Components", panel.Int(d.componentCount()))
	if d.Program != nil {
		facts.Add("Source", d.Program.Files[0].Name)
	}
	blocks := []panel.Block{facts}
	if d.ran() {
		t := d.Whole()
		facts.Add("Waveform", d.Recording.File)
		facts.Add("Instances", panel.Int(len(d.Instances)))
		facts.Add("Cycles", panel.Int(t.Cycles))
		facts.Add("Useful", panel.Int(t.Useful)+" ("+percent(t.Useful, t.Cycles)+")")
		facts.Add("Only control", panel.Int(t.Cycles-t.Useful)+" ("+percent(t.Cycles-t.Useful, t.Cycles)+")")
		blocks = []panel.Block{facts, d.ends("Where the cycles go", t, t.Scaled, 0, 10)}
	}
	blocks = append(blocks, d.faults())
	switch {
	case !d.ran():
		blocks = append(blocks, panel.Text("", "Add the profiler's instrumented.vcd for cycles, a timeline and a flame graph."))
	case d.Program == nil:
		blocks = append(blocks, panel.Text("", "Add the program's .futil file to link the run to its source."))
	}
	return panel.Panel{Title: "Summary", Blocks: filled(blocks...)}
}

// faults lists the statements that the compiler's naming gets wrong.
func (d *Document) faults() panel.Block {
	table := panel.Table("Faults of the compiler's naming", "Statement", "Where")
	for id, t := range d.Things {
		if n := t.Node; n != nil && (n.Damage == calyx.Collapsed || n.Damage == calyx.KeepsName || n.Rival != nil) {
			row := table.Add(n.Label(), where(t))
			row.Note, row.Place = flag(n), thingPlace(profile.ID(id))
		}
	}
	heaviestFirst(&table, 50)
	return table
}

// ends shares out the cycles of a tally among the statements in which stacks end.
// With a thing other than 0, only the stacks that pass through it count.
func (d *Document) ends(heading string, t *profile.Tally, weights []float64, through profile.ID, most int) panel.Block {
	byThing, counts := map[profile.ID]float64{}, make([]bool, len(weights))
	for i, weight := range weights {
		f := d.Frames[i]
		if counts[i] = through == 0 || f.Thing == through || f.Parent >= 0 && counts[f.Parent]; counts[i] && weight > 0 {
			byThing[f.Thing] += weight
		}
	}
	table := panel.Table(heading, "Statement", "Component", "#Cycles", "#Share")
	for _, id := range slices.Sorted(maps.Keys(byThing)) {
		thing, cycles := d.Things[id], byThing[id]
		name := mention(thing)
		if id == thing.Component.ID {
			name = "its control"
		}
		row := table.Add(name, thing.Component.Name, panel.Number(float64(int64(cycles*10+0.5))/10), panel.Percent(cycles, float64(t.Cycles)))
		row.Bar, row.Place = cycles/float64(t.Cycles), thingPlace(id)
	}
	heaviestFirst(&table, most)
	return table
}

// A groupTotal sums up all enables of a group, in all instances.
type groupTotal struct {
	profile.Lengths
	name  string
	thing profile.ID
	group *profile.Group // one of them
}

func (d *Document) groupTotals() []*groupTotal {
	var totals []*groupTotal
	byName := map[string]*groupTotal{}
	for _, a := range d.Actors {
		lengths := d.slices().Lengths[a.Index]
		if a.Group == nil || lengths.Count == 0 {
			continue
		}
		name := a.Instance.Component.Name + "." + a.Group.Name
		total := byName[name]
		if total == nil {
			total = &groupTotal{name: name, thing: a.Thing, group: a.Group}
			byName[name], totals = total, append(totals, total)
		}
		if total.Merge(&lengths); total.group != a.Group && a.Group.Declared != 0 {
			total.thing = a.Group.Declared
		}
	}
	return totals
}

// takesTime reports whether a group is dynamic, as far as is known.
func (d *Document) takesTime(g *profile.Group) bool {
	if len(g.Nodes) > 0 && g.Nodes[0].Kind != calyx.Enable {
		return g.Nodes[0].Kind == calyx.Invoke && !g.Nodes[0].Static
	}
	declared := d.Things[g.Declared].Declared
	return declared == nil || declared.Timing == calyx.Dynamic
}

func (d *Document) groupsPanel() panel.Panel {
	all := panel.Table("Groups", "Group", "#Times", "#Cycles", "#Min", "#Max", "#Mean")
	fixed := panel.Table("Could be static: the same latency every time in this run", "Group", "#Latency", "#Times")
	all.Sortable, fixed.Sortable = true, true
	for _, g := range d.groupTotals() {
		row := all.Add(g.name, panel.Int(g.Count), panel.Int(g.Total), panel.Int(g.Min), panel.Int(g.Max), average(g.Total, g.Count))
		row.Bar, row.Place = share(g.Total, d.Whole().Cycles), thingPlace(g.thing)
		if g.Min == g.Max && d.takesTime(g.group) {
			row := fixed.Add(g.name, panel.Int(g.Min), panel.Int(g.Count))
			row.Bar, row.Place = share(g.Count, d.Whole().Cycles), thingPlace(g.thing) // each saves about a cycle of control
		}
	}
	heaviestFirst(&all, maxRows)
	heaviestFirst(&fixed, maxRows)
	return panel.Panel{Title: "Groups", Blocks: filled(all, fixed)}
}

func (d *Document) cellsPanel() panel.Panel {
	t := d.Whole()
	table := panel.Table("Cells", "Cell", "#Times", "#Cycles", "#Mean", "#Useful", "#Share")
	table.Sortable = true
	for _, in := range d.Instances {
		l, useful := d.slices().Lengths[in.Index], t.UsefulIn[in.Index]
		row := table.Add(instanceName(in), panel.Int(l.Count), panel.Int(l.Total), average(l.Total, l.Count), panel.Int(useful), percent(useful, l.Total))
		if row.Bar, row.Place = share(l.Total, t.Cycles), thingPlace(in.Thing); l.Count > 0 {
			row.Place = d.slicePlace(l.Longest)
		}
	}
	heaviestFirst(&table, maxRows)
	return panel.Panel{Title: "Cells", Blocks: []panel.Block{
		table, panel.Text("", "A cycle is useful to a cell if a stack through it ends in a group or a primitive. A row leads to the cell's longest run."),
	}}
}

func (d *Document) overheadPanel() panel.Panel {
	t := d.Whole()
	overhead := t.Cycles - t.Useful
	blocks := []panel.Block{
		panel.Facts("", "Cycles", panel.Int(t.Cycles), "Only control", panel.Int(overhead), "Control overhead", percent(overhead, t.Cycles)),
		d.ends("Whose control it is", t, t.Overhead, 0, 200),
	}
	if d.Side.Controls == nil && overhead > 0 {
		blocks = append(blocks, panel.Text("", "Add the profiler's "+profile.ControlsFile+" to see which statements these cycles belong to."))
	}
	controls := panel.Table("Control groups", "Group", "Cell", "#Times", "#Cycles")
	controls.Sortable = true
	for _, a := range d.Actors {
		if l := d.slices().Lengths[a.Index]; a.Control != nil && l.Count > 0 {
			row := controls.Add(a.Control.Label, a.Instance.Path, panel.Int(l.Count), panel.Int(l.Total))
			row.Bar, row.Place = share(l.Total, t.Cycles), d.slicePlace(l.Longest)
		}
	}
	heaviestFirst(&controls, maxRows)
	return panel.Panel{Title: "Overhead", Blocks: filled(append(blocks, controls)...)}
}

func (d *Document) armName(par *profile.Par, arm int) string {
	t := d.Things[par.Thing]
	if id := t.Component.Of(t.Node.Children[arm]); id != 0 {
		return mention(d.Things[id])
	}
	return "arm " + strconv.Itoa(arm)
}

const blurredNote = "It cannot be told: the compiler gives enables inside static control no names of their own."

func (d *Document) parsPanel() panel.Panel {
	if !d.hasPars {
		return panel.Panel{Title: "Pars", Query: "pars"}
	}
	table := panel.Table("The arm that finishes last", "Par", "Last arm", "#Last in", "#Waited")
	table.Sortable = true
	for _, par := range d.pars {
		t := d.Things[par.Thing]
		name := t.Component.Name + ": " + mention(t)
		if par.Blurred {
			row := table.Add(name, "–", "–", "–")
			row.Note, row.Place = blurredNote, thingPlace(par.Thing)
		}
		if par.Blurred || par.Runs == 0 {
			continue
		}
		last := par.Slowest()
		arm := par.Arms[last]
		row := table.Add(name, d.armName(par, last), panel.Int(arm.Last)+" of "+panel.Int(par.Runs), panel.Int(arm.Lead))
		row.Bar, row.Place = share(arm.Lead, d.Whole().Cycles), thingPlace(t.Component.Of(t.Node.Children[last]))
		if arm.Last == 0 {
			row.Cells[1], row.Cells[2], row.Place = "none: a tie", "–", thingPlace(par.Thing)
		}
	}
	heaviestFirst(&table, maxRows)
	note := "Waited is the cycles in which that arm alone kept the par from ending. Select a par in the control tree for all its arms."
	if !d.hasTree() {
		note = "Add the program's .futil file to see its par statements."
	} else if len(table.Rows) == 0 {
		note = "No par statement ran."
	}
	return panel.Panel{Title: "Pars", Blocks: filled(table, panel.Text("", note))}
}

// armsTable describes each arm of the par that a thing is.
func (d *Document) armsTable(id profile.ID) panel.Block {
	table := panel.Table("Arms", "Arm", "#Ends after", "#Last", "#Tied", "#Waited")
	t := d.Things[id]
	for _, par := range d.parRuns() {
		if par.Thing == id && par.Blurred {
			return panel.Text("Which arm finishes last", blurredNote)
		}
		for i, arm := range par.Arms {
			if par.Thing == id && arm.Runs > 0 {
				row := table.Add(d.armName(par, i), average(arm.Finish, arm.Runs), panel.Int(arm.Last), panel.Int(arm.Tied), panel.Int(arm.Lead))
				row.Bar, row.Place = share(arm.Last, par.Runs), thingPlace(t.Component.Of(t.Node.Children[i]))
			}
		}
	}
	heaviestFirst(&table, 100)
	return table
}
