package timeline

// buckets is the number of steps in which a group's work is summed up.
const buckets = 2048

// An Overview is the mean number of lanes at work in each of equal parts of a timeline.
type Overview [buckets / 4]float64

// activity sums up the work of a group, in constant time for a span of any length.
type activity struct {
	end      float64
	part     [buckets + 1]float64 // corrections for spans that start or end within a bucket
	change   [buckets + 1]int32   // in the number of spans that are open at the end of a bucket
	from, to int                  // the buckets that were touched
}

func (a *activity) locate(time float64) (bucket int, rest float64) {
	switch at := time / a.end * buckets; {
	case at >= buckets:
		return buckets, 0
	case at > 0:
		return int(at), at - float64(int(at))
	}
	return 0, 0
}

func (a *activity) add(start, end float64) {
	first, before := a.locate(start)
	last, within := a.locate(end)
	a.change[first]++
	a.change[last]--
	a.part[first] -= before
	a.part[last] += within
	if a.to == 0 || first < a.from {
		a.from = first
	}
	a.to = max(a.to, last+1)
}

// drain appends the work as steps, adds it to an overview, and starts afresh.
func (a *activity) drain(steps []Span, overview *Overview) []Span {
	const perColumn, precision = buckets / len(overview), 1000
	var open int32
	for i := a.from; i < a.to; i++ {
		open += a.change[i]
		busy := float64(open) + a.part[i]
		if a.change[i], a.part[i] = 0, 0; i == buckets || busy < 1e-9 {
			continue
		}
		overview[i/perColumn] += busy / float64(perColumn)
		busy = max(float64(int64(busy*precision+0.5)), 1) / precision
		start, end := a.end*float64(i)/buckets, a.end*float64(i+1)/buckets
		if n := len(steps); n > 0 && steps[n-1].End == start && steps[n-1].Value == busy {
			steps[n-1].End = end
		} else {
			steps = append(steps, Span{Start: start, End: end, Value: busy, Count: 1})
		}
	}
	a.from, a.to = 0, 0
	return steps
}
