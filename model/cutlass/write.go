package cutlass

import (
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
)

// The records of the dataflow JSON. Keys that the format does not define keep
// what C++ shows beyond it.
type (
	kernelRecord struct {
		SourceFile string          `json:"source_file"`
		Stages     string          `json:"stages_expr,omitempty"`
		Rings      []ringRecord    `json:"pipelines"`
		Buffers    []bufferRecord  `json:"buffers"`
		Groups     []groupRecord   `json:"warp_groups"`
		Edges      []edgeRecord    `json:"edges"`
		Barriers   []barrierRecord `json:"barriers,omitempty"`
	}
	ringRecord struct {
		Type      string   `json:"type"`
		Variable  string   `json:"variable"`
		Alias     string   `json:"alias,omitempty"`
		File      string   `json:"file,omitempty"`
		Line      int      `json:"line,omitzero"`
		Stages    string   `json:"stages,omitempty"`
		Count     int      `json:"stage_count,omitzero"`
		Types     []string `json:"types"`
		Buffers   []string `json:"buffers"`
		Lag       int      `json:"release_lag"`
		LagSource string   `json:"release_lag_source,omitempty"`
		Passed    bool     `json:"passed,omitzero"`
	}
	bufferRecord struct {
		Name     string `json:"name"`
		Layout   string `json:"layout"`
		Stages   string `json:"stages,omitempty"`
		Count    int    `json:"stage_count,omitzero"`
		File     string `json:"file,omitempty"`
		Line     int    `json:"line,omitzero"`
		Declared bool   `json:"declared"`
	}
	barrierRecord struct {
		Name string `json:"name"`
		Ring string `json:"pipeline,omitempty"`
	}
	groupRecord struct {
		ID       string     `json:"id"`
		Role     string     `json:"role"`
		Function string     `json:"function"`
		File     string     `json:"file,omitempty"`
		Line     int        `json:"line,omitzero"`
		Ops      []opRecord `json:"ops"`
	}
	opRecord struct {
		Op         OpKind            `json:"op"`
		Line       int               `json:"line"`
		Detail     map[string]string `json:"detail"`
		Move       bool              `json:"move,omitzero"`
		Rings      []string          `json:"pipelines,omitempty"`
		Writes     []string          `json:"writes,omitempty"`
		Reads      []string          `json:"reads,omitempty"`
		Conditions []string          `json:"conditions,omitempty"`
		Steady     bool              `json:"steady,omitzero"`
		Wrapped    bool              `json:"wrapped,omitzero"`
		Unresolved []string          `json:"unresolved,omitempty"`
	}
	edgeRecord struct {
		Src   string   `json:"src"`
		Dst   string   `json:"dst"`
		Kind  EdgeKind `json:"kind"`
		Label string   `json:"label,omitempty"`
		Ring  string   `json:"pipeline,omitempty"`
		// An op that shares its line with others of its group is the n-th of them, from 1.
		SrcNth int `json:"src_nth,omitzero"`
		DstNth int `json:"dst_nth,omitzero"`
	}
)

// WriteJSON writes the kernel as dataflow JSON. What came as JSON is written as it came.
func (k *Kernel) WriteJSON(w io.Writer) error {
	text := k.Raw
	if text == "" {
		text = indented(k.record()) + "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}

// JSON returns the record of a node in the dataflow JSON, indented.
func (k *Kernel) JSON(n Node) string {
	var raw string
	var record any
	switch i := n.Index; n.Kind {
	case OpNode:
		raw, record = k.Ops[i].Raw, k.opRecord(i)
	case BufferNode:
		raw, record = k.Buffers[i].Raw, k.bufferRecord(i)
	case BarrierNode:
		record = k.barrierRecord(i)
	case RingNode:
		raw, record = k.Rings[i].Raw, k.ringRecord(i)
	case GroupNode:
		raw, record = k.Groups[i].Raw, k.groupRecord(i)
	}
	return rawOr(raw, record)
}

// EdgeJSON returns the record of an edge, indented.
func (k *Kernel) EdgeJSON(edge int) string {
	return rawOr(k.Edges[edge].Raw, k.edgeRecord(edge, k.twins()))
}

func rawOr(raw string, record any) string {
	if raw != "" {
		record = jsontext.Value(raw)
	}
	return indented(record)
}

func indented(record any) string {
	text, err := model.JSON(record, jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true))
	if err != nil {
		panic(err) // records hold only text, integers and JSON that has been parsed
	}
	return string(text)
}

func (k *Kernel) record() kernelRecord {
	r := kernelRecord{SourceFile: k.Name, Stages: k.Stages}
	for i := range k.Rings {
		r.Rings = append(r.Rings, k.ringRecord(i))
	}
	for i := range k.Buffers {
		r.Buffers = append(r.Buffers, k.bufferRecord(i))
	}
	for i := range k.Groups {
		r.Groups = append(r.Groups, k.groupRecord(i))
	}
	twins := k.twins()
	for i := range k.Edges {
		r.Edges = append(r.Edges, k.edgeRecord(i, twins))
	}
	for i := range k.Barriers {
		r.Barriers = append(r.Barriers, k.barrierRecord(i))
	}
	return r
}

// Type returns the ring's type for display: its templates if they are known, or else its alias.
func (r *Ring) Type() string {
	if len(r.Types) == 0 {
		return r.Alias
	}
	return strings.Join(r.Types, " | ")
}

func (k *Kernel) ringRecord(i int) ringRecord {
	r := &k.Rings[i]
	return ringRecord{
		Type: r.Type(), Variable: r.Name, Alias: r.Alias, File: k.otherFile(r.Place), Line: r.Line, Stages: r.Expr, Count: r.Count,
		Types: r.Types, Buffers: k.BufferNames(r.Buffers), Lag: r.Lag, LagSource: r.LagSource, Passed: r.Passed,
	}
}

func (k *Kernel) bufferRecord(i int) bufferRecord {
	b := &k.Buffers[i]
	return bufferRecord{b.Name, b.Layout, b.Expr, b.Count, k.otherFile(b.Place), b.Line, b.Declared}
}

func (k *Kernel) barrierRecord(i int) barrierRecord {
	return barrierRecord{k.Barriers[i].Name, k.ringName(k.Barriers[i].Ring)}
}

func (k *Kernel) groupRecord(i int) groupRecord {
	g := &k.Groups[i]
	r := groupRecord{ID: g.ID, Role: g.Role, Function: g.Function, File: k.otherFile(g.Place), Line: g.Line}
	for _, op := range g.Ops {
		r.Ops = append(r.Ops, k.opRecord(op))
	}
	return r
}

func (k *Kernel) opRecord(i int) opRecord {
	op := &k.Ops[i]
	detail := map[string]string{}
	for _, field := range op.Detail {
		detail[field.Key] = field.Value
	}
	return opRecord{
		Op: op.Kind, Line: op.Line, Detail: detail, Move: op.Move,
		Rings: k.RingNames(op.Rings), Writes: k.BufferNames(op.Writes), Reads: k.BufferNames(op.Reads),
		Conditions: op.Conditions, Steady: op.Steady, Wrapped: op.Wrapped, Unresolved: op.Unresolved,
	}
}

func (k *Kernel) edgeRecord(i int, nth map[Node]int) edgeRecord {
	e := &k.Edges[i]
	return edgeRecord{k.ID(e.From), k.ID(e.To), e.Kind, e.Label, k.ringName(e.Ring), nth[e.From], nth[e.To]}
}

// twins numbers the ops that share an id, from 1.
func (k *Kernel) twins() map[Node]int {
	nth, last := map[Node]int{}, map[string]Node{}
	for i := range k.Ops {
		n := Node{OpNode, i}
		id := k.ID(n)
		if before, taken := last[id]; taken {
			nth[before] = max(nth[before], 1)
			nth[n] = nth[before] + 1
		}
		last[id] = n
	}
	return nth
}

func (k *Kernel) otherFile(p Place) string {
	if p.File == k.Name {
		return ""
	}
	return p.File
}

func (k *Kernel) ringName(ring int) string {
	if ring < 0 {
		return ""
	}
	return k.Rings[ring].Name
}

// RingNames returns the names of some rings.
func (k *Kernel) RingNames(rings []int) (names []string) {
	for _, i := range rings {
		names = append(names, k.Rings[i].Name)
	}
	return names
}

// BufferNames returns the names of some buffers.
func (k *Kernel) BufferNames(buffers []int) (names []string) {
	for _, i := range buffers {
		names = append(names, k.Buffers[i].Name)
	}
	return names
}
