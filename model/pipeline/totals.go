package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
)

// Totals is the [model.Document] of a trace.
type Totals struct {
	Names
	Ops, Retired, Flushed int
	Dependencies          int
	First                 int64 // when the earliest op was born
	Last                  int64 // where the clock stopped
	Clock                 Clock // zero unless the log is in ticks
	lastTick              int64
}

// WithPeriod returns the totals as they are at another number of ticks per cycle,
// as after [Trace.SetPeriod]. It returns t itself for 0, or if the log has no ticks.
func (t *Totals) WithPeriod(ticks int64) *Totals {
	if ticks <= 0 || t.Clock.Period == 0 {
		return t
	}
	restated := *t
	restated.Clock.Period = ticks
	restated.Last = restated.Clock.Cycle(t.lastTick)
	return &restated
}

// Summary is the JSON form of [Totals].
type Summary struct {
	model.Head
	Ops          int      `json:"ops"`
	Retired      int      `json:"retired"`
	Flushed      int      `json:"flushed"`
	Unfinished   int      `json:"unfinished"`
	FirstCycle   *int64   `json:"first_cycle"` // null without ops
	LastCycle    int64    `json:"last_cycle"`
	Threads      []any    `json:"threads"` // numbers in order, then names
	Dependencies int      `json:"dependencies"`
	IPC          *float64 `json:"ipc"` // null where no time passes

	TicksPerCycle int64 `json:"ticks_per_cycle,omitzero"` // only for logs in ticks
}

// Summary implements [model.Document].
func (t *Totals) Summary(head model.Head) any { return t.summary(head) }

func (t *Totals) summary(head model.Head) Summary {
	s := Summary{
		Head: head, Ops: t.Ops, Retired: t.Retired, Flushed: t.Flushed, Unfinished: t.Ops - t.Retired - t.Flushed,
		LastCycle: t.Last, Threads: sortThreads(t.Threads), Dependencies: t.Dependencies, TicksPerCycle: t.Clock.Period,
	}
	if t.Ops > 0 {
		s.FirstCycle = &t.First
		if t.Last > t.First {
			s.IPC = new(float64(t.Retired) / float64(t.Last-t.First))
		}
	}
	return s
}

func sortThreads(names []string) []any {
	var numbers []int64
	var words []string
	for _, name := range names {
		if n, err := strconv.ParseInt(name, 10, 64); err == nil {
			numbers = append(numbers, n)
		} else {
			words = append(words, name)
		}
	}
	slices.Sort(numbers)
	slices.Sort(words)
	sorted := make([]any, 0, len(names))
	for _, n := range numbers {
		sorted = append(sorted, n)
	}
	for _, word := range words {
		sorted = append(sorted, word)
	}
	return sorted
}

// Panels implements [model.Document].
func (t *Totals) Panels() []panel.Panel {
	s := t.summary(model.Head{})
	share := func(n int) string { return panel.Int(n) + " (" + panel.Percent(float64(n), float64(s.Ops)) + ")" }
	cycles, ipc := "–", "–"
	if s.FirstCycle != nil {
		cycles = panel.Int(t.First) + " to " + panel.Int(t.Last)
	}
	if s.IPC != nil {
		ipc = strconv.FormatFloat(*s.IPC, 'f', 3, 64)
	}
	const mostThreads = 32
	var threads []string
	for _, thread := range s.Threads[:min(len(s.Threads), mostThreads)] {
		threads = append(threads, fmt.Sprint(thread))
	}
	if len(s.Threads) > mostThreads {
		threads = append(threads, "and "+panel.Int(len(s.Threads)-mostThreads)+" more")
	}
	facts := panel.Facts("",
		"Ops", panel.Int(s.Ops),
		"Retired", share(s.Retired),
		"Flushed", share(s.Flushed),
		"Unfinished", share(s.Unfinished),
		"Cycles", cycles,
		"IPC", ipc,
		"Thread ids", cmp.Or(strings.Join(threads, ", "), "–"),
		"Lanes", panel.Int(len(t.Lanes)),
		"Dependencies", panel.Int(s.Dependencies),
	)
	if t.Clock.Period > 0 {
		facts.Add("Ticks per cycle", panel.Int(t.Clock.Period))
		facts.Add("First tick", panel.Int(t.Clock.Origin))
	}
	return []panel.Panel{{Title: "Summary", Blocks: []panel.Block{facts}}}
}
