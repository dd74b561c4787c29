package export

import (
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
)

// This file is what the two models are reduced to for the JSON formats. Text comes quoted already,
// since one name serves many spans.

// A moment is a time that is exact however high a simulator's clock stands.
type moment struct {
	whole int64
	rest  float64
}

func (j *job) appendMoment(dst []byte, m moment) []byte {
	if m.rest == math.Trunc(m.rest) && math.Abs(m.rest) < 1<<53 {
		return strconv.AppendInt(dst, m.whole+int64(m.rest), 10)
	}
	return j.Timeline.AppendTime(dst, m.rest)
}

// A thread is where Perfetto shows spans. Those of one thread nest or follow each other.
type thread struct{ process, id int }

type span struct {
	thread      thread
	track, name []byte
	start, end  moment
	attrs       []byte // the members of an object
}

// An anchor is a time within the span at which a flow starts or arrives.
type anchor struct {
	thread     thread
	at         moment
	start, end moment // of the span; an anchor at the start may leave them alike
}

// A listener is told of everything in a range. Only span is required.
type listener struct {
	span func(*span)
	// thread comes before the thread's first span.
	thread  func(t thread, process, name string)
	flow    func(from, to anchor)
	counter func(t thread, name []byte, at moment, value float64)
}

// walk tells a listener of the job's range.
func (j *job) walk(l listener) (err error) {
	switch {
	case j.Trace != nil:
		err = j.walkOps(l)
	case j.Timeline != nil:
		err = j.walkSpans(l)
	default:
		return errNoTimes
	}
	if err == nil && j.count == 0 && j.Range != Everything {
		return ErrEmpty
	}
	return err
}

// quote appends a JSON string. Bytes that are not UTF-8 become U+FFFD, which is all that the error says.
func quote[T string | []byte](dst []byte, text T) []byte {
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}

// appendAttrs appends the members of an object.
func appendAttrs(dst []byte, attrs []model.Attr) []byte {
	for i, attr := range attrs {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(quote(dst, attr.Key), ':')
		switch v := attr.Value.(type) {
		case string:
			dst = quote(dst, v)
		case int:
			dst = strconv.AppendInt(dst, int64(v), 10)
		case int32:
			dst = strconv.AppendInt(dst, int64(v), 10)
		case int64:
			dst = strconv.AppendInt(dst, v, 10)
		default:
			text, err := model.JSON(v)
			if dst = append(dst, text...); err != nil { // an infinity
				dst = append(dst[:len(dst)-len(text)], "null"...)
			}
		}
	}
	return dst
}

// writeLines writes JSON Lines.
func writeLines(j *job) error {
	return j.walk(listener{span: func(s *span) {
		out := append(append(j.out, `{"track":`...), s.track...)
		out = append(append(out, `,"name":`...), s.name...)
		out = j.appendMoment(append(out, `,"start":`...), s.start)
		out = j.appendMoment(append(out, `,"end":`...), s.end)
		j.out = append(append(append(out, `,"attrs":{`...), s.attrs...), "}}\n"...)
	}})
}
