package timing

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/pim"
)

// Traffic is all that one core sends to another, reached in the run or not.
// Either core may be missing from the program.
type Traffic struct {
	From, To  int32
	Transfers int
	Bytes     int64
	First     pim.Ref // the first send, or the first recv if the sender is missing
}

// A surveyor reads a program once for what can be said without timing it.
type surveyor struct {
	*findings
	traffic    map[pim.Link]*Traffic
	uncosted   map[string]bool // ops with no reference cost, by name
	firstSetbw *pim.Instr
	// These count cores.
	unsetWidths, unmapped, overfull, offChip int
}

// survey fills in the traffic, the notices and the findings that need no
// timing. It returns the number of steps of each core and the initial widths.
func survey(run *Run, f *findings, options Options) (steps []int, inBits, outBits int32) {
	s := surveyor{findings: f, traffic: map[pim.Link]*Traffic{}, uncosted: map[string]bool{}}
	for i := range run.Program.Cores {
		steps = append(steps, s.core(&run.Program.Cores[i]))
	}
	for _, t := range s.traffic {
		run.Traffic = append(run.Traffic, *t)
	}
	slices.SortFunc(run.Traffic, func(a, b Traffic) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })

	reading := "they are 0 bits wide there, as in pimsim-nn, which makes that work nearly free"
	if !options.ZeroWidths {
		inBits, outBits = assumedBits, assumedBits
		origin := "the program has no setbw"
		if s.firstSetbw != nil {
			inBits, outBits, origin = s.firstSetbw.B, s.firstSetbw.C, "as in the program's first setbw"
		}
		reading = fmt.Sprintf("they are taken as %d bits in and %d out (%s). "+
			"pimsim-nn takes 0 bits and so reports less time; --zero-widths does the same", inBits, outBits, origin)
	}
	s.notice(s.unsetWidths, "core", "Element widths are not set before use on %s: %s.", reading)
	s.notice(s.unmapped, "core", "No array_group_map covers %s: each array group there is timed as one crossbar.")
	s.notice(s.overfull, "core", "The array groups of %s need more than the %g crossbars of a core.", run.Arch.Matrix.Crossbars)
	s.notice(s.offChip, "core", "The chip's %[2]g cores leave out %[1]s of the program, timed all the same.", run.Arch.Cores)
	s.notice(len(s.uncosted), "op", "No reference cost exists for %s (%s): vsoftmax is timed as vsigm, and an unknown op as doing no work.",
		panel.Shorten(strings.Join(slices.Sorted(maps.Keys(s.uncosted)), ", "), 120))
	s.checkArch()
	return steps, inBits, outBits
}

// notice states a fact about n things, unless there are none. The first verb of format takes their count.
func (s *surveyor) notice(n int, noun, format string, args ...any) {
	if n > 0 {
		s.state(format, append([]any{panel.Count(n, noun)}, args...)...)
	}
}

func (s *surveyor) state(format string, args ...any) {
	s.run.Notices = append(s.run.Notices, fmt.Sprintf(format, args...))
}

func (s *surveyor) checkArch() {
	arch := &s.run.Arch
	switch {
	case arch.Network != nil:
		missing := 0
		for _, t := range s.run.Traffic {
			if _, listed := arch.Network.Latency[pim.Link{From: t.From, To: t.To}]; !listed {
				missing++
			}
		}
		s.notice(missing, "link", "The program uses %s that %s does not list; they cost no time.", arch.Network.File)
	case arch.File == "":
		s.state("There is no architecture file: times assume the built-in preset, with %v.", arch.Mesh)
	case arch.NetworkPath != "":
		s.state("Add %s, which the architecture names: until then times assume %v.", path.Base(arch.NetworkPath), arch.Mesh)
	default:
		s.state("There is no network file: times assume %v.", arch.Mesh)
	}
	if arch.Matrix.DACs > arch.Matrix.Rows {
		s.state("There are more DACs than crossbar rows. pimsim-nn rounds that down to no passes, which makes an mvmul nearly free.")
	}
	if s.run.Program.Raw && arch.ROBSize > 1 {
		s.state("A raw PIMCOMP-NN program does not name its array groups, so fewer mvmuls overlap here than on the chip.")
	}
}

// core surveys one core and counts its steps.
func (s *surveyor) core(c *pim.Core) (steps int) {
	var widthsSet, unset, unmapped bool
	for pc := range c.Code {
		in, at := &c.Code[pc], pim.Ref{Core: c.ID, PC: int32(pc)}
		if in.Rd|in.Rs1 >= pim.NumRegisters && in.Op < pim.NumOps {
			s.add(BadOperand, at, "names register %d, but a core has %d", max(in.Rd, in.Rs1), pim.NumRegisters)
		}
		if in.Op == pim.Setbw {
			widthsSet, s.firstSetbw = true, cmp.Or(s.firstSetbw, in)
			if in.B <= 0 || in.C <= 0 {
				s.add(BadOperand, at, "sets widths of %d and %d bits", in.B, in.C)
			}
		}
		if in.Op < pim.Mvmul {
			continue
		}
		steps++
		unset = unset || !widthsSet && in.Op < pim.Ld
		switch {
		case in.Op == pim.Mvmul:
			unmapped = !s.run.Program.Raw && c.Groups == nil
			s.mvmul(c, in, at)
		case !in.Op.HasReferenceCost():
			name := c.Name(at.PC)
			s.uncosted[name] = true
			s.add(NoReferenceCost, at, "%s has no reference cost", panel.Shorten(name, 60))
		case in.Op >= pim.Send:
			s.communication(in, at)
		}
	}

	arch, crossbars := &s.run.Arch, 0.0
	for _, n := range c.Groups {
		crossbars += float64(n)
	}
	tally := func(counter *int, condition bool) {
		if condition {
			*counter++
		}
	}
	tally(&s.unsetWidths, unset)
	tally(&s.unmapped, unmapped)
	tally(&s.overfull, crossbars > arch.Matrix.Crossbars && pim.FindParameter(pim.KeyCrossbars).Source(arch) != pim.Assumed)
	tally(&s.offChip, len(c.Code) > 0 && arch.Cores > 0 && float64(c.ID) >= arch.Cores)
	return steps
}

func (s *surveyor) mvmul(c *pim.Core, in *pim.Instr, at pim.Ref) {
	if _, known := s.run.Program.Crossbars(c, in); !known && s.run.Program.Raw {
		s.add(GroupOutOfRange, at, "uses %d crossbars; timed as one", in.C)
	} else if !known && c.Groups != nil {
		s.add(GroupOutOfRange, at, "uses array group %d, but the core has %d; timed as one crossbar", in.C, len(c.Groups))
	}
	if in.A <= 0 {
		s.add(BadOperand, at, "has weights of %d bits; timed as %d", in.A, assumedBits)
	}
}

func (s *surveyor) communication(in *pim.Instr, at pim.Ref) {
	missing := in.Op != pim.Wait && s.run.Program.Index(in.Peer()) < 0
	if missing {
		s.add(MissingPeer, at, "%v names core %d, which is not in the program; taken to be always ready", in.Op, in.Peer())
	}
	link := pim.Link{From: at.Core, To: in.Peer()}
	switch {
	case in.Op == pim.Wait || in.Op == pim.Sync:
		if in.B < 0 || in.B >= pim.NumRegisters {
			s.add(BadOperand, at, "names counter %d, but a core has %d", in.B, pim.NumRegisters)
		}
		return
	case in.Op == pim.Recv && !missing:
		return // counted at its send
	case in.Op == pim.Recv:
		link.From, link.To = link.To, link.From
	}
	t := s.traffic[link]
	if t == nil {
		t = &Traffic{From: link.From, To: link.To, First: at}
		s.traffic[link] = t
	}
	t.Transfers++
	t.Bytes += int64(in.Size())
}
