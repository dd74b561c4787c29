package pftrace

import (
	"cmp"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"stagelight/model/trace"
)

// An event is the fields of a track event that matter.
type event struct {
	kind, track        uint64
	name, category     []byte
	value              float64
	flows, endingFlows []uint64
	// Any event may carry values of counters: integers, and the bits of floats.
	counterTracks, counterValues [2][]uint64

	// Chrome still writes some events in the terms of its JSON.
	phase           byte
	duration        int64
	id              [2]uint64 // the field, and its value
	flow, direction uint64
	// Older events have their own time, in microseconds.
	absolute, delta uint64
	hasDelta        bool
}

func (p *parser) readEvent(data []byte, s *sequence) (ok bool) {
	e := &p.event
	emptied := func(lists [2][]uint64) [2][]uint64 { return [2][]uint64{lists[0][:0], lists[1][:0]} }
	*e, p.args = event{
		track: cmp.Or(s.track, s.thread), category: e.category[:0], flows: e.flows[:0], endingFlows: e.endingFlows[:0],
		counterTracks: emptied(e.counterTracks), counterValues: emptied(e.counterValues),
	}, append(p.args[:0], '{')
	m := message{rest: data}
	for m.next() {
		switch m.number {
		case eventType:
			e.kind = m.value
		case eventTrack:
			e.track = m.value
		case eventName:
			e.name = m.bytes
		case eventNameID:
			e.name = s.text(internedNames, m.value)
		case eventCategory:
			e.addCategory(m.bytes)
		case eventCategoryID:
			var ids [4]uint64
			for _, id := range m.appendRepeated(ids[:0], protowire.ConsumeVarint) {
				e.addCategory(s.text(internedCategories, id))
			}
		case eventIntegerTracks, eventFloatTracks:
			m.addCounterTracks(&e.counterTracks)
		case eventIntegers:
			e.counterValues[0] = m.appendRepeated(e.counterValues[0], protowire.ConsumeVarint)
		case eventFloats:
			e.counterValues[1] = m.appendRepeated(e.counterValues[1], protowire.ConsumeFixed64)
		case eventInteger:
			e.value = float64(int64(m.value))
		case eventFloat:
			e.value = m.float()
		case eventAnnotation:
			p.args = s.appendAnnotation(p.args, m.bytes, true, 0)
		case eventFlows:
			e.flows = m.appendRepeated(e.flows, protowire.ConsumeFixed64)
		case eventOldFlows:
			e.flows = m.appendRepeated(e.flows, protowire.ConsumeVarint)
		case eventEndingFlows:
			e.endingFlows = m.appendRepeated(e.endingFlows, protowire.ConsumeFixed64)
		case eventOldEndingFlows:
			e.endingFlows = m.appendRepeated(e.endingFlows, protowire.ConsumeVarint)
		case eventDelta:
			e.delta, e.hasDelta = m.value, true
		case eventAbsolute:
			e.absolute = m.value
		case eventLegacy:
			e.readLegacy(m.bytes, s)
		}
	}
	p.args = append(p.args, '}')
	return !m.broken
}

// addCategory joins categories with commas, as the JSON format does.
func (e *event) addCategory(text []byte) {
	if len(e.category) > 0 {
		e.category = append(e.category, ',')
	}
	e.category = append(e.category, text...)
}

// addCounterTracks reads a field that names the tracks of an event's integers or floats.
func (m *message) addCounterTracks(tracks *[2][]uint64) {
	list := &tracks[0]
	if m.number == eventFloatTracks {
		list = &tracks[1]
	}
	*list = m.appendRepeated(*list, protowire.ConsumeVarint)
}

func (e *event) readLegacy(data []byte, s *sequence) {
	for m := (message{rest: data}); m.next(); {
		switch m.number {
		case legacyNameID:
			e.name = s.text(internedNames, m.value)
		case legacyPhase:
			e.phase = byte(m.value)
		case legacyDuration:
			e.duration = int64(min(m.value, trace.MaxTicks/2000)) * 1000
		case legacyID, legacyLocalID, legacyGlobalID:
			e.id = [2]uint64{uint64(m.number), m.value}
		case legacyFlow:
			e.flow = m.value
		case legacyDirection:
			e.direction = m.value
		}
	}
}

// The nanoseconds that a clock may show, and that an event may be from the origin.
const maxTime, furthest = 2 * trace.MaxTicks, trace.MaxTicks / 2

func (p *parser) addEvent(data []byte, time int64, s *sequence) {
	if !p.readEvent(data, s) {
		p.warn("its event is damaged")
		return
	}
	time, ok := p.ownTime(time, s)
	if !ok {
		p.warn("its time is a step, but no thread descriptor says from where")
		return
	}
	if ok = time >= 0 && time < maxTime; ok && p.scouting {
		p.firstTimes = append(p.firstTimes, time)
		return
	} else if ok && !p.hasOrigin {
		if p.hasOrigin = true; p.firstTimes == nil {
			p.firstTimes = []int64{time}
		}
		p.origin = trace.Origin(p.firstTimes, furthest)
	}
	if !ok || !trace.Near(time, p.origin, furthest) {
		p.warn("its time is over 36 years from the others")
		return
	}
	e, own := &p.event, p.track(p.event.track)
	t, span := own.Track, trace.Span{Start: time - p.origin, End: time - p.origin + p.event.duration}
	kind, known := trace.KindOf(e.phase)
	p.countExtras(span.Start, s)
	switch {
	case e.kind == typeCounter:
		p.count(own, span.Start, e.value, s)
		return
	case e.kind >= typeBegin && e.kind <= typeInstant:
		kind = [...]trace.Kind{typeBegin: trace.Begin, typeEnd: trace.End, typeInstant: trace.Instant}[e.kind]
	case !known:
		if e.phase != 0 && e.phase != 'M' {
			p.skipped++
		}
		return
	case trace.Asynchronous(e.phase):
		t = p.operation(own)
	}
	span.Kind, span.Name, span.Category, span.Args = kind, p.Name(e.name), p.Name(e.category), p.Args(t, p.args)
	p.Add(t, &span)
	for i, ids := range [...][]uint64{e.flows, e.endingFlows} {
		for _, id := range ids {
			p.Point(t, span.Point(int64(id), [...]trace.Role{trace.Step, trace.Target}[i]))
		}
	}
	if e.direction != 0 {
		p.Point(t, span.Point(int64(e.flow), trace.BoundRole(e.direction&flowIn != 0, e.direction&flowOut != 0)))
	}
}

// countExtras adds the values that come with an event, but for the thread's own clocks, which come with every one.
func (p *parser) countExtras(time int64, s *sequence) {
	for kind, values := range &p.event.counterValues {
		tracks := p.event.counterTracks[kind]
		if len(tracks) == 0 {
			tracks = s.counterTracks[kind]
		}
		for i, bits := range values[:min(len(values), len(tracks))] {
			if t := p.track(tracks[i]); !t.builtIn {
				p.count(t, time, [...]float64{float64(int64(bits)), math.Float64frombits(bits)}[kind], s)
			}
		}
	}
}

func (p *parser) count(t *track, time int64, value float64, s *sequence) {
	if value *= t.multiplier; t.incremental {
		value += s.sums[t]
	}
	if math.IsNaN(value) || math.IsInf(value, 0) {
		p.warn("its counter's value is no number")
		return
	}
	if t.incremental {
		s.sums[t] = value
	}
	p.Sample(t.Track, time, value)
}

// operation returns the track of an asynchronous event that has an id in place of one.
func (p *parser) operation(on *track) *trace.Track {
	e := &p.event
	key := [3]uint64{e.id[0]<<32 | uint64(p.Name(e.category)), e.id[1], 0}
	if e.id[0] == legacyLocalID {
		key[2] = uint64(on.pid)
	}
	if p.operations[key] == nil {
		if p.asynchronous == nil {
			p.asynchronous = p.Group("Asynchronous")
			p.asynchronous.Order = 1
		}
		p.operations[key] = p.asynchronous.Operation()
	}
	return p.operations[key]
}

// appendAnnotation adds a debug annotation to a JSON object or array that is open.
func (s *sequence) appendAnnotation(dst, data []byte, named bool, depth int) []byte {
	quote := func(text []byte) { dst, _ = jsontext.AppendQuote(dst, text) } // the error can only say that bytes were replaced
	if last := dst[len(dst)-1]; last != '{' && last != '[' {
		dst = append(dst, ',')
	}
	if named {
		var name []byte
		for m := (message{rest: data}); m.next(); {
			switch m.number {
			case annotationName:
				name = m.bytes
			case annotationNameID:
				name = s.text(internedAnnotationNames, m.value)
			}
		}
		quote(name)
		dst = append(dst, ':')
	}
	start, closer := len(dst), byte(0)
	for m := (message{rest: data}); m.next() && depth < maxDepth; {
		if isMember := m.number == annotationMember; isMember || m.number == annotationElement {
			if len(dst) == start {
				brackets := map[bool]string{true: "{}", false: "[]"}[isMember]
				dst, closer = append(dst, brackets[0]), brackets[1]
			}
			if closer != 0 {
				dst = s.appendAnnotation(dst, m.bytes, closer == '}', depth+1)
			}
		}
		if len(dst) > start {
			continue
		}
		switch m.number {
		case annotationBool:
			dst = strconv.AppendBool(dst, m.value != 0)
		case annotationUint:
			dst = strconv.AppendUint(dst, m.value, 10)
		case annotationInt:
			dst = strconv.AppendInt(dst, int64(m.value), 10)
		case annotationFloat:
			if text := strconv.AppendFloat(nil, m.float(), 'g', -1, 64); math.IsNaN(m.float()) || math.IsInf(m.float(), 0) {
				quote(text)
			} else {
				dst = append(dst, text...)
			}
		case annotationPointer:
			quote(strconv.AppendUint([]byte("0x"), m.value, 16))
		case annotationStringID:
			quote(s.text(internedStrings, m.value))
		case annotationString, annotationJSON:
			if m.number == annotationJSON && jsontext.Value(m.bytes).IsValid() {
				dst = append(dst, m.bytes...)
			} else {
				quote(m.bytes)
			}
		}
	}
	if closer != 0 {
		return append(dst, closer)
	} else if len(dst) == start {
		return append(dst, "null"...)
	}
	return dst
}
