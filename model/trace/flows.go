package trace

// A bound is a point with the span that it is in.
type bound struct {
	anchor
	at, flow int64 // at is the point's own time
	role     Role
}

// bind adds the track's points.
func (t *Track) bind(all []bound) []bound {
	const deepest = 1024 // which bounds the cost of a point
	next := 0            // the first span that starts at or after the point
	for _, p := range reorder(t.points, byTime(len(t.points), func(i int) int64 { return t.points[i].Time })) {
		for next < len(t.spans) && t.spans[next].Start < p.Time {
			next++
		}
		a := anchor{p.Time, t.key, int32(next - 1)}
		if p.Next && next < len(t.spans) {
			a.time, a.index = t.spans[next].Start, int32(next)
		} else {
			for i := next; i < min(len(t.spans), next+deepest) && t.spans[i].Start == p.Time; i++ {
				if s := &t.spans[i]; !p.Ends || s.End == p.Time {
					if a.index = int32(i); p.Name != 0 && s.Name == p.Name {
						break
					}
				}
			}
			for depth := 0; a.index >= 0 && t.spans[a.index].End < p.Time; depth++ {
				if a.index = t.spans[a.index].parent; depth == deepest {
					a.index = -1
				}
			}
		}
		all = append(all, bound{a, p.Time, p.Flow, p.Role})
	}
	t.points = nil
	return all
}

// connect joins the points of each flow.
func (d *Document) connect() []arrow {
	count := 0
	for _, t := range d.tracks {
		count += len(t.points)
	}
	all, arrows := make([]bound, 0, count), make([]arrow, 0, count/2)
	for _, t := range d.tracks {
		all = t.bind(all)
	}
	var points []bound // of one flow
	order := byTime(len(all), func(i int) int64 { return all[i].flow })
	for i := range all {
		if order != nil {
			i = int(order[i])
		}
		if len(points) > 0 && points[0].flow != all[i].flow {
			arrows, points = appendArrows(arrows, points), points[:0]
		}
		points = append(points, all[i])
	}
	return appendArrows(arrows, points)
}

func appendArrows(arrows []arrow, points []bound) []arrow {
	if len(points) == 2 && (points[0].role == Source) != (points[1].role == Source) {
		// The clocks of two devices can put the only arrival before its source.
		if points[1].role == Source {
			points[0], points[1] = points[1], points[0]
		}
	} else {
		reorder(points, byTime(len(points), func(i int) int64 { return points[i].at<<2 | int64(points[i].role) }))
	}
	var from *bound
	for i := range points {
		p := &points[i]
		if from != nil && p.role != Source {
			arrows = append(arrows, arrow{from.anchor, p.anchor})
		}
		if p.role == Target {
			from = nil
		} else if p.role != Arrival {
			from = p
		}
	}
	return arrows
}
