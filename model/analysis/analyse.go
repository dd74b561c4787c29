package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

// Options steer [Analyse]. The zero value takes the whole trace and guesses the rest.
type Options struct {
	// Roles overrides guessed roles, by index into [pipeline.Names.Kinds].
	Roles map[int32]Role
	// Width is the number of ops that a thread can retire in a cycle. It is raised
	// to the most that are seen.
	Width int
	// From and To choose the cycles [From, To), if To is the greater.
	From, To int64
}

// The keys of the form whose query is "analyse".
const (
	widthKey   = "width"
	rolePrefix = "role."
)

// ParseOptions reads the values of the form in the panel "Top-down".
func ParseOptions(values map[string]string) (Options, error) {
	width, err := formNumber(values[widthKey], "the retire width", 1<<16)
	if err != nil {
		return Options{}, err
	}
	options := Options{Roles: map[int32]Role{}, Width: int(width)}
	for key, value := range values {
		index, ok := strings.CutPrefix(key, rolePrefix)
		if !ok {
			continue
		}
		kind, err := formNumber(index, "a stage's number", pipeline.MaxRows)
		if err != nil {
			return Options{}, err
		}
		role := slices.Index(roleNames, value)
		if role < 0 {
			return Options{}, fmt.Errorf("%q is no role: choose among %s", value, strings.Join(roleNames, ", "))
		}
		options.Roles[int32(kind)] = Role(role)
	}
	return options, nil
}

// formNumber reads a field in which nothing means 0.
func formNumber(value, what string, most int64) (int64, error) {
	if value = strings.TrimSpace(value); value == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(value, 10, 64)
	if err != nil || n < 0 || n > most {
		return 0, fmt.Errorf("%s must be a whole number from 0 to %s, not %q", what, panel.Int(most), value)
	}
	return n, nil
}

// A Result says where the cycles of a trace, or of a range of it, went.
type Result struct {
	*ledger
	latencies latencies
	ranked    []*site
	options   Options
}

// Analyse reads a trace once or, for a range, the chunks around it.
func Analyse(trace *pipeline.Trace, options Options, progress Progress) (*Result, error) {
	r := &Result{options: options, ledger: wholeLedger(trace, options.Roles)}
	r.shape.width = max(r.shape.width, options.Width)
	spans := []rowSpan{{0, trace.Rows()}}
	if r.isRange() {
		r.from, r.to = min(max(options.From, r.from), r.to), max(min(options.To, r.to), r.from)
		spans = spansAround(trace, r.from, r.to)
	} else {
		r.latencies = latencies{summer: newStaySummer(trace), stages: make([]histogram, len(trace.Kinds))}
	}
	err := eachChunk(trace, spans, progress, func(first, end int) {
		ops := r.scanner.From(first)[:end-first]
		for i := range ops {
			if r.add(&ops[i]); ops[i].Fate == pipeline.Retired && !r.isRange() {
				r.latencies.add(r.ledger, &ops[i])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	r.ranked = r.sites.ranked()
	return r, nil
}

// spansAround returns the rows that touch a range, with a margin that holds the
// retirements just before and after it. Ops that never end do not draw their rows in.
func spansAround(trace *pipeline.Trace, from, to int64) []rowSpan {
	const margin = 1024
	var spans []rowSpan
	add := func(first, end int) { spans = extend(spans, max(first-margin, 0), min(end+margin, trace.Rows())) }
	eachLeaf(trace, func(b pipeline.Bin) bool { return b.Start <= to && b.End >= from }, func(b pipeline.Bin) {
		add(int(b.Row), int(b.Row+b.Rows))
	})
	if len(spans) == 0 {
		add(trace.RowAt(from), trace.RowAt(from))
	}
	return spans
}

func (r *Result) isRange() bool { return r.options.From < r.options.To }

// cycles returns the length of what was analysed.
func (l *ledger) cycles() int64 {
	end := min(l.to, l.trace.End)
	if end == l.trace.End && l.trace.Clock().Period > 0 {
		end = l.lastDone // as in the summary: stores that drain afterwards are no part of the run
	}
	return max(end-l.from, 0)
}

// Options returns the options in force, with the width that was found. Ranges
// that are analysed with those of the whole trace have shares that compare with its.
func (r *Result) Options() Options {
	options := r.options
	options.Width = r.shape.width
	return options
}

// Titles are those of the panels of a whole trace.
var Titles = []string{"Hot spots", "Stages", "Top-down", "Counts"}

// Panels returns the panels with [Titles] or, for a range, "Range".
func (r *Result) Panels() []panel.Panel {
	if r.isRange() {
		return []panel.Panel{r.rangePanel()}
	}
	return []panel.Panel{r.hotSpotsPanel(), r.stagesPanel(), r.topDownPanel(), r.countsPanel()}
}

// panelOf makes a panel that is about retired ops.
func (r *Result) panelOf(title string, blocks ...panel.Block) panel.Panel {
	if r.ops[pipeline.Retired] == 0 {
		blocks = []panel.Block{panel.Text("", "No op retires in this trace, so there is nothing to measure.")}
	}
	return panel.Panel{Title: title, Blocks: withoutEmpty(blocks...)}
}

func (r *Result) rangePanel() panel.Panel {
	const mostSites = 5
	facts := panel.Facts("", "Cycles", panel.Int(r.cycles())+" ("+panel.Int(r.from)+" to "+panel.Int(r.from+r.cycles())+")")
	facts.Add("Retired", panel.Int(r.ops[pipeline.Retired])).Place = r.firstOp[pipeline.Retired].at()
	facts.Add("Flushed", r.flushedOps()).Place = r.longest.at()
	facts.Add("IPC", r.ipc())
	sites := r.siteTable(mostSites)
	sites.Title = "Costliest instructions"
	return panel.Panel{Title: "Range", Blocks: withoutEmpty(facts, r.slotTable(), sites)}
}

func (l *ledger) ipc() string { return ratio(float64(l.ops[pipeline.Retired]), float64(l.cycles()), 3) }

func (r *Result) flushedOps() string {
	if r.flushes == 0 {
		return panel.Int(r.ops[pipeline.Flushed])
	}
	return panel.Int(r.ops[pipeline.Flushed]) + " in " + countFlushes(r.flushes)
}
