package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Shape is the form in which a [Value] is given.
type Shape uint8

// The shapes.
const (
	Unset  Shape = iota
	Number       // for every stage
	Row          // a number for each rank, the same in every chunk
	Grid         // a row for each chunk
	True         // as long as the forward
)

// A Value is a parameter as the user gave it.
type Value struct {
	Shape Shape
	Rows  [][]float64
}

// Scalar returns a Value of one number.
func Scalar(v float64) Value { return Value{Number, [][]float64{{v}}} }

func (v Value) at(h Home) float64 {
	switch v.Shape {
	case Number:
		return v.Rows[0][0]
	case Row:
		return v.Rows[0][h.Rank]
	case Grid:
		return v.Rows[h.Chunk][h.Rank]
	}
	return 0
}

// Float returns the number of a Value that is one, or else 0.
func (v Value) Float() float64 {
	if v.Shape != Number {
		return 0
	}
	return v.Rows[0][0]
}

// IsList reports whether the value is a row or a grid.
func (v Value) IsList() bool { return v.Shape == Row || v.Shape == Grid }

// IsZero reports whether the value is not given, or is the number 0.
func (v Value) IsZero() bool { return v.Shape == Unset || v.Shape == Number && v.Float() == 0 }

// Fits reports whether the value can be used with these sizes.
func (v Value) Fits(ranks, chunks int) bool {
	return !v.IsList() || (v.Shape == Row || len(v.Rows) == chunks) && !slices.ContainsFunc(v.Rows, func(row []float64) bool { return len(row) != ranks })
}

// Resized cuts a list to other sizes, or repeats its last rank and chunk.
func (v Value) Resized(ranks, chunks int) Value {
	if v.Shape == Row {
		chunks = 1
	} else if v.Shape != Grid {
		return v
	}
	return Value{v.Shape, newGrid(ranks, chunks, func(h Home) float64 {
		row := v.Rows[min(h.Chunk, len(v.Rows)-1)]
		return row[min(h.Rank, len(row)-1)]
	})}
}

// Spread returns the value as a grid of its own, for sizes that it fits.
func (v Value) Spread(ranks, chunks int) Value { return Value{Grid, newGrid(ranks, chunks, v.at)} }

func newGrid(ranks, chunks int, at func(Home) float64) [][]float64 {
	rows := make([][]float64, chunks)
	for chunk := range rows {
		rows[chunk] = make([]float64, ranks)
		for rank := range ranks {
			rows[chunk][rank] = at(Home{chunk, rank})
		}
	}
	return rows
}

// Shortest returns the simplest shape that gives the same numbers.
func (v Value) Shortest() Value {
	if v.Shape == Grid && !slices.ContainsFunc(v.Rows, func(row []float64) bool { return !slices.Equal(row, v.Rows[0]) }) {
		v = Value{Row, v.Rows[:1]}
	}
	if v.Shape == Row && slices.Min(v.Rows[0]) == slices.Max(v.Rows[0]) {
		return Scalar(v.Rows[0][0])
	}
	return v
}

// FormatNumber writes a number so that it reads back exactly.
func FormatNumber(v float64) string {
	if v != 0 && v < 1e-6 {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

func (v Value) join(numbers, rows string) string {
	var text strings.Builder
	for i, row := range v.Rows {
		if i > 0 {
			text.WriteString(rows)
		}
		for j, number := range row {
			if j > 0 {
				text.WriteString(numbers)
			}
			text.WriteString(FormatNumber(number))
		}
	}
	return text.String()
}

// String writes the value as [ParseValue] reads it.
func (v Value) String() string {
	if v.Shape == True || v.IsList() && len(v.Rows) == 1 && len(v.Rows[0]) == 1 {
		return v.json()
	}
	return v.join(", ", "; ")
}

func (v Value) json() string {
	switch text := v.join(", ", "], ["); v.Shape {
	case True:
		return "true"
	case Row:
		return "[" + text + "]"
	case Grid:
		return "[[" + text + "]]"
	default:
		return text
	}
}

// ParseValue reads what a user types: nothing, true, false, a number, a row such as
// "1, 2, 3" or "1 2 3", or rows with semicolons between them. JSON's lists will do too.
func ParseValue(text string) (Value, error) {
	switch text = strings.TrimSpace(text); strings.ToLower(text) {
	case "", "false":
		return Value{}, nil
	case "true":
		return Value{Shape: True}, nil
	}
	var rows [][]float64
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == ']' }) {
		var row []float64
		for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return r == ',' || r == '[' || unicode.IsSpace(r) }) {
			number, err := strconv.ParseFloat(word, 64)
			if err != nil {
				return Value{}, fmt.Errorf("holds %.40q, which is not a number", word)
			}
			row = append(row, number)
		}
		if row != nil {
			rows = append(rows, row)
		}
	}
	switch {
	case rows == nil:
		return Value{}, errors.New("holds no number")
	case len(rows) > 1:
		return Value{Grid, rows}, nil
	case len(rows[0]) > 1 || text[0] == '[':
		return Value{Row, rows}, nil
	}
	return Value{Number, rows}, nil
}
