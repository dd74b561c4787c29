package timeline_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/timeline"
)

func buildWith(header timeline.Header, fill func(b *timeline.Builder)) (*timeline.Timeline, *timeline.Track) {
	stored := &model.Memory{}
	header.Classes = []timeline.Class{{Name: "work"}}
	b := timeline.NewBuilder(stored, header)
	b.Group("")
	fill(b)
	b.Close()
	t := timeline.Decode(stored.Records[0].Data, stored)
	return t, &t.Groups[0].Tracks[0]
}

func TestTimesComeBackAsGiven(t *testing.T) {
	for resolution, times := range map[float64][]float64{
		0:    {1e-12, 0.1, 0.3, 0.1 + 0.2000000000000001, 1.0 / 3, 7, math.Pi * 1e9, 1e300},
		0.1:  {0.1, 0.3, 0.7, 1e6 + 0.1},
		1e-9: {3e-9, 0.3, 0.7, 12.000000001},
	} {
		tl, track := buildWith(timeline.Header{Resolution: resolution, End: times[len(times)-1]}, func(b *timeline.Builder) {
			b.Track("", 0)
			style := b.Styled(timeline.Style{Name: "F", Numbered: true})
			for i := range times[1:] {
				b.AddNumbered(0, times[i], times[i+1], style, int32(i), int32(9-i))
			}
		})
		i := 0
		for _, s := range tl.Exact(track, math.Inf(-1), math.Inf(1)) {
			if s.Start != times[i] || s.End != times[i+1] || tl.Name(s) != "F "+panel.Int(9-i) {
				t.Errorf("resolution %v: span %d is %s %+v", resolution, i, tl.Name(s), s)
			}
			i++
		}
		if i != len(times)-1 {
			t.Errorf("resolution %v: %d spans", resolution, i)
		}
	}
	header := timeline.Header{Epoch: 1695835542481129, Resolution: 0.001}
	if got := string(header.AppendTime(nil, 871.001)); got != "1695835542482000.001" {
		t.Errorf("the clock shows %s", got)
	}
}

func TestLanesAreTheFirstFreeBelowAllContainers(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	spans := make([]timeline.Span, 3000)
	for i := range spans {
		start := float64(random.IntN(4000) * 10)
		spans[i] = timeline.Span{Start: start, End: start + float64(10*random.IntN(1<<random.IntN(10)))}
	}
	slices.SortFunc(spans, func(a, b timeline.Span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	for _, nested := range []bool{false, true} {
		var free []float64
		lanes := make([]int, len(spans))
		tl, track := buildWith(timeline.Header{End: 50_000}, func(b *timeline.Builder) {
			b.Track("", 0)
			for i, s := range spans {
				take, want := b.Reserve, 0
				if nested {
					take = b.Nest
					for j := i - 1; j >= 0 && want == 0; j-- {
						if s.End <= spans[j].End && s.Start < spans[j].End {
							want = lanes[j] + 1
						}
					}
				}
				for want < len(free) && free[want] > s.Start {
					want++
				}
				if lanes[i] = take(s.Start, s.End); lanes[i] != want {
					t.Fatalf("nested %v: span %d has lane %d, want %d", nested, i, lanes[i], want)
				}
				free = append(free, make([]float64, max(want+1-len(free), 0))...)
				free[want] = s.End
				b.Add(want, s.Start, s.End, b.Style("a", 0), int32(i))
			}
		})
		i := 0
		for lane, s := range tl.Exact(track, 0, 50_000) {
			if s.Start != spans[i].Start || s.End != spans[i].End || lane != lanes[s.Item] {
				t.Fatalf("nested %v: read %+v in lane %d, want %+v", nested, s, lane, spans[i])
			}
			i++
		}
		if i != len(spans) {
			t.Errorf("nested %v: read %d spans", nested, i)
		}
	}
}

func TestABurstIsMergedThoughTheRestIsNot(t *testing.T) {
	const burst, sparse = 30_000, 70_000
	tl, track := buildWith(timeline.Header{End: 1e12}, func(b *timeline.Builder) {
		b.Track("", 0)
		for i := range burst + sparse {
			start := float64(i) + 1e6*float64(max(i-burst, 0))
			b.Add(0, start, start+0.5, b.Style("a", 0), int32(i))
		}
	})
	read, counted := 0, int32(0)
	for spans := range tl.Spans(track.Lanes[0], 0, 5e5, 1000) {
		for _, s := range spans {
			read, counted = read+1, counted+s.Count
		}
	}
	if read > 2000 || counted != burst+1 {
		t.Errorf("%d spans stand for %d", read, counted)
	}
	for time, want := range map[float64][2]float64{511.7: {511.5, 512}, 5e5: {burst + 0.5, burst + 1e6 + 1}, 9e11: {burst + sparse - 0.5 + 1e6*(sparse-1), 1e12}} {
		if start, end := tl.GapAt(track.Lanes[0], time); [2]float64{start, end} != want {
			t.Errorf("the gap at %v is %v to %v, want %v", time, start, end, want)
		}
	}
}

func TestCountersKeepTheirExtremes(t *testing.T) {
	const steps = 50_000
	value := func(i int) float64 { return cmp.Or(map[int]float64{12_345: 1e9 / 3, 40_000: -7}[i], 1+float64(i%5)/10) }
	tl, track := buildWith(timeline.Header{End: steps}, func(b *timeline.Builder) {
		b.Counter("memory", 0, timeline.Counter{Cap: 2})
		for i := range steps {
			b.Step(float64(i), value(i))
		}
	})
	c := track.Counter
	if c.Peak != 1e9/3 || c.PeakTime != 12_345 || c.Low != -7 || c.Cap != 2 {
		t.Errorf("the counter is %+v", c)
	}
	for _, s := range tl.Exact(track, 0, steps) {
		if s.Value != value(int(s.Start)) || s.End != s.Start+1 {
			t.Fatalf("a step is %+v", s)
		}
	}
	coarse := collect(tl, c.Steps, 1000)
	for _, at := range []int{12_345, 40_000} {
		if !slices.ContainsFunc(coarse, func(s timeline.Span) bool { return s.Value == value(at) && math.Abs(s.Start-float64(at)) < 3000 }) || len(coarse) > 512 {
			t.Errorf("%d steps lack that at %d", len(coarse), at)
		}
	}
}

func TestLongFlowsDoNotHideShortOnes(t *testing.T) {
	const count = 100_000
	tl, _ := buildWith(timeline.Header{End: count}, func(b *timeline.Builder) {
		b.Track("", 0)
		for i := range count {
			flow := timeline.Flow{From: timeline.End{Time: float64(i * 7919 % count), Item: int32(i)}}
			if flow.To.Time = flow.From.Time + 0.5; i%1001 == 0 {
				flow.To.Time = count
			}
			b.Flow(flow)
		}
	})
	flows, all := tl.Flows(90_000, 90_010, 200, nil)
	if want := len(slices.Collect(tl.AllFlows(90_000, 90_010))); !all || len(flows) != want || want < 90 {
		t.Errorf("%d of %d flows, all: %v", len(flows), want, all)
	}
	if got := len(slices.Collect(tl.AllFlows(math.Inf(-1), math.Inf(1)))); got != count {
		t.Errorf("%d flows are kept", got)
	}
}

func TestHighlightsSurviveTheirRecord(t *testing.T) {
	h := timeline.Highlight{
		While: &panel.Place{Row: 1, Item: 2}, Places: []panel.Place{{Row: 3, Item: panel.WholeRow, Start: 0.1, End: 1.0 / 3, Node: 4}},
		Styles: []int32{5}, Flows: []timeline.Flow{{From: timeline.End{Time: 2, Key: 1, Lane: 3}, Alarming: true}},
	}
	var stored model.Memory
	if h.Publish(&stored); !reflect.DeepEqual(timeline.DecodeHighlight(stored.Records[0].Data), h) {
		t.Errorf("got %+v", timeline.DecodeHighlight(stored.Records[0].Data))
	}
}

func TestAPlaceIsFoundAmongFewLanesAndMany(t *testing.T) {
	for _, count := range []int32{40, 5000} {
		var lanes []int
		random := rand.New(rand.NewPCG(1, 2))
		made, track := buildWith(timeline.Header{End: 2 * float64(count), Resolution: 0.001}, func(b *timeline.Builder) {
			b.Track("busy", 3)
			for i := range count {
				start := float64(i/2) / 3
				end := start + random.Float64()*float64(count)
				lanes = append(lanes, b.Reserve(start, end))
				b.Add(lanes[i], start, end, b.Define(timeline.Style{Name: strconv.Itoa(int(i)), Node: i + 1}), i)
			}
		})
		for i := int32(0); i < count; i += 13 {
			place, found := made.First(i + 1)
			if lane := made.LaneOf(track, place); !found || place.Item != int(i) || lane != lanes[i] || made.Style(i).Name != strconv.Itoa(int(i)) {
				t.Fatalf("span %d of %d is %+v in lane %d, not %d", i, count, place, lane, lanes[i])
			}
		}
		if _, found := made.First(-5); found || made.LaneOf(track, panel.Place{Row: 3, Item: int(count), End: 9}) != -1 {
			t.Error("a span that is not there is found")
		}
	}
}
