// Package pftrace reads the track events of Perfetto's protobuf traces: those of
// Calyx's profiler, and of programs that use Perfetto's SDK.
package pftrace

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/trace"
)

// MaxPacket is the size of the largest packet.
const MaxPacket = 256 << 20

// Sniff reports whether a file starts with whole packets, one of which has a field that traces have.
func Sniff(head []byte) bool {
	const enough = 16
	known, trace := false, message{rest: head}
	for count := 0; count < enough && len(trace.rest) > 0; count++ {
		if trace.rest[0] != tracePacket<<3|2 {
			return false
		}
		if !trace.next() { // the head may end within a packet
			break
		}
		packet := message{rest: trace.bytes}
		for packet.next() {
			known = known || slices.Contains([]int{packetSequence, packetEvent, packetTrack, packetDeflated, packetZstandard}, int(packet.number)) &&
				(packet.bytes == nil) == (packet.number == packetSequence)
		}
		if packet.broken {
			return false
		}
	}
	// Text can pass for a packet, but lacks the small bytes that lengths and tags are.
	return known && slices.ContainsFunc(head[:min(len(head), 4096)], func(c byte) bool { return c < '\t' })
}

type parser struct {
	*trace.Builder
	name   string
	report *model.Report

	packets, kernel, skipped int // counts
	sequences                map[uint64]*sequence
	tracks                   map[uint64]*track
	declared                 []*track
	operations               map[[3]uint64]*trace.Track
	asynchronous             *trace.Group // of the operations
	latest                   *sequence
	clocks                   clocks
	origin                   int64
	hasOrigin, scouting      bool
	firstTimes               []int64
	event                    event
	args                     []byte

	// These serve one compressed packet after another, since their buffers are larger than most.
	zstd     *zstd.Decoder
	unpacked *bufio.Reader
}

func newParser(name string, sink model.Sink, report *model.Report) *parser {
	return &parser{
		Builder: trace.NewBuilder(sink), name: name, report: report, clocks: clocks{bootClock, map[uint64]*clock{}},
		sequences: map[uint64]*sequence{}, tracks: map[uint64]*track{}, operations: map[[3]uint64]*trace.Track{},
	}
}

// scout reads ahead for the first times, which depend on all before them, and returns the file from its start.
func (p *parser) scout(r io.Reader) io.Reader {
	const most = 16 << 20
	var head bytes.Buffer
	ahead := newParser(p.name, model.Discard, &model.Report{})
	ahead.scouting = true
	_ = ahead.stream(bufio.NewReader(io.TeeReader(io.LimitReader(r, most), &head))) // a fault is met again
	p.firstTimes, p.zstd, p.unpacked = ahead.firstTimes, ahead.zstd, ahead.unpacked
	return io.MultiReader(&head, r)
}

// Read returns the document of a trace. It fails only where there is nothing to show.
func Read(name string, r io.Reader, sink model.Sink, report *model.Report) (model.Document, error) {
	p := newParser(name, sink, report)
	err := p.stream(bufio.NewReaderSize(p.scout(r), bufferSize))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file ends early")
	}
	document, empty := p.Close(name, trace.Clock{Unit: p.arrange(), PerUnit: 1, Origin: p.origin}, report)
	switch {
	case empty != nil && err != nil:
		return nil, fmt.Errorf("%s: packet %d: %w", name, p.packets+1, err)
	case empty != nil && p.kernel > 0:
		return nil, fmt.Errorf("%s: the trace holds kernel events but no track events, which are all that Stagelight reads", name)
	case empty != nil:
		return nil, fmt.Errorf("%s: %w", name, empty)
	case err != nil:
		report.Flaw(name, 0, "%s is shown up to packet %s: %v.", name, panel.Int(p.packets), err)
	}
	if p.kernel > 0 {
		report.Notice("Only track events are shown, and not the kernel's (ftrace).")
	}
	if p.skipped > 0 {
		report.Notice("Of Chrome's legacy events, only spans and instants are shown. That leaves out %s.", panel.Count(p.skipped, "event"))
	}
	return document, nil
}

const bufferSize = 64 << 10

func (p *parser) stream(r *bufio.Reader) error {
	var long bytes.Buffer
	for !p.scouting || len(p.firstTimes) < trace.OriginSample {
		tag, err := r.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if tag != tracePacket<<3|2 {
			return errors.New("what follows is not a packet")
		}
		size, err := binary.ReadUvarint(r)
		if size > MaxPacket {
			return fmt.Errorf("a packet is longer than the limit of %d MiB", MaxPacket>>20)
		}
		var packet []byte
		if err == nil && int(size) <= r.Size() {
			packet, err = r.Peek(int(size))
			_, _ = r.Discard(len(packet)) // it is in the buffer, and stays there until the next read
		} else if err == nil {
			long.Reset()
			_, err = io.CopyN(&long, r, int64(size))
			packet = long.Bytes()
		}
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err = cmp.Or(err, p.Err()); err == nil {
			err = p.packet(packet, r == p.unpacked)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) packet(data []byte, inner bool) error {
	var event, interned, defaults, snapshot, descriptor, task []byte
	var timestamp, clock, id uint64
	var cleared, isProcess bool
	m := message{rest: data}
	for m.next() {
		switch m.number {
		case packetTimestamp:
			timestamp = m.value
		case packetSequence:
			id = m.value
		case packetEvent:
			event = m.bytes
		case packetClock:
			clock = m.value
		case packetInterned:
			interned = m.bytes
		case packetDefaults:
			defaults = m.bytes
		case packetSnapshot:
			snapshot = m.bytes
		case packetTrack:
			descriptor = m.bytes
		case packetProcess, packetThread:
			task, isProcess = m.bytes, m.number == packetProcess
		case packetFlags, packetCleared:
			cleared = cleared || m.value&flagStateCleared != 0
		case packetFtrace:
			p.kernel++
		case packetDeflated, packetZstandard:
			if inner {
				return errors.New("compressed packets lie within others")
			}
			return p.unpack(m.bytes, m.number == packetDeflated)
		}
	}
	if p.packets++; m.broken {
		p.warn("it is damaged")
		return nil
	}
	s := p.sequence(id, cleared)
	if interned != nil || defaults != nil || snapshot != nil {
		s.intern(interned)
		s.setDefaults(defaults)
		p.clocks.synchronise(snapshot, s)
	}
	if descriptor != nil {
		p.declare(descriptor, s)
	} else if task != nil {
		p.declareTask(task, isProcess, s)
	}
	if time := p.clocks.time(timestamp, clock, s); event != nil {
		p.addEvent(event, time, s)
	}
	return nil
}

func (p *parser) warn(reason string) {
	p.report.Warn(p.name, 0, "packet %d is left out: %s", p.packets, reason)
}

func (p *parser) unpack(packed []byte, deflated bool) (err error) {
	if p.unpacked == nil {
		p.unpacked = bufio.NewReaderSize(nil, bufferSize)
		// Without concurrency the decoder starts no goroutine, so it needs no Close.
		if p.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)); err != nil {
			return err
		}
	}
	var r io.Reader = p.zstd
	if deflated {
		r, err = zlib.NewReader(bytes.NewReader(packed))
	} else {
		err = p.zstd.Reset(bytes.NewReader(packed))
	}
	if err == nil {
		p.unpacked.Reset(r)
		err = p.stream(p.unpacked)
	}
	if err != nil && p.Err() == nil {
		return errors.New("a compressed packet is damaged (" + err.Error() + ")") // and if it is cut, the file is not
	}
	return err
}
