package schedule

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
	"stagelight/model/schedule"
)

func newDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// startsOrder matches what follows the key of a written order, up to its first action.
var startsOrder = regexp.MustCompile(`(?i)^\s*:\s*\[\s*"[\s,(]*\d+(F\d|UNSHARD|RECV_)`)

// sniffJSON reports whether a file is an object with an order or one of the two required keys, or a broken one that names both.
func sniffJSON(head []byte) bool {
	head = bytes.TrimSpace(head[:min(len(head), 256<<10)])
	namesBoth := func() bool {
		return bytes.Contains(head, []byte("block_time")) && bytes.Contains(head, []byte("micro_num"))
	}
	if !bytes.HasPrefix(head, []byte("{")) {
		return (bytes.HasPrefix(head, []byte("//")) || bytes.HasPrefix(head, []byte("```json"))) && bytes.Contains(head, []byte(`"block_time":`)) && namesBoth()
	}
	d := newDecoder(head)
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		var name jsontext.Token
		if name, err = d.ReadToken(); err == nil {
			key := canonical(name.String())
			if key == "block_time" || key == "micro_num" || key == "order" && startsOrder.Match(head[d.InputOffset():]) {
				return true
			}
			err = d.SkipValue()
		}
	}
	return err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && namesBoth()
}

// An entry is the value of a key, and where that stands.
type entry struct {
	value jsontext.Value
	line  int64
}

type designReader struct {
	file    string
	report  *model.Report
	entries map[string]entry
	strays  []string // what was said of unknown keys
}

// readJSON reads an input of SAPP-PPB, or a design file.
func readJSON(name string, text []byte, report *model.Report) (schedule.Design, error) {
	r := designReader{file: name, report: report, entries: map[string]entry{}}
	if err := r.split(text); err != nil {
		return schedule.Design{}, err
	}
	d, err := r.design()
	if fault, isFault := errors.AsType[*schedule.KeyError](err); isFault {
		e, given := r.entries[fault.Key]
		if err = fmt.Errorf("%s: %w", model.Warning{File: name, Line: e.line}.Place(), err); !given && r.strays != nil {
			err = fmt.Errorf("%w. %s", err, strings.Join(r.strays, " "))
		}
	}
	return d, err
}

// split files the values under their keys.
func (r *designReader) split(text []byte) error {
	d, line, counted := newDecoder(text), int64(1), int64(0)
	lineAt := func(offset int64) int64 {
		offset = min(max(offset, counted), int64(len(text)))
		line, counted = line+int64(bytes.Count(text[counted:offset], []byte("\n"))), offset
		return line
	}
	_, err := d.ReadToken()
	for err == nil && d.StackDepth() > 0 {
		var token jsontext.Token
		if token, err = d.ReadToken(); err != nil || token.Kind() == '}' {
			break
		}
		name, e := token.String(), entry{line: lineAt(d.InputOffset())}
		if e.value, err = d.ReadValue(); err == nil {
			r.add(name, entry{e.value.Clone(), e.line})
		}
	}
	if err == nil {
		if rest := bytes.TrimSpace(text[d.InputOffset():]); len(rest) > 0 {
			return fmt.Errorf("%s:%d: %s follows the end of the object", r.file, lineAt(d.InputOffset()), model.Excerpt(rest))
		}
		return nil
	}
	if syntax, is := errors.AsType[*jsontext.SyntacticError](err); is {
		if key, _, _ := strings.Cut(strings.TrimPrefix(string(syntax.JSONPointer), "/"), "/"); key != "" {
			return fmt.Errorf("%s:%d: invalid JSON in %.40q: %w", r.file, lineAt(syntax.ByteOffset), key, syntax.Err)
		}
		return fmt.Errorf("%s:%d: invalid JSON: %w", r.file, lineAt(syntax.ByteOffset), syntax.Err)
	}
	return fmt.Errorf("%s: %w", r.file, err)
}

func (r *designReader) add(name string, e entry) {
	const mostNotices = 8
	key := canonical(name)
	if _, repeated := r.entries[key]; repeated {
		r.report.Warn(r.file, e.line, "%s is given again; the last value counts", key)
	}
	switch {
	case key != "" && e.value.Kind() == 'n':
		delete(r.entries, key)
	case key != "":
		r.entries[key] = e
	case len(r.strays) < mostNotices:
		r.strays = append(r.strays, explainUnknown(name))
		r.report.Flaw(r.file, e.line, "%s", explainUnknown(name))
	default:
		r.report.Warn(r.file, e.line, "The key %.40q is unknown and has no effect.", name)
	}
}

// text returns a value without its quotes, if it has any.
func (r *designReader) text(key string) (text string, given bool) {
	e, given := r.entries[key]
	if unquoted, err := jsontext.AppendUnquote(nil, e.value); err == nil {
		return string(unquoted), given
	}
	return string(e.value), given
}

func wrong(key, format string, args ...any) error {
	return &schedule.KeyError{Key: key, Reason: fmt.Sprintf(format, args...)}
}

func (r *designReader) design() (d schedule.Design, err error) {
	method, hasMethod := r.text("method")
	chosen := schedule.Interleaved
	if _, hasOrder := r.entries["order"]; hasOrder {
		chosen = schedule.Written
	}
	if hasMethod {
		if chosen, err = schedule.ParseMethod(method); err != nil {
			return d, err
		}
	}
	if d = schedule.NewDesign(); chosen == schedule.Written {
		if d, err = r.written(); err != nil {
			return d, err
		}
	} else if e, hasOrder := r.entries["order"]; hasOrder {
		r.report.Flaw(r.file, e.line, "order has no effect, since method is %q and not %q.", chosen.Key(), schedule.Written.Key())
	}
	for p := range schedule.NumParameters {
		if e, given := r.entries[p.Key()]; given {
			if d.Values[p], err = readValue(e.value); err != nil {
				return d, wrong(p.Key(), "%v", err)
			}
		}
	}
	if chosen != schedule.Written {
		d.Method, d.Transfers = chosen, chosen.DefaultReading()
		if err := r.readSizes(&d); err != nil {
			return d, err
		}
	}
	return d, cmp.Or(r.readTransfers(&d), d.Check())
}

func (r *designReader) readSizes(d *schedule.Design) error {
	forward := d.Values[schedule.ForwardTime]
	if !forward.IsList() {
		return wrong("block_time", "must be given as a list of each stage's forward time, such as [1, 1, 1, 1], or a list of those for each chunk")
	}
	d.Ranks, d.Chunks = len(forward.Rows[0]), len(forward.Rows)
	if d.Chunks == 1 && d.Method.InSAPP() {
		d.Method = schedule.OneFOneB
	} else if forward.Shape == schedule.Row {
		d.UseMethod(d.Method)
	}
	text, given := r.text("micro_num")
	micros, err := strconv.ParseFloat(text, 64)
	if !given {
		return wrong("micro_num", "is missing: give the number of micro-batches")
	} else if err != nil || micros != math.Trunc(micros) {
		return wrong("micro_num", "is %.40s, but must be a whole number", text)
	}
	d.Micros = int(min(max(micros, -schedule.MaxValue), schedule.MaxValue))
	return nil
}

func (r *designReader) readTransfers(d *schedule.Design) (err error) {
	text, hasSwitch := r.text("comm")
	on, err := strconv.ParseBool(text)
	if hasSwitch && err != nil {
		return wrong("comm", "is %.40s, but must be true or false", text)
	}
	if _, timed := r.entries[schedule.CommTime.Key()]; on || timed { // an order without transfers starts with none
		d.Transfers = d.Method.DefaultReading()
	}
	if text, given := r.text("transfers"); given {
		if d.Transfers, err = schedule.ParseReading(text); err != nil {
			return err
		}
	}
	if hasSwitch && !on {
		d.Transfers = schedule.Free
	}
	return nil
}

// written reads the rows of a design that began as a CSV.
func (r *designReader) written() (schedule.Design, error) {
	e, o := r.entries["order"], orderReader{file: r.file}
	d := newDecoder(e.value)
	token, _ := d.ReadToken()
	for isList := token.Kind() == '['; isList; {
		token, _ = d.ReadToken()
		if token.Kind() == ']' || token.Kind() == '"' && !o.addRow([]byte(token.String()), e.line) {
			return o.finish()
		}
		isList = token.Kind() == '"'
	}
	return schedule.Design{}, wrong("order", "must be a list of rows of a PyTorch CSV, such as [\"0F0,0B0\", \"1F0,1B0\"]")
}

// readValue takes a switch, a number, a list of numbers or a list of such lists.
func readValue(raw jsontext.Value) (schedule.Value, error) {
	switch raw.Kind() {
	case 't':
		return schedule.Value{Shape: schedule.True}, nil
	case 'f':
		return schedule.Value{}, nil
	}
	var v schedule.Value
	d, numbers := newDecoder(raw), 0
	for token, err := d.ReadToken(); err == nil; token, err = d.ReadToken() {
		kind, shape := token.Kind(), schedule.Number+schedule.Shape(d.StackDepth())
		if kind == ']' {
			continue
		}
		if shape > schedule.Grid || shape < v.Shape || kind == '[' && shape > v.Shape && numbers > 0 {
			return v, errors.New("must be a number, a list of numbers, or a list of such lists")
		}
		if v.Shape = shape; kind == '[' && shape == schedule.Grid || kind != '[' && v.Rows == nil {
			v.Rows = append(v.Rows, nil)
		}
		if kind != '[' {
			number, err := strconv.ParseFloat(token.String(), 64)
			if err != nil {
				return v, fmt.Errorf("holds %.40q, which is not a number", token.String())
			}
			v.Rows[len(v.Rows)-1], numbers = append(v.Rows[len(v.Rows)-1], number), numbers+1
		}
		if max(numbers, len(v.Rows)) > schedule.MaxRanks*schedule.MaxChunks {
			return v, fmt.Errorf("is past the limits of %d stages and %d chunks", schedule.MaxRanks, schedule.MaxChunks)
		}
	}
	if v.Rows == nil || slices.ContainsFunc(v.Rows, func(row []float64) bool { return row == nil }) {
		return v, errors.New("holds an empty list")
	}
	return v, nil
}
