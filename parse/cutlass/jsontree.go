package cutlass

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
)

// An entry is a JSON value that knows where it is, so that a complaint can name its path and line.
type entry struct {
	kind   jsontext.Kind
	parent *entry
	key    string // in its parent, if that is an object
	index  int
	line   int
	text   string // of a string, without quotes
	raw    string // empty if the file ends inside it
	items  []*entry
}

const maxJSONDepth = 200

type treeReader struct {
	*jsontext.Decoder
	text       string
	line, seen int // the line of the offset seen
}

// readTree returns as much as it could read, even with an error.
func readTree(data []byte) (root *entry, line int, err error) {
	options := []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
	r := &treeReader{Decoder: jsontext.NewDecoder(bytes.NewBuffer(data), options...), text: string(data), line: 1}
	root = &entry{}
	if err = r.read(root); err == nil {
		if rest := strings.TrimSpace(r.text[r.InputOffset():]); rest != "" {
			return root, r.lineAt(strings.LastIndex(r.text, rest)), errors.New("there is more text after the JSON")
		}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		r.lineAt(int(syntax.ByteOffset))
		err = fmt.Errorf("the JSON is broken: %w", syntax.Err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("the JSON is cut short")
	}
	return root, r.line, err
}

func (r *treeReader) lineAt(offset int) int {
	if offset = min(offset, len(r.text)); offset > r.seen {
		r.line, r.seen = r.line+strings.Count(r.text[r.seen:offset], "\n"), offset
	}
	return r.line
}

func (r *treeReader) read(e *entry) error {
	start := len(r.text) - len(strings.TrimLeft(r.text[r.InputOffset():], " \t\r\n,:"))
	token, err := r.ReadToken()
	if err != nil {
		return err
	}
	if r.StackDepth() > maxJSONDepth {
		return fmt.Errorf("the JSON is nested more than %d deep", maxJSONDepth)
	}
	e.kind, e.line = token.Kind(), r.lineAt(start)
	switch e.kind {
	case '"':
		e.text = token.String()
	case '{', '[':
		for r.PeekKind() != '}' && r.PeekKind() != ']' {
			item := &entry{parent: e, index: len(e.items)}
			if e.kind == '{' {
				if token, err = r.ReadToken(); err != nil {
					return err
				}
				item.key = token.String()
			}
			err := r.read(item)
			if item.kind != 0 {
				e.items = append(e.items, item)
			}
			if err != nil {
				return err
			}
		}
		if _, err := r.ReadToken(); err != nil {
			return err
		}
	}
	e.raw = r.text[start:r.InputOffset()]
	return nil
}

// get returns the last value of a key, or nil.
func (e *entry) get(key string) *entry {
	if e != nil && e.kind == '{' {
		for _, item := range slices.Backward(e.items) {
			if item.key == key {
				return item
			}
		}
	}
	return nil
}

// String shows any value as text; null and a missing value are empty.
func (e *entry) String() string {
	switch {
	case e == nil || e.kind == 'n':
		return ""
	case e.kind == '"':
		return e.text
	}
	compact := jsontext.Value(e.raw)
	_ = compact.Compact() // it has been parsed, or is empty
	return string(compact)
}

// count returns the value of a whole number that is not negative, quoted or not.
func (e *entry) count() (int, bool) {
	f, err := strconv.ParseFloat(strings.TrimSpace(e.String()), 64)
	if err != nil || !(f >= 0 && f < 1<<31) || f != float64(int(f)) {
		return 0, false
	}
	return int(f), true
}

func (e *entry) isTrue() bool { return e != nil && e.kind == 't' }

func (e *entry) texts() (texts []string) {
	if e != nil {
		for _, item := range e.items {
			texts = append(texts, item.String())
		}
	}
	return texts
}

func (e *entry) path() string {
	switch {
	case e.parent == nil:
		return "$"
	case e.parent.kind == '[':
		return e.parent.path() + "[" + strconv.Itoa(e.index) + "]"
	}
	return e.parent.path() + "." + e.key
}

func (e *entry) describe() string {
	switch e.kind {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "the string " + model.Excerpt([]byte(e.text))
	}
	return e.raw
}
