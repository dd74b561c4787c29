package main

import (
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
)

// viewerPage is the single-file page. The build puts it in place of the empty file.
//
//go:embed viewer.html
var viewerPage string

// A manifest heads the files of a saved page. www/js/saved.js reads the format, and writes it too.
type manifest struct {
	Version  int         `json:"version"`
	Contents string      `json:"contents"`
	View     string      `json:"view"` // as in a link
	Files    []savedFile `json:"files"`
}

type savedFile struct {
	Name     string `json:"name"`
	InFolder bool   `json:"inFolder"`
	write    func(io.Writer) error
}

func (m *manifest) write(w io.Writer) error {
	text, err := model.JSON(m, jsontext.EscapeForHTML(true))
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "%s<script type=\"application/json\" id=\"saved\">%s</script>\n", viewerPage, text); err != nil {
		return err
	}
	for i, file := range m.Files {
		pieces := &pieceWriter{w: w, file: i}
		if err := errors.Join(file.write(pieces), pieces.flush()); err != nil {
			return err
		}
	}
	return nil
}

// A pieceWriter writes a file as elements of base64, each far shorter than a browser's longest string.
type pieceWriter struct {
	w     io.Writer
	file  int
	piece []byte
}

func (p *pieceWriter) Write(data []byte) (int, error) {
	const size = 4 << 20
	for rest := data; len(rest) > 0; {
		n := min(len(rest), size-len(p.piece))
		if p.piece, rest = append(p.piece, rest[:n]...), rest[n:]; len(p.piece) == size {
			if err := p.flush(); err != nil {
				return 0, err
			}
		}
	}
	return len(data), nil
}

func (p *pieceWriter) flush() error {
	_, err := fmt.Fprintf(p.w, "<script type=\"application/octet-stream\" data-file=\"%d\">%s</script>\n", p.file, base64.StdEncoding.EncodeToString(p.piece))
	p.piece = p.piece[:0]
	return err
}
