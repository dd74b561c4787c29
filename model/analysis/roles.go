package analysis

import (
	"slices"
	"strings"

	"stagelight/model/pipeline"
)

// A Role says which part of the core a stage belongs to.
type Role uint8

// The roles.
const (
	Ignored  Role = iota // runs beside the pipeline, as a stall mark does
	FrontEnd             // delivers ops
	BackEnd              // waits for operands, executes and retires
)

var roleNames = []string{"ignored", "front end", "back end"}

func (r Role) String() string { return roleNames[r] }

// sampleRows is how much of a trace's start shows the shape of its core. Always
// taking the start makes every range of a trace agree with the whole.
const sampleRows = 4096

// longestUsual bounds what passes for a stage's normal length, lest a stage that
// is always slow go unblamed.
const longestUsual = 4

// A shape is what is known of the core that wrote a trace.
type shape struct {
	roles []Role     // by kind of stage
	usual []int64    // by kind: the cycles that it takes when nothing is amiss
	marks []landmark // by kind
	width int        // ops that can retire in a cycle, at least
}

// A landmark is what a stage's name gives away.
type landmark uint8

const (
	unnamed landmark = iota
	fetches
	decodes
	renames
	schedules
	executes
)

var landmarkNames = [...]struct{ short, prefixes []string }{
	fetches:   {[]string{"f", "if", "ic", "np", "pc", "pd", "bp"}, []string{"fetch", "ifetch", "pred"}},
	decodes:   {[]string{"d", "dc", "de", "id"}, []string{"dec"}},
	renames:   {[]string{"rn", "ren", "map"}, []string{"rename", "alloc"}},
	schedules: {[]string{"ds", "dp", "di", "dis", "sc", "is", "iq", "i", "rs"}, []string{"disp", "sched", "iss"}},
	executes:  {[]string{"e", "ex"}, []string{"exe"}},
}

func landmarkOf(names *pipeline.Names, kind pipeline.Kind) landmark {
	name := strings.TrimRight(strings.ToLower(names.Name(kind)), "0123456789_")
	if kind.Executes() {
		return executes
	}
	for mark, names := range landmarkNames {
		if slices.Contains(names.short, name) || slices.ContainsFunc(names.prefixes, func(p string) bool { return strings.HasPrefix(name, p) }) {
			return landmark(mark)
		}
	}
	return unnamed
}

// frontStages returns how many of an op's stages are the front end. A core that
// neither renames nor has an issue stage waits for operands in decode, so there
// the back end starts with decode.
func frontStages(marks []landmark) int {
	for i, mark := range slices.Backward(marks) {
		if mark == renames {
			return i + 1
		}
	}
	for _, first := range [...]landmark{schedules, decodes, executes} {
		if i := slices.Index(marks, first); i >= 0 {
			return i
		}
	}
	n := 1
	for n < len(marks) && marks[n] == fetches {
		n++
	}
	return n
}

// guessShape studies the first ops of a trace. Chosen roles override its guesses.
func guessShape(trace *pipeline.Trace, chosen map[int32]Role) shape {
	var sample []*pipeline.Op
	for row := range min(trace.Rows(), sampleRows) {
		if op := trace.Op(row); op.Fate == pipeline.Retired {
			sample = append(sample, op)
		}
	}
	const mostNamed = 1024 // no core has more stages; the rest are judged by order alone
	s := shape{marks: make([]landmark, len(trace.Kinds)), usual: usualLengths(len(trace.Kinds), sample), width: 1}
	for i, kind := range trace.Kinds[:min(len(trace.Kinds), mostNamed)] {
		s.marks[i] = landmarkOf(&trace.Names, kind)
	}
	s.roles = guessRoles(trace.Kinds, s.marks, sample)
	for kind, role := range chosen {
		if kind >= 0 && int(kind) < len(s.roles) {
			s.roles[kind] = role
		}
	}
	together := 1
	for i := 1; i < len(sample); i++ {
		if together++; sample[i].Done != sample[i-1].Done || sample[i].Thread != sample[i-1].Thread {
			together = 1
		}
		s.width = max(s.width, together)
	}
	return s
}

// mainLane returns the lane that holds the most stages.
func mainLane(kinds []pipeline.Kind, sample []*pipeline.Op) uint16 {
	counts := make([]int, pipeline.MaxLanes)
	for _, op := range sample {
		for _, s := range op.Stages {
			if !kinds[s.Kind].Stall() {
				counts[s.Lane]++
			}
		}
	}
	return uint16(slices.Index(counts, slices.Max(counts)))
}

// guessRoles lets each op vote on its stages, so that order settles what names leave open.
func guessRoles(kinds []pipeline.Kind, marks []landmark, sample []*pipeline.Op) []Role {
	lane, roles, votes := mainLane(kinds, sample), make([]Role, len(kinds)), make([]int, len(kinds))
	for i, kind := range kinds {
		if kind.Lane == lane && !kind.Stall() {
			roles[i] = BackEnd
		}
	}
	var path []int32
	var pathMarks []landmark
	for _, op := range sample {
		path, pathMarks = path[:0], pathMarks[:0]
		for _, s := range op.Stages {
			if roles[s.Kind] != Ignored {
				path, pathMarks = append(path, s.Kind), append(pathMarks, marks[s.Kind])
			}
		}
		front := frontStages(pathMarks)
		for i, kind := range path {
			if i < front {
				votes[kind]++
			} else {
				votes[kind]--
			}
		}
	}
	for i, vote := range votes {
		if roles[i] != Ignored && (vote > 0 || vote == 0 && (marks[i] == fetches || marks[i] == renames)) {
			roles[i] = FrontEnd
		}
	}
	return roles
}

// usualLengths returns the shortest time seen in each stage that most ops pass
// through. Any time in another stage is a cost of the op that needs it.
func usualLengths(kinds int, sample []*pipeline.Op) []int64 {
	usual, seen := make([]int64, kinds), make([]int, kinds)
	for _, op := range sample {
		for _, s := range op.Stages {
			if seen[s.Kind]++; seen[s.Kind] == 1 {
				usual[s.Kind] = longestUsual
			}
			usual[s.Kind] = min(usual[s.Kind], s.End-s.Start)
		}
	}
	for kind := range usual {
		if 2*seen[kind] < len(sample) {
			usual[kind] = 0
		}
	}
	return usual
}
