package sequence

import (
	"slices"

	"stagelight/model"
	"stagelight/model/pim"
)

// A builder turns matched transfers into items as they come.
type builder struct {
	program *pim.Program
	diagram *Diagram
	streams []stream  // one for each core of the program
	shown   []*stream // by column
	notes   notebook
	skyline skyline

	// The latest arrow stays open, since the next transfer may join it. The
	// notes that follow it at its two ends wait with it.
	open      Item
	following [2]Item
}

func newBuilder(program *pim.Program) *builder {
	b := &builder{program: program, diagram: &Diagram{}, streams: make([]stream, len(program.Cores))}
	for i := range b.streams {
		b.streams[i] = stream{Core: &program.Cores[i], index: i, column: Edge, pc: -1}
	}
	b.notes = newNotebook(b.diagram)
	b.skyline = skyline{{}}
	return b
}

// begin adds the lifelines and the notes that come before any transfer.
func (b *builder) begin() {
	for i := range b.streams {
		b.advance(&b.streams[i])
	}
	// Notes of neighbouring columns do not fit side by side, so they take two rows.
	var rows [2][]*stream
	for _, s := range b.shown {
		b.diagram.Lifelines = append(b.diagram.Lifelines, Lifeline{s.ID, Edge, Edge})
		s.wakes = int32(slices.IndexFunc(s.Code, func(in pim.Instr) bool { return in.Op != pim.Sldi }))
		if s.work != noNote {
			row := &rows[0]
			if n := len(*row); n > 0 && (*row)[n-1].column == s.column-1 {
				row = &rows[1]
			}
			*row = append(*row, s)
		}
	}
	for _, s := range slices.Concat(rows[:]...) {
		b.place(s.note())
	}
}

// note returns the note for the work before the head of a stream. Its Kind is
// Work only if there is one to show.
func (s *stream) note() Item {
	if s == nil || s.column == Edge || s.work == noNote {
		return Item{}
	}
	over := End{s.ID, s.column, s.after + 1, s.pc - 1}
	return Item{Kind: Work, From: over, To: over, Note: s.work}
}

// arrow returns an arrow for the head of s, with no instruction at its other end yet.
func (s *stream) arrow(peer *stream) (item Item, sender, receiver *stream) {
	in := s.head()
	item = Item{Count: 1, Bytes: int64(in.Size()), From: End{s.ID, s.column, s.pc, s.pc}, To: End{in.Peer(), Edge, -1, -1}}
	if peer != nil {
		item.To.Column = peer.column
	}
	if in.Op == pim.Send {
		return item, s, peer
	}
	item.From, item.To = item.To, item.From
	return item, peer, s
}

// transfer takes the heads of two streams, of which peer is nil for a core that is not in the program.
func (b *builder) transfer(s, peer *stream) {
	if peer != nil && s.head().Op == pim.Recv {
		s, peer = peer, s
	}
	item, sender, receiver := s.arrow(peer)
	if peer != nil {
		item.To.First, item.To.Last = peer.pc, peer.pc
		if s.head().Size() != peer.head().Size() {
			item.Kind = Mismatch
			if b.diagram.faults == nil {
				b.diagram.faults = []string{s.describe() + " differs in size from " + peer.describe()}
			}
		}
	}
	visible := item.From.Column != Edge || item.To.Column != Edge
	if visible && b.joins(&item, sender, receiver) {
		b.open.Count++
		b.open.Bytes += item.Bytes
		b.open.From.Last, b.open.To.Last = item.From.Last, item.To.Last
	} else if visible {
		b.flush()
		b.open = item
	}
	b.advance(s)
	if peer != nil {
		b.advance(peer)
	}
	if visible {
		b.following = [2]Item{sender.note(), receiver.note()}
	}
}

// joins reports whether a transfer continues the open arrow. Transfers from a
// core that is not in the program never do.
func (b *builder) joins(item *Item, sender, receiver *stream) bool {
	open := &b.open
	follows := func(s *stream, end End) bool { return s.after == end.Last && s.work == noNote }
	return open.Count > 0 && open.Kind == Arrow && item.Kind == Arrow &&
		open.From.Core == item.From.Core && open.To.Core == item.To.Core &&
		sender != nil && follows(sender, open.From) && (receiver == nil || follows(receiver, open.To))
}

// flush places the open arrow and the notes that follow it.
func (b *builder) flush() {
	if b.open.Count == 0 {
		return
	}
	from, to, index := b.open.From, b.open.To, int32(len(b.diagram.Items))
	if from.Column != Edge && int(from.Last) == len(b.shown[from.Column].Code)-1 {
		b.diagram.Lifelines[from.Column].ActiveTo = index
	}
	if to.Column != Edge && to.First == b.shown[to.Column].wakes {
		b.diagram.Lifelines[to.Column].ActiveFrom = index
	}
	b.place(b.open)
	if from.Column > to.Column {
		slices.Reverse(b.following[:])
	}
	for i := range b.following {
		if b.following[i].Kind == Work {
			b.place(b.following[i])
		}
	}
}

// end adds the sends and recvs that were never met.
func (b *builder) end() {
	b.flush()
	for i := range b.streams {
		s := &b.streams[i]
		if s.head() == nil {
			continue
		}
		peer, _ := b.partner(s)
		fault := s.describe() + " is blocked"
		if peer.head() == nil {
			fault += ": its peer has no transfer left"
		}
		b.diagram.faults = append(b.diagram.faults, fault)
		if item, _, _ := s.arrow(peer); s.column != Edge || peer.column != Edge {
			item.Kind = Blocked
			b.place(item)
		}
	}
}

// place adds an item below all that it would cover. Column c is lane 2c+1; the
// even lanes are the gaps between columns, into which notes reach.
func (b *builder) place(item Item) {
	from, to := 2*item.From.Column+1, 2*item.To.Column+1
	if item.Kind == Work {
		from, to = from-1, to+1
	}
	if item.From.Column == Edge {
		from = 0
	}
	if item.To.Column == Edge {
		to = 2 * int32(len(b.shown))
	}
	d := b.diagram
	height := d.HeightOf(&item)
	item.Top = b.skyline.stack(min(from, to), max(from, to), height)
	d.Height = max(d.Height, item.Top+height)
	d.Items = append(model.Doubled(d.Items), item)
}
