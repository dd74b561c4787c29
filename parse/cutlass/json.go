package cutlass

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/cutlass"
)

type jsonReader struct {
	cutlass.Kernel
	file   string
	report *model.Report

	rings, buffers, barriers map[string]int
	groupIDs                 map[string]bool
	opsByID                  map[string][]int
	opsByLine                map[int][]int
}

// ReadJSON reads the dataflow JSON. What is missing or mistyped is reported with its path, and the rest is kept.
func ReadJSON(name string, data []byte, report *model.Report) (*cutlass.Kernel, error) {
	root, line, err := readTree(data)
	r := &jsonReader{
		file: name, report: report, rings: map[string]int{}, buffers: map[string]int{}, barriers: map[string]int{},
		groupIDs: map[string]bool{}, opsByID: map[string][]int{}, opsByLine: map[int][]int{},
	}
	before := len(report.Warnings)
	if err != nil {
		report.Warn(name, int64(line), "%v", err)
		report.Notice("%s:%d: %v. What comes before is shown.", name, line, err)
	}
	r.read(root)
	switch {
	case len(r.Ops)+len(r.Buffers) > 0:
		return &r.Kernel, nil
	case err != nil:
		return nil, fmt.Errorf("%s:%d: %w", name, line, err)
	}
	reasons := []string{"there is nothing to draw: $.warp_groups holds no ops and $.buffers no buffers"}
	for _, w := range report.Warnings[before:min(before+5, len(report.Warnings))] {
		reasons = append(reasons, w.Reason)
	}
	return nil, fmt.Errorf("%s: %s", name, strings.Join(reasons, "; "))
}

var knownKeys = []string{"source_file", "stages_expr", "pipelines", "buffers", "warp_groups", "edges", "barriers"}

func (r *jsonReader) read(root *entry) {
	r.Name, r.Stages, r.Raw = r.text(root, "source_file", r.file), root.get("stages_expr").String(), root.raw
	for _, e := range root.items {
		if !slices.Contains(knownKeys, e.key) {
			r.Extra = append(r.Extra, cutlass.Field{Key: e.key, Value: e.String()})
		}
	}
	for _, e := range r.objects(root, "buffers") {
		r.buffer(e)
	}
	rings := r.objects(root, "pipelines")
	for _, e := range rings {
		r.ring(e)
	}
	if root.get("barriers") != nil {
		for _, e := range r.objects(root, "barriers") {
			r.barrier(r.text(e, "name", "?"), r.ringOf(e))
		}
	}
	for _, e := range r.objects(root, "warp_groups") {
		r.group(e)
	}
	for _, e := range r.objects(root, "edges") {
		r.edge(e)
	}
	if !slices.ContainsFunc(rings, func(e *entry) bool { return e.get("buffers") != nil }) {
		r.inferRings()
	}
}

func (r *jsonReader) warn(e *entry, format string, args ...any) {
	r.report.Warn(r.file, int64(e.line), format, args...)
}

// required returns the value of a key, and complains if there is none.
func (r *jsonReader) required(object *entry, key string) *entry {
	e := object.get(key)
	if e == nil && object.raw != "" { // one complaint is enough for a file that is cut
		r.warn(object, "%s.%s is missing", object.path(), key)
	}
	return e
}

func (r *jsonReader) mistyped(e *entry, want string) {
	r.warn(e, "%s should be %s, not %s", e.path(), want, e.describe())
}

func (r *jsonReader) text(object *entry, key, fallback string) string {
	e := r.required(object, key)
	if e == nil {
		return fallback
	}
	if e.kind != '"' {
		r.mistyped(e, "a string")
		return cmp.Or(e.String(), fallback)
	}
	return e.text
}

func (r *jsonReader) objects(object *entry, key string) (objects []*entry) {
	list := r.required(object, key)
	if list == nil {
		return nil
	}
	if list.kind != '[' {
		r.mistyped(list, "a list")
		return nil
	}
	for _, e := range list.items {
		if e.kind != '{' {
			r.mistyped(e, "an object")
		} else if e.raw != "" || e.get("ops") != nil {
			objects = append(objects, e)
		}
	}
	return objects
}

func (r *jsonReader) place(e *entry) cutlass.Place {
	line, _ := e.get("line").count()
	return cutlass.Place{File: cmp.Or(e.get("file").String(), r.Name), Line: line}
}

// stagesOf reads the stage count of a record, which is expr if the record has none.
func stagesOf(e *entry, expr string) cutlass.Stages {
	stages := cutlass.Stages{Expr: cmp.Or(e.get("stages").String(), expr)}
	var given bool
	if stages.Count, given = e.get("stage_count").count(); !given {
		stages.Count, _ = (&entry{kind: '"', text: stages.Expr}).count()
	}
	return stages
}

// lookUp returns the indexes of the names in a list.
func (r *jsonReader) lookUp(list *entry, indexes map[string]int, what string) (found []int) {
	for i, name := range list.texts() {
		if index, ok := indexes[name]; ok {
			found = append(found, index)
		} else {
			r.warn(list.items[i], "%s names no %s: %q", list.items[i].path(), what, name)
		}
	}
	return found
}

func (r *jsonReader) buffer(e *entry) {
	name := r.text(e, "name", "buffer "+strconv.Itoa(e.index+1))
	if _, taken := r.buffers[name]; taken {
		r.warn(e, "%s.name repeats %q; edges go to the first", e.path(), name)
	} else {
		r.buffers[name] = len(r.Buffers)
	}
	r.Buffers = append(r.Buffers, cutlass.Buffer{
		Name: name, Layout: r.text(e, "layout", "?"), Place: r.place(e), Stages: stagesOf(e, ""),
		Declared: e.get("declared").isTrue() || e.get("declared") == nil && e.get("stages").String() != "", Raw: e.raw,
	})
}

func (r *jsonReader) ring(e *entry) {
	typ := r.text(e, "type", "")
	ring := cutlass.Ring{
		Name:  cmp.Or(e.get("variable").String(), e.get("name").String(), typ, "pipeline"),
		Alias: cmp.Or(e.get("alias").String(), typ), Types: e.get("types").texts(), Place: r.place(e),
		Buffers: r.lookUp(e.get("buffers"), r.buffers, "buffer"), Passed: e.get("passed").isTrue(), Raw: e.raw,
	}
	if _, taken := r.rings[ring.Name]; taken {
		ring.Name += " #" + strconv.Itoa(e.index+1)
	}
	ring.Stages = stagesOf(e, "")
	if ring.Expr == "" && e.get("types") == nil {
		own, shared := stagesOf(e, firstTemplateArgument(typ)), stagesOf(e, r.Stages)
		ring.Stages = own
		if own.Expr == "" || own.Count == 0 && len(e.parent.items) == 1 && shared.Expr != "" {
			ring.Stages = shared
		}
	}
	var given bool
	if ring.Lag, given = e.get("release_lag").count(); given {
		ring.LagSource = e.get("release_lag_source").String()
	} else if !strings.Contains(typ, "Umma") {
		ring.Lag = 1
	}
	r.rings[ring.Name] = len(r.Rings)
	r.Rings = append(r.Rings, ring)
}

func firstTemplateArgument(typ string) string {
	_, arguments, _ := strings.Cut(typ, "<")
	depth := 0
	for i, c := range arguments {
		switch {
		case depth == 0 && (c == ',' || c == '>'):
			return strings.TrimSpace(arguments[:i])
		case c == '<' || c == '(':
			depth++
		case c == '>' || c == ')':
			depth--
		}
	}
	return ""
}

func (r *jsonReader) ringOf(e *entry) int {
	if ring, ok := r.rings[e.get("pipeline").String()]; ok {
		return ring
	}
	return -1
}

func (r *jsonReader) group(e *entry) {
	g := cutlass.Group{ID: r.text(e, "id", "group "+strconv.Itoa(e.index+1)), Role: r.text(e, "role", ""), Place: r.place(e), Raw: e.raw}
	g.Function, r.groupIDs[g.ID] = r.text(e, "function", g.ID), true
	for _, record := range r.objects(e, "ops") {
		op, index := r.op(record), len(r.Ops)
		op.Group, op.File = len(r.Groups), g.File
		id := g.ID + "#L" + strconv.Itoa(op.Line)
		if op.Line == 0 {
			id = g.ID + "#L" + record.get("line").String()
		}
		r.opsByID[id], r.opsByLine[op.Line] = append(r.opsByID[id], index), append(r.opsByLine[op.Line], index)
		g.Ops, r.Ops = append(g.Ops, index), append(r.Ops, op)
	}
	if role := strings.ToLower(g.Role); role == cutlass.Producer || role == cutlass.Consumer {
		g.Role = role
	}
	g.Role = cmp.Or(g.Role, r.RoleOf(g.Ops))
	r.Groups = append(r.Groups, g)
}

func (r *jsonReader) op(e *entry) cutlass.Op {
	op := cutlass.Op{
		Kind: cutlass.OpKind(r.text(e, "op", "?")), Move: e.get("move").isTrue(), Rings: r.lookUp(e.get("pipelines"), r.rings, "pipeline"),
		Writes: r.lookUp(e.get("writes"), r.buffers, "buffer"), Reads: r.lookUp(e.get("reads"), r.buffers, "buffer"),
		Conditions: e.get("conditions").texts(), Steady: e.get("steady").isTrue(), Wrapped: e.get("wrapped").isTrue(),
		Unresolved: e.get("unresolved").texts(), Raw: e.raw,
	}
	if line := r.required(e, "line"); line != nil {
		var ok bool
		if op.Line, ok = line.count(); !ok {
			r.mistyped(line, "a line number")
		}
	}
	switch detail := r.required(e, "detail"); {
	case detail == nil || detail.kind == 'n':
	case detail.kind != '{':
		r.mistyped(detail, "an object or null")
	default:
		for _, field := range detail.items {
			op.Detail = append(op.Detail, cutlass.Field{Key: field.key, Value: field.String()})
		}
		if ring := r.ringOf(detail); ring >= 0 && op.Rings == nil {
			op.Rings = []int{ring}
		}
	}
	return op
}
