package explain

import (
	"sort"
	"strconv"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim"
	"stagelight/model/search"
)

// A corpus numbers the instructions of all cores, one core after another.
type corpus struct {
	*Document
	firsts []int32 // the number of each core's first, and then the total
}

func (d *Document) corpus() corpus {
	firsts := []int32{0}
	for i, core := range d.program.Cores {
		firsts = append(firsts, firsts[i]+int32(len(core.Code)))
	}
	return corpus{d, firsts}
}

func (c corpus) locate(n int32) (*pim.Core, int32) {
	i := sort.Search(len(c.firsts), func(i int) bool { return c.firsts[i] > n }) - 1
	return &c.program.Cores[i], n - c.firsts[i]
}

func (c corpus) Len() int { return c.program.Instructions() }

func (c corpus) Find(m *search.Matcher, first, end int, progress model.Progress) ([]int32, error) {
	core := 0
	return m.Rows(first, end, func(dst []byte, n int) []byte {
		for int(c.firsts[core+1]) <= n {
			core++
		}
		return c.program.Cores[core].AppendText(dst, int32(n)-c.firsts[core])
	}, progress)
}

func (c corpus) Number(place panel.Place) int32 {
	return c.firsts[max(c.program.Index(int32(place.Row)), 0)] + int32(place.Item)
}

func (c corpus) Time(n int32) float64 {
	core, pc := c.locate(n)
	return c.place(pim.Ref{Core: core.ID, PC: pc}).Start
}

func (c corpus) Describe(n int32) (place *panel.Place, name, text string) {
	core, pc := c.locate(n)
	return c.place(pim.Ref{Core: core.ID, PC: pc}), coreName(core.ID) + ", " + strconv.Itoa(int(pc)), core.Text(pc)
}
