package cutlass

import (
	"slices"
	"strings"
)

// An OpKind is what an op does. JSON may name others than these.
type OpKind string

// The ops.
const (
	TryAcquire OpKind = "producer_try_acquire"
	Acquire    OpKind = "producer_acquire"
	GetBarrier OpKind = "producer_get_barrier"
	Load       OpKind = "tma_load"
	Commit     OpKind = "producer_commit"
	Tail       OpKind = "producer_tail"
	TryWait    OpKind = "consumer_try_wait"
	TestWait   OpKind = "consumer_test_wait"
	Wait       OpKind = "consumer_wait"
	Release    OpKind = "consumer_release"
	WGMMA      OpKind = "wgmma"
	UMMA       OpKind = "umma"
	MMA        OpKind = "mma" // a multiply whose instruction the source does not show
	BatchOpen  OpKind = "wgmma_arrive"
	BatchClose OpKind = "wgmma_commit"
	BatchWait  OpKind = "wgmma_wait"
)

// The moves: copies other than TMA loads that touch a buffer.
const (
	AsyncCopy OpKind = "async_copy"
	SmemWrite OpKind = "smem_write"
	SmemRead  OpKind = "smem_read"
	Store     OpKind = "tma_store"
	Call      OpKind = "call" // of a function that the input does not define; the detail "callee" names it
)

// Role returns the side of a ring that a call of a pipeline's method belongs to, and "" for any other op.
func (k OpKind) Role() string {
	switch {
	case strings.HasPrefix(string(k), "producer_"):
		return Producer
	case strings.HasPrefix(string(k), "consumer_"):
		return Consumer
	}
	return ""
}

// Multiplies reports whether the op is a matrix multiply.
func (k OpKind) Multiplies() bool { return k == WGMMA || k == UMMA || k == MMA }

// An Op is one place in the text that acts on a ring, a buffer or a batch of multiplies.
type Op struct {
	Kind  OpKind
	Group int
	Place
	Move bool // it is drawn like an op, but is not counted as one

	Rings         []int
	Writes, Reads []int // buffers

	// Detail holds what the call spells out, under the keys pipeline, tma_desc,
	// dst_buffer, src_a and so on. JSON may hold any keys.
	Detail     []Field
	Conditions []string // of the #if and if constexpr arms around it, outermost first
	Steady     bool     // it runs in the loop over tiles
	// Wrapped marks an op inside a lambda that only passes a pipeline on. Each call
	// of that lambda is an op too, and has the edges.
	Wrapped    bool
	Unresolved []string // what could not be followed to a definition, as sentences
	Raw        string   // its record in the JSON that was read
}

// On reports whether the op can act on a ring.
func (o *Op) On(ring int) bool { return slices.Contains(o.Rings, ring) }

// Get returns a detail, or "".
func (o *Op) Get(key string) string {
	for _, field := range o.Detail {
		if field.Key == key {
			return field.Value
		}
	}
	return ""
}
