package search_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/search"
)

// sparse is a corpus whose hits are given, and which counts the things that are searched.
type sparse struct {
	size, searched int
	hits           []int32
}

func (c *sparse) Len() int { return c.size }

func (c *sparse) Find(_ *search.Matcher, first, end int, progress model.Progress) ([]int32, error) {
	c.searched += end - first
	return slices.DeleteFunc(slices.Clone(c.hits), func(n int32) bool { return int(n) < first || int(n) >= end }), progress(0)
}

func (*sparse) Number(place panel.Place) int32 { return int32(place.Row) }

func (*sparse) Time(n int32) float64 { return float64(n) }

func (*sparse) Describe(n int32) (*panel.Place, string, string) {
	return &panel.Place{Row: int(n)}, strconv.Itoa(int(n)), ""
}

func patient(float64) error { return nil }

func TestPartialAnswersLeadWhereWholeOnesDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const grid = 1 << 15
		edge := rapid.Custom(func(t *rapid.T) int32 {
			return rapid.Int32Range(1, 30).Draw(t, "at")*grid - rapid.Int32Range(0, 1).Draw(t, "less")
		})
		hits := slices.Compact(slices.Sorted(slices.Values(rapid.SliceOfN(edge, 1, 6).Draw(t, "hits"))))
		c, f, name := &sparse{size: 30*grid + 1, hits: hits}, search.Finder{}, "search"
		var answer model.Answer
		for range 4 {
			from := edge.Draw(t, "from")
			at, isHit := slices.BinarySearch(hits, from)
			if name == "previous" {
				at += len(hits) - 1
			} else if name == "next" && isHit {
				at++
			}
			answer, _ = f.Answer(c, model.Query{Name: name, Place: &panel.Place{Row: int(from)}, Partial: true}, patient)
			if want := int(hits[at%len(hits)]); answer.Place.Row != want {
				t.Fatalf("%s from %d leads to %d, want %d", name, from, answer.Place.Row, want)
			}
			name = rapid.SampledFrom([]string{"next", "previous"}).Draw(t, "query")
		}
		for answer.More != nil {
			if answer, _ = f.Answer(c, model.Query{Name: answer.More.Query, Partial: true}, patient); answer.Place != nil {
				t.Fatal("counting moves the selection")
			}
		}
		if got := f.Hits(1, 3); answer.Count != len(hits) || c.searched != c.size || !slices.Equal(got, hits[1:min(4, len(hits))]) {
			t.Fatalf("%d hits, %v among them, after searching %d of %d", answer.Count, got, c.searched, c.size)
		}
	})
}

func TestTheFirstHitOfAHugeCorpusComesAtOnce(t *testing.T) {
	c, f := &sparse{size: 30e6, hits: []int32{5, 20_000_100, 29e6}}, search.Finder{}
	q := model.Query{Name: "search", Place: &panel.Place{Row: 20e6}, Partial: true}
	answer, _ := f.Answer(c, q, patient)
	if title := answer.Panels[0].Blocks[1].Title; answer.Place.Row != 20_000_100 || c.searched > 200_000 || title[:14] != "1 found so far" {
		t.Errorf("%q at %+v, after searching %d", title, answer.Place, c.searched)
	}
	stop := errors.New("stop")
	if _, err := f.Answer(c, q, func(float64) error { return stop }); !errors.Is(err, stop) || len(f.Hits(0, 9)) != 1 {
		t.Errorf("a cancelled search gives %v and leaves %v", err, f.Hits(0, 9))
	}
	q.Partial = false
	answer, _ = f.Answer(c, q, patient)
	if title := answer.Panels[0].Blocks[1].Title; answer.More != nil || len(answer.Marks) != 3 || title[:10] != "Hit 2 of 3" {
		t.Errorf("%q, marked at %v", title, answer.Marks)
	}
}
