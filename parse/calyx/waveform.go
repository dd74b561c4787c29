package calyx

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"stagelight/model"
	"stagelight/model/calyx/profile"
	"stagelight/parse/vcd"
)

// ErrNoProbes is the error of a waveform that cannot be profiled.
var ErrNoProbes = errors.New(`the waveform has no Calyx probes. Make one with "fud2 PROGRAM.futil -o flame.svg --through profiler -s sim.data=DATA --dir OUT", and open OUT/instrumented.vcd`)

// ReadWaveform records the probes of a run. Its cycles are the rising edges of the
// clock after which the top component's go is high and its done is not.
func ReadWaveform(name string, r io.Reader, report *model.Report) (*profile.Recording, error) {
	s := sampler{recording: &profile.Recording{File: name}}
	if err := vcd.Read(name, r, &s, report); err != nil {
		return nil, err
	}
	if s.recording.Cycles == profile.MaxCycles {
		report.Flaw(name, 0, "Only the first %d cycles are shown, which is the limit.", profile.MaxCycles)
	}
	return s.recording, nil
}

type sampler struct {
	recording *profile.Recording
	watch     func(vcd.Var) vcd.Signal
	start     vcd.Signal
	done      vcd.Signal // negative if there is none
}

func (*sampler) Keep(scope string, name []byte) bool {
	switch string(name) {
	case "clk", "go", "done":
		return true
	case "out":
		return strings.Contains(scope, "_probe")
	}
	rest, isOutput := bytes.CutSuffix(name, []byte("_out"))
	group, isGo := bytes.CutSuffix(rest, []byte("_go"))
	stem := bytes.TrimRight(group, "0123456789")
	if isGo {
		return isOutput && (string(stem) == "tdcc" || string(stem) == "par")
	}
	return isOutput && bytes.HasSuffix(stem, []byte("_probe"))
}

func port(s *vcd.Scope, name string) (vcd.Var, bool) {
	for _, v := range s.Vars {
		if v.Name == name {
			return v, true
		}
	}
	return vcd.Var{}, false
}

// findTop returns the outermost scope that has a clock and a go, and is named main or has probes.
func findTop(root *vcd.Scope) *vcd.Scope {
	for queue := []*vcd.Scope{root}; len(queue) > 0; queue = append(queue[1:], queue[0].Scopes...) {
		_, clocked := port(queue[0], "clk")
		if _, started := port(queue[0], "go"); clocked && started && (queue[0].Name == "main" || len(probesOf(queue[0])) > 0) {
			return queue[0]
		}
	}
	return nil
}

type probeVar struct {
	profile.Probe
	vcd.Var
}

// probesOf finds each probe as a wire of the scope or, failing that, as the output of a scope of its own.
func probesOf(s *vcd.Scope) (probes []probeVar) {
	seen := map[string]bool{}
	add := func(name string, v vcd.Var) {
		if probe, ok := profile.ParseProbe(name); ok && !seen[name] {
			seen[name], probes = true, append(probes, probeVar{probe, v})
		}
	}
	for _, v := range s.Vars {
		add(strings.TrimSuffix(v.Name, "_out"), v)
	}
	for _, inner := range s.Scopes {
		if out, ok := port(inner, "out"); ok {
			add(inner.Name, out)
		}
	}
	return probes
}

func (s *sampler) Begin(root *vcd.Scope, watch func(vcd.Var) vcd.Signal) (vcd.Signal, error) {
	s.watch, s.done = watch, -1
	top := findTop(root)
	if top == nil {
		return 0, ErrNoProbes
	}
	if s.recording.Root = s.instance(top, false); s.recording.Root == nil {
		return 0, ErrNoProbes
	}
	if done, ok := port(top, "done"); ok {
		s.done = watch(done)
	}
	clock, _ := port(top, "clk")
	s.start = vcd.Signal(s.recording.Root.Go)
	return watch(clock), nil
}

// instance returns nil for a scope that is not driven as a component, and has no probes in or below it.
func (s *sampler) instance(scope *vcd.Scope, driven bool) *profile.Scope {
	in := &profile.Scope{Name: scope.Name, Go: profile.NoSignal, Controls: map[string]profile.Signal{}}
	targets := map[string]bool{}
	for _, probe := range probesOf(scope) {
		probe.Signal = profile.Signal(s.watch(probe.Var))
		in.Probes, targets[probe.Driven()] = append(in.Probes, probe.Probe), true
	}
	for _, inner := range scope.Scopes {
		if child := s.instance(inner, targets[inner.Name]); child != nil {
			in.Scopes = append(in.Scopes, child)
		}
	}
	if !driven && in.Probes == nil && in.Scopes == nil {
		return nil
	}
	for _, v := range scope.Vars {
		if name, isGo := strings.CutSuffix(v.Name, "_go_out"); isGo {
			in.Controls[name] = profile.Signal(s.watch(v))
		} else if v.Name == "go" {
			in.Go = profile.Signal(s.watch(v))
		}
	}
	return in
}

func (s *sampler) Rise(levels vcd.Levels) {
	switch r := s.recording; {
	case s.done >= 0 && levels.High(s.done):
		r.Finished = r.Cycles > 0 || levels.High(s.start)
	case levels.High(s.start) && r.Cycles < profile.MaxCycles:
		r.Add(levels)
		r.Finished = false
	}
}
