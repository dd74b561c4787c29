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

// An event is the text of the members that matter; nil where one is absent.
type event struct {
	phase, name, category, ts, dur, pid, tid, args []byte
	id, id2, scope, binding, flow                  []byte
	flowIn, flowOut                                bool
}

func (p *parser) readEvent() error {
	e := &p.event
	*e, p.plain = event{}, p.plain[:0]
	p.at++
	for {
		key, err := p.key()
		if key == nil {
			return err
		}
		value, err := p.value()
		if err != nil {
			return err
		}
		switch string(key) {
		case "ph":
			e.phase = value
		case "ts":
			e.ts = value
		case "dur":
			e.dur = value
		case "pid":
			e.pid = value
		case "tid":
			e.tid = value
		case "name":
			e.name = value
		case "cat":
			e.category = value
		case "args":
			e.args = value
		case "id":
			e.id = value
		case "id2":
			e.id2 = value
		case "scope":
			e.scope = value
		case "bp":
			e.binding = value
		case "bind_id":
			e.flow = value
		case "flow_in":
			e.flowIn = string(value) == "true"
		case "flow_out":
			e.flowOut = string(value) == "true"
		}
	}
}

// add passes on the event that was just read, from a line.
func (p *parser) add(line int64) {
	e := &p.event
	if len(e.phase) != 1 {
		if e.phase != nil || e.ts != nil || e.name != nil { // tracers end with {} to spare themselves a comma
			p.report.Warn(p.name, line, `an event is left out: its "ph" must be one letter, such as "X"`)
		}
		return
	}
	phase := e.phase[0]
	switch _, isSpan := trace.KindOf(phase); {
	case phase == 'M':
		p.metadata()
	case isSpan && !trace.Asynchronous(phase):
		if s, ok := p.span(line); ok {
			t := p.thread()
			if s.Start == 0 && bytes.HasPrefix(e.name, []byte("Total ")) && bytes.Contains(e.args, []byte(`"avg ms"`)) {
				t = p.sum()
			}
			if p.addSpan(t, &s); e.flow != nil && (e.flowIn || e.flowOut) {
				p.boundFlow(t, s.Start)
			}
		}
	case isSpan:
		if s, ok := p.span(line); ok {
			p.addSpan(p.operation(), &s)
		}
	case phase == 's' || phase == 't' || phase == 'f':
		if s, ok := p.span(line); ok {
			role := [...]trace.Role{trace.Source, trace.Step, trace.Target}[bytes.IndexByte([]byte("stf"), phase)]
			flow := p.flow(p.identify(e.name))
			p.Point(trace.Point{Track: p.thread(), Time: s.Start, Flow: flow, Role: role, Next: phase == 'f' && string(e.binding) != "e"})
		}
	case phase == 'C':
		if s, ok := p.span(line); ok {
			p.counters(s.Start, line)
		}
	default:
		if !bytes.ContainsRune([]byte("PNODVvc()="), rune(phase)) {
			p.report.Warn(p.name, line, "an event is left out: the format has no phase %s", model.Excerpt(e.phase))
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

// span returns the event's kind and times, or warns.
func (p *parser) span(line int64) (s trace.Span, ok bool) {
	const furthest = trace.MaxTicks / 2000
	e := &p.event
	ts, ok := parseMicros(e.ts)
	if !ok {
		return s, p.badTime(line, "ts", e.ts)
	}
	if !p.hasOrigin && ts.whole > furthest/2 {
		p.origin = ts.whole
	}
	if p.hasOrigin = true; ts.whole-p.origin > furthest || p.origin-ts.whole > furthest {
		p.report.Warn(p.name, line, "an event is left out: at %s it is over 36 years from the others", e.ts)
		return s, false
	}
	s.Kind, _ = trace.KindOf(e.phase[0])
	if s.Start = ts.nanoseconds(p.origin); e.phase[0] != 'X' {
		return s, true
	}
	dur, ok := parseMicros(e.dur)
	if e.dur == nil || dur == (micros{whole: -1}) { // as Chrome and Perfetto write a span that had not ended
		s.Kind = trace.Unfinished
	} else if !ok || dur.whole < 0 || dur.billionths < 0 || dur.whole > furthest {
		return s, p.badTime(line, "dur", e.dur)
	}
	s.End = micros{ts.whole + dur.whole, ts.billionths + dur.billionths}.nanoseconds(p.origin)
	return s, true
}

func (p *parser) badTime(line int64, key string, text []byte) bool {
	if text == nil {
		p.report.Warn(p.name, line, "an event is left out: it has no %q", key)
	} else {
		p.report.Warn(p.name, line, "an event is left out: %s is no time for its %q", model.Excerpt(text), key)
	}
	return false
}

func (p *parser) addSpan(t *trace.Track, s *trace.Span) {
	e := &p.event
	if string(e.category) != p.Text(p.category) {
		p.category = p.Name(e.category)
		p.others = p.others || !slices.Contains(calyxCategories, p.Text(p.category))
	}
	if s.Name, s.Category = p.Name(e.name), p.category; len(e.args) > 0 && e.args[0] == '{' {
		s.Args = p.Args(t, e.args)
	}
	p.others = p.others || p.category == 0 || s.Kind < trace.Begin
	p.Add(t, s)
}

// boundFlow adds the points of a span that names its flow itself.
func (p *parser) boundFlow(t *trace.Track, time int64) {
	point := trace.Point{Track: t, Time: time, Flow: p.flow(p.event.flow)}
	if p.event.flowIn && p.event.flowOut {
		point.Role = trace.Step
	} else if p.event.flowIn {
		point.Role = trace.Arrival
	}
	p.Point(point)
}

// counters adds a value to one counter for each of the event's arguments.
func (p *parser) counters(time, line int64) {
	e := &p.event
	p.inner.members(e.args, func(series, text []byte) {
		value, err := strconv.ParseFloat(string(text), 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			p.report.Warn(p.name, line, "a value of the counter %s is left out: %s is no number", model.Excerpt(e.name), model.Excerpt(text))
			return
		}
		name := append(p.scratch[:0], e.name...)
		if e.id != nil {
			name = append(append(append(name, '['), e.id...), ']')
		}
		if string(series) != "value" && !bytes.Equal(series, e.name) {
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
