// Package pim reads programs for processing-in-memory chips: Raptor's folders of
// core_N.json and core_N.pim, PIMCOMP-NN's single files, and the architecture
// and network files of pimsim-nn.
package pim

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"sync"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim"
)

// Limits on input. Anything past one is refused as soon as it is seen.
const (
	MaxCores        = 1 << 16
	MaxCoreID       = math.MaxInt32
	MaxInstructions = 50_000_000    // of a program
	MaxSize         = math.MaxInt32 // of a size or len
	MaxLinks        = 1 << 24       // of a network file
	// MaxNesting is how deep JSON may nest. The decoder enforces it.
	MaxNesting = 10_000
)

// ErrNoProgram says that no file held the code of a core.
var ErrNoProgram = errors.New("there is no PIM program among these files: add its core_N.json or core_N.pim files, or its single JSON file")

// A Loader gathers the files of one program, in any order. Its zero value is
// ready to use, and Add may be called from several goroutines.
type Loader struct {
	// Strict refuses what pim_sequence_diagram.py refuses: bytes after the last record,
	// a send or recv with no core or size, and a broken file beside an intact one.
	Strict bool

	mutex   sync.Mutex
	files   []*file
	sources map[source]string // the file of each
	cores   int
	broken  map[source]error // fatal unless the core's other form is intact
	total   int              // instructions read so far
	spare   []*staging
}

// A source is one form of the code of one core.
type source struct {
	core   int32
	binary bool
}

// A file is what one file held. Names tell little: config.json is a program's
// configuration to Raptor and an architecture to PIMCOMP-NN.
type file struct {
	name    string
	binary  bool
	cores   []pim.Core
	single  bool // it is a whole program
	config  *config
	arch    *pim.Arch
	network *pim.Network
	report  model.Report
}

// A reader reads one file.
type reader struct {
	*file
	loader  *Loader
	code    *staging
	ownFile bool    // it is core_N.json or core_N.pim
	source  *source // of such a file, once that is reserved
	// trusting takes a header's word for the length of the code. One broken file ends that, so false counts cost little.
	trusting bool
}

// Add reads one file that [Claims] accepted. Its error names the file and the
// place in it, and leaves the loader of no further use. What is wrong within a
// core's own file is left to Finish, as the core may come in its other form too.
func (l *Loader) Add(name string, in io.Reader) error {
	r := reader{file: &file{name: name}, loader: l}
	l.mutex.Lock()
	r.trusting = len(l.broken) == 0
	if n := len(l.spare); n > 0 {
		r.code, l.spare = l.spare[n-1], l.spare[:n-1]
	} else {
		r.code = &staging{}
	}
	l.mutex.Unlock()

	err := r.read(in)

	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err == nil {
		l.files, l.spare = append(l.files, r.file), append(l.spare, r.code)
		return nil
	}
	if r.source == nil || l.Strict || errors.Is(err, errTooLong) {
		return fmt.Errorf("%s: %w", name, err)
	}
	if l.broken == nil {
		l.broken = map[source]error{}
	}
	l.broken[*r.source] = err
	return nil
}

func (r *reader) read(in io.Reader) error {
	digits, extension, isCore := CoreFile(r.name)
	r.ownFile = isCore
	if r.binary = extension == "pim"; r.binary {
		return r.core(digits, func(*pim.Core) error { return r.records(in) })
	}
	d := newDecoder(in)
	if isCore {
		return d.whole(r.core(digits, func(c *pim.Core) error { return r.instructions(d, c) }))
	}
	return d.whole(r.document(d))
}

// core adds a core whose code fill puts into r.code.
func (r *reader) core(digits string, fill func(*pim.Core) error) error {
	id, err := parseCoreID(digits)
	if err != nil {
		return err
	}
	if err := r.loader.reserve(source{id, r.binary}, r.name); err != nil {
		return err
	}
	if r.ownFile {
		r.source = &source{id, r.binary}
	}
	c := pim.Core{ID: id, File: r.name}
	if err := fill(&c); err != nil {
		return err
	}
	c.Code = r.code.take()
	r.cores = append(r.cores, c)

	r.loader.mutex.Lock()
	defer r.loader.mutex.Unlock()
	// A folder may hold every core in both forms.
	if r.loader.total += len(c.Code); r.loader.total > 2*MaxInstructions {
		return errTooLong
	}
	return nil
}

var errTooLong = fmt.Errorf("the program has more than %s instructions, which is the limit", panel.Int(MaxInstructions))

func parseCoreID(digits string) (int32, error) {
	id, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("core id %s is past the limit of %d", model.Excerpt([]byte(digits)), MaxCoreID)
	}
	return int32(id), nil
}

// reserve notes that a file holds a core, unless another of its kind does.
func (l *Loader) reserve(s source, name string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if other, taken := l.sources[s]; taken {
		return fmt.Errorf("core %d is also in %s; a core can have one file of each kind", s.core, other)
	}
	if l.sources == nil {
		l.sources = map[source]string{}
	}
	if _, known := l.sources[source{s.core, !s.binary}]; !known {
		if l.cores++; l.cores > MaxCores {
			return fmt.Errorf("the program has more than %s cores, which is the limit", panel.Int(MaxCores))
		}
	}
	l.sources[s] = name
	return nil
}

// A Result is a program and the architecture to time it on.
type Result struct {
	Program *pim.Program
	// Arch is the preset if there was no architecture file. See also [pim.Arch.WantedNetwork].
	Arch   pim.Arch
	Report model.Report
}

// Finish puts the files together. Where a core has both forms it takes the
// binary one, unless that is broken. More files may be added afterwards, and Finish called again.
func (l *Loader) Finish() (*Result, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.spare = nil
	result := &Result{Program: &pim.Program{}, Arch: pim.Preset()}
	program, report := result.Program, &result.Report
	cores := map[int32]pim.Core{}
	if err := l.excuseBroken(report); err != nil {
		return nil, err
	}
	var settings *file
	for _, f := range l.sorted() {
		for _, c := range f.cores {
			if f.binary || !l.intact(source{c.ID, true}) {
				cores[c.ID] = c
			}
		}
		report.Add(&f.report)
		program.Raw = program.Raw || f.single
		if f.config != nil && settings != nil {
			return nil, fmt.Errorf("%s and %s both configure a program; open one program at a time", settings.name, f.name)
		} else if f.config != nil {
			settings = f
		}
	}
	if len(cores) == 0 {
		return nil, ErrNoProgram
	}
	program.Cores = slices.SortedFunc(maps.Values(cores), func(a, b pim.Core) int { return cmp.Compare(a.ID, b.ID) })
	if program.Instructions() > MaxInstructions {
		return nil, errTooLong
	}
	if settings != nil {
		settings.config.apply(settings.name, result)
	}
	var err error
	if result.Arch, err = l.apply(result.Arch); err != nil {
		return nil, err
	}
	return result, nil
}

func (l *Loader) intact(s source) bool {
	_, known := l.sources[s]
	return known && l.broken[s] == nil
}

// excuseBroken warns of each broken file whose core has an intact one, and fails on the first other.
func (l *Loader) excuseBroken(report *model.Report) error {
	for _, s := range slices.SortedFunc(maps.Keys(l.broken), func(a, b source) int { return cmp.Compare(l.sources[a], l.sources[b]) }) {
		other := source{s.core, !s.binary}
		if !l.intact(other) {
			return fmt.Errorf("%s: %w", l.sources[s], l.broken[s])
		}
		report.Warn(l.sources[s], 0, "%v; core %d is read from %s instead", l.broken[s], s.core, path.Base(l.sources[other]))
	}
	return nil
}

// sorted orders the files by name, so that nothing depends on the order in which they came.
func (l *Loader) sorted() []*file {
	slices.SortStableFunc(l.files, func(a, b *file) int { return cmp.Compare(a.name, b.name) })
	return l.files
}
