package o3pipeview

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"

	"stagelight/model/pipeline"
)

// Each CPU counts its own sequence numbers, and a block does not say whose it is.
// Debug lines and deps records do. So facts are kept by CPU, and a block takes
// those that agree with its ticks and its PC.

const maxCPUs = 1 << 10

// A cpu is what is known of the ops that have taken one CPU's facts.
type cpu struct {
	printed numberSet
	highest int64
}

func (c *cpu) served(number int64) {
	c.printed.add(number)
	c.highest = max(c.highest, number)
}

// passed reports whether the CPU's op of a number can no longer be in flight.
func (c *cpu) passed(number int64) bool { return c.printed.has(number) || number < c.highest-minSpan }

// A cpuSet numbers the CPUs from 0. That one exists before any is named.
type cpuSet struct {
	all     []cpu
	byName  map[string]int
	tooMany bool // some have been taken for the first

	// The latest to be looked up.
	lastName  []byte
	lastIndex int
}

func newCPUSet() cpuSet { return cpuSet{all: make([]cpu, 1), byName: map[string]int{}} }

func (s *cpuSet) several() bool { return len(s.all) > 1 }

// index takes the empty name for the latest CPU.
func (s *cpuSet) index(name []byte) int {
	if len(name) == 0 || bytes.Equal(name, s.lastName) {
		return s.lastIndex
	}
	index, known := s.byName[string(name)]
	if !known && len(s.byName) == maxCPUs {
		s.tooMany = true
	} else if !known {
		index = len(s.byName)
		if s.byName[string(name)] = index; index > 0 {
			s.all = append(s.all, cpu{})
		}
	}
	s.lastName, s.lastIndex = append(s.lastName[:0], name...), index
	return index
}

// units are how the names of the parts of an O3 CPU start.
var units = []string{"fetch", "decode", "rename", "iew", "iq", "memDep", "rob", "commit", "branchPred", "icache", "dcache", "mmu"}

// cpuName returns the start of an object's name that is its CPU's: what comes before
// a unit, or else up to the last part that is called like a CPU. It may be empty.
func cpuName(object []byte) (name []byte) {
	start := 0
	for part := range strings.SplitSeq(string(object), ".") {
		if start > 0 && slices.ContainsFunc(units, func(unit string) bool { return strings.HasPrefix(part, unit) }) {
			return object[:start-1]
		}
		if strings.Contains(part, "cpu") || strings.HasPrefix(part, "core") {
			name = object[:start+len(part)]
		}
		start += len(part) + 1
	}
	return name
}

// scoreLines says how well debug lines suit an op whose block has just ended.
func (p *parser) scoreLines(f *facts, o *op) int64 {
	switch cpus := &p.lines.cpus; {
	case cpus.several() && cpus.all[f.cpu].printed.has(o.number):
		return misfit // they trail that CPU's own block
	case cpus.several() || p.repeats > 0:
		return agreement(f, o)
	}
	return 0
}

// scoreTrailing says whether lines that came after an op's block are its own.
func (p *parser) scoreTrailing(f *facts, o *op) int64 {
	if p.lines.cpus.several() {
		if o.facts == nil || o.facts.cpu != f.cpu {
			return misfit
		}
	} else if p.repeats > 0 {
		return misfit // they are rather meant for a block still to come
	}
	return 0
}

// agreement counts the op's steps in whose tick a line names it, unless one contradicts the block.
func agreement(f *facts, o *op) int64 {
	var met stepSet
	pcSeen := false
	for _, n := range f.notes {
		line := f.text[n.start:n.end]
		if !has(line, "sn:") {
			continue
		}
		if contradicts(line, n.tick, o) {
			return misfit
		}
		// Later lines may give the PC of another op, such as a branch's target.
		if !pcSeen {
			var pc []byte
			if pc, pcSeen = pcIn(line); pcSeen && !bytes.Equal(pc, significantHex(bytes.TrimPrefix(o.text, []byte("0x")))) {
				return misfit
			}
		}
		for s := o.reached; s != 0; s = s.rest() {
			if o.ticks[s.first()] == n.tick {
				met |= 1 << s.first()
			}
		}
	}
	return int64(bits.OnesCount16(uint16(met)))
}

// contradicts reports whether a line cannot be about an op. An op's rename tick is
// that of its arrival in the stage, where it may have to wait.
func contradicts(line []byte, tick int64, o *op) bool {
	switch {
	case tick < o.ticks[fetch]:
		return true
	case has(line, ".rename: ") && has(line, "Processing instruction"):
		return !o.reached.has(rename) || tick < o.ticks[rename] || o.reached.has(dispatch) && tick > o.ticks[dispatch]
	case has(line, "Committing instruction"):
		return o.fate != pipeline.Unfinished && (!o.reached.has(finish) || tick != o.ticks[finish])
	case has(line, ".iq: "), has(line, ".memDep"), has(line, ".lsq."):
		return o.fate != pipeline.Unfinished && !o.reached.has(rename)
	}
	return false
}

// pcIn finds a PC as gem5 prints it: "PC (0x4004=>0x4008)".
func pcIn(line []byte) (digits []byte, found bool) {
	_, rest, _ := bytes.Cut(line, []byte("PC"))
	rest, found = bytes.CutPrefix(bytes.TrimLeft(rest, ": "), []byte("(0x"))
	return significantHex(rest), found
}

// significantHex returns the hex digits that text starts with, less leading zeros.
func significantHex(text []byte) []byte {
	return bytes.TrimLeft(text[:len(text)-len(bytes.TrimLeft(text, "0123456789abcdef"))], "0")
}

// scoreDeps says how well deps records suit an op. They have no tick, but are logged
// between its rename and its issue, and so after no block that ends later than that.
func (p *parser) scoreDeps(f *facts, o *op) int64 {
	if cpus := &p.deps.cpus; cpus.several() &&
		(cpus.all[f.cpu].printed.has(o.number) || !o.reached.has(rename) || o.reached.has(issue) && f.loggedAt > o.ticks[issue]) {
		return misfit
	}
	return f.loggedAt
}
