package analysis

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

const mostHistograms = 32

// A stay is all the time that one op spent in stages of one kind. Some cores
// start the same stage anew in every cycle of a stall, so single stages say little.
type stay struct {
	cycles int64
	kind   int32
	first  int32 // index into the op's stages
}

// A staySummer adds up an op's stages by kind.
type staySummer struct {
	slots []int32 // by kind: where it was last put in stays
	stays []stay
}

func newStaySummer(trace *pipeline.Trace) staySummer {
	return staySummer{slots: make([]int32, len(trace.Kinds))}
}

// of returns the stays of an op, valid until the next call.
func (m *staySummer) of(trace *pipeline.Trace, op *pipeline.Op) []stay {
	stays := m.stays[:0]
	for i := range op.Stages {
		s := &op.Stages[i]
		cycles := trace.StageEnd(op, *s) - s.Start
		if slot := int(m.slots[s.Kind]); slot < len(stays) && stays[slot].kind == s.Kind {
			stays[slot].cycles += cycles
		} else {
			m.slots[s.Kind] = int32(len(stays))
			stays = append(stays, stay{cycles, s.Kind, int32(i)})
		}
	}
	m.stays = stays
	return stays
}

type bucket struct {
	ops   int64
	worst peak
}

// A histogram has buckets for 0, 1, 2, 3 to 4, 5 to 8 cycles, and so on.
type histogram struct {
	buckets []bucket
	cycles  float64
}

func (h *histogram) add(cycles int64, row, item int) {
	index := 0
	if cycles > 0 {
		index = bits.Len64(uint64(cycles-1)) + 1
	}
	for index >= len(h.buckets) {
		h.buckets = append(h.buckets, bucket{})
	}
	h.buckets[index].ops++
	h.buckets[index].worst.offer(cycles, row, item)
	h.cycles += float64(cycles)
}

func (h *histogram) ops() (n int64) {
	for _, b := range h.buckets {
		n += b.ops
	}
	return n
}

func (h *histogram) table(title string) panel.Block {
	table, all := panel.Table(title, "Cycles", "#Ops", "#Share"), float64(h.ops())
	for i, b := range h.buckets {
		if b.ops == 0 {
			continue
		}
		name := strconv.Itoa(i)
		if i > 2 {
			name = panel.Int(int64(1)<<(i-2)+1) + "–" + panel.Int(int64(1)<<(i-1))
		}
		row := table.Add(name, panel.Int(b.ops), panel.Percent(float64(b.ops), all))
		row.Bar, row.Place = float64(b.ops)/all, b.worst.at()
	}
	return table
}

// latencies gathers how long retired ops took.
type latencies struct {
	summer  staySummer
	stages  []histogram // by kind
	slowest ranking
}

func (l *latencies) add(book *ledger, op *pipeline.Op) {
	stays := l.summer.of(book.trace, op)
	for _, s := range stays {
		l.stages[s.kind].add(s.cycles, op.Row, int(s.first))
	}
	if !l.slowest.admits(op.Done - op.Born) {
		return
	}
	longest := stay{kind: int32(fetchedLate), first: panel.WholeRow}
	for _, s := range stays {
		if s.cycles > longest.cycles && book.shape.roles[s.kind] != Ignored {
			longest = s
		}
	}
	place := panel.Place{Row: op.Row, Item: int(longest.first)}
	l.slowest.insert(notable{op.Done - op.Born, op.Born, place, op.ID, reason(longest.kind), string(book.sites.label)})
}

func (r *Result) stagesPanel() panel.Panel {
	stages := r.latencies.stages
	var kinds []int
	for kind := range stages {
		if len(stages[kind].buckets) > 0 {
			kinds = append(kinds, kind)
		}
	}
	summary := panel.Table("Cycles per retired op", "Stage", "#Ops", "#Mean", "#Worst")
	if len(kinds) > mostHistograms {
		summary.Text = "The " + panel.Int(mostHistograms) + " of " + panel.Count(len(kinds), "stage") + " that take the most time."
		slices.SortFunc(kinds, func(a, b int) int { return cmp.Or(cmp.Compare(stages[b].cycles, stages[a].cycles), a-b) })
		kinds = kinds[:mostHistograms]
		slices.Sort(kinds)
	}
	var most float64
	for _, kind := range kinds {
		most = max(most, stages[kind].cycles)
	}
	var histograms []panel.Block
	for _, kind := range kinds {
		h, name := &stages[kind], stageName(&r.trace.Names, int32(kind))
		worst := h.buckets[len(h.buckets)-1].worst
		row := summary.Add(name, panel.Int(h.ops()), ratio(h.cycles, float64(h.ops()), 1), panel.Int(worst.value))
		row.Bar, row.Place = share(h.cycles, most), worst.at()
		if len(h.buckets) > 2 || h.buckets[0].ops > 0 { // else the summary has said it all: always one cycle
			histograms = append(histograms, h.table("Time in "+name))
		}
	}
	summary.Sortable = true

	slowest := r.rankingTable("Slowest ops", r.latencies.slowest, func(why reason) string {
		if why < 0 {
			return ""
		}
		return "longest in " + stageName(&r.trace.Names, int32(why))
	})
	gaps := r.rankingTable("Longest waits for a retirement", r.gaps, r.explain)
	return r.panelOf("Stages", append([]panel.Block{summary, gaps, slowest}, histograms...)...)
}

func (r *Result) rankingTable(title string, ops ranking, explain func(reason) string) panel.Block {
	table := panel.Table(title, "#Op", "#From cycle", "#Cycles")
	for _, op := range ops {
		row := table.Add(strconv.FormatInt(op.id, 10), panel.Int(op.at), panel.Int(op.cycles))
		row.Note = joinNote(oneLine(op.label), explain(op.reason))
		row.Bar, row.Place = share(float64(op.cycles), float64(ops[0].cycles)), &op.place
	}
	return table
}
