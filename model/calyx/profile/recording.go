// Package profile turns the probes of a Calyx run into stacks, slices and statistics.
//
// A run is kept as the changes of its probes, so that it takes memory by its slices and
// can be read before the source and the side files are known. All else comes from
// replaying those changes. Few sets of high probes occur, so each is expanded into
// stacks once, and a replay costs one look-up for each cycle in which anything changes.
// Where instances run independently, the sets are many, but those of each instance are
// still few: a new set then costs one look-up for each instance that runs.
package profile

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// MaxCycles is the most that a run can have.
const MaxCycles = math.MaxInt32

// A Signal is the number of a recorded bit.
type Signal int32

// NoSignal is never high.
const NoSignal Signal = -1

// A Scope is an instance of a component in a waveform.
type Scope struct {
	Name     string
	Go       Signal
	Probes   []Probe
	Controls map[string]Signal // the go of each control group
	Scopes   []*Scope
}

// A Recording is the signals of a run, one sample to a cycle.
type Recording struct {
	File     string
	Root     *Scope
	Cycles   int32
	Finished bool // the design raised done

	// Each step lists the signals that change, as distances from 1 up, then 0, then its
	// number of cycles, all as varints. The last step's number is not yet written.
	chunks [][]byte
	last   []uint64
	rose   []uint64 // the signals that were ever high
	since  int32    // the cycle at which the last step began
}

const chunkSize = 256 << 10

// Add appends a cycle, given a bit for each signal.
func (r *Recording) Add(levels []uint64) {
	if r.Cycles == 0 {
		r.last, r.rose, r.chunks = make([]uint64, len(levels)), make([]uint64, len(levels)), [][]byte{{0}}
	}
	chunk, previous := r.chunks[len(r.chunks)-1], -1
	for i, word := range levels {
		for changed := word ^ r.last[i]; changed != 0; changed &= changed - 1 {
			if previous < 0 {
				chunk = r.endStep(chunk)
			}
			signal := i<<6 + bits.TrailingZeros64(changed)
			chunk, previous = binary.AppendUvarint(chunk, uint64(signal-previous)), signal
		}
		r.last[i], r.rose[i] = word, r.rose[i]|word
	}
	if previous >= 0 {
		r.chunks[len(r.chunks)-1] = append(chunk, 0)
	}
	r.Cycles++
}

// endStep writes the length of the last step, and returns the chunk for the next.
func (r *Recording) endStep(chunk []byte) []byte {
	chunk, r.since = binary.AppendUvarint(chunk, uint64(r.Cycles-r.since)), r.Cycles
	if len(chunk) < chunkSize {
		return chunk
	}
	r.chunks[len(r.chunks)-1] = chunk
	r.chunks = append(r.chunks, nil)
	return make([]byte, 0, chunkSize+chunkSize/64)
}

// levels is the signals during a replay.
type levels struct {
	high []uint64 // a bit for each signal, from [NoSignal] up
	// hash stands for high. With 64 random bits to a signal, two sets that occur share one
	// with a chance of 1 in 10^7 even among a million.
	hash uint64
}

func (l *levels) on(s Signal) bool { return l.high[(s+1)>>6]>>((s+1)&63)&1 != 0 }

// A player goes through the steps of a recording.
type player struct {
	levels
	keys          []uint64 // by bit of high
	cycle, length int32    // where it is, and where the run ends
}

// replay calls visit for each stretch of [from, to) in which no signal changes.
func (r *Recording) replay(from, to int32, visit func(l *levels, start, end int32)) {
	p := player{levels: levels{high: make([]uint64, len(r.last)+1)}, length: r.Cycles}
	for i := range len(r.last)*64 + 1 {
		p.keys = append(p.keys, scramble(uint64(i)))
	}
	for _, chunk := range r.chunks {
		for len(chunk) > 0 && p.cycle < to {
			start := max(p.cycle, from)
			if chunk = p.step(chunk); start < min(p.cycle, to) {
				visit(&p.levels, start, min(p.cycle, to))
			}
		}
	}
}

// step applies the first step of a chunk, and returns the rest.
func (p *player) step(chunk []byte) []byte {
	at, high, keys, hash := 0, p.high, p.keys, p.hash
	for signal := 0; chunk[at] != 0; {
		distance, size := uint64(chunk[at]), 1
		if distance >= 0x80 {
			distance, size = binary.Uvarint(chunk[at:])
		}
		signal, at = signal+int(distance), at+size
		high[signal>>6], hash = high[signal>>6]^1<<(signal&63), hash^keys[signal]
	}
	if p.hash, chunk = hash, chunk[at+1:]; len(chunk) == 0 {
		p.cycle = p.length
		return nil
	}
	cycles, size := binary.Uvarint(chunk)
	p.cycle += int32(cycles)
	return chunk[size:]
}

// scramble is the finalizer of SplitMix64.
func scramble(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
