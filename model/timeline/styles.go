package timeline

import (
	"encoding/binary"
	"strconv"

	"stagelight/model/panel"
	"stagelight/model/wire"
)

// A styleTable decodes styles as they are needed, since a trace may name each span differently.
type styleTable struct {
	data    wire.Writer
	offsets []byte // into data, four bytes for each style
}

func (t *styleTable) add(s Style) {
	t.offsets = binary.LittleEndian.AppendUint32(t.offsets, uint32(len(t.data)))
	w := &t.data
	w.Text(s.Name)
	w.Len(s.Class)
	w.Len(int(s.Shape))
	w.Len(int(min(max(s.Shade, 0), 1) * shareSteps))
	w.Len(s.Edge)
	w.Bool(s.Numbered)
	w.Text(s.Prefix)
	w.Len(int(s.Lower))
	w.Int(int64(s.LowerBy))
	w.Int(int64(s.Node))
}

func (t *styleTable) read(number int) *Style {
	r := wire.Reader(t.data[binary.LittleEndian.Uint32(t.offsets[4*number:]):])
	return &Style{
		r.Text(), r.Len(), Shape(r.Len()), float32(r.Len()) / shareSteps, r.Len(), r.Bool(), r.Text(),
		int32(r.Len()), int32(r.Int()), int32(r.Int()),
	}
}

// Styles returns how many there are.
func (t *Timeline) Styles() int { return len(t.styles.offsets) / 4 }

// Style returns the style of a number.
func (t *Timeline) Style(number int32) *Style { return t.styleCache.Get(int(number)) }

// Name returns what a span is called.
func (t *Timeline) Name(s *Span) string {
	style := t.Style(s.Style)
	name := style.numbered(s.Number)
	if style.Lower != 0 {
		name += " + " + t.Style(style.Lower-1).numbered(s.Number+style.LowerBy)
	}
	return name
}

func (s *Style) numbered(number int32) string {
	if s.Numbered {
		return s.Name + " " + strconv.Itoa(int(number))
	}
	return s.Name
}

// First returns the place of the earliest span that has a node, among the first of each style.
func (t *Timeline) First(node int32) (first panel.Place, found bool) {
	times := t.times()
	for r := wire.Reader(t.blobs.Load(nil, t.firsts[uint(node)%uint(len(t.firsts))])); r.More(); {
		if place := readPlace(&r, &times); place.Node == node && (!found || place.Start < first.Start) {
			first, found = place, true
		}
	}
	return first, found
}

// storeFirsts deals the places out to blobs by their nodes.
func (b *Builder) storeFirsts() {
	const perBlob = 4096
	blobs := make([]struct {
		wire.Writer
		times series
	}, len(b.firsts)/perBlob+1)
	for i := range blobs {
		blobs[i].times = b.index.times()
	}
	for _, place := range b.firsts {
		blob := &blobs[uint(place.Node)%uint(len(blobs))]
		putPlace(&blob.Writer, &blob.times, place)
	}
	for _, blob := range blobs {
		b.index.firsts = append(b.index.firsts, b.sink.Store(blob.Writer))
	}
}
