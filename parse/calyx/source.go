// Package calyx reads Calyx source, the files that its profiler is given, and the
// waveform of a profiled run.
package calyx

import (
	"math"
	"strconv"
	"strings"

	"stagelight/model/calyx"
)

// Limits on source.
const (
	// MaxNesting applies to control statements, where each "else if" counts, and to guards.
	MaxNesting = 1000
	// MaxFileSize applies to each file but the waveform.
	MaxFileSize = 64 << 20
)

type parser struct {
	lexer
	file    *calyx.File
	nesting int
}

// Parse reads one source file. Its error is an [*Error].
func Parse(name, text string) (*calyx.File, error) {
	p := parser{lexer: newLexer(name, text), file: &calyx.File{Name: name, Text: text, Latencies: map[string]uint64{}}}
	p.file.Imports = p.imports()
	for p.token.kind != end && !p.atTrailer() {
		p.definition()
	}
	for first := p.token; p.token.kind != end; p.file.Trailers = p.since(first) {
		p.trailer()
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.file, nil
}

func (l *lexer) imports() (imports []calyx.Import) {
	for l.take("import") {
		imports = append(imports, calyx.Import{Line: l.token.line, Path: l.quoted("the path of a file in quotation marks")})
		l.need(";")
	}
	return imports
}

func (p *parser) atTrailer() bool {
	return strings.EqualFold(p.token.text, "metadata") || strings.EqualFold(p.token.text, "sourceinfo")
}

func (p *parser) trailer() {
	if !p.atTrailer() {
		p.expected(`"metadata", "sourceinfo" or the end of the file`)
	}
	first := p.advance()
	if !p.is("#") {
		p.expected(`"#{"`)
	}
	p.skipPast("}#", first.text)
	if strings.EqualFold(first.text, "sourceinfo") {
		p.file.LastPosition = lastPosition(p.since(first))
	}
}

// lastPosition reads entries of the form "id: file line" or "id: file line:endline".
func lastPosition(table string) (last int) {
	for _, field := range strings.Fields(table) {
		if strings.EqualFold(field, "POSITIONS") {
			_, table, _ = strings.Cut(table, field)
			break
		}
	}
	for l := newLexer("", table); l.token.kind == number; {
		last = max(last, int(min(l.integer(""), math.MaxInt32)))
		l.need(":")
		l.integer("")
		if l.integer(""); l.take(":") {
			l.integer("")
		}
	}
	return last
}

// enter counts a level of nesting, which leave ends.
func (p *parser) enter(what string) {
	if p.nesting++; p.nesting > MaxNesting {
		p.failAt(p.token, "%s nested more than %d deep, which is the limit", what, MaxNesting)
	}
}

func (p *parser) leave() { p.nesting-- }

func (p *parser) latency() uint64 {
	p.need("<")
	latency := p.integer("a number of cycles")
	p.need(">")
	return latency
}

func (p *parser) modifiers() (comb bool, latency uint64) {
	if comb = p.take("comb"); p.take("static") {
		latency = p.latency()
	}
	return comb || p.take("comb"), latency
}

func (p *parser) definition() {
	if p.take("extern") {
		path := p.quoted("the path of a Verilog file in quotation marks")
		first := p.token
		for p.need("{"); p.until("}"); p.need(";") {
			_, latency := p.modifiers()
			p.primitive(latency)
		}
		p.file.Externs = append(p.file.Externs, calyx.Extern{Path: path, Text: p.since(first)})
		return
	}
	first := p.token
	switch comb, latency := p.modifiers(); {
	case p.take("component"):
		p.component(&calyx.Component{File: p.file, Line: first.line, Comb: comb, Latency: latency})
	case p.is("primitive"):
		if p.primitive(latency); p.is("{") {
			p.skipPast("}", "the primitive's Verilog")
			p.take(";")
		} else {
			p.need(";")
		}
		p.file.Externs = append(p.file.Externs, calyx.Extern{Text: p.since(first)})
	default:
		p.expected(`"component", "primitive" or "extern"`)
	}
}

func (p *parser) primitive(latency uint64) {
	p.need("primitive")
	name := p.word("the name of the primitive")
	if p.angleAttrs(); p.take("[") {
		p.separated("]", func() { p.word("the name of a parameter") })
	}
	in, _ := p.signature()
	if latency = max(latency, calyx.Interval(in)); latency > 0 {
		p.file.Latencies[name] = latency
	}
}

func (p *parser) signature() (in, out []calyx.Port) {
	list := func() (ports []calyx.Port) {
		p.need("(")
		p.separated(")", func() {
			port := calyx.Port{Attrs: p.atAttrs(), Name: p.word("the name of a port")}
			if p.need(":"); p.token.kind == word {
				port.Width = p.advance().text
			} else {
				port.Width = strconv.FormatUint(p.integer("the width of the port"), 10)
			}
			ports = append(ports, port)
		})
		return ports
	}
	in = list()
	p.need("->")
	return in, list()
}

func (p *parser) attrSet() []int {
	set := []int{}
	p.separated("}", func() { set = append(set, int(min(p.integer("a number"), math.MaxInt32))) })
	return set
}

func (p *parser) atAttrs() (attrs calyx.Attrs) {
	for p.take("@") {
		a := calyx.Attr{Name: p.word("the name of an attribute"), Value: 1}
		if p.take("(") {
			a.Value = p.integer("a number")
			p.need(")")
		} else if p.take("{") {
			a.Set = p.attrSet()
		}
		attrs = append(attrs, a)
	}
	return attrs
}

func (p *parser) angleAttrs() (attrs calyx.Attrs) {
	if p.take("<") {
		p.separated(">", func() {
			a := calyx.Attr{Name: p.quoted("the name of an attribute in quotation marks")}
			if p.need("="); p.take("{") {
				a.Set = p.attrSet()
			} else {
				a.Value = p.integer("a number")
			}
			attrs = append(attrs, a)
		})
	}
	return attrs
}

func (p *parser) component(c *calyx.Component) {
	c.Name, c.Attrs = p.word("the name of the component"), p.angleAttrs()
	c.In, c.Out = p.signature()
	s := scope{groups: map[string]*calyx.Group{}, cells: map[string]bool{}, lines: map[string]int{}}
	for p.need("{", "cells", "{"); p.until("}"); {
		c.Cells = append(c.Cells, p.cell(&s))
	}
	for p.need("wires", "{"); p.until("}"); {
		p.wire(c, &s)
	}
	c.Control = &calyx.Node{}
	if p.take("control") {
		if c.Control = p.block(&s, nil); c.Control.Implicit && len(c.Control.Children) == 0 {
			c.Control = &calyx.Node{}
		}
	} else if !p.is("}") {
		p.expected(`"control" or "}"`)
	}
	c.EndLine = p.token.line
	p.need("}")
	p.file.Components = append(p.file.Components, c)
}

// A scope holds the names of one component.
type scope struct {
	groups map[string]*calyx.Group
	cells  map[string]bool
	lines  map[string]int // where each name is declared
}

func (p *parser) declare(s *scope, what string) string {
	at := p.token
	name := p.word(what)
	if line, taken := s.lines[name]; taken {
		p.failAt(at, "%s is declared already, on line %d", name, line)
	}
	s.lines[name] = at.line
	return name
}

func (p *parser) cell(s *scope) calyx.Cell {
	cell := calyx.Cell{Line: p.token.line, Attrs: p.atAttrs()}
	cell.Ref = p.is("ref") && p.peek() != "=" && p.take("ref")
	cell.Name = p.declare(s, `the name of a cell or "}"`)
	s.cells[cell.Name] = true
	p.need("=")
	cell.Type = p.word("the name of a primitive or a component")
	p.need("(")
	var args []string
	p.separated(")", func() {
		first := p.token
		p.take("-")
		if p.needKind(number, "a number"); p.take(".") {
			p.needKind(number, "digits")
		}
		args = append(args, p.since(first))
	})
	cell.Args = strings.Join(args, ", ")
	p.need(";")
	return cell
}
