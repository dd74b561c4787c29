package parse_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"stagelight/model"
	"stagelight/parse"
	"stagelight/parse/unpack"
	"stagelight/www/samples"
)

// A saved is one file.
type saved struct{ name, contents string }

func (s saved) isText() bool { return !strings.Contains(s.contents, "\x00") }

func (s saved) is(extensions ...string) bool { return slices.Contains(extensions, path.Ext(s.name)) }

func written(t testing.TB, write func(io.Writer) error) string {
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// unpacked returns the members of an archive, or any other file alone.
func unpacked(t testing.TB, s saved) (members []saved) {
	if !unpack.Archive([]byte(s.contents)) {
		return []saved{s}
	}
	if err := unpack.Members(s.name, []byte(s.contents), strings.NewReader(s.contents), func(name string, r io.Reader) error {
		contents, err := io.ReadAll(r)
		members = append(members, saved{name, string(contents)})
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return members
}

func eachSample(t *testing.T, test func(t *testing.T, clean []saved)) {
	for _, sample := range samples.All {
		t.Run(sample.File, func(t *testing.T) { test(t, unpacked(t, saved{sample.File, written(t, sample.Write)})) })
	}
}

func filesOf(all []saved) (files []parse.File) {
	for _, s := range all {
		files = append(files, file(s.name, s.contents))
	}
	return files
}

// A form is a way in which files come from users.
type form struct {
	name string
	save func([]saved) []saved
	// foreign says that the form adds lines, which may draw warnings. JSON has no place for
	// them, so it may be refused instead, with a message that quotes them.
	foreign bool
}

func each(change func(saved) saved) func([]saved) []saved {
	return func(all []saved) (changed []saved) {
		for _, s := range all {
			changed = append(changed, change(s))
		}
		return changed
	}
}

func eachText(change func(string) string) func([]saved) []saved {
	return each(func(s saved) saved {
		if s.isText() {
			s.contents = change(s.contents)
		}
		return s
	})
}

func only(extensions string, change func(string) string) func([]saved) []saved {
	return each(func(s saved) saved {
		if s.is(strings.Fields(extensions)...) {
			s.contents = change(s.contents)
		}
		return s
	})
}

func renamed(extension string) func([]saved) []saved {
	return each(func(s saved) saved {
		return saved{strings.TrimSuffix(s.name, path.Ext(s.name)) + extension, s.contents}
	})
}

// archived packs files as macOS does: in a folder, and each with a file of attributes.
func archived(pack func(...string) string, attributes string) func([]saved) []saved {
	const appleDouble = "\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x02"
	return func(all []saved) []saved {
		members := []string{"run/.DS_Store", "\x00\x00\x00\x01Bud1"}
		for _, s := range all {
			members = append(members, attributes+"run/out/._"+s.name, appleDouble, "run/out/"+s.name, s.contents)
		}
		return []saved{{"Archive", pack(members...)}}
	}
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

const banner = "Simulator 4.2, built with: gcc -O2\nLoading the workload...\n\n"

// chatter puts a program's output after every 500th line.
func chatter(text string) string {
	lines := strings.SplitAfter(text, "\n")
	for i := 40; i < len(lines)-1; i += 500 {
		lines[i] += "Hello, world: step 3 of 7 is done\n"
	}
	return strings.Join(lines, "")
}

var forms = []form{
	{name: "BOM", save: eachText(func(text string) string { return "\ufeff" + text })},
	{name: "CRLF", save: eachText(crlf)},
	{name: "UTF-16", save: eachText(func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
		return text
	})},
	{name: "banner", foreign: true, save: only(".kanata .out .vcd .json .csv .folded", func(text string) string { return banner + text })},
	{name: "program output", foreign: true, save: only(".kanata .out", chatter)},
	{name: "wrong extension", save: renamed(".txt")},
	{name: "no extension", save: renamed("")},
	{name: "upper case", save: each(func(s saved) saved { return saved{strings.ToUpper(s.name), s.contents} })},
	{name: "zip", save: archived(zipOf, "__MACOSX/")},
	{name: "tar", save: archived(tarOf, "")},
	{name: "gzip members", save: each(func(s saved) saved {
		return saved{s.name + ".gz", gz(s.contents[:1]) + gz("") + gz(s.contents[1:len(s.contents)/2]) + gz(s.contents[len(s.contents)/2:])}
	})},
}

// outcome returns the summary of files that must make one document.
func outcome(files []parse.File) (string, error) {
	if groups := parse.Plan(files); len(groups) != 1 || len(groups[0].Files) != len(files) {
		return "", fmt.Errorf("the files are grouped as %v", groups)
	}
	result, err := load(files...)
	if err != nil {
		return "", err
	}
	text, err := model.JSON(result.Summary())
	return string(text), err
}

var warningCount = regexp.MustCompile(`"warnings":\d+`)

func TestSamplesAsUsersSaveThem(t *testing.T) {
	eachSample(t, func(t *testing.T, clean []saved) {
		want := summary(t, filesOf(clean)...)
		for _, f := range forms {
			changed, want := f.save(clean), want
			if slices.Equal(changed, clean) {
				continue
			}
			got, err := outcome(filesOf(changed))
			if f.foreign {
				if err != nil && clean[0].is(".json") && strings.Contains(err.Error(), banner[:13]) {
					continue
				}
				got, want = warningCount.ReplaceAllString(got, ""), warningCount.ReplaceAllString(want, "")
			}
			if got != want {
				t.Errorf("%s: %.300s, %v\nwant %.300s", f.name, got, err, want)
			}
		}
	})
}

// A trickle gives a few bytes at a time.
type trickle struct {
	io.Reader
	random *rand.Rand
}

func (r trickle) Read(p []byte) (int, error) {
	return r.Reader.Read(p[:min(len(p), 1+r.random.IntN(1<<r.random.IntN(9)))])
}

func TestSamplesInAnyReads(t *testing.T) {
	eachSample(t, func(t *testing.T, clean []saved) {
		files := filesOf(clean)
		want := summary(t, files...)
		for i, s := range clean {
			files[i].Open = func() (io.ReadCloser, error) {
				return io.NopCloser(trickle{bytes.NewBufferString(s.contents), rand.New(rand.NewPCG(1, 2))}), nil
			}
		}
		if got := summary(t, files...); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	})
}

func TestSamplesCutAnywhere(t *testing.T) {
	const cuts = 48
	eachSample(t, func(t *testing.T, clean []saved) {
		if err := use(t, filesOf(clean)); err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for i, s := range clean {
			for n := range cuts { // most are near the start, where least is known
				cut := slices.Clone(clean)
				cut[i].contents = s.contents[:random.IntN(max(len(s.contents)>>(n%12), min(len(s.contents), 200)))]
				if err := use(t, filesOf(cut)); err != nil && !slices.ContainsFunc(clean, func(s saved) bool { return strings.Contains(err.Error(), s.name) }) {
					t.Errorf("%s cut at %d: %q names no file", s.name, len(cut[i].contents), err)
				}
			}
		}
	})
}
