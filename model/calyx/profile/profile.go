package profile

import (
	"cmp"
	"slices"

	"stagelight/model"
	"stagelight/model/calyx"
)

// A Profile joins a program and a run of it. Either may be missing.
type Profile struct {
	Program   *calyx.Program // named, with its positions numbered
	Recording *Recording
	Side      Side
	// Misfits says that the program is not, or not wholly, the one that ran.
	Misfits    bool
	Components []*Component
	Things     []Thing     // by id
	Instances  []*Instance // each before those in it
	Actors     []*Actor
	Frames     []Frame // those of the stacks met so far, each after its parent

	frames map[frameKey]int32
	whole  *Tally
}

// An Instance is a cell whose type is a component, or the top component.
type Instance struct {
	Actor
	Name      string // of its cell
	Path      string // such as "main.queue"
	Component *Component
	Parent    *Instance
	Inner     []*Instance
	Groups    []*Actor // by thread, then name
	Controls  []*Actor // as those of its component

	calls []*call // those that name it
	masks []mask  // the signals of its groups, their calls and its control groups
}

// Actors returns the instance itself, its control groups and its groups.
func (in *Instance) Actors() []*Actor {
	return slices.Concat([]*Actor{&in.Actor}, in.Controls, in.Groups)
}

// An Actor is what has slices: an instance, one of its groups, or one of its control groups.
type Actor struct {
	Index    int32
	Instance *Instance
	Group    *Group
	Control  *Control
	Thing    ID

	signal      Signal
	calls       []*call  // a group's
	startsOf    []Signal // the probes of the groups that start a group
	memo, above memo     // of its own frame, and of that of the statement around a group
}

// A call is a probe of what a group does.
type call struct {
	signal   Signal
	kind     probeKind
	name     string
	group    *Actor
	instance *Instance // nil if the cell was merged into another, or passed by reference
	memo     memo
}

// New joins what was read. What does not belong together goes to report.
func New(program *calyx.Program, recording *Recording, side Side, report *model.Report) *Profile {
	p := &Profile{Program: program, Recording: recording, Side: side, Things: []Thing{{}}, frames: map[frameKey]int32{}}
	if program != nil {
		for _, source := range program.Components() {
			p.newComponent(source.Name, source)
		}
	}
	if recording != nil {
		p.instantiate(recording.Root, nil, p.link(report))
	}
	return p
}

func (p *Profile) enrol(a *Actor) *Actor {
	a.Index, p.Actors = int32(len(p.Actors)), append(p.Actors, a)
	return a
}

func (p *Profile) instantiate(s *Scope, parent *Instance, components map[string]*Component) *Instance {
	in := &Instance{Path: s.Name, Name: s.Name, Parent: parent, Component: components[s.component()]}
	if parent != nil {
		in.Path = parent.Path + "." + s.Name
	}
	if in.Component == nil {
		in.Component = p.probeless(in, components)
	}
	c := in.Component
	in.Actor = Actor{Instance: in, Thing: c.ID, signal: s.Go}
	p.enrol(&in.Actor)
	p.Instances, c.Instances = append(p.Instances, in), append(c.Instances, in)
	for _, control := range c.controls {
		signal, known := s.Controls[control.Name]
		if !known {
			signal = NoSignal
		}
		in.Controls = append(in.Controls, p.enrol(&Actor{Instance: in, Control: control, Thing: control.Thing, signal: signal}))
	}
	groups := map[string]*Actor{}
	for _, probe := range s.Probes {
		if g := c.groups[probe.subject]; g != nil && probe.kind == groupRuns {
			groups[g.Unique] = &Actor{Instance: in, Group: g, Thing: g.Thing, signal: probe.Signal}
			in.Groups = append(in.Groups, groups[g.Unique])
		}
	}
	slices.SortFunc(in.Groups, func(a, b *Actor) int {
		return cmp.Or(cmp.Compare(uint(a.Group.Thread), uint(b.Group.Thread)), cmp.Compare(a.Group.Unique, b.Group.Unique))
	})
	for _, a := range in.Groups {
		p.enrol(a)
	}
	inner := map[string]*Instance{}
	for _, scope := range s.Scopes {
		// An invoked primitive has a probe as a component does. Only its type tells it from one that has no groups.
		if scope.Probes == nil && scope.Scopes == nil && !p.isComponent(c.types[scope.Name]) {
			inner[scope.Name] = nil
			continue
		}
		inner[scope.Name] = p.instantiate(scope, in, components)
		in.Inner = append(in.Inner, inner[scope.Name])
	}
	for _, probe := range s.Probes {
		if probe.kind != groupRuns {
			in.connect(probe, groups, inner)
		}
	}
	in.masks = masksOf(s)
	return in
}

func (p *Profile) isComponent(name string) bool {
	return slices.ContainsFunc(p.Components, func(c *Component) bool { return c.Name == name }) ||
		slices.ContainsFunc(p.Side.Cells, func(cells Cells) bool { return cells.Component == name })
}

// probeless returns the component of an instance that has no groups.
func (p *Profile) probeless(in *Instance, components map[string]*Component) *Component {
	name := in.Name
	if in.Parent != nil {
		name = cmp.Or(in.Parent.Component.types[name], name)
	}
	if components[name] == nil {
		if i := slices.IndexFunc(p.Components, func(c *Component) bool { return c.Name == name }); i >= 0 {
			components[name] = p.Components[i]
		} else {
			components[name] = p.newComponent(name, nil)
		}
	}
	return components[name]
}

func (in *Instance) connect(probe Probe, groups map[string]*Actor, inner map[string]*Instance) {
	target, caller := probe.split(groups)
	if caller == nil {
		return
	}
	c := &call{signal: probe.Signal, kind: probe.kind, name: target}
	switch probe.kind {
	case startsGroup:
		if c.group = groups[target]; c.group == nil {
			return
		}
		c.group.startsOf = append(c.group.startsOf, c.signal)
	case drivesInstance:
		driven, hasScope := inner[cmp.Or(in.Component.merged[target], target)]
		if c.instance = driven; driven != nil {
			driven.calls = append(driven.calls, c)
		} else if hasScope {
			return
		}
	}
	caller.calls = append(caller.calls, c)
}

// Cycles returns the length of the run, or 0 if there is none.
func (p *Profile) Cycles() int32 {
	if p.Recording == nil {
		return 0
	}
	return p.Recording.Cycles
}

// Unseen returns the paths of the instances whose groups run although no group ever drives them.
func (p *Profile) Unseen() (paths []string) {
	for _, in := range p.Instances {
		ran := func(a *Actor) bool { return p.Recording.rose[a.signal>>6]>>(a.signal&63)&1 != 0 }
		if in.Parent != nil && in.calls == nil && p.Cycles() > 0 && slices.ContainsFunc(in.Groups, ran) && p.Whole().Actors[in.Index] == 0 {
			paths = append(paths, in.Path)
		}
	}
	return paths
}
