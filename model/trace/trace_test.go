package trace_test

import (
	"math"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/model/panel"
	"stagelight/model/timeline"
	"stagelight/model/trace"
)

type document struct {
	*trace.Document
	*testing.T
	stored *model.Memory
}

// sample starts at cycle 1000. A recursive f launches a kernel of the given length, after a gap on the device.
func sample(t *testing.T, kernel int64) document {
	stored := &model.Memory{}
	b := trace.NewBuilder(stored)
	g, sums := b.Group("p"), b.Group("Totals")
	host, device := g.Add(trace.NewTrack("host")), g.Add(trace.NewTrack("device"))
	add := func(t *trace.Track, name string, start, end int64, args string) {
		b.Add(t, &trace.Span{Start: 1000 + start, End: 1000 + end, Name: b.Name([]byte(name)), Args: b.Args(t, []byte(args))})
	}
	add(host, "f", 20, 30, `{"depth":2}`)
	add(host, "f", 10, 40, "")
	add(host, "main", 0, 100, "")
	add(device, "kernel", 0, 5, "")
	add(device, "kernel", 45, 45+kernel, `{"grid":"wide"}`)
	sums.Sums = true
	add(sums.Add(trace.NewTrack("f")), "Total f", 0, 30, "")
	b.Point(host, trace.Point{Time: 1025})
	b.Point(device, trace.Point{Time: 1045, Role: trace.Target})
	d, err := b.Close("t", trace.Clock{Unit: "cycles", PerUnit: 1}, &model.Report{})
	if err != nil {
		t.Fatal(err)
	}
	return document{d, t, stored}
}

func (d document) ask(q model.Query) model.Answer {
	answer, err := d.Answer(q, d.stored, func(float64) error { return nil })
	if err != nil {
		d.Fatal(err)
	}
	return answer
}

func (d document) want(panels []panel.Panel, rows ...string) {
	d.Helper()
	text := "\n"
	for _, p := range panels {
		for _, block := range p.Blocks {
			for _, row := range block.Rows {
				text += strings.Join(row.Cells, "|") + "\n"
			}
		}
	}
	for _, row := range rows {
		if !strings.Contains(text, "\n"+row+"\n") || strings.Contains(text, "Total f") {
			d.Errorf("no row %s in%s", row, text)
		}
	}
}

func TestPanels(t *testing.T) {
	d := sample(t, 20)
	d.want(d.Panels(), "main|70|100|1\nf|30|30|2\nkernel|25|25|2", "p › device|25.0%|2|40", "Starts at|1,000 cycles")
	d.want(d.ask(model.Query{Name: "range", Place: &panel.Place{Start: 1025, End: 1050}}).Panels,
		"From|1,025 cycles", "f|15|15|2\nmain|10|25|1\nkernel|5|5|1", "p › device|20.0%|1|0")
	details := func(place panel.Place) []panel.Panel {
		return d.ask(model.Query{Name: "details", Place: &place}).Panels
	}
	d.want(details(panel.Place{Row: 0, Item: 1}), "Length|30 cycles\nSelf|20 cycles\nWithin|main", "f|10")
	d.want(details(panel.Place{Row: 1, Item: 1}), "Start|1,045 cycles", "from f|20", "grid|wide")
	d.want(details(*d.Panels()[1].Blocks[0].Rows[1].Place), "Count|2", "Longest|30 cycles")
	if got := details(panel.Place{Row: 1, Item: math.MaxInt, Node: -4}); got != nil {
		t.Errorf("nothing has the details %v", got)
	}
	var text strings.Builder
	if err := flame.WriteFolded(&text, d.Document, nil, math.Inf(-1), math.Inf(1)); err != nil ||
		text.String() != "device;kernel 25\nhost;main 70\nhost;main;f 20\nhost;main;f;f 10\n" {
		t.Errorf("the stacks are %s, %v", text.String(), err)
	}
}

func TestSearchReadsArgumentsAndLightsHits(t *testing.T) {
	d := sample(t, 20)
	answer := d.ask(model.Query{Name: "search", Values: map[string]string{"pattern": `^main$|"wide"`}, Place: &panel.Place{Row: 0, Item: 2}})
	h := timeline.DecodeHighlight(d.stored.Records[len(d.stored.Records)-1].Data)
	if answer.Count != 2 || answer.Place.Row != 1 || answer.Place.Start != 45 || answer.Marks[1] != 1045 || len(h.Places) != 2 || *h.While != *answer.Place {
		t.Errorf("got %+v and %+v", answer, h)
	}
}

func TestCompare(t *testing.T) {
	a, b := sample(t, 20), sample(t, 50)
	q := model.Query{Name: "compare", Values: map[string]string{"profile": b.ask(model.Query{Name: "profile"}).Text}}
	a.want(a.ask(q).Panels, "kernel|25|55|-30|+0\nmain|70|70|0|+0")
	if place := a.ask(q).Panels[0].Blocks[0].Rows[0].Place; *place != *a.Panels()[1].Blocks[0].Rows[2].Place {
		t.Errorf("the kernel is at %+v", place)
	}
	q.Values["profile"] = `{"End":1}`
	if _, err := a.Answer(q, nil, nil); err == nil {
		t.Error("a trace is compared with something else")
	}
}

func TestCompareConvertsUnitsOfTime(t *testing.T) {
	of := func(clock trace.Clock, name string, ticks int64) document {
		b := trace.NewBuilder(model.Discard)
		track := b.Group("p").Add(trace.NewTrack("t"))
		b.Add(track, &trace.Span{End: ticks, Name: b.Name([]byte("f"))})
		b.Add(track, &trace.Span{Start: ticks, End: ticks + 100, Name: b.Name([]byte(name))})
		d, _ := b.Close("t", clock, &model.Report{})
		return document{d, t, &model.Memory{}}
	}
	chrome, perfetto := of(trace.Clock{Unit: "µs", PerUnit: 1000}, "a", 900), of(trace.Clock{Unit: "ns", PerUnit: 1}, "b", 500)
	against := func(other document) model.Query {
		return model.Query{Name: "compare", Values: map[string]string{"profile": other.ask(model.Query{Name: "profile"}).Text}}
	}
	chrome.want(chrome.ask(against(perfetto)).Panels, "f|900 ns|500 ns|400 ns|+0", "a|100 ns|0 ns|100 ns|+1", "b|0 ns|100 ns|-100 ns|-1")
	perfetto.want(perfetto.ask(against(chrome)).Panels, "f|500 ns|900 ns|-400 ns|+0")
	if _, err := chrome.Answer(against(sample(t, 1)), nil, nil); err == nil || !strings.Contains(err.Error(), "it counts cycles, not µs") {
		t.Errorf("against cycles: %v", err)
	}
}
