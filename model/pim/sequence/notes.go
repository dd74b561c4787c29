package sequence

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"stagelight/model/pim"
)

// noNote stands for a stretch of code with nothing to count.
const noNote = -1

// uncounted is a set of the ops that notes leave out.
const uncounted uint64 = 1<<pim.Nop | 1<<pim.Sldi | 1<<pim.Lldi | 1<<pim.Setbw

// A note lists the ops that move data, then the others, each in this order. Unknown ops come last, by name.
var (
	dataOps  = strings.Fields("ld lmv st sld vmv vrsu vrsl")
	opsOrder = slices.Concat(dataOps, strings.Fields(`vvmul mvmul vvdmul smul smuli vvadd vvsub vvmax vavg
		sadd saddi ssub vvsll vvsra vrelu vtanh vsigm vsoftmax wait sync`))
)

// A notebook counts stretches of code. Compiled loops repeat the same few
// counts, so it formats and keeps each note once.
type notebook struct {
	diagram *Diagram
	known   map[string]int32

	counts [256]int
	seen   []pim.Op       // the ops whose counts are not 0
	named  map[string]int // the counts of [pim.Named]
	key    []byte
}

func newNotebook(d *Diagram) notebook {
	return notebook{diagram: d, known: map[string]int32{}, named: map[string]int{}}
}

// scan counts from an instruction up to the next send or recv, and returns its
// index and the note. Unless shown is set, the note only says whether there is one.
func (n *notebook) scan(c *pim.Core, from int32, shown bool) (next, note int32) {
	code, pc := c.Code, int(from)
	for ; pc < len(code); pc++ {
		op := code[pc].Op
		if uncounted>>op&1 != 0 {
			continue
		}
		if op == pim.Send || op == pim.Recv {
			break
		}
		if n.counts[op]++; n.counts[op] == 1 {
			n.seen = append(n.seen, op)
		}
		if op == pim.Named {
			n.named[c.Name(int32(pc))]++
		}
	}
	if len(n.seen) == 0 {
		return int32(pc), noNote
	}
	if shown {
		note = n.intern()
	}
	for _, op := range n.seen {
		n.counts[op] = 0
	}
	if n.seen = n.seen[:0]; len(n.named) > 0 {
		n.named = map[string]int{}
	}
	return int32(pc), note
}

// intern returns the index of the note for the current counts.
func (n *notebook) intern() int32 {
	slices.Sort(n.seen)
	n.key = n.key[:0]
	for _, op := range n.seen {
		n.key = binary.AppendUvarint(append(n.key, byte(op)), uint64(n.counts[op]))
	}
	if len(n.named) > 0 {
		n.key = fmt.Appendf(n.key, "%#v", n.named) // quoted, and sorted by name
	}
	if index, ok := n.known[string(n.key)]; ok {
		return index
	}
	var counts []Count
	for name, count := range n.named {
		counts = append(counts, Count{name, count})
	}
	for _, op := range n.seen {
		if op != pim.Named {
			counts = append(counts, Count{op.String(), n.counts[op]})
		}
	}
	index := int32(len(n.diagram.Notes))
	n.known[string(n.key)] = index
	n.diagram.Notes = append(n.diagram.Notes, newNote(counts))
	return index
}

// newNote sets counts in two columns.
func newNote(counts []Count) Note {
	rank := func(c Count) uint { return uint(slices.Index(opsOrder, c.Op)) } // -1 becomes the last
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Op, b.Op)) })
	var digits, letters, moves int
	for _, c := range counts {
		digits, letters = max(digits, len(strconv.Itoa(c.N))), max(letters, utf8.RuneCountInString(c.Op))
		if rank(c) < uint(len(dataOps)) {
			moves++
		}
	}
	note := Note{Counts: counts}
	for _, group := range [][]Count{counts[:moves], counts[moves:]} {
		for pair := range slices.Chunk(group, 2) {
			line := fmt.Sprintf("%*dx %s", digits, pair[0].N, pair[0].Op)
			if len(pair) == 2 {
				padding := letters - utf8.RuneCountInString(pair[0].Op)
				line += strings.Repeat(" ", padding) + fmt.Sprintf("  %*dx %s", digits, pair[1].N, pair[1].Op)
			}
			note.Lines = append(note.Lines, strings.TrimRightFunc(line, unicode.IsSpace))
		}
	}
	note.text = strings.Join(note.Lines, `\n`)
	note.Height = NotePadding + NoteLineHeight*Length(strings.Count(note.text, `\n`)+1)
	return note
}
