package tracegen

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"stagelight/model/flame"
)

// Chrome writes whole steps as JSON until there are so many bytes.
func Chrome(to io.Writer, size int) error {
	w, r := bufio.NewWriter(to), newRun()
	printf := func(format string, args ...any) {
		n, _ := fmt.Fprintf(w, format, args...) // Flush reports the error
		size -= n
	}
	micros := func(ns int64) string { return fmt.Sprintf("%d.%03d", ns/1000, ns%1000) }
	printf(`{"traceEvents":[{"ph":"M","pid":1,"name":"process_name","args":{"name":"host"}},` + "\n" +
		`{"ph":"M","pid":2,"name":"process_name","args":{"name":"device"}}`)
	for track, name := range trackNames[:memory] {
		printf(",\n"+`{"ph":"M","pid":%d,"tid":%d,"name":"thread_name","args":{"name":%q}}`, 1+track/stream, track, name)
	}
	for step := 0; size > 0; step++ {
		for _, e := range r.step(step) {
			where := fmt.Sprintf(`"pid":%d,"tid":%d,"ts":%s`, 1+e.track/stream, e.track, micros(e.start))
			if e.track == memory {
				printf(",\n"+`{"ph":"C",%s,"name":"memory","args":{"bytes":%d}}`, where, e.value)
				continue
			}
			printf(",\n"+`{"ph":"X",%s,"dur":%s,"name":%q,"args":{"step":%d`, where, micros(e.end-e.start), e.name, step)
			if e.value != 0 {
				printf(`,"bytes":%d`, e.value)
			}
			if printf("}}"); e.flow > 0 {
				printf(",\n"+`{"ph":"s",%s,"name":"launch","id":%d}`, where, e.flow)
			} else if e.flow < 0 {
				printf(",\n"+`{"ph":"f",%s,"name":"launch","id":%d,"bp":"e"}`, where, -e.flow)
			}
		}
	}
	printf("\n]}\n")
	return w.Flush()
}

// A Message is a protobuf message under construction.
type Message []byte

// Int adds a varint.
func (m Message) Int(field protowire.Number, value int64) Message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

// Fixed adds a field of 64 bits.
func (m Message) Fixed(field protowire.Number, value uint64) Message {
	return protowire.AppendFixed64(protowire.AppendTag(m, field, protowire.Fixed64Type), value)
}

// Add adds a message or a string.
func (m Message) Add(field protowire.Number, value Message) Message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

// Perfetto writes whole steps as a protobuf trace until there are so many bytes.
func Perfetto(to io.Writer, size int) error {
	w, r := bufio.NewWriter(to), newRun()
	packet := func(time int64, field protowire.Number, body Message) {
		n, _ := w.Write(Message{}.Add(1, Message{}.Int(8, time).Int(10, 1).Add(field, body))) // Flush reports the error
		size -= n
	}
	const host, device, first = 1, 2, 10 // ids of tracks
	packet(0, 60, Message{}.Int(1, host).Add(2, Message("host")))
	packet(0, 60, Message{}.Int(1, device).Add(2, Message("device")))
	for track, name := range trackNames {
		descriptor := Message{}.Int(1, int64(first+track)).Add(2, Message(name)).Int(5, int64(host+track/stream))
		if track == memory {
			descriptor = descriptor.Add(8, Message{}.Int(3, 3)) // a counter of bytes
		}
		packet(0, 60, descriptor)
	}
	for step := 0; size > 0; step++ {
		for _, e := range r.step(step) {
			of := func(kind int64) Message { return Message{}.Int(9, kind).Int(11, int64(first+e.track)) }
			if e.track == memory {
				packet(e.start, 11, of(4).Int(30, e.value))
				continue
			}
			begin := of(1).Add(23, Message(e.name)).Add(4, Message{}.Add(10, Message("step")).Int(4, int64(step)))
			if e.flow > 0 {
				begin = begin.Fixed(47, uint64(e.flow))
			} else if e.flow < 0 {
				begin = begin.Fixed(48, uint64(-e.flow))
			}
			packet(e.start, 11, begin)
			packet(e.end, 11, of(2))
		}
	}
	return w.Flush()
}

// Folded writes the stacks of some steps, in microseconds.
func Folded(w io.Writer, steps int) error {
	tree, r := flame.NewTree(""), newRun()
	n := flame.NewNester(tree, 0, math.Inf(1), false)
	for step := range steps {
		events := r.step(step)
		slices.SortFunc(events, func(a, b event) int { return cmp.Or(a.track-b.track, cmp.Compare(a.start, b.start)) })
		for i, e := range events {
			if i == 0 || events[i-1].track != e.track {
				n.Track(tree.Child(flame.Root, tree.Name(trackNames[e.track]), 0))
			}
			n.Span(float64(e.start/1000), float64(e.end/1000), tree.Name(e.name), 0)
		}
	}
	n.Close()
	return tree.WriteFolded(w)
}
