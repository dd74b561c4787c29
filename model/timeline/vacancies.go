package timeline

import "math"

// Vacancies finds free lanes in logarithmic time. It is a tournament tree: the
// second half says when each lane is free, and entry i is the least of 2i and 2i+1.
type Vacancies struct{ tree []float64 }

func (v *Vacancies) reset() { v.tree = v.tree[:0] }

// Take returns the first lane, from first on, that is free at start, and occupies it until end.
func (v *Vacancies) Take(first int, start, end float64) int {
	for {
		lanes := len(v.tree) / 2
		i := v.find(lanes+first, start)
		if i == 0 {
			v.grow()
			continue
		}
		lane := i - lanes
		for v.tree[i] = end; i > 1; i /= 2 {
			if end > v.tree[i^1] {
				end = v.tree[i^1]
			}
			v.tree[i/2] = end
		}
		return lane
	}
}

// find returns the first leaf from i on that is free at a time, or 0.
func (v *Vacancies) find(i int, time float64) int {
	if i >= len(v.tree) {
		return 0
	}
	for v.tree[i] > time {
		for i%2 == 1 {
			i /= 2
		}
		if i == 0 {
			return 0
		}
		i++
	}
	for i < len(v.tree)/2 {
		if i *= 2; v.tree[i] > time {
			i++
		}
	}
	return i
}

func (v *Vacancies) grow() {
	before := len(v.tree) / 2
	lanes := max(2*before, 1)
	for len(v.tree) < 2*lanes {
		v.tree = append(v.tree, math.Inf(-1))
	}
	copy(v.tree[lanes:], v.tree[before:2*before])
	for i := lanes - 1; i > 0; i-- {
		v.tree[i] = min(v.tree[2*i], v.tree[2*i+1])
	}
}
