// Package sequence lays out the sequence diagram of a PIM program: who sends to
// whom, in what order, and how much work lies between. It has no notion of time.
// Its text is that of Raptor's pim_sequence_diagram.py, for sequencediagram.org.
package sequence

import (
	"errors"
	"fmt"
	"strings"

	"stagelight/model/pim"
)

// A Length is a vertical distance, in tenths of the text's unit of space.
type Length int64

// Heights of items.
const (
	ArrowHeight    Length = 20
	NotePadding    Length = 25 // above and below together
	NoteLineHeight Length = 16
)

// A Diagram is laid out for one choice of cores.
type Diagram struct {
	Lifelines []Lifeline // by column
	// Items are in the order of the text. Each is as high up as the items before
	// it allow, so Top rises along any one lifeline, but not along this list.
	Items  []Item
	Notes  []Note // each distinct note once
	Height Length

	faults []string // one for each blocked core, and the first mismatch
}

// A Lifeline is the column of a core.
type Lifeline struct {
	Core int32
	// Its activation bar runs from the arrow with index ActiveFrom to that with
	// index ActiveTo. [Edge] stands for the top and the bottom of the diagram.
	ActiveFrom, ActiveTo int32
}

// Edge stands for the border of the diagram, in place of a column or an item.
const Edge = -1

// A Kind says what an [Item] shows.
type Kind uint8

// The kinds of item.
const (
	// Arrow is one transfer, or several with no work between them.
	Arrow Kind = iota
	// Work is a note over the lifeline of From.
	Work
	// Mismatch is an arrow for one transfer whose ends give different sizes. Bytes is the sender's.
	Mismatch
	// Blocked is an arrow for a send or recv that is never met. Only that end has instructions.
	Blocked
)

// An Item is an arrow or a note.
type Item struct {
	Top      Length
	Bytes    int64
	From, To End
	Count    int32 // of transfers
	Note     int32 // index in [Diagram.Notes], for Work
	Kind     Kind
}

// An End is a range of instructions on one core.
type End struct {
	Core int32
	// Column is [Edge] for a core that is not shown: the left edge for a sender, the right for a receiver.
	Column int32
	// First and Last are instruction indexes, both included; -1 where the end has none.
	First, Last int32
}

// A Note counts the work between two transfers.
type Note struct {
	Counts []Count
	Lines  []string // aligned for a fixed-width font
	Height Length

	text string // the lines as the text has them
}

// A Count is how often an op occurs.
type Count struct {
	Op string
	N  int
}

// HeightOf returns the height of an item.
func (d *Diagram) HeightOf(item *Item) Length {
	if item.Kind == Work {
		return d.Notes[item.Note].Height
	}
	return ArrowHeight
}

// Unmatched returns an error that names the cores and instructions at which
// sends and recvs do not match, whether they are shown or not, or nil if all do.
func (d *Diagram) Unmatched() error {
	if d.faults == nil {
		return nil
	}
	return fmt.Errorf("communication streams cannot be matched: %s", strings.Join(d.faults, "; "))
}

// Build lays out the diagram with a column for each of cores, which must be
// distinct cores of the program. [pim.Program.Used] gives the choice of all.
// Streams that do not match still give a diagram: see [Diagram.Unmatched].
func Build(program *pim.Program, cores []int32) (*Diagram, error) {
	b := newBuilder(program)
	var missing []string
	for column, id := range cores {
		i := program.Index(id)
		if i < 0 {
			missing = append(missing, fmt.Sprint(id))
			continue
		}
		if b.streams[i].column != Edge {
			return nil, fmt.Errorf("core %d is chosen twice", id)
		}
		b.streams[i].column = int32(column)
		b.shown = append(b.shown, &b.streams[i])
	}
	if missing != nil {
		return nil, errors.New("the program has no core " + strings.Join(missing, ", "))
	}
	b.begin()
	b.match()
	b.end()
	return b.diagram, nil
}
