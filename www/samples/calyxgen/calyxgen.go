// Package calyxgen makes profiled runs of Calyx programs for samples, tests and benchmarks.
// It computes no values: it walks the control, with latencies and conditions drawn from
// a table, and writes the probes as a simulator would.
package calyxgen

import (
	"archive/tar"
	"bytes"
	_ "embed" // for the programs
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/calyx"
	"stagelight/model/calyx/profile"
	reader "stagelight/parse/calyx"
)

//go:embed filter.futil
var filter string

// Faults is a program that shows each fault of the compiler's naming.
//
//go:embed faults.futil
var Faults string

// A Design is a program, and how its runs go.
type Design struct {
	Source string
	// Latencies holds the least and the most cycles of a group; one that is not listed takes 1.
	Latencies map[string][2]int
	// Trips is how often a while goes round, and Chances how likely an if is to hold, by port.
	Trips   map[string]int
	Chances map[string]float64
}

// Filter is a design of three components that works through some samples.
func Filter(samples int) Design {
	return Design{
		Source:    filter,
		Latencies: map[string][2]int{"fetch": {2, 2}, "multiply": {4, 4}, "divide": {6, 34}},
		Trips:     map[string]int{"more.out": samples},
		Chances:   map[string]float64{"rises.out": 0.3, "fits.out": 0.75},
	}
}

// A Run is one execution of a design.
type Run struct {
	Cycles int
	design Design
	random *rand.Rand
	top    *instance
	edges  []edge
	codes  int
	// controls names the control groups, which only some statements have.
	controls map[*calyx.Node]string
	listed   []map[string]profile.ControlGroup
}

type instance struct {
	name      string
	component *calyx.Component
	bits      map[string]int // codes by name
	values    map[string]int // of the outputs of primitives, by cell
	inner     map[string]*instance
}

// An edge is a change of a signal.
type edge struct {
	cycle, code int32
	value       byte // 'b' for a new value of a vector
}

// Run executes the design, whose top component is named main.
func (d Design) Run(seed uint64) (*Run, error) {
	program, err := new(reader.Library).Load("design.futil", d.Source)
	if err != nil {
		return nil, err
	}
	program.NumberPositions()
	program.Uniquefy()
	r := &Run{design: d, random: rand.New(rand.NewPCG(seed, 1)), codes: firstCode, controls: map[*calyx.Node]string{}, listed: []map[string]profile.ControlGroup{}}
	components := map[string]*calyx.Component{}
	for _, c := range program.Components() {
		components[c.Name] = c
		r.nameControls(c)
	}
	if components["main"] == nil {
		return nil, errors.New("the design has no main")
	}
	r.top = r.instantiate("main", components["main"], components)
	r.Cycles = r.activate(r.top, 0)
	return r, nil
}

// nameControls gives one to each par, and to each container at the top or in an arm of a par.
func (r *Run) nameControls(c *calyx.Component) {
	count := 0
	c.Control.Walk(func(n *calyx.Node) {
		if n.Static || !n.Kind.IsContainer() || n.Kind != calyx.Par && n.Parent != nil && n.Parent.Kind != calyx.Par {
			return
		}
		kind, g := "Fsm", profile.ControlGroup{Component: c.Name, Group: "tdcc" + strconv.Itoa(count), Positions: []int{n.Position}}
		if n.Kind == calyx.Par {
			kind, g.Group, g.ParGroup = "Par", "", "par"+strconv.Itoa(count)
		}
		r.controls[n], r.listed = g.Group+g.ParGroup, append(r.listed, map[string]profile.ControlGroup{kind: g})
		count++
	})
}

func (r *Run) instantiate(name string, c *calyx.Component, components map[string]*calyx.Component) *instance {
	in := &instance{name, c, map[string]int{}, map[string]int{}, map[string]*instance{}}
	for _, cell := range c.Cells {
		if inner := components[cell.Type]; inner != nil {
			in.inner[cell.Name] = r.instantiate(cell.Name, inner, components)
		} else {
			in.values[cell.Name], r.codes = r.codes, r.codes+1
		}
	}
	c.Control.Walk(func(n *calyx.Node) {
		for _, signal := range r.signals(in, n) {
			r.hold(in, signal, 0, 0)
		}
	})
	return in
}

// hold raises a signal for the cycles [start, end).
func (r *Run) hold(in *instance, signal string, start, end int) {
	if in.bits[signal] == 0 {
		in.bits[signal], r.codes = r.codes, r.codes+1
	}
	if code := int32(in.bits[signal]); end > start {
		r.edges = append(r.edges, edge{int32(start), code, '1'}, edge{int32(end), code, '0'})
	}
}

// used returns the primitives that the group of a statement drives.
func used(in *instance, n *calyx.Node) (cells []string) {
	for _, g := range in.component.Groups {
		for _, a := range g.Assignments {
			cell, _, _ := strings.Cut(a.Text, ".")
			if g.Name == n.Name && in.values[cell] != 0 && (cells == nil || cells[len(cells)-1] != cell) {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// signals returns those that are high while a statement runs.
func (r *Run) signals(in *instance, n *calyx.Node) []string {
	if control := r.controls[n]; control != "" {
		return []string{control + "_go_out"}
	} else if n.Unique == "" {
		return nil
	}
	group := n.Unique + "___" + in.component.Name
	signals := []string{group + "_group_probe_out"}
	if n.Kind == calyx.Invoke {
		return append(signals, n.Name+"___"+group+"_cell_probe_out")
	}
	for _, cell := range used(in, n) {
		signals = append(signals, cell+"___"+group+"_primitive_probe_out")
	}
	return signals
}

func (r *Run) activate(in *instance, start int) int {
	end := max(r.statement(in, in.component.Control, start), start+1)
	r.hold(in, "go", start, end)
	return end
}

// statement returns the cycle in which the next can start.
func (r *Run) statement(in *instance, n *calyx.Node, start int) int {
	if n == nil || n.Kind == calyx.Empty {
		return start
	}
	if n.Survivor != nil {
		n = n.Survivor
	}
	end := r.body(in, n, start)
	for _, signal := range r.signals(in, n) {
		r.hold(in, signal, start, end)
	}
	if n.Static || n.Kind.IsContainer() && r.controls[n] == "" || n.Parent == nil {
		return end
	}
	return end + 1 // the cycle in which done is seen
}

func (r *Run) body(in *instance, n *calyx.Node, start int) int {
	end := start
	switch n.Kind {
	case calyx.Seq:
		for _, child := range n.Children {
			end = r.statement(in, child, end)
		}
	case calyx.Par:
		for _, child := range n.Children {
			end = max(end, r.statement(in, child, start))
		}
	case calyx.If:
		branch := 1
		if r.random.Float64() < r.design.Chances[n.Port] {
			branch = 0
		}
		end = r.statement(in, n.Children[branch], r.statement(in, n.Cond, start))
	case calyx.While, calyx.Repeat:
		end = r.statement(in, n.Cond, end)
		for range r.design.Trips[n.Port] + int(n.Count) {
			end = r.statement(in, n.Cond, r.statement(in, n.Children[0], end))
		}
	default:
		if inner := in.inner[n.Name]; n.Kind == calyx.Invoke && inner != nil {
			return r.activate(inner, start)
		}
		latency := r.design.Latencies[n.Name]
		end += max(latency[0]+r.random.IntN(latency[1]-latency[0]+1), 1)
		for _, cell := range used(in, n) {
			r.edges = append(r.edges, edge{int32(end), int32(in.values[cell]), 'b'})
		}
	}
	return end
}

// Controls returns the run's fsm.json.
func (r *Run) Controls() ([]byte, error) { return model.JSON(r.listed) }

// WriteArchive writes a tar of the source, the waveform and fsm.json.
func (r *Run) WriteArchive(w io.Writer, sourceName string) error {
	var waveform bytes.Buffer
	controls, err := r.Controls()
	if err = errors.Join(err, r.WriteVCD(&waveform)); err != nil {
		return err
	}
	archive := tar.NewWriter(w)
	for i, contents := range [][]byte{[]byte(r.design.Source), waveform.Bytes(), controls} {
		name := [...]string{sourceName, reader.UsualWaveform, profile.ControlsFile}[i]
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(contents))}); err != nil {
			return err
		}
		if _, err := archive.Write(contents); err != nil {
			return err
		}
	}
	return archive.Close()
}
