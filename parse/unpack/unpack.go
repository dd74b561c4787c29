// Package unpack turns files as users keep them into the bytes that parsers read.
package unpack

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// MagicSize is the number of leading bytes that [Packed] needs.
const MagicSize = 4

// maxLayers allows for a file that was compressed once more on its way.
const maxLayers = 4

type codec struct {
	name    string
	matches func(head []byte) bool
	open    func(io.Reader) (io.Reader, error)
}

var codecs = []codec{
	{
		"gzip",
		func(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) },
		func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	},
	{
		"zstd",
		func(head []byte) bool { // a frame, or the skippable frame with which pzstd starts
			return bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) ||
				len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18"
		},
		// Without concurrency the decoder starts no goroutine, so it needs no Close.
		func(r io.Reader) (io.Reader, error) {
			return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false))
		},
	},
}

func codecOf(head []byte) *codec {
	for i := range codecs {
		if codecs[i].matches(head) {
			return &codecs[i]
		}
	}
	return nil
}

// Packed reports whether a file that starts with head is compressed.
func Packed(head []byte) bool { return codecOf(head) != nil }

// Stream returns the contents of r, decompressed if need be. A stream that is cut
// or damaged gives all that comes before the fault, then an error that names it.
func Stream(r io.Reader) (io.Reader, error) {
	for range maxLayers + 1 {
		buffered := bufio.NewReaderSize(r, 64<<10)
		head, err := buffered.Peek(MagicSize)
		if len(head) == 0 && !errors.Is(err, io.EOF) {
			return nil, err
		}
		c := codecOf(head)
		if c == nil {
			return buffered, nil
		}
		if r, err = c.open(buffered); err != nil {
			return nil, c.explain(err)
		}
		r = explained{r, c}
	}
	return nil, fmt.Errorf("it is compressed more than %d times over", maxLayers)
}

func (c *codec) explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s stream is cut short", c.name)
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return fmt.Errorf("the zstd stream needs a window above the limit of %d MiB; unpack it, or pack it with --long=29 at most", zstd.MaxWindowSize>>20)
	}
	return fmt.Errorf("the %s stream is damaged (%w)", c.name, err)
}

type explained struct {
	io.Reader
	codec *codec
}

func (e explained) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = e.codec.explain(err)
	}
	return n, err
}

// Text drops a byte order mark and, if it announces UTF-16, converts to UTF-8.
// Other bytes pass unchanged.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// LineFeeds converts text whose lines end in a carriage return alone.
func LineFeeds(r io.Reader) io.Reader {
	return transform.NewReader(r, runes.Map(func(c rune) rune {
		if c == '\r' {
			return '\n'
		}
		return c
	}))
}

// Fill reads as much of a [Stream] as fits into block. Unlike io.ReadFull it
// reports the end of the stream as io.EOF wherever it falls.
func Fill(stream io.Reader, block []byte) ([]byte, error) {
	n, err := io.ReadFull(stream, block)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return block[:n], err
}
