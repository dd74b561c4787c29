// Package cxx reads the structure of C++ without compiling it: no header is
// opened, no macro expanded and no template instantiated.
//
// Round, square and curly brackets are matched first, and all else works between
// them, so a construct that is misread spoils only its own statement. Angle
// brackets are a guess. Types are read as expressions. Whatever fits no rule
// becomes a [Sequence], so every call in a function's body is in its tree.
package cxx

import "strings"

// A File is the declarations of one source file.
type File struct {
	Scope   *Scope
	Funcs   []*Func  // all that have a body, but lambdas, in the order of the text
	Structs []*Scope // likewise
	// Macros holds the text of each #define after its name, so it starts with ( if there are parameters.
	// One that is defined again, differently, has several.
	Macros   map[string][]string
	Includes []string
	// Members gives, for each X, the Ys of every X::Y in the file.
	Members  map[string][]string
	Problems []Problem
}

// A Problem is a fault in the text that was worked around.
type Problem struct {
	Line int
	Text string
}

// A Scope is a file, a struct or a function. Namespaces are left out.
type Scope struct {
	Name   string
	Parent *Scope
	Line   int
	Func   *Func // nil for a file or a struct
	// Names holds aliases, template parameters, constants, fields and nested structs.
	Names   map[string]*Decl
	Fields  []*Decl
	Methods map[string][]*Func
	Bases   []*Expr
	Union   bool
	File    *File
}

// A DeclKind is what a [Decl] declares.
type DeclKind uint8

// The kinds of declaration.
const (
	Variable DeclKind = iota
	Constant
	Alias
	Parameter // of a template
	Struct
)

// A Decl gives a name a meaning.
type Decl struct {
	Kind   DeclKind
	Name   string
	Line   int
	Type   *Expr    // of a variable, or what an alias stands for
	Init   *Expr    // a [List] for x(a, b) and x{a, b}
	Extent *Expr    // of x[n]
	Names  []string // in place of Name, for auto [a, b]
	Body   *Scope   // of a struct; for an alias template, its parameters as Fields
	In     *Scope
	Shared bool // it is declared __shared__
	Ref    bool // it is a parameter that is a reference
	// Others are later declarations of the name in the same scope, as in the arms of an #if.
	Others []*Decl
}

// A Func is a function or a lambda.
type Func struct {
	Name     string
	Line     int
	Scope    *Scope // a lambda shares its function's
	Params   []*Decl
	Required int // parameters without a default
	Variadic bool
	Inits    []*Decl // a constructor's initialisers, or a lambda's captures that have one
	Body     *Stmt
	// Mentions holds the names that it calls and the qualifiers that it uses, in its lambdas too.
	Mentions []string
}

// Accepts reports whether the function can be called with so many arguments.
func (f *Func) Accepts(n int) bool { return n >= f.Required && (f.Variadic || n <= len(f.Params)) }

// A StmtKind is the form of a [Stmt].
type StmtKind uint8

// The kinds of statement.
const (
	Simple StmtKind = iota // Decls or X
	Block                  // List
	If                     // List, then X chooses Body or Else
	Loop                   // List, then Body and Step while X
	Switch                 // X chooses a Case in Body
	Case
	Return // X
	Break
	Continue
)

// A Stmt is a statement.
type Stmt struct {
	Kind       StmtKind
	Constexpr  bool
	Unroll     Unroll
	Arm        *Arm // of a block, and of a statement in one
	Decls      []*Decl
	X, Step    *Expr
	List       []*Stmt
	Body, Else *Stmt
}

// Unroll is what a pragma says of a loop.
type Unroll uint8

// The marks of a loop.
const (
	Unmarked Unroll = iota
	Unrolled
	Rolled
)

// An ExprKind is the form of an [Expr].
type ExprKind uint8

// The kinds of expression.
const (
	Sequence ExprKind = iota // Args, with no known relation
	Literal                  // Text
	Name                     // X::Text<Targs>, where X may be nil
	Member                   // X.Text<Targs> or X->Text<Targs>
	Call                     // X(Args) or X{Args}
	Index                    // X[Args]
	List                     // {Args}
	Unary                    // Text X
	Binary                   // Args[0] Text Args[1]
	Assign                   // likewise
	Choice                   // X ? Args[0] : Args[1]
	Lambda                   // Func
	Braced                   // statements where a value should be, as after a macro: Func.Body
)

// An Expr is an expression or a type.
type Expr struct {
	Kind        ExprKind
	Text        string
	X           *Expr
	Args, Targs []*Expr
	Func        *Func
	// Line, Offset and Arm are those of the last name in it, if it ends in one, or else of its start.
	Line, Offset int32
	Arm          *Arm
	source       string
}

// String returns the expression as written, on one line and without comments.
func (e *Expr) String() string {
	if e == nil {
		return ""
	}
	return squeeze(e.source)
}

// Walk calls visit for the expression and, while that returns true, for its parts. It does not enter lambdas.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	e.X.Walk(visit)
	for _, part := range e.Targs {
		part.Walk(visit)
	}
	for _, part := range e.Args {
		part.Walk(visit)
	}
}

// squeeze drops the comments of some source and makes each run of space one blank.
func squeeze(source string) string {
	if !strings.ContainsAny(source, " \t\n/") {
		return source
	}
	var b strings.Builder
	end := 0
	for _, t := range scan(source, &File{}) {
		if int(t.offset) > end && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(t.text)
		end = int(t.offset) + len(t.text)
	}
	return b.String()
}
