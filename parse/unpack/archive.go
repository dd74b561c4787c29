package unpack

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zip"
)

// Limits on archives.
const (
	MaxEntries = 200_000
	// MaxZipSize applies because a zip's index is at its end, so it is held in memory.
	MaxZipSize = 1 << 30
)

// ArchiveMagicSize is the number of leading bytes that [Archive] needs.
const ArchiveMagicSize = 262

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// Archive reports whether a file that starts with head is a zip or a tar. Text may have a tar's magic, but not its padding.
func Archive(head []byte) bool {
	return isZip(head) || len(head) >= ArchiveMagicSize && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:257], 0) >= 0
}

// Members calls visit with each regular file of an [Archive] that starts with head.
// An error of visit is returned as it is.
func Members(name string, head []byte, r io.Reader, visit func(name string, r io.Reader) error) error {
	next, err := tarMembers(r), error(nil)
	if isZip(head) {
		next, err = zipMembers(r)
	}
	var last string
	for entries := 0; err == nil; entries++ {
		var member string
		var contents io.Reader
		if member, contents, err = next(); entries == MaxEntries && err == nil {
			err = fmt.Errorf("it has more than %d entries, which is the limit", MaxEntries)
		}
		if err == nil && contents != nil {
			if err := visit(member, contents); err != nil {
				return err
			}
			last = " past " + member
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("%s: the archive cannot be read%s: %w", name, last, err)
}

// A Link is the empty contents of a second name for a member that has gone by.
type Link struct {
	io.Reader
	Target string
}

// A cursor returns the next entry, with no contents unless it is a regular file, or io.EOF.
type cursor func() (name string, contents io.Reader, err error)

func tarMembers(r io.Reader) cursor {
	archive := tar.NewReader(r)
	return func() (string, io.Reader, error) {
		header, err := archive.Next()
		switch {
		case err != nil || !header.FileInfo().Mode().IsRegular() || header.Typeflag == tar.TypeXGlobalHeader:
			return "", nil, err
		case header.Typeflag == tar.TypeLink:
			return header.Name, Link{archive, header.Linkname}, nil
		}
		return header.Name, archive, nil
	}
}

func zipMembers(r io.Reader) (cursor, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxZipSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxZipSize {
		return nil, fmt.Errorf("a zip can be %d MiB at most; a tar.gz or a folder has no such limit", MaxZipSize>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	files := archive.File
	return func() (string, io.Reader, error) {
		if len(files) == 0 {
			return "", nil, io.EOF
		}
		file := files[0]
		if files = files[1:]; !file.Mode().IsRegular() {
			return "", nil, nil
		}
		contents, err := file.Open()
		return strings.ReplaceAll(file.Name, `\`, "/"), contents, err // as Windows PowerShell writes them
	}, nil
}
