package trace

import "slices"

// OriginSample is how many of a trace's first times [Origin] should be given.
const OriginSample = 1000

// Near reports whether two times are within reach of each other.
func Near(a, b, reach int64) bool { return max(a-b, b-a) <= reach }

// Origin returns the time that becomes tick 0, given a trace's first times and how far from it an event may be.
// A clock that stands high counts from the first time or, if most are out of its reach, from their median:
// a stray 0 among times since 1970 must not cost all the others.
func Origin(times []int64, reach int64) int64 {
	usual, within := times[0], 0
	for _, time := range times {
		if Near(time, usual, reach) {
			within++
		}
	}
	if 2*within < len(times) {
		usual = slices.Sorted(slices.Values(times))[len(times)/2]
	}
	if usual <= reach/2 {
		return 0
	}
	return usual
}
