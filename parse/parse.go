// Package parse turns files into documents. It knows formats by their contents;
// only the files of a PIM folder, and some that lie beside a Calyx run, go by their names.
package parse

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"unicode/utf8"

	"stagelight/model"
	"stagelight/parse/unpack"
)

// A File is one input.
type File struct {
	Name string // a slash path
	// Open returns the contents as [unpack.Stream] gives them. That step is the
	// caller's so that it can run beside the parser, in a goroutine or a worker.
	Open func() (io.ReadCloser, error)
	// InFolder says that the user chose the file's folder and not the file itself.
	InFolder bool
}

func (f File) read(read func(io.Reader) error) error {
	contents, err := f.Open()
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	defer contents.Close()
	return read(contents)
}

// Options change how documents are read. Each format heeds its own.
type Options struct {
	ZeroWidths    bool
	TicksPerCycle int64 // 0 infers them
	// OnlyStacks spares a document that has its own stacks for flame graphs the making of its views.
	OnlyStacks bool
	// OnlyPanels spares a document the making of its views, unless its analyses read them back.
	OnlyPanels bool
	// Follow returns a file that another one names. It is nil where paths cannot be opened.
	Follow func(path string) File
}

// A Result is a document and what is known of its input.
type Result struct {
	model.Document
	Format string
	format *format
	input  model.Report
}

// Report returns all warnings and notices.
func (r *Result) Report() *model.Report {
	report := &model.Report{}
	report.Add(&r.input)
	if run, ok := r.Document.(model.Run); ok {
		run.Report(report)
	}
	return report
}

// Summary returns the value behind `stats --json`.
func (r *Result) Summary() any {
	return r.Document.Summary(model.Head{Format: r.Format, Warnings: r.Report().Count})
}

// maxNesting is how many archives may lie within each other.
const maxNesting = 3

type loader struct {
	job
	format    *format
	reader    reader
	started   bool  // a file has begun the document; companions do not
	unknown   error // of the first file of no format
	others    []string
	links     []hardLink
	taken     map[string]bool // the names of the document's files
	held      []heldFile
	heldBytes int
	head      bytes.Buffer // of one file after another
}

type hardLink struct{ name, target string }

// maxHeld is the most bytes of held files.
const maxHeld = 1 << 30

// A heldFile is a member of an archive that is a by-product if the right document follows.
type heldFile struct {
	name     string
	contents []byte
}

// Load reads the files of one document, as [Plan] groups them, into sink. It fails
// only where there is nothing to show.
func Load(files []File, options Options, sink model.Sink) (*Result, error) {
	result := &Result{}
	l := &loader{job: job{options, sink, &result.input}, taken: map[string]bool{}}
	for _, file := range files {
		if err := file.read(func(r io.Reader) error { return l.add(file.Name, r, 0) }); err != nil {
			if one, ok := l.reader.(*fileReader); !ok || one.document == nil {
				return nil, err
			}
			l.report.Flaw(file.Name, 0, "%v", err)
		}
	}
	if err := l.release(); err != nil {
		return nil, err
	}
	if l.reader == nil {
		return nil, cmp.Or(l.unknown, fmt.Errorf("%s: the archive holds no files", files[0].Name))
	}
	for _, name := range l.others {
		l.report.Flaw(name, 0, "%s is not shown: an archive opens as one document. Unpack it to open the others.", name)
	}
	for _, link := range l.links {
		if l.taken[link.target] {
			l.report.Flaw(link.name, 0, "%s is left out: it is a hard link to %s. Unpack the archive, or make it with tar --hard-dereference.", link.name, link.target)
		}
	}
	var err error
	result.Format, result.format = l.format.name, l.format
	result.Document, err = l.reader.finish()
	return result, err
}

func (l *loader) add(name string, contents io.Reader, nesting int) error {
	r := bufio.NewReader(contents)
	if head, _ := r.Peek(unpack.ArchiveMagicSize); unpack.Archive(head) {
		if nesting == maxNesting {
			return fmt.Errorf("%s: archives are nested more than %d deep", name, maxNesting)
		}
		return unpack.Members(name, head, r, func(member string, r io.Reader) error {
			member = name + "/" + path.Clean(member)
			if link, ok := r.(unpack.Link); ok {
				l.links = append(l.links, hardLink{member, name + "/" + path.Clean(link.Target)})
				return nil
			}
			stream, err := unpack.Stream(r)
			if err != nil {
				return fmt.Errorf("%s: %w", member, err)
			}
			if slices.ContainsFunc(formats, func(f format) bool { return f.leaves(member) }) {
				return l.hold(member, stream)
			}
			return l.add(member, stream, nesting+1)
		})
	}
	f, role, text, err := identify(name, r, &l.head)
	switch {
	case isUnknown(err):
		l.unknown = cmp.Or(l.unknown, err)
		return nil
	case err != nil:
		return err
	case l.format == nil:
		j := l.job
		if j.OnlyPanels && !f.readsBack {
			j.sink = model.Discard
		}
		l.format, l.reader = f, f.start(j)
	case f != l.format || role == whole && l.started:
		l.others = append(l.others, name)
		return nil
	}
	l.started, l.taken[name] = l.started || role != companion, true
	return l.reader.add(plainName(name, role), text)
}

func (f *format) leaves(name string) bool {
	return f.byProduct != nil && f.byProduct(plainName(name, part))
}

// hold keeps a possible by-product until the archive has shown what else it has.
func (l *loader) hold(name string, r io.Reader) error {
	if l.started && l.format.leaves(name) {
		return nil
	}
	contents, err := io.ReadAll(io.LimitReader(r, int64(maxHeld-l.heldBytes+1)))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if l.heldBytes += len(contents); l.heldBytes > maxHeld {
		return fmt.Errorf("%s: more than %d MiB of the archive would have to be held until its end; unpack it first", name, maxHeld>>20)
	}
	l.held = append(l.held, heldFile{name, contents})
	return nil
}

// release reads the held files that turned out to be no by-products.
func (l *loader) release() error {
	for _, file := range l.held {
		if l.format != nil && l.format.leaves(file.name) {
			if l.started {
				continue
			}
			l.format, l.reader = nil, nil // it had only companions
		}
		if err := l.add(file.name, bytes.NewReader(file.contents), maxNesting); err != nil {
			return err
		}
	}
	return nil
}

var packedSuffix = regexp.MustCompile(`(?i)\.(gz|zst|zstd)$`)

// plainName drops the suffix of compression from a name that has a meaning.
func plainName(name string, role role) string {
	if role != part {
		return name
	}
	return packedSuffix.ReplaceAllString(name, "")
}

// Nearly every file shows its format in the first bytes. The rest of the limit is
// for what a simulator prints before its trace.
const (
	firstLook = 64 << 10
	lastLook  = 16 << 20
)

// asText is [unpack.Text], but spares the bytes of a file that has no byte order mark two copies in small pieces.
func asText(contents io.Reader) io.Reader {
	r := bufio.NewReader(contents)
	if first, _ := r.Peek(1); len(first) == 1 && first[0] < utf8.RuneSelf {
		return r
	}
	return unpack.Text(r)
}

// identify returns the format of a file, and its text from the start, which needs head until it is read.
func identify(name string, contents io.Reader, head *bytes.Buffer) (*format, role, io.Reader, error) {
	head.Reset()
	r := asText(contents)
	for size := firstLook; ; size *= 4 {
		_, err := io.CopyN(head, r, int64(size-head.Len()))
		if text := head.Bytes(); !bytes.ContainsAny(text, "\n\x00") && bytes.IndexByte(text, '\r') >= 0 {
			return identify(name, unpack.LineFeeds(io.MultiReader(head, r)), &bytes.Buffer{})
		}
		if f, _ := named(plainName(name, part)); f != nil { // the likeliest is asked first
			if role := f.sniff(plainName(name, part), head.Bytes()); role != stranger {
				return f, role, io.MultiReader(head, r), nil
			}
		}
		for i := range formats {
			if role := formats[i].sniff(plainName(name, part), head.Bytes()); role != stranger {
				return &formats[i], role, io.MultiReader(head, r), nil
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, stranger, nil, fmt.Errorf("%s: %w", name, err)
		}
		if err != nil || size >= lastLook {
			return nil, stranger, nil, unknown(name, head.Bytes())
		}
	}
}
