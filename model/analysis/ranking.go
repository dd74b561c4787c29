package analysis

import (
	"slices"
	"sort"

	"stagelight/model/panel"
)

const rankingSize = 25

// A notable is an op that stands out by some number of cycles.
type notable struct {
	cycles int64
	at     int64
	place  panel.Place
	id     int64
	reason reason
	label  string
}

// A ranking keeps the most notable ops, the earlier of equals first.
type ranking []notable

// admits spares the caller making a notable that would not be kept.
func (r ranking) admits(cycles int64) bool {
	return len(r) < rankingSize || cycles > r[len(r)-1].cycles
}

func (r *ranking) insert(n notable) {
	at := sort.Search(len(*r), func(i int) bool { return (*r)[i].cycles < n.cycles })
	*r = slices.Insert((*r)[:min(len(*r), rankingSize-1)], at, n)
}
