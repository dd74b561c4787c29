package explain

import (
	"flag"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
	"stagelight/model/schedule/scheduletest"
	"stagelight/model/timeline"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

// A user works with a document as the page does.
type user struct {
	*Document
	t    rapid.TB
	sink model.Memory
}

func open(t rapid.TB, design schedule.Design) *user {
	u := &user{t: t}
	u.Document = New("f", design, &u.sink)
	return u
}

func oneFOneB() schedule.Design {
	d := schedule.NewDesign()
	d.Method, d.Ranks, d.Chunks, d.Micros, d.Transfers = schedule.OneFOneB, 4, 1, 8, schedule.Free
	d.Values[schedule.ForwardTime] = schedule.Scalar(1)
	return d
}

func (u *user) try(q model.Query) (model.Answer, error) {
	return u.Answer(q, &u.sink, func(float64) error { return nil })
}

func (u *user) ask(q model.Query) model.Answer {
	u.t.Helper()
	answer, err := u.try(q)
	if err != nil {
		u.t.Fatal(q.Name, err)
	}
	return answer
}

// filled returns the query of a form with some keys changed.
func (u *user) filled(query string, pairs ...string) model.Query {
	values := map[string]string{}
	for _, p := range u.Panels() {
		for _, b := range p.Blocks {
			for i := 0; b.Form != nil && b.Form.Query == query && i < len(b.Form.Fields); i++ {
				values[b.Form.Fields[i].Key] = b.Form.Fields[i].Value
			}
		}
	}
	for pair := range slices.Chunk(pairs, 2) {
		if _, has := values[pair[0]]; !has {
			u.t.Fatalf("the form has no %s: %v", pair[0], values)
		}
		values[pair[0]] = pair[1]
	}
	return model.Query{Name: query, Values: values}
}

func (u *user) latest(kind model.Kind) []byte {
	for _, record := range slices.Backward(u.sink.Records) {
		if record.Kind == kind {
			return record.Data
		}
	}
	return nil
}

func (u *user) picture() *timeline.Timeline {
	return timeline.Decode(u.latest(timeline.Records), &u.sink)
}

func text(p panel.Panel) string {
	parts := []string{p.Title}
	for _, b := range p.Blocks {
		parts = append(parts, b.Title, b.Text)
		for _, row := range b.Rows {
			parts = append(append(parts, row.Cells...), row.Note)
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func wantText(t *testing.T, p panel.Panel, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text(p), part) {
			t.Errorf("%q lacks %q", text(p), part)
		}
	}
}

func TestEditsKeepListsAndReplay(t *testing.T) {
	u := open(t, oneFOneB())
	for _, step := range []struct{ key, value, times string }{
		{"time.0.3", "2.5", "1, 1, 1, 2.5"},
		{"block_time", "[1, 2, 3, 4]", "1, 2, 3, 4"},
		{"stages", "1", "1"},
		{"stages", "6", "1, 2, 3, 4, 4, 4"},
		{"method", "ZB-V", "1, 2, 3, 4, 4, 4"},
		{"weight_time", "0.5", "1, 2, 3, 4, 4, 4"},
		{chunkKey, "1", "1, 2, 3, 4, 4, 4"},
		{"time.1.0", "7", "1, 2, 3, 4, 4, 4; 7, 2, 3, 4, 4, 4"},
		{"method", "GPipe", "1, 2, 3, 4, 4, 4"},
		{"transfers", "both wait", "1, 2, 3, 4, 4, 4"},
		{"method", "ZB-V", "1, 2, 3, 4, 4, 4; 7, 2, 3, 4, 4, 4"},
		{"block_time", "2", "2"},
	} {
		q := u.filled("design", step.key, step.value)
		if u.ask(q); u.filled("design").Values["block_time"] != step.times {
			t.Errorf("after %v the times are %s", step, u.filled("design").Values["block_time"])
		}
		link := open(t, oneFOneB())
		if link.ask(q); !reflect.DeepEqual(link.Summary(model.Head{}), u.Summary(model.Head{})) || !maps.Equal(link.filled("design").Values, u.filled("design").Values) {
			t.Errorf("replaying %v gives %v", q.Values, link.filled("design").Values)
		}
	}
}

func TestBadEditsChangeNothing(t *testing.T) {
	u := open(t, oneFOneB())
	for _, c := range [][3]string{
		{"block_time", "1 2 3", "Forward time: block_time has 3 numbers, but needs 4"},
		{"block_time", "1 2 x 4", `holds "x", which is not a number`},
		{"block_time", "", "block_time is missing"},
		{"block_mem", "1 1 1 1; 2 2 2 2", "block_mem has 2 lists, but needs 1"},
		{"time.0.1", "-1", "must not be negative"},
		{"time.0.1", "", "stage 1 must be a number"},
		{"micro_num", "3", "needs at least 4"},
		{"micro_num", "7000000", "limit of 8,000,000 blocks"},
		{"stages", "1e9", "Stages must be a whole number from 1 to 1,024"},
		{"method", "As written", "no written order"},
		{"kept", "-1 5 1", "damaged"},
	} {
		if _, err := u.try(u.filled("design", c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
	}
	if u.own.End != 33 || len(u.sink.Records) != 1 {
		t.Errorf("ends at %v after %d records", u.own.End, len(u.sink.Records))
	}
}

func TestBlocksGapsAndMemoryAreExplained(t *testing.T) {
	u := open(t, oneFOneB())
	details := func(place panel.Place) panel.Panel {
		return u.ask(model.Query{Name: "details", Place: &place}).Panels[0]
	}
	wantText(t, details(panel.Place{Row: 0, Item: 4}), "B0 on stage 0", "Runs 10 to 12", "not on the one", "idle for 6", "its data B0 on stage 1 10", "F0 on stage 3 3 0")
	if lit := timeline.DecodeHighlight(u.latest(timeline.HighlightRecords)); len(lit.Flows) != 7 {
		t.Errorf("the path has %d arrows", len(lit.Flows))
	}
	wantText(t, details(panel.Place{Row: 0, Item: timeline.Gap, Start: 4, End: 10}), "Length 6", "needs B0 on stage 1", "B0 on stage 3 4 2 B0 on stage 2 6 2 B0 on stage 1 8 2")
	wantText(t, details(panel.Place{Row: 3, Item: timeline.Gap, Start: 27, End: 33}), "run all its blocks", "ends with B7 on stage 0")
	wantText(t, details(panel.Place{Row: schedule.MaxRanks + 1, Item: 4}), "Level 2", "holds 2 activations F1 1 13 F2 1 16")
	wantText(t, u.ask(model.Query{Name: "range", Place: &panel.Place{Start: 0, End: 10}}).Panels[0], "Stage 0 4 0 6", "Stage 3 7 0 3")
	wantText(t, u.slowPanel(), "Backward 22 66.7%", "Stage 3 24 72.7%")
	if hits := u.ask(model.Query{Name: "search", Values: map[string]string{"pattern": "^B3 "}}); hits.Count != 4 {
		t.Errorf("%d hits", hits.Count)
	}
}

func TestRankingHeedsTheCapAndLeadsToEachSchedule(t *testing.T) {
	u := open(t, oneFOneB())
	u.ask(u.filled("design", "memory_cap", "4"))
	ranking := u.ask(model.Query{Name: "ranking"}).Panels[0]
	wantText(t, ranking, "memory ZB-V 2 25.5 0.0625 4 ZB-H1 1 27 0.1250 4", "cap DualPipe 1 26 0.0833 5", "GPipe 1 33 0.3750 8")
	u.ask(u.filled("beneath", "gpipe", "1"))
	for _, row := range slices.Concat(ranking.Blocks[1].Rows, ranking.Blocks[2].Rows) {
		if row.Ask != nil {
			if u.ask(model.Query{Name: row.Ask.Query, Values: row.Ask.Values}); u.own.name != row.Cells[0] || u.own.outcome() != row.Cells[2] {
				t.Errorf("%v leads to %s with %v", row.Cells, u.own.name, u.own.End)
			}
			if groups := u.picture().Groups; u.design.Method != schedule.GPipe && groups[1].Name != "GPipe: 33" {
				t.Errorf("beneath %s stands %q", u.own.name, groups[1].Name)
			}
		}
	}
}

func TestAWrittenOrderIsCompared(t *testing.T) {
	source := oneFOneB()
	source.UseMethod(schedule.DualPipeV)
	source.Micros = 10
	order := source.ComputeOrder()
	written, err := schedule.NewWritten(order.Blocks, order.First)
	if err != nil {
		t.Fatal(err)
	}
	u, other := open(t, oneFOneB()), open(t, written).ask(model.Query{Name: "profile"}).Text
	wantText(t, u.ask(model.Query{Name: "compare", Values: map[string]string{"name": "b.csv", "profile": other}}).Panels[0], "End time 33 66 -33")
	if picture := u.picture(); picture.End != 66 || picture.Groups[1].Name != "b.csv: 66" {
		t.Errorf("the picture ends at %v", picture.End)
	}
	if u.ask(model.Query{Name: "uncompare"}); u.picture().End != 33 {
		t.Error("the other schedule is still drawn")
	}
	if _, err := u.try(model.Query{Name: "compare", Values: map[string]string{"profile": `{"End": 1}`}}); err == nil {
		t.Error("a profile of another kind is taken")
	}
}

func TestModesPlaceBlocks(t *testing.T) {
	design := oneFOneB()
	design.Transfers, design.Values[schedule.CommTime] = schedule.Blocking, schedule.Scalar(0.5)
	u := open(t, design)
	for _, c := range []struct {
		mode, equal string
		end         float64
	}{{"joint", "0", 24 + 32*0.5}, {"joint", "1", 16 + 32*0.5}, {"compact", "0", 24}, {"compact", "1", 16}, {"timeline", "0", u.own.End}} {
		if u.ask(u.filled("drawing", "mode", c.mode, "equal_width", c.equal)); u.picture().End != c.end {
			t.Errorf("%v: the picture ends at %v", c, u.picture().End)
		}
	}
}

func TestEveryPictureIsWholeAndCanBeClicked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := open(t, scheduletest.Design(t))
		u.ask(u.filled("drawing", "mode", rapid.SampledFrom(modes).Draw(t, "mode"), "equal_width", rapid.SampledFrom([]string{"0", "1"}).Draw(t, "equal")))
		picture, s, blocks := u.picture(), u.own, 0
		for _, track := range picture.AllTracks() {
			ends := map[int]float64{}
			for lane, span := range picture.Exact(track, math.Inf(-1), math.Inf(1)) {
				if span.Start < ends[lane] {
					t.Fatalf("on %s, %+v starts before %v", track.Name, span, ends[lane])
				}
				place, event := picture.Place(track, span), model.Event{}
				if ends[lane] = span.End; track.Counter == nil {
					id := s.First[place.Row] + span.Item
					first, end := s.Cell(id)
					if u.Annotate(place, &event); first != id || s.Ran(id) && event.End != s.Ends[id] || event.Attrs[2].Value != int(span.Number) {
						t.Fatalf("%+v is exported as %+v", span, event)
					}
					blocks += int(end - first)
				}
				if span.Item%7 == 0 {
					u.ask(model.Query{Name: "details", Place: &place})
					u.ask(model.Query{Name: "details", Place: &panel.Place{Row: place.Row, Item: timeline.Gap, Start: span.End, End: span.End + 0.01}})
				}
			}
		}
		if blocks != len(s.Blocks) && !strings.Contains(picture.Caption, "left out") {
			t.Fatalf("%d of %d blocks are drawn", blocks, len(s.Blocks))
		}
		if alarms, _ := picture.Flows(0, picture.End, 1<<20, func(f *timeline.Flow) bool { return f.Alarming }); len(alarms) != len(s.cycle) {
			t.Fatalf("%d red arrows for %d waits", len(alarms), len(s.cycle))
		}
		stray := panel.Place{Row: rapid.Int().Draw(t, "row"), Item: rapid.Int().Draw(t, "item")}
		u.ask(model.Query{Name: "details", Place: &stray})
		u.ask(model.Query{Name: "search", Place: &stray, Values: map[string]string{"pattern": "F0"}})
	})
}
