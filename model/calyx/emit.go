package calyx

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Emit returns the program as the pass leaves it. Imported components are rewritten
// too, so their files are merged into the text; other imports stay as they are.
func (p *Program) Emit() string {
	e := emitter{latencies: map[string]uint64{}, seen: map[string]bool{}, merged: map[*File]bool{}}
	for _, f := range p.Files {
		for name, latency := range f.Latencies {
			e.latencies[name] = latency
		}
		for _, c := range f.Components {
			e.latencies[c.Name] = max(c.Latency, Interval(c.In))
		}
	}
	for _, extern := range e.imports(p.Files[0], ".") {
		e.line(0, extern)
	}
	for _, c := range p.Components() {
		e.component(c)
	}
	if trailers := p.Files[0].Trailers; trailers != "" {
		e.line(0, trailers)
	}
	return e.String()
}

// Interval returns the latency that the go port among some inputs promises, or 0.
func Interval(inputs []Port) uint64 {
	for _, port := range inputs {
		if interval, ok := port.Attrs.Number("interval"); ok {
			return interval
		}
	}
	return 0
}

type emitter struct {
	strings.Builder
	latencies map[string]uint64 // by type of cell
	seen      map[string]bool   // paths of imports
	merged    map[*File]bool
	groups    map[string]*Group // of the current component
	types     map[string]string // of its cells
}

func (e *emitter) line(depth int, parts ...string) {
	e.WriteString(strings.Repeat("  ", depth))
	for _, part := range parts {
		e.WriteString(part)
	}
	e.WriteByte('\n')
}

func (f *File) bringsComponents(seen map[*File]bool) bool {
	if f == nil || seen[f] {
		return false
	}
	seen[f] = true
	return len(f.Components) > 0 || slices.ContainsFunc(f.Imports, func(i Import) bool { return i.File.bringsComponents(seen) })
}

// imports writes those of a file in dir, and returns its primitives, which must follow all imports.
func (e *emitter) imports(f *File, dir string) (externs []string) {
	e.merged[f] = true
	rebase := func(name string) string {
		if dir == "." || path.IsAbs(name) || strings.HasPrefix(name, "primitives/") {
			return name
		}
		return path.Join(dir, name)
	}
	for _, imported := range f.Imports {
		switch name := rebase(imported.Path); {
		case e.merged[imported.File] || e.seen[name]:
		case imported.File.bringsComponents(map[*File]bool{}):
			externs = append(externs, e.imports(imported.File, path.Dir(name))...)
		default:
			e.seen[name] = true
			e.line(0, `import "`, name, `";`)
		}
	}
	for _, extern := range f.Externs {
		if extern.Path != "" {
			extern.Text = `extern "` + rebase(extern.Path) + `" ` + extern.Text
		}
		externs = append(externs, extern.Text)
	}
	return externs
}

// format writes numbers first, and then each set once.
func (attrs Attrs) format(number func(Attr) string, set func(name, ids string) string) []string {
	var texts, sets []string
	for _, a := range attrs {
		if a.Set == nil {
			texts = append(texts, number(a))
		} else if !slices.Contains(sets, a.Name) {
			sets = append(sets, a.Name)
		}
	}
	for _, name := range sets {
		var ids []string
		for _, a := range attrs {
			for _, id := range a.Set {
				if a.Name == name {
					ids = append(ids, strconv.Itoa(id))
				}
			}
		}
		texts = append(texts, set(name, "{"+strings.Join(ids, ", ")+"}"))
	}
	return texts
}

func (attrs Attrs) at() string {
	if len(attrs) == 0 {
		return ""
	}
	return strings.Join(attrs.format(func(a Attr) string {
		if a.Value == 1 {
			return "@" + a.Name
		}
		return fmt.Sprintf("@%s(%d)", a.Name, a.Value)
	}, func(name, ids string) string { return "@" + name + ids }), " ") + " "
}

func (attrs Attrs) angle() string {
	if len(attrs) == 0 {
		return ""
	}
	number := func(a Attr) string { return fmt.Sprintf(`"%s"=%d`, a.Name, a.Value) }
	return "<" + strings.Join(attrs.format(number, func(name, ids string) string { return `"` + name + `"=` + ids }), ", ") + ">"
}

// signature adds the ports of the interface that c does not declare.
func (c *Component) signature() string {
	declared := slices.Concat(c.In, c.Out)
	_, bare := c.Attrs.Number("nointerface")
	list := func(ports []Port, implied ...string) string {
		var texts []string
		for _, port := range ports {
			texts = append(texts, port.Attrs.at()+port.Name+": "+port.Width)
		}
		for _, role := range implied {
			has := func(p Port) bool { _, ok := p.Attrs.Number(role); return ok || p.Name == role }
			if !c.Comb && !bare && !slices.ContainsFunc(declared, has) {
				texts = append(texts, "@"+role+" "+role+": 1")
			}
		}
		return "(" + strings.Join(texts, ", ") + ")"
	}
	return list(c.In, "go", "clk", "reset") + " -> " + list(c.Out, "done")
}

func static(latency uint64) string {
	if latency == 0 {
		return "static "
	}
	return fmt.Sprintf("static<%d> ", latency)
}

func (e *emitter) component(c *Component) {
	e.groups, e.types = map[string]*Group{}, map[string]string{}
	kind := ""
	if c.Comb {
		kind = "comb "
	} else if c.Latency > 0 {
		kind = static(c.Latency)
	}
	e.line(0, kind, "component ", c.Name, c.Attrs.angle(), c.signature(), " {")
	e.line(1, "cells {")
	for _, cell := range c.Cells {
		ref := ""
		if e.types[cell.Name] = cell.Type; cell.Ref {
			ref = "ref "
		}
		e.line(2, cell.Attrs.at(), ref, cell.Name, " = ", cell.Type, "(", cell.Args, ");")
	}
	e.line(1, "}")
	e.line(1, "wires {")
	groups := slices.Concat(c.Groups, c.Clones)
	slices.SortStableFunc(groups, func(a, b *Group) int { return int(a.Timing) - int(b.Timing) })
	for _, g := range groups {
		e.groups[g.Name] = g
		e.group(g)
	}
	for _, machine := range c.Machines {
		e.line(2, machine.Text)
	}
	for _, a := range c.Wires {
		e.line(2, a.Attrs.at(), a.Text, ";")
	}
	e.line(1, "}")
	if c.Control.Kind == Empty && c.Control.Attrs == nil {
		if !c.Comb {
			e.line(1, "control {}")
		}
	} else {
		e.line(1, "control {")
		e.statement(c.Control, 2)
		e.line(1, "}")
	}
	e.line(0, "}")
}

func (e *emitter) group(g *Group) {
	kind := [...]string{Static: static(g.Latency), Comb: "comb "}[g.Timing]
	e.line(2, kind, "group ", g.Name, g.Attrs.angle(), " {")
	for _, a := range g.Assignments {
		e.line(3, a.Attrs.at(), a.Text, ";")
	}
	if g.Original != nil {
		for _, a := range g.Original.Assignments {
			e.line(3, a.Attrs.at(), renameHoles(a.Text, g.Original.Name, g.Name), ";")
		}
	}
	e.line(2, "}")
}

func renameHoles(assignment, from, to string) string {
	pieces := strings.Split(assignment, from+"[")
	var out strings.Builder
	for i, piece := range pieces[:len(pieces)-1] {
		out.WriteString(piece)
		if piece == "" && i == 0 || piece != "" && strings.IndexByte(" (!", piece[len(piece)-1]) >= 0 {
			out.WriteString(to + "[")
		} else {
			out.WriteString(from + "[") // the end of a longer name
		}
	}
	return out.String() + pieces[len(pieces)-1]
}

// latency returns that of a static statement, if all that it depends on is known.
func (e *emitter) latency(n *Node) (cycles uint64, known bool) {
	switch {
	case n.Latency > 0:
		return n.Latency, true
	case n.Kind == Enable:
		return e.groups[n.Name].Latency, true
	case n.Kind == Invoke:
		cycles = e.latencies[e.types[n.Name]]
		return cycles, cycles > 0
	}
	for _, child := range n.Children {
		inner, known := e.latency(child)
		switch {
		case !known:
			return 0, false
		case n.Kind == Seq:
			cycles += inner
		case n.Kind == Repeat:
			cycles = inner * n.Count
		default:
			cycles = max(cycles, inner)
		}
	}
	return cycles, true
}

func (e *emitter) statement(n *Node, depth int) {
	n = n.compiled()
	head := n.Attrs.at()
	switch {
	case n.Kind == Enable && n.Damage != KeepsName:
		head = "" // the pass makes a new statement
	case n.Kind == Repeat && n.Static:
		head += "static "
	case n.Kind != Enable && n.Static:
		latency, _ := e.latency(n)
		head += static(latency)
	}
	switch n.Kind {
	case Empty:
		if head != "" {
			e.line(depth, head, ";")
		}
		return
	case Enable:
		e.line(depth, head, n.Unique, ";")
		return
	case Invoke:
		with := ""
		if n.Unique != "" {
			with = " with " + n.Unique
		} else if n.With != "" {
			with = " with " + n.With
		}
		e.line(depth, head, "invoke ", n.Name, n.Bindings, with, ";")
		return
	}
	if head += strings.TrimPrefix(n.Label(), "static "); n.Cond != nil {
		head += " with " + n.Cond.Unique
	}
	e.line(depth, head, " {")
	for i, child := range n.Children {
		if n.Kind == If && i == 1 {
			if child.Kind == Empty {
				break
			}
			e.line(depth, "} else {")
		}
		e.statement(child, depth+1)
	}
	e.line(depth, "}")
}
