package calyx_test

import (
	"fmt"
	"strings"
	"testing"

	"stagelight/model/calyx"
	reader "stagelight/parse/calyx"
	"stagelight/www/samples/calyxgen"
)

// withControl returns a program that has the groups a to d, the comb group k, the static group s, and the cell m.
func withControl(control string) string {
	return `component sub() -> () { cells {} wires { group g {} } control { g; } }
component main() -> () { cells { m = sub(); }
wires { group a {} group b {} group c {} group d {} comb group k {} static<1> group s {} }
control { ` + control + ` } }`
}

func named(text string) (*calyx.Program, error) {
	program, err := new(reader.Library).Load("x.futil", text)
	if err == nil {
		program.Uniquefy()
	}
	return program, err
}

func TestNaming(t *testing.T) {
	// Each leaf is spelled as name, path and thread, with ! for a collision and ? for damage.
	for control, want := range map[string]string{
		"a;":                                          "aUG 0 0",
		"a; ; a; a;":                                  "aUG -0 0, aUG0 -2 0, aUG1 -3 0",
		"while p with k { if p with k { a; } }":       "kUG0 -c 0, kUG -b-c 1, aUG -b-t 2",
		"if p { a; } else if p { b; } else {}":        "aUG -t 0, bUG -f-t 0",
		"par { par { a; b; } par { c; d; } }":         "aUG -0-0 2, bUG -0-1 3, cUG -1-0 5, dUG -1-1 6",
		"par { if p with k {a;} else {b;} c; }":       "kUG -0-c 1, aUG -0-t 2!, bUG -0-f 1, cUG -1 2!",
		"repeat 2 { s; }":                             "sUG -b 0",
		"static repeat 2 { s; } s;":                   "sUG -0 0?, sUG0 -1 0",
		"static if p { s; } else { s; } s;":           "sUG -0 0?,   -1?, sUG0 -1 0",
		"static par { s; static repeat 2 { s; } } s;": "s -0-0 1?, s -0-1-b 2?, sUG1 -1 0",
		"invoke m()(); invoke m()() with k; invoke m()() with k; static invoke m()() with k;": "invoke_m0UG -0 0, invoke_m_k0UG -1 0, invoke_m_k0UG0 -2 0, invoke_m1UG -3 0",
	} {
		program, err := named(withControl(control))
		if err != nil {
			t.Fatal(err)
		}
		var leaves []string
		program.Components()[1].Control.Walk(func(n *calyx.Node) {
			if n.Kind != calyx.Empty && !n.Kind.IsContainer() {
				marks := map[bool]string{true: "!"}[n.Rival != nil] + map[bool]string{true: "?"}[n.Damage != calyx.Intact]
				leaves = append(leaves, fmt.Sprintf("%s %s %d%s", n.Unique, strings.TrimPrefix(n.Descriptor, "main."), n.Thread, marks))
			}
		})
		if got := strings.Join(leaves, ", "); got != want {
			t.Errorf("%s\n got %s\nwant %s", control, got, want)
		}
	}
}

func TestNamesAvoidTheUsers(t *testing.T) {
	program, _ := named(strings.Replace(withControl("a; a; a; a;"), "group b {} group c", "group aUG {} group aUG1", 1))
	if got := fmt.Sprint(program.Components()[1].Paths().Enables); got != "map[aUG0:main.-0 aUG10:main.-1 aUG2:main.-2 aUG3:main.-3]" {
		t.Error(got)
	}
}

func TestKeywordsAreNamesToo(t *testing.T) {
	program, err := named(`/* é */ component main<"toplevel"=1,>(group: 1,) -> (static: 1) { cells { ref = std_float_const(0, 32, -0.5); ref comb = r(); }
		wires { static = group; comb.in = !(a.x < 2'b10) | %[0:1] ? 8'o17; group seq {} group else {} fsm f { 0: { } => { default -> 0, }, } }
		control { if a.b { seq; } else; } } METADATA #{ 0: " }# SourceInfo #{ FILES 0: x POSITIONS 7: 0 1:2 3: 0 9 }#`)
	if err != nil {
		t.Fatal(err)
	}
	c := program.Components()[0]
	if got := fmt.Sprint(c.Wires[1].Text, c.Paths().Enables, program.Files[0].LastPosition); got != "comb.in = !(a.x < 2'd2) | %0 ? 8'd15map[elseUG:main.-1 seqUG:main.-0-t] 7" {
		t.Error(got)
	}
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for text, want := range map[string]string{
		withControl("seq { a b; }"):                                              `4:19: expected ";", found "b"`,
		withControl("/* é */ z;"):                                                "4:19: expected a group, found z, which is not declared",
		withControl("k;"):                                                        "4:11: expected a group that takes time",
		withControl("m;"):                                                        `which needs "invoke"`,
		withControl("invoke q()();"):                                             `4:18: expected the name of a cell, found "q"`,
		withControl("if p with a { a; }"):                                        `expected the name of a comb group, found "a"`,
		withControl("static repeat 2 { s; s; }"):                                 "4:27: expected a static statement in the static repeat of line 4, found a block",
		withControl("static seq { a; }"):                                         "found the dynamic enable of a",
		withControl("static while p { s; }"):                                     `expected "seq", "par", "if", "repeat" or "invoke", found "while"`,
		withControl("invoke m(x = 5)();"):                                        "expected a constant",
		withControl("a;") + "\n" + withControl(""):                               "5:1: the component sub is defined already, at x.futil:1",
		withControl(strings.Repeat("seq {", 1e5)):                                "nested more than 1000 deep",
		"component a() -> () { cells {} wires { x = " + strings.Repeat("(", 1e5): "a guard is nested more than 1000 deep",
		"component a() -> () { cells { x = r(); } wires { group x {} } }":        "1:56: x is declared already, on line 1",
		"import \"a.futil\"\ncomponent":                                          `2:1: expected ";", found "component"`,
		"\n /* open":                                                             `2:2: expected "*/"`,
		"component a() -> () {":                                                  `expected "cells", found the end of the file`,
	} {
		if _, err := named(text); err == nil || !strings.HasPrefix(err.Error(), "x.futil:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
	if _, err := named(withControl(strings.Repeat("seq {", reader.MaxNesting-1) + "a;" + strings.Repeat("}", reader.MaxNesting-1))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func FuzzSource(f *testing.F) {
	f.Add(calyxgen.Faults)
	f.Add(withControl("par { static invoke m[x = m](y = 1'd0)(); @a(2) if p with k { a; } else { ; } }"))
	f.Fuzz(func(t *testing.T, text string) {
		program, err := named(text)
		if err != nil {
			return
		}
		if _, err := named(program.Emit()); err != nil {
			t.Errorf("the rewritten program cannot be read: %v\n%s", err, program.Emit())
		}
	})
}
