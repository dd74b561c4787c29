// Package trace is the document of a recorded trace, whatever program wrote it:
// named spans on tracks, their arguments, counters and flows.
//
// Files list events in any order, so a [Builder] holds them all, without their
// text, and sorts and pairs them at the end. Arguments are most of a file and are
// seldom looked at; they go to the sink as they come.
package trace

// A Kind says what a [Span] was in the file.
type Kind uint8

// The kinds.
const (
	Complete   Kind = iota
	Instant         // it has no length, and is not counted as a span
	Unfinished      // it began and never ended, so it lasts to the end of the trace
	Begin           // one of a pair of events, whose time is Start
	End
)

// KindOf returns the kind of a phase of Chrome's events, if it has one.
func KindOf(phase byte) (Kind, bool) {
	switch phase {
	case 'B', 'b', 'S':
		return Begin, true
	case 'E', 'e', 'F':
		return End, true
	case 'i', 'I', 'R', 'n', 'T', 'p':
		return Instant, true
	}
	return Complete, phase == 'X'
}

// Asynchronous reports whether events of a phase belong to an operation, and not to a thread.
func Asynchronous(phase byte) bool {
	switch phase {
	case 'b', 'e', 'n', 'S', 'T', 'p', 'F':
		return true
	}
	return false
}

// A Span is an event. Its times are ticks: see [Clock].
type Span struct {
	Start, End     int64
	Name, Category int32 // from [Builder.Name]
	Args           Args
	Kind           Kind

	parent, lane int32 // parent is an index into the track, or -1
}

// A Clock says what ticks are.
type Clock struct {
	Unit    string
	PerUnit int64 // ticks
	Origin  int64 // the time of tick 0, in units
}

// A Group is a process, or a track with those under it.
type Group struct {
	Name  string
	Order int64 // groups of equal order stay as they came
	// Sums says that its spans only add up others. It starts out collapsed, and counts for no name or stack.
	Sums bool

	tracks []*Track
	args   argBuffer // of its operations
}

// A Track is a thread, a counter or an asynchronous operation.
type Track struct {
	Name        string
	Order, Rank int64  // tracks go by order, then by rank, then as they came
	Unit        string // of a counter

	group   *Group
	section section
	key     int32
	first   int32 // the number of its first span among all
	spans   []Span
	edges   []Span // begins and ends that are not paired yet
	samples []sample
	points  []Point
	args    *argBuffer
	loose   bool // its spans merely overlap
}

// A section is a part of a group. They come in this order.
type section uint8

const (
	threads section = iota
	operations
	counters
)

type sample struct {
	time  int64
	value float64
}

// A Role is what a [Point] is to its flow.
type Role uint8

// The roles.
const (
	Source  Role = iota // it starts the flow anew
	Step                // the flow arrives, if it has started, and goes on
	Target              // the flow arrives and ends
	Arrival             // the flow arrives, and may arrive elsewhere too
)

// A Point is where a flow touches a track: in the innermost span at that time.
type Point struct {
	Time int64
	Flow int64 // any number that its points share
	Role Role
	Next bool // in the first span from that time on instead

	// Where a span's own event gives the point, these tell it from others that start or end at that time.
	Ends bool
	Name int32
}

// Point returns a point of a flow that an event names itself.
func (s *Span) Point(flow int64, role Role) Point {
	return Point{Time: s.Start, Flow: flow, Role: role, Ends: s.Kind == End, Name: s.Name}
}

// BoundRole returns the role of one of Chrome's events with a bind_id, whose flow comes in, goes out or both.
func BoundRole(in, out bool) Role {
	switch {
	case in && out:
		return Step
	case in:
		return Arrival
	}
	return Source
}

// A ref names a span.
type ref struct {
	track *Track
	index int32
}

func (r ref) span() *Span { return &r.track.spans[r.index] }

// An arrow is one step of a flow.
type arrow struct{ from, to anchor }

// An anchor is a time in a span or, with index -1, on a track.
type anchor struct {
	time       int64
	key, index int32
}

// push appends, doubling the space: Go's smaller steps leave a heap that cannot shrink several times too large.
func push[T any](list *[]T, element *T) {
	n := len(*list)
	if n == cap(*list) {
		*list = append(make([]T, 0, max(2*n, 2)), *list...)
	}
	*list = (*list)[:n+1]
	(*list)[n] = *element
}
