package sequence

import (
	"fmt"
	"io"
	"strconv"
)

// AppendLabel appends the label of an arrow, such as "3 sends, 192 B".
func (item *Item) AppendLabel(dst []byte) []byte {
	if item.Count > 1 {
		dst = append(strconv.AppendInt(dst, int64(item.Count), 10), " sends, "...)
	}
	dst = append(strconv.AppendInt(dst, item.Bytes, 10), " B"...)
	switch item.Kind {
	case Mismatch:
		return append(dst, ", sizes differ"...)
	case Blocked:
		return append(dst, ", blocked"...)
	}
	return dst
}

// WriteText writes the diagram in the language of sequencediagram.org.
func (d *Diagram) WriteText(w io.Writer) error {
	const flushAt = 64 << 10
	var out []byte
	for _, l := range d.Lifelines {
		out = fmt.Appendf(out, "participant \"Core %d\" as C%[1]d\n", l.Core)
	}
	for _, l := range d.Lifelines {
		if l.ActiveFrom == Edge {
			out = fmt.Appendf(out, "activate C%d\n", l.Core)
		}
	}
	var cursor Length
	for i := range d.Items {
		item := &d.Items[i]
		out = appendSpace(out, item.Top-cursor)
		cursor = item.Top + d.HeightOf(item)
		if out = d.appendItem(out, int32(i)); len(out) >= flushAt {
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	for _, l := range d.Lifelines {
		if l.ActiveTo == Edge {
			out = fmt.Appendf(out, "deactivateafter C%d\n", l.Core)
		}
	}
	if len(d.Lifelines) == 0 {
		out = append(out, '\n')
	}
	_, err := w.Write(out)
	return err
}

// appendSpace moves the reader's cursor, which may mean up.
func appendSpace(out []byte, gap Length) []byte {
	if gap == 0 {
		return out
	}
	if out = append(out, "space "...); gap < 0 {
		out, gap = append(out, '-'), -gap
	}
	if out = strconv.AppendInt(out, int64(gap/10), 10); gap%10 != 0 {
		out = append(out, '.', '0'+byte(gap%10))
	}
	return append(out, '\n')
}

func (d *Diagram) appendItem(out []byte, index int32) []byte {
	item := &d.Items[index]
	if item.Kind == Work {
		out = item.From.appendName(append(out, "note over "...), 0)
		return append(append(append(out, `:""`...), d.Notes[item.Note].text...), "\"\"\n"...)
	}
	head := "->(1)"
	if item.Kind == Blocked {
		head = "-x(1)"
	}
	out = item.To.appendName(append(item.From.appendName(out, '['), head...), ']')
	out = append(item.AppendLabel(append(out, ':')), '\n')
	if to := item.To; to.Column != Edge && d.Lifelines[to.Column].ActiveFrom == index {
		out = fmt.Appendf(out, "activate C%d\n", to.Core)
	}
	if from := item.From; from.Column != Edge && d.Lifelines[from.Column].ActiveTo == index {
		out = fmt.Appendf(out, "deactivate C%d\n", from.Core)
	}
	return out
}

func (e End) appendName(out []byte, edge byte) []byte {
	if e.Column == Edge {
		return append(out, edge)
	}
	return strconv.AppendInt(append(out, 'C'), int64(e.Core), 10)
}
