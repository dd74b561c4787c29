package parse_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"stagelight/model"
	"stagelight/parse"
	"stagelight/parse/lines"
	"stagelight/parse/parsetest"
	"stagelight/parse/unpack"
)

var log = parsetest.Kanata("C=,3|I,0,0,0|L,0,0,é|S,0,0,F|C,2|R,0,0,0")

const (
	core0 = `[{"op": "send", "core": 1, "size": 8}]`
	core1 = `[{"op": "recv", "core": 0, "size": 8}]`
	arch  = `{"chip_config": {"core_config": {"period": 2}}}`
)

func file(name, contents string) parse.File {
	return parse.File{Name: name, InFolder: strings.Contains(name, "/"), Open: func() (io.ReadCloser, error) {
		stream, err := unpack.Stream(strings.NewReader(contents))
		return io.NopCloser(stream), err
	}}
}

func load(files ...parse.File) (*parse.Result, error) {
	return parse.Load(files, parse.Options{}, model.Discard)
}

func summary(t *testing.T, files ...parse.File) string {
	t.Helper()
	result, err := load(files...)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := model.JSON(result.Summary())
	return string(text)
}

func gz(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func zst(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

// zipOf and tarOf take names and contents in turn.
func zipOf(members ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		member, _ := w.Create(members[i])
		_, _ = io.WriteString(member, members[i+1])
	}
	_ = w.Close()
	return out.String()
}

func tarOf(members ...string) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		_ = w.WriteHeader(&tar.Header{Name: members[i], Size: int64(len(members[i+1]))})
		_, _ = io.WriteString(w, members[i+1])
	}
	_ = w.Close()
	return out.String()
}

func TestLogsAsUsersSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(log, "\n", "\r\n"))
	_, headerless, _ := strings.Cut(log, "\n")
	want := summary(t, file("x", log))
	for name, contents := range map[string]string{
		"BOM": "\ufeff" + log, "UTF-16": utf16, "CR": strings.ReplaceAll(log, "\n", "\r"), "no last line feed": strings.TrimSpace(log), "headerless": headerless,
		"KONATA": "KONATA 0004\n" + headerless, "lower case": strings.ToLower(log),
		"like a tar": strings.Repeat(" ", 256) + "mustard\n" + log,
		"banner":     strings.Repeat("Simulator v1, built today\n", 9000) + log,
		"gzip":       gz(log), "members": gz(log[:20]) + gz(log[20:]), "zstd": zst(log), "twice": gz(zst(utf16)),
		"skippable frame": "\x50\x2a\x4d\x18\x01\x00\x00\x00x" + zst(log),
		"zip":             zipOf("__MACOSX/._a", "\x00\x05", "a/", "", "a/run.log.gz", gz(log)), "tar.gz": gz(tarOf("README", "hello", "run", log)),
	} {
		if got := summary(t, file("x", contents)); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

func TestProgramsAsUsersSaveThem(t *testing.T) {
	want := summary(t, file("core_0.json", core0), file("core_1.json", core1), file("a.json", arch))
	for name, files := range map[string][]parse.File{
		"zip":         {file("p", zipOf("x/y/CORE_0.JSON", "\ufeff"+core0, "__MACOSX/x/y/._core_1.json", "\x00", "x/y/core_1.json", core1, "chip", arch))},
		"tar.gz":      {file("chip", arch), file("p", gz(tarOf("./core_0.json", core0, "memory.bin", "\x00", "core_1.json.gz", gz(core1))))},
		"backslashes": {file("p", zipOf(`x\`, "", `x\core_0.json`, core0, `x\core_1.json`, core1, `x\chip`, arch))},
		"single file": {file("p", gz(`{"core0": `+core0+`, "core1": `+core1+`}`)), file("chip", arch)},
	} {
		if got := summary(t, files...); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for contents, want := range map[string]string{
		"": "x: the file is empty. Stagelight opens", gz(" \n"): "empty", "hello\nworld": `text that starts with "hello"`,
		"\x00\x01": "binary data", "\xfd7zXZ\x00": "xz", "<!DOCTYPE html>": "HTML", "K\x00a\x00n\x00": "UTF-16", "PIMB\x01": "core_N.pim",
		`{"events": []}`: "text that starts", gz(log)[:12]: "gzip stream is cut short", gz(gz(gz(gz(gz(log))))): "more than 4 times",
		zipOf(): "holds no files", zipOf("a", log)[:40]: "archive cannot be read", zipOf("a.txt", "hi"): "x/a.txt: found text",
		zipOf("a", zipOf("b", zipOf("c", zipOf("d", log)))): "nested more than 3",
		tarOf("core_0.json", core0)[:520]:                   "core_0.json",
	} {
		if _, err := load(file("x", contents)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: %v, want %q", contents, err, want)
		}
	}
	if _, err := load(file("x", arch)); !errors.Is(err, parse.ErrOnlyCompanions) {
		t.Errorf("an architecture alone: %v", err)
	}
}

func TestWhatCouldBeReadIsKept(t *testing.T) {
	damaged := []byte(gz(log))
	damaged[len(damaged)-6]++
	for contents, want := range map[string]string{
		gz(log)[:len(gz(log))-4]: "cut short", string(damaged): "damaged", zst(log) + zst(log)[:15]: "zstd stream is cut short",
		zipOf("a", log, "b", log): "x/b is not shown", log + string(bytes.Repeat([]byte("x"), lines.MaxLength+1)): "limit of 64 MiB",
	} {
		result, err := load(file("x", contents))
		if err != nil || !strings.Contains(fmt.Sprint(result.Report().Notices), want) || !strings.Contains(summary(t, file("x", contents)), `"retired":1`) {
			t.Errorf("%.30q: %+v, %v; want a notice of %q", contents, result, err, want)
		}
	}
}

func TestAHardLinkToAFileOfTheDocumentIsNamed(t *testing.T) {
	var links strings.Builder
	w := tar.NewWriter(&links)
	_ = w.WriteHeader(&tar.Header{Typeflag: tar.TypeLink, Name: "core_2.json", Linkname: "./core_1.json"})
	_ = w.WriteHeader(&tar.Header{Typeflag: tar.TypeLink, Name: "COPYING", Linkname: "LICENSE"})
	_ = w.Close()
	files := tarOf("core_0.json", core0, "core_1.json", core1, "LICENSE", "hello")
	result, err := load(file("x", files[:len(files)-1024]+links.String()))
	if err != nil {
		t.Fatal(err)
	}
	if notices := fmt.Sprint(result.Report().Notices); !strings.Contains(notices, "x/core_2.json is left out: it is a hard link to x/core_1.json") || strings.Contains(notices, "COPYING") {
		t.Error(notices)
	}
}

func TestSmallFilesShareTheirBuffers(t *testing.T) {
	const count = 100
	var files []parse.File
	for i := range count {
		files = append(files, parse.File{Name: fmt.Sprint(i), Open: func() (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(log + strings.Repeat("C\t1\n", 20_000))), nil
		}})
	}
	for _, f := range []func(){func() { parse.Plan(files) }, func() { _, _ = load(files...) }} {
		allocated := func() uint64 {
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			return stats.TotalAlloc
		}
		before := allocated()
		if f(); allocated()-before > count*200<<10 {
			t.Errorf("%d bytes for each file", (allocated()-before)/count)
		}
	}
}

func TestPlan(t *testing.T) {
	for _, c := range []struct {
		files []parse.File
		want  map[string][]int
	}{
		{[]parse.File{file("a", log), file("notes", "hi"), file("b", gz(log))}, map[string][]int{"a": {0}, "notes": {1}, "b": {2}}},
		{[]parse.File{file("core_0.json", core0), file("memory.bin", "\x00"), file("chip", arch), file("t", log)}, map[string][]int{"PIM program": {0, 2}, "t": {3}}},
		{
			[]parse.File{file("old/core_0.json", core0), file("new/core_0.json", core0), file("new/chip", arch), file("new/w/1.bin", "\x00")},
			map[string][]int{"old": {0}, "new": {1, 2}},
		},
		{[]parse.File{file("a", tarOf("core_0.json", core0)), file("chip", arch), file("b", zipOf())}, map[string][]int{"a": {0, 1}, "b": {2, 1}}},
		{[]parse.File{file("chip", arch), file("net", `{"latency": {"0": {"1": 2}}}`)}, map[string][]int{"chip": {0, 1}}},
		{[]parse.File{file("d/a", "hi"), file("d/b", "ho")}, map[string][]int{"d/a": {0}}},
	} {
		got := map[string][]int{}
		for _, group := range parse.Plan(c.files) {
			got[group.Name] = group.Files
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

func TestCompanionsAttachToTheirOwnFormat(t *testing.T) {
	program, _ := load(file("core_0.json", core0), file("core_1.json", core1))
	if answer, err := program.Attach([]parse.File{file("chip", arch)}, model.Discard); err != nil || !answer.Revised {
		t.Errorf("onto a program: %+v, %v", answer, err)
	}
	trace, _ := load(file("x", log))
	if _, err := trace.Attach([]parse.File{file("chip", arch)}, model.Discard); err == nil || !strings.HasPrefix(err.Error(), "chip: there is no PIM program") {
		t.Errorf("onto a trace: %v", err)
	}
}
