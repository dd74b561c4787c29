package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model"
	"stagelight/model/pipeline"
	"stagelight/model/search"
	"stagelight/parse/parsetest"
)

func analysed(trace *pipeline.Trace, options Options) *Result {
	return must(Analyse(trace, options, nil))
}

func TestPlantedCausesHeadTheTable(t *testing.T) {
	for name, c := range map[string]struct {
		plant func(body []step)
		want  []string
		lost  category
	}{
		"slow load": {func(body []step) { body[0].execute = 30 }, []string{
			"Instruction|0x1000 lw a0, 0(a1)", "Why|3,000 cycles in X (back end)", "0x1000|3,000|1,000|0|8.0",
			"X|4,000|1.8|31", "17–32|100|2.5%", "36|36|35 1000: lw a0, 0(a1) / longest in X", "36|40|30 1000: lw a0, 0(a1) / in X",
		}, backEnd},
		"mispredicted branch": {func(body []step) { body[3].flushes = 30 }, []string{
			"Instruction|0x100c bne a1, a3", "Why|2,970 cycles recovering from flushes", "causing 100 flushes of 3,000 ops",
			"Mispredicted|100 \nShare of those retired|10.0% \nPer 1,000 retired ops|25.00 \nOps flushed|3,000",
		}, squashed},
		"slow fetch": {func(body []step) { body[2].fetch = 30 }, []string{"Instruction|0x1008 sd", "Why|3,000 cycles in F (front end)"}, frontEnd},
	} {
		t.Run(name, func(t *testing.T) {
			r := analysed(run(loop(1000, func(round int, body []step) {
				if round%10 == 9 {
					c.plant(body)
				}
			})), Options{})
			expect(t, dump(r.Panels()...), c.want...)
			if parts, all := r.parts(); parts[retiring].slots != 4000 || parts[c.lost].slots < all-4000-4 {
				t.Errorf("slots: %+v", parts)
			}
		})
	}
}

func TestALongWaitAfterAFlushIsTheFrontEnds(t *testing.T) {
	trace := short("I,0,0,0|L,0,0,1000: beq|S,0,0,F|I,1,1,0|C,1|R,0,0,0|R,1,0,1|C,100|I,2,2,0|L,2,0,2000: add|S,2,0,F|C,1|R,2,1,0")
	expect(t, dump(analysed(trace, Options{}).Panels()...), "add / 93 cycles waiting to be fetched", "beq / 7 cycles recovering from flushes")
}

func TestEditedRolesMoveTheBlame(t *testing.T) {
	trace := run(loop(10, func(round int, body []step) { body[0].execute = int64(round) }))
	values := map[string]string{}
	for _, field := range analysed(trace, Options{}).rolesForm().Form.Fields {
		if values[field.Key] = field.Value; field.Label == "X" {
			values[field.Key] = "front end"
		}
	}
	values[widthKey] = "2"
	expect(t, dump(analysed(trace, must(ParseOptions(values))).Panels()...), "Why|45 cycles in X (front end)", "Retiring|22.6%|20", "Back end|0.0%")
	for _, bad := range []map[string]string{{widthKey: "-1"}, {"role.0": "middle"}, {"role.x": "ignored"}} {
		if _, err := ParseOptions(bad); err == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}

func TestGuessedRoles(t *testing.T) {
	for _, stages := range []string{ // the bar ends the front end
		"Np F Pd Dc Rn | Ds Sc Is Rr X Mt Ma Rw Cm", "F Dc Rn | Ds Is Cm Rt", "F Dc | Ds Is Cm Rt", "F Rn | D Sc I X Wb Cm",
		"F | D E W", "IF1 IF2 | ID EX MEM WB", "F Dc Rn | Sc Is Ag Xm Wb Cm", "INQ | FE0 ROB",
	} {
		log, want := "I,0,0,0|S,0,1,stl", []Role{Ignored}
		for role, names := range strings.Split(stages, "|") {
			for name := range strings.FieldsSeq(names) {
				log, want = log+"|S,0,0,"+name+"|C,1", append(want, FrontEnd+Role(role))
			}
		}
		if got := guessShape(short(log+"|R,0,0,0"), nil).roles; !slices.Equal(got, want) {
			t.Errorf("%s: got %v", stages, got)
		}
	}
}

func TestRealTraces(t *testing.T) {
	for name, want := range map[string][]string{
		"rsd-dhrystone.log.gz": {
			"Ops fetched|4,041", "Retired|3,626", "Flushed|374", "Unfinished|41", "Cycles|4,542", "IPC|0.798", "Flushes|33",
			"Instruction|0x21dc bne", "Retiring|39.9%",
		},
		"gem5-x86-window.txt.gz":      {"Retired|734", "Flushed|1,853", "Cycles|6,098", "Instruction|0x41570c MOV_R_M : ld", "Mispredicted|36"},
		"bluespec-stuck-core.log.gz":  {"Nothing retires in the last 9,788 cycles", "Retired|42"},
		"bluespec-torn-lines.log.gz":  {"Retired|393"},
		"pycircuit-fastfwd.konata.gz": {"on thread", "Retired|4,928"},
	} {
		trace := realTrace(t, name)
		panels := analysed(trace, Options{}).Panels()
		expect(t, dump(panels...), want...)
		checkPanels(t, trace, panels...)
	}
}

func TestTotalsEqualBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trace := drawTrace(t, true)
		type sums struct{ retired, latency, worst, flushes int64 }
		want, before, flushing := map[string]sums{}, map[int32]string{}, map[int32]bool{}
		for row := range trace.Rows() {
			op := trace.Op(row)
			key := fmt.Sprint(op.Thread, " 0x", strings.TrimLeft(trace.Label(row)[:3], "0"), trace.Label(row)[3:4])
			switch s, cause := want[key], want[before[op.Thread]]; {
			case op.Fate == pipeline.Retired:
				want[key] = sums{s.retired + 1, s.latency + op.Done - op.Born, max(s.worst, op.Done-op.Born), s.flushes}
			case op.Fate == pipeline.Flushed && !flushing[op.Thread]:
				cause.flushes++
				want[before[op.Thread]] = cause
			}
			if flushing[op.Thread] = op.Fate == pipeline.Flushed; op.Fate != pipeline.Flushed {
				before[op.Thread] = key
			}
		}
		r := analysed(trace, Options{})
		for _, s := range r.sites.list {
			key := fmt.Sprint(s.thread, " ", s.pc)
			if got := (sums{s.ops[pipeline.Retired], int64(s.latency), s.slowest.value, s.flushes}); got != want[key] {
				t.Fatalf("%s: got %+v, want %+v", key, got, want[key])
			}
		}
		checkPanels(t, trace, r.Panels()...)
	})
}

func TestRangesAddUpToTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trace := drawTrace(t, false)
		whole, cut := analysed(trace, Options{}), rapid.Int64Range(trace.Start, trace.End).Draw(t, "cut")
		figures := func(r *Result) (f [8]float64) {
			parts, _ := r.parts()
			for i, p := range parts {
				f[i] = p.slots
			}
			f[4], f[5], f[6] = float64(r.ops[pipeline.Retired]), float64(r.ops[pipeline.Flushed]), float64(r.flushes)
			for _, s := range r.sites.list {
				f[7] += float64(s.held)
			}
			return f
		}
		left := figures(whole)
		for _, span := range [][2]int64{{trace.Start - 9, cut}, {cut, trace.End + 9}} {
			options := whole.Options()
			options.From, options.To = span[0], span[1]
			part := analysed(trace, options)
			checkPanels(t, trace, part.Panels()...)
			for i, f := range figures(part) {
				left[i] -= f
			}
		}
		if left != [8]float64{} {
			t.Fatalf("the ranges miss %v", left)
		}
	})
}

func TestARangeReadsLittle(t *testing.T) {
	trace, chunks := run(loop(10_000, nil)), 0
	r := must(Analyse(trace, Options{From: 20_000, To: 20_100}, func(float64) error { chunks++; return nil }))
	expect(t, dump(r.Panels()...), "Cycles|100 (20,000 to 20,100)", "Retired|100", "IPC|1.000", "Retiring|100.0%")
	if chunks > 4 {
		t.Errorf("%d chunks were read", chunks)
	}
}

// awkward has an op with very many stages, each of its own name, and more labels than are told apart.
func awkward() *pipeline.Trace {
	stored := &model.Memory{}
	b := pipeline.NewBuilder(stored)
	for row := range int64(maxSites + 100) {
		op := b.Add(row, 0, b.Thread([]byte("0")), row)
		b.Write(op, pipeline.Label, fmt.Appendf(nil, "sw %d", row))
		for i := int64(0); row == 0 && i < 100_000; i++ {
			id, _ := b.Stage([]byte("0"), fmt.Append(nil, "s", i))
			b.Start(op, id, i*9)
		}
		b.Finish(op, pipeline.Retired, 0, 1_000_000+row)
	}
	b.Close(2_000_000)
	return parsetest.Trace(stored)
}

func TestAwkwardShapes(t *testing.T) {
	large := awkward()
	expect(t, dump(analysed(large, Options{}).Panels()...), "Stores \nFetched|131,172", "Only the first 131,072")
	for _, trace := range []*pipeline.Trace{large, short(""), short("I,0,0,0"), short("I,0,0,0|R,0,0,0"), short("I,0,0,0|S,0,0,F|C,5|R,0,0,1")} {
		checkPanels(t, trace, analysed(trace, Options{}).Panels()...)
		checkPanels(t, trace, analysed(trace, Options{From: -5, To: 3}).Panels()...)
		checkPanels(t, trace, must(Compare(trace, run(loop(2, nil)), nil)).Panel)
		must(Compare(run(loop(2, nil)), trace, nil))
		must(Counters(trace, 0, -5, 9, 4, nil))
		if rows := must(Filter(trace, Criteria{}, model.Discard, nil)); len(rows) != trace.Rows() {
			t.Errorf("%d of %d rows pass no filter", len(rows), trace.Rows())
		}
	}
}

func TestProgressStopsEveryPass(t *testing.T) {
	trace, stop := run(loop(3000, nil)), errors.New("stop")
	halfway := func(share float64) error {
		if share > 0.5 {
			return stop
		}
		return nil
	}
	second := func(_ any, err error) error { return err }
	for i, err := range []error{
		second(Analyse(trace, Options{}, halfway)), second(Search(trace, must(search.Compile("x")), 0, trace.Rows(), halfway)),
		second(Filter(trace, Criteria{}, model.Discard, halfway)), second(FindID(trace, -1, halfway)), second(FindRetired(trace, -1, halfway)),
		second(Counters(trace, 0, 0, trace.End, 9, halfway)), second(Compare(trace, trace, halfway)),
	} {
		if !errors.Is(err, stop) {
			t.Errorf("pass %d gave %v", i, err)
		}
	}
}
