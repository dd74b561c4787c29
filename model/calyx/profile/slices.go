package profile

import "sort"

// A Slice is a longest run of cycles [Start, End) in which an actor is on a stack.
type Slice struct{ Start, End, Actor int32 }

// A Track holds slices in the order of their start. They may overlap.
type Track struct {
	Actors []*Actor // an instance, its control groups, or its groups of one thread
	Slices []Slice
}

// From returns the index of the first of some slices, in order, that starts in a cycle or later.
func From(slices []Slice, cycle int32) int {
	return sort.Search(len(slices), func(i int) bool { return slices[i].Start >= cycle })
}

// Lengths sums up slices.
type Lengths struct {
	Count, Total int64
	Min, Max     int32
	First        Slice
	// Longest is the first of those of length Max.
	Longest Slice
}

func (l *Lengths) add(s Slice) {
	length := s.End - s.Start
	l.Merge(&Lengths{1, int64(length), length, length, s, s})
}

// Merge adds the slices that other sums up.
func (l *Lengths) Merge(other *Lengths) {
	if other.Count == 0 {
		return
	}
	if l.Count == 0 {
		*l = *other
		return
	}
	if other.First.Start < l.First.Start {
		l.First = other.First
	}
	if other.Min < l.Min {
		l.Min = other.Min
	}
	if other.Max > l.Max {
		l.Max, l.Longest = other.Max, other.Longest
	}
	l.Count, l.Total = l.Count+other.Count, l.Total+other.Total
}

// Slices is all the slices of a run.
type Slices struct {
	Tracks  []Track   // by instance: its own, its threads, and its control groups if it has any
	TrackOf []int     // by actor
	Lengths []Lengths // by actor
	// OnlyControl holds the runs of cycles that are not useful.
	OnlyControl []Slice
}

// edges replays the run, and tells of each actor that stops, and then of each that starts.
// visit and count are as for [Profile.states].
func (p *Profile) edges(stop, start func(actor, cycle int32), visit func(s *state, start, end int32), count func(*state)) {
	var before, started []int32
	advance := func(now []int32, cycle int32) {
		i := 0
		started = started[:0]
		for _, actor := range now {
			for ; i < len(before) && before[i] < actor; i++ {
				stop(before[i], cycle)
			}
			if i < len(before) && before[i] == actor {
				i++
			} else {
				started = append(started, actor)
			}
		}
		for _, actor := range before[i:] {
			stop(actor, cycle)
		}
		for _, actor := range started {
			start(actor, cycle)
		}
		before = now
	}
	p.states(0, MaxCycles, func(s *state, first, end int32) {
		if advance(s.active, first); visit != nil {
			visit(s, first, end)
		}
	}, count)
	advance(nil, p.Cycles())
}

// Slices cuts the run into slices. Those that are open at its end are closed there.
func (p *Profile) Slices() *Slices {
	s := &Slices{TrackOf: make([]int, len(p.Actors)), Lengths: make([]Lengths, len(p.Actors))}
	track := func(actors []*Actor) {
		for _, a := range actors {
			s.TrackOf[a.Index] = len(s.Tracks)
		}
		s.Tracks = append(s.Tracks, Track{Actors: actors})
	}
	for _, in := range p.Instances {
		track([]*Actor{&in.Actor})
		for first, i := 0, 1; i <= len(in.Groups); i++ {
			if i == len(in.Groups) || in.Groups[i].Group.Thread != in.Groups[first].Group.Thread {
				track(in.Groups[first:i])
				first = i
			}
		}
		if len(in.Controls) > 0 {
			track(in.Controls)
		}
	}
	open, whole := make([]int, len(p.Actors)), p.newTally()
	p.edges(func(actor, cycle int32) {
		slice := &s.Tracks[s.TrackOf[actor]].Slices[open[actor]]
		slice.End = cycle
		s.Lengths[actor].add(*slice)
	}, func(actor, cycle int32) {
		t := &s.Tracks[s.TrackOf[actor]]
		open[actor], t.Slices = len(t.Slices), append(t.Slices, Slice{Start: cycle, Actor: actor})
	}, func(state *state, start, end int32) {
		switch last := len(s.OnlyControl) - 1; {
		case len(state.useful) > 0:
		case last >= 0 && s.OnlyControl[last].End == start:
			s.OnlyControl[last].End = end
		default:
			s.OnlyControl = append(s.OnlyControl, Slice{Start: start, End: end})
		}
	}, whole.count)
	p.whole = whole
	return s
}
