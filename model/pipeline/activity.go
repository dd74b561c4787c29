package pipeline

const activityBuckets = 1 << 14

// Activity counts the ops that finish over time, in buckets that widen as the trace grows.
type Activity struct {
	counts    [][2]int32 // retired, flushed
	shift     uint       // a bucket is 1<<shift long
	base      int64      // the number of the first bucket
	low, high int64      // the times seen
	ops       [2]int64   // the sums of the counts
}

// Ops returns the number of ops counted.
func (a *Activity) Ops() int64 { return a.ops[0] + a.ops[1] }

func (a *Activity) add(extents []Extent, sign int32) {
	for i := range extents {
		e := &extents[i]
		if e.Fate == Unfinished {
			continue
		}
		if a.counts == nil {
			a.low, a.high = e.Done, e.Done
		}
		a.low, a.high = min(a.low, e.Done), max(a.high, e.Done)
		if uint64(e.Done>>a.shift-a.base) >= uint64(len(a.counts)) {
			a.refit()
		}
		a.counts[e.Done>>a.shift-a.base][e.Fate-Retired] += sign
		a.ops[e.Fate-Retired] += int64(sign)
	}
}

// refit moves and widens the buckets until they hold all times, with room on both sides.
func (a *Activity) refit() {
	shift := a.shift
	for a.high>>shift-a.low>>shift >= activityBuckets*3/4 {
		shift++
	}
	base, counts := a.low>>shift-activityBuckets/8, make([][2]int32, activityBuckets)
	for i, c := range a.counts {
		if c != [2]int32{} {
			to := &counts[(a.base+int64(i))>>(shift-a.shift)-base]
			to[0], to[1] = to[0]+c[0], to[1]+c[1]
		}
	}
	a.counts, a.shift, a.base = counts, shift, base
}

// Rates divides [from, to) into n equal parts and returns the ops retired and
// flushed per unit of time in each.
func (a *Activity) Rates(from, to int64, n int) (retired, flushed []float64) {
	retired, flushed = make([]float64, n), make([]float64, n)
	if to <= from {
		return retired, flushed
	}
	scale, width := float64(n)/float64(to-from), float64(int64(1)<<a.shift)
	for i, c := range a.counts {
		if c == [2]int32{} {
			continue
		}
		// An op that is done at t spent the unit before t finishing.
		left := (float64((a.base+int64(i))<<a.shift-from) - 1) * scale
		left = max(left, 0)
		right := left + width*scale
		for part := int(left); part < n && float64(part) < right; part++ {
			share := (min(right, float64(part+1)) - max(left, float64(part))) / width
			retired[part] += float64(c[0]) * share
			flushed[part] += float64(c[1]) * share
		}
	}
	return retired, flushed
}
