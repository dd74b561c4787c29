package analysis

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"stagelight/model/analysis/mnemonic"
	"stagelight/model/panel"
	"stagelight/model/pipeline"
)

const (
	// maxSites bounds the instructions told apart, for labels that never repeat.
	maxSites   = 1 << 17
	maxReasons = 32
	mostLabel  = 100
	threadSize = 4 // bytes at the start of a key
)

// A reason is why cycles were lost: a kind of stage, or one of the constants.
type reason int32

const (
	fetchedLate reason = -1
	refilling   reason = -2 // after a flush
)

// A cost is the cycles lost for one reason.
type cost struct {
	reason reason
	cycles int64
}

// A peak is the largest of some values, and where it was met.
type peak struct {
	value int64
	place panel.Place
	found bool
}

func (p *peak) offer(value int64, row, item int) {
	if value > p.value || !p.found {
		*p = peak{value, panel.Place{Row: row, Item: item}, true}
	}
}

// at returns the place of the peak, or nil if there was no value.
func (p peak) at() *panel.Place {
	if !p.found {
		return nil
	}
	return &p.place
}

// A site is one static instruction of one thread.
type site struct {
	key        string // its thread, and its PC or else its label
	hash       uint64 // of the key; in a pool, of that of its latest op
	pc, text   string
	label      []byte // whole, as it was when text was taken from it
	next       *site  // the one that last followed it
	class      mnemonic.Class
	thread     int32
	described  bool // text is that of a retired op, and so is complete
	pooled     bool // it stands for all the instructions of its class past maxSites
	ops        [3]int64
	flushes    int64 // that it caused
	flushedOps int64 // in those
	lastFlush  int   // the row that caused the last of them
	latency    float64
	slowest    peak
	held       int64
	costs      []cost
	worstHold  peak
	first      peak // any op of it that counts
}

func (s *site) charge(why reason, cycles int64, row, item int) {
	s.held += cycles
	s.worstHold.offer(cycles, row, item)
	for i := range s.costs {
		if s.costs[i].reason == why {
			s.costs[i].cycles += cycles
			return
		}
	}
	if len(s.costs) < maxReasons {
		s.costs = append(s.costs, cost{why, cycles})
	}
}

// place returns the op that best shows what the site costs.
func (s *site) place() *panel.Place { return cmp.Or(s.worstHold, s.slowest, s.first).at() }

// name returns what stands in a table's first column.
func (s *site) name() string {
	if s.pc != "" {
		return panel.Shorten(s.pc, 20)
	}
	return cmp.Or(panel.Shorten(s.text, 14), "no label")
}

func (s *site) title() string { return cmp.Or(strings.TrimSpace(s.pc+" "+s.text), "no label") }

// A siteTable finds the site of each op.
type siteTable struct {
	list  []*site
	byKey map[string]*site
	pools [mnemonic.Classes]*site
	texts *pipeline.TextScanner

	last       *site
	label, key []byte // of the op last looked up
}

func newSiteTable(trace *pipeline.Trace) *siteTable {
	return &siteTable{byKey: map[string]*site{}, texts: trace.ScanText(), last: &site{}}
}

func (t *siteTable) of(op *pipeline.Op) *site {
	t.label = t.texts.AppendLabel(t.label[:0], op.Row)
	// Programs run in loops, so an instruction is mostly the one that followed the last one before.
	last := t.last
	if t.last = last.next; t.last == nil || t.last.thread != op.Thread || !equalText(t.last.label, t.label) || !t.last.described && op.Fate == pipeline.Retired {
		if t.last = t.lookUp(op); !t.last.pooled {
			last.next = t.last
		}
	}
	return t.last
}

// equalText is [bytes.Equal] a word at a time. In WebAssembly that goes by bytes.
func equalText(a, b []byte) bool {
	if len(a) != len(b) || len(a) < 8 {
		return bytes.Equal(a, b)
	}
	differs := binary.LittleEndian.Uint64(a[len(a)-8:]) ^ binary.LittleEndian.Uint64(b[len(b)-8:])
	for i := 0; i+8 <= len(a); i += 8 {
		differs |= binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:])
	}
	return differs == 0
}

// lookUp returns the site of the op whose label is t.label.
func (t *siteTable) lookUp(op *pipeline.Op) *site {
	pc, text := mnemonic.Split(t.label)
	t.key = append(binary.LittleEndian.AppendUint32(t.key[:0], uint32(op.Thread)), pc...)
	if len(pc) == 0 {
		t.key = append(t.key, text[:min(len(text), mostLabel)]...)
	}
	s := t.byKey[string(t.key)]
	switch {
	case s == nil && len(t.byKey) == maxSites:
		s = t.pool(mnemonic.Classify(text))
		s.hash = hashKey(t.key)
		return s
	case s == nil:
		s = &site{key: string(t.key), hash: hashKey(t.key), thread: op.Thread}
		if len(pc) > 0 {
			s.pc = "0x" + string(pc)
		}
		t.byKey[s.key], t.list = s, append(t.list, s)
	case s.described || op.Fate != pipeline.Retired && s.text != "":
		return s
	}
	s.label = slices.Clone(t.label)
	s.text, s.class, s.described = oneLine(string(text)), mnemonic.Classify(text), op.Fate == pipeline.Retired
	return s
}

func (t *siteTable) pool(class mnemonic.Class) *site {
	if t.pools[class] == nil {
		t.pools[class] = &site{class: class, pooled: true}
		t.list = append(t.list, t.pools[class])
	}
	return t.pools[class]
}

// ranked returns the sites that retired anything or cost anything, the costliest first.
func (t *siteTable) ranked() []*site {
	sites := slices.DeleteFunc(slices.Clone(t.list), func(s *site) bool {
		return s.pooled || s.ops[pipeline.Retired]+s.held+s.flushes == 0
	})
	slices.SortFunc(sites, func(a, b *site) int {
		return cmp.Or(cmp.Compare(b.held, a.held), cmp.Compare(b.latency, a.latency), cmp.Compare(a.first.place.Row, b.first.place.Row))
	})
	return sites
}

// oneLine makes a label fit for a table.
func oneLine(label string) string {
	return panel.Shorten(strings.Join(strings.Fields(label), " "), mostLabel)
}
