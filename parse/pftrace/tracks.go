package pftrace

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"stagelight/model/trace"
)

// A track is what descriptors say. They may come after its events.
type track struct {
	*trace.Track
	parent             uint64
	pid                int64
	isProcess, isOwned bool // by a process, as a thread
	group              *trace.Group

	multiplier           float64 // of a counter
	incremental, builtIn bool
}

func (p *parser) track(id uint64) *track {
	t := p.tracks[id]
	if t == nil {
		t = &track{Track: trace.NewTrack(""), multiplier: 1}
		p.tracks[id], p.declared = t, append(p.declared, t)
	}
	return t
}

func (p *parser) declare(descriptor []byte, s *sequence) {
	var id uint64
	for m := (message{rest: descriptor}); m.next(); {
		if m.number == trackID {
			id = m.value
		}
	}
	t := p.track(id)
	for m := (message{rest: descriptor}); m.next(); {
		switch m.number {
		case trackName, trackStaticName, trackAtraceName:
			t.Name = cmp.Or(strings.TrimSpace(string(m.bytes)), t.Name)
		case trackParent:
			t.parent = m.value
		case trackRank:
			t.Order = int64(int32(m.value))
		case trackProcess, trackThread:
			if t.describeTask(m.bytes, m.number == trackProcess); m.number == trackThread {
				s.refer(m.bytes, id)
			}
		case trackCounter:
			t.describeCounter(m.bytes)
		}
	}
}

func (t *track) describeTask(data []byte, isProcess bool) {
	var name string
	var tid int64
	for m := (message{rest: data}); m.next(); {
		switch {
		case m.number == taskPID:
			t.pid = int64(int32(m.value))
		case m.number == threadTID && !isProcess:
			tid = int64(m.value)
		case m.number == threadName && !isProcess || m.number == processName && isProcess:
			name = string(m.bytes)
		}
	}
	if t.isProcess, t.isOwned = isProcess, !isProcess; isProcess {
		t.Name = cmp.Or(name, t.Name, unnamedProcess(t.pid))
	} else {
		t.Name = cmp.Or(name, t.Name, "Thread "+strconv.FormatInt(tid, 10))
	}
}

func unnamedProcess(pid int64) string { return "Process " + strconv.FormatInt(pid, 10) }

func (t *track) describeCounter(data []byte) {
	for m := (message{rest: data}); m.next(); {
		switch m.number {
		case counterBuiltIn:
			t.builtIn = m.value != 0
		case counterUnit:
			t.Unit = map[uint64]string{1: "ns", 3: "bytes"}[m.value]
		case counterUnitName:
			t.Unit = string(m.bytes)
		case counterMultiplier:
			t.multiplier = float64(int64(m.value))
		case counterIncremental:
			t.incremental = m.value != 0
		}
	}
}

// maxDepth is how many parents of a track are followed.
const maxDepth = 64

// arrange makes a group of each process and of each other track that has no parent, and returns the unit of time.
func (p *parser) arrange() (unit string) {
	processes, hasChildren, calyx := map[int64]*trace.Group{}, map[*track]bool{}, false
	for _, t := range p.declared {
		if t.isProcess && processes[t.pid] == nil {
			processes[t.pid] = p.Group(t.Name)
		}
		if t.parent != 0 {
			hasChildren[p.tracks[t.parent]] = true
		}
		// Calyx's profiler writes cycles for nanoseconds, and names instances by their place in the test bench.
		calyx = calyx || t.Name == "Control Groups" || t.parent == 0 && strings.HasSuffix(t.Name, "toplevel.main")
	}
	var lone *trace.Group
	for _, t := range p.declared {
		root := t
		for depth := 0; depth < maxDepth && !root.isProcess && !root.isOwned && root.parent != 0 && p.tracks[root.parent] != nil; depth++ {
			root = p.tracks[root.parent]
		}
		switch {
		case root.group != nil:
		case root.isProcess || root.isOwned:
			if processes[root.pid] == nil {
				processes[root.pid] = p.Group(unnamedProcess(root.pid))
			}
			root.group = processes[root.pid]
		case hasChildren[root]:
			root.group = p.Group(cmp.Or(root.Name, "Tracks"))
		default:
			if lone == nil {
				lone = p.Group("Tracks")
			}
			root.group = lone
		}
		if t.Name == "" && p.tracks[t.parent] != nil {
			t.Name = p.tracks[t.parent].Name
		}
		t.Name = cmp.Or(t.Name, "(no name)")
		// The profiler declares an instance's threads in any order.
		if n, err := strconv.Atoi(strings.TrimPrefix(t.Name, "Thread ")); calyx && err == nil {
			t.Rank = math.MinInt32 + int64(n)
		} else if t == root && !t.isOwned {
			t.Rank = math.MinInt64
		}
		root.group.Add(t.Track)
	}
	if calyx && len(processes) == 0 {
		return "cycles"
	}
	return "ns"
}
