package schedule

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// appendLine writes the blocks of a rank as a row of PyTorch's CSV.
func (p *Plan) appendLine(dst []byte, rank int) []byte {
	line := p.Line(rank)
	for i, b := range line {
		inCell := i > 0 && line[i-1].Joined
		if inCell {
			dst = append(dst, ';')
		} else if i > 0 {
			dst = append(dst, ',')
		}
		if b.Joined && !inCell {
			dst = append(dst, '(')
		}
		if dst = b.AppendAction(dst); inCell && !b.Joined {
			dst = append(dst, ")OVERLAP_F_B"...)
		}
	}
	return dst
}

// WriteCSV writes the order for PyTorch. Only a written one has transfers; PyTorch adds them to the others.
func (d *Design) WriteCSV(w io.Writer) error {
	if d.Method == DualPipe {
		return errors.New("a PyTorch CSV cannot express DualPipe, which keeps every stage on two ranks; it can express DualPipeV")
	}
	p := d.Order
	if d.Method != Written {
		p = d.ComputeOrder()
	}
	var row []byte
	for rank := range p.Ranks() {
		row = append(p.appendLine(row[:0], rank), "\r\n"...)
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
	return nil
}

// DefaultReading is that of a file that simulates transfers and does not say how.
func (m Method) DefaultReading() Reading {
	if m.InSAPP() {
		return Blocking
	}
	return NonBlocking
}

// WriteJSON writes the design file. That of a design which SAPP-PPB can run is also its input.
func (d *Design) WriteJSON(w io.Writer) error {
	var pairs []string
	add := func(key, format string, value any) { pairs = append(pairs, fmt.Sprintf("  %q: "+format, key, value)) }
	add("method", "%q", d.Method.Key())
	add("micro_num", "%d", d.Micros)
	add("comm", "%t", d.Transfers != Free)
	if d.Transfers != Free && d.Transfers != d.Method.DefaultReading() {
		add("transfers", "%q", d.Transfers)
	}
	for p, v := range d.Values {
		switch p := Parameter(p); {
		case p == ForwardTime || v.Shape == Row:
			add(p.Key(), "%s", v.Spread(d.Ranks, d.Chunks).json())
		case v.Shape != Unset:
			add(p.Key(), "%s", v.json())
		case p == ActivationMemory || p == CommTime: // their defaults are not 0
			add(p.Key(), "%d", 0)
		}
	}
	if d.Method == Written {
		rows := make([]string, d.Ranks)
		for rank := range rows {
			rows[rank] = string(d.Order.appendLine(nil, rank))
		}
		add("order", "[\n    \"%s\"\n  ]", strings.Join(rows, "\",\n    \""))
	}
	_, err := fmt.Fprintf(w, "{\n%s\n}\n", strings.Join(pairs, ",\n"))
	return err
}
