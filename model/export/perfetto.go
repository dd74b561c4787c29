package export

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
)

// A perfetto writes the Trace Event Format, whose times are microseconds. Perfetto rounds each start
// and each length to a nanosecond, and drops a span that then overlaps the next; so both ends of a
// span are rounded here first. It also drops every event before time 0, and a flow that arrives
// before it starts.
type perfetto struct {
	*job
	nanoseconds int64 // in a unit of the document's time
	origin      int64 // the document's time that is written as 0
	named       map[int]bool
	flows       int64
}

func writePerfetto(j *job) error {
	p, unit := &perfetto{job: j, nanoseconds: 1e3, named: map[int]bool{}}, "cycle"
	if t := j.Timeline; t != nil {
		unit = t.Unit
		if known, ok := map[string]int64{"ns": 1, "µs": 1e3, "us": 1e3, "ms": 1e6, "s": 1e9}[unit]; ok {
			p.nanoseconds = known
		} else if t.End < 1 || t.Resolution > 0 && t.Resolution < 1e-4 { // a unit of the user's own, so large that it may be a second
			p.nanoseconds = 1e9
		}
	}
	start, length := j.times()
	if latest := math.MaxInt64 / float64(p.nanoseconds); length >= latest {
		return fmt.Errorf("the document lasts %.3g units of time, but Perfetto's clock ends after %.3g", length, latest)
	} else if start < 0 || float64(start)+length >= latest {
		p.origin = start
	}
	j.out = quote(append(j.out, `{"displayTimeUnit":"ns","otherData":{"unit":`...), unit)
	j.out = strconv.AppendInt(append(j.out, `,"nanoseconds_per_unit":`...), p.nanoseconds, 10)
	if p.origin != 0 {
		j.out = strconv.AppendInt(append(j.out, `,"origin":`...), p.origin, 10)
	}
	j.out = append(j.out, `},"traceEvents":[`...)
	err := j.walk(listener{p.span, p.thread, p.flow, p.counter})
	j.out = append(j.out, "\n]}\n"...)
	return err
}

// A stamp is a time in whole microseconds, and nanoseconds below 1000.
type stamp struct{ micro, nano int64 }

func (p *perfetto) stamp(m moment) stamp {
	if m.whole -= p.origin; p.nanoseconds == 1e3 && m.rest == 0 {
		return stamp{micro: m.whole}
	}
	s := stamp{m.whole * (p.nanoseconds / 1e3), int64(math.Round(m.rest * float64(p.nanoseconds)))}
	if p.nanoseconds == 1 {
		s.nano += m.whole
	}
	return s.carried()
}

func (s stamp) carried() stamp {
	nano := (s.nano%1e3 + 1e3) % 1e3
	return stamp{s.micro + (s.nano-nano)/1e3, nano}
}

func (s stamp) append(dst []byte) []byte {
	if s.nano == 0 {
		return strconv.AppendInt(dst, s.micro, 10)
	}
	return append(strconv.AppendInt(dst, s.micro, 10), '.', byte('0'+s.nano/100), byte('0'+s.nano/10%10), byte('0'+s.nano%10))
}

// begin starts an event, up to the value of its name.
func (p *perfetto) begin(phase byte, t thread) []byte {
	out := p.out
	if len(p.named) > 0 {
		out = append(out, ',')
	}
	out = append(append(append(out, "\n{\"ph\":\""...), phase), `","pid":`...)
	out = strconv.AppendInt(append(strconv.AppendInt(out, int64(t.process), 10), `,"tid":`...), int64(t.id), 10)
	return append(out, `,"name":`...)
}

func (p *perfetto) thread(t thread, process, name string) {
	describe := func(what, name string, order int) {
		p.out = append(quote(append(p.begin('M', t), `"`+what+`_name","args":{"name":`...), name), "}}"...)
		p.named[t.process] = true
		p.out = append(p.begin('M', t), `"`+what+`_sort_index","args":{"sort_index":`+strconv.Itoa(order)+"}}"...)
	}
	if !p.named[t.process] {
		describe("process", process, t.process)
	}
	describe("thread", name, t.id)
}

func (p *perfetto) span(s *span) {
	start, end := p.stamp(s.start), p.stamp(s.end)
	out := start.append(append(append(p.begin('X', s.thread), s.name...), `,"ts":`...))
	out = stamp{end.micro - start.micro, end.nano - start.nano}.carried().append(append(out, `,"dur":`...))
	p.out = append(append(append(out, `,"args":{`...), s.attrs...), "}}"...)
}

func (p *perfetto) flow(from, to anchor) {
	p.flows++
	start, end := p.within(from), p.within(to)
	// Perfetto has no arrow that points back in time: it draws each from the span that starts first.
	if cmp.Or(cmp.Compare(start.micro, end.micro), cmp.Compare(start.nano, end.nano)) > 0 {
		from, to, start, end = to, from, end, start
	}
	write := func(phase byte, t thread, at stamp, tail string) {
		out := strconv.AppendInt(append(p.begin(phase, t), `"flow","cat":"flow","id":`...), p.flows, 10)
		p.out = append(at.append(append(out, `,"ts":`...)), tail...)
	}
	write('s', from.thread, start, "}")
	write('f', to.thread, end, `,"bp":"e"}`)
}

// within returns the time of an anchor, as one that its rounded span includes.
func (p *perfetto) within(a anchor) stamp {
	at := p.stamp(a.at)
	if at == p.stamp(a.end) && at != p.stamp(a.start) {
		return stamp{at.micro, at.nano - 1}.carried()
	}
	return at
}

func (p *perfetto) counter(t thread, name []byte, at moment, value float64) {
	out := p.stamp(at).append(append(append(p.begin('C', t), name...), `,"ts":`...))
	p.out = append(strconv.AppendFloat(append(out, `,"args":{"value":`...), value, 'g', -1, 64), "}}"...)
}
