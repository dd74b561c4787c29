package timeline

import (
	"iter"
	"sort"

	"stagelight/model"
	"stagelight/model/wire"
)

// A Timeline is the reading side of a [Builder].
type Timeline struct {
	Header
	Styles []Style
	Groups []Group

	flows, alarms []chunkRef
	blobs         model.Blobs
	scratch       []byte
	spanCache     model.Cache[[]Span]
	flowCache     model.Cache[[]Flow]
}

func (t *Timeline) load(blob int) wire.Reader {
	t.scratch = t.blobs.Load(t.scratch, model.BlobID(blob))
	return t.scratch
}

// Spans yields, a run at a time, the spans of a lane that touch [from, to]. Those
// shorter than grain may be merged; a grain of 0 gives all as they are.
func (t *Timeline) Spans(lane Lane, from, to, grain float64) iter.Seq[[]Span] {
	return func(yield func([]Span) bool) {
		var chunks []chunkRef
		for _, l := range lane.levels {
			if l.grain <= grain {
				chunks = l.chunks
			}
		}
		for _, c := range chunks[sort.Search(len(chunks), func(i int) bool { return chunks[i].end >= from }):] {
			if c.start > to {
				return
			}
			spans := t.spanCache.Get(int(c.blob))
			spans = spans[sort.Search(len(spans), func(i int) bool { return spans[i].End >= from }):]
			if !yield(spans[:sort.Search(len(spans), func(i int) bool { return spans[i].Start > to })]) {
				return
			}
		}
	}
}

// Flows returns the flows that touch [from, to]. If there are more than most, it
// returns only the alarming ones, and false.
func (t *Timeline) Flows(from, to float64, most int) (flows []Flow, all bool) {
	collect := func(chunks []chunkRef) bool {
		var touched []int
		for _, c := range chunks {
			if c.start <= to && c.end >= from {
				touched = append(touched, int(c.blob))
			}
		}
		if len(touched) > most/chunkSize+8 {
			return false
		}
		before := len(flows)
		for _, blob := range touched {
			for _, f := range t.flowCache.Get(blob) {
				if min(f.From.Time, f.To.Time) <= to && max(f.From.Time, f.To.Time) >= from {
					flows = append(flows, f)
				}
			}
		}
		return len(flows)-before <= most
	}
	if all = collect(t.flows); !all {
		flows = flows[:0]
	}
	collect(t.alarms)
	return flows, all
}
