package timeline

import (
	"bytes"
	"iter"
	"math"
	"strconv"

	"stagelight/model/panel"
)

// This file reads a timeline exactly, with one chunk of each lane in memory.

// AllTracks yields every track with its group, from the top down.
func (t *Timeline) AllTracks() iter.Seq2[*Group, *Track] {
	return func(yield func(*Group, *Track) bool) {
		for g := range t.Groups {
			for i := range t.Groups[g].Tracks {
				if !yield(&t.Groups[g], &t.Groups[g].Tracks[i]) {
					return
				}
			}
		}
	}
}

// Place returns where a span of a track is.
func (t *Timeline) Place(track *Track, s *Span) panel.Place {
	place := panel.Place{Row: int(track.Key), Item: int(s.Item), Start: s.Start, End: s.End}
	if track.Counter == nil && s.Item != Gap {
		place.Node = t.Style(s.Style).Node
	}
	return place
}

// A cursor is the unread rest of a lane.
type cursor struct {
	lane   int
	spans  []Span
	leaves []int
}

// refill reports whether the cursor has a span.
func (c *cursor) refill(t *Timeline, from, to float64) bool {
	for len(c.spans) == 0 && len(c.leaves) > 0 {
		c.spans, c.leaves = within(t.readSpans(c.leaves[0]), from, to), c.leaves[1:]
	}
	return len(c.spans) > 0
}

func (c *cursor) before(other *cursor) bool {
	a, b := &c.spans[0], &other.spans[0]
	if a.Start != b.Start {
		return a.Start < b.Start
	}
	if a.End != b.End {
		return a.End > b.End
	}
	return uint(c.lane) < uint(other.lane)
}

// Exact yields the lane and each span of a track that touches [from, to], by start,
// and those that contain others first. Of a counter it yields the steps. A span is
// the caller's to keep.
func (t *Timeline) Exact(track *Track, from, to float64) iter.Seq2[int, *Span] {
	return func(yield func(int, *Span) bool) {
		var heap []*cursor
		open := func(number int, lane Lane) {
			c := &cursor{lane: number}
			t.descend(lane.root, from, to, 0, func(index int) bool {
				c.leaves = append(c.leaves, index)
				return true
			})
			if c.refill(t, from, to) {
				heap = append(heap, c)
			}
		}
		for number, lane := range track.Lanes {
			open(number, lane)
		}
		if open(Over, track.Over); track.Counter != nil {
			open(0, track.Counter.Steps)
		}
		for i := len(heap) / 2; i >= 0; i-- {
			sink(heap, i)
		}
		for len(heap) > 0 {
			c := heap[0]
			if !yield(c.lane, &c.spans[0]) {
				return
			}
			if c.spans = c.spans[1:]; !c.refill(t, from, to) {
				heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
			}
			sink(heap, 0)
		}
	}
}

func sink(heap []*cursor, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(heap[i]) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}

// AppendTime writes a time as the document's clock shows it. It keeps the digits
// that adding the epoch in floating point would lose.
func (h *Header) AppendTime(dst []byte, time float64) []byte {
	if h.Epoch <= 0 || time < 0 || time >= 1<<53 {
		if time += float64(h.Epoch); h.Epoch != 0 {
			perUnit := h.times().perUnit
			time = math.Round(time*perUnit) / perUnit
		}
		return strconv.AppendFloat(dst, time, 'f', -1, 64)
	}
	dst = strconv.AppendInt(dst, h.Epoch+int64(time), 10)
	var room [32]byte
	digits := strconv.AppendFloat(room[:0], time, 'f', -1, 64)
	if point := bytes.IndexByte(digits, '.'); point >= 0 {
		dst = append(dst, digits[point:]...)
	}
	return dst
}

// Moment writes a time for users, as the ruler shows it.
func (h *Header) Moment(time float64) string {
	if h.Epoch != 0 && (h.Tick == 0 || h.Tick >= 1) && time == math.Floor(time) {
		return panel.Int(h.Epoch+int64(time)) + " " + h.Unit
	}
	return panel.Number(time) + " " + h.Unit
}
