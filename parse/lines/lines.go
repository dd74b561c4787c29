// Package lines feeds line-oriented parsers. It hands out many lines at a time,
// because a call per line would cost as much as parsing the line.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// MaxLength is the longest line that can be read, in bytes.
const MaxLength = 64 << 20

// Read calls parse with runs of whole lines, each ending in a line feed, and
// stops early if parse fails. It returns what follows the last line feed.
func Read(r io.Reader, parse func(block []byte) error) (rest []byte, err error) {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 128<<10), MaxLength)
	searched := 0 // so that a long line is not searched again after every read
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if last := bytes.LastIndexByte(data[searched:], '\n'); last >= 0 {
			end := searched + last + 1
			searched = 0
			return end, data[:end], nil
		}
		if searched = len(data); atEOF {
			rest = data
		}
		return 0, nil, nil
	})
	for scanner.Scan() {
		if err := parse(scanner.Bytes()); err != nil {
			return nil, err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("a line is longer than the limit of %d MiB", MaxLength>>20)
	}
	return rest, scanner.Err()
}
