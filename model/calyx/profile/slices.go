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

// add takes the slices of one actor, in order.
func (l *Lengths) add(s Slice) {
	length := s.End - s.Start
	if l.Count == 0 {
		l.First, l.Min = s, length
	}
	if length > l.Max {
		l.Max, l.Longest = length, s
	}
	l.Min, l.Count, l.Total = min(l.Min, length), l.Count+1, l.Total+int64(length)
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
	p.walk(0, MaxCycles, func(m *move, start, end int32) {
		for _, actor := range m.stops {
			slice := &s.Tracks[s.TrackOf[actor]].Slices[open[actor]]
			slice.End = start
			s.Lengths[actor].add(*slice)
		}
		for _, actor := range m.starts {
			t := &s.Tracks[s.TrackOf[actor]]
			open[actor] = len(t.Slices)
			push(&t.Slices, Slice{Start: start, Actor: actor})
		}
		switch last := len(s.OnlyControl) - 1; {
		case m.to.useful() || start == end:
		case last >= 0 && s.OnlyControl[last].End == start:
			s.OnlyControl[last].End = end
		default:
			push(&s.OnlyControl, Slice{Start: start, End: end})
		}
	}, whole)
	p.whole = whole
	return s
}

// push appends, and doubles a full list: the quarter that append adds would leave four times the list as garbage.
func push(list *[]Slice, s Slice) {
	if len(*list) == cap(*list) {
		*list = append(make([]Slice, 0, 2*len(*list)+8), *list...)
	}
	*list = append(*list, s)
}
