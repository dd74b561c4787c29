package schedule

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strconv"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
	"stagelight/parse/lines"
)

// padding is what may stand round an action. No action holds a quote, so quoting needs no more care.
const padding = " \r\"'\u00a0"

// cells yields the cells of a line and their columns, but for empty ones. Spreadsheets choose
// their separator by locale, and an overlap cell has semicolons of its own.
func cells(line []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		column, start, nested := 0, 0, false
		for i := 0; i <= len(line); i++ {
			if i < len(line) {
				c := line[i]
				if c == '(' || c == ')' {
					nested = c == '('
				}
				if c != ',' && c != '\t' && c != '|' && (c != ';' || nested) {
					continue
				}
			}
			if cell := trim(line[start:i]); len(cell) > 0 && !yield(column, cell) {
				return
			}
			column, start, nested = column+1, i+1, false
		}
	}
}

func trim(text []byte) []byte {
	if n := len(text); n > 0 && lines.IsDigit(text[0]) && lines.IsDigit(text[n-1]) {
		return text
	}
	return bytes.Trim(text, padding)
}

// number reads leading digits. What is past any limit stays so, without overflowing.
func number(text []byte) (value, digits int) {
	for ; digits < len(text) && lines.IsDigit(text[digits]); digits++ {
		value = min(value*10+int(text[digits]-'0'), 10*schedule.MaxBlocks)
	}
	return value, digits
}

// wholeBackward is the older dialect's BW, in which B is the input gradient alone.
const wholeBackward = schedule.NumKinds

func kindOf(name []byte) (schedule.Kind, bool) {
	for kind := range schedule.NumKinds {
		if text := kind.String(); len(text) == len(name) && bytes.EqualFold(name, []byte(text)) {
			return kind, true
		}
	}
	return wholeBackward, bytes.EqualFold(name, []byte("BW"))
}

func parseAction(text []byte) (schedule.Block, error) {
	stage, start := number(text)
	end := start
	for end < len(text) && !lines.IsDigit(text[end]) {
		end++
	}
	micro, digits := number(text[end:])
	kind, known := kindOf(text[start:end])
	switch numbered := kind.HasMicro() || kind == wholeBackward; {
	case start == 0:
		return schedule.Block{}, errors.New("does not start with a stage, as 2F0 does")
	case !known:
		return schedule.Block{}, errors.New("has none of F, B, I, W, SEND_F, RECV_F, SEND_B, RECV_B, UNSHARD, RESHARD and REDUCE_GRAD after its stage")
	case end+digits < len(text):
		return schedule.Block{}, fmt.Errorf("has %s after its micro-batch", model.Excerpt(text[end+digits:]))
	case numbered && digits == 0:
		return schedule.Block{}, errors.New("lacks a micro-batch")
	case !numbered && digits > 0:
		return schedule.Block{}, fmt.Errorf("has a micro-batch, but %v takes none", kind)
	case stage >= schedule.MaxStages:
		return schedule.Block{}, fmt.Errorf("is past the limit of %s stages", panel.Int(schedule.MaxStages))
	case micro >= schedule.MaxBlocks:
		return schedule.Block{}, fmt.Errorf("is past the limit of %s blocks", panel.Int(schedule.MaxBlocks))
	}
	return schedule.Block{Stage: uint16(stage), Kind: kind, Micro: int32(micro)}, nil
}

// appendCell appends the blocks of a cell. After an error, what it has appended is of no use.
func appendCell(blocks []schedule.Block, cell []byte) ([]schedule.Block, error) {
	if cell[0] != '(' {
		b, err := parseAction(cell)
		return append(blocks, b), err
	}
	parts, suffix, _ := bytes.Cut(cell[1:], []byte(")"))
	if !bytes.EqualFold(trim(suffix), []byte("OVERLAP_F_B")) {
		return blocks, errors.New("must end in )OVERLAP_F_B")
	}
	for part := range bytes.SplitSeq(parts, []byte(";")) {
		b, err := parseAction(trim(part))
		if err == nil && !b.Kind.Computes() && b.Kind != wholeBackward {
			err = errors.New("cannot overlap: only F, B, I and W can")
		}
		if err != nil {
			return blocks, fmt.Errorf("holds %s, which %w", model.Excerpt(part), err)
		}
		b.Joined = true
		blocks = append(blocks, b)
	}
	blocks[len(blocks)-1].Joined = false
	return blocks, nil
}

// tally counts the cells of a line: those that are actions, those that start as if they were, and all.
func tally(line []byte) (good, likely, all int) {
	const enough = 64
	for _, cell := range cells(line) {
		if _, err := appendCell(nil, cell); err == nil {
			good++
		}
		if _, digits := number(cell); cell[0] == '(' || digits > 0 && digits < len(cell) {
			likely++
		}
		if all++; all == enough {
			break
		}
	}
	return good, likely, all
}

// sniffCSV reports whether one of the first lines of a file is mostly actions.
func sniffCSV(head []byte) bool {
	const mostLines, mostBytes = 8, 64 << 10
	seen := 0
	for line := range bytes.SplitSeq(head[:min(len(head), mostBytes)], []byte("\n")) {
		good, _, all := tally(line)
		if 2*good > all || good > 0 && all == 2 && bytes.IndexByte(line, ',') > 0 {
			return true
		}
		if all > 0 {
			if seen++; seen == mostLines {
				break
			}
		}
	}
	return false
}

// rowLabel matches what a table of ranks may have in its first column.
var rowLabel = regexp.MustCompile(`(?i)^(?:(?:rank|gpu|device)[ _]?)?([0-9]+):?$`)

// An orderReader collects the rows of a written order.
type orderReader struct {
	file    string
	blocks  []schedule.Block
	columns []int32 // by block
	first   []schedule.ID
	lines   []int64 // by rank
	inSheet bool    // columns have letters, too
	errs    []error
}

// where names a cell. PyTorch counts rows and columns from 0.
func (o *orderReader) where(rank, column int, line int64) string {
	text := fmt.Sprintf("row %d, column %d (from 0", rank, column)
	if o.inSheet {
		letters := ""
		for n := column + 1; n > 0; n = (n - 1) / 26 {
			letters = string(rune('A'+(n-1)%26)) + letters
		}
		text += fmt.Sprintf("; cell %s%d", letters, line)
	}
	return text + ")"
}

// addRow reads a rank's cells, and reports whether it is worth going on.
func (o *orderReader) addRow(text []byte, line int64) bool {
	const mostErrors = 5
	rank, start, labelled := len(o.first), len(o.blocks), false
	fail := func(format string, args ...any) {
		o.errs = append(o.errs, fmt.Errorf("%s: %s", model.Warning{File: o.file, Line: line}.Place(), fmt.Sprintf(format, args...)))
	}
	for column, cell := range cells(text) {
		before := len(o.blocks)
		var err error
		if o.blocks, err = appendCell(o.blocks, cell); err != nil {
			if label := rowLabel.FindSubmatch(cell); before == start && !labelled && label != nil && string(label[1]) == strconv.Itoa(rank) {
				o.blocks, labelled = o.blocks[:before], true
				continue
			}
			if fail("%s: %s %v", o.where(rank, column, line), model.Excerpt(cell), err); len(o.errs) == mostErrors {
				return false
			}
		}
		if len(o.blocks) > schedule.MaxBlocks {
			fail("the schedule is past the limit of %s blocks", panel.Int(schedule.MaxBlocks))
			return false
		}
		for len(o.columns) < len(o.blocks) {
			o.columns = append(o.columns, int32(column))
		}
	}
	if len(o.blocks) > start {
		o.first, o.lines = append(o.first, schedule.ID(start)), append(o.lines, line)
	}
	if len(o.first) > schedule.MaxRanks {
		fail("the schedule is past the limit of %s ranks", panel.Int(schedule.MaxRanks))
	}
	return len(o.first) <= schedule.MaxRanks
}

func (o *orderReader) finish() (schedule.Design, error) {
	if o.errs != nil {
		return schedule.Design{}, errors.Join(o.errs...)
	}
	older := false
	for _, b := range o.blocks {
		older = older || b.Kind == wholeBackward
	}
	for i := 0; older && i < len(o.blocks); i++ {
		switch kind := &o.blocks[i].Kind; *kind {
		case schedule.Backward:
			*kind = schedule.Input
		case wholeBackward:
			*kind = schedule.Backward
		}
	}
	d, err := schedule.NewWritten(o.blocks, append(o.first, schedule.ID(len(o.blocks))))
	if err != nil {
		return d, fmt.Errorf("%s: %w", o.file, err)
	}
	for i := range d.Faults {
		if f := &d.Faults[i]; f.At != schedule.None {
			rank := int(o.blocks[f.At].Rank)
			f.Where, f.Line = o.where(rank, int(o.columns[f.At]), o.lines[rank]), o.lines[rank]
		}
	}
	return d, nil
}

// isRemark knows comments, and headings above the first row. Were a rank taken for one, its stages would be missed.
func isRemark(line []byte, atTop bool) bool {
	if text := bytes.TrimLeft(line, padding+"\t"); bytes.HasPrefix(text, []byte("#")) || bytes.HasPrefix(text, []byte("```")) {
		return true
	}
	if !atTop {
		return false
	}
	good, likely, all := tally(line)
	return good == 0 && (all == 1 || 2*likely <= all)
}

// readCSV reads a PyTorch schedule of either dialect. A cell that cannot be read is an
// error; an order that breaks PyTorch's rules is a design with faults.
func readCSV(name string, text []byte) (schedule.Design, error) {
	o, number := orderReader{file: name, inSheet: true}, int64(0)
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		if number++; !isRemark(line, len(o.first) == 0) && !o.addRow(line, number) {
			break
		}
	}
	return o.finish()
}
