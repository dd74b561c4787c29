package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stagelight/model"
	"stagelight/model/calyx"
)

// probed is what the probes of a run say of one component.
type probed struct {
	groups   map[string]*Actor // the keys alone count
	cells    map[string]bool
	controls map[string]Signal
}

func (s *Scope) component() string {
	if len(s.Probes) == 0 {
		return ""
	}
	return s.Probes[0].component
}

// survey adds the components of s and all below it, and returns their names in the order met.
func (s *Scope) survey(found map[string]*probed, names []string) []string {
	if name := s.component(); name != "" && found[name] == nil {
		c := &probed{groups: map[string]*Actor{}, cells: map[string]bool{}, controls: s.Controls}
		for _, probe := range s.Probes {
			if probe.kind == groupRuns {
				c.groups[probe.subject] = &Actor{}
			}
		}
		for _, probe := range s.Probes {
			if probe.kind == drivesInstance || probe.kind == usesPrimitive {
				if target, group := probe.split(c.groups); group != nil {
					c.cells[target] = true
				}
			}
		}
		found[name], names = c, append(names, name)
	}
	for _, inner := range s.Scopes {
		names = inner.survey(found, names)
	}
	return names
}

// differences says how the groups that have probes differ from those that a file expects to have one.
// allowed tells a group that may have one all the same.
func (c *probed) differences(file string, expected []string, allowed func(string) bool) []string {
	var extra, missing, texts []string
	for _, name := range expected {
		if c.groups[name] == nil {
			missing = append(missing, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.groups)) {
		if _, found := slices.BinarySearch(expected, name); !found && !allowed(name) {
			extra = append(extra, name)
		}
	}
	if extra != nil {
		texts = append(texts, "only the run has "+calyx.List(extra))
	}
	if missing != nil {
		texts = append(texts, "only "+file+" has "+calyx.List(missing))
	}
	return texts
}

func notRenamed(name string) bool { return calyx.PlainName(name) == name }

// against says how the source of a component differs from what ran.
func (c *probed) against(source *calyx.Component, side *Side) []string {
	declared := map[string]bool{}
	for _, g := range source.Groups {
		declared[g.Name] = true
	}
	enables := source.Paths().Enables
	texts := c.differences("the source", slices.Sorted(maps.Keys(enables)), func(name string) bool { return declared[name] })
	if texts != nil {
		return texts
	}
	cells := maps.Clone(c.cells)
	for _, cell := range source.Cells {
		delete(cells, cell.Name)
	}
	if len(cells) > 0 {
		return []string{fmt.Sprintf("the groups %s use cells that only the run has: %s",
			calyx.List(slices.Sorted(maps.Keys(c.groups))), calyx.List(slices.Sorted(maps.Keys(cells))))}
	}
	var moved []string
	if given := side.Paths[source.Name].Enables; len(given) == len(enables) {
		for name, descriptor := range given {
			if _, known := enables[name]; !known {
				return nil // it is the file that does not belong
			} else if enables[name] != descriptor {
				moved = append(moved, name)
			}
		}
	}
	if slices.Sort(moved); moved != nil {
		return []string{PathsFile + " has " + calyx.List(moved) + " elsewhere in the control"}
	}
	return nil
}

// Misfit returns the number of the run's components that a named program lacks or has in another form.
func (r *Recording) Misfit(program *calyx.Program) int {
	found := map[string]*probed{}
	misfit := len(r.Root.survey(found, nil))
	for _, source := range program.Components() {
		if c := found[source.Name]; c != nil && c.against(source, &Side{}) == nil {
			misfit--
		}
	}
	return misfit
}

// link returns the run's components by name. One whose source differs from what ran is
// not linked to it, since even the names that agree may mean other statements.
func (p *Profile) link(report *model.Report) map[string]*Component {
	found, linked := map[string]*probed{}, map[string]*Component{}
	written := map[string]*Component{}
	for _, c := range p.Components {
		written[c.Name] = c
	}
	var absent []string
	for _, name := range p.Recording.Root.survey(found, nil) {
		c, ran := written[name], found[name]
		if c == nil {
			absent = append(absent, name+" ("+calyx.List(slices.Sorted(maps.Keys(ran.groups)))+")")
		} else if texts := ran.against(c.Source, &p.Side); texts != nil {
			report.Flaw(c.Source.File.Name, int64(c.Source.Line), "%s is not the source of this run, so %s is not linked to it: %s.",
				c.Source.File.Name, name, strings.Join(texts, "; "))
			c, p.Misfits = nil, true
		}
		side := p.sideFor(name, ran, report)
		if c == nil && side.Paths != nil {
			c = p.newComponent(name, side.outline(name))
		} else if c == nil {
			c = p.newComponent(name, nil)
		}
		p.nameGroups(c, ran, side)
		p.nameControls(c, ran, side, report)
		p.nameCells(c)
		linked[name] = c
	}
	switch {
	case p.Program == nil || absent == nil:
	case len(p.Program.Needed(true)) > 0 && len(absent) < len(found):
		report.Notice("The source lacks components of the run, which may be in a missing import: %s.", calyx.List(absent))
	default:
		file := p.Program.Files[0].Name
		p.Misfits = true
		report.Flaw(file, 0, "%s is not the source of this run, which has other components and groups: %s.", file, calyx.List(absent))
	}
	return linked
}

// sideFor leaves out the side files that do not describe a component as it ran.
func (p *Profile) sideFor(name string, ran *probed, report *model.Report) *Side {
	side := p.Side
	fits := func(file string, names []string) bool {
		texts := ran.differences("the file", names, notRenamed)
		if texts != nil {
			report.Flaw(file, 0, "%s is of another run, and is not used for %s: %s.", file, name, strings.Join(texts, "; "))
		}
		return texts == nil
	}
	if side.Paths != nil && !fits(PathsFile, slices.Sorted(maps.Keys(side.Paths[name].Enables))) {
		side.Paths, side.Positions, side.Controls = nil, nil, nil
	}
	if side.Threads != nil && !fits(ThreadsFile, slices.Sorted(maps.Keys(side.Threads[name]))) {
		side.Threads = nil
	}
	return &side
}

func (p *Profile) nameGroups(c *Component, ran *probed, side *Side) {
	c.groups = map[string]*Group{}
	for name := range ran.groups {
		c.groups[name] = &Group{Unique: name, Name: calyx.PlainName(name), Thread: calyx.NoThread}
	}
	if c.Source != nil {
		c.Source.Control.Walk(func(n *calyx.Node) {
			if g := c.groups[n.Unique]; g != nil {
				g.Nodes, g.Thread, g.descriptor = append(g.Nodes, n), n.Thread, n.Descriptor
				g.within = p.around(cmp.Or(g.within, c.ids[n]), c.ids[n])
			}
		})
	}
	for _, name := range slices.Sorted(maps.Keys(c.groups)) {
		g := c.groups[name]
		if thread, given := side.Threads[c.Name][name]; given {
			g.Thread = thread
		}
		switch {
		case c.Written() && c.groupIDs[name] != 0:
			g.Name, g.Declared = name, c.groupIDs[name]
		case g.Nodes == nil:
			g.Declared = p.add(Thing{Component: c, Group: name})
		case g.Nodes[0].Kind == calyx.Invoke:
			g.Declared = c.groupIDs[g.Nodes[0].With]
		default:
			g.Declared = c.groupIDs[g.Name]
		}
		if g.Thing = g.Declared; len(g.Nodes) == 1 {
			g.Thing = g.within
		}
	}
}

// nameControls ties each control group to its statement, by way of the position ids of both.
func (p *Profile) nameControls(c *Component, ran *probed, side *Side, report *model.Report) {
	if c.Source == nil {
		return
	}
	positions, nodes, descriptors := side.positions(c.Name), map[string]*calyx.Node{}, map[int]string{}
	c.Source.Control.Walk(func(n *calyx.Node) {
		if !n.Kind.IsContainer() || n.Descriptor == "" {
			return
		}
		if nodes[n.Descriptor] = n; n.Position != 0 && side.Paths == nil {
			descriptors[n.Position] = n.Descriptor
		}
		if n.Position != 0 && side.Positions == nil {
			positions[n.Position] = Position{n.Position, n.Line, n.Kind.String()}
		}
	})
	for descriptor, ids := range side.Paths[c.Name].Containers {
		for _, id := range ids {
			descriptors[id] = descriptor
		}
	}
	var unseen []string
	for _, entry := range side.Controls {
		for _, kind := range [...]string{"Fsm", "Par"} {
			g := entry[kind]
			name := cmp.Or(g.Group, g.ParGroup)
			if g.Component != c.Name {
				continue
			}
			if _, seen := ran.controls[name]; !seen {
				unseen = append(unseen, name)
			}
			at := slices.IndexFunc(g.Positions, func(id int) bool { return positions[id].Kind != "" && nodes[descriptors[id]] != nil })
			if at >= 0 {
				position, n := positions[g.Positions[at]], nodes[descriptors[g.Positions[at]]]
				label := fmt.Sprintf("%s ~ L%d:%s", name, position.Line, position.Kind)
				c.controls = append(c.controls, &Control{Name: name, Label: label, Thing: c.ids[n], descriptor: n.Descriptor})
			}
		}
	}
	if unseen != nil {
		report.Flaw(ControlsFile, 0, "%s is of another run, and is not used for %s: only the file has %s.", ControlsFile, c.Name, calyx.List(unseen))
		c.controls = nil
	}
	c.nest()
}

// nest finds the control groups around each group and control group.
func (c *Component) nest() {
	slices.SortStableFunc(c.controls, func(a, b *Control) int { return cmp.Compare(a.descriptor, b.descriptor) })
	byDescriptor := map[string][]int{}
	around := func(descriptor string) (controls []int) {
		for i := range len(descriptor) {
			if descriptor[i] == '-' {
				controls = append(controls, byDescriptor[descriptor[:i+1]]...)
			}
		}
		return controls
	}
	for i, control := range c.controls {
		control.around = around(control.descriptor)
		byDescriptor[control.descriptor] = append(byDescriptor[control.descriptor], i)
	}
	for _, g := range c.groups {
		g.controls = around(g.descriptor)
	}
}

func (p *Profile) nameCells(c *Component) {
	c.merged, c.types = map[string]string{}, map[string]string{}
	for _, merge := range p.Side.Shared[c.Name] {
		c.merged[merge.Original] = merge.New
	}
	for _, cells := range p.Side.Cells {
		for _, instance := range cells.Instances {
			if cells.Component == c.Name {
				c.types[instance.Name] = instance.Component
			}
		}
	}
	if c.Written() {
		for _, cell := range c.Source.Cells {
			c.types[cell.Name] = cell.Type
		}
	}
}
