package parse

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"stagelight/model"
	"stagelight/parse/o3pipeview"
)

const htmlPage = "an HTML page in place of the trace, such as a server's error page or sign-in page, or a code host's view of the file"

// strangers are the files most often opened by mistake, by how they start.
var strangers = []struct{ start, what string }{
	{"\xfd7zXZ", "xz-compressed data; unpack it first"},
	{"BZh", "bzip2-compressed data; unpack it first"},
	{"7z\xbc\xaf", "a 7-Zip archive; unpack it first"},
	{"\x04\x22\x4d\x18", "LZ4-compressed data; unpack it first"},
	{"\x7fELF", "an ELF program, not the trace of one"},
	{"PIMB", "the code of a PIM core, which must be named core_N.pim to say which"},
	{"%PDF", "a PDF document"},
	{"\x89PNG", "a PNG image"},
	{"version https://git-lfs", "a Git LFS pointer in place of the file; run git lfs pull"},
	{"<!doctype html", htmlPage},
	{"<html", htmlPage},
}

// An unknownError says what a file is, as far as that can be told, and what would have been welcome.
type unknownError string

func (e unknownError) Error() string { return string(e) }

func isUnknown(err error) bool {
	_, is := errors.AsType[unknownError](err)
	return is
}

func unknown(name string, head []byte) error {
	titles := make([]string, len(formats))
	for i, f := range formats {
		titles[i] = f.title
	}
	return unknownError(fmt.Sprintf("%s: %s. Stagelight opens %s: plain, gzip or zstd, or in a zip or tar.", name, describe(head), strings.Join(titles, ", ")))
}

func describe(head []byte) string {
	text := bytes.TrimSpace(head)
	if len(text) == 0 {
		return "the file is empty"
	}
	for _, s := range strangers {
		if len(text) >= len(s.start) && strings.EqualFold(string(text[:len(s.start)]), s.start) {
			return "found " + s.what
		}
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	switch {
	case o3pipeview.LacksFlag(head):
		return "found a gem5 debug log with no pipeline records; run gem5 with --debug-flags=O3PipeView"
	case bytes.Contains(text, []byte("import cutlass")):
		return "found a kernel in CUTLASS's Python DSL, but only its C++ can be read"
	case len(text) >= 4 && text[0] != 0 && text[1] == 0 && text[2] != 0 && text[3] == 0:
		return "found what seems to be UTF-16 text without a byte order mark; save it as UTF-8"
	case bytes.IndexByte(text[:min(len(text), 1024)], 0) >= 0:
		return "found binary data that starts with " + model.Excerpt(text[:min(len(text), 8)])
	}
	return "found text that starts with " + model.Excerpt(bytes.TrimSpace(line))
}
