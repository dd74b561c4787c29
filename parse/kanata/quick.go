package kanata

import (
	"stagelight/model/pipeline"
	"stagelight/parse/lines"
)

// lookahead is how far past the start of a line parseQuickly reads unchecked.
const lookahead = 40

// stageMemo remembers what the last sixteen bytes or fewer of S and E lines meant.
type stageMemo [1024]struct {
	low, high lines.Word
	id        pipeline.StageID
}

// parseQuickly parses lines until one is not a command, single tabs and plain
// numbers of up to eight digits. It returns the number of bytes taken.
func (p *parser) parseQuickly(block []byte) int {
	text := block[:cap(block)] // reads may pass the last line feed; results never depend on what lies there
	limit := min(len(block), len(text)-lookahead)
	at := 0
	for at < limit {
		head := (*[lookahead]byte)(text[at:])[:]
		word := lines.At(head, 2)
		digits := word.Digits()
		if head[1] != '\t' || digits == 0 {
			break
		}
		number, after := word.Decimal(digits), 2+digits&15

		var length int
		switch head[0] {
		case 'S', 'E':
			low, high := lines.At(head, after), lines.Word(0)
			end := low.Index('\n')
			if low = low.First(end); end == 8 {
				high = lines.At(head, after+8)
				end += high.Index('\n')
				high = high.First(end - 8)
			}
			op := p.ops.recent(number)
			if end == 16 || byte(low) != '\t' || op == nil {
				return at
			}
			memo := &p.stages[(low^high<<1)*golden>>54]
			if memo.low != low || memo.high != high {
				f := fields{rest: head[after+1 : after+end], more: true}
				id, known := p.trace.KnownStage(f.next(), f.next())
				if !known {
					return at
				}
				memo.low, memo.high, memo.id = low, high, id
			}
			p.line++
			if head[0] == 'S' {
				op.Start(memo.id, p.clock)
			} else if !op.End(memo.id.Kind, p.clock) {
				p.line--
				return at
			}
			length = after + end + 1
		case 'L':
			length = p.quickLabel(number, text[at:], after)
		case 'C':
			if length = pastLineEnd(head, after); length > 0 {
				p.line++
				p.setClock(p.clock + number)
			}
		case 'I', 'R', 'W':
			length = p.quickTriple(number, head, after)
		}
		if length == 0 {
			break
		}
		at += length
	}
	return at
}

// pastLineEnd returns the position after the line ending at line[at], or 0 if there is none.
func pastLineEnd(line []byte, at int) int {
	if line[at] == '\n' {
		return at + 1
	}
	if line[at] == '\r' && line[at+1] == '\n' {
		return at + 2
	}
	return 0
}

func (p *parser) quickLabel(id int64, line []byte, after int) int {
	kind := pipeline.TextKind(line[after+1] - '0')
	op := p.ops.recent(id)
	if line[after] != '\t' || kind > pipeline.Note || line[after+2] != '\t' || op == nil {
		return 0
	}
	for at := after + 3; at+9 <= len(line); at += 8 {
		if control := lines.At(line, at).IndexBelow('\r' + 1); control < 8 {
			length := pastLineEnd(line, at+control)
			if length > 0 {
				p.line++
				p.label(op, id, kind, line[after+3:at+control])
			}
			return length
		}
	}
	return 0
}

func (p *parser) quickTriple(first int64, head []byte, after int) int {
	var numbers [2]int64
	for i := range numbers {
		word := lines.At(head, after+1)
		digits := word.Digits()
		if head[after] != '\t' || digits == 0 {
			return 0
		}
		numbers[i] = word.Decimal(digits)
		after += 1 + digits
	}
	length := pastLineEnd(head, after)
	if length > 0 {
		p.line++
		p.triple(head[0], first, numbers[0], numbers[1])
	}
	return length
}
