package search

import (
	"slices"

	"stagelight/model"
)

// partSize is the number of things that are searched at a time: few enough to go unnoticed.
const partSize = 1 << 17

type part struct {
	searched bool
	hits     []int32
	marks    []float64
}

// results are the hits of one pattern. The parts of a corpus are searched as they are needed, in any order.
type results struct {
	pattern string
	matcher *Matcher
	parts   []part
}

func newResults(pattern string, things int) (results, error) {
	m, err := Compile(pattern)
	return results{pattern, m, make([]part, (things+partSize-1)/partSize)}, err
}

// hitsIn searches a part, unless that has been done.
func (r *results) hitsIn(corpus Corpus, index int, progress model.Progress) ([]int32, error) {
	p := &r.parts[index]
	if p.searched {
		return p.hits, nil
	}
	done := r.share()
	hits, err := corpus.Find(r.matcher, index*partSize, min((index+1)*partSize, corpus.Len()), func(share float64) error {
		return progress(done + share/float64(len(r.parts)))
	})
	if err != nil {
		return nil, err
	}
	times := make([]float64, len(hits))
	for i, n := range hits {
		times[i] = corpus.Time(n)
	}
	*p = part{true, hits, thinned(times)}
	return hits, nil
}

// seek returns the first hit from a thing on, or the last before it, wrapping round. It returns 0 if there is none.
func (r *results) seek(corpus Corpus, from int, backwards bool, progress model.Progress) (int32, error) {
	parts, step := len(r.parts), 1
	if backwards {
		step = parts - 1
	}
	for i := 0; parts > 0 && i <= parts; i++ { // the first part comes again, for the hits on its other side
		hits, err := r.hitsIn(corpus, (min(max(from, 0)/partSize, parts-1)+i*step)%parts, progress)
		if at, _ := slices.BinarySearch(hits, int32(from)); i == 0 && backwards {
			hits = hits[:at]
		} else if i == 0 {
			hits = hits[at:]
		}
		switch {
		case err != nil:
			return 0, err
		case len(hits) > 0 && backwards:
			return hits[len(hits)-1], nil
		case len(hits) > 0:
			return hits[0], nil
		}
	}
	return 0, nil
}

// searchMore searches the first part from a thing on that is still to do, wrapping round.
func (r *results) searchMore(corpus Corpus, from int, progress model.Progress) error {
	for i := range r.parts {
		if index := (from/partSize + i) % len(r.parts); !r.parts[index].searched {
			_, err := r.hitsIn(corpus, index, progress)
			return err
		}
	}
	return nil
}

func (r *results) whole() bool {
	return !slices.ContainsFunc(r.parts, func(p part) bool { return !p.searched })
}

func (r *results) share() (share float64) {
	for _, p := range r.parts {
		if p.searched {
			share += 1 / float64(len(r.parts))
		}
	}
	return share
}

func count(parts []part) (n int) {
	for _, p := range parts {
		n += len(p.hits)
	}
	return n
}

func (r *results) count() int { return count(r.parts) }

// rank returns how many of the hits found so far come before one.
func (r *results) rank(hit int32) int {
	at, _ := slices.BinarySearch(r.parts[hit/partSize].hits, hit)
	return count(r.parts[:hit/partSize]) + at
}

// Hits returns at most most of the hits found so far, after skipping some.
func (r *results) Hits(skip, most int) (hits []int32) {
	for _, p := range r.parts {
		rest := p.hits[min(skip, len(p.hits)):]
		hits, skip = append(hits, rest[:min(len(rest), most-len(hits))]...), max(skip-len(p.hits), 0)
	}
	return hits
}

func (r *results) marks() (times []float64) {
	for _, p := range r.parts {
		times = append(times, p.marks...)
	}
	return thinned(times)
}

// thinned keeps one time in each of the overview's columns, and overwrites its argument.
func thinned(times []float64) []float64 {
	const columns = 2048
	if len(times) == 0 {
		return nil
	}
	first := slices.Min(times)
	width := max((slices.Max(times)-first)/columns, 1e-9)
	var taken [columns + 1]bool
	return slices.Clone(slices.DeleteFunc(times, func(time float64) bool {
		column := min(int((time-first)/width), columns)
		seen := taken[column]
		taken[column] = true
		return seen
	}))
}
