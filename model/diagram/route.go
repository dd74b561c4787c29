package diagram

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"stagelight/model/pause"
)

// An edge leaves its box sideways at a port, runs up or down a trunk in the
// channel beside the lane, and enters the other box at a port. One that passes
// over a lane has two trunks, joined by a corridor. The edges of a bundle share
// their trunks, so a hundred edges take a few dozen.

const (
	trackPitch    = 7
	corridorPitch = 8
	stub          = 14 // the least length from a lane to a trunk
	portPitch     = 9
	// EdgeCells is the most characters of an edge's label that there is room for.
	EdgeCells = 18
)

// A Route is the way of an edge, in segments that are level or upright.
type Route struct {
	Edge     int
	From, To int // the nodes shown in place of the edge's own
	Points   []Point
	Joins    [6]bool // by point: other edges part from this one there
	Label    Box     // above a level segment; empty if the edge has no label, or another shows it
}

type port struct {
	node  int
	right bool    // the side of the box
	trunk *trunk  // which it joins
	y     float64 // its height
	label string
}

type trunk struct {
	channel     int // the one at the left of the lane of this number
	ports       []*port
	corridor    *corridor
	top, bottom float64
	track       int
}

type corridor struct {
	under int
	label string
	y     float64
}

type channel struct {
	trunks []*trunk
	tracks int
	room   [2]float64 // for labels, left and right of the tracks
	x      float64    // of the first track
}

type link struct {
	edge      int
	from, to  *port
	labelPort *port
	labelled  bool // in its corridor
}

type router struct {
	*Layout
	links     []link
	channels  []channel
	corridors map[int][]*corridor // by root, or None
}

type end struct {
	node, kind int
	in         bool
}

func (l *Layout) ends(e *Edge) (from, to end) {
	return end{l.Shown[e.From], e.Kind, false}, end{l.Shown[e.To], e.Kind, true}
}

func newRouter(l *Layout) *router {
	r := &router{Layout: l, channels: make([]channel, len(l.lanes)+1), corridors: map[int][]*corridor{}}
	type portKey struct {
		trunk *trunk
		end
	}
	trunks, ports := map[bundle][2]*trunk{}, map[portKey]*port{}
	portOf := func(t *trunk, e end) *port {
		p := ports[portKey{t, e}]
		if p == nil {
			p = &port{node: e.node, right: t.channel > l.lane(e.node), trunk: t}
			ports[portKey{t, e}], t.ports = p, append(t.ports, p)
		}
		return p
	}
	for i, b := range l.bundles() {
		pause.Step()
		e := &l.d.Edges[i]
		if b.hub == None {
			continue
		}
		pair, known := trunks[b]
		if !known {
			pair = r.addTrunks(b)
			trunks[b] = pair
		}
		from, to := l.ends(e)
		k := link{edge: i, from: portOf(pair[0], from), to: portOf(pair[1], to), labelled: !known && b.label != ""}
		own := k.to
		if b.toHub {
			own = k.from
		}
		if pair[0].corridor == nil && e.Label != "" && own.label == "" {
			own.label, k.labelPort = e.Label, own
		}
		r.links = append(r.links, k)
	}
	return r
}

// addTrunks returns the trunks at a bundle's two ends, which are the same unless it passes over a lane.
func (r *router) addTrunks(b bundle) [2]*trunk {
	first, last := b.fromLane+1, b.toLane
	switch {
	case b.fromLane > b.toLane:
		first, last = b.fromLane, b.toLane+1
	case b.fromLane == 0 && b.toLane == 0:
		first = 0
	case b.fromLane == b.toLane:
		last = first
	}
	add := func(channel int, c *corridor) *trunk {
		t := &trunk{channel: channel, corridor: c}
		r.channels[channel].trunks = append(r.channels[channel].trunks, t)
		return t
	}
	if first == last {
		t := add(first, nil)
		return [2]*trunk{t, t}
	}
	c := &corridor{under: b.under, label: b.label}
	r.corridors[b.under] = append(r.corridors[b.under], c)
	return [2]*trunk{add(first, c), add(last, c)}
}

func (c *corridor) height() float64 {
	if c.label != "" {
		return corridorPitch + LineHeight - 3
	}
	return corridorPitch
}

func (r *router) corridorRoom(root int) (room float64) {
	for _, c := range r.corridors[root] {
		room += c.height()
	}
	return room
}

// pulls returns, by loose root, the mean height of its neighbours that are not loose. Without any, that is the bottom.
func (r *router) pulls() map[int]float64 {
	sum, count := map[int]float64{}, map[int]float64{}
	pull := func(node int, other *port) {
		if node != None && !r.loose(r.lane(other.node)) {
			sum[r.root[node]] += r.Boxes[other.node].middle()
			count[r.root[node]]++
		}
	}
	for _, k := range r.links {
		pause.Step()
		pull(k.from.node, k.to)
		pull(k.to.node, k.from)
		if c := k.from.trunk.corridor; c != nil {
			pull(c.under, k.from)
			pull(c.under, k.to)
		}
	}
	for _, root := range r.Roots {
		if sum[root] /= count[root]; count[root] == 0 {
			sum[root] = r.Height
		}
	}
	return sum
}

// plan gives ports and corridors their heights, and trunks their tracks.
func (r *router) plan() {
	for under, corridors := range r.corridors {
		y := r.Height
		if under != None {
			y = r.Boxes[under].Y1
		}
		for _, c := range corridors {
			y += c.height()
			c.y = y
		}
	}
	r.Height += r.corridorRoom(None) + 2
	r.placePorts()
	for i := range r.channels {
		c := &r.channels[i]
		r.stagger(c)
		for _, t := range c.trunks {
			pause.Step()
			t.span(func(p *port) float64 { return p.y })
			for _, p := range t.ports {
				side := &c.room[r.lane(p.node)+1-t.channel]
				*side = max(*side, r.labelWidth(p.label))
			}
		}
		c.assignTracks()
	}
}

func (r *router) labelWidth(label string) float64 {
	return Cell * float64(min(r.cells(label), EdgeCells))
}

func (t *trunk) span(height func(*port) float64) {
	t.top, t.bottom = math.Inf(1), math.Inf(-1)
	if t.corridor != nil {
		t.top, t.bottom = t.corridor.y, t.corridor.y
	}
	for _, p := range t.ports {
		t.top, t.bottom = min(t.top, height(p)), max(t.bottom, height(p))
	}
}

// placePorts spreads the ports of each side of a box, those whose trunks lead upwards first.
func (r *router) placePorts() {
	type side struct {
		node  int
		right bool
	}
	sides := map[side][]*port{}
	for _, c := range r.channels {
		for _, t := range c.trunks {
			pause.Step()
			t.span(func(p *port) float64 { return r.Boxes[p.node].middle() })
			for _, p := range t.ports {
				sides[side{p.node, p.right}] = append(sides[side{p.node, p.right}], p)
			}
		}
	}
	for s, ports := range sides {
		pause.Step()
		middle := func(i int) float64 { return ports[i].trunk.top + ports[i].trunk.bottom }
		sort.SliceStable(ports, func(i, j int) bool { return middle(i) < middle(j) })
		height := r.d.Nodes[s.node].HeadHeight()
		pitch := min(portPitch, (height+2)/float64(len(ports)))
		for i, p := range ports {
			p.y = r.Boxes[s.node].Y0 + height/2 + pitch*(float64(i)-float64(len(ports)-1)/2)
		}
	}
	// An edge that is nearly level becomes so, if one of its ports has a side to itself.
	for _, k := range r.links {
		pause.Step()
		if t := k.from.trunk; t.corridor != nil || len(t.ports) != 2 || k.from.right == k.to.right {
			continue
		}
		for _, pair := range [...][2]*port{{k.from, k.to}, {k.to, k.from}} {
			p, y := pair[0], pair[1].y
			if top := r.Boxes[p.node].Y0; len(sides[side{p.node, p.right}]) == 1 && y >= top+5 && y <= top+r.d.Nodes[p.node].HeadHeight()-5 {
				p.y = y
			}
		}
	}
}

// stagger moves the ports of loose nodes a little where they face another trunk's: the two stubs would look like one line.
func (r *router) stagger(c *channel) {
	facing := map[int]*trunk{} // by height
	for _, t := range c.trunks {
		pause.Step()
		for _, p := range t.ports {
			for y := int(p.y) - 2; y <= int(p.y)+2 && !r.loose(r.lane(p.node)); y++ {
				facing[y] = t
			}
		}
	}
	for _, t := range c.trunks {
		pause.Step()
		for _, p := range t.ports {
			if !r.loose(r.lane(p.node)) {
				continue
			}
			top := r.Boxes[p.node].Y0
			for _, shift := range [...]float64{0, -1, 1, -2, 2, -3, 3} {
				y := p.y + shift
				if other := facing[int(y)]; (other == nil || other == t) && y > top && y < top+r.d.Nodes[p.node].HeadHeight() {
					p.y = y
					break
				}
			}
		}
	}
}

// clearance is the least gap between two trunks on a track.
const clearance = 5

// assignTracks puts each trunk, the shortest first, on the first track where it fits.
// It tries only so many, lest the time grow with the square of the trunks.
func (c *channel) assignTracks() {
	const tried = 64
	length := func(i int) float64 { return c.trunks[i].bottom - c.trunks[i].top }
	sort.SliceStable(c.trunks, func(i, j int) bool { return length(i) < length(j) })
	var tracks [][]*trunk // each from the top down
	var rest []*trunk
	for _, t := range c.trunks {
		pause.Step()
		for t.track = 0; t.track < tried; t.track++ {
			if t.track == len(tracks) {
				tracks = append(tracks, nil)
			}
			on := tracks[t.track]
			at := sort.Search(len(on), func(i int) bool { return on[i].bottom+clearance > t.top })
			if at == len(on) || on[at].top-clearance >= t.bottom {
				tracks[t.track] = slices.Insert(on, at, t)
				break
			}
		}
		if t.track == tried {
			rest = append(rest, t)
		}
	}
	c.tracks = len(tracks)
	c.addTracks(rest)
}

// addTracks puts trunks on as few new tracks as can hold them: from the top down, each follows the one that ended first.
func (c *channel) addTracks(trunks []*trunk) {
	ending := slices.Clone(trunks)
	slices.SortFunc(trunks, func(a, b *trunk) int { return cmp.Compare(a.top, b.top) })
	slices.SortFunc(ending, func(a, b *trunk) int { return cmp.Compare(a.bottom, b.bottom) })
	for _, t := range trunks {
		if ending[0].bottom+clearance <= t.top {
			t.track, ending = ending[0].track, ending[1:]
		} else {
			t.track, c.tracks = c.tracks, c.tracks+1
		}
	}
}

// placeChannel starts a channel at x, and returns where it ends.
func (r *router) placeChannel(index int, x float64) float64 {
	c, first, last := &r.channels[index], index == 0, index == len(r.lanes)
	if c.tracks == 0 {
		if first || last {
			return x
		}
		return x + 2*stub
	}
	if c.x = x + c.room[0] + stub; first {
		c.x = x + 2
	}
	end := c.x + trackPitch*float64(c.tracks-1)
	if last {
		return end + 2
	}
	return end + c.room[1] + stub
}

func (r *router) trunkX(t *trunk) float64 {
	c, track := &r.channels[t.channel], t.track
	if t.channel == 0 {
		track = c.tracks - 1 - track
	}
	return c.x + trackPitch*float64(track)
}

func (r *router) portAt(p *port) Point {
	if p.right {
		return Point{r.Boxes[p.node].X1, p.y}
	}
	return Point{r.Boxes[p.node].X0, p.y}
}

func (r *router) routes() []Route {
	routes := make([]Route, len(r.links))
	for i, k := range r.links {
		pause.Step()
		x0, x1 := r.trunkX(k.from.trunk), r.trunkX(k.to.trunk)
		route := Route{Edge: k.edge, From: k.from.node, To: k.to.node, Points: append(make([]Point, 0, 6), r.portAt(k.from), Point{x0, k.from.y})}
		if c := k.from.trunk.corridor; c != nil {
			if route.Points = append(route.Points, Point{x0, c.y}, Point{x1, c.y}); k.labelled {
				lane := r.Titles[min(k.from.trunk.channel, k.to.trunk.channel)]
				route.Label = Box{lane.X0, c.y - LineHeight, lane.X1, c.y}
			}
		}
		route.Points = append(route.Points, Point{x1, k.to.y}, r.portAt(k.to))
		for j := 1; j < len(route.Points)-1; j++ {
			t := k.from.trunk
			if j > 2 {
				t = k.to.trunk
			}
			route.Joins[j] = route.Points[j].Y > t.top && route.Points[j].Y < t.bottom
		}
		if p := k.labelPort; p != nil {
			lane, width := r.Titles[r.lane(p.node)], r.labelWidth(p.label)
			x := lane.X0 - 6 - width
			if p.right {
				x = lane.X1 + 6
			}
			route.Label = Box{x, p.y - LineHeight + 1, x + width, p.y + 1}
		}
		routes[i] = route
	}
	return routes
}
