package pipeline

import (
	"iter"
	"sort"

	"stagelight/model"
)

const (
	binRows = 32
	fanOut  = 4
)

// A Bin sums up neighbouring rows. It keeps extremes, never samples.
type Bin struct {
	Start, End int64
	Longest    int64 // the duration of the longest op
	LongestRow int32
	Row, Rows  int32
	Flushed    int32
	Running    bool // some op goes on past End, to the end of the trace
}

// binOf sums up at least one row.
func binOf(row int, extents []Extent) Bin {
	start, end, running := extents[0].Start, extents[0].End, false
	longest, longestAt, flushed := end-start, 0, int32(0)
	for i := range extents {
		e := &extents[i]
		start, end, running = min(start, e.Start), max(end, e.End), running || e.Running
		if flushed += int32(e.Fate / Flushed); e.End-e.Start > longest {
			longest, longestAt = e.End-e.Start, i
		}
	}
	return Bin{start, end, longest, int32(row + longestAt), int32(row), int32(len(extents)), flushed, running}
}

// Merge adds the rows that follow b. The zero Bin is empty.
func (b *Bin) Merge(next *Bin) {
	if b.Rows == 0 {
		*b = *next
		return
	}
	b.Start, b.End = min(b.Start, next.Start), max(b.End, next.End)
	b.Rows += next.Rows
	b.Flushed += next.Flushed
	if next.Longest > b.Longest {
		b.Longest, b.LongestRow = next.Longest, next.LongestRow
	}
	b.Running = b.Running || next.Running
}

// A pyramid has a level of bins of binRows rows, and above it levels fanOut times coarser.
type pyramid struct{ levels []level }

// A level grows by pages. Copying all the bins of a huge trace would hold up a frame.
type level struct {
	pages [][]Bin
	size  int
}

const pageBins = 1 << 10

func (l *level) at(index int) *Bin { return &l.pages[uint(index)/pageBins][uint(index)%pageBins] }

// put replaces a bin, or adds the next.
func (l *level) put(index int, b Bin) {
	if index < l.size {
		*l.at(index) = b
		return
	}
	if l.size == len(l.pages)*pageBins {
		l.pages = append(l.pages, nil)
	}
	last := &l.pages[len(l.pages)-1]
	*last, l.size = append(model.Doubled(*last), b), l.size+1
}

func (p *pyramid) size() int {
	if len(p.levels) == 0 {
		return 0
	}
	return p.levels[0].size
}

// set writes the bins of one chunk and returns the sum of all chunks.
func (p *pyramid) set(from, row int, extents []Extent) Bin {
	to := from
	for i := 0; i < len(extents); i, to = i+binRows, to+1 {
		p.put(0, to, binOf(row+i, extents[i:min(i+binRows, len(extents))]))
	}
	level := 0
	for ; p.levels[level].size > 1; level++ {
		below := p.levels[level]
		from, to = from/fanOut, (to+fanOut-1)/fanOut
		for i := from; i < to; i++ {
			var sum Bin
			for j := i * fanOut; j < min((i+1)*fanOut, below.size); j++ {
				sum.Merge(below.at(j))
			}
			p.put(level+1, i, sum)
		}
	}
	return *p.levels[level].at(0)
}

func (p *pyramid) put(height, index int, b Bin) {
	if height == len(p.levels) {
		p.levels = append(p.levels, level{})
	}
	p.levels[height].put(index, b)
}

// Bins covers the rows [from, to) with the fewest bins that hold at most most
// rows each (or one). The outer bins may reach past the range. A yielded bin is
// valid until the next and must not be changed.
func (t *Trace) Bins(from, to int, most float64) iter.Seq[*Bin] {
	return func(yield func(*Bin) bool) {
		var b Bin
		if from, to = max(from, 0), min(to, t.rows); most < binRows {
			for row := from; row < to; {
				chunk, index := t.locate(row)
				for extents := t.extents.Get(chunk); index < len(extents) && row < to; index, row = index+1, row+1 {
					if b = binOf(row, extents[index:index+1]); !yield(&b) {
						return
					}
				}
			}
			return
		}
		if from >= to {
			return
		}
		level := 0
		for size := float64(binRows * fanOut); size <= most && level+1 < len(t.pyramid.levels); size *= fanOut {
			level++
		}
		bins := &t.pyramid.levels[level]
		i := sort.Search(bins.size, func(i int) bool { return int(bins.at(i).Row) > from }) - 1
		for ; i < bins.size && int(bins.at(i).Row) < to; i++ {
			if !yield(bins.at(i)) {
				return
			}
		}
	}
}

// RowAt returns the first row that starts at or after a time, or else the last.
// Where time runs backwards it returns one such row.
func (t *Trace) RowAt(time int64) int {
	if t.rows == 0 {
		return 0
	}
	bins := &t.pyramid.levels[0]
	row := int(bins.at(max(sort.Search(bins.size, func(i int) bool { return bins.at(i).Start >= time })-1, 0)).Row)
	for row < t.rows-1 && t.Extent(row).Start < time {
		row++
	}
	return row
}
