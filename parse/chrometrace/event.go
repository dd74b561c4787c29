package chrometrace

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/trace"
)

// add passes on the event that was just read, from a line.
func (p *parser) add(line int64) {
	if p.unescape(); len(p.get(fieldPhase)) != 1 {
		if p.has(fieldPhase) || p.has(fieldTime) || p.has(fieldName) { // tracers end with {} to spare themselves a comma
			p.report.Warn(p.name, line, `an event is left out: its "ph" must be one letter, such as "X"`)
		}
		return
	}
	phase := p.get(fieldPhase)[0]
	switch _, isSpan := trace.KindOf(phase); {
	case phase == 'M':
		p.metadata()
	case isSpan && !trace.Asynchronous(phase):
		if s, ok := p.span(line); ok {
			t := p.thread()
			if s.Start == 0 && bytes.HasPrefix(p.get(fieldName), []byte("Total ")) && bytes.Contains(p.get(fieldArgs), []byte(`"avg ms"`)) {
				t = p.sum(p.get(fieldName)[len("Total "):])
			} else if string(p.get(fieldProcess)) == "Spans" && string(p.get(fieldCategory)) == "Trace" {
				t = p.sum(p.get(fieldThread))
			}
			if p.addSpan(t, &s); p.has(fieldFlow) && (p.flag(fieldFlowIn) || p.flag(fieldFlowOut)) {
				p.boundFlow(t, &s)
			}
		}
	case isSpan:
		if s, ok := p.span(line); ok {
			p.addSpan(p.operation(), &s)
		}
	case phase == 's' || phase == 't' || phase == 'f':
		if s, ok := p.span(line); ok {
			role := trace.Source
			switch phase {
			case 't':
				role = trace.Step
			case 'f':
				role = trace.Target
			}
			p.Point(p.thread(), trace.Point{Time: s.Start, Flow: p.flow(), Role: role, Next: phase == 'f' && string(p.get(fieldBinding)) != "e"})
		}
	case phase == 'C':
		if s, ok := p.span(line); ok {
			p.counters(s.Start, line)
		}
	default:
		if !bytes.ContainsRune([]byte("PNODVvc()="), rune(phase)) {
			p.report.Warn(p.name, line, "an event is left out: the format has no phase %s", model.Excerpt(p.get(fieldPhase)))
		} else if p.skipped++; !slices.Contains(p.skippedPhases, phase) {
			p.skippedPhases = append(p.skippedPhases, phase)
		}
	}
}

func (p *parser) warnOfSkipped() {
	if p.skipped > 0 {
		p.report.Notice("%s of samples, objects or memory dumps (ph %s) %s not shown.", panel.Count(p.skipped, "event"),
			bytes.Join(bytes.Split(p.skippedPhases, nil), []byte(", ")), [...]string{"is", "are"}[min(p.skipped-1, 1)])
	}
}

// furthest is how many microseconds an event may be from the origin.
const furthest = trace.MaxTicks / 2000

// firstTimes returns the time of the first event, and those of some that follow.
func (p *parser) firstTimes(first int64) []int64 {
	event, at, line := p.event, p.at, p.line
	defer func() { p.event, p.at, p.line = event, at, line }()
	times := []int64{first}
	for range trace.OriginSample {
		for p.peek() == ',' {
			p.at++
		}
		if p.peek() != '{' || p.readEvent() != nil {
			break
		}
		if ts, ok := parseMicros(p.get(fieldTime)); ok && string(p.get(fieldPhase)) != "M" {
			times = append(times, ts.whole)
		}
	}
	return times
}

// span returns the event's kind and times, or warns.
func (p *parser) span(line int64) (s trace.Span, ok bool) {
	ts, ok := parseMicros(p.get(fieldTime))
	if !ok {
		return s, p.badTime(line, fieldTime)
	}
	if !p.hasOrigin {
		p.origin = trace.Origin(p.firstTimes(ts.whole), furthest)
	}
	if p.hasOrigin = true; !trace.Near(ts.whole, p.origin, furthest) {
		p.report.Warn(p.name, line, "an event is left out: at %s it is over 36 years from the others", p.get(fieldTime))
		return s, false
	}
	s.Kind, _ = trace.KindOf(p.get(fieldPhase)[0])
	if s.Start = ts.nanoseconds(p.origin); p.get(fieldPhase)[0] != 'X' {
		return s, true
	}
	dur, ok := parseMicros(p.get(fieldDuration))
	if !p.has(fieldDuration) || dur == (micros{whole: -1}) { // as Chrome and Perfetto write a span that had not ended
		s.Kind = trace.Unfinished
	} else if !ok || dur.whole < 0 || dur.billionths < 0 || dur.whole > furthest {
		return s, p.badTime(line, fieldDuration)
	}
	s.End = micros{ts.whole + dur.whole, ts.billionths + dur.billionths}.nanoseconds(p.origin)
	return s, true
}

func (p *parser) badTime(line int64, f field) bool {
	if !p.has(f) {
		p.report.Warn(p.name, line, "an event is left out: it has no %q", keys[f])
	} else {
		p.report.Warn(p.name, line, "an event is left out: %s is no time for its %q", model.Excerpt(p.get(f)), keys[f])
	}
	return false
}

func (p *parser) addSpan(t *trace.Track, s *trace.Span) {
	if string(p.get(fieldCategory)) != p.Text(p.category) {
		p.category = p.Name(p.get(fieldCategory))
		p.others = p.others || !slices.Contains(calyxCategories, p.Text(p.category))
	}
	if s.Name, s.Category = p.Name(p.get(fieldName)), p.category; len(p.get(fieldArgs)) > 0 && p.get(fieldArgs)[0] == '{' {
		s.Args = p.Args(t, p.get(fieldArgs))
	}
	p.others = p.others || p.category == 0 || s.Kind < trace.Begin
	p.Add(t, s)
}

// boundFlow adds the points of a span that names its flow itself.
func (p *parser) boundFlow(t *trace.Track, s *trace.Span) {
	p.Point(t, s.Point(p.intern(p.get(fieldFlow)), trace.BoundRole(p.flag(fieldFlowIn), p.flag(fieldFlowOut))))
}

// counters adds a value to one counter for each of the event's arguments.
func (p *parser) counters(time, line int64) {
	p.inner.members(p.get(fieldArgs), func(series, text []byte) {
		value, err := strconv.ParseFloat(string(text), 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			p.report.Warn(p.name, line, "a value of the counter %s is left out: %s is no number", model.Excerpt(p.get(fieldName)), model.Excerpt(text))
			return
		}
		name := append(p.scratch[:0], p.get(fieldName)...)
		if p.has(fieldID) {
			name = append(append(append(name, '['), p.get(fieldID)...), ']')
		}
		if string(series) != "value" && !bytes.Equal(series, p.get(fieldName)) {
			name = append(append(name, ' '), series...)
		}
		process := p.process()
		t := process.counters[string(name)]
		if p.scratch = name; t == nil {
			t = process.Add(trace.NewTrack(string(name)))
			process.counters[t.Name] = t
		}
		p.Sample(t, time, value)
	})
}
