package profile

import (
	"strings"

	"stagelight/model/calyx"
)

// A probeKind says what a probe watches.
type probeKind uint8

const (
	groupRuns probeKind = iota
	startsGroup
	drivesInstance
	usesPrimitive
)

var probeEndings = [...]string{"_group_probe", "_se_probe", "_cell_probe", "_primitive_probe"}

const separator = "___"

// A Probe is a bit that the compiler adds to a design for its profiler.
type Probe struct {
	Signal    Signal
	kind      probeKind
	subject   string // the group, with any target before it
	component string
}

// ParseProbe reads the name of a probe. It refuses those of continuous assignments.
//
// A group that drives one port twice gets a second probe, with a number. Calyx's own
// profiler passes over these. Those of primitives are passed over here too, so that the
// stacks agree; the others are not, since whole instances would go missing.
func ParseProbe(name string) (p Probe, ok bool) {
	plain := strings.TrimRight(name, "0123456789")
	for kind, ending := range probeEndings {
		rest, matches := strings.CutSuffix(plain, ending)
		at := strings.LastIndex(rest, separator)
		if !matches || at <= 0 || plain != name && (probeKind(kind) == usesPrimitive || probeKind(kind) == groupRuns) {
			continue
		}
		// Further underscores are the component's if the group's name is a unique one.
		if group := strings.TrimRight(rest[:at], "_"); calyx.PlainName(group) != group {
			at = len(group)
		}
		return Probe{kind: probeKind(kind), subject: rest[:at], component: rest[at+len(separator):]}, true
	}
	return p, false
}

// split returns the target of a probe and its group, which must be among those known.
func (p Probe) split(known map[string]*Actor) (target string, group *Actor) {
	for at := 1; at+len(separator) < len(p.subject); at++ {
		if group := known[p.subject[at+len(separator):]]; group != nil && strings.HasPrefix(p.subject[at:], separator) {
			return p.subject[:at], group
		}
	}
	return "", nil
}

// Driven returns the name of the instance that a probe's group drives, or "".
func (p Probe) Driven() string {
	if p.kind != drivesInstance {
		return ""
	}
	name, _, _ := strings.Cut(p.subject, separator)
	return name
}
