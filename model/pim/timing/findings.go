package timing

import (
	"fmt"

	"stagelight/model/pim"
)

// MaxFindings is the number of findings of one kind that keep their place and text.
const MaxFindings = 1000

// A FindingKind is a class of fault in a program.
type FindingKind uint8

// The kinds of finding.
const (
	SizeMismatch    FindingKind = iota // each end is charged its own size
	MissingPeer                        // taken to be always ready
	GroupOutOfRange                    // timed as one crossbar
	BadOperand                         // a register, counter or width out of range
	NoReferenceCost                    // an op that pimsim-nn cannot time
	numFindingKinds
)

func (k FindingKind) String() string {
	return [numFindingKinds]string{"size mismatch", "missing peer", "group out of range", "bad operand", "no reference cost"}[k]
}

// A Finding is a fault of one instruction that did not stop the run.
type Finding struct {
	At   pim.Ref
	Kind FindingKind
	Text string
}

type findings struct {
	run    *Run
	counts [numFindingKinds]int
}

func (f *findings) add(kind FindingKind, at pim.Ref, format string, args ...any) {
	f.run.FindingCount++
	if f.counts[kind]++; f.counts[kind] <= MaxFindings {
		f.run.Findings = append(f.run.Findings, Finding{at, kind, fmt.Sprintf(format, args...)})
	}
}
