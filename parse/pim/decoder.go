package pim

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"stagelight/model/panel"

	"github.com/go-json-experiment/json/jsontext"
)

// A decoder reads JSON as a stream, and gives its errors an offset.
type decoder struct{ *jsontext.Decoder }

// Where a name comes twice the last one counts, as in Python and jsoncpp.
var lastNameWins = jsontext.AllowDuplicateNames(true)

func newDecoder(in io.Reader) decoder { return decoder{jsontext.NewDecoder(in, lastNameWins)} }

// whole completes the reading of a file, whose one value was read with the result err.
func (d decoder) whole(err error) error {
	if err == nil {
		if _, err = d.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = errors.New("invalid JSON: more follows the top-level value")
		}
	}
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case isSyntax && strings.Contains(syntax.Err.Error(), "max depth"): // the decoder does not export that error
		return fmt.Errorf("offset %d: the JSON is nested more than %s deep, which is the limit", syntax.ByteOffset, panel.Int(MaxNesting))
	case isSyntax:
		return fmt.Errorf("offset %d: invalid JSON: %w", syntax.ByteOffset, syntax.Err)
	case errors.Is(err, io.EOF):
		return errors.New("offset 0: invalid JSON: the file is empty")
	}
	return fmt.Errorf("offset %d: %w", d.InputOffset(), err)
}

// open reads the bracket that starts what the caller expects.
func (d decoder) open(bracket jsontext.Kind, expected string) error {
	token, err := d.ReadToken()
	if err == nil && token.Kind() != bracket {
		return fmt.Errorf("expected %s", expected)
	}
	return err
}

// members reads an object. read must consume the value of each member, and the name is valid only until it starts to.
func (d decoder) members(expected string, read func(name []byte) error) error {
	if err := d.open('{', expected); err != nil {
		return err
	}
	for d.PeekKind() == '"' {
		name, err := d.ReadValue()
		if err == nil {
			err = read(unquote(name))
		}
		if err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

// unquote returns the text of a valid JSON string.
func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // the decoder has checked it
	return text
}
