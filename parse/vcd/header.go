package vcd

import (
	"bytes"
	"fmt"

	"stagelight/model"
	"stagelight/model/panel"
)

// MaxNesting is how deep scopes may lie within each other.
const MaxNesting = 1000

// MaxDeclared is the most scopes and kept variables together.
const MaxDeclared = 2_000_000

// A Scope is an instance of a module.
type Scope struct {
	Name   string
	Vars   []Var // those that the listener keeps
	Scopes []*Scope
}

// A Var is a variable of one bit.
type Var struct {
	Name string
	code string
}

type syntaxError string

func (e syntaxError) Error() string { return string(e) }

type scopeKey struct {
	parent *Scope
	name   string
}

// A header is the state of reading declarations, which may span blocks.
type header struct {
	open    []*Scope
	scopes  map[scopeKey]*Scope // a simulator may enter a scope several times
	begun   bool                // what comes before the first command is passed over
	command []byte
	args    [4][]byte // no command has more that matter
	count   int
	kept    int // variables
}

func newHeader() header { return header{open: []*Scope{{}}, scopes: map[scopeKey]*Scope{}} }

// declarations reads up to the end of the declarations, and returns what follows it.
func (d *reader) declarations(block []byte) ([]byte, error) {
	for d.levels == nil {
		var field []byte
		switch field, block = d.field(block); {
		case len(field) == 0:
			return nil, nil
		case !d.begun && !opens(field):
		case len(d.command) == 0 && field[0] != '$':
			return nil, syntaxError("expected a declaration such as $var, or $enddefinitions, found " + model.Excerpt(field))
		case len(d.command) == 0:
			d.command, d.count, d.begun = append(d.command, field...), 0, true
		case string(field) == "$end":
			if err := d.declare(); err != nil {
				return nil, err
			}
			d.command = d.command[:0]
		case d.count < len(d.args):
			d.args[d.count] = append(d.args[d.count][:0], field...)
			d.count++
		}
	}
	return block, nil
}

// identifier drops the backslash of an escaped name, and a range that is attached to it.
func identifier(name []byte) []byte {
	if bytes.HasSuffix(name, []byte(":0]")) {
		name = name[:max(bytes.LastIndexByte(name, '['), 0)]
	}
	return bytes.TrimPrefix(name, []byte(`\`))
}

func (d *reader) declare() error {
	if len(d.scopes)+d.kept > MaxDeclared {
		return syntaxError("the scopes and probes pass the limit of " + panel.Int(MaxDeclared))
	}
	current := d.open[len(d.open)-1]
	switch string(d.command) {
	case "$var":
		if d.count < 4 {
			return syntaxError("expected a type, a width, a code and a name after $var")
		}
		if name := identifier(d.args[3]); string(d.args[1]) == "1" && d.listener.Keep(current.Name, name) {
			current.Vars, d.kept = append(current.Vars, Var{string(name), string(d.args[2])}), d.kept+1
		}
	case "$scope":
		if d.count == 0 {
			return syntaxError("expected a type and a name after $scope")
		}
		if len(d.open) > MaxNesting {
			return syntaxError(fmt.Sprintf("scopes are nested more than %d deep, which is the limit", MaxNesting))
		}
		key := scopeKey{current, string(identifier(d.args[min(d.count-1, 1)]))}
		if d.scopes[key] == nil {
			d.scopes[key] = &Scope{Name: key.name}
			current.Scopes = append(current.Scopes, d.scopes[key])
		}
		d.open = append(d.open, d.scopes[key])
	case "$upscope":
		d.open = d.open[:max(len(d.open)-1, 1)]
	case "$enddefinitions":
		return d.begin(d.open[0])
	}
	return nil
}
