// Package tracegen invents the trace of a small training run, and writes it in each of the formats of traces.
package tracegen

import (
	"math/rand/v2"
	"strconv"
)

// The tracks.
const (
	trainer = iota
	loader
	stream
	memory
)

var trackNames = [...]string{trainer: "trainer", loader: "loader", stream: "stream 7", memory: "memory"}

// An event is a span or, on the track of memory, a value. Times are nanoseconds.
type event struct {
	track      int
	name       string
	start, end int64
	value      int64 // bytes
	flow       int64 // that starts here, or ends here if negative
}

// A run is a host that launches kernels on a device, with batches from a loader that is sometimes late.
type run struct {
	random                   *rand.Rand
	events                   []event // each after those within it
	now, deviceFree, batchAt int64
	flows, used              int64
}

func newRun() *run { return &run{random: rand.New(rand.NewPCG(3, 4))} }

// about returns nanoseconds near a number of microseconds.
func (r *run) about(micros int64) int64 { return micros*850 + r.random.Int64N(micros*30)*10 }

func (r *run) within(name string, own int64, body func()) {
	start := r.now
	r.now += r.about(own) / 2
	body()
	r.now += r.about(own) / 2
	r.events = append(r.events, event{track: trainer, name: name, start: start, end: r.now})
}

func (r *run) operator(name, kernel string, micros, bytes int64) {
	r.within(name, 14, func() {
		r.flows++
		launch := event{track: trainer, name: "launch", start: r.now, end: r.now + r.about(9), flow: r.flows}
		start := max(launch.end+r.about(5), r.deviceFree+1000)
		r.now, r.deviceFree, r.used = launch.end, start+r.about(micros), r.used+bytes
		r.events = append(r.events, launch, event{stream, kernel, start, r.deviceFree, max(bytes, -bytes), -r.flows},
			event{track: memory, start: start, value: r.used})
	})
}

// step returns the events of the next step, which are valid until the one after.
func (r *run) step(number int) []event {
	const layers, activations = 4, 6 << 20
	r.events = r.events[:0]
	r.within("step", 30, func() {
		r.within("next batch", 20, func() { r.now = max(r.now, r.batchAt) })
		r.load(number%4 == 1)
		for _, sign := range [...]int64{1, -1} {
			pass := map[int64]string{1: "forward", -1: "backward"}[sign]
			r.within(pass, 20, func() {
				for layer := range layers {
					r.within("block "+strconv.Itoa(layer), 12, func() {
						r.operator("attention", "attention_"+pass, 130-40*sign, sign*activations)
						r.operator("linear", "gemm", 90-25*sign, sign*activations/2)
						r.operator("layer norm", "norm_"+pass, 12, sign*activations/6)
					})
				}
			})
		}
		r.operator("optimizer", "adam", 110, 0)
		r.within("synchronize", 10, func() { r.now = max(r.now, r.deviceFree) })
	})
	return r.events
}

// load prepares the next batch.
func (r *run) load(fromDisk bool) {
	start := r.now
	r.batchAt = start
	for i, name := range [...]string{"read", "decode", "collate"} {
		micros := int64(300 + 200*i)
		if fromDisk && i == 0 {
			micros *= 9
		}
		part := event{track: loader, name: name, start: r.batchAt + 2000, end: r.batchAt + r.about(micros)}
		r.events, r.batchAt = append(r.events, part), part.end
	}
	r.batchAt += 5000
	r.events = append(r.events, event{track: loader, name: "load batch", start: start, end: r.batchAt})
}
