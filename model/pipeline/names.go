package pipeline

import (
	"bytes"
	"hash/maphash"
	"strings"

	"stagelight/model"
)

// MaxLanes is the most lanes that a trace may have.
const MaxLanes = 1024

// Names holds the strings that ops refer to by index, in order of first appearance.
type Names struct {
	Lanes   []string
	Kinds   []Kind
	Threads []string

	text *strings.Builder // the names of all kinds
}

// A Kind is a stage name in one lane. It has no pointer, since a million of those would hold the collector up.
type Kind struct {
	from, to int // in [Names.text]
	Lane     uint16
	traits   Traits
}

// Name returns that of a kind.
func (n *Names) Name(k Kind) string { return n.text.String()[k.from:k.to] }

// StageName returns the name of the kind with an index.
func (n *Names) StageName(kind int32) string { return n.Name(n.Kinds[kind]) }

func (n *Names) addKind(name []byte, lane uint16, traits Traits) {
	if n.text == nil {
		n.text = &strings.Builder{}
	}
	if string(name) == "f" || string(name) == "stl" {
		traits |= stalling
	} else if bytes.IndexByte(name, 'X') >= 0 {
		traits |= Executing
	}
	n.text.Write(name)
	n.Kinds = append(model.Doubled(n.Kinds), Kind{n.text.Len() - len(name), n.text.Len(), lane, traits})
}

// Traits say what a stage's name does not.
type Traits uint8

// The traits.
const (
	// Executing makes [Kind.Executes] true.
	Executing Traits = 1 << iota
	// Inclusive stages last to the end of the cycle in which their last tick falls.
	Inclusive
	stalling
)

// Stall reports whether the stage is one of the two that, by convention, mark a stall.
func (k Kind) Stall() bool { return k.traits&stalling != 0 }

// Executes reports whether the stage is one in which results are computed:
// by convention, or because the parser said so.
func (k Kind) Executes() bool { return k.traits&Executing != 0 }

// interner gives names their indexes and announces each new one.
type interner struct {
	Names
	lanes   map[string]uint16
	kinds   model.Index
	threads map[string]int32
}

func hashKind(lane uint16, name []byte) uint64 {
	return maphash.Bytes(model.Seed, name) + uint64(lane)*0x9e3779b97f4a7c15
}

func (n *interner) findKind(lane uint16, name []byte) (kind int32, ok bool) {
	return n.kinds.Find(hashKind(lane, name), func(kind int32) bool { return n.Kinds[kind].Lane == lane && n.StageName(kind) == string(name) })
}

// Stage returns the identity of a stage. It fails only past [MaxLanes].
func (b *Builder) Stage(lane, name []byte) (id StageID, ok bool) { return b.stage(lane, name, 0) }

func (b *Builder) stage(lane, name []byte, traits Traits) (id StageID, ok bool) {
	n := &b.names
	if id.Lane, ok = n.lanes[string(lane)]; !ok {
		if len(n.Lanes) == MaxLanes {
			return id, false
		}
		id.Lane = uint16(len(n.Lanes))
		n.lanes[string(lane)] = id.Lane
		n.Lanes = append(n.Lanes, string(lane))
		b.record.Len(tagLane)
		b.record.Bytes(lane)
	}
	if id.Kind, ok = n.findKind(id.Lane, name); !ok {
		id.Kind = int32(len(n.Kinds))
		n.addKind(name, id.Lane, traits)
		n.kinds.Add(hashKind(id.Lane, name), id.Kind)
		b.record.Len(tagKind)
		b.record.Bytes(name)
		b.record.Len(int(id.Lane))
		b.record.Len(int(traits))
	}
	return id, true
}

// KnownStage is [Builder.Stage] for a name that must not be added.
func (b *Builder) KnownStage(lane, name []byte) (id StageID, ok bool) {
	if id.Lane, ok = b.names.lanes[string(lane)]; ok {
		id.Kind, ok = b.names.findKind(id.Lane, name)
	}
	return id, ok
}

// Thread returns the index of a thread.
func (b *Builder) Thread(name []byte) int32 {
	n := &b.names
	index, ok := n.threads[string(name)]
	if !ok {
		index = int32(len(n.Threads))
		n.threads[string(name)] = index
		n.Threads = append(n.Threads, string(name))
		b.record.Len(tagThread)
		b.record.Bytes(name)
	}
	return index
}
