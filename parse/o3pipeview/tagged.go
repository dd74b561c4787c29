package o3pipeview

import "stagelight/model/pipeline"

// BOOM prints each record when its event happens, tagged with the op's sequence
// number, and prints nothing when an op is squashed.

const (
	// keptTagged is how many ops stay open for further records. It is well above what
	// a core has in flight.
	keptTagged = 1 << 12
	// maxTagged bounds the ops that stay open because nothing after them has retired.
	maxTagged = 1 << 16
)

// taggedOps holds the ops whose records are interleaved.
type taggedOps struct {
	byNumber map[int64]*op
	queue    []*op // in order of fetch
	retired  int64 // the number of the op that retired last
}

func (p *parser) openTagged(h *heading) {
	t := &p.tagged
	if t.byNumber == nil {
		t.byNumber = map[int64]*op{}
	}
	o := p.newOp(h)
	t.byNumber[o.number], t.queue = o, append(t.queue, o)
	if len(t.queue) >= 2*keptTagged && (t.queue[keptTagged].number <= t.retired || len(t.queue) >= maxTagged) {
		p.releaseTagged(len(t.queue) - keptTagged)
	}
}

// releaseTagged closes all but the newest ops. Retirement is in order, so an op
// that it has passed over was squashed.
func (p *parser) releaseTagged(keep int) {
	t := &p.tagged
	old := t.queue[:len(t.queue)-keep]
	for _, o := range old {
		if o.fate == pipeline.Unfinished && o.number < t.retired {
			o.fate = pipeline.Flushed
		}
		if t.byNumber[o.number] == o {
			delete(t.byNumber, o.number)
		}
		p.admit(o)
	}
	t.queue = append(t.queue[:0], t.queue[len(old):]...)
}
