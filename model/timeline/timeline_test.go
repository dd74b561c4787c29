package timeline_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"stagelight/model"
	"stagelight/model/timeline"
)

func build(end float64, fill func(b *timeline.Builder, work, wait, alarm int32)) *timeline.Timeline {
	stored := &model.Memory{}
	b := timeline.NewBuilder(stored, timeline.Header{Resolution: 0.001, End: end, Classes: []timeline.Class{
		{Name: "work"}, {Name: "wait", Look: timeline.Waiting}, {Name: "alarm", Look: timeline.Alarming},
	}})
	b.Group("all")
	b.Track("one", 7)
	fill(b, b.Style("work", 0), b.Style("wait", 1), b.Style("alarm", 2))
	b.Close()
	return timeline.Decode(stored.Records[0].Data, stored)
}

func collect(t *timeline.Timeline, lane timeline.Lane, grain float64) []timeline.Span {
	return slices.Concat(slices.Collect(t.Spans(lane, 0, t.End, grain))...)
}

func TestCoarseLevelsLoseNothing(t *testing.T) {
	const count, end = 100_000, 1e7
	random := rand.New(rand.NewPCG(1, 2))
	var exact []timeline.Span
	var working float64
	tl := build(end, func(b *timeline.Builder, work, wait, alarm int32) {
		for item, now := int32(0), 0.0; item < count; item++ {
			s := timeline.Span{Start: now, End: now + float64(1+random.IntN(1<<random.IntN(9))), Item: item, Style: wait, Count: 1}
			if item == 5000 {
				s.End += 1e5
			} else if item == 70_000 {
				s.Style = alarm
			} else if random.IntN(2) == 0 {
				s.Style, s.Value, working = work, 1, working+s.End-s.Start
			}
			b.Add(b.Reserve(s.Start, s.End), s.Start, s.End, s.Style, item)
			exact, now = append(exact, s), s.End+float64(random.IntN(2))/8
		}
	})
	lane := tl.Groups[0].Tracks[0].Lanes[0]
	if !slices.Equal(collect(tl, lane, 0), exact) {
		t.Error("the exact spans have changed")
	}
	for _, grain := range []float64{30, 1000, 30_000} {
		spans, counted, worked := collect(tl, lane, grain), int32(0), 0.0
		for _, s := range spans {
			counted, worked = counted+s.Count, worked+s.Value*(s.End-s.Start)
		}
		alarmed := slices.ContainsFunc(spans, func(s timeline.Span) bool { return s.Item == 70_000 })
		if counted != count || math.Abs(worked/working-1) > 0.01 || !slices.Contains(spans, exact[5000]) || !alarmed ||
			float64(len(spans)) > 6*exact[count-1].End/grain {
			t.Errorf("grain %v: %d spans stand for %d, with %v of %v working; alarm kept: %v", grain, len(spans), counted, worked, working, alarmed)
		}
	}
	var busy float64
	for _, step := range collect(tl, tl.Groups[0].Busy, 0) {
		busy += step.Value * (step.End - step.Start)
	}
	if math.Abs(busy/working-1) > 0.01 {
		t.Errorf("the counter sums to %v, want %v", busy, working)
	}
}

func TestOverlapsTakeLanesAndFlowsAreBounded(t *testing.T) {
	tl := build(2000, func(b *timeline.Builder, work, _, _ int32) {
		for i := range 1000 {
			start := float64(i)
			b.Add(b.Reserve(start, start+3), start, start+3, work, int32(i))
			b.Flow(timeline.Flow{From: timeline.End{Time: 999 - start, Key: 7}, To: timeline.End{Time: 1001 - start, Key: 7}, Alarming: i == 0})
		}
	})
	if lanes := len(tl.Groups[0].Tracks[0].Lanes); lanes != 3 {
		t.Errorf("%d lanes, want 3", lanes)
	}
	if flows, all := tl.Flows(100, 110, 50, nil); len(flows) != 13 || !all {
		t.Errorf("%d flows touch ten units", len(flows))
	}
	if flows, all := tl.Flows(0, 2000, 50, nil); len(flows) != 1 || !flows[0].Alarming || all {
		t.Errorf("with too many, %d are left", len(flows))
	}
}
