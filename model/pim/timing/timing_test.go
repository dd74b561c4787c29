package timing

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/pim"
)

type code = []pim.Instr

var (
	setbw = pim.Instr{Op: pim.Setbw, B: 8, C: 8}
	mvmul = pim.Instr{Op: pim.Mvmul, A: 8}
)

func sized(op pim.Op, size int32) pim.Instr { return pim.Instr{Op: op, D: size} }
func send(to, size int32) pim.Instr         { return pim.Instr{Op: pim.Send, A: to, D: size} }
func recv(from, size int32) pim.Instr       { return pim.Instr{Op: pim.Recv, A: from, D: size} }
func syncTo(core int32) pim.Instr           { return pim.Instr{Op: pim.Sync, A: core} }
func waitFor(n int32) pim.Instr             { return pim.Instr{Op: pim.Wait, C: n} }
func ref(core, pc int32) pim.Ref            { return pim.Ref{Core: core, PC: pc} }

func programOf(cores ...code) *pim.Program {
	p := &pim.Program{}
	for id, c := range cores {
		p.Cores = append(p.Cores, pim.Core{ID: int32(id), Code: c, Groups: []int32{1, 1}})
	}
	return p
}

// chip has round numbers: 1 ns for 64 B of local and 16 B of global memory, and 4 ns a hop for 8 B.
func chip(slots float64) pim.Arch {
	a := pim.Preset()
	a.ROBSize, a.VectorLatency, a.BusWidth = slots, 4, 8
	a.Local, a.Global = pim.Memory{Width: 64, Period: 1, ReadLatency: 1, WriteLatency: 1}, pim.Memory{Width: 16, Period: 1, ReadLatency: 1, WriteLatency: 1}
	a.Matrix.Period, a.Matrix.CellBits, a.Matrix.ADCs, a.Matrix.ADCLatency = 1, 8, 2, 10
	return a
}

func simulate(slots float64, cores ...code) *Run {
	return Simulate(programOf(cores...), chip(slots), Options{})
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: %+v, want %+v", what, got, want)
	}
}

func times(t *Track) (list [][2]float64) {
	for _, s := range t.Steps {
		list = append(list, [2]float64{s.Issue, s.Commit})
	}
	return list
}

func TestWorkOfEachOp(t *testing.T) {
	for in, want := range map[pim.Instr]float64{
		mvmul:                    1 + 16 + 5168 + 4,
		sized(pim.Vvadd, 100):    2 + 2 + 28 + 2,
		sized(pim.Vvmul, 100):    2 + 2 + 28 + 4,
		sized(pim.Vrelu, 100):    2 + 28 + 2,
		sized(pim.Vsoftmax, 100): 2 + 28 + 4,
		sized(pim.Ld, 200):       15 + 13 + 4,
		sized(pim.St, 200):       4 + 25*15 + 13,
		sized(pim.Lldi, 65):      2,
		sized(pim.Lmv, 65):       4,
		syncTo(0):                1,
		waitFor(0):               0,
		{Op: 200}:                0,
	} {
		run := simulate(1, code{{Op: pim.Setbw, B: 8, C: 16}, {Op: pim.Nop}, in, {Op: pim.Sldi}})
		equal(t, in.Op.String(), times(&run.Tracks[0]), [][2]float64{{5, 5 + want + 1}})
		equal(t, "latency", run.End, 5+want+1)
	}
}

func TestRendezvous(t *testing.T) {
	run := simulate(1, code{sized(pim.Lldi, 6400), send(1, 64), send(1, 64)}, code{recv(0, 64), recv(0, 64)})
	// The request leaves at 105, the grant at 109 and the data at 114, for 32 ns.
	equal(t, "sender", times(&run.Tracks[0]), [][2]float64{{3, 104}, {105, 115}, {116, 156}})
	equal(t, "receiver", times(&run.Tracks[1]), [][2]float64{{3, 148}, {149, 189}})
	equal(t, "waits of the sender", run.Tracks[0].WaitsOf(2), []Wait{{116, 146, ref(0, 1), 2, Port}})
	equal(t, "waits of the receiver", run.Tracks[1].Waits, []Wait{{3, 109, ref(0, 1), 0, Peer}, {149, 150, ref(0, 2), 1, Peer}})
	equal(t, "peer", run.Tracks[1].Steps[1].Peer, ref(0, 2))
	equal(t, "traffic", run.Traffic, []Traffic{{0, 1, 2, 128, ref(0, 1)}})

	segment := func(core, pc int32, cause Cause, start, end float64) Segment {
		return Segment{Node: Spent{ref(core, pc), cause}, Start: start, End: end}
	}
	path := run.CriticalPath()
	equal(t, "path", path.Segments, []Segment{
		segment(0, 0, Dispatch, 0, 3), segment(0, 0, LocalWork, 3, 103), segment(0, 1, Dispatch, 103, 105),
		segment(0, 1, Port, 105, 146), segment(0, 2, NetworkWork, 146, 150), segment(1, 1, NetworkWork, 150, 189),
	})
	equal(t, "first cause", path.ByCause[0], Share{Key: LocalWork, Time: 100, Count: 1, Longest: path.Segments[1]})
	equal(t, "first core", path.ByCore[0].Time, 150)
	usage := run.Tracks[1].Usage()
	equal(t, "busy and stalled", [2]float64{usage.Busy, usage.Stalled}, [2]float64{82, 107})
}

func TestGlobalMemoryServesInOrderOfArrival(t *testing.T) {
	run := simulate(1, code{{}, sized(pim.Ld, 16)}, code{sized(pim.Ld, 160)})
	equal(t, "waits", run.Tracks[0].Waits, []Wait{{19, 28, ref(1, 0), 0, GlobalMemory}})
}

func TestCounters(t *testing.T) {
	run := simulate(1, code{syncTo(1), syncTo(1), syncTo(1)}, code{waitFor(2), waitFor(1)})
	equal(t, "waits", run.Tracks[1].Waits, []Wait{{3, 11, ref(0, 1), 0, Counter}, {13, 15, ref(0, 2), 1, Counter}})
	for i, want := range []pim.Ref{ref(1, 0), ref(1, 0), ref(1, 1)} {
		equal(t, "peer of a sync", run.Tracks[0].Steps[i].Peer, want)
	}
}

func TestOverlap(t *testing.T) {
	// Registers 1 and 2 point to buffers of their own.
	prologue := code{{Op: pim.Sldi, Rd: 3, A: 500}, {Op: pim.Smuli, Rd: 1, Rs1: 3, A: 2}, {Op: pim.Sadd, Rd: 2, Rs1: 1, A: 1}}
	first := pim.Instr{Op: pim.Mvmul, Rd: 1, A: 8} // issues at 6 and ends at 5193
	for name, test := range map[string]struct {
		next  code
		issue float64
		held  Cause
	}{
		"another group":    {code{{Op: pim.Mvmul, Rd: 2, A: 8, C: 1}}, 7, None},
		"holding register": {code{{Op: pim.Mvmul, Rd: 2, A: 8}, {Op: pim.Mvmul, Rd: 2, A: 8, C: 1}}, 5194, BusyUnit},
		"reads its output": {code{{Op: pim.Vrelu, Rd: 2, Rs1: 1, D: 8}}, 5195, Hazard},
		"fills the ROB":    {code{{Op: pim.Lldi, Rd: 2}, {Op: pim.Lldi, Rd: 2}, {}, {Op: pim.Lldi, Rd: 2}}, 5196, ROB},
	} {
		track := &simulate(3, slices.Concat(prologue, code{first}, test.next)).Tracks[0]
		last := len(track.Steps) - 1
		hold, _ := track.Hold(last)
		if track.Steps[last].Issue != test.issue || hold.Cause != test.held || test.held != None && hold.By != ref(0, 3) {
			t.Errorf("%s: %+v, held %+v", name, track.Steps[last], hold)
		}
	}
}

func TestAWaitBehindWorkIsNoStall(t *testing.T) {
	run := simulate(2, code{mvmul, waitFor(1)}, code{sized(pim.Lldi, 64*6000), syncTo(0)})
	equal(t, "stalled", run.Tracks[0].Usage().Stalled, 6008-5190)
}

func TestInitialWidths(t *testing.T) {
	program := programOf(code{mvmul}, code{{Op: pim.Setbw, B: 16, C: 8}})
	run := Simulate(program, chip(1), Options{})
	equal(t, "by default", run.End, 3+1+32+(32+642+15*642)+2+1)
	if !strings.Contains(run.Notices[0], "1 core: they are taken as 16 bits in and 8 out") {
		t.Errorf("notices %q", run.Notices)
	}
	equal(t, "with zero widths", Simulate(program, chip(1), Options{ZeroWidths: true}).End, 3+1+32+1)
}

func TestFindings(t *testing.T) {
	run := simulate(1,
		code{setbw, send(1, 64), recv(9, 8), {Op: pim.Mvmul, A: 8, C: 2}, {Op: pim.Vsoftmax}, {Op: pim.Sldi, Rd: 40}},
		code{recv(0, 32), send(9, 8)})
	var got []Finding
	for _, f := range run.Findings {
		got = append(got, Finding{At: f.At, Kind: f.Kind})
	}
	equal(t, "findings", got, []Finding{
		{ref(0, 1), SizeMismatch, ""}, {ref(0, 2), MissingPeer, ""}, {ref(0, 3), GroupOutOfRange, ""},
		{ref(0, 4), NoReferenceCost, ""}, {ref(0, 5), BadOperand, ""}, {ref(1, 1), MissingPeer, ""},
	})
	s := run.Summary(model.Head{})
	if run.Deadlock != nil || s.Transfers != 2 || s.TransferBytes != 72 || *s.Latency != run.End {
		t.Errorf("summary %+v", s)
	}
	if notices := strings.Join(run.Notices, "\n"); strings.Contains(notices, "%!") || !strings.Contains(notices, "1 op (vsoftmax)") {
		t.Error(notices)
	}

	var report model.Report
	many := simulate(1, slices.Repeat(code{send(9, 1)}, MaxFindings+5))
	if many.Report(&report); len(report.Warnings) != MaxFindings || report.Count != MaxFindings+5 {
		t.Errorf("%d warnings of %d", len(report.Warnings), report.Count)
	}
}

func TestDeadlocks(t *testing.T) {
	cores := func(blocked ...[]Blocked) (ids []int32) {
		for _, b := range slices.Concat(blocked...) {
			ids = append(ids, b.At.Core)
		}
		return ids
	}
	for name, test := range map[string]struct {
		program                   []code
		cycles, stranded, victims []int32
	}{
		"ring":            {[]code{{send(2, 1)}, {send(0, 1)}, {send(1, 1)}, {recv(1, 1)}, {mvmul}}, []int32{0, 2, 1}, nil, []int32{3}},
		"to itself":       {[]code{{send(0, 1), recv(0, 1)}}, []int32{0}, nil, nil},
		"peer has ended":  {[]code{{}, {send(0, 1)}, {recv(1, 1)}}, nil, []int32{1}, []int32{2}},
		"never signalled": {[]code{{waitFor(1), send(1, 1)}, {recv(0, 1)}}, nil, []int32{0}, []int32{1}},
		"too few syncs":   {[]code{{waitFor(2), send(1, 1)}, {recv(0, 1), syncTo(0)}}, nil, []int32{0}, []int32{1}},
		"through a wait":  {[]code{{waitFor(1), send(1, 1)}, {recv(0, 1), syncTo(0)}}, []int32{0, 1}, nil, nil},
	} {
		d := simulate(1, test.program...).Deadlock
		equal(t, name, [][]int32{cores(d.Cycles...), cores(d.Stranded), cores(d.Victims)}, [][]int32{test.cycles, test.stranded, test.victims})
	}

	run := simulate(1, code{sized(pim.Lldi, 1), send(1, 8), mvmul}, code{sized(pim.Lldi, 6400)})
	equal(t, "all that ran", times(&run.Tracks[0]), [][2]float64{{3, 5}, {6, 104}})
	equal(t, "last wait", run.Tracks[0].Waits, []Wait{{10, 104, pim.NoRef, 1, Peer}})
	equal(t, "reason", run.Deadlock.Stranded[0].Reason, "waits to send 8 B to core 1, which has ended")
	summary, _ := model.JSON(run.Summary(model.Head{Format: "pim"}))
	equal(t, "summary", string(summary), `{"format":"pim","warnings":0,"cores":2,"instructions":4,"transfers":1,`+
		`"transfer_bytes":8,"latency_ns":null,"deadlock":[{"core":0,"instruction":1}]}`)
}
